"""Thousands of lines or rectangles in one call, from an array with four numbers for each."""

from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from tot_gui.thoughts.columns import Floats


def draw_lines(painter: QPainter, lines: Floats) -> None:
    if len(lines):
        batch = _batch(QLineF, lines)  # owns the memory that Qt reads
        painter.drawLines(*batch.drawargs())


def draw_rects(painter: QPainter, rects: Floats) -> None:
    if len(rects):
        batch = _batch(QRectF, rects)
        painter.drawRects(*batch.drawargs())


def _batch(kind: type, values: Floats) -> PrimitiveArray:
    batch = PrimitiveArray(kind, 4)
    batch.resize(len(values))
    batch.ndarray()[:] = values
    return batch
