"""The list of examples, and those that need no other feature."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tot_gui.paths import resource
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.thoughts.problem import Problem
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.hooks import Example, NewPage
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column

_TICKET = 5003


def add_examples(window: Window) -> None:
    window.hooks.examples += [
        Example(
            27,
            "A Turkish utility's ticket",
            "One of the 48 on the bench's demo desk. Three steps code it wrongly. Simulated.",
            partial(demo_problem, _TICKET),
        ),
        Example(
            28,
            "The same ticket, by the model's pick",
            "The model selects three paths a level and names the answer itself. Simulated.",
            _picked_by_the_model,
        ),
        Example(
            29,
            "Monte Carlo tree search",
            "Step the Turkish ticket, and read why each iteration went where it did. Simulated.",
            _by_monte_carlo,
        ),
        Example(
            15,
            "Where to host the team's wiki",
            "Five options scored by criteria, with no model. Try the presets.",
            _wiki,
        ),
    ]


def _wiki() -> Problem:
    from tot_gui.files.options.finding import find_tables  # slow to import
    from tot_gui.files.options.ranking import options_problem
    from tot_gui.files.options.reader import read_matrix
    from tot_gui.files.options.roles import Choices

    tables = find_tables(resource("examples", "wiki-options.csv"))
    matrix = read_matrix(tables.find_layout(tables.best, Choices()))
    return options_problem(matrix, "Where should the team's wiki live?")


def _picked_by_the_model() -> Problem:
    problem = demo_problem(_TICKET)
    settings = problem.settings
    return replace(problem, settings=settings.changed(select="model", keep=settings.branches))


def _by_monte_carlo() -> Problem:
    problem = demo_problem(_TICKET)
    return replace(problem, settings=problem.settings.changed(strategy="mcts", branches=4))


class ExamplesPage(NewPage):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._examples = examples = window.hooks.all_examples()
        self.list = EntryList(
            "Examples",
            lambda at: Entry(
                examples[at].title, examples[at].description, "play-outline", "accent"
            ),
        )
        self.list.set_count(len(examples))
        self.list.highlight(0)
        self.list.activated.connect(self.chosen)
        self.setLayout(column(self.list))

    def problem(self) -> Callable[[], Problem] | None:
        example = self._examples[self.list.current or 0]
        if example.start:
            example.start()
        return example.build
