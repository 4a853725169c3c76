"""Numbered lines of code or source, perhaps as a diff. Only those in sight are coloured."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tot_gui.drawing.lettering import colour
from tot_gui.drawing.typefaces import CODE, make_font
from tot_gui.markup.diffs import Row, changed_words
from tot_gui.markup.syntax import Highlighter
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import named

_CHANGES = {"added": ("+", "good"), "removed": ("−", "danger")}
_WASHES = {"added": "good_wash", "removed": "danger_wash", "gap": "hover", "blank": "canvas"}
_LONGEST_ROW = 4000  # characters; Qt takes minutes to lay out a very long line
_COLOURED = 1


def fixed_font() -> QFont:
    font = make_font(CODE)
    font.setPixelSize(12)
    return font


class CodeView(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        named(self, name)
        self.rows: Sequence[Row] = ()
        self._sources = Highlighter("", ""), Highlighter("", "")
        self._gutter = _Gutter(self)
        self.setProperty("role", "page")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().valueChanged.connect(self._colour)

    def show_rows(
        self, rows: Sequence[Row], new: Highlighter, old: Highlighter | None = None
    ) -> None:
        """Removed rows are lines of `old`, and all others of `new`."""
        self.rows, self._sources = (), (old or new, new)
        if self.font().family() != fixed_font().family():  # a new style sheet resets it
            self.setFont(fixed_font())
        digit = self.fontMetrics().horizontalAdvance("0")
        width = digit * (max(3, len(str(len(new.lines)))) + 3)
        self.setTabStopDistance(4 * digit)
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setFixedWidth(width)
        rows = [part for row in rows for part in _parts(row)]
        self.setPlainText("\n".join(row.text for row in rows))
        self.rows = rows
        self._colour()

    def in_sight(self) -> Iterator[tuple[Row, QTextBlock, QRectF]]:
        block, bottom = self.firstVisibleBlock(), self.viewport().height()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        for number in range(max(0, block.blockNumber()), len(self.rows)):
            if top > bottom:
                return
            height = self.blockBoundingRect(block).height()
            yield self.rows[number], block, QRectF(0, top, self.width(), height)
            block, top = block.next(), top + height

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = palette()
        with QPainter(self.viewport()) as painter:
            for row, _, place in self.in_sight():
                if row.kind in _WASHES:
                    painter.fillRect(place, colour(colours.named(_WASHES[row.kind])))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._gutter.setFixedHeight(self.viewport().height())
        self._gutter.move(self.contentsRect().topLeft())
        self._colour()

    def _colour(self) -> None:
        for row, block, _ in self.in_sight():
            if block.userState() != _COLOURED:
                block.setUserState(_COLOURED)
                block.layout().setFormats(self._formats(row))
        self._gutter.update()

    def _formats(self, row: Row) -> list[QTextLayout.FormatRange]:
        colours, found = palette(), []

        def mark(start: int, end: int, ink: str, *, is_behind: bool = False) -> None:
            look, part = QTextCharFormat(), QTextLayout.FormatRange()
            if is_behind:
                look.setBackground(colour(colours.named(ink), 0.22))
            else:
                look.setForeground(colour(colours.named(ink)))
            part.start, part.length = _units(row.text[:start]), _units(row.text[start:end])
            part.format = look
            found.append(part)

        if row.kind == "gap":
            mark(0, len(row.text), "dim_text")
        for span in self._sources[row.kind != "removed"].spans(row.line) if row.line >= 0 else ():
            mark(*span)
        for start, end in changed_words(row.text, row.counterpart) if row.counterpart else ():
            mark(start, end, _CHANGES[row.kind][1], is_behind=True)
        return found


class _Gutter(QWidget):
    def __init__(self, view: CodeView) -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, view = palette(), self._view
        with QPainter(self) as painter:
            painter.setFont(view.font())
            for row, block, place in view.in_sight():
                if row.kind in _WASHES:
                    painter.fillRect(place, colour(colours.named(_WASHES[row.kind])))
                sign, ink = _CHANGES.get(row.kind, ("\u00a0", "faint_text"))
                painter.setPen(colour(colours.named(ink)))
                place.setWidth(self.width() - 2)
                number = row.line + 1 if row.line >= 0 else ""
                # Or the rest of a wrapped line would pass for an unindented one.
                marks = [number, *["↪"] * (block.lineCount() - 1)]
                for at, mark in enumerate(marks):
                    line = place.translated(0, at * place.height() / len(marks))
                    painter.drawText(line, Qt.AlignmentFlag.AlignRight, f"{mark} {sign}")


def _parts(row: Row) -> list[Row]:
    if len(row.text) <= _LONGEST_ROW:
        return [row]
    starts = range(0, len(row.text), _LONGEST_ROW)
    return [
        Row(row.kind, row.text[at : at + _LONGEST_ROW], -1 if at else row.line) for at in starts
    ]


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2
