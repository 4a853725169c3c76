"""Step, Run, Pause, Stop, Undo and Redo, for our own searches and for a program's."""

from collections.abc import Callable

from tot_gui.session.program_control import Order, tell
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.late import late
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.widgets import label


def add_search_actions(window: Window) -> None:
    workspace = window.workspace

    def can_step() -> bool:
        record = workspace.record
        return record is not None and (workspace.is_busy or record.status in ("open", "stopped"))

    def can_grow() -> bool:
        return workspace.can_generate or bool(workspace.program)

    def takes_time() -> bool:
        is_shown = window.page_id == SEARCH and can_grow()
        return (is_shown or is_working()) and not workspace.task.is_instant

    def order(what: Order) -> None:
        workspace.do(lambda session, _: _tell(session, what))

    def step() -> None:
        window.banner.hide()
        if workspace.program:
            order("step")
        else:
            workspace.do(Session.step)

    def has_step() -> bool:
        program = workspace.record and workspace.record.program
        return program.is_alive if program else can_step()

    def run() -> None:
        window.banner.hide()
        if workspace.program:
            order("continue")
        else:
            workspace.run()

    def can_run() -> bool:
        if workspace.program:
            return workspace.program.requested != "run"
        return can_step() and workspace.can_generate and not workspace.is_running

    def pause() -> None:
        if workspace.program:
            order("pause")
        workspace.pause()

    def stop() -> None:
        if is_working():
            workspace.stop()
        else:
            _StopDialog(window, lambda: order("stop")).open()

    def is_working() -> bool:
        return workspace.progress is not None or workspace.is_running

    def can_stop_program() -> bool:
        program = workspace.program
        return program is not None and program.requested != "stop" and window.page_id == SEARCH

    def undo() -> None:
        window.banner.hide()
        # While calls are out, the gesture to take back is the step that is making them.
        if is_working():
            workspace.stop()
        else:
            workspace.do(_undo)

    def has_begun() -> bool:
        return workspace.has_history or workspace.is_busy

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
            "Grow the tree by one step: propose thoughts, score them and prune the weak",
            has_step,
            applies=can_grow,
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
            can_run,
            applies=can_grow,
        ),
        Action(
            "search.pause",
            "Pause",
            "Search",
            2,
            pause,
            ("F8", "Pause"),
            "pause",
            "Wait after the step that is under way",
            lambda: (
                workspace.program.requested == "run" if workspace.program else workspace.is_running
            ),
        ),
        Action(
            "search.stop",
            "Stop",
            "Search",
            3,
            stop,
            ("Esc",),
            "stop",
            "Cancel the step that is under way, or ask the program to end",
            lambda: is_working() or can_stop_program(),
            anywhere=True,
            applies=takes_time,
        ),
        Action(
            "search.settings",
            "Search settings…",
            "Search",
            100,
            lambda: late("steering.settings_dialog:SettingsDialog")(window).open(),
            ("Ctrl+,",),
            "tune-variant",
            "Branches, depth, who selects, seed",
            lambda: workspace.is_stepped,
        ),
        Action(
            "edit.undo",
            "Undo",
            "Edit",
            0,
            undo,
            ("Ctrl+Z",),
            "undo",
            enabled=lambda: has("undoable"),
            applies=has_begun,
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
            applies=has_begun,
        ),
    )


class _StopDialog(Dialog):
    """It asks, because Esc is pressed lightly and a program's run cannot be had back."""

    def __init__(self, window: Window, stop: Callable[[], None]) -> None:
        super().__init__(window, "Stop the program", "Stop it")
        advice = "Its next checkpoint tells it to end. To hold it for a while, use Pause."
        self.body.addWidget(label("Ask the program to stop?", "heading"))
        self.body.addWidget(label(advice, "dim", wrap=True))
        self.accepted.connect(stop)
        self.resize(420, 120)


def _tell(session: Session, order: Order) -> None:
    """A program that has just ended is no error."""
    with session.at_head():
        if session.record.live_program:
            tell(session, order)


# A held key queues more of these than there are events, which is no error.
def _undo(session: Session, _: Control) -> None:
    if session.record.history.undoable:
        session.undo()


def _redo(session: Session, _: Control) -> None:
    if session.record.history.redoable:
        session.redo()
