"""The brief on paper: one page, unless it cannot be."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from PySide6.QtCore import QLocale, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter

from tot_gui.drawing.lettering import Style, colour, draw_line, font, width_of
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.wrapping import elide, wrap
from tot_gui.files.exports.brief import Brief, Section, build_brief
from tot_gui.files.exports.rich_text import write_html
from tot_gui.files.images import encode_png, write_pages
from tot_gui.files.images_brief_table import Strip, lay_out_table
from tot_gui.files.images_brief_tree import Tree
from tot_gui.files.images_sheets import start_qt
from tot_gui.thoughts.snapshot import Snapshot

# Sizes are in pixels, at 96 an inch.
_SIDE, _TOP, _BOTTOM = 58.0, 48.0, 46.0
_GUTTER = 100.0  # for the sections' titles
_TITLE, _ANSWER, _LONG_ANSWER = Style(16, 21, True), Style(22, 28, True), Style(16, 22, True)
_BODY, _LABEL, _FINE = Style(12, 16), Style(11, 16, True), Style(9, 12)
_BYLINE = Style(11, 15)
_MOST_LINES = 50  # of a paragraph, so that it fits on a page
_TREE_SIZES = (24, 16, 12, 9, 6)
_WASHES = {"good": LIGHT.good_wash, "warning": LIGHT.warning_wash, "dim_text": LIGHT.hover}
_LOOSEST = 0.7  # of a gap, added
_AFTER_A_NAME = re.compile(r"^|(?=”| \()")
_MAIL_WIDTH = 620  # within a word processor's usual margins
# Unicode's locale data gives A4 to every other territory.
_LETTER = {"BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"}


@dataclass(frozen=True)
class Leaf:
    """One page."""

    size: QSizeF
    title: str
    strips: Sequence[tuple[float, Strip]]  # each with its top
    number: str  # empty if there is only one

    def paint(self, painter: QPainter, _: QRectF | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(0, 0, self.size.width(), self.size.height()), colour(LIGHT.card))
        for top, strip in self.strips:
            painter.save()
            painter.translate(_SIDE, top)
            strip.paint(painter)
            painter.restore()
        if self.number:
            foot, right = self.size.height() - _BOTTOM + 16, self.size.width() - _SIDE
            title, left = elide(self.title, _FINE, right / 2), right - width_of(self.number, _FINE)
            draw_line(painter, _SIDE, foot, title, _FINE, LIGHT.dim_text)
            draw_line(painter, left, foot, self.number, _FINE, LIGHT.dim_text)


def write_brief(record: Snapshot, path: Path) -> None:
    write_pages(lay_out_brief(build_brief(record)), path)


def write_rich_text(brief: Brief) -> str:
    """HTML that holds its picture of the tree."""
    start_qt()
    if not brief.comparison.rows:
        return write_html(brief)
    tree = _make_tree(brief, _TREE_SIZES[0], _MAIL_WIDTH)
    return write_html(brief, encode_png(tree, 2), (_MAIL_WIDTH, round(tree.size.height())))


def lay_out_brief(brief: Brief) -> list[Leaf]:
    """With as much of the tree as takes no further page."""
    start_qt()
    paper = find_paper().size(QPageSize.Unit.Inch) * 96
    width, wash = paper.width() - 2 * _SIDE, _WASHES[brief.verdict.tone]
    opening = [*_lay_out_head(brief, width), *_lay_out_sections(brief.opening, width)]
    table = [
        *lay_out_table(brief.comparison, width, wash),
        *_lay_out_text(brief.comparison.note, _FINE, width, LIGHT.dim_text, 5),
    ]
    closing = [*_lay_out_sections(brief.closing, width)]
    above = [*opening, *table, *closing]
    if len(_paginate(above, paper.height())) > 1:  # a long table must not bury the words
        above = [*opening, *closing, *table]
    below = _lay_out_text(brief.assumptions, _FINE, width, LIGHT.dim_text, 10)
    trees = (_make_tree(brief, most, width) for most in _TREE_SIZES if brief.comparison.rows)
    choices = [[_lay_out_tree(each)] for each in trees]
    layouts = (_paginate([*above, *tree, *below], paper.height()) for tree in choices or [[]])
    pages = min(layouts, key=len)
    if len(pages) == 1:
        pages = [_loosen(pages[0], paper.height())]
    return [
        Leaf(paper, brief.title, strips, f"{number} of {len(pages)}" * (len(pages) > 1))
        for number, strips in enumerate(pages, 1)
    ]


def find_paper() -> QPageSize:
    named = os.environ.get("LC_ALL") or os.environ.get("LC_PAPER")  # Qt does not read the second
    territory = QLocale.territoryToCode((QLocale(named) if named else QLocale()).territory())
    sizes = QPageSize.PageSizeId
    return QPageSize(sizes.Letter if territory in _LETTER else sizes.A4)


def _make_tree(brief: Brief, most: int, width: float) -> Tree:
    wanted = [row.id for row in brief.comparison.rows]
    return Tree(brief.graph, wanted, most, brief.verdict.tone == "good", width)


def _paginate(strips: Iterable[Strip], height: float) -> list[list[tuple[float, Strip]]]:
    groups: list[list[Strip]] = []
    for strip in strips:
        if groups and groups[-1][-1].keeps_next:
            groups[-1].append(strip)
        else:
            groups.append([strip])
    pages: list[list[tuple[float, Strip]]] = []
    top = height
    for group in groups:
        if top + sum(each.gap + each.height for each in group) > height - _BOTTOM:
            group[:0] = [group[0].heading] if group[0].heading else []
            pages.append([])
            top = _TOP - group[0].gap
        for strip in group:
            pages[-1].append((top + strip.gap, strip))
            top += strip.gap + strip.height
    return pages


def _loosen(page: list[tuple[float, Strip]], height: float) -> list[tuple[float, Strip]]:
    """Room to spare goes between the parts."""
    gaps = list(accumulate(strip.gap for _, strip in page))
    spare = height - _BOTTOM - page[-1][0] - page[-1][1].height
    more = min(_LOOSEST, spare / gaps[-1])
    return [(top + more * above, strip) for (top, strip), above in zip(page, gaps, strict=True)]


def _lay_out_tree(tree: Tree) -> Strip:
    """A narrow one starts where the sections' text does."""
    indent = _GUTTER * (tree.drawn_width <= tree.width - _GUTTER)
    inset = replace(tree, width=tree.width - indent) if indent else tree

    def paint(painter: QPainter) -> None:
        painter.translate(indent, 0)
        inset.paint(painter)

    return Strip(inset.size.height(), paint, 14, keeps_next=True)


def _lay_out_head(brief: Brief, width: float) -> Iterator[Strip]:
    verdict, dim = brief.verdict, LIGHT.dim_text
    yield from _lay_out_text(brief.title, _TITLE, width, LIGHT.text, 0)
    yield from _lay_out_text(brief.byline, _BYLINE, width, dim, 2)
    yield from _lay_out_text(brief.problem, _BODY, width, dim, 5)
    yield from _lay_out_text(brief.simulation, _LABEL, width, LIGHT.warning, 4)
    ink, room = LIGHT.named(verdict.tone), width - 32
    style = _ANSWER if width_of(verdict.answer, _ANSWER) <= room else _LONG_ANSWER
    parts = [
        *_lay_out_text(verdict.label, _LABEL, room, ink, 9),
        *_lay_out_text(verdict.answer, style, room, LIGHT.text, 0),
        *_lay_out_text(verdict.route, _BYLINE, room, dim, 2),
    ]
    height = sum(each.gap + each.height for each in parts) + 9

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, width, height), colour(_WASHES[verdict.tone]))
        painter.fillRect(QRectF(0, 0, 3, height), colour(ink))
        painter.translate(16, 0)
        for part in parts:
            painter.translate(0, part.gap)
            part.paint(painter)
            painter.translate(0, part.height)

    yield Strip(height, paint, 12)


def _lay_out_sections(sections: Iterable[Section], width: float) -> Iterator[Strip]:
    """Each has its title in the margin."""
    for number, section in enumerate(sections):
        (title,) = _lay_out_text(section.title, _LABEL, _GUTTER - 10, LIGHT.text, 0)
        yield replace(title, height=0, gap=8 if number else 14, keeps_next=True)
        texts = [
            strip
            for at, text in enumerate(section.paragraphs)
            for strip in _lay_out_text(text, _BODY, width, LIGHT.text, 2 if at else 0, _GUTTER)
        ]
        yield from texts
        yield Strip(max(0, title.height - sum(each.height for each in texts)), lambda _: None)


def _lay_out_text(
    text: str, style: Style, width: float, ink: str, gap: float, left: float = 0
) -> list[Strip]:
    """One strip, or none for no text. What is set in from the left is a section's."""
    lines = wrap(text, style, width - left, _MOST_LINES)
    draw = _draw_english if left or text.startswith("“") else draw_line

    def paint(painter: QPainter) -> None:
        for number, line in enumerate(lines):
            draw(painter, left, (number + 0.5) * style.line_height, line, style, ink)

    return [Strip(len(lines) * style.line_height, paint, gap)] if lines else []


def _draw_english(painter: QPainter, x: float, y: float, line: str, style: Style, ink: str) -> None:
    """Left-to-right marks keep a name in Hebrew or Arabic from turning the words around it."""
    painter.setFont(font(style))
    painter.setPen(colour(ink))
    painter.drawText(QPointF(x, y + style.size * 0.36), _AFTER_A_NAME.sub("\u200e", line))
