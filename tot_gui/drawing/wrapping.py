"""Text fitted to a width. It is broken and shortened between words."""

import re
from bisect import bisect_left
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout, QTextOption

from tot_gui.drawing.lettering import Style, font, metrics, printable, width_of
from tot_gui.thoughts.text import shorten

_NARROWEST_LETTER = 2.5
_LONGEST_LINE = 200
_WIDEST_WORD = 14  # ems; a longer run of letters is an address or a code, and may be cut anywhere
_FEWEST_OF_A_RUN = 8  # letters that are worth showing
# Chinese and Japanese have no spaces, and a line may end after any character.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\s{_UNSPACED}]+")


def natural_width(text: str, style: Style) -> float:
    """How wide the start of a text is when nothing wraps."""
    return max((width_of(line, style) for line in _paragraphs(text[:300])), default=0.0)


def measure_widest_word(text: str, style: Style) -> float:
    widths = (width_of(word, style) for word in _WORD.findall(printable(text)))
    return max((each for each in widths if each <= _WIDEST_WORD * style.size), default=0.0)


@lru_cache(8192)
def wrap(
    text: str, style: Style, width: float, most_lines: int, *, whole_words: bool = False
) -> tuple[str, ...]:
    """The lines of a text. When there are too many, the last ends in an ellipsis.

    A word that is wider than a line is split or, with `whole_words`, ends the text.
    """
    if most_lines < 1 or width < style.size:
        return ()
    # Laying out text that will be cut off anyway is what makes long thoughts slow.
    text = text.strip()
    head = text[: int((most_lines + 1) * width / _NARROWEST_LETTER)]
    if whole_words and width < _WIDEST_WORD * style.size:
        head = _stop_before_wide_word(head, style, width)
    lines: list[str] = []
    for paragraph in _paragraphs(head):
        lines += _break(paragraph, style, width, most_lines - len(lines))
        if len(lines) > most_lines:
            break
    if len(lines) <= most_lines and len(head) == len(text):
        return tuple(line.rstrip() for line in lines)
    for last in reversed(range(min(len(lines), most_lines))):
        if ending := _cut_to(lines[last].rstrip(), style, width, whole_words):
            return (*(line.rstrip() for line in lines[:last]), ending)
    return ()


@lru_cache(8192)
def elide(text: str, style: Style, width: float, *, whole_words: bool = False) -> str:
    """On one line. A first word that is too wide is cut or, with `whole_words`, leaves nothing."""
    line = one_line(text)
    return line if width_of(line, style) <= width else _cut_to(line, style, width, whole_words)


def shorten_label(label: str, style: Style, width: float) -> str:
    """Its end is what tells it from its siblings': “…2.1” for “B3.4.2.1”. It may leave nothing."""
    rest = label
    while width_of(label, style) > width:
        rest = rest.partition(".")[2]
        if "." not in rest:  # one number alone names nothing
            return ""
        label = f"…{rest}"
    return label


def one_line(text: str) -> str:
    return shorten(printable(text[: 5 * _LONGEST_LINE]), _LONGEST_LINE)


def _stop_before_wide_word(text: str, style: Style, width: float) -> str:
    for word in _WORD.finditer(text):
        if width < width_of(printable(word[0]), style) <= _WIDEST_WORD * style.size:
            return text[: word.start()]
    return text


def _cut_to(line: str, style: Style, width: float, whole_words: bool) -> str:
    """As much of the line as fits before an ellipsis."""

    def end_at(end: int) -> str:
        return line[:end].rstrip(" ,.:;·…") + "…"

    words = list(_WORD.finditer(line, 0, int(width / _NARROWEST_LETTER) + _LONGEST_LINE))
    count = bisect_left(words, True, key=lambda word: width_of(end_at(word.end()), style) > width)
    whole = end_at(words[count - 1].end()) if count else ""
    if count == len(words):
        return whole
    is_run = width_of(words[count][0], style) > _WIDEST_WORD * style.size
    if not is_run and (whole or whole_words):
        return whole
    cut = _cut_anywhere(line + "…", style, width)
    is_enough = len(cut) - words[count].start() > _FEWEST_OF_A_RUN
    return cut if is_enough or not (whole or whole_words) else whole


def _cut_anywhere(line: str, style: Style, width: float) -> str:
    """Qt's own eliding overshoots where a line mixes fonts, so its result is measured."""
    cut, room = line, width
    while room > 0 and width_of(cut, style) > width:
        cut = metrics(style).elidedText(line, Qt.TextElideMode.ElideRight, room)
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
