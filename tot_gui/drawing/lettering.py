"""Fonts and wrapped lines. Sizes are in pixels and unhinted, so they suit any device."""

import re
import threading
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from tot_gui.drawing.svg_lines import token_for
from tot_gui.drawing.typefaces import make_font
from tot_gui.thoughts.text import shorten

# Control characters make an SVG invalid, and direction overrides would spill out of a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_RIGHT_TO_LEFT = re.compile(r"[\W\d_]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_NARROWEST_LETTER = 2.5
_LONGEST_LINE = 100
_THIS_THREAD = threading.local()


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
    """Each thread has its own, as a font holds on to the engine of the thread that uses it."""
    fonts: dict[Style, QFont] = vars(_THIS_THREAD).setdefault("fonts", {})
    if style not in fonts:
        fonts[style] = _make_font(style)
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


@lru_cache(8192)
def width_of(line: str, style: Style) -> float:
    return QFontMetricsF(font(style)).horizontalAdvance(line)


def natural_width(text: str, style: Style) -> float:
    """How wide the start of a text is when nothing wraps."""
    return max((width_of(line, style) for line in _paragraphs(text[:300])), default=0.0)


@lru_cache(8192)
def wrap(text: str, style: Style, width: float, most_lines: int) -> tuple[str, ...]:
    """The lines of a text. When there are too many, the last ends in an ellipsis."""
    if most_lines < 1 or width < style.size:
        return ()
    # Laying out text that will be cut off anyway is what makes long thoughts slow.
    head = text.lstrip()[: int((most_lines + 1) * width / _NARROWEST_LETTER)]
    paragraphs = _paragraphs(head)
    lines: list[str] = []
    for number, paragraph in enumerate(paragraphs, 1):
        room = most_lines - len(lines)
        broken = _break(paragraph, style, width, room)
        is_last = number == len(paragraphs) and len(head) == len(text.lstrip())
        if len(broken) > room or (len(broken) == room and not is_last):
            rest = "".join(broken[room - 1 :]) + ("" if is_last else " …")
            last = _cut_to(rest, style, width)
            return tuple(line.rstrip() for line in (*lines, *broken[: room - 1], last))
        lines += broken
    return tuple(line.rstrip() for line in lines)


@lru_cache(8192)
def elide(text: str, style: Style, width: float) -> str:
    return _cut_to(one_line(text), style, width)


def ending_of(word: str, style: Style, width: float) -> str:
    if width_of(word, style) <= width:
        return word
    return QFontMetricsF(font(style)).elidedText(word, Qt.TextElideMode.ElideLeft, width)


def one_line(text: str) -> str:
    return shorten(printable(text[: 5 * _LONGEST_LINE]), _LONGEST_LINE)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def reads_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.match(text, 0, 40) is not None


def draw_line(
    painter: QPainter, x: float, middle: float, line: str, style: Style, ink: str
) -> None:
    if reads_right_to_left(line):
        line = f"\u202b{line}\u202c"  # so that closing punctuation lands on the left
    painter.setFont(font(style))
    painter.setPen(colour(ink))
    painter.drawText(QPointF(x, middle + style.size * 0.36), token_for(painter, line))


def _cut_to(line: str, style: Style, width: float) -> str:
    """Qt's own eliding overshoots where a line mixes fonts, so its result is measured."""
    cut, room = line, width
    while room > 0 and width_of(cut, style) > width:
        cut = QFontMetricsF(font(style)).elidedText(line, Qt.TextElideMode.ElideRight, room)
        room -= style.size / 3
    return cut if width_of(cut, style) <= width else ""


def _paragraphs(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in printable(text).splitlines())
    return [line for line in lines if line]


def _break(paragraph: str, style: Style, width: float, most_lines: int) -> list[str]:
    """Up to `most_lines` lines, then whatever is left as one more."""
    if len(paragraph) < 200 and width_of(paragraph, style) <= width:
        return [paragraph]
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout = QTextLayout(paragraph, font(style))
    layout.setTextOption(option)
    layout.beginLayout()
    starts: list[int] = []
    while len(starts) <= most_lines and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        starts.append(2 * line.textStart())
    layout.endLayout()
    units = paragraph.encode("utf-16-le")  # Qt counts in these
    ends = [*starts[1:], len(units)]
    return [units[a:b].decode("utf-16-le", "ignore") for a, b in zip(starts, ends, strict=True)]
