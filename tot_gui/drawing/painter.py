"""The one painter, behind the canvas and every exported image."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from tot_gui.drawing.boxes import CARD, FOLDED_STUB, PLACEHOLDER, PRUNED_STUB, WAYPOINT
from tot_gui.drawing.cards import CardPainter
from tot_gui.drawing.dots import paint_dots
from tot_gui.drawing.edges import paint_edges
from tot_gui.drawing.faces import face_of
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.lettering import colour

_MOST_BLOCKS = 400


def paint_graph(painter: QPainter, frame: Frame) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if frame.shows_dots:
        paint_dots(painter, frame)
    else:
        paint_edges(painter, frame)
        _paint_boxes(painter, frame)


def paint_miniature(painter: QPainter, frame: Frame) -> None:
    """For a map: each card as a plain block, or as a dot when there are too many."""
    scene, marks, palette = frame.scene, frame.marks, frame.palette
    if len(scene) > _MOST_BLOCKS:
        paint_dots(painter, frame)
        return
    columns = scene.columns
    for box in np.flatnonzero(scene.boxes.kind != WAYPOINT).tolist():
        row, thought_id = scene.boxes.owner[box], scene.owner(box).id
        ink = palette.border
        if scene.boxes.kind[box] == CARD:
            if thought_id == marks.lost or thought_id in marks.found:
                ink = palette.warning
            elif thought_id in marks.selected:
                ink = palette.text
            elif columns.on_best_path[row]:
                ink = palette.accent
            elif columns.is_live[row]:
                ink = palette.faint_text
        painter.fillRect(frame.camera.rect_to_pixels(scene.rect(box)), colour(ink))


def _paint_boxes(painter: QPainter, frame: Frame) -> None:
    scene, scale = frame.scene, frame.print_scale
    cards = CardPainter(painter, frame.palette)
    before = painter.transform()
    painter.scale(scale, scale)
    for box in scene.box_spans.within(*frame.reach).tolist():
        seen = frame.camera.rect_to_pixels(scene.rect(box))
        rect = QRectF(seen.topLeft() / scale, seen.size() / scale)
        if scene.opacity is not None:
            painter.setOpacity(scene.opacity[box])
        kind, row = scene.boxes.kind[box], int(scene.boxes.owner[box])
        if kind == CARD:
            _paint_card(cards, frame, rect, row)
        elif kind == PRUNED_STUB:
            cards.stub(rect, f"+{scene.shown.pruned[row]:,} pruned")
        elif kind == FOLDED_STUB:
            cards.stub(rect, f"+{scene.shown.folded[row]:,} folded")
        elif kind == PLACEHOLDER:
            cards.placeholder(rect, frame.marks.progress or "Thinking…")
    painter.setOpacity(1)
    painter.setTransform(before)


def _paint_card(cards: CardPainter, frame: Frame, rect: QRectF, row: int) -> None:
    marks, palette = frame.marks, frame.palette
    face = face_of(frame.scene.columns, row, marks)
    cards.card(rect, face, frame.lit is not None and bool(frame.lit[row]))
    thought_id = face.thought.id
    if thought_id in marks.would_be_cut:
        cards.tag(rect, "would be cut", palette.danger)
    elif thought_id in marks.comes_back:
        cards.tag(rect, "comes back", palette.good)
    elif thought_id == marks.lost:
        ink = palette.accent if thought_id in marks.selected else palette.warning
        cards.tag(rect, "right answer lost here", ink)
    elif thought_id in marks.selected:
        cards.ring(rect, palette.accent)
    elif thought_id in marks.tints:
        cards.ring(rect, palette.named(marks.tints[thought_id]))
    elif thought_id in marks.found:
        cards.ring(rect, palette.warning)
