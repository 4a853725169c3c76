import contextlib
import json
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tot_gui.errors import InputError
from tot_gui.files.task_inputs import read_inputs
from tot_gui.tasks.puzzles.divisible import Share
from tot_gui.tasks.puzzles.documents import read_merged
from tot_gui.tasks.puzzles.keywords import read_counts
from tot_gui.tasks.puzzles.numbers import parse_numbers, read_numbers, write_numbers
from tot_gui.tasks.puzzles.starting import task_named

NUMBERS = st.lists(st.decimals(-(10**9), 10**9, places=3), min_size=1, max_size=40)
FRAGMENTS = [
    *"[]{}(),;:.-+ \n\"'",
    "0",
    "12",
    "٣",
    "Peru",
    "keywords:",
    "\n---\n",
    "<merged>",
    "\0",
]
NOISE = st.one_of(st.text(), st.lists(st.sampled_from(FRAGMENTS)).map("".join))
DIVISIBLE = ("sort", "intersect", "union", "keywords", "merge-docs")


def seeded(test):
    return seed(4)(settings(max_examples=150, deadline=None, database=None)(test))


@pytest.mark.parametrize(
    ("reply", "numbers"),
    [
        ("You gave [3, 1]. Sorted:\n**[1, 3]**.", [1, 3]),
        ('```json\n{"numbers": [\n 1,\n 3\n]}\n```', [1, 3]),
        ("Sure!\nOutput: 1, 3", [1, 3]),
        ("1\n3\n", [1, 3]),
        ("['1', '−3']", [1, -3]),
        ("There are none: {}", []),
        ("From [3, 1] I get [1, ", None),
        ("[1, 2, ..., 9]", None),
        ("[__import__('os')]", None),
        ("I sorted 16 numbers.", None),
        ("", None),
    ],
)
def test_a_list_is_found_in_a_reply(reply, numbers):
    assert read_numbers(reply) == numbers


@pytest.mark.parametrize(
    ("reply", "counts"),
    [
        ('Here: {"Peru": 2, "Chile": "1"}', {"Peru": 2, "Chile": 1}),
        ('{"counts": [{"name": "Peru", "count": 2}, {"name": "Peru", "count": 1}]}', {"Peru": 3}),
        ('{"counts": []}', {}),
        ("- **Peru**: 2\n- Chile = 1", {"Peru": 2, "Chile": 1}),
        ('{"Peru": 2, "Chile": 1', None),
        ('{"Peru": -1}', None),
        ('{"Peru": 999999999}', None),
        ("None that I can see.", None),
    ],
)
def test_counts_are_found_in_a_reply(reply, counts):
    assert read_counts(reply) == (None if counts is None else Counter(counts))


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("Between <merged> and </merged>:\n<Merged>\nA.\nB.\n</Merged>", "A.\nB."),
        ("A plain draft.", "A plain draft."),
        ("<merged>Cut sh", None),
        ("I'm sorry, but I can't help with that.", None),
    ],
)
def test_a_document_is_found_in_a_reply(reply, text):
    assert read_merged(reply) == text


@seeded
@given(NUMBERS, st.sampled_from([", ", " ", "; ", "\n", "\r\n", "\t"]), st.booleans())
def test_numbers_read_back_however_they_are_separated(numbers, gap, has_heading):
    text = ("Numbers\n" if has_heading else "") + gap.join(map(str, numbers))
    assert parse_numbers(text) == numbers
    assert read_numbers(f"Step 1 gave [7]. So: {write_numbers(numbers)}") == numbers


@seeded
@given(st.dictionaries(st.text("abcé 茶", min_size=1).filter(str.strip), st.integers(0, 99)))
def test_counts_read_back(counts):
    assert read_counts(f"Counted: {json.dumps(counts)}").total() == sum(counts.values())


@seeded
@given(st.sampled_from(DIVISIBLE), NOISE)
def test_any_input_is_refused_or_has_a_stable_form(name, text):
    task = task_named(name)
    try:
        canonical = task.canonical(text)
    except InputError:
        return
    assert task.canonical(canonical) == canonical


@seeded
@given(NUMBERS, st.sampled_from(["Unsorted\n{}", 'ID,Unsorted\n0,"{}"', "{}"]), st.booleans())
def test_numbers_read_back_from_a_file(tmp_path_factory, numbers, form, is_windows):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    text = form.format(write_numbers(numbers) if "ID" in form else "\n".join(map(str, numbers)))
    path.write_text(text, "utf-16" if is_windows else "utf-8", newline="\r\n" * is_windows)
    assert [*map(parse_numbers, read_inputs(task_named("sort"), [path]))] == [numbers]


@seeded
@given(st.sampled_from(DIVISIBLE), NOISE)
def test_any_reply_is_unreadable_or_has_a_stable_reading(name, reply):
    task = task_named(name)
    share = Share(task.example, task.pieces(task.example), is_whole=True)
    reading = task.read_result(share, reply)
    if reading is not None and name != "merge-docs":
        assert task.read_result(share, reading) == reading


@seeded
@given(st.sampled_from(DIVISIBLE[:4]), NUMBERS, NUMBERS, st.integers(1, 12))
def test_the_right_results_of_the_parts_merge_into_the_right_result(name, left, right, count):
    task = task_named(name)
    texts = {"sort": write_numbers(left), "keywords": task.example}
    text = texts.get(name, write_numbers(left) + write_numbers([*right, *left[::2]]))
    whole = task.pieces(text)
    parts = [task.pieces(task.written(part)) for part in task.divided(whole, count)]
    assert Counter(piece for part in parts for piece in part) == Counter(whole)
    results = [task.truth(Share(text, part, is_whole=False)) for part in parts]
    assert task.combined(results) == task.truth(Share(text, whole, is_whole=True))


@pytest.mark.parametrize("unit", ["[", "1,", "1", " ", "a", "{a:", "<merged>", "-", "\n", "1 "])
def test_a_long_repetitive_text_is_dealt_with(unit):
    """A pattern that backtracks would take hours on these."""
    for name in DIVISIBLE:
        task, text = task_named(name), unit * 60_000 + "!"
        with contextlib.suppress(InputError):
            task.canonical(text)
        reading = task.read_result(Share("Peru.", [], is_whole=True), text)
        assert reading is None or name == "merge-docs"


def test_a_value_has_one_spelling():
    assert write_numbers(parse_numbers("+2.50 -0.0 .50 -1E+02 07")) == "[2.5, 0, 0.5, -100, 7]"
    assert parse_numbers("9" * 24 + ".000000000001") == [Decimal("9" * 24 + ".000000000001")]
