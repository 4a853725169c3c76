"""The Post-mortem page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QLayout, QProgressBar, QStackedWidget, QWidget

from tot_gui.errors import InputError, StoppedError
from tot_gui.experiments.postmortem import report, wording
from tot_gui.experiments.postmortem.charts import charts_of
from tot_gui.experiments.postmortem.findings import Postmortem, as_a_run, latest_run, postmortem
from tot_gui.experiments.rescoring.scorer import RESCORE
from tot_gui.experiments.rescoring.trial import Outcome, read_design
from tot_gui.files.tables.writing import check_place
from tot_gui.log.batches import Batch
from tot_gui.log.queries import Filter
from tot_gui.registry import task_for
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.text import shorten
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.postmortem.advice_card import AdviceCard
from tot_gui.ui.postmortem.figures import FigureLink, LevelTable, open_sessions
from tot_gui.ui.postmortem.plots import Plots
from tot_gui.ui.postmortem.scorer_dialog import Offer, ScorerDialog, prepare_offer
from tot_gui.ui.postmortem.side_by_side import SideBySide, run_title
from tot_gui.ui.postmortem.trial_dialog import ResumeDialog
from tot_gui.ui.postmortem.try_dialog import TryDialog
from tot_gui.ui.postmortem.what_if_panel import WhatIfPanel
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import (
    button,
    clear,
    column,
    holder,
    icon_button,
    label,
    named,
    row,
    scrolling,
)

_SIDE_WIDTH = 290
_REPORT_FILTER = "Web page (*.html);;Markdown (*.md)"

Subject = tuple[str, Filter]


class PostmortemPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._log = window, window.workspace.log
        self._subject: Subject | None = None  # None is the latest run
        self._control: Control | None = None
        self._subjects: list[Subject] = []
        self._others: list[Batch] = []
        self._trial: Batch | None = None  # if the run tries a scorer
        self.found: Postmortem | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self._make_waiting())
        self._stack.addWidget(self._make_findings())
        layout = column(self._make_header(), (self._stack, 1), spacing=8)
        layout.setContentsMargins(16, 10, 14, 10)
        self.setLayout(layout)
        self.setAutoFillBackground(True)
        self.setFocusProxy(self._runs)
        QShortcut(QKeySequence("Esc"), self, self._stop)
        QShortcut(QKeySequence.StandardKey.Refresh, self, self._read)
        window.theme_changed.connect(self._plot)

    def examine(self, caption: str, where: Filter) -> None:
        self._subject = caption, where
        self._read()

    def showEvent(self, event: QShowEvent) -> None:
        if self.found is None and self._control is None:
            self._read()
        elif self.found:
            self._window.jobs.start(lambda _: self._runs_now(), self._add_new_runs, owner=self)

    def _runs_now(self) -> list[Batch]:
        return [each for each in self._log.batches.all() if each.stored]

    def _add_new_runs(self, runs: list[Batch]) -> None:
        """Such as the one that Try it has just made."""
        if self.found:
            self._list_runs(self._subjects[self._runs.currentIndex()], runs, None)
            self.side_by_side.offer(self.found, self._others)

    def _make_header(self) -> QLayout:
        self._runs = named(QComboBox(), "Run", "The sessions to examine")
        self._runs.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._runs.activated.connect(lambda at: self.examine(*self._subjects[at]))
        self._badge = label("Simulated", "badge")
        self._export = button("Export report…", self._ask_where)
        again = icon_button("refresh", "Read the sessions again", self._read)
        badge = column(None, self._badge, None)
        title = add_meanings(label("Post-mortem", "title"))
        self._rest = button("Score the rest…", self._score_the_rest, "primary")
        self._scorer = add_meanings(button("Try a scorer…", self._try_a_scorer))
        buttons = (self._rest, self._scorer, self._export)
        return row(title, self._runs, again, badge, None, *buttons, spacing=12)

    def _make_waiting(self) -> QWidget:
        self._status = label("", "dim")
        self._bar = named(QProgressBar(), "Progress of the post-mortem")
        self._bar.setFixedWidth(320)
        self._cancel = button("Stop", self._stop)
        lines = (row(None, each, None) for each in (self._status, self._bar, self._cancel))
        return holder(column(None, *lines, None))

    def _make_findings(self) -> QWidget:
        window = self._window
        self._totals, self._remarks, self._notes = (
            row(spacing=14),
            column(spacing=2),
            column(spacing=2),
        )
        self._advice = AdviceCard()
        self._advice.previewed.connect(self._preview_advice)
        self._advice.tried.connect(self._try_advice)
        self.plots, self.table = Plots(), LevelTable()
        for each in (self.plots, self.table):
            each.opened.connect(partial(open_sessions, window))
        self.what_if, self.side_by_side = WhatIfPanel(window), SideBySide(window)
        parts = (self._remarks, self.plots, self.table, self.side_by_side, self._notes)
        self._figures = figures = column(self._advice.figures, *parts, None, spacing=14)
        figures.setContentsMargins(0, 0, 8, 0)
        side = scrolling(self.what_if)
        side.setFixedWidth(_SIDE_WIDTH)
        body = row((scrolling(holder(figures)), 1), side, spacing=8)
        return holder(column(self._totals, self._advice, (body, 1), spacing=10))

    def _read(self) -> None:
        log, subject = self._log, self._subject

        def work(control: Control) -> Postmortem:
            chosen = as_a_run(log, *subject) if subject else latest_run(log)
            runs = self._runs_now()
            self._window.jobs.post(lambda: self._list_runs(chosen, runs, control))
            return postmortem(log, *chosen, control)

        def settle(outcome: Postmortem | Exception) -> None:
            if self._control is not control:
                return
            self._control = None
            if isinstance(outcome, Exception):
                self._fail(outcome)
            else:
                self._show(outcome)

        def count(progress: Progress) -> None:
            if self._control is control:
                self._wait(progress.message, progress)

        self._stop()
        self.found = None
        self._wait("Reading the sessions…", Progress(""))
        control = self._control = self._window.jobs.start(
            work, settle, progress=count, failed=settle, owner=self
        )

    def _stop(self) -> None:
        if self._control:
            self._control.stop()

    def _wait(self, message: str, progress: Progress | None = None) -> None:
        self._status.setText(message)
        self._bar.setVisible(progress is not None)
        self._cancel.setVisible(progress is not None)
        if progress:
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
        for each in (self._badge, self._rest, self._scorer, self._export):
            each.hide()
        self._stack.setCurrentIndex(0)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, StoppedError):
            self._wait("Stopped.")
        elif isinstance(error, InputError):
            self._wait(f"{error} Import a trace, run a batch, or choose sessions in the Log.")
        else:
            self._wait("The sessions could not be read.")
            self._window.report(error)

    def _list_runs(self, subject: Subject, runs: list[Batch], control: Control | None) -> None:
        """Before the sessions are read, so that another run can be chosen meanwhile."""
        if self._control is not control:
            return
        titles = {run_title(run): (run.name, Filter(batch=run.id)) for run in runs}
        self._others = [run for run in runs if Filter(batch=run.id) != subject[1]]
        own = (run for run in runs if run.kind == RESCORE and run not in self._others)
        self._trial = next(own, None)
        if len(self._others) == len(runs):
            titles = {shorten(subject[0], 50): subject} | titles
        self._subjects = list(titles.values())
        self._runs.clear()
        self._runs.addItems(list(titles))
        self._runs.setCurrentIndex([where for _, where in self._subjects].index(subject[1]))

    def _show(self, found: Postmortem) -> None:
        self.found = found
        self._badge.setVisible(any(case.settings.is_simulated for case in found.cases))
        self._export.show()
        self._scorer.setVisible(task_for(found.settings).scores_by_model)
        trial = self._trial
        is_unscored = any(case.rescored == "unscored" for case in found.cases)
        self._rest.setVisible(bool(trial and (trial.stored < trial.total or is_unscored)))
        # For a scorer's trial, the comparison is the result.
        self._figures.insertWidget(1 if trial else 4, self.side_by_side)

        self._fill(self._totals, wording.totals(found), wrap=False)
        self._totals.addStretch(1)
        self._fill(self._remarks, wording.remarks(found))
        self._fill(self._notes, wording.caveats(found))
        self._advice.show_postmortem(found)
        self.table.show_levels(wording.columns_of(found), found.levels)
        self._plot()
        self.what_if.show_postmortem(found)
        self.side_by_side.offer(found, self._others, read_design(trial).against if trial else None)
        self._stack.setCurrentIndex(1)

    def _fill(self, box: QLayout, figures: Sequence[wording.Figure], wrap: bool = True) -> None:
        clear(box)
        for figure in figures:
            box.addWidget(FigureLink(self._window, figure, wrap=wrap))

    def _plot(self) -> None:
        if self.found:
            self.plots.show_charts(charts_of(self.found))

    def _preview_advice(self) -> None:
        if self.found:
            self.what_if.ask(self.found.recommendation.change)

    def _try_advice(self) -> None:
        if self.found:
            TryDialog(self._window, self.found).open()

    def _try_a_scorer(self) -> None:
        def ask(offer: Offer) -> None:
            assert found is not None
            ScorerDialog(self._window, found, where, offer, self._show_trial).open()

        found, where = self.found, self._subjects[self._runs.currentIndex()][1]
        if found:
            self._window.jobs.start(lambda _: prepare_offer(self._log, found), ask, owner=self)

    def _score_the_rest(self) -> None:
        if self._trial:
            ResumeDialog(self._window, self._trial, self._show_trial).open()

    def _show_trial(self, outcome: Outcome) -> None:
        self._window.banner.say(outcome.sentence, "warning" if outcome.unscored else "good")
        self.examine("", Filter(batch=outcome.batch))

    def _ask_where(self) -> None:
        ask_for_file(self, "Export the report", _REPORT_FILTER, self.export, "post-mortem.html")

    def export(self, path: Path) -> None:
        """With the what-if and the other run, as they stand on the page."""
        found, trial, pairing = self.found, self.what_if.trial, self.side_by_side.pairing

        def write(_: Control) -> None:
            assert found is not None
            check_place(path, self._log.path)
            report.write_report(report.sections(found, trial, pairing), path)

        self._window.jobs.start(write, lambda _: self._window.banner.say(f"Saved {path}.", "good"))
