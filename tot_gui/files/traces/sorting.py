"""Sorting in graph-of-thoughts output. We have this task, so it can be checked and go on."""

from itertools import pairwise

from tot_gui.files.traces.building import Trace, continuing
from tot_gui.tasks.puzzles.numbers import read_numbers
from tot_gui.tasks.puzzles.sorting import SortTask
from tot_gui.thoughts.settings import Settings

_LEAST_IN_ORDER = 0.75


def is_sorting(trace: Trace) -> bool:
    """The file names no task: a list went in, and a list that nearly ascends came out."""
    problem = trace[trace.root].text
    answer = next((each.answer for each in trace.thoughts.values() if each.answer), None)
    if not (answer and problem.startswith("[") and SortTask().can_read(problem)):
        return False
    given, result = read_numbers(problem) or [], read_numbers(answer) or []
    in_order = sum(left <= right for left, right in pairwise(result))
    parts = (each.text for each in trace.thoughts.values() if each.operation == "split")
    return in_order >= _LEAST_IN_ORDER * (len(given) - 1) and all(map(SortTask().can_read, parts))


def as_our_task(trace: Trace, found: Settings) -> tuple[Settings, dict[str, bytes]]:
    """The file's plan is not stored, so it goes on as a beam, where a step corrects a result."""
    for thought in [*trace.thoughts.values()]:
        if not thought.cut:
            trace.update(thought.id, samples=1)  # the search is over: nothing of it is pending
    trace.end_step("Finish", "choose")
    ours = SortTask().start(trace[trace.root].text)
    return continuing(ours, found.changed(task=SortTask.name, keep=1))
