"""Among dots, names for the few that matter: the lost answer, the selection and the best path."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tot_gui.drawing import faces
from tot_gui.drawing.boxes import CARD, WAYPOINT
from tot_gui.drawing.camera import SMALLEST_PRINT
from tot_gui.drawing.dots import dot_centres
from tot_gui.drawing.faces import Face, face_of
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.headings import find_band
from tot_gui.drawing.lettering import BODY, LABEL, colour, draw_line, make_pen, width_of
from tot_gui.drawing.marks import LOST_WORDS
from tot_gui.drawing.sizing import MOST_MEASURED
from tot_gui.drawing.wrapping import measure_widest_word, one_line, wrap
from tot_gui.thoughts.rules import Floats, Ints, Mask

_MOST_ON_THE_PATH, _MOST_AMONG_MANY = 24, 15  # in view; a longer path has only its end named
_MOST_SELECTED = 3
_MOST_AVOIDED = 400  # dots; among more, a name has to cover some
_USUAL_TITLE, _LONG_TITLE, _LINE = 104, 170, 15.0
_PADDING, _AIR = 6.0, 3.0
_DOT = 8.0  # pixels around a dot's centre, which hold its ring
_DISTANCES = (12, 26, 42, 64, 92, 126, 170)  # pixels from a dot to its name
_SIDES = [each for each in product((0, 1, -1), (-1, 1, 0)) if any(each)]
_STEPS = np.array([(x, y, far) for far in _DISTANCES for x, y in _SIDES], float)
# What a place costs, against a pixel of distance.
_FOR_A_DOT, _FOR_THE_PATH, _FOR_A_CORNER, _FOR_A_CROSSING = 18, 90, 6, 120
_ALONG = np.linspace(0.1, 0.9, 9)[:, None, None]  # the points of a line that are checked


@dataclass(frozen=True)
class Callout:
    box: int
    face: Face
    remark: str  # beside the score
    lines: tuple[str, ...]
    dot: QPointF
    rect: QRectF  # in pixels


def place_callouts(frame: Frame) -> list[Callout]:
    """From the most telling, each as near its dot as it can be. None covers another, or its dot."""
    scene = frame.scene
    area, band = frame.area.adjusted(2, 2, -2, -frame.covered), find_band(frame)
    area.setTopLeft(band.topRight() if scene.arrangement.top_down else band.bottomLeft())
    edges = scene.best_edges[scene.best_spans.sample(*frame.reach, _MOST_AVOIDED)]
    named = _choose_boxes(frame, edges)
    if not len(named):
        return []
    dots = _locate(frame, named)
    boxes = scene.box_spans.sample(*frame.reach, _MOST_AVOIDED)
    others = _locate(frame, boxes[scene.boxes.kind[boxes] != WAYPOINT])
    start, end = (
        _locate(frame, each[edges]) for each in (scene.boxes.sources, scene.boxes.targets)
    )
    path = (start + (end - start) * _ALONG).reshape(-1, 2)[:: len(edges) // _MOST_ON_THE_PATH + 1]
    taken = np.hstack([dots - _DOT, dots + _DOT])
    corners = np.array([area.left(), area.top(), area.right(), area.bottom()])
    callouts: list[Callout] = []
    for number, (box, dot) in enumerate(zip(named.tolist(), dots, strict=True)):
        if not area.adjusted(-1, -1, 2, frame.covered).contains(*dot.tolist()):
            continue
        face = face_of(scene.standings, int(scene.boxes.owner[box]), frame.marks)
        remark, lines, size = _write_out(face, is_flat=scene.arrangement.top_down)
        centres = dot + _STEPS[:, :2] * (size / 2 + _STEPS[:, 2:])
        low = (centres - size / 2).clip(corners[:2], corners[2:] - size)
        places = np.hstack([low, low + size])
        reach = dot.clip(places[:, :2], places[:, 2:]) - dot
        leaders = dot + reach * _ALONG
        obstacles = np.delete(taken, number, axis=0)
        crossings = _count_within(obstacles, leaders.reshape(-1, 2), axis=0)
        cost = (
            np.hypot(*reach.T)
            + _FOR_A_CORNER * _STEPS[:, :2].all(axis=1)
            + _FOR_A_DOT * _count_within(places, others).clip(max=4)
            + _FOR_THE_PATH * (_count_within(places, path) > 0)
            + _FOR_A_CROSSING * crossings.reshape(len(_ALONG), -1).any(axis=0)
        )
        is_free = _are_free(places, taken) & (low >= corners[:2]).all(axis=1)
        if is_free.any():
            best = int(np.where(is_free, cost, np.inf).argmin())
            taken, path = np.vstack([taken, places[best]]), np.vstack([path, leaders[:, best]])
            rect = QRectF(*places[best, :2].round().tolist(), *size.tolist())
            callouts.append(Callout(box, face, remark, lines, QPointF(*dot.tolist()), rect))
    return callouts


def paint_callouts(painter: QPainter, frame: Frame) -> None:
    callouts, palette = place_callouts(frame), frame.palette
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(make_pen(palette.dim_text, 1, "dotted"))
    for each in callouts:
        x = min(max(each.dot.x(), each.rect.left()), each.rect.right())
        y = min(max(each.dot.y(), each.rect.top()), each.rect.bottom())
        painter.drawLine(each.dot, QPointF(x, y))
    for each in callouts:
        _paint_callout(painter, frame, each)


def _choose_boxes(frame: Frame, edges: Ints) -> Ints:
    scene, marks = frame.scene, frame.marks
    tip = scene.standings.tip.id if marks.can_win else None
    ids = filter(None, (marks.lost, tip, *marks.selected[-_MOST_SELECTED:]))
    boxes = [box for box in map(scene.card, ids) if box is not None]
    most = _MOST_AMONG_MANY if len(scene) > MOST_MEASURED else _MOST_ON_THE_PATH
    if marks.can_win and scene.best_spans.count(*frame.reach) <= most:
        boxes += [*scene.boxes.targets[edges].tolist(), 0]
    chosen = np.array(list(dict.fromkeys(boxes)), np.int64)
    cards: Ints = chosen[scene.boxes.kind[chosen] == CARD]
    return cards


def _locate(frame: Frame, boxes: Ints) -> Floats:
    return np.column_stack(dot_centres(frame, boxes))


def _write_out(face: Face, *, is_flat: bool) -> tuple[str, tuple[str, ...], Floats]:
    """The remark, the title's lines, and the size in pixels that they take.

    A flat one is all on one line, as suits the room between levels that run down the view.
    """
    remark = face.caption if face.state in faces.LEADERS else ""
    remark = LOST_WORDS if face.is_lost else remark
    head = sum(width_of(each, LABEL) + _PADDING for each in (face.score, remark) if each) - _PADDING
    title = one_line(face.title) or face.label
    if is_flat:
        lines = wrap(title, BODY, _LONG_TITLE, 1, whole_words=True) or (face.label,)
        width, rows = width_of(lines[0], BODY) + _PADDING + head, 1
    else:
        room = max(_USUAL_TITLE, head, measure_widest_word(title[:40], BODY) + BODY.size)
        lines = wrap(title, BODY, room, 2, whole_words=True) or (face.label,)
        width, rows = max(head, *(width_of(line, BODY) for line in lines)), len(lines) + (head > 0)
    return remark, lines, np.array([width + 2 * _PADDING, rows * _LINE + _PADDING]) * SMALLEST_PRINT


def _count_within(rects: Floats, points: Floats, axis: int = 1) -> Ints:
    """For each rectangle, the points in or beside it. With `axis` 0, the other way round."""
    (left, top, right, bottom), (x, y) = rects.T[:, :, None], points.T
    inside = (left - _AIR < x) & (x < right + _AIR) & (top - _AIR < y) & (y < bottom + _AIR)
    counts: Ints = inside.sum(axis=axis)
    return counts


def _are_free(places: Floats, taken: Floats) -> Mask:
    left, top, right, bottom = places.T[:, :, None]
    meets = (left - _AIR < taken[:, 2]) & (taken[:, 0] < right + _AIR)
    meets &= (top - _AIR < taken[:, 3]) & (taken[:, 1] < bottom + _AIR)
    is_free: Mask = np.count_nonzero(meets, axis=1) == 0
    return is_free


def _paint_callout(painter: QPainter, frame: Frame, callout: Callout) -> None:
    face, palette, before = callout.face, frame.palette, painter.transform()
    ink = "accent" if face.is_best else "dim_text"
    ink = face.state.ink if face.state in faces.LEADERS else ink
    ink = palette.named("warning" if face.is_lost else ink)
    painter.translate(callout.rect.topLeft())
    painter.scale(SMALLEST_PRINT, SMALLEST_PRINT)
    painter.setPen(make_pen(ink, 1.6 if callout.remark else 1))
    painter.setBrush(colour(palette.card))
    painter.drawRoundedRect(QRectF(QPointF(), callout.rect.size() / SMALLEST_PRINT), 5, 5)
    left, middle = _PADDING, (_PADDING + _LINE) / 2
    for line in callout.lines:
        draw_line(painter, left, middle, line, BODY, palette.text)
        if frame.scene.arrangement.top_down:
            left += width_of(line, BODY) + _PADDING
        else:
            middle += _LINE
    for words in filter(None, (face.score, callout.remark)):
        draw_line(painter, left, middle, words, LABEL, ink)
        left += width_of(words, LABEL) + _PADDING
    painter.setTransform(before)
