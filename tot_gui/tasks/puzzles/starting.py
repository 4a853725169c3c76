"""Starting a task from text or a file: the built-in checkable ones, and those of plug-ins."""

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.registry import TASKS
from tot_gui.thoughts.limits import MAX_TEXT_LENGTH, check_limit
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import SIMULATOR, ModelChoice


def task_problem(name: str, text: str) -> Problem:
    """On the task's stand-in, unless its template names a provider."""
    task = TASKS[name]()
    if not text.strip():
        raise InputError("The input is empty.", task.input_hint)
    check_limit("The length of the input", len(text), MAX_TEXT_LENGTH)
    problem = task.start(text)
    named = problem.settings.proposer
    proposer = named if named.provider else ModelChoice(SIMULATOR)
    return replace(problem, settings=problem.settings.changed(task=name, proposer=proposer))
