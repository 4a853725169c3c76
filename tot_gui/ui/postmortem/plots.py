"""A post-mortem's charts. A click on a point lists the sessions behind it."""

from collections.abc import Callable, Sequence
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsEllipseItem, QGraphicsItem, QGraphicsSceneMouseEvent, QWidget

from tot_gui.experiments.postmortem.charts import COLOURS, Chart
from tot_gui.thoughts.text import counted
from tot_gui.ui.bench.panel import Panel, stroke
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import clear, column, holder, label, named, plain_tip, row

_HEIGHT = 190
_RADIUS = 4


class Plots(QWidget):
    opened = Signal(str, object)  # a caption, and session ids

    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=12)
        self.setLayout(self._row)
        self.dots: list[Dot] = []

    def show_charts(self, charts: Sequence[Chart]) -> None:
        clear(self._row)
        self.dots = []
        for chart in charts:
            self._row.addWidget(holder(column(*self._parts(chart), spacing=2)), 1)
        self.setVisible(bool(charts))

    def _parts(self, chart: Chart) -> tuple[QWidget, QWidget, QWidget]:
        colours = palette()
        view, panel = named(pg.GraphicsView(), f"Plot: {chart.title}"), Panel()
        view.setCentralItem(panel)
        view.setBackground(colours.panel)
        view.setAntialiasing(True)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setFixedHeight(_HEIGHT)
        panel.begin("", chart.x_title, colours)
        panel.setTitle(None)
        panel.span_x(0.5, len(chart.xs) + 0.5, "{:g}")
        panel.getAxis("bottom").setTicks([[(x, str(x)) for x in chart.x_ticks]])
        top = chart.y_ticks[-1][0]
        panel.span_y(-0.05 * top, 1.07 * top, chart.y_ticks, ruled=True)
        key = row(spacing=8)
        for line, colour in zip(chart.lines, map(colours.named, COLOURS), strict=False):
            xs, ys = [point.x for point in line.points], [point.y for point in line.points]
            panel.line(xs, ys, stroke(colour, 1.8))
            for point in line.points:
                dot = Dot(colour, partial(self.opened.emit, point.caption, point.ids))
                value = f"{point.y:.1%}" if chart.is_percent else f"{point.y:,.0f}"
                tip = f"{point.caption}: {value}\nList {counted(len(point.ids), 'session')}"
                dot.setToolTip(plain_tip(tip))
                dot.setPos(point.x, point.y)
                panel.put(dot)
                self.dots.append(dot)
            name = label(f"● {line.name}", "small")
            name.setStyleSheet(f"color: {colour}")
            name.setMinimumWidth(12)
            key.addWidget(add_meanings(name))
        key.addStretch(1)
        title = add_meanings(
            label(chart.title, "heading", wrap=True), f"{chart.title} {chart.x_title}"
        )
        return title, holder(key), view


class Dot(QGraphicsEllipseItem):
    def __init__(self, colour: str, on_click: Callable[[], object]) -> None:
        super().__init__(-_RADIUS, -_RADIUS, 2 * _RADIUS, 2 * _RADIUS)
        self._on_click = on_click
        self.setBrush(QColor(colour))
        self.setPen(stroke(palette().panel, 1))
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setZValue(1)

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self._on_click()
