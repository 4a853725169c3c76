"""A brief's table on paper. No word of a heading is broken: crowded headings are turned instead."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tot_gui.drawing.lettering import Style, colour, draw_line, width_of
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.wrapping import elide, wrap
from tot_gui.files.exports.comparison import Cell, Comparison, Row

_TEXT, _STRONG = Style(11, 14), Style(11, 14, is_bold=True)
_HEADING, _SPAN = Style(10, 13), Style(9, 11)
_PAD, _AIR, _INDENT = 7.0, 3.5, 12.0
_NAME_WIDTHS = (130.0, 190.0, 300.0)  # the least, what turned headings leave it, and the most
_ROOMY = 96.0  # a criterion's column grows no wider than this to fill the page
_BAR = 30.0
_TURNED_LENGTHS = (110.0, 420.0)  # of a turned line, unless a word is longer; and the most
_MOST_HEADING_LINES, _MOST_COLUMNS = 4, 24


@dataclass(frozen=True)
class Strip:
    """Something as wide as the page's text, which paints itself from its top left corner."""

    height: float
    paint: Callable[[QPainter], None]
    gap: float = 0  # above it, unless it starts a page
    keeps_next: bool = False
    heading: "Strip | None" = None  # goes above it if it starts a page


def lay_out_table(comparison: Comparison, width: float, wash: str) -> Iterator[Strip]:
    """Criteria that do not fit even with turned headings go on in another table."""
    left = range(len(comparison.weights))
    while comparison.rows:
        table = _Table(comparison, left, width, wash, is_turned=False)
        if not table.fits:
            counts = range(min(len(left), _MOST_COLUMNS), 0, -1)
            tables = (_Table(comparison, left[:n], width, wash, is_turned=True) for n in counts)
            table = next((each for each in tables if each.fits or len(each.columns) == 1), table)
        heading = Strip(table.heading_height, table.paint_heading, 14, keeps_next=True)
        yield heading
        for at, row in enumerate(comparison.rows, 1):
            keeps = at == 1 or at >= len(comparison.rows) - 1  # no row is alone on a page
            yield Strip(table.measure(row), partial(table.paint_row, row), 0, keeps, heading)
        if not (left := left[len(table.columns) :]):
            return
        yield Strip(0, lambda _: None)  # the page may end here


def _break_between_words(text: str, width: float) -> list[str]:
    """A word that is wider has a line to itself."""
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", _HEADING) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@dataclass(frozen=True)
class _Table:
    comparison: Comparison
    columns: range  # of the criteria
    width: float
    wash: str  # behind the rows that are ahead
    is_turned: bool  # and then a range goes beneath its score

    @cached_property
    def fits(self) -> bool:
        words = max(
            width_of(word, _style_of(row)) + row.indent * _INDENT + _PAD + 1
            for row in self.comparison.rows
            for word in row.name.split()
        )
        least = max(_NAME_WIDTHS[self.is_turned], min(words, _NAME_WIDTHS[2]))
        least = min(least, self._wanted_for_names)
        if least + sum(self._least_widths) + self._tail > self.width:
            return False
        return self.is_turned or all(len(each) <= _MOST_HEADING_LINES for each in self._headings)

    @cached_property
    def heading_height(self) -> float:
        if self.is_turned:
            longest = max(width_of(line, _HEADING) for lines in self._headings for line in lines)
            return longest + 1.5 * _HEADING.line_height + _AIR
        return (max(map(len, self._headings), default=0) + 1) * _HEADING.line_height + _AIR

    def measure(self, row: Row) -> float:
        has_spans = self.is_turned and any(row.cells[at].span for at in self.columns)
        cells = _TEXT.line_height + _SPAN.line_height * has_spans
        return max(len(self._wrap_name(row)) * _TEXT.line_height, cells) + 2 * _AIR

    def paint_heading(self, painter: QPainter) -> None:
        bottom, step, dim = self.heading_height, _HEADING.line_height, LIGHT.dim_text
        last = bottom - _AIR - step / 2
        for at, centre, lines in zip(self.columns, self._centres, self._headings, strict=True):
            _draw_centred(painter, centre, last, self.comparison.weights[at][1], _HEADING, dim)
            painter.save()
            painter.translate(centre, last - step)
            if self.is_turned:
                painter.rotate(-90)
            for number, line in enumerate(lines):
                if self.is_turned:
                    across = (number - (len(lines) - 1) / 2) * _SPAN.line_height
                    draw_line(painter, -step / 4, across, line, _HEADING, LIGHT.text)
                else:
                    middle = (number + 1 - len(lines)) * step
                    _draw_centred(painter, 0, middle, line, _HEADING, LIGHT.text)
            painter.restore()
        draw_line(painter, _PAD, last, "Option", _HEADING, LIGHT.text)
        _draw_before(painter, self._total_right, last, "Total", _HEADING, LIGHT.text)
        fate = self.comparison.fate_heading
        _draw_before(painter, self.width - _PAD, last, fate, _HEADING, LIGHT.text)
        painter.fillRect(QRectF(0, bottom - 0.8, self.width, 0.8), colour(LIGHT.text))

    def paint_row(self, row: Row, painter: QPainter) -> None:
        height, style = self.measure(row), _style_of(row)
        middle = _AIR + _TEXT.line_height / 2
        ink = LIGHT.dim_text if row.standing == "out" else LIGHT.text
        if row.standing == "ahead":
            painter.fillRect(QRectF(0, 0, self.width, height), colour(self.wash))
        painter.fillRect(QRectF(0, height - 0.6, self.width, 0.6), colour(LIGHT.border))
        for number, line in enumerate(self._wrap_name(row)):
            left = _PAD + row.indent * _INDENT
            draw_line(painter, left, middle + number * style.line_height, line, style, ink)
        for at, centre in zip(self.columns, self._centres, strict=True):
            self._paint_cell(painter, at, centre, middle, row.cells[at], ink)
        _draw_before(painter, self._total_right, middle, row.total, style, ink)
        if row.share is None:
            _draw_before(painter, self.width - _PAD, middle, row.fate, _HEADING, LIGHT.dim_text)
            return
        _draw_before(painter, self.width - _PAD, middle, row.fate, style, ink)
        if row.share >= 0.01:
            bar = QRectF(self._total_right + 2 * _PAD, middle - 2.5, _BAR * row.share, 5)
            painter.fillRect(bar, colour(LIGHT.dim_text))

    def _paint_cell(
        self, painter: QPainter, at: int, centre: float, middle: float, cell: Cell, ink: str
    ) -> None:
        score, span = self._cell_widths[at]
        if self.is_turned or not span:
            _draw_centred(painter, centre, middle, cell.score, _TEXT, ink)
            _draw_centred(painter, centre, middle + 12, cell.span, _SPAN, LIGHT.dim_text)
        else:
            joint = centre + (score - span) / 2
            _draw_before(painter, joint - 2, middle, cell.score, _TEXT, ink)
            draw_line(painter, joint + 2, middle + 0.7, cell.span, _SPAN, LIGHT.dim_text)

    def _wrap_name(self, row: Row) -> Sequence[str]:
        room = self._name_width - _PAD - row.indent * _INDENT
        return wrap(row.name, _style_of(row), room, 4)

    @cached_property
    def _cell_widths(self) -> dict[int, tuple[float, float]]:
        """Of a column's widest score, and its widest range."""
        rows = self.comparison.rows
        return {
            at: (
                max(width_of(row.cells[at].score, _TEXT) for row in rows),
                max(width_of(row.cells[at].span, _SPAN) for row in rows),
            )
            for at in self.columns
        }

    @cached_property
    def _least_widths(self) -> list[float]:
        widths = []
        for at, (score, span) in self._cell_widths.items():
            name, weight = self.comparison.weights[at]
            if self.is_turned:
                lines = len(self._turned[at]) * _SPAN.line_height
                widths.append(max(score, span, width_of(weight, _HEADING), lines) + 4)
            else:
                words = (width_of(word, _HEADING) for word in (*name.split(), weight))
                widths.append(max(score + span + 4, *words) + 10)
        return widths

    @cached_property
    def _turned(self) -> dict[int, list[str]]:
        """Only a word that no page has room for is shortened."""
        names = {at: self.comparison.weights[at][0] for at in self.columns}
        longest = max(width_of(word, _HEADING) for name in names.values() for word in name.split())
        most = min(max(longest, _TURNED_LENGTHS[0]), _TURNED_LENGTHS[1])
        broken = {at: _break_between_words(name, most) for at, name in names.items()}
        return {at: [elide(each, _HEADING, most) for each in lines] for at, lines in broken.items()}

    @cached_property
    def _headings(self) -> list[list[str]]:
        if self.is_turned:
            return [*self._turned.values()]
        names = (self.comparison.weights[at][0] for at in self.columns)
        pairs = zip(names, self._widths, strict=True)
        return [_break_between_words(name, width - 8) for name, width in pairs]

    @cached_property
    def _wanted_for_names(self) -> float:
        rows = self.comparison.rows
        widest = max(width_of(row.name, _style_of(row)) + row.indent * _INDENT for row in rows)
        return max(widest, width_of("Option", _HEADING)) + _PAD + 6

    @cached_property
    def _fate_width(self) -> float:
        if not self.comparison.has_fates:
            return _PAD
        chance = _BAR + width_of(">99%", _STRONG) + 5 if self.comparison.fate_heading else 0
        return max(chance, width_of("outscored", _HEADING)) + 3 * _PAD

    @cached_property
    def _tail(self) -> float:
        """The room right of the criteria."""
        totals = ("Total", *(row.total for row in self.comparison.rows))
        return max(width_of(each, _STRONG) for each in totals) + _PAD + self._fate_width

    @property
    def _total_right(self) -> float:
        return self.width - self._fate_width

    @cached_property
    def _widths(self) -> list[float]:
        names = min(self._wanted_for_names, _NAME_WIDTHS[2])
        spare = max(0.0, self.width - self._tail - names - sum(self._least_widths))
        each = spare / max(1, len(self.columns))
        return [max(least, min(least + each, _ROOMY)) for least in self._least_widths]

    @property
    def _name_width(self) -> float:
        return self.width - self._tail - sum(self._widths)

    @cached_property
    def _centres(self) -> list[float]:
        widths = self._widths
        return [self._name_width + sum(widths[:at]) + each / 2 for at, each in enumerate(widths)]


def _style_of(row: Row) -> Style:
    return _STRONG if row.standing == "ahead" else _TEXT


def _draw_centred(painter: QPainter, x: float, y: float, line: str, style: Style, ink: str) -> None:
    draw_line(painter, x - width_of(line, style) / 2, y, line, style, ink)


def _draw_before(painter: QPainter, x: float, y: float, line: str, style: Style, ink: str) -> None:
    draw_line(painter, x - width_of(line, style), y, line, style, ink)
