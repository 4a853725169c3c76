"""Paints one box. Given less room a card says less, down to its title and score."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tot_gui.drawing import faces
from tot_gui.drawing.faces import TRAIL_INK, Face
from tot_gui.drawing.icons import draw_icon
from tot_gui.drawing.lettering import (
    BODY,
    LABEL,
    SCORE,
    SMALL,
    Style,
    colour,
    draw_line,
    make_pen,
    reads_right_to_left,
    width_of,
)
from tot_gui.drawing.palette import Palette
from tot_gui.drawing.shading import shade
from tot_gui.drawing.sizing import (
    CHIP_EDGES,
    CHIP_LINE,
    CHIP_PADDING,
    FOOTER,
    HEADER,
    PADDING,
    fit_title,
)
from tot_gui.drawing.wrapping import elide, one_line, shorten_label, wrap

RADIUS = 8.0
_ICON = 14.0
_SHORTEST_LABEL = 44.0
_SHORTEST_STUB = 6.0
NARROWEST_CARD = 130.0
_NARROWEST_WITH_SIGN = 160.0  # of a chip whose outline tells its state
_TOLD_BY_OUTLINE = (faces.PROBLEM, faces.OPEN, faces.EXPANDED, faces.PRUNED, faces.MUTED)
_SHORTEST_BAR = 20.0
SHORTEST_CARD = HEADER + BODY.line_height + FOOTER - 1
_NO_PEN = QPen(Qt.PenStyle.NoPen)


@dataclass(frozen=True)
class CardPainter:
    painter: QPainter
    palette: Palette

    def card(self, rect: QRectF, face: Face, is_lit: bool) -> None:
        is_whole = rect.height() >= SHORTEST_CARD and rect.width() >= NARROWEST_CARD
        self._plate(rect, face, is_lit, has_shadow=is_whole)
        if not is_whole:
            self._chip(rect, face)
            return
        inner = rect.adjusted(PADDING, HEADER, -PADDING, -FOOTER)
        self._header(inner.left(), inner.right(), rect.top() + 16, face)
        has_one_line = inner.height() < 2 * BODY.line_height - 1 and not face.visits
        if has_one_line and width_of(one_line(face.title), BODY) > inner.width():
            self._body(inner.adjusted(0, 0, 0, FOOTER - 2), face)  # words say more than the bar
            return
        self._body(inner, face)
        right = self._visits(inner.left(), inner.right(), rect.bottom() - 10, face)
        if face.score and right - inner.left() >= _SHORTEST_BAR:
            self._bar(QRectF(inner.left(), rect.bottom() - 11.5, right - inner.left(), 3.5), face)

    def stub(self, rect: QRectF, text: str) -> None:
        has_words = rect.height() >= _SHORTEST_STUB
        if not has_words or rect.height() >= SMALL.size:  # else the outline would cross them
            self._rounded(rect, self.palette.hover, make_pen(self.palette.line, 1, "dashed"), 14)
        if has_words:
            line = text if width_of(text, LABEL) <= rect.width() - 8 else text.split()[0]
            left = rect.center().x() - width_of(line, LABEL) / 2
            if left >= rect.left():
                draw_line(self.painter, left, rect.center().y(), line, LABEL, self.palette.dim_text)

    def placeholder(self, rect: QRectF, progress: str) -> None:
        palette = self.palette
        self._rounded(rect, palette.hover, make_pen(palette.faint_text, 1, "dashed"))
        left, middle = rect.left() + PADDING, rect.top() + min(16, rect.height() / 2)
        room = rect.width() - 2 * PADDING
        line = elide(progress, LABEL, room, whole_words=True)
        draw_line(self.painter, left, middle, line, LABEL, palette.dim_text)
        if rect.height() >= SHORTEST_CARD:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(colour(palette.faint_text, 0.2))
            for top, share in ((HEADER + 3, 1.0), (HEADER + 15, 0.6)):
                self.painter.drawRoundedRect(QRectF(left, rect.top() + top, room * share, 7), 3, 3)

    def _plate(self, rect: QRectF, face: Face, is_lit: bool, *, has_shadow: bool) -> None:
        palette = self.palette
        fill, ink, weight = palette.card if face.is_live else palette.canvas, palette.line, 1.0
        if face.state is faces.WINNER:
            fill, ink, weight = palette.good_wash, palette.good, 2.0
        elif face.state is faces.WRONG:
            ink, weight = palette.danger, 2.0
        elif face.state in (faces.DEAD_END, faces.CRASHED):
            fill, ink = palette.danger_wash, palette.danger
        elif face.is_best:
            fill, ink, weight = palette.accent_wash, palette.accent, 1.6
        elif is_lit:
            fill, ink = palette.hover, palette.faint_text
        if face.shade >= 0:
            fill = shade(palette, face.shade)
        if has_shadow and face.is_live and not palette.is_dark:
            self._rounded(rect.translated(0, 2), palette.border, _NO_PEN)
        self._rounded(rect, fill, make_pen(ink, weight, face.state.outline))

    def _header(self, left: float, right: float, middle: float, face: Face) -> None:
        """The score, then as much as fits of the state, badges, label and caption."""
        if width_of(face.score, SCORE) <= right - left:
            right = self._score(right, middle, face, SCORE)
        if right - left < _ICON - 3:
            return
        left = self._sign(left - 1, middle, face.state, face.ink) + 4
        for badge in reversed(face.badges):
            if right - left > 2 * _ICON:
                right = self._sign(right - _ICON, middle, badge, badge.ink) - _ICON - 3
        # A long label gives way to the caption.
        room = right - left - (width_of(face.caption, SMALL) + 8 if face.caption else 0)
        room = min(max(room, _SHORTEST_LABEL), right - left)
        if label := shorten_label(face.label, LABEL, room):
            draw_line(self.painter, left, middle, label, LABEL, self.palette.dim_text)
            left += width_of(label, LABEL) + 7
        if caption := elide(face.caption, SMALL, (right - left) // 1, whole_words=True):
            ink = self.palette.warning if face.state is faces.PRUNED else self._ink(face.state)
            draw_line(self.painter, left, middle, caption, SMALL, ink)

    def _body(self, area: QRectF, face: Face) -> None:
        """The title comes first, but leaves a line to the subtitle where there are two to share."""
        palette = self.palette
        width, height = round(area.width()), area.height() + 0.5
        room = height - (SMALL.line_height if face.subtitle else 0)
        most = max(1, int(room // BODY.line_height))
        lines = wrap(face.title, BODY, width, most, whole_words=True)
        self._lines(area, lines, BODY, self._title_ink(face))
        if face.subtitle:
            used = max(1, len(lines)) * BODY.line_height
            most = int((height - used) // SMALL.line_height)
            lines = wrap(face.subtitle, SMALL, width, most, whole_words=True)
            self._lines(area.adjusted(0, used, 0, 0), lines, SMALL, palette.dim_text)

    def _lines(self, area: QRectF, lines: tuple[str, ...], style: Style, ink: str) -> None:
        is_mirrored = bool(lines) and reads_right_to_left(lines[0])
        for number, line in enumerate(lines):
            left = area.right() - width_of(line, style) if is_mirrored else area.left()
            middle = area.top() + (number + 0.5) * style.line_height
            draw_line(self.painter, left, middle, line, style, ink)

    def _chip(self, rect: QRectF, face: Face) -> None:
        left, right = rect.left() + CHIP_PADDING, rect.right() - CHIP_PADDING
        middle, rows = rect.center().y(), int((rect.height() - CHIP_EDGES + 0.01) // CHIP_LINE)
        if rect.height() < BODY.size:
            return
        if rows < 2:
            self._one_line(left, right, middle, face)
            return
        lines, style = fit_title(face.title, right - left, rows - 1)
        middle -= len(lines) * CHIP_LINE / 2
        self._header(left + 1, right, middle, face)
        for line in lines:
            middle += CHIP_LINE
            draw_line(self.painter, left, middle, line, style, self._title_ink(face))

    def _one_line(self, left: float, right: float, middle: float, face: Face) -> None:
        is_narrow = _SHORTEST_LABEL < right - left < _NARROWEST_WITH_SIGN
        if width_of(face.score, LABEL) <= right - left:
            right = self._score(right, middle, face, LABEL)
        room, sign = right - left, _ICON + 4
        # A whole word says more than a sign that the outline repeats.
        is_bare = is_narrow and face.state in _TOLD_BY_OUTLINE
        is_bare = is_bare and width_of(one_line(face.title), BODY) > room - sign
        lines, style = fit_title(face.title, room if is_bare else room - sign, 1)
        if not (is_bare and lines) and room >= _ICON:
            left = self._sign(left, middle, face.state, face.ink) + 4
        if not lines:
            lines, style = (shorten_label(face.label, LABEL, room - sign),), LABEL
        draw_line(self.painter, left, middle, lines[0], style, self._title_ink(face))

    def _title_ink(self, face: Face) -> str:
        return self.palette.text if face.is_live or face.is_lost else self.palette.dim_text

    def _score(self, right: float, middle: float, face: Face, style: Style) -> float:
        """Returns where the room to its left ends."""
        if not face.score:
            return right
        left = right - width_of(face.score, style)
        ink = self._score_ink(face, self.palette.text)
        draw_line(self.painter, left, middle, face.score, style, ink)
        return left - 5

    def _visits(self, left: float, right: float, middle: float, face: Face) -> float:
        """Returns where the room to its left ends."""
        if not face.visits:
            return right
        style, ink = (LABEL, TRAIL_INK) if face.is_on_trail else (SMALL, "dim_text")
        fits = width_of(face.visits, style) <= right - left
        words = face.visits if fits else face.visits.replace("value ", "")
        line = elide(words, style, right - left, whole_words=True)
        start = right - width_of(line, style)
        draw_line(self.painter, start, middle, line, style, self.palette.named(ink))
        return start - 7

    def _bar(self, track: QRectF, face: Face) -> None:
        self._rounded(track, self.palette.border, _NO_PEN)
        if face.fraction:
            track.setWidth(max(track.height(), track.width() * face.fraction))
            ink = self._score_ink(face, self.palette.faint_text)
            self._rounded(track, ink if face.is_live else self.palette.line, _NO_PEN)

    def _score_ink(self, face: Face, usual: str) -> str:
        if face.state in (faces.WINNER, faces.WRONG):
            return self._ink(face.state)
        if not face.is_live:
            return self.palette.dim_text
        return self.palette.accent if face.is_best else usual

    def _sign(self, left: float, middle: float, sign: faces.Sign, ink: str) -> float:
        square = QRectF(left, middle - _ICON / 2, _ICON, _ICON)
        draw_icon(self.painter, sign.icon, square, self.palette.named(ink))
        return left + _ICON

    def _ink(self, sign: faces.Sign) -> str:
        return self.palette.named(sign.ink)

    def _rounded(self, rect: QRectF, fill: str | None, pen: QPen, radius: float = RADIUS) -> None:
        self.painter.setPen(pen)
        self.painter.setBrush(colour(fill) if fill else Qt.BrushStyle.NoBrush)
        radius = min(radius, rect.height() / 2)
        self.painter.drawRoundedRect(rect, radius, radius)
