"""Private. The log in the window: sessions, the timeline, forks, outcomes and backups."""

from tot_gui.session.fork import fork
from tot_gui.ui.review.panel import SessionsPanel
from tot_gui.ui.review.timeline import Timeline
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.search_page import LEFT
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    window.search_page.add_panel("sessions", "Sessions", SessionsPanel(window), LEFT)
    window.search_page.below_canvas.addWidget(Timeline(window))
    window.commands.add(Action("fork", "Fork", "Search", 400, lambda: _fork(window)))


def _fork(window: Window) -> None:
    workspace = window.workspace
    if record := workspace.record:
        moment = workspace.moment
        workspace.switch(lambda _: fork(workspace.log, record, moment))
