"""The Tickets page: from an export to a coded spreadsheet."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QMenu, QProgressBar, QStackedLayout, QTabWidget, QWidget

from tot_gui.errors import ProviderError, TotError
from tot_gui.files.tables import TABLE_FILTER
from tot_gui.log.batches import Batch
from tot_gui.providers.choices import require_choice
from tot_gui.session.budget import OverBudgetError, describe_spending
from tot_gui.thoughts.settings import LOCAL
from tot_gui.thoughts.text import counted
from tot_gui.tickets.batches.batch import KIND
from tot_gui.tickets.batches.failures import CallsFailedError
from tot_gui.tickets.batches.sources import example_sources
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.models.naming import short_title_of
from tot_gui.ui.panels.tickets import TicketRow, show_tickets
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.tickets.consent import ConsentDialog
from tot_gui.ui.tickets.desk_menu import DeskButton
from tot_gui.ui.tickets.export import export_table
from tot_gui.ui.tickets.questions import questions
from tot_gui.ui.tickets.results import ResultsTab
from tot_gui.ui.tickets.review import ReviewTab
from tot_gui.ui.tickets.setup import SetupTab
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    column,
    empty_state,
    holder,
    icon_button,
    named,
    restyle,
    row,
)

_RECENT_BATCHES = 20


class TicketsPage(QWidget):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._window, self.state = window, state
        self.setup = SetupTab(window, state)
        self.review = ReviewTab(window, state)
        self.results = ResultsTab(window, state, self.code_all)
        self.tabs = named(QTabWidget(), "Stages")
        for tab, title in (
            (self.setup, "Set up"),
            (self.review, "Review"),
            (self.results, "Results"),
        ):
            self.tabs.addTab(tab, title)

        self._title, self._status = ElidedLabel(role="title"), ElidedLabel(role="dim")
        self._bar = named(QProgressBar(), "Progress of the batch")
        self._bar.setFixedWidth(220)
        self._step = button("Step a ticket", self._step_current)
        named(
            self._step, "Step a ticket", "Go level by level on the canvas. Or double-click a row."
        )
        self._code = button("Code all", self.code_all)
        self._stop = named(button("Stop", state.stop), "Stop", "You can resume later (Esc)")
        self._export = button("Export…", self.export)
        self._open = icon_button("folder-open-outline", "Open tickets…", self._choose_file)
        self._history = icon_button(
            "history", "Earlier batches", lambda: self._list_batches(self._history)
        )
        self._desk = DeskButton(window, state)
        header = row(
            (column(self._title, self._status, spacing=0), 1),
            self._bar,
            self._stop,
            row(self._desk, self._open, self._history, spacing=0),
            self._step,
            self._code,
            self._export,
        )
        header.setContentsMargins(14, 10, 14, 2)
        self._work = holder(column(header, (self.tabs, 1), questions(state), spacing=0))
        earlier = button("Earlier batches", lambda: self._list_batches(earlier))
        self._welcome = empty_state(
            "inbox-full-outline",
            "Code a help-desk export",
            "Open or drop a CSV, TSV, xlsx or JSON Lines file. Every ticket gets a code, and a "
            "tree that shows why.\nWith the local scorer, nothing leaves this machine.",
            button("Open tickets…", self._choose_file, "primary"),
            button("Try the example desk", lambda: state.use(example_sources())),
            earlier,
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._welcome)
        self._stack.addWidget(self._work)
        self.setFocusProxy(self.tabs)

        QShortcut(QKeySequence("Esc"), self, state.stop)
        self.tabs.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, self._focus_tab))
        self.setup.step_wanted.connect(self._step_ticket)
        for signal in (
            state.loaded_changed,
            state.method_changed,
            state.coded_changed,
            state.activity_changed,
        ):
            signal.connect(self._refresh)
        state.opened.connect(lambda: self.tabs.setCurrentWidget(self.setup))
        state.opened.connect(self._forget_hint)
        state.finished.connect(self._show_outcome)
        state.paused.connect(self._offer_more_budget)
        state.failed.connect(self._offer_another_try)
        window.workspace.log_changed.connect(self._follow_log)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._forget_hint()  # it is about the canvas
        self.state.refresh()

    def code_all(self) -> None:
        self._start_batch(None)

    def _start_batch(self, pause: OverBudgetError | None) -> None:
        state = self.state
        if not (state.loaded.desk and state.can_code):
            return
        self._window.banner.hide()
        if state.saved.choice.provider == LOCAL:
            state.run(state.resumable)
            return
        try:
            method = state.method(state.loaded.desk, require_choice(state.saved.choice))
        except TotError as error:
            self._window.report(error)
            return
        ConsentDialog(self._window, state, method, pause).open()

    def _offer_more_budget(self, pause: OverBudgetError) -> None:
        offers = {"Raise the budget…": partial(self._start_batch, pause)}
        self._window.banner.say(f"{pause.message} The codes so far are kept.", "warning", offers)

    def _offer_another_try(self, failure: CallsFailedError) -> None:
        usual = self._window.hooks.remedies.get(ProviderError, {})
        self._window.banner.say(str(failure), "warning", {"Try them again": self.code_all, **usual})

    def export(self) -> None:
        export_table(self._window, self.state)

    def _choose_file(self) -> None:
        ask_for_file(self, "Open tickets", TABLE_FILTER, self.state.open_tickets)

    def _list_batches(self, below: QWidget) -> None:
        def show(batches: list[Batch]) -> None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for batch in batches[:_RECENT_BATCHES]:
                when = time.strftime("%Y-%m-%d %H:%M", time.localtime(batch.created_at))
                title = f"{when} · {batch.name} · {batch.stored:,} of {batch.total:,}"
                menu.addAction(title.replace("&", "&&"), partial(self.state.open_batch, batch))
            if not batches:
                menu.addAction("None yet").setEnabled(False)
            menu.popup(below.mapToGlobal(below.rect().bottomLeft()))

        log = self._window.workspace.log
        self._window.jobs.start(lambda _: log.batches.all(KIND), show, owner=self)

    def _step_current(self) -> None:
        in_review = self.review.current_row if self.tabs.currentWidget() is self.review else None
        self._step_ticket(self.setup.preview.current_row if in_review is None else in_review)

    def _step_ticket(self, wanted: int) -> None:
        state = self.state
        export = state.loaded.export
        if not (export and state.can_code):
            return
        rows = export.rows_with_text
        first = rows.index(lead) if (lead := export.leads[wanted]) in rows else 0

        def hand_over() -> None:
            tickets = (export.tickets[row] for row in rows)
            listed = [TicketRow(t.name, t.text, partial(state.problem, t)) for t in tickets]
            self._window.show_page(SEARCH)
            show_tickets(self._window, export.table.name, listed, first)

        state.prepare(export.tickets[rows[first]], hand_over)

    def _forget_hint(self) -> None:
        if self.isVisible() and self._window.banner.tone == "accent":
            self._window.banner.hide()

    def _follow_log(self) -> None:
        if self.isVisible():
            self.state.refresh()

    def _show_outcome(self) -> None:
        coded = self.state.coded
        if coded and self.tabs.currentWidget() is self.setup:
            is_a_check = 2 * coded.results.labelled > len(coded.verdicts)
            self.tabs.setCurrentWidget(self.results if is_a_check else self.review)
            self._focus_tab()

    def _focus_tab(self) -> None:
        """So that the keys of Review work at once. Arrow keys on the tabs leave the focus there."""
        if self.isVisible():
            self.tabs.currentWidget().setFocus()

    def _refresh(self) -> None:
        state = self.state
        loaded, coded, progress = state.loaded, state.coded, state.progress
        self._stack.setCurrentWidget(self._work if loaded.sources.tickets else self._welcome)
        self._title.setText(Path(loaded.sources.tickets).name)
        spending = describe_spending(coded.used, coded.batch.recipe.limits) if coded else []
        standing = progress.message if progress else _standing(state)
        self._status.setText(" · ".join([standing, *spending]))
        for tab in (self.review, self.results):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), coded is not None)
        self.setup.setEnabled(not progress)
        for shown in (self._bar, self._stop):
            shown.setVisible(progress is not None)
        if progress:
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
        for idle in (self._desk, self._open, self._history, self._step, self._code):
            idle.setVisible(not progress)
        is_done = bool(coded and not coded.left) and state.changed_since != "set-up"
        if not progress:
            self._code.setText(
                "Resume" if state.resumable else "Code again" if coded else "Code all"
            )
        self._code.setEnabled(state.can_code)
        self._step.setEnabled(state.can_code)
        self._export.setVisible(coded is not None)
        restyle(self._code, "role", "" if is_done else "primary")
        restyle(self._export, "role", "primary" if is_done else "")


def _standing(state: TicketsState) -> str:
    export, coded = state.loaded.export, state.coded
    if export is None:
        return "Not ready to code"
    facts = [counted(len(export.rows_with_text), "ticket")]
    if export.count < len(export.leads):
        facts[0] += f" in {len(export.leads):,} rows"
    if empty := export.count - len(export.rows_with_text):
        facts.append(f"{empty:,} more with no text")
    if export.uncoded_only:
        facts.append(f"{len(export.uncoded):,} with no code")
    if state.loaded.desk is None:
        facts.append("to code them, choose examples or give categories")
    if coded:
        scorer = short_title_of(coded.batch.recipe.method.settings.proposer)
        facts += [f"{coded.left:,} left to code" if coded.left else "all coded", scorer]
        facts += [f"{state.changed_since} changed since"] * bool(state.changed_since)
    return " · ".join(facts)
