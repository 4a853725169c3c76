"""Sessions on the checkable tasks."""

from msgspec.structs import replace

from tot_gui.search.recipes import with_recipe
from tot_gui.session.session import Session
from tot_gui.tasks.puzzles.starting import task_named, task_problem


def solve(log, task, text=None, recipe=None, steps=None, **changes):
    """On the task's example, unless a text is given."""
    problem = task_problem(task, text or task_named(task).example)
    settings = with_recipe(problem.settings, recipe) if recipe else problem.settings
    session = Session.create(log, replace(problem, settings=settings.changed(**changes)))
    session.run(steps=steps)
    return session


def alive(session, stage):
    graph = session.graph
    return [each for each in graph if each.stage == stage and graph.is_live(each)]
