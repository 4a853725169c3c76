"""The experiment bench."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window

if TYPE_CHECKING:
    from tot_gui.experiments.bench.proposals import Proposal
    from tot_gui.ui.bench.page import BenchPage

_PAGE = "bench"


def run_experiment(window: Window, propose: Callable[[], "Proposal"]) -> None:
    """From any page."""
    cast("BenchPage", window.show_page(_PAGE)).start(propose)


def install(window: Window) -> None:
    def make() -> QWidget:
        from tot_gui.ui.bench.page import BenchPage

        return BenchPage(window)

    def shown() -> "BenchPage":
        return cast("BenchPage", window.show_page(_PAGE))

    def has_results() -> bool:
        return window.page_id == _PAGE and cast("BenchPage", window.page(_PAGE)).has_results

    def can_add() -> bool:
        return not window.workspace.task.is_ticket

    def add_problem() -> None:
        from tot_gui.ui.bench.adding import add_to_table

        if record := window.workspace.record:
            add_to_table(window, record, lambda *table: shown().ask_for_experiment(*table))

    tip = "Run many problems, and weigh accuracy against cost"
    window.add_page(_PAGE, "Bench", "chart-scatter-plot", make, "Ctrl+3", tip)
    window.commands.add(
        Action(
            "bench.new",
            "New experiment…",
            "File",
            20,
            lambda: shown().ask_for_experiment(),
            tip="Measure accuracy against cost for several arrangements",
            anywhere=True,
        ),
        Action(
            "bench.add_problem",
            "Add the problem to the bench",
            "Search",
            202,
            add_problem,
            tip="Add the problem and its right answer to your table of problems",
            enabled=can_add,
        ),
        Action(
            "bench.export_plots",
            "Export the bench's plots…",
            "File",
            221,
            lambda: shown().export_plots(),
            ("Ctrl+E",),
            enabled=has_results,
            anywhere=True,
        ),
        Action(
            "bench.export_table",
            "Export the bench's table…",
            "File",
            222,
            lambda: shown().export_table(),
            enabled=has_results,
            anywhere=True,
        ),
    )
