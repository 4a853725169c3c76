"""One pair of axes, with round ticks, that holds lines and markers."""

import html
import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from tot_gui.drawing.palette import Palette

_TEXT_SIZE = 11
_MOST_TICKS = 6


class Panel(pg.PlotItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self._drawn: list[QGraphicsItem] = []
        self._font = QFont(self.font())
        self._font.setPixelSize(_TEXT_SIZE)
        self.getAxis("bottom").setHeight(42)
        self.getAxis("bottom").enableAutoSIPrefix(False)

    def begin(self, title: str, x_label: str, palette: Palette) -> None:
        while self._drawn:
            self.scene().removeItem(self._drawn.pop())
        self._palette = palette
        size = f"{_TEXT_SIZE + 1}px"
        self.setTitle(html.escape(title), color=palette.text, size=size, bold=True)
        self.setLabel("bottom", html.escape(x_label), color=palette.dim_text, **{"font-size": size})
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(stroke(palette.line, 1))
            axis.setTextPen(palette.dim_text)
            axis.setStyle(tickFont=self._font, tickLength=4, textFillLimits=[(0, 1.5)])

    def line(self, xs: Sequence[float], ys: Sequence[float], pen: QPen, z: int = 0) -> None:
        """A plain Qt item is far cheaper than a curve, and paints without the interpreter."""
        path = QPainterPath()
        path.addPolygon([QPointF(x, y) for x, y in zip(xs, ys, strict=True)])
        item = QGraphicsPathItem(path)
        item.setPen(pen)
        item.setZValue(z)
        self.put(item)

    def put(self, item: QGraphicsItem) -> None:
        item.setParentItem(self.vb.childGroup)
        self._drawn.append(item)

    def freeze(self) -> None:
        """Move all from data to pixel coordinates, so that lines and markers scale with a page."""
        to_pixels = self.vb.childTransform()
        for item in self._drawn:
            item.setParentItem(self.vb)
            if isinstance(item, QGraphicsPathItem):
                item.setPath(to_pixels.map(item.path()))
                item.setPen(_scalable(item.pen()))
            else:
                item.setPos(to_pixels.map(item.pos()))
                item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations, False)
        for axis in map(self.getAxis, ("left", "bottom")):
            axis.setPen(_scalable(axis.pen()))
            axis.setTextPen(self._palette.dim_text)

    def span_x(self, low: float, high: float, form: str) -> None:
        ticks = [(each, form.format(each).replace("-", "−")) for each in _round_ticks(low, high)]
        self.getAxis("bottom").setTicks([ticks])
        self.setXRange(low, high, padding=0)

    def span_y(
        self, low: float, high: float, ticks: Sequence[tuple[float, str]], *, ruled: bool
    ) -> None:
        axis, metrics = self.getAxis("left"), QFontMetrics(self._font)
        axis.setTicks([ticks])
        axis.setWidth(max(metrics.horizontalAdvance(text) for _, text in ticks) + 14)
        self.setYRange(low, high, padding=0)
        for value, _ in ticks if ruled else ():
            self.line(self.vb.targetRange()[0], [value, value], stroke(self._palette.border, 1), -1)


def _round_ticks(low: float, high: float) -> list[float]:
    power = 10 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(each * power for each in (1, 2, 5, 10) if high - low <= each * power * _MOST_TICKS)
    return [float(n * step) for n in range(math.ceil(low / step), int(high // step) + 1)]


def _scalable(pen: QPen) -> QPen:
    pen.setCosmetic(False)
    return pen


def stroke(colour: str, width: float, *, alpha: int = 255, dashed: bool = False) -> QPen:
    shade = QColor(colour)
    shade.setAlpha(alpha)
    pen = QPen(shade, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    pen.setCosmetic(True)
    return pen
