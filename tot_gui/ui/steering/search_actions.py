"""Step, Run, Stop, Undo and Redo."""

from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.steering.settings_dialog import SettingsDialog


def add_search_actions(window: Window) -> None:
    workspace = window.workspace

    def can_step() -> bool:
        record = workspace.record
        return record is not None and (workspace.is_busy or record.status in ("open", "stopped"))

    def step() -> None:
        window.banner.hide()
        if workspace.can_generate:
            workspace.do(Session.step)
        else:
            window.commands["thought.add"].trigger()

    def run() -> None:
        window.banner.hide()
        workspace.run()

    def undo() -> None:
        window.banner.hide()
        # While calls are out, the gesture to take back is the step that is making them.
        if workspace.progress or workspace.is_running:
            workspace.stop()
        else:
            workspace.do(_undo)

    def has(direction: str) -> bool:
        record = workspace.record
        return record is not None and (
            workspace.is_busy or bool(getattr(record.history, direction))
        )

    window.commands.add(
        Action(
            "search.step",
            "Step",
            "Search",
            0,
            step,
            ("Space",),
            "play",
            "Take one step of the search",
            lambda: can_step() or not workspace.can_generate,
        ),
        Action(
            "search.run",
            "Run",
            "Search",
            1,
            run,
            ("F5",),
            "fast-forward",
            "Step until the search is over",
            lambda: can_step() and workspace.can_generate and not workspace.is_running,
        ),
        Action(
            "search.stop",
            "Stop",
            "Search",
            2,
            workspace.stop,
            ("Esc",),
            "stop",
            "Cancel the step that is under way",
            lambda: workspace.progress is not None or workspace.is_running,
            anywhere=True,
        ),
        Action(
            "search.settings",
            "Search settings…",
            "Search",
            100,
            lambda: SettingsDialog(window).open(),
            ("Ctrl+,",),
            "tune-variant",
            "Branches, depth, who selects, seed",
        ),
        Action(
            "edit.undo", "Undo", "Edit", 0, undo, ("Ctrl+Z",), "undo", "", lambda: has("undoable")
        ),
        Action(
            "edit.redo",
            "Redo",
            "Edit",
            1,
            lambda: workspace.do(_redo),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            enabled=lambda: has("redoable"),
        ),
    )


# A held key queues more of these than there are events, which is no error.
def _undo(session: Session, _: Control) -> None:
    if session.record.history.undoable:
        session.undo()


def _redo(session: Session, _: Control) -> None:
    if session.record.history.redoable:
        session.redo()
