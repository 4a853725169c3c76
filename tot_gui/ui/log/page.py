"""The Log page: one set of filters over a list of sessions and a dashboard, and comparisons."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from tot_gui.log.queries import Choices, Filter
from tot_gui.thoughts.text import counted
from tot_gui.ui.log.browser import Browser
from tot_gui.ui.log.comparing import ComparisonView
from tot_gui.ui.log.dashboard import Dashboard
from tot_gui.ui.log.filter_bar import FilterBar
from tot_gui.ui.log.links import show_postmortem
from tot_gui.ui.log.watching import LogWatcher
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import button, column, label, named, plain_tip, row

_SESSIONS, _DASHBOARD, _COMPARE = range(3)


class LogPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._log = window, window.workspace.log
        self.filters = FilterBar()
        self.filters.setContentsMargins(16, 4, 16, 10)
        self.browser = Browser(window, self.filters.clear)
        self.dashboard = Dashboard(window)
        self.comparison = ComparisonView(window)
        self._tabs = named(QTabBar(), "Views of the log")
        self._views = QStackedWidget()
        for title, view in (
            ("Sessions", self.browser),
            ("Dashboard", self.dashboard),
            ("Compare", self.comparison),
        ):
            self._tabs.addTab(title)
            self._views.addWidget(view)
        self._count = label("", "dim")
        self._count.setToolTip(plain_tip(str(self._log.path)))
        self._counting = Latest(window.jobs, self)
        head = row(
            label("Log", "title"),
            self._tabs,
            None,
            self._count,
            add_meanings(button("Post-mortem", self._examine, "link")),
            button("Back up…", window.commands["log.back_up"].trigger, "link"),
            button("Restore…", window.commands["log.restore"].trigger, "link"),
            spacing=14,
        )
        head.setContentsMargins(16, 8, 12, 6)
        self.setLayout(column(head, self.filters, (self._views, 1), spacing=0))
        self.setFocusProxy(self.filters.search)

        self._tabs.currentChanged.connect(self._show_view)
        self.filters.changed.connect(self._apply_filters)
        self.filters.search.returnPressed.connect(self.browser.setFocus)
        QShortcut(QKeySequence.StandardKey.Find, self, self._find)
        LogWatcher(self, window.workspace, self._count_sessions)

    def narrow_to(self, caption: str, where: Filter) -> None:
        self._tabs.setCurrentIndex(_SESSIONS)
        self.filters.narrow_to(caption, where)
        self.browser.setFocus()

    def compare(self, left_id: int, right_id: int) -> None:
        self.comparison.show_pair(left_id, right_id)
        self._tabs.setCurrentIndex(_COMPARE)
        self._tabs.setFocus()

    def _examine(self) -> None:
        where = self.filters.where
        caption = "all sessions" if where == Filter() else "the sessions listed in the Log"
        show_postmortem(self._window, caption, where)

    def _find(self) -> None:
        if self._tabs.currentIndex() == _COMPARE:
            self._tabs.setCurrentIndex(_SESSIONS)
        self.filters.search.setFocus()
        self.filters.search.selectAll()

    def _show_view(self, index: int) -> None:
        self._views.setCurrentIndex(index)
        self.filters.setVisible(index != _COMPARE)
        self.setFocusProxy(self._tabs if index == _COMPARE else self.filters.search)

    def _apply_filters(self) -> None:
        self.browser.set_filter(self.filters.where)
        self.dashboard.set_filter(self.filters.where)
        self._count_sessions()

    def _count_sessions(self) -> None:
        log, where = self._log, self.filters.where

        def show(found: tuple[int, int, Choices]) -> None:
            matching, total, choices = found
            share = "" if where == Filter() else f"{matching:,} of "
            self._count.setText(share + counted(total, "session"))
            self.filters.offer(choices)

        self._counting.start(
            lambda _: (log.count(where), log.count(Filter()), log.choices()),
            show,
            failed=lambda _: self._count.clear(),  # the list reports it
        )
