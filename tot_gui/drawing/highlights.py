"""Rings and tags on top of cards: the selection, a preview, matches, and the lost answer."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tot_gui.drawing.boxes import CARD
from tot_gui.drawing.cards import NARROWEST_CARD, RADIUS, SHORTEST_CARD
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.lettering import LABEL, colour, draw_line, width_of
from tot_gui.drawing.marks import LOST_WORDS, Marks
from tot_gui.thoughts.rules import Ints

_TAG_HEIGHT = 15
_IN_SHORT = {LOST_WORDS: "lost here"}


def paint_highlights(painter: QPainter, frame: Frame, boxes: Ints) -> None:
    scene, marks, scale = frame.scene, frame.marks, frame.print_scale
    if not (marks.pinned or marks.would_be_cut or marks.comes_back or marks.found):
        return
    cards = boxes[scene.boxes.kind[boxes] == CARD]
    before = painter.transform()
    painter.scale(scale, scale)
    tags: list[tuple[QRectF, str, str]] = []
    for box, corners in zip(cards.tolist(), (frame.rects(cards) / scale).tolist(), strict=True):
        thought_id, rect = scene.owner(box).id, QRectF(*corners)
        if highlight := _highlight(marks, thought_id, int(scene.boxes.owner[box])):
            ink, words = frame.palette.named(highlight[0]), highlight[1]
            _ring(
                painter, rect, ink, frame.palette.dim_text if thought_id in marks.selected else ink
            )
            for wording in filter(None, (words, _IN_SHORT.get(words))):
                if place := _place_for_tag(frame, rect, wording, [each[0] for each in tags]):
                    tags.append((place, wording, ink))
                    break
    for place, words, ink in tags:
        _tag(painter, place, words, ink, frame.palette.on_accent)
    painter.setTransform(before)


def _highlight(marks: Marks, thought_id: str, row: int) -> tuple[str, str] | None:
    """A colour's name, and any words."""
    if row in marks.would_be_cut:
        return "danger", "would be cut"
    if row in marks.comes_back:
        return "good", "comes back"
    if thought_id == marks.lost:
        return "warning", LOST_WORDS
    if thought_id in marks.tints:
        return marks.tints[thought_id], ""
    if thought_id in marks.selected:
        return "dim_text", ""
    return ("warning", "") if thought_id in marks.found else None


def _ring(painter: QPainter, rect: QRectF, ink: str, halo: str) -> None:
    radius = min(RADIUS, rect.height() / 2)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(colour(halo, 0.22), 4))
    painter.drawRoundedRect(rect.adjusted(-3, -3, 3, 3), radius + 3, radius + 3)
    painter.setPen(QPen(colour(ink), 2.2))
    painter.drawRoundedRect(rect, radius, radius)


def _place_for_tag(frame: Frame, rect: QRectF, words: str, taken: list[QRectF]) -> QRectF | None:
    """On a card's top edge. A chip has no room there, so next to it, where no box or tag is."""
    tag = QRectF(0, 0, width_of(words, LABEL) + 14, _TAG_HEIGHT)
    tag.moveCenter(rect.center())
    is_card = rect.height() >= SHORTEST_CARD and rect.width() >= NARROWEST_CARD
    if is_card and rect.width() + 6 > tag.width():
        return tag.translated(0, -rect.height() / 2)
    scene, scale = frame.scene, frame.print_scale
    aside, above = (rect.width() + tag.width()) / 2 + 1, (rect.height() + _TAG_HEIGHT) / 2 - 2
    for x, y in ((0, -above), (aside, 0), (0, above), (-aside, 0)):
        place = tag.translated(x, y)
        inner = place.adjusted(0, 2.5, 0, -2.5)  # its edge may lie on an outline
        covered = frame.camera.rect_to_scene(QRectF(inner.topLeft() * scale, inner.size() * scale))
        is_free = not any(scene.rect(box).intersects(covered) for box in scene.boxes_in(covered))
        if is_free and scene.bounds.contains(covered) and not any(map(place.intersects, taken)):
            return place
    return None


def _tag(painter: QPainter, place: QRectF, words: str, fill: str, ink: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(fill))
    painter.drawRoundedRect(place, _TAG_HEIGHT / 2, _TAG_HEIGHT / 2)
    draw_line(painter, place.left() + 7, place.center().y(), words, LABEL, ink)
