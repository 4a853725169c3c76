"""The experiment bench."""

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window

if TYPE_CHECKING:
    from tot_gui.ui.bench.page import BenchPage

_PAGE = "bench"


def install(window: Window) -> None:
    def make() -> QWidget:
        from tot_gui.ui.bench.page import BenchPage

        return BenchPage(window)

    def new_experiment() -> None:
        cast("BenchPage", window.show_page(_PAGE)).ask_for_experiment()

    window.add_page(_PAGE, "Bench", "chart-scatter-plot", make, "Ctrl+3")
    window.commands.add(
        Action(
            "bench.new",
            "New experiment…",
            "File",
            20,
            new_experiment,
            tip="Measure accuracy against cost for several arrangements",
            anywhere=True,
        )
    )
