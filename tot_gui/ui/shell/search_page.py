"""The page where a search is stepped: toolbar, canvas, docked panels and timeline."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QMenu,
    QTabBar,
    QTabWidget,
    QToolBar,
    QToolButton,
    QWidget,
)

from tot_gui.ui.shell.actions import CONTEXT_MENU, Action, Actions
from tot_gui.ui.widgets import column, holder, label, row

LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
RIGHT = Qt.DockWidgetArea.RightDockWidgetArea
PANELS = "Panels"  # a submenu of View

_SPEAKING = (QEvent.Type.ShowToParent, QEvent.Type.HideToParent, QEvent.Type.DynamicPropertyChange)
_ROOM_FOR_TABS = 205
_MOST_CLAIMED, _TITLE_HEIGHT = 280, 28


class SearchPage(QMainWindow):
    resetting = Signal()  # the panels are about to go back to their first places

    def __init__(self, commands: Actions) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._commands = commands
        self.docks: dict[str, QDockWidget] = {}
        self._first_sizes: dict[str, QSize] = {}
        self._applies: dict[str, Callable[[], bool]] = {}
        self._applied: dict[str, bool] = {}
        self.toolbar = QToolBar("Search")
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(18, 18))
        self.addToolBar(self.toolbar)
        self.model_slot = row(spacing=2)  # in the toolbar: the strategy and the model
        self.above_canvas = column(spacing=0)
        self._hints = _Hints()
        self.below_canvas = column(spacing=0)
        self._canvas_slot = column()
        self.canvas_area = holder(self._canvas_slot)
        strips = (self.above_canvas, self._hints)
        centre = column(*strips, (self.canvas_area, 1), self.below_canvas, spacing=0)
        self.setCentralWidget(holder(centre))

    def set_canvas(self, canvas: QWidget) -> None:
        self._canvas_slot.addWidget(canvas)
        self.setFocusProxy(canvas)

    def add_dock(
        self, panel_id: str, title: str, panel: QWidget, area: Qt.DockWidgetArea
    ) -> QDockWidget:
        """Panels on the left share one place as tabs; those on the right are stacked."""
        dock = QDockWidget(title, self)
        dock.setObjectName(panel_id)
        dock.setWidget(panel)
        dock.setTitleBarWidget(_PanelTitle(dock))
        beside = [each for each in self.docks.values() if self.dockWidgetArea(each) == area]
        self.docks[panel_id] = dock
        self.addDockWidget(area, dock)
        if area == LEFT:
            panel.setMinimumWidth(_ROOM_FOR_TABS)
        if area == LEFT and beside:
            self.tabifyDockWidget(beside[-1], dock)
            beside[0].raise_()
        dock.visibilityChanged.connect(self.title_lone_panels)
        return dock

    def add_panel(
        self,
        panel_id: str,
        title: str,
        panel: QWidget,
        area: Qt.DockWidgetArea,
        size: QSize | None = None,
        applies: Callable[[], bool] | None = None,
    ) -> None:
        """A dock with its entry in the View menu. With `applies`, only some sessions bring it."""
        if applies:
            self._applies[panel_id] = applies
        if size:
            self._first_sizes[panel_id] = size
        dock = self.add_dock(panel_id, title, panel, area)
        self._commands.add(
            Action(
                f"panel.{panel_id}",
                f"{title} panel",
                "View",
                100 + len(self.docks),
                lambda: self.show_panel(panel_id) if dock.isHidden() else dock.hide(),
                checked=lambda: not dock.isHidden(),
                under=PANELS,
            )
        )

    def size_panels(self) -> None:
        """Give each panel the size that it asked for."""
        docks, sizes = [self.docks[each] for each in self._first_sizes], self._first_sizes.values()
        self.resizeDocks(docks, [size.width() for size in sizes], Qt.Orientation.Horizontal)
        self.resizeDocks(docks, [size.height() for size in sizes], Qt.Orientation.Vertical)

    def fit_panel(self, panel_id: str, height: int) -> None:
        """Give a stacked panel the height of its content, and the others the rest."""
        dock = self.docks[panel_id]
        if panel := dock.widget():
            panel.setMinimumHeight(min(height, _MOST_CLAIMED))
        for layout in filter(None, (dock.layout(), self.layout())):
            layout.activate()  # or the old least height would hold
        if not self.tabifiedDockWidgets(dock):
            wanted = min(height, self.height() // 2) + _TITLE_HEIGHT
            self.resizeDocks([dock], [wanted], Qt.Orientation.Vertical)

    def show_panel(self, panel_id: str) -> None:
        dock = self.docks[panel_id]
        dock.show()
        # A saved layout may not know of it.
        if self.dockWidgetArea(dock) == LEFT and not self.tabifiedDockWidgets(dock):
            for other in self.docks.values():
                if (
                    other is not dock
                    and self.dockWidgetArea(other) == LEFT
                    and not other.isHidden()
                ):
                    self.tabifyDockWidget(other, dock)
        dock.raise_()

    def suit_panels(self, *, afresh: bool = False) -> None:
        """One that the user has opened or closed stays so until another kind of session comes."""
        before = {} if afresh else self._applied
        self._applied = {panel_id: applies() for panel_id, applies in self._applies.items()}
        for panel_id, applies in sorted(self._applied.items(), key=lambda entry: entry[1]):
            if applies and not before.get(panel_id):
                self.show_panel(panel_id)
            elif not applies and before.get(panel_id, True):
                self.hide_panel(panel_id)

    def hide_panel(self, panel_id: str) -> None:
        """If its tab is in front, the sessions come forward."""
        dock, sessions = self.docks[panel_id], self.docks["sessions"]
        in_front = (bar.tabText(bar.currentIndex()) for bar in self.findChildren(QTabBar))
        if dock.windowTitle() in in_front and sessions in self.tabifiedDockWidgets(dock):
            sessions.raise_()
        dock.hide()

    def add_hint(self, strip: QWidget) -> None:
        """A strip above the canvas that waits its turn."""
        self._hints.add(strip)

    def hold_hints(self, is_held: bool) -> None:
        self._hints.setHidden(is_held)

    def add_tool(self, action_id: str, *, with_text: bool = True) -> None:
        self.toolbar.addAction(action := self._commands[action_id])
        if with_text and isinstance(tool := self.toolbar.widgetForAction(action), QToolButton):
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def show_thought_menu(self, at: QPoint) -> None:
        """The context menu of the selected thoughts, at a place on the screen."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._commands.fill(menu, CONTEXT_MENU)
        menu.popup(at)

    def is_behind_a_tab(self, widget: QWidget) -> bool:
        docks = self.docks.values()
        return any(dock.isAncestorOf(widget) and dock.visibleRegion().isEmpty() for dock in docks)

    def title_lone_panels(self) -> None:
        for dock in self.docks.values():
            title = dock.titleBarWidget()
            if isinstance(title, _PanelTitle):
                title.set_shown(not self.tabifiedDockWidgets(dock))


class _Hints(QWidget):
    """Of the strips that have something to say, it shows the first, warnings before the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._holders: dict[QWidget, QWidget] = {}
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def add(self, strip: QWidget) -> None:
        self._holders[strip] = holder(column(strip))
        self._column.addWidget(self._holders[strip])
        strip.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _SPEAKING:
            speaking = (each for each in self._holders if not each.isHidden())
            first = min(speaking, key=lambda each: each.property("tone") != "warning", default=None)
            for strip, around in self._holders.items():
                around.setVisible(strip is first)
        return False


class _PanelTitle(QWidget):
    """A quiet handle to drag a panel by. Under a tab it would only repeat the tab's name."""

    def __init__(self, dock: QDockWidget) -> None:
        super().__init__()
        self._name = label(dock.windowTitle().upper(), "caption")
        self._name.setContentsMargins(12, 6, 12, 0)
        layout = row(self._name)
        layout.setContentsMargins(0, 4, 0, 2)
        self.setLayout(layout)

    def set_shown(self, shown: bool) -> None:
        self._name.setVisible(shown)
