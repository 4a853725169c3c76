"""What floats in the canvas's corners: controls, legend, minimap, find, and what is hidden."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton

from tot_gui.drawing import legend
from tot_gui.thoughts.text import counted
from tot_gui.ui.canvas.finding import FindBar
from tot_gui.ui.canvas.floating import Floating
from tot_gui.ui.canvas.minimap import Minimap
from tot_gui.ui.canvas.view import GraphView
from tot_gui.ui.canvas.viewing import Viewing
from tot_gui.ui.shell.actions import Actions
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import ElidedLabel, button, column, row

_INSET = 10
_LEGEND_COLUMN = 168


def add_overlays(window: Window, view: GraphView, viewing: Viewing, find_bar: FindBar) -> None:
    controls, key, minimap = _Controls(window.commands, view), _Legend(), Minimap(view)
    corners = row(column(None, key), None, column(None, minimap))
    bottom = row(controls, _Hidden(view), None)
    layout = column(row(None, find_bar), (corners, 1), bottom, margin=_INSET)
    layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
    view.setLayout(layout)
    view.bottom_margin = clear_of_controls = controls.sizeHint().height() + 2 * _INSET

    def make_way(is_covered: bool) -> None:
        """A message that stays must not hide the thought that is selected."""
        view.bottom_margin = clear_of_controls + (window.banner.height() + _INSET) * is_covered
        if is_covered and (selected := window.workspace.selection):
            view.reveal(selected[-1])

    window.banner.standing_changed.connect(make_way)

    def follow_habits() -> None:
        key.setVisible(viewing.habits.legend)
        minimap.set_wanted(viewing.habits.minimap)

    viewing.habits_changed.connect(follow_habits)
    follow_habits()


class _Controls(Floating):
    def __init__(self, commands: Actions, view: GraphView) -> None:
        super().__init__()
        self._view = view
        self._zoom = QToolButton()
        self._zoom.setAccessibleName("Actual size")
        self._zoom.setToolTip(commands["view.actual_size"].toolTip())
        self._zoom.setFixedWidth(54)
        self._zoom.clicked.connect(commands["view.actual_size"].trigger)
        names = ("zoom_out", "zoom_in", "fit", "legend")
        tools = [QToolButton() for _ in names]
        for tool, name in zip(tools, names, strict=True):
            tool.setDefaultAction(commands[f"view.{name}"])
        for tool in tools[2:]:
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tools.insert(1, self._zoom)
        for tool in tools:
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key and its menu entry
        self.setLayout(row(*tools, margin=3, spacing=0))
        view.moved.connect(self._show_zoom)
        view.scene_changed.connect(lambda: self.setVisible(len(view.graph or ()) > 1))
        self.hide()

    def _show_zoom(self) -> None:
        zoom = self._view.camera.zoom
        self._zoom.setText(f"{zoom:.0%}" if zoom >= 0.01 else "<1%")


class _Hidden(Floating):
    """Says so when the user has put part of the graph out of sight."""

    def __init__(self, view: GraphView) -> None:
        super().__init__()
        self._view = view
        self._words = ElidedLabel("", "dim")
        layout = row(self._words, button("Show all", view.show_all, "link"), spacing=4)
        layout.setContentsMargins(10, 3, 4, 3)
        self.setLayout(layout)
        view.scene_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        scene = self._view.drawn
        self.setVisible(bool(scene and scene.arrangement.folds.hides_by_choice))
        if scene and not self.isHidden():
            graph, focus = scene.graph, scene.arrangement.folds.focus
            hidden = len(graph) - int(scene.shown.thoughts.sum())
            words = f"{counted(hidden, 'thought')} hidden"
            if focus and focus in graph and graph[focus].parents:
                words = f"Focus on {graph.label(graph[focus])}"
            self._words.setText(words)


class _Legend(Floating):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.setAccessibleDescription(", ".join(title for title, _ in legend.ENTRIES))
        self._rows = -(-len(legend.ENTRIES) // 2)
        self.setFixedSize(2 * _LEGEND_COLUMN + _INSET, int(self._rows * legend.ROW) + 2 * _INSET)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, entry in enumerate(legend.ENTRIES):
                across, down = divmod(number, self._rows)
                at = QPointF(_INSET + 2 + across * _LEGEND_COLUMN, _INSET + down * legend.ROW)
                legend.paint_entry(painter, at, entry, palette())
