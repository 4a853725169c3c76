"""Fonts, pens and lines of text. Sizes are in pixels and unhinted, so they suit any device."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from tot_gui.drawing.svg_lines import token_for
from tot_gui.drawing.typefaces import make_font

# Control characters make an SVG invalid, and direction overrides would spill out of a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    "|\ufe0f?\u20e3"  # the key around the digit of an emoji, which Qt would draw beside it
)
_RIGHT_TO_LEFT = re.compile(r"[\W\d_]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_DASHES = {"solid": [], "dashed": [4.0, 3.0], "dotted": [1.5, 2.5]}
_THIS_THREAD = threading.local()
_NOTED: ContextVar[dict[str, None] | None] = ContextVar("noted", default=None)


class Style(NamedTuple):
    size: int
    line_height: int
    is_bold: bool = False


BODY = Style(13, 18)
SMALL = Style(11, 15)
LABEL = Style(11, 15, is_bold=True)
SCORE = Style(13, 18, is_bold=True)
TITLE = Style(18, 25, is_bold=True)


def font(style: Style) -> QFont:
    return _look_up(style)[0]


def metrics(style: Style) -> QFontMetricsF:
    return _look_up(style)[1]


def _look_up(style: Style) -> tuple[QFont, QFontMetricsF]:
    """Each thread has its own, as a font holds on to the engine of the thread that uses it."""
    fonts: dict[Any, tuple[QFont, QFontMetricsF]] = vars(_THIS_THREAD)
    if style not in fonts:
        made = _make_font(style)
        fonts[style] = made, QFontMetricsF(made)
    return fonts[style]


def _make_font(style: Style) -> QFont:
    made = make_font()
    made.setPixelSize(style.size)
    made.setWeight(QFont.Weight.DemiBold if style.is_bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@cache
def colour(name: str, alpha: float = 1.0) -> QColor:
    made = QColor(name)
    made.setAlphaF(alpha)
    return made


@lru_cache(256)
def make_pen(ink: str, weight: float, outline: str = "solid") -> QPen:
    pen = QPen(colour(ink), weight)
    if dashes := _DASHES[outline]:
        pen.setDashPattern(dashes)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


@lru_cache(8192)
def width_of(line: str, style: Style) -> float:
    return metrics(style).horizontalAdvance(line)


def printable(text: str) -> str:
    return text if text.isascii() and text.isprintable() else _UNPRINTABLE.sub("", text)


def reads_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.match(text, 0, 40) is not None


@contextmanager
def note_letters() -> Iterator[dict[str, None]]:
    """Its keys are the letters of the lines that this thread draws, unless those are all ASCII."""
    outer = _NOTED.get()
    letters = {} if outer is None else outer
    token = _NOTED.set(letters)
    try:
        yield letters
    finally:
        _NOTED.reset(token)


def draw_line(
    painter: QPainter, x: float, middle: float, line: str, style: Style, ink: str
) -> None:
    if not line.isascii():
        if reads_right_to_left(line):
            line = f"\u202b{line}\u202c"  # so that closing punctuation lands on the left
        if (noted := _NOTED.get()) is not None:
            noted.update(dict.fromkeys(line))
        line = token_for(painter, line)
    painter.setFont(font(style))
    painter.setPen(colour(ink))
    painter.drawText(QPointF(x, middle + style.size * 0.36), line)
