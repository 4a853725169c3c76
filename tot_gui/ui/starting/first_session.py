"""What the window shows when it starts: the last session, or the tour."""

from contextlib import suppress

from msgspec import Struct

from tot_gui import preferences
from tot_gui.errors import InputError, TotError
from tot_gui.session.session import Session
from tot_gui.tasks.tour import tour_problem
from tot_gui.thoughts.control import Control
from tot_gui.ui.shell.window import Window


class _LastSession(Struct):
    by_log: dict[str, int] = {}


def show_first_session(window: Window, session_id: int | None = None) -> None:
    workspace = window.workspace
    log, log_name = workspace.log, str(workspace.log.path.resolve())

    def obtain(_: Control) -> Session:
        if session_id is not None:
            return Session.open(log, session_id)
        with suppress(InputError, KeyError):  # none yet, or deleted since
            return Session.open(log, preferences.load("last", _LastSession).by_log[log_name])
        if newest := log.sessions(limit=1):
            return Session.open(log, newest[0].id)
        return Session.create(log, tour_problem())

    def remember() -> None:
        with suppress(TotError):  # a convenience, not worth a message on every switch
            if workspace.record:
                known = preferences.load("last", _LastSession).by_log
                preferences.save("last", _LastSession(known | {log_name: workspace.record.id}))

    workspace.opened.connect(remember)
    workspace.switch(obtain)
