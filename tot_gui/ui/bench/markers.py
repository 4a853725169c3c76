"""The numbered disc that stands for an arrangement, in the table and in every plot."""

from collections.abc import Callable, Sequence
from itertools import cycle

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsItem,
    QGraphicsSceneMouseEvent,
    QStyleOptionGraphicsItem,
    QWidget,
)

from tot_gui.drawing.palette import Palette
from tot_gui.experiments.bench.arrangements import Arrangement

_RADIUS = 8.5
_BOUNDS = QRectF(-13, -13, 26, 26)
_ICON_SIDE = 20
_ICON_SHARPNESS = 3


def colours_of(arrangements: Sequence[Arrangement], palette: Palette) -> list[str]:
    """One for each family; the baselines are grey."""
    bright = cycle((palette.accent, palette.warning, palette.good, palette.merge, palette.danger))
    by_family: dict[str, str] = {}
    for each in arrangements:
        if each.family not in by_family:
            by_family[each.family] = palette.dim_text if each.is_baseline else next(bright)
    return [by_family[each.family] for each in arrangements]


def marker_icon(number: int, colour: str, palette: Palette) -> QIcon:
    pixmap = QPixmap(_ICON_SIDE * _ICON_SHARPNESS, _ICON_SIDE * _ICON_SHARPNESS)
    pixmap.setDevicePixelRatio(_ICON_SHARPNESS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.translate(_ICON_SIDE / 2, _ICON_SIDE / 2)
        _paint(painter, number, colour, palette)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


class Marker(QGraphicsItem):
    """Painted as shapes. pyqtgraph's own symbols are cached bitmaps, also in an SVG."""

    def __init__(
        self, number: int, colour: str, palette: Palette, on_click: Callable[[], object]
    ) -> None:
        super().__init__()
        self.number, self._colour, self._palette, self._on_click = number, colour, palette, on_click
        self._is_ringed = False
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setZValue(1)

    def ring(self, is_ringed: bool) -> None:
        self._is_ringed = is_ringed
        self.setZValue(1 + is_ringed)
        self.update()

    def boundingRect(self) -> QRectF:
        return _BOUNDS

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        _paint(painter, self.number, self._colour, self._palette)
        if self._is_ringed:
            painter.setPen(QPen(QColor(self._palette.text), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(), _RADIUS + 2.5, _RADIUS + 2.5)

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        self._on_click()


def _paint(painter: QPainter, number: int, colour: str, palette: Palette) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(palette.panel), 1))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(), _RADIUS, _RADIUS)
    font = QApplication.font()
    font.setPixelSize(10 if number < 10 else 9)
    font.setWeight(QFont.Weight.Bold)
    painter.setFont(font)
    painter.setPen(QColor(palette.on_accent))
    painter.drawText(_BOUNDS, Qt.AlignmentFlag.AlignCenter, str(number))
