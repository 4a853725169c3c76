"""One experiment's finding, table and plots, and the way from a cell to its sessions."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tot_gui.experiments.bench import report
from tot_gui.experiments.bench.design import Trial
from tot_gui.experiments.bench.results import Results
from tot_gui.log.queries import Filter
from tot_gui.thoughts.text import counted
from tot_gui.ui.bench.plots import Plots
from tot_gui.ui.bench.table import ResultsTable
from tot_gui.ui.log import show_sessions
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings, explain_terms
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import ElidedLabel, button, column, label, row

_LEAST_PLOT_HEIGHT = 200


class ResultsView(QWidget):
    baseline_chosen = Signal(int)

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.results: Results | None = None
        self.table, self.plots = ResultsTable(), Plots()
        self._finding = ElidedLabel("", "heading")
        self._notes = label("", "small", wrap=True)
        self._open_all = button("", lambda: self._open(misses_only=False), "link")
        self._open_misses = button("", lambda: self._open(misses_only=True), "link")
        self._rebase = button(
            "Use as baseline", lambda: self.baseline_chosen.emit(self.table.currentRow()), "link"
        )
        self.plots.setMinimumHeight(_LEAST_PLOT_HEIGHT)
        offers = row(
            (self._finding, 1),
            add_meanings(self._rebase),
            self._open_misses,
            self._open_all,
            spacing=2,
        )
        self.setLayout(column((self.table, 4), offers, (self.plots, 3), self._notes, spacing=4))
        self.setFocusProxy(self.table)
        self.table.opened.connect(self._open_all.click)
        self.table.currentCellChanged.connect(self._show_offers)
        self.plots.clicked.connect(lambda at: self.table.setCurrentCell(at, 0))
        window.theme_changed.connect(self._redraw)

    def show_results(self, results: Results) -> None:
        self.results = results
        self._redraw()

    def _redraw(self) -> None:
        if results := self.results:
            self.table.show_results(results)
            self.table.setMaximumHeight(self.table.full_height)
            self.plots.show_results(results, palette())
            self._finding.setText(report.finding(results))
            self._finding.setToolTip(explain_terms("arrangement", self._finding.text()))
            self._notes.setText(" ".join(report.notes(results)))
            if self.table.currentRow() < 0:
                self.table.setCurrentCell(results.baseline, 0)
            self._show_offers()

    def _show_offers(self) -> None:
        trials = self._cell()[1]
        misses = sum(not trial.right for trial in trials)
        self._open_all.setText(f"Open {counted(len(trials), 'session')}")
        self._open_misses.setText(f"Open {counted(misses, 'miss', 'misses')}")
        self._open_misses.setVisible(bool(misses))
        at = self.table.currentRow()
        self._rebase.setVisible(self.results is not None and at not in (-1, self.results.baseline))
        self.plots.highlight(at)

    def _cell(self) -> tuple[str, list[Trial]]:
        """What the current cell is called, and the trials that it counts."""
        at, across = self.table.currentRow(), self.table.currentColumn()
        if not self.results or at not in range(len(self.results.rows)):
            return "", []
        chosen, design = self.results.rows[at], self.results.design
        name = f"{design.title}: {chosen.arrangement.name}"
        run = self.table.columns[across].run if across < len(self.table.columns) else None
        if run is None:
            return name, list(chosen.trials)
        trials = chosen.trials[run * design.size : (run + 1) * design.size]
        return f"{name}, seed {design.seeds[run]}", list(trials)

    def _open(self, *, misses_only: bool) -> None:
        name, trials = self._cell()
        ids = tuple(trial.session for trial in trials if not (misses_only and trial.right))
        if ids:
            show_sessions(self._window, name + ", misses" * misses_only, Filter(ids=ids))
