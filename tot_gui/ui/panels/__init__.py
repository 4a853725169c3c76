"""The inspector, the weights and the ticket list beside the canvas."""

from functools import partial

from PySide6.QtCore import QSize

from tot_gui.ui.panels.inspector import Inspector
from tot_gui.ui.panels.tickets import TicketsPanel
from tot_gui.ui.panels.weights import WeightsPanel
from tot_gui.ui.shell.search_page import LEFT, RIGHT
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import scrolling


def install(window: Window) -> None:
    page = window.search_page

    def is_listed() -> bool:
        return window.workspace.task.is_ticket and not window.workspace.is_touring

    page.add_panel("tickets", "Tickets", TicketsPanel(window), LEFT, QSize(225, 1000), is_listed)
    page.add_panel("inspector", "Inspector", scrolling(Inspector(window)), RIGHT, QSize(300, 1000))
    weights = WeightsPanel(window)
    page.add_panel("weights", "Weights", scrolling(weights), RIGHT, QSize(300, 200))
    weights.height_wanted.connect(partial(page.fit_panel, "weights"))
