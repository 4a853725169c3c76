"""What the user can do to the selected thoughts."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QWidget

from tot_gui.search.backtracking import after_backtrack
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.late import late
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import named

Test = Callable[[ThoughtGraph, Thought], object]

_EDIT_DIALOG = late("steering.edit_dialog:EditDialog")


class ThoughtActions(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace = window.workspace
        window.commands.add(
            Action(
                "thought.expand",
                "Expand here or sample more",
                "Thought",
                0,
                self._expand,
                ("Return", "Enter"),
                "source-branch",
                "Propose more thoughts below this one",
                enabled=self._one(lambda graph, each: graph.is_live(each) and not each.final),
            ),
            Action(
                "thought.score",
                "Score the selection again",
                "Thought",
                204,
                lambda: self._on_selection(Session.score),
                icon="refresh",
                enabled=self._any(lambda _, each: each.parents and workspace.can_generate),
            ),
            Action(
                "thought.backtrack",
                "Backtrack",
                "Thought",
                100,
                self._backtrack,
                ("Backspace",),
                "call-missed",
                "Give up on the selected or leading thought, and go on from the next best",
                lambda: workspace.can_edit,
                # While busy too, so that its key may follow the first step at once.
                applies=lambda: len(workspace.stored or ()) > 1 or workspace.is_busy,
            ),
            Action(
                "thought.prune",
                "Prune",
                "Thought",
                101,
                lambda: self._on_selection(lambda session, ids, _: session.prune(ids)),
                ("Delete",),
                "content-cut",
                "Cut this thought, so that nothing grows from it",
                enabled=self._any(lambda _, each: each.parents and not each.dismissed),
            ),
            Action(
                "thought.revive",
                "Revive",
                "Thought",
                102,
                lambda: self._on_selection(lambda session, ids, _: session.revive(ids)),
                ("R",),
                "sprout-outline",
                "Bring a pruned thought or a dead end back into the search",
                enabled=self._any(lambda graph, each: not graph.is_live(each)),
            ),
            Action(
                "thought.choose",
                "Choose as the winner",
                "Thought",
                103,
                self._choose,
                ("W",),
                enabled=self._one(lambda _, each: each.parents),
                checked=self._one(_is_chosen),
            ),
            Action(
                "thought.edit",
                "Edit text and scores…",
                "Thought",
                201,
                lambda: _EDIT_DIALOG(window, workspace.selected[0]).open(),
                ("F2",),
                "pencil-outline",
                enabled=self._one(lambda _, __: True),
            ),
        )

    def _any(self, test: Test) -> Callable[[], bool]:
        def holds() -> bool:
            graph, selected = self._workspace.shown, self._workspace.selected
            if graph is None or not self._workspace.can_edit:
                return False
            return any(test(graph, each) for each in selected)

        return holds

    def _one(self, test: Test) -> Callable[[], bool]:
        holds = self._any(test)
        return lambda: len(self._workspace.selection) == 1 and holds()

    def _on_selection(self, command: Callable[[Session, list[str], Control], object]) -> None:
        selection = list(self._workspace.selection)
        self._workspace.do(lambda session, control: command(session, selection, control))

    def _expand(self) -> None:
        if self._workspace.can_generate:
            self._on_selection(lambda session, ids, control: session.expand(ids[0], control))
        else:
            self._window.commands["thought.add"].trigger()

    def _choose(self) -> None:
        def toggle(session: Session, ids: list[str], _: Control) -> None:
            session.choose(None if _is_chosen(session.graph, session.graph[ids[0]]) else ids[0])

        self._on_selection(toggle)

    def _backtrack(self) -> None:
        chosen = next((each.id for each in self._workspace.selected if each.parents), None)
        self._workspace.do(lambda session, _: session.backtrack(chosen), self._ask_why)

    def _ask_why(self, dead_end: Thought) -> None:
        workspace, window = self._workspace, self._window
        record = workspace.record
        if record is None or (focus := record.graph.cursor.focus) is None:
            return
        graph = record.graph
        workspace.reveal(focus)
        outcome = after_backtrack(graph, dead_end)
        if not dead_end.parents or workspace.is_touring:
            window.banner.say(outcome)
            return

        def keep_reason() -> None:
            why = reason.text()
            if reason.isModified() and workspace.record and workspace.record.id == record.id:
                reason.setModified(False)
                workspace.do(lambda session, _: session.explain_dead_end(dead_end.id, why))

        reason = named(QLineEdit(), "Why it is a dead end")
        has_prompts = workspace.can_generate and workspace.task.reads_dead_ends
        reason.setPlaceholderText("Why? Later prompts will carry it" if has_prompts else "Why?")
        reason.setFixedWidth(230)
        reason.editingFinished.connect(keep_reason)
        reason.returnPressed.connect(window.search_page.setFocus)
        reason.returnPressed.connect(window.banner.hide)
        window.banner.say(outcome, field=reason)
        if canvas := window.search_page.focusProxy():
            QWidget.setTabOrder(canvas, reason)


def _is_chosen(graph: ThoughtGraph, thought: Thought) -> bool:
    return graph.cursor.choice == thought.id
