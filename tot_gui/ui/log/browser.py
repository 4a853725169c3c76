"""The table of sessions, with a preview of the selected one and what can be done to them."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QMenu,
    QSplitter,
    QStackedWidget,
    QToolButton,
)

from tot_gui.log.queries import Filter
from tot_gui.log.runs import Run
from tot_gui.log.summaries import Summary
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted
from tot_gui.ui.log.choosing import CompareDialog
from tot_gui.ui.log.delete_dialog import DeleteDialog
from tot_gui.ui.log.forking import ForkDialog
from tot_gui.ui.log.links import show_comparison, show_postmortem, show_sessions
from tot_gui.ui.log.noting import OutcomeDialog, RenameDialog, TagDialog
from tot_gui.ui.log.preview import Preview
from tot_gui.ui.log.run_preview import RunPreview
from tot_gui.ui.log.session_rows import Row, SessionRows
from tot_gui.ui.log.session_table import SessionTable
from tot_gui.ui.log.watching import LogWatcher
from tot_gui.ui.programs.sharing import share_sessions
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import explain_terms
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import button, column, empty_state, holder, label, row

_SHARE = "Share with agents"
_SHARING = "Let coding agents that are connected to this log read it."
_MOST_SELECTED = {"Open": 1, "Compare…": 2, "Fork…": 1, "Outcome…": 1}
_FOR_RUNS = ("Open", "Post-mortem", "Rename and tag…", _SHARE, "Delete…")


class Browser(QStackedWidget):
    def __init__(self, window: Window, clear_filters: Callable[[], object]) -> None:
        super().__init__()
        self._window = window
        self.rows = SessionRows(self, window.workspace)
        self.table = SessionTable(self.rows)
        self.preview = Preview(window)
        self.run_preview = RunPreview(window)
        self._previews = QStackedWidget()
        self._previews.addWidget(self.preview)
        self._previews.addWidget(self.run_preview)
        self._selection_note = label("", "dim")
        self._seeks_selection = False
        share = self._tool(_SHARE, "robot-outline", self._toggle_sharing)
        self._share = share.defaultAction()
        self._share.setCheckable(True)
        tools = [
            self._tool("Open", "arrow-right-circle-outline", self._open, "Enter"),
            self._tool("Compare…", "compare-horizontal", self._compare, "C"),
            self._tool("Post-mortem", "stethoscope", self._examine, "P"),
            self._tool("Fork…", "source-fork", partial(self._ask, ForkDialog)),
            self._tool("Outcome…", "school-outline", partial(self._ask, OutcomeDialog), "O"),
            self._tool("Rename and tag…", "tag-outline", self._rename, "F2"),
            share,
            self._tool("Delete…", "trash-can-outline", self._delete, "Delete"),
        ]
        bar = row(*tools, None, self._selection_note, spacing=2)
        bar.setContentsMargins(10, 4, 16, 4)
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._split.setChildrenCollapsible(False)
        listing = column(self.table)
        listing.setContentsMargins(10, 0, 4, 0)
        self._split.addWidget(holder(listing))
        self._split.addWidget(holder(column(bar, (self._previews, 1), spacing=0)))
        self._split.setSizes([4500, 5500])
        self._no_match = empty_state(
            "text-search",
            "No session matches",
            "Try fewer words, or other filters.",
            button("Show all sessions", clear_filters),
        )
        self._no_sessions = empty_state(
            "history",
            "The log is empty",
            "Every search that you start or import is kept here.",
            button("New…", window.commands["file.new"].trigger, "primary"),
        )
        for view in (self._split, self._no_match, self._no_sessions):
            self.addWidget(view)
        self.setFocusProxy(self.table)

        self.table.doubleClicked.connect(self._open)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self.rows.loaded.connect(self._take_rows)
        LogWatcher(self, window.workspace, self.rows.refresh)

    @property
    def selected(self) -> list[Row]:
        selection = self.table.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        places = {at for span in spans for at in range(span.top(), span.bottom() + 1)}
        return [self.rows.rows[at] for at in sorted(places) if at >= 0]

    def set_filter(self, where: Filter) -> None:
        self._seeks_selection = True
        if len(self.selected) > 1:
            self.table.clearSelection()
        self.rows.set_filter(where)

    def _tool(
        self, title: str, icon_name: str, run: Callable[[], object], *keys: str
    ) -> QToolButton:
        action = QAction(icon(icon_name), title, self.table)
        action.setShortcuts([QKeySequence(each) for each in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        name = title.rstrip("…") + (f" ({keys[0]})" if keys else "")
        action.setToolTip(explain_terms(title, _SHARING if title == _SHARE else name))
        action.setIconText(title)
        action.triggered.connect(lambda: run())
        self.table.addAction(action)
        tool = QToolButton()
        tool.setDefaultAction(action)
        action.visibleChanged.connect(lambda: tool.setVisible(action.isVisible()))
        tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return tool

    def _take_rows(self) -> None:
        rows = self.rows
        nothing = self._no_sessions if rows.where == Filter() else self._no_match
        self.setCurrentWidget(self._split if rows.rows else nothing)
        if rows.rows and not self.selected:
            record = self._window.workspace.record
            self.table.selectRow((record and rows.row_of(record.id)) or 0)
            self._seeks_selection = True
        if self._seeks_selection:
            self._seeks_selection = False
            self.table.doItemsLayout()
            self.table.scrollTo(self.table.currentIndex())
        self._follow_selection()

    def _follow_selection(self) -> None:
        selected = self.selected
        runs = [each for each in selected if isinstance(each, Run)]
        for action in self.table.actions():
            fits = 0 < len(selected) <= _MOST_SELECTED.get(action.text(), len(selected))
            action.setVisible(fits and (not runs or action.text() in _FOR_RUNS))
        self._share.setChecked(any(map(self.rows.has_shared, selected)))
        is_several = len(selected) > 1
        count = len(selected) - len(runs) + sum(each.sessions for each in runs)
        self._selection_note.setText(f"{counted(count, 'session')} selected" if is_several else "")
        current = self.table.currentIndex()
        shown = self.rows.rows[current.row()] if is_several and current.isValid() else None
        shown = shown or next(iter(selected), None)
        if isinstance(shown, Run):
            self.run_preview.show_run(shown, self._within(shown))
        else:
            self.preview.show_session(shown.id if shown else None, self.rows.where.search)
        self._previews.setCurrentIndex(isinstance(shown, Run))

    def _within(self, run: Run) -> Filter:
        return replace(self.rows.where, batch=run.id)

    def _with_sessions(self, then: Callable[[list[Summary]], object]) -> None:
        """Those selected, and those that each selected run stands for."""
        log, selected = self._window.workspace.log, self.selected
        runs = [self._within(each) for each in selected if isinstance(each, Run)]

        def gather(_: Control) -> list[Summary]:
            own = [each for each in selected if isinstance(each, Summary)]
            return own + [each for where in runs for each in log.sessions(where)]

        self._window.jobs.start(gather, lambda sessions: sessions and then(sessions), owner=self)

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self.table.actions())
        menu.popup(self.table.viewport().mapToGlobal(at))

    def _open(self) -> None:
        for each in self.selected[:1]:
            if isinstance(each, Run):
                show_sessions(self._window, each.title, self._within(each))
            else:
                self._window.open_session(each.id, self.preview.thought_to_open(each.id))

    def _examine(self) -> None:
        def examine(sessions: list[Summary]) -> None:
            chosen = Filter(ids=tuple(each.id for each in sessions))
            show_postmortem(self._window, counted(len(sessions), "chosen session"), chosen)

        match self.selected:
            case [Run() as run]:
                show_postmortem(self._window, run.title, self._within(run))
            case _:
                self._with_sessions(examine)

    def _ask(self, dialog: Callable[[Window, Snapshot], QDialog]) -> None:
        window, session_id = self._window, self.selected[0].id
        window.jobs.start(
            lambda _: window.workspace.log.load(session_id),
            lambda record: dialog(window, record).open(),
        )

    def _compare(self) -> None:
        if len(selected := self.selected) == 2:
            show_comparison(self._window, *sorted(each.id for each in selected))
        else:
            self._ask(CompareDialog)

    def _rename(self) -> None:
        match self.selected:
            case [Summary()]:
                self._ask(RenameDialog)
            case _:
                self._with_sessions(lambda sessions: TagDialog(self._window, sessions).open())

    def _toggle_sharing(self) -> None:
        is_shared = self._share.isChecked()
        self._with_sessions(
            lambda sessions: share_sessions(self._window, [e.id for e in sessions], is_shared)
        )

    def _delete(self) -> None:
        self._with_sessions(lambda sessions: DeleteDialog(self._window, sessions).open())
