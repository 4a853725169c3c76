"""Starting a task from text or a file: the built-in checkable ones, and those of plug-ins."""

from contextlib import suppress

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.providers.choices import default_choice, require_choice
from tot_gui.registry import TASKS
from tot_gui.tasks.templates import load_template, template_files, user_folder
from tot_gui.thoughts.limits import MAX_TEXT_LENGTH, check_limit
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import LOCAL, SIMULATOR, ModelChoice
from tot_gui.thoughts.task import Task
from tot_gui.thoughts.template import Template, prompt_inputs
from tot_gui.thoughts.text import storable


def tasks_with_input() -> dict[str, Task]:
    """Those that start from a text, by name."""
    tasks = {name: TASKS[name]() for name in TASKS.names()}
    return {name: task for name, task in tasks.items() if task.input_hint}


def task_named(name: str) -> Task:
    if name in TASKS.names() and (task := TASKS[name]()).input_hint:
        return task
    names = ", ".join(tasks_with_input())
    raise InputError(f"There is no task named “{name}”.", f"Choose one of: {names}.")


def own_templates_for(name: str) -> dict[str, Template]:
    """The user's usable templates for a task, beside the one that has the task's name."""
    found = {}
    for key, path in template_files().items():
        if path.parent == user_folder() and key != name:
            with suppress(InputError):
                found[key] = load_template(key)
    return {key: each for key, each in found.items() if each.settings.task == name}


def task_problem(name: str, text: str, template: Template | None = None) -> Problem:
    """On the task's stand-in if it has one, and else with the model left to be chosen."""
    task = task_named(name)
    if not text.strip():
        raise InputError("The input is empty.", task.input_hint)
    check_limit("The length of the input", len(text), MAX_TEXT_LENGTH)
    problem = task.start(storable(text))
    if template:
        if template.settings.task != name:
            raise InputError(f"The template “{template.title}” is not for the task {name}.")
        inputs = problem.inputs | prompt_inputs(template.prompts)
        problem = replace(problem, settings=template.settings, inputs=inputs)
    proposer = ModelChoice(SIMULATOR if task.has_stand_in else "")
    return replace(problem, settings=problem.settings.changed(task=name, proposer=proposer))


def with_usable_model(problem: Problem) -> Problem:
    """The problem with the blanks of its model filled in, or an error that says what to choose."""
    settings = problem.settings
    task = TASKS[settings.task]()
    if not task.makes_calls:
        return replace(problem, settings=settings.changed(proposer=ModelChoice(), scorer=None))
    if settings.proposer == ModelChoice() and default_choice() is None:
        return problem  # it may never call; if it does, that step asks for a model
    if settings.proposer.provider == LOCAL:
        raise InputError("The local scorer only codes tickets.", "Choose a language model.")
    if settings.is_simulated and not task.has_stand_in:
        raise InputError("This task has no simulated model.", "Choose a real one.")
    return replace(problem, settings=settings.changed(proposer=require_choice(settings.proposer)))
