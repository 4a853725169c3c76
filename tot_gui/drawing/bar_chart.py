"""Counts by name as horizontal bars, for a page or a slide."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from tot_gui.drawing.lettering import BODY, TITLE, colour, draw_line, width_of
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.wrapping import elide, wrap
from tot_gui.thoughts.text import shorten

_WIDTH, _MARGIN, _TOP, _BETWEEN_ROWS = 860, 24, 82, 6
_WIDEST_NAME, _FIGURE, _GAP = 440, 110, 10
_LONGEST_NAME, _MOST_LINES = 300, 12


class BarChart:
    """Each bar is a name, a count, and what to write at its end. A long name takes more lines."""

    def __init__(self, title: str, caption: str, bars: Sequence[tuple[str, float, str]]) -> None:
        self.title, self._caption, self._bars = title, caption, bars
        self._names = [_wrap_name(name) for name, _, _ in bars]
        self.size = QSizeF(_WIDTH, _TOP + sum(map(_measure_row, self._names)) + _MARGIN)

    def paint(self, painter: QPainter, part: QRectF | None = None) -> None:
        painter.fillRect(QRectF(0, 0, _WIDTH, self.size.height()), colour(LIGHT.card))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        room = _WIDTH - 2 * _MARGIN
        draw_line(painter, _MARGIN, 32, elide(self.title, TITLE, room), TITLE, LIGHT.text)
        caption = elide(self._caption, BODY, room)
        draw_line(painter, _MARGIN, 56, caption, BODY, LIGHT.dim_text)
        widths = (width_of(line, BODY) for lines in self._names for line in lines)
        left, top = _MARGIN + max(widths, default=0) + _GAP, _TOP
        most = max((count for _, count, _ in self._bars), default=0) or 1
        for lines, (_, count, figure) in zip(self._names, self._bars, strict=True):
            middle = top + _measure_row(lines) / 2
            top += _measure_row(lines)
            for at, line in enumerate(lines):
                y = middle + BODY.line_height * (at - (len(lines) - 1) / 2)
                draw_line(painter, left - _GAP - width_of(line, BODY), y, line, BODY, LIGHT.text)
            length = (_WIDTH - _MARGIN - _FIGURE - left) * count / most
            draw_line(painter, left + length + _GAP, middle, figure, BODY, LIGHT.dim_text)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(LIGHT.accent))
            painter.drawRoundedRect(QRectF(left, middle - 8, max(1, length), 16), 2, 2)


def _wrap_name(name: str) -> tuple[str, ...]:
    return wrap(shorten(name, _LONGEST_NAME), BODY, _WIDEST_NAME, _MOST_LINES)


def _measure_row(lines: Sequence[str]) -> int:
    return BODY.line_height * max(1, len(lines)) + _BETWEEN_ROWS * (1 + (len(lines) > 1))
