"""The far view. Dots too close to tell apart become one bar, so the work is bounded by pixels."""

import math
from itertools import islice

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tot_gui.drawing.arrays import Floats, Ints, Mask
from tot_gui.drawing.boxes import CARD, WAYPOINT
from tot_gui.drawing.columns import DEAD_END
from tot_gui.drawing.culling import Spans
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.lettering import colour
from tot_gui.drawing.scene import Scene

_CLOSEST_DOTS = 3.5  # pixels; up to twice this, as the tiers are powers of two
_CLOSEST_LEVELS = 3.0
_MOST_ROUND_DOTS = 700
_MOST_EDGES = 1200
_MOST_RINGS = 300


def paint_dots(painter: QPainter, frame: Frame) -> None:
    scene, palette = frame.scene, frame.palette
    levels, low, high = frame.reach
    along_scale, across_scale = frame.scales
    pitch = along_scale * float(scene.level_end[-1]) / len(scene.level_end)
    stride = math.ceil(_CLOSEST_LEVELS / pitch)
    levels = levels[levels % stride == 0]
    size = min(max(min(pitch * 0.7, scene.usual_size[1] * across_scale), 3.0), 9.0)
    if stride == 1:
        _paint_edges(painter, frame)
    tier = math.ceil(math.log2(_CLOSEST_DOTS / across_scale))
    inks = {"all": palette.line, "live": palette.dim_text, "dead": palette.danger}
    for group, ink in inks.items():
        runs = _runs(scene, group, tier)
        found = runs.within(levels, low, high)
        along = _middles(scene, runs.level[found])
        start = frame.pixels(along, runs.low[found].clip(low, high))
        end = frame.pixels(along, runs.high[found].clip(low, high))
        _draw_bars(painter, start, end, size * (0.7 if group == "all" else 1), ink)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_best_path(painter, frame, size)
    _paint_marks(painter, frame, size)


def _middles(scene: Scene, levels: Ints) -> Floats:
    return (scene.level_start[levels] + scene.level_end[levels]) / 2


def dot_centres(frame: Frame, boxes: Ints) -> tuple[Floats, Floats]:
    scene = frame.scene
    return frame.pixels(_middles(scene, scene.boxes.level[boxes]), scene.across[boxes])


def _members(scene: Scene, group: str) -> Mask:
    if group == "all":
        return np.not_equal(scene.boxes.kind, WAYPOINT)
    rows = scene.columns.is_live if group == "live" else scene.columns.having(DEAD_END)
    return rows[scene.boxes.owner] & np.equal(scene.boxes.kind, CARD)


def _runs(scene: Scene, group: str, tier: int) -> Spans:
    """A group's boxes, with neighbours less than 2 ** tier apart joined."""
    if group not in scene.cache:
        members = _members(scene, group)
        across = scene.across[members]
        scene.cache[group] = Spans(scene.boxes.level[members], across, across)
    every = scene.cache[group]
    if (group, tier) not in scene.cache and len(every.level):
        breaks = np.flatnonzero((np.diff(every.low) > 2.0**tier) | (np.diff(every.level) > 0))
        first, last = np.append(0, breaks + 1), np.append(breaks, -1)
        scene.cache[group, tier] = Spans(every.level[first], every.low[first], every.low[last])
    return scene.cache.get((group, tier), every)


def _draw_bars(
    painter: QPainter,
    start: tuple[Floats, Floats],
    end: tuple[Floats, Floats],
    size: float,
    ink: str,
) -> None:
    corner = [each - size / 2 for each in start]
    rects = np.column_stack([*corner, end[0] - start[0] + size, end[1] - start[1] + size])
    is_round = len(rects) <= _MOST_ROUND_DOTS and size > 3
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_round)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink))
    if is_round:
        for rect in rects.tolist():
            painter.drawRoundedRect(QRectF(*rect), size / 2, size / 2)
    elif len(rects):
        bars = _primitives(QRectF, rects)  # owns the memory that Qt reads
        painter.drawRects(*bars.drawargs())


def _primitives(kind: type, values: Floats) -> PrimitiveArray:
    array = PrimitiveArray(kind, 4)
    array.resize(len(values))
    array.ndarray()[:] = values
    return array


def _draw_edges(painter: QPainter, frame: Frame, edges: Ints, pen: QPen) -> None:
    if len(edges):
        boxes = frame.scene.boxes
        ends = (
            *dot_centres(frame, boxes.sources[edges]),
            *dot_centres(frame, boxes.targets[edges]),
        )
        lines = _primitives(QLineF, np.column_stack(ends))
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())


def _paint_edges(painter: QPainter, frame: Frame) -> None:
    edges = frame.scene.edge_spans.sample(*frame.reach, _MOST_EDGES)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _draw_edges(painter, frame, edges, QPen(colour(frame.palette.line, 0.7), 0))


def _paint_best_path(painter: QPainter, frame: Frame, size: float) -> None:
    scene, ink = frame.scene, frame.palette.accent
    edges = scene.best_edges
    levels, low, high = frame.reach
    if "best" not in scene.cache:
        spans = scene.edge_spans
        scene.cache["best"] = Spans(spans.level[edges], spans.low[edges], spans.high[edges])
    edges = edges[scene.cache["best"].sample(levels, low, high, _MOST_EDGES)]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(edges) < 100)
    _draw_edges(painter, frame, edges, QPen(colour(ink), 2))
    centres = dot_centres(
        frame, np.append(scene.boxes.targets[edges], scene.boxes.sources[edges[:1]])
    )
    _draw_bars(painter, centres, centres, size, ink)


def _paint_marks(painter: QPainter, frame: Frame, size: float) -> None:
    scene, marks, palette = frame.scene, frame.marks, frame.palette
    winner = scene.columns.winner
    ringed = [
        (palette.warning, marks.found),
        (palette.warning, marks.bookmarked),
        (palette.warning, [marks.lost] if marks.lost else []),
        (palette.danger, marks.would_be_cut),
        (palette.good, marks.comes_back),
        *((palette.named(name), [thought_id]) for thought_id, name in marks.tints.items()),
        (palette.good, [winner.id] if winner else []),
        (palette.text, marks.selected),
    ]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for ink, thought_ids in ringed:
        painter.setPen(QPen(colour(ink), 2))
        cards = map(scene.card, islice(thought_ids, _MOST_RINGS))
        x, y = dot_centres(frame, np.array([box for box in cards if box is not None], np.int64))
        for centre in map(QPointF, x.tolist(), y.tolist()):
            painter.drawEllipse(centre, size / 2 + 3, size / 2 + 3)
