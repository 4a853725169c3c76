from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tot_gui.errors import InputError
from tot_gui.files.options import looks_like_options, options_problem
from tot_gui.files.options_scores import parse_score
from tot_gui.files.tables import Table


def table(*lines):
    header, *rows = (tuple(line.split(",")) for line in lines)
    return Table("t.csv", header, rows)


@pytest.mark.parametrize(
    ("typed", "score"),
    [("7,5", 7.5), (" 8 / 10 ", 8), ("3/5", 6), ("８", 8), ("0", 0), ("8 pts", 8), ("?", None)],
)
def test_scores_are_read_as_typed(typed, score):
    assert parse_score(typed) == score


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789.,/% -eof٣", max_size=8) | st.text(max_size=8))
def test_any_text_is_a_score_in_range_or_blank_or_refused(text):
    try:
        score = parse_score(text)
    except InputError as error:
        assert "is not a score" in error.message
    else:
        assert score is None or 0 <= score <= 10


def test_options_are_told_from_tickets():
    assert looks_like_options(table("name,a,b,notes", "Tea,8,7,hot"))
    assert not looks_like_options(table("id,text", "1,It jams"))
    assert not looks_like_options(table("id,text,team,priority", "1,It jams,IT,2"))
    assert not looks_like_options(table("text", "It jams"))


def test_text_columns_become_the_subtitle():
    problem = options_problem(table("name,maker,taste", "Tea,Home blend,8"), "What to drink?")
    assert (problem.root.text, problem.options[0].gloss) == ("What to drink?", "Home blend")


_CELLS = st.sampled_from(["", "Tea", "8", "7/10", "-1", "0", "30%", "Weight", "Total", "cost", "?"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(_CELLS, _CELLS, _CELLS), max_size=4), st.permutations(["name", "a", "#"]))
def test_any_table_gives_options_or_a_clear_error(rows, columns):
    with suppress(InputError):
        options = options_problem(Table("t.csv", tuple(columns), rows)).options
        assert options
        assert all(0 <= score <= 10 for each in options for score in each.criteria.values())
