import asyncio
import pickle

import pytest

import tot_gui
from tests.recorder.programs import waiting_program
from tot_gui.session.program_control import tell
from tot_gui.session.session import Session
from tot_gui.thoughts.rubric import Criterion, Rubric
from tot_gui.thoughts.snapshot import Breakpoints
from tot_gui.ui.log import words


def test_the_command_line_steps_and_steers_a_program(tot):
    with waiting_program() as program:
        assert tot("branches", 1)["program"] == "paused"
        shown = tot("step", 1)
        assert (shown["program"], len(shown["thoughts"])) == ("paused", 5)
        tot("backtrack", 1, "a", "--why", "too plain")
        tot("step", 1)
        tot("weights", 1, "a=0")
        tot("continue", 1)
        out, err = program.communicate()
    assert out.splitlines() == [
        "['a'] {}",
        "['b'] {'a': 'too plain'}",
        "['bb'] {'a': 'too plain'}",
        "['bbb'] {'a': 'too plain'}",
    ]
    assert (program.returncode, err) == (0, "")  # it says only once that it waits
    assert tot("branches", 1)["answer"] == "bbb"
    assert "is gone (ended)" in tot("pause", 1, status=2)


def test_stop_reaches_a_waiting_program_and_a_last_step_returns_at_its_end(tot):
    with waiting_program() as program:
        tot("stop", 1)
        assert program.communicate()[0] == "['a'] {}\n"
    with waiting_program() as program:
        assert tot("step", 2, "--steps", 9)["program"] == "ended"


def test_a_programs_own_cut_holds_under_new_weights_and_a_threshold_cuts(log):
    with tot_gui.record("Cuts", threshold=5, weights={"a": 1, "b": 1}) as search:
        ids = [search.add(str(n), criteria={"a": n, "b": 0}) for n in (8, 12, 20)]
        search.prune(ids[2])
        assert search.checkpoint().frontier == [ids[1]]
        Session.open(log, search.id).set_weights({"b": 0})
        point = search.checkpoint()
        assert (point.frontier, point.weights) == ([ids[1], ids[0]], {"a": 1, "b": 0})


def test_other_tasks_go_on_while_one_waits(log):
    async def main(search):
        waiting = asyncio.create_task(search.acheckpoint())
        await asyncio.sleep(0)
        assert log.load(search.id).program.state == "paused"
        added = search.add("meanwhile")
        tell(Session.open(log, search.id), "continue")
        assert (await waiting).frontier == [added]

    with tot_gui.record("Async", paused=True) as search:
        asyncio.run(main(search))


def test_a_cancelled_task_leaves_the_others_waiting_at_their_breakpoint(log):
    async def main(search, person):
        tasks = [asyncio.create_task(search.acheckpoint()) for _ in range(2)]
        await asyncio.sleep(0)
        tasks[0].cancel()
        await asyncio.sleep(0.1)
        assert log.load(search.id).hit.holds_cuts
        assert search["right"].cut is None
        tell(person, "step")
        assert (await tasks[1]).frontier == ["wrong"]

    with tot_gui.record("Async", keep=1) as search:
        person = Session.open(log, search.id)
        person.annotate(breakpoints=Breakpoints(loss=True))
        search.add("a", id="right", score=1, on_track=True)
        search.add("b", id="wrong", score=5, on_track=False)
        asyncio.run(main(search, person))


def test_a_retried_attempt_competes_and_the_users_winner_is_never_cut(log):
    with tot_gui.record("Retry", keep=1) as search:
        search.add("a", id="a", score=5)
        search.add("b", id="b", failed=True)
        search.checkpoint()
        search.update("b", failed=False, score=1)
        assert search.checkpoint().frontier == ["a"]
        Session.open(log, search.id).choose("a")
        search.add("c", id="c", score=9)
        assert search.checkpoint().frontier == ["c", "a"]
    assert log.load(search.id).answer == "a"


def test_the_criteria_that_a_program_reads_keep_their_names(log):
    with tot_gui.record("Names", weights={"a": 1}) as search:
        person = Session.open(log, search.id)
        renamed = person.graph.settings.changed(rubric=Rubric((Criterion("b", 1),)))
        with pytest.raises(tot_gui.TotError, match="scores by the name “a”"):
            person.configure(renamed, renamed_criteria={"a": "b"})
        assert search.checkpoint().weights == {"a": 1}


def test_keeping_half_cuts_at_a_checkpoint_when_it_is_the_only_rule(log):
    with tot_gui.record("Half") as search:
        person = Session.open(log, search.id)
        person.configure(person.graph.settings.changed(keep_half=True))
        for score, name in enumerate("abcd"):
            search.add(name, id=name, score=score)
        assert search.checkpoint().frontier == ["d", "c"]


def test_a_search_that_did_not_run_to_its_end_is_not_blamed_for_what_it_never_proposed(tot):
    with tot_gui.record("Short", expected="z") as search:
        search.add("a", score=1, on_track=True)
        assert tot("fork", search.id)["diagnosis"] is None
        tot("stop", search.id)
    assert tot("branches", search.id)["diagnosis"] == "undetermined"
    assert tot("fork", search.id)["diagnosis"] == "undetermined"


def test_lists_say_what_became_of_a_program(tot, log):
    with waiting_program(), tot_gui.record("Running"):
        tot_gui.record("Failed").close("Out of memory")
        assert [words.result(each) for each in log.sessions()] == ["Failed", "Running", "Waiting"]
    assert [each["program"] for each in tot("sessions")] == ["failed", "ended", "lost"]


def passes_at_once(search):
    """The result of a checkpoint. One that waits raises `TimeoutError`."""
    return asyncio.run(asyncio.wait_for(search.acheckpoint(), 5))


def test_a_stop_is_not_held_up_by_a_breakpoint(log):
    with tot_gui.record("Race") as search:
        person = Session.open(log, search.id)
        person.annotate(breakpoints=Breakpoints(level=1))
        search.add("a")
        tell(person, "stop")
        assert passes_at_once(search).stop


def test_what_was_recorded_before_a_program_rejoined_meets_no_breakpoint(log):
    with tot_gui.record("Twice", key="k") as search:
        search.add("a", id="a", score=9)
    Session.open(log, search.id).annotate(breakpoints=Breakpoints(level=1, score=5))
    with tot_gui.record("Twice", key="k") as search:
        search.add("b", id="b", score=1)
        assert passes_at_once(search).frontier == ["a", "b"]


def test_a_waiting_worker_is_told_to_stop_when_its_parent_dies(log):
    async def main(parent, worker):
        waiting = asyncio.create_task(worker.acheckpoint())
        await asyncio.sleep(0)
        assert not waiting.done()
        parent.kill()
        return await asyncio.wait_for(waiting, 5)

    source = """
import pickle, tot_gui
search = tot_gui.record("Parent", paused=True)
print(pickle.dumps(search).hex(), flush=True)
search.checkpoint()
"""
    with (
        waiting_program(source) as parent,
        pickle.loads(bytes.fromhex(parent.stdout.readline())) as worker,
    ):
        assert asyncio.run(main(parent, worker)).stop
