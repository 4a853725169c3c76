"""The grid's place among the panels on the left, which grow while it is in front."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer

from tot_gui.registry import task_for
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.ui.shell.search_page import LEFT
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, holder

if TYPE_CHECKING:
    from tot_gui.ui.scores.panel import ScoresPanel

_PANEL = "scores"
_LEAST_CANVAS = 370
_ROOM_FOR_TABS = 290


class ScoresDock(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._page = window, window.search_page
        self._slot = column()
        self._dock = self._page.add_dock(_PANEL, "Scores", holder(self._slot), LEFT)
        self._dock.hide()
        self._panel: ScoresPanel | None = None
        self._usual_width = 0  # of the panels on the left, while the grid has widened them
        self._is_in_sight = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fit)
        self._dock.visibilityChanged.connect(self._set_in_sight)
        window.workspace.opened.connect(self._suit_session)
        window.closing.connect(self._narrow)  # before the layout is saved

    def edit(self) -> "ScoresPanel":
        panel = self._make_panel()
        self._page.show_panel(_PANEL)
        panel.grid.setFocus()
        return panel

    def fill_gaps(self) -> None:
        self.edit().grid.go_to_gap()

    def add_below_selection(self) -> None:
        workspace = self._window.workspace
        if graph := workspace.shown:
            self.edit().grid.open_row(next(iter(workspace.selected), graph.root).id)

    def _make_panel(self) -> "ScoresPanel":
        if self._panel is None:
            from tot_gui.ui.scores.panel import ScoresPanel

            self._panel = ScoresPanel(self._window)
            self._panel.grid.width_changed.connect(self._soon.start)
            self._slot.addWidget(self._panel)
            self._panel.show()  # at once, or a dialog that is closing gives the focus to another
        return self._panel

    def _suit_session(self) -> None:
        """A decision with no model is made in the grid. An empty one starts there."""
        graph = self._window.workspace.shown
        if graph and _is_made_in_the_grid(graph):
            self._page.show_panel(_PANEL)
            if len(graph) == 1:
                QTimer.singleShot(0, self, self._start_typing)
        else:
            self._page.hide_panel(_PANEL)
            self._soon.start()

    def _start_typing(self) -> None:
        if self._page.isVisible():  # keys that are meant for another page must not reach it
            self.edit()

    def _set_in_sight(self, is_in_sight: bool) -> None:
        self._is_in_sight = is_in_sight
        self._soon.start()

    def _fit(self) -> None:
        if self._dock.isHidden():
            self._narrow()
            return
        self._usual_width = self._usual_width or self._dock.width()
        centre = self._page.centralWidget()
        room = self._dock.width() + (centre.width() if centre else 0) - _LEAST_CANVAS
        wanted = self._make_panel().grid.wanted_width if self._is_in_sight else _ROOM_FOR_TABS
        self._resize(max(self._usual_width, min(room, wanted)))

    def _narrow(self) -> None:
        if self._usual_width:
            self._resize(self._usual_width)
            self._usual_width = 0

    def _resize(self, width: int) -> None:
        docks = [
            each for each in self._page.docks.values() if self._page.dockWidgetArea(each) == LEFT
        ]
        self._page.resizeDocks(docks, [width] * len(docks), Qt.Orientation.Horizontal)


def _is_made_in_the_grid(graph: ThoughtGraph) -> bool:
    """Not a tree that came with scores and no criteria, which needs the room for itself."""
    task = task_for(graph.settings)
    if not task.is_decision or task.can_generate or graph.is_large:
        return False
    return bool(graph.settings.rubric.criteria) or all(each.overall is None for each in graph)
