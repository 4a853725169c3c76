"""Where the reading pane goes, and when. While it is open, it shares one column with the panels."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget

from tot_gui.thoughts.titles import has_pages
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.search_page import LEFT, RIGHT
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, holder

if TYPE_CHECKING:
    from tot_gui.ui.reading.pane import ReadingPane

_SHARE, _WIDE_SHARE = 0.39, 0.6  # of the page's width
_NARROWEST_CANVAS = 410  # beside two columns
_ROOMY_CANVAS = 600  # below this, the panels on the left give way
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class ReadingDock(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._page = window, window.search_page
        self._workspace = workspace = window.workspace
        self._slot = column()
        self._dock = self._page.add_dock("reading", "Reading", holder(self._slot), RIGHT)
        self._dock.hide()
        self._pane: ReadingPane | None = None
        self._stacked: list[tuple[QDockWidget, int]] = []  # the panels as they were, by height
        self._narrow = 0  # and their width
        self._usual_width = 0  # of the pane, while it is widened
        self._aside: dict[QDockWidget, int] = {}  # the panels that made room, by width
        self._is_users_choice = self._is_in_sight = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        self._once_laid_out = QTimer(self, singleShot=True, interval=0)
        self._once_laid_out.timeout.connect(self._share_room)

        self._dock.visibilityChanged.connect(self._set_in_sight)
        workspace.opened.connect(self._start_afresh)
        workspace.shown_changed.connect(self._soon.start)
        workspace.selection_changed.connect(self._soon.start)
        window.closing.connect(self.close)  # before the layout is saved
        self._page.resetting.connect(self.close)
        window.hooks.read = self.read
        window.commands.add(
            Action(
                "view.read",
                "Reading pane",
                "View",
                180,
                self._flip,
                ("V",),
                "text-box-outline",
                "Read the thought in full, with its changes, path and data",
                checked=lambda: self.is_open,
            )
        )

    @property
    def is_open(self) -> bool:
        return not self._dock.isHidden()

    def read(self, view: str) -> None:
        self._is_users_choice = True
        self._open().show_view(view)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._once_laid_out.start()
        return False

    def close(self) -> None:
        if not self.is_open:
            return
        self._page.removeEventFilter(self)
        self._widen(False)
        self._come_back()
        page, stacked, self._stacked = self._page, self._stacked, []
        self._dock.hide()
        docks = [dock for dock, _ in stacked]
        for dock in docks:
            is_hidden = dock.isHidden()
            page.removeDockWidget(dock)
            page.addDockWidget(RIGHT, dock)
            dock.setHidden(is_hidden)
        page.resizeDocks(docks, [height for _, height in stacked], _DOWN)
        page.resizeDocks(docks, [self._narrow] * len(docks), _ACROSS)
        page.title_lone_panels()
        self._window.commands.refresh_soon()

    def _open(self) -> "ReadingPane":
        if self._pane is None:
            from tot_gui.ui.reading.pane import ReadingPane  # Markdown and lexers are slow to load

            self._pane = ReadingPane(self._window)
            self._pane.width_wanted.connect(self._widen)
            self._slot.addWidget(self._pane)
        if not self.is_open:
            self._join_the_panels()
        self._dock.raise_()
        self._window.commands.refresh_soon()
        return self._pane

    def _join_the_panels(self) -> None:
        page, own = self._page, self._dock
        panels = sorted(self._panels_in(RIGHT), key=QDockWidget.y)
        self._stacked = [(dock, dock.height()) for dock in panels]
        self._narrow = panels[0].width() if panels else 0
        page.removeDockWidget(own)
        page.addDockWidget(RIGHT, own)
        own.show()
        for dock in panels:
            page.tabifyDockWidget(own, dock)
        page.resizeDocks([own], [self._fair_width], _ACROSS)
        page.title_lone_panels()
        page.installEventFilter(self)
        self._once_laid_out.start()

    def _widen(self, is_wide: bool) -> None:
        """Two columns need room."""
        page, own = self._page, self._dock
        if is_wide and not self._usual_width:
            self._usual_width, spare = own.width(), self._canvas_width - _NARROWEST_CANVAS
            wanted = max(0, round(page.width() * _WIDE_SHARE) - own.width())
            if spare < wanted:
                spare += self._step_aside()
            page.resizeDocks([own], [own.width() + max(0, min(spare, wanted))], _ACROSS)
        elif self._usual_width and not is_wide:
            page.resizeDocks([own], [self._usual_width], _ACROSS)
            self._usual_width = 0
            self._once_laid_out.start()

    def _share_room(self) -> None:
        """In a small window, the panels on the left give way, but not from under the pointer."""
        if not self.is_open or self._usual_width:
            return
        if layout := self._page.layout():
            layout.activate()
        spare = self._canvas_width - _ROOMY_CANVAS
        if self._aside and spare >= max(self._aside.values()):
            self._come_back()
        elif spare < 0 and not any(dock.underMouse() for dock in self._panels_in(LEFT)):
            is_enough = spare + self._step_aside() >= 0
            if not is_enough and self._dock.width() > self._fair_width:
                self._page.resizeDocks([self._dock], [self._fair_width], _ACROSS)

    @property
    def _fair_width(self) -> int:
        return round(self._window.width() * _SHARE)

    @property
    def _canvas_width(self) -> int:
        return self._page.below_canvas.geometry().width()

    def _step_aside(self) -> int:
        """Returns the width gained."""
        left = sorted(self._panels_in(LEFT), key=lambda dock: not dock.visibleRegion().isEmpty())
        width = left[-1].width() if left else 0
        for dock in left:
            self._aside[dock] = width
            dock.hide()
        return width

    def _come_back(self) -> None:
        aside, self._aside = self._aside, {}
        for dock in aside:  # the tab that was in front comes last
            dock.show()
            dock.raise_()
        self._page.resizeDocks([*aside], [*aside.values()], _ACROSS)

    def _panels_in(self, area: Qt.DockWidgetArea) -> list[QDockWidget]:
        page = self._page
        docks = (dock for dock in page.docks.values() if page.dockWidgetArea(dock) == area)
        return [dock for dock in docks if not (dock.isHidden() or dock.isFloating())]

    def _flip(self) -> None:
        self._is_users_choice = True
        if self.is_open and self._is_in_sight:
            self.close()
        else:
            self._open().refresh()

    def _start_afresh(self) -> None:
        self._is_users_choice = False
        graph = self._workspace.shown
        if not (graph and has_pages(graph)):
            self.close()

    def _set_in_sight(self, is_in_sight: bool) -> None:
        self._is_in_sight = is_in_sight
        self._soon.start()

    def _refresh(self) -> None:
        graph = self._workspace.shown
        if graph and not (self.is_open or self._is_users_choice) and has_pages(graph):
            self._open()
        if self._pane and self._is_in_sight:
            self._pane.refresh()
