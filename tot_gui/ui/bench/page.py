"""The Bench page."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QProgressBar, QStackedWidget, QWidget

from tot_gui.errors import TotError
from tot_gui.experiments.bench import exports, report
from tot_gui.experiments.bench.proposals import Proposal, published_demo
from tot_gui.session.budget import NO_LIMITS, OverBudgetError
from tot_gui.thoughts.text import shorten
from tot_gui.ui.bench.budget_dialog import BudgetDialog
from tot_gui.ui.bench.figure import write_figure
from tot_gui.ui.bench.new_dialog import NewExperiment
from tot_gui.ui.bench.results_view import ResultsView
from tot_gui.ui.bench.shelf import Shelf
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    column,
    empty_state,
    holder,
    icon_button,
    keep_room,
    label,
    named,
    row,
)

_TABLE_FILTER = "CSV (*.csv);;Excel (*.xlsx);;Markdown (*.md);;LaTeX (*.tex)"
_FIGURE_FILTER = "PDF (*.pdf);;SVG (*.svg);;PNG (*.png)"


class BenchPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.shelf = shelf = Shelf(self, window)
        self.view = ResultsView(window)
        self._header, self._activity = self._make_header(), self._make_activity()
        self._welcome = self._make_welcome()
        self._waiting = empty_state(
            "timer-sand",
            "No results yet",
            "They appear once a problem has been through every arrangement.",
        )
        self._stack = QStackedWidget()
        for each in (self._welcome, self._waiting, self.view):
            self._stack.addWidget(each)
        layout = column(self._header, (self._stack, 1), self._activity, spacing=8)
        layout.setContentsMargins(20, 12, 20, 8)
        self.setLayout(layout)
        self.setAutoFillBackground(True)

        QShortcut(QKeySequence("Esc"), self, shelf.stop)
        shelf.listed.connect(self._show_list)
        shelf.changed.connect(self._show_results)
        shelf.changed.connect(window.commands.refresh)
        shelf.activity_changed.connect(self._show_activity)
        shelf.paused.connect(self._offer_more_budget)
        self.view.baseline_chosen.connect(shelf.compare_with)
        self._show_results()

    @property
    def has_results(self) -> bool:
        return bool(self.shelf.results and self.shelf.results.rows)

    def ask_for_experiment(self, table: Path | None = None, task: str = "") -> None:
        if self._is_free():
            dialog = NewExperiment(self._window, self.start)
            if table:
                dialog.problems.open_table(table, task)
            dialog.open()

    def start(self, propose: Callable[[], Proposal]) -> None:
        if self._is_free():
            self.shelf.start(propose)

    def _go_on(self, pause: OverBudgetError | None) -> None:
        if not self.shelf.results:
            return
        self._window.banner.hide()
        experiment = self.shelf.results.experiment
        resume = partial(self.shelf.resume, experiment.id)
        if experiment.limits == NO_LIMITS:
            resume()
        else:
            BudgetDialog(self._window, experiment, pause, resume).open()

    def _offer_more_budget(self, pause: OverBudgetError) -> None:
        offers = {"Raise the budget…": partial(self._go_on, pause)}
        self._window.banner.say(f"{pause.message} The results so far are kept.", "warning", offers)

    def _is_free(self) -> bool:
        if self.shelf.progress:
            self._window.banner.say("An experiment is running. Stop it, or wait for it.")
        return not self.shelf.progress

    def showEvent(self, event: QShowEvent) -> None:
        self.shelf.refresh()

    def _make_header(self) -> QWidget:
        self._title, self._caption = ElidedLabel("", "title"), ElidedLabel("", "dim")
        self._badge = label("Simulated", "badge")
        self._list = named(QComboBox(), "Experiment", "Every experiment in the log")
        self._list.setFixedWidth(250)
        self._list.activated.connect(lambda: self.shelf.show(self._list.currentData()))
        self._export = button("Export…", self._offer_exports)
        self._delete = icon_button("delete-outline", "Delete this experiment", self._ask_to_delete)
        self._new = button("New experiment…", self.ask_for_experiment, "primary")
        title = row(self._title, self._badge, None)
        title.setAlignment(self._badge, Qt.AlignmentFlag.AlignVCenter)
        controls = (self._list, *map(keep_room, (self._delete, self._export, self._new)))
        return holder(row((column(title, self._caption, spacing=0), 1), *controls))

    def _make_activity(self) -> QWidget:
        self._bar = named(QProgressBar(), "Progress of the experiment")
        self._status = label("", "dim")
        self._status.setMinimumWidth(280)
        self._stop = button("Stop", self.shelf.stop)
        self._resume = button("Continue", lambda: self._go_on(None))
        return holder(row(self._status, (self._bar, 1), self._stop, self._resume))

    def _make_welcome(self) -> QWidget:
        demo = button("Run the demo", lambda: self.shelf.start(published_demo), "primary")
        welcome = empty_state(
            "chart-scatter-plot",
            "Is the tree worth its calls?",
            "Put a single call, trees of any shape, templates and models on the same problems,\n"
            "and see what each gets right for what it costs. The demo needs no key.",
            demo,
            button("New experiment…", self.ask_for_experiment),
        )
        welcome.setFocusProxy(demo)
        return welcome

    def _show_list(self) -> None:
        self._list.clear()
        for batch in self.shelf.batches:
            when = f"{datetime.fromtimestamp(batch.created_at):%d %b %H:%M}"
            self._list.addItem(f"{batch.id}. {shorten(batch.name, 16)}, {when}", batch.id)
        self._point_at_shown()

    def _point_at_shown(self) -> None:
        if self.shelf.results:
            self._list.setCurrentIndex(self._list.findData(self.shelf.results.experiment.id))

    def _show_results(self) -> None:
        results = self.shelf.results
        front = self._welcome if results is None else self.view if results.rows else self._waiting
        if results:
            self._title.setText(results.design.title)
            self._caption.setText(report.caption(results.experiment))
            self._badge.setVisible(results.design.is_simulated)
        if results and results.rows:
            self.view.show_results(results)
        self._header.setVisible(results is not None)
        self._export.setVisible(front is self.view)
        is_new_front = front is not self._stack.currentWidget()
        self._stack.setCurrentWidget(front)
        self.setFocusProxy(front)
        if is_new_front and self.isVisible():
            front.setFocus()
        self._point_at_shown()
        self._show_activity()

    def _show_activity(self) -> None:
        progress, results = self.shelf.progress, self.shelf.results
        is_unfinished = results is not None and not results.experiment.is_complete
        if progress:
            self._status.setText(progress.message)
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
        elif results:
            self._status.setText("Stopped. The table has what is done so far.")
            self._bar.setRange(0, results.design.total)
            self._bar.setValue(len(results.experiment.trials))
        self._activity.setVisible(progress is not None or is_unfinished)
        self._stop.setVisible(progress is not None)
        self._resume.setVisible(progress is None)
        self._delete.setVisible(progress is None)
        self._new.setVisible(progress is None)

    def _offer_exports(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("The table…", self.export_table)
        menu.addAction("The plots…", self.export_plots)
        menu.popup(self._export.mapToGlobal(self._export.rect().bottomLeft()))

    def export_table(self) -> None:
        def write(path: Path) -> None:
            if results := self.shelf.results:
                self._window.jobs.start(
                    lambda _: exports.write_results(results, path), lambda _: self._saved(path)
                )

        ask_for_file(self, "Export the table", _TABLE_FILTER, write, "results.csv")

    def export_plots(self) -> None:
        def write(path: Path) -> None:
            try:
                if self.view.results:
                    write_figure(self.view.results, path)
                    self._saved(path)
            except TotError as error:
                self._window.report(error)

        ask_for_file(self, "Export the plots", _FIGURE_FILTER, write, "results.pdf")

    def _saved(self, path: Path) -> None:
        self._window.banner.say(f"Saved {path}.", "good")

    def _ask_to_delete(self) -> None:
        _DeleteDialog(self, self.shelf).open()


class _DeleteDialog(Dialog):
    def __init__(self, parent: QWidget, shelf: Shelf) -> None:
        super().__init__(parent, "Delete the experiment", "Delete")
        self._shelf = shelf
        self.body.addWidget(label("Its results and all its sessions leave the log for good."))

    def submit(self) -> None:
        self._shelf.delete_shown(*self.outcomes())
