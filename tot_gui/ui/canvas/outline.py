"""The graph as a tree of rows, for the keyboard and for screen readers."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from tot_gui.drawing.faces import face_of
from tot_gui.drawing.lettering import colour, printable
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.canvas.descriptions import summary
from tot_gui.ui.canvas.view import GraphView
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import icon, palette
from tot_gui.ui.widgets import plain_tip

_ID = Qt.ItemDataRole.UserRole
_MOST_OPEN_AT_FIRST = 300  # thoughts; a larger graph opens only on the way to the selection
_MOST_SIBLINGS = 200
_MOST_LEVELS_ABOVE = 12  # deeper than this, the outline starts nearer to the selection


class Outline(QTreeWidget):
    """Rows are made when their parent opens, and only while the panel is in sight."""

    def __init__(self, window: Window, view: GraphView) -> None:
        super().__init__()
        self.setAccessibleName("Outline")
        self.setProperty("role", "bare")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 46)
        self._window, self._workspace, self._view = window, window.workspace, view
        self._rows: dict[str, QTreeWidgetItem] = {}
        self._is_open: dict[str, bool] = {}  # where the user has had a say
        self._is_in_sight = False

        view.scene_changed.connect(self._refill)
        window.theme_changed.connect(self._refill)
        self._workspace.opened.connect(self._is_open.clear)
        self._workspace.selection_changed.connect(self._follow_selection)
        self.itemExpanded.connect(self._open)
        self.itemCollapsed.connect(lambda row: self._is_open.update({row.data(0, _ID): False}))
        self.itemSelectionChanged.connect(self._tell_selection)
        self.customContextMenuRequested.connect(self._show_menu)

    def set_in_sight(self, is_in_sight: bool) -> None:
        """A panel behind another's tab still counts as visible, so its dock has to say."""
        self._is_in_sight = is_in_sight
        self._refill()

    def _refill(self) -> None:
        if not self._is_in_sight:
            return
        place = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self._rows.clear()
            if scene := self._view.drawn:
                way = self._way_to_selection() or [scene.graph.root]
                self._is_open.update({each.id: True for each in way[:-1]})
                self._add(self.invisibleRootItem(), way[0], way[-1].level + _MOST_LEVELS_ABOVE)
                self.doItemsLayout()
                self.verticalScrollBar().setValue(place)
                self._mark_selection()

    def _way_to_selection(self) -> list[Thought]:
        scene = self._view.drawn
        if scene is None:
            return []
        graph = scene.graph
        way = [graph[each] for each in self._workspace.selection[-1:] if each in graph]
        while way and way[0].parents and len(way) <= _MOST_LEVELS_ABOVE:
            way.insert(0, graph[way[0].parents[0]])
        return way

    def _add(self, parent: QTreeWidgetItem, thought: Thought, deepest: int) -> None:
        assert self._view.drawn
        standings, graph = self._view.drawn.standings, self._view.drawn.graph
        face = face_of(standings, graph.position(thought.id), self._view.marks)
        text = printable(shorten(face.title, 120))
        row = self._rows[thought.id] = QTreeWidgetItem(parent)
        row.setText(0, f"{face.label}  {text}" if thought.parents else text)
        row.setText(1, face.score)
        row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        row.setIcon(0, icon(face.state.icon, face.ink))
        row.setData(0, _ID, thought.id)
        row.setData(0, Qt.ItemDataRole.AccessibleTextRole, f"{summary(graph, face)}: {text}")
        row.setToolTip(0, plain_tip(summary(graph, face) + "\n" + text))
        for place in () if face.is_live else (0, 1):
            row.setForeground(place, colour(palette().dim_text))
        if self._own_children(thought):
            row.setChildIndicatorPolicy(row.ChildIndicatorPolicy.ShowIndicator)
            opens = len(graph) <= _MOST_OPEN_AT_FIRST or row.parent() is None
            if thought.level < deepest and self._is_open.get(thought.id, opens):
                self._add_children(row, thought, deepest)
                row.setExpanded(True)

    def _own_children(self, thought: Thought) -> list[Thought]:
        assert self._view.drawn
        return self._view.drawn.graph.own_children(thought)

    def _add_children(self, row: QTreeWidgetItem, thought: Thought, deepest: int) -> None:
        children = self._own_children(thought)
        wanted = {each.id for each in self._way_to_selection()}
        further = [each for each in children[_MOST_SIBLINGS:] if each.id in wanted]
        for child in children[:_MOST_SIBLINGS] + further:
            self._add(row, child, deepest)
        if left_out := len(children) - row.childCount():
            QTreeWidgetItem(row, [f"{left_out:,} more: Find reaches them"]).setDisabled(True)

    def _open(self, row: QTreeWidgetItem) -> None:
        thought_id = row.data(0, _ID)
        self._is_open[thought_id] = True
        if self._view.drawn and not row.childCount():
            self._add_children(row, self._view.drawn.graph[thought_id], 0)

    def _follow_selection(self) -> None:
        if not self._is_in_sight:
            return
        if all(each in self._rows for each in self._workspace.selection[-1:]):
            self._mark_selection()
        else:
            self._refill()

    def _mark_selection(self) -> None:
        rows = [self._rows[each] for each in self._workspace.selection if each in self._rows]
        if set(map(id, rows)) == set(map(id, self.selectedItems())):
            return
        with QSignalBlocker(self):
            self.clearSelection()
            if rows:
                self.setCurrentItem(rows[-1])
            for row in rows:
                row.setSelected(True)

    def _tell_selection(self) -> None:
        chosen = [row.data(0, _ID) for row in self.selectedItems()]
        if len(chosen) == 1:
            self._workspace.reveal(chosen[0])
        else:
            self._workspace.select(chosen)

    def _show_menu(self, at: QPoint) -> None:
        self._window.search_page.show_thought_menu(self.viewport().mapToGlobal(at))
