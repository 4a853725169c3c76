"""The log in the window: browsing, the timeline, forks, outcomes and backups."""

from collections.abc import Callable
from functools import partial

from tot_gui.log.faults import DamagedLogError, RemovedLogError
from tot_gui.log.locks import SessionHeldError
from tot_gui.log.streams import DamagedSessionError
from tot_gui.ui.late import late
from tot_gui.ui.log import backups
from tot_gui.ui.log.following import Follower
from tot_gui.ui.log.links import LOG_PAGE, show_comparison, show_sessions
from tot_gui.ui.log.outcome_strip import OutcomeStrip
from tot_gui.ui.log.panel import SessionsPanel
from tot_gui.ui.log.timeline import Timeline
from tot_gui.ui.log.upkeep import Upkeep
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.search_page import LEFT
from tot_gui.ui.shell.window import Window

__all__ = ["install", "show_comparison", "show_sessions"]


def install(window: Window) -> None:
    window.search_page.add_panel("sessions", "Sessions", SessionsPanel(window), LEFT)
    window.search_page.below_canvas.addWidget(Timeline(window))
    window.search_page.above_canvas.addWidget(OutcomeStrip(window))
    Follower(window)
    Upkeep(window)
    make, tip = partial(late("log.page:LogPage"), window), "Find any session again. All are saved"
    # Last on the rail.
    window.built.connect(lambda: window.add_page(LOG_PAGE, "Log", "history", make, "Ctrl+L", tip))
    window.commands.add(*_session_actions(window), *backups.actions(window))
    window.hooks.remedies[SessionHeldError] = {
        "Fork it…": window.commands["session.fork"].trigger,
    }
    window.hooks.remedies[RemovedLogError] = {
        "Write the log anew": lambda: backups.write_anew(window)
    }
    window.hooks.remedies[DamagedLogError] = window.hooks.remedies[DamagedSessionError] = {
        "Recover…": lambda: backups.ask_to_recover(window),
        "Restore a backup…": window.commands["log.restore"].trigger,
    }


def _session_actions(window: Window) -> list[Action]:
    workspace = window.workspace

    def ask(dialog: str) -> Callable[[], None]:
        return lambda: late(f"log.{dialog}")(window, workspace.record).open()

    return [
        Action(
            "session.fork",
            "Fork…",
            "Search",
            400,
            lambda: late("log.forking:ForkDialog")(
                window, workspace.record, workspace.moment
            ).open(),
            ("Ctrl+Shift+N",),
            "source-fork",
            "Start a new session from the moment shown, perhaps with other settings",
        ),
        Action(
            "session.compare",
            "Compare with another session…",
            "Search",
            402,
            ask("choosing:CompareDialog"),
            icon="compare-horizontal",
        ),
        Action("session.rename", "Rename and tag…", "Search", 500, ask("noting:RenameDialog")),
        Action(
            "session.outcome",
            "Outcome and lesson…",
            "Search",
            501,
            ask("noting:OutcomeDialog"),
            icon="school-outline",
        ),
    ]
