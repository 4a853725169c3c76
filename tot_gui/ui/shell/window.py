"""The main window: a rail of pages, of which the search page is the first."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QMainWindow,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from tot_gui.diagnostics import describe_error, logger, make_report
from tot_gui.errors import StoppedError, TotError
from tot_gui.log.store import Log
from tot_gui.thoughts.problem import Problem
from tot_gui.ui.shell.actions import Action, Actions
from tot_gui.ui.shell.banner import Tone
from tot_gui.ui.shell.hooks import Hooks
from tot_gui.ui.shell.search_page import SearchPage
from tot_gui.ui.shell.toast import Toast
from tot_gui.ui.shell.workspace import Workspace
from tot_gui.ui.widgets import column, holder, row

SEARCH = "search"

_ABOVE_CANVAS_CONTROLS, _ABOVE_THE_EDGE = 54, 4


class Window(QMainWindow):
    """Features add to it in their `install(window)`. It knows none of them."""

    theme_changed = Signal()
    page_changed = Signal()
    built = Signal()  # every feature is installed
    exported = Signal()  # an image of the open session
    closing = Signal()

    def __init__(self, log: Log) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self, log)
        self.jobs = workspace.jobs
        self.hooks = Hooks()
        self.banner = Toast(self)
        self.commands = Actions(self, lambda: self.page_id == SEARCH and bool(workspace.record))
        self.search_page = SearchPage(self.commands)
        self.page_id = SEARCH
        self._pages: dict[str, QWidget | Callable[[], QWidget]] = {}
        self._stack = QStackedWidget()
        self._rail = column(None, margin=5, spacing=4)
        rail = QFrame()
        rail.setObjectName("rail")
        rail.setLayout(self._rail)
        self.setCentralWidget(holder(row(rail, (self._stack, 1), spacing=0)))
        tip = "Step and steer one search"
        self.add_page(
            SEARCH, "Search", "file-tree-outline", lambda: self.search_page, "Ctrl+1", tip
        )
        self.page(SEARCH)

        workspace.failed.connect(self.report)
        workspace.failed_elsewhere.connect(self._report_elsewhere)
        workspace.changed.connect(self._show_title)
        self.banner.standing_changed.connect(self.search_page.hold_hints)
        # At once, as the key that acts on a selection may already be waiting.
        workspace.selection_changed.connect(self.commands.refresh)
        for signal in (workspace.changed, workspace.shown_changed, workspace.activity_changed):
            signal.connect(self.commands.refresh_soon)

    def add_page(
        self,
        page_id: str,
        title: str,
        icon_name: str,
        make: Callable[[], QWidget],
        key: str,
        tip: str,
        *,
        on_demand: bool = False,
    ) -> None:
        """The page is made when it is first wanted, so it costs nothing at start-up.

        One that is `on_demand` has no button on the rail until then.
        """
        self._pages[page_id] = make
        action = Action(
            f"page.{page_id}",
            title,
            "View",
            len(self._pages),
            lambda: self.show_page(page_id),
            (key,),
            icon_name,
            tip,
            checked=lambda: self.page_id == page_id,
            anywhere=True,
        )
        self.commands.add(action)
        switch = QToolButton()
        switch.setDefaultAction(self.commands[action.id])
        switch.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        switch.setIconSize(QSize(22, 22))
        switch.setFixedWidth(50)
        self._rail.insertWidget(self._rail.count() - 1, switch)
        if on_demand:
            switch.defaultAction().setIconText(title.replace("-", "-\n"))  # the rail is narrow
            switch.hide()
            self.page_changed.connect(lambda: switch.setVisible(self._pages[page_id] is not make))

    def page(self, page_id: str) -> QWidget:
        page = self._pages[page_id]
        if not isinstance(page, QWidget):
            page = self._pages[page_id] = page()
            self._stack.addWidget(page)
        return page

    def show_page(self, page_id: str) -> QWidget:
        page = self.page(page_id)
        is_another, self.page_id = page_id != self.page_id, page_id
        self._stack.setCurrentWidget(page)
        self._place_banner()
        self._show_title()
        page.setFocus()
        self.commands.refresh()
        if is_another:
            self.page_changed.emit()
        return page

    def open_session(self, session_id: int, thought_id: str | None = None) -> None:
        """From any page: show a session on the canvas, perhaps at one of its thoughts."""

        def arrive() -> None:
            self.show_page(SEARCH)
            if thought_id:
                self.workspace.reveal(thought_id)

        self.workspace.open(session_id, arrive)

    def start(self, problem: Problem) -> None:
        """From any page: begin a session and show it on the canvas."""
        self.workspace.create(problem, lambda: self.show_page(SEARCH))

    def finish_building(self) -> None:
        self.built.emit()
        self.commands.fill_bar(self.menuBar())
        # After the features, some of which move the panels for a session of their kind.
        self.workspace.opened.connect(self.search_page.suit_panels)
        self.show_page(SEARCH)

    def report(self, error: BaseException) -> None:
        """Show any failure in the banner. An unexpected one comes with a report to copy."""
        if isinstance(error, TotError):
            offers = next(filter(None, map(self.hooks.remedies.get, type(error).__mro__)), {})
            tone: Tone = "warning" if isinstance(error, StoppedError) else "danger"
            self.banner.say(str(error), tone, offers)
            return
        details = make_report(error)
        logger.debug("Unexpected error: %s", describe_error(error))
        self.banner.say(
            f"Something unexpected went wrong: {type(error).__name__}: {error}. "
            "Everything you have seen is in the log, and you can go on.",
            "danger",
            {"Copy report": lambda: QApplication.clipboard().setText(details)},
        )

    def binding(self) -> Callable[[], AbstractContextManager[None]]:
        """For a dialog, so that it acts on the session that opened it."""
        return self.workspace.binding()

    def _report_elsewhere(self, session_id: int, error: Exception) -> None:
        """The usual remedies would act on the open session, so only the way there is offered."""
        if isinstance(error, TotError):
            offers = {"Open it": lambda: self.open_session(session_id)}
            self.banner.say(f"Session {session_id} has stopped. {error}", "warning", offers)
        else:
            self.report(error)

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        """Qt would skip from a page to its focus proxy, and wander through panels off screen."""
        advance = QWidget.nextInFocusChain if is_forward else QWidget.previousInFocusChain
        start = self.focusWidget() or self
        widget = advance(start)
        while widget and widget is not start:
            if self._is_tab_stop(widget):
                reasons = Qt.FocusReason
                widget.setFocus(
                    reasons.TabFocusReason if is_forward else reasons.BacktabFocusReason
                )
                return True
            widget = advance(widget)
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        self.workspace.close()
        super().closeEvent(event)

    def _is_tab_stop(self, widget: QWidget) -> bool:
        return (
            bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
            and (widget.isVisible() and widget.isEnabled() and widget.window() is self)
            and not (widget.focusProxy() or self.search_page.is_behind_a_tab(widget))
        )

    def _show_title(self) -> None:
        record = self.workspace.record
        if self.page_id == SEARCH:
            subject = record.title if record else ""
        else:
            subject = self.commands[f"page.{self.page_id}"].text()
        self.setWindowTitle(f"{subject} – tot-gui" if subject else "tot-gui")

    def _place_banner(self) -> None:
        """Clear of the canvas's controls, or else over the status bar."""
        if self.page_id == SEARCH:
            self.banner.float_over(self.search_page.canvas_area, _ABOVE_CANVAS_CONTROLS)
        else:
            self.banner.float_over(self, _ABOVE_THE_EDGE)
