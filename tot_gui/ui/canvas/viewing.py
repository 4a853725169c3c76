"""The actions that change how a search is seen, and never the search."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QObject, Signal

from tot_gui import preferences
from tot_gui.errors import TotError
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.canvas.view import GraphView
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window

_ZOOM_STEP = 1.4


class Habits(Struct):
    """Kept from one start to the next."""

    top_down: bool = False
    fold_pruned: bool = True
    minimap: bool = True
    legend: bool = False


class Viewing(QObject):
    habits_changed = Signal()

    def __init__(self, window: Window, view: GraphView) -> None:
        super().__init__(window)
        self._workspace, self._view = window.workspace, view
        self.habits = Habits()
        try:
            self.habits = preferences.load("canvas", Habits)
        except TotError as error:
            window.report(error)
        self._follow_habits()
        window.commands.add(*self._zooming(), *self._showing(), *self._on_thoughts())

    def _zooming(self) -> list[Action]:
        view = self._view

        def zoom(factor: float) -> Callable[[], None]:
            return lambda: view.zoom_to(view.camera.zoom * factor, glide=True)

        closer, further = zoom(_ZOOM_STEP), zoom(1 / _ZOOM_STEP)
        actual = partial(view.zoom_to, 1.0, glide=True)
        zooming = partial(Action, under="Zoom")
        fit, whole = view.fit, "Show the whole tree"
        return [
            Action("view.fit", "Fit", "View", 200, fit, ("F",), "fit-to-screen-outline", whole),
            zooming("view.zoom_in", "Zoom in", "View", 201, closer, ("+", "=", "Ctrl+="), "plus"),
            zooming("view.zoom_out", "Zoom out", "View", 202, further, ("-", "Ctrl+-"), "minus"),
            zooming("view.actual_size", "Actual size", "View", 203, actual, ("0", "Ctrl+0")),
        ]

    def _showing(self) -> list[Action]:
        view = self._view

        def habit(name: str, title: str, place: int, icon: str, *keys: str) -> Action:
            flip, is_on = partial(self._flip_habit, name), lambda: getattr(self.habits, name)
            return Action(f"view.{name}", title, "View", place, flip, keys, icon, checked=is_on)

        def fold(name: str, title: str, place: int, icon: str, *keys: str) -> Action:
            def is_on() -> bool:
                return bool(getattr(view.arrangement.folds, name))

            def flip() -> None:
                view.set_folds(**{name: not is_on()})

            return Action(f"view.{name}", title, "View", place, flip, keys, icon, checked=is_on)

        return [
            habit("fold_pruned", "Fold many pruned siblings", 300, "arrow-collapse-vertical", "P"),
            fold("hide_pruned", "Hide pruned thoughts", 301, "eye-off-outline", "H"),
            fold("best_path_only", "Best path only", 302, "", "Shift+H"),
            Action(
                "view.show_all",
                "Show all",
                "View",
                303,
                view.show_all,
                ("Shift+F",),
                tip="Undo every fold, focus and hiding",
                enabled=lambda: view.arrangement.folds.hides_by_choice,
            ),
            habit("top_down", "Top-down", 400, "sitemap-outline", "T"),
            habit("minimap", "Minimap", 401, ""),
            habit("legend", "Legend", 402, "map-legend", "L"),
        ]

    def _on_thoughts(self) -> list[Action]:
        workspace, view = self._workspace, self._view

        def is_focused() -> bool:
            return (view.arrangement.folds.focus,) == workspace.selection

        return [
            Action(
                "thought.fold",
                "Fold the subtree",
                "Thought",
                700,
                self._fold,
                ("X",),
                enabled=lambda: bool(self._selected_parents()),
                checked=self._is_folded,
            ),
            Action(
                "thought.focus",
                "Focus on the subtree",
                "Thought",
                701,
                lambda: view.set_folds(focus=None if is_focused() else workspace.selection[0]),
                ("Z",),
                enabled=lambda: len(workspace.selection) == 1,
                checked=is_focused,
            ),
            Action(
                "thought.bookmark",
                "Bookmark",
                "Thought",
                702,
                lambda: workspace.do(partial(_flip_bookmarks, workspace.selection)),
                ("B",),
                # A card that is not stored may yet give its id to another thought.
                enabled=lambda: (
                    bool(workspace.selection)
                    and not (workspace.sketch and workspace.sketch.new & {*workspace.selection})
                ),
                checked=lambda: any(each in self._bookmarks() for each in workspace.selection),
            ),
            Action(
                "edit.next_bookmark",
                "Next bookmark",
                "Edit",
                210,
                self._go_to_next_bookmark,
                ("Shift+B",),
                "bookmark-outline",
                enabled=lambda: bool(self._bookmarks()),
            ),
        ]

    def _flip_habit(self, name: str) -> None:
        setattr(self.habits, name, not getattr(self.habits, name))
        self._follow_habits()
        with suppress(TotError):  # it still holds until the window closes
            preferences.save("canvas", self.habits)

    def _follow_habits(self) -> None:
        self._view.arrange(top_down=self.habits.top_down)
        if self._view.arrangement.folds.fold_pruned != self.habits.fold_pruned:
            self._view.set_folds(fold_pruned=self.habits.fold_pruned, opened=frozenset())
        self.habits_changed.emit()

    def _selected_parents(self) -> list[Thought]:
        graph = self._workspace.shown
        return list(filter(graph.has_children, self._workspace.selected)) if graph else []

    def _is_folded(self) -> bool:
        return not self._view.arrangement.folds.folded.isdisjoint(self._workspace.selection)

    def _fold(self) -> None:
        folds, tops = self._view.arrangement.folds, {each.id for each in self._selected_parents()}
        folded = folds.folded - tops if self._is_folded() else folds.folded | tops
        self._view.set_folds(folded=folded, opened=folds.opened - tops)

    def _bookmarks(self) -> list[str]:
        record, graph = self._workspace.record, self._workspace.shown
        if record is None or graph is None:
            return []
        return sorted(filter(graph.__contains__, record.annotations.bookmarks), key=graph.position)

    def _go_to_next_bookmark(self) -> None:
        bookmarks = self._bookmarks()
        at = next((bookmarks.index(t) for t in self._workspace.selection if t in bookmarks), -1)
        self._workspace.reveal(bookmarks[(at + 1) % len(bookmarks)])


def _flip_bookmarks(thought_ids: tuple[str, ...], session: Session, _: Control) -> None:
    before = session.record.annotations.bookmarks
    others = tuple(each for each in before if each not in thought_ids)
    session.annotate(bookmarks=before + thought_ids if others == before else others)
