"""Open problems: starting one, its rubric and prompts, templates and the worked examples."""

from functools import partial

from tot_gui.tasks.problem.examples import scripts
from tot_gui.tasks.problem.starting import example_problem
from tot_gui.ui.shell.hooks import Example
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    window.hooks.examples += [
        Example(
            each.place, each.title, f"{each.description} Scripted.", partial(example_problem, name)
        )
        for name, each in scripts().items()
    ]
