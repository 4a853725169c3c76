"""The one painter, behind the canvas and every exported image."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tot_gui.drawing.boxes import CARD, FOLDED_STUB, PLACEHOLDER, PRUNED_STUB, WAYPOINT
from tot_gui.drawing.callouts import paint_callouts
from tot_gui.drawing.cards import CardPainter
from tot_gui.drawing.dots import paint_dots
from tot_gui.drawing.edges import paint_edges, sketch_edges
from tot_gui.drawing.faces import face_of
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.highlights import paint_highlights
from tot_gui.drawing.lettering import colour
from tot_gui.drawing.sprites import Sprites

_MOST_BLOCKS = 400


def paint_graph(painter: QPainter, frame: Frame, sprites: Sprites | None = None) -> None:
    """`sprites` are for the screen only, as they turn text into pixels."""
    if frame.shows_dots:
        paint_dots(painter, frame)
        if not frame.is_hurried:
            paint_callouts(painter, frame)
        return
    scene, boxes = frame.scene, frame.boxes
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not frame.is_hurried)
    if sprites:
        sprites.paint(painter, frame)
    (sketch_edges if frame.is_hurried else paint_edges)(painter, frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if not sprites:
        for box, rect in zip(boxes.tolist(), frame.rects(boxes).tolist(), strict=True):
            painter.setOpacity(1 if scene.opacity is None else scene.opacity[box])
            paint_box(painter, frame, box, QRectF(*rect))
        painter.setOpacity(1)
    paint_highlights(painter, frame, boxes)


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
            elif marks.can_win and scene.standings.on_best_path[row]:
                ink = palette.accent
            elif columns.is_live[row]:
                ink = palette.faint_text
        painter.fillRect(frame.camera.rect_to_pixels(scene.rect(box)), colour(ink))


def paint_box(painter: QPainter, frame: Frame, box: int, pixels: QRectF) -> None:
    scene, scale = frame.scene, frame.print_scale
    cards, before = CardPainter(painter, frame.palette), painter.transform()
    painter.translate(pixels.topLeft())
    painter.scale(scale, scale)
    rect = QRectF(QPointF(), pixels.size() / scale)
    kind, row = scene.boxes.kind[box], int(scene.boxes.owner[box])
    if kind == CARD:
        is_lit = frame.lit is not None and bool(frame.lit[row])
        face = face_of(scene.standings, row, frame.marks, scene.arrangement.full_text)
        cards.card(rect, face, is_lit)
    elif kind == PRUNED_STUB:
        cards.stub(rect, f"+{scene.shown.pruned[row]:,} pruned")
    elif kind == FOLDED_STUB:
        cards.stub(rect, f"+{scene.shown.folded[row]:,} folded")
    elif kind == PLACEHOLDER:
        cards.placeholder(rect, frame.marks.progress or "Thinking…")
    painter.setTransform(before)
