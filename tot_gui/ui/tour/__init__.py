"""The first screen: what the program is for, a tour of one ticket, and three ways in."""

from PySide6.QtCore import QSize

from tot_gui.tasks.tour import tour_problem
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Example
from tot_gui.ui.shell.search_page import LEFT
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tour.panel import StartPanel
from tot_gui.ui.widgets import scrolling


def install(window: Window) -> None:
    workspace = window.workspace

    def applies() -> bool:
        return workspace.record is None or workspace.is_touring

    def begin() -> None:
        window.start(tour_problem())

    window.commands.add(
        Action("help.tour", "Take the tour", "Help", 2, begin, icon="map-outline", anywhere=True)
    )
    about = "A ticket whose subject line misleads. One hint at a time shows how to repair it."
    window.hooks.examples.append(Example(0, "The tour", about, tour_problem))
    panel = scrolling(StartPanel(window))
    window.search_page.add_panel("start", "Start", panel, LEFT, QSize(256, 1000), applies)
