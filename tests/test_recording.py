import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tot_gui
from tot_gui.session.session import Session

PROGRAM = """
import sys, tot_gui
with tot_gui.record("Make 24 from 4 9 10 13") as search:
    step = search.add("13 - 9 = 4", score=0.9)
    search.prune(search.add("4 + 9 = 13", score=0.2))
    search.add("(10 - 4) * 4 = 24", step, verified=True)
assert not [name for name in sys.modules if name.startswith(("PySide6", "pyqtgraph"))]
"""


def test_five_lines_record_a_search_with_no_qt(tot):
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
    (summary,) = tot("sessions")
    assert (summary["thoughts"], summary["pruned"], summary["diagnosis"]) == (3, 1, "solved")


def test_each_call_is_stored_at_once_and_nothing_wins_before_the_end(log):
    with tot_gui.record("Sort", lower_is_better=True, expected="b") as search:
        first = search.add("a", score=120)
        assert Session.open(log, search.id).record.status == "open"
        assert log.load(search.id).graph[first].overall == 120
        search.add("b", score=7)
        search.score(first, -3.5)
    record = Session.open(log, search.id).record
    assert (record.answer, record.diagnosis.kind) == ("a", "lost_final_pick")
    scale = record.graph.settings.rubric.scale
    assert (scale.low, scale.high) == (-4, 120)


def test_a_step_is_one_event_and_takes_any_thread(log):
    with tot_gui.record("Merge") as search:
        with search.step("Level 1"), ThreadPoolExecutor(4) as pool:
            parts = list(pool.map(search.add, map(str, range(40))))
        search.choose(search.add("all", *parts, score=float("nan")))
    record = log.load(search.id)
    assert [(each.summary, len(each.added)) for each in record.history.events[1:2]] == [
        ("Level 1", 40)
    ]
    assert (record.winner.parents, record.winner.overall) == (tuple(parts), None)


def test_a_crash_keeps_what_was_recorded(log):
    with pytest.raises(ZeroDivisionError), tot_gui.record("Crash") as search, search.step():
        search.add("last words")
        _ = 1 / 0
    assert log.load(search.id).graph.find("last words")


def test_a_note_made_meanwhile_is_kept(log):
    with tot_gui.record("Shared") as search:
        Session.open(log, search.id).note("root", "seen")
        search.add("a")
    record = log.load(search.id)
    assert (record.annotations.notes, len(record.graph)) == ({"root": "seen"}, 2)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda search, _: search.add("b", "nobody"), "no thought 'nobody'"),
        (lambda search, _: search.add("b", score="high"), "not a usable number"),
        (lambda search, id_: search.prune(id_, "boring"), "no reason for a cut"),
        (lambda search, _: search.prune("root"), "problem itself"),
        (lambda search, _: (search.close(), search.add("b")), "closed"),
    ],
)
def test_misuse_is_named_and_changes_nothing(log, misuse, message):
    with tot_gui.record("Misuse") as search:
        id_ = search.add("a")
        with pytest.raises(tot_gui.TotError, match=message):
            misuse(search, id_)
    assert [(each.text, each.cut) for each in log.load(search.id).graph][1:] == [("a", None)]


def test_every_public_name_exists():
    assert all(getattr(tot_gui, name) for name in tot_gui.__all__)
