"""Accuracy against calls and against tokens, and each arrangement's gain over the baseline."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from tot_gui.drawing.palette import Palette
from tot_gui.experiments.bench.results import Results, Row
from tot_gui.experiments.bench.statistics import Estimate
from tot_gui.ui.bench.markers import Marker, colours_of
from tot_gui.ui.bench.panel import Panel, stroke
from tot_gui.ui.widgets import named, plain_tip


class Plots(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    clicked = Signal(int)  # the row of a marker

    def __init__(self) -> None:
        super().__init__()
        named(self, "Plots of the table's figures")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.ci.setContentsMargins(0, 0, 10, 0)
        self.ci.setSpacing(16)
        self.markers: list[Marker] = []
        self.panels = [Panel() for _ in range(3)]
        for panel in self.panels:
            self.addItem(panel)

    def show_results(self, results: Results, palette: Palette) -> None:
        self.setBackground(palette.panel)
        self._rows, self._palette = results.rows, palette
        self._colours = colours_of(results.design.arrangements, palette)
        self.markers = []
        calls, tokens, gains = self.panels
        noun = results.design.noun
        has_costs = any(row.overall.calls for row in results.rows)
        if has_costs:
            calls.begin("Accuracy against calls", f"Calls per {noun}", palette)
            self._plot_against(calls, lambda row: row.mean_calls)
            tokens.begin("Accuracy against tokens", f"Tokens per {noun}", palette)
            self._plot_against(tokens, lambda row: row.mean_tokens)
        else:
            calls.begin("Accuracy (no calls were made)", "Percent, with 95% interval", palette)
            self._plot_by_row(calls, [row.accuracy for row in results.rows])
        tokens.setVisible(has_costs)
        tokens.setMaximumWidth(10**6 * has_costs)
        baseline = results.rows[results.baseline].arrangement.name
        gains.begin(f"Gain over {baseline}", "Points, with paired 95% interval", palette)
        gains.line([0, 0], [1, -len(results.rows)], stroke(palette.dim_text, 1, dashed=True))
        self._plot_by_row(gains, [row.gain or Estimate(0, 0, 0) for row in results.rows])
        for at, stretch in enumerate((10, 10, 13) if has_costs else (1, 0, 1)):
            self.ci.layout.setColumnStretchFactor(at, stretch)

    def highlight(self, at: int) -> None:
        for marker in self.markers:
            marker.ring(marker.number == at + 1)

    def _plot_against(self, panel: Panel, cost: Callable[[Row], float]) -> None:
        rows = self._rows
        for _, members in groupby(enumerate(rows), lambda pair: pair[1].arrangement.family):
            places, family = zip(*members, strict=True)
            xs, ys = [cost(row) for row in family], [row.accuracy.value * 100 for row in family]
            panel.line(xs, ys, stroke(self._colours[places[0]], 1.6))
        for at, row in enumerate(rows):
            x, (value, low, high) = cost(row), row.accuracy
            panel.line([x, x], [low * 100, high * 100], stroke(self._colours[at], 1.2, alpha=130))
            self._mark(panel, at, x, value * 100)
        most = max(map(cost, rows)) or 1
        panel.span_x(-most * 0.03, most * 1.07, "{:,g}")
        panel.span_y(-5, 105, [(share, f"{share}%") for share in range(0, 101, 20)], ruled=True)

    def _plot_by_row(self, panel: Panel, estimates: Sequence[Estimate]) -> None:
        for at, (value, low, high) in enumerate(estimates):
            panel.line([low * 100, high * 100], [-at, -at], stroke(self._colours[at], 2))
            self._mark(panel, at, value * 100, -at)
        low, high = min(e.low for e in estimates) * 100, max(e.high for e in estimates) * 100
        margin = (high - low) * 0.07 or 10
        panel.span_x(low - margin, high + margin, "{:g}")
        names = [(-at, row.arrangement.name) for at, row in enumerate(self._rows)]
        panel.span_y(0.3 - len(names), 0.7, names, ruled=False)

    def _mark(self, panel: Panel, at: int, x: float, y: float) -> None:
        row = self._rows[at]
        marker = Marker(at + 1, self._colours[at], self._palette, partial(self.clicked.emit, at))
        marker.setPos(x, y)
        marker.setToolTip(
            plain_tip(
                f"{row.arrangement.name}\n{row.accuracy.value:.1%} right, {row.verdict}\n"
                f"{row.mean_calls:,.1f} calls and {row.mean_tokens:,.0f} tokens each"
            )
        )
        panel.put(marker)
        self.markers.append(marker)
