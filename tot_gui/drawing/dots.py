"""The far view. Dots too close to tell apart become one bar, so the work is bounded by pixels."""

import math
from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tot_gui.drawing.batches import draw_lines, draw_rects
from tot_gui.drawing.boxes import CARD, WAYPOINT
from tot_gui.drawing.culling import Spans
from tot_gui.drawing.faces import find_winners_sign
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.lettering import colour
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.shading import STEPS, Shading, shade
from tot_gui.thoughts.columns import DEAD_END, FAILED
from tot_gui.thoughts.rules import Floats, Ints

_CLOSEST_DOTS = 5.0  # pixels; up to twice this, as the tiers are powers of two
_CLOSEST_LEVELS = 3.0
_MOST_JOINED_A_FRAME = 12_000
_MOST_ROUND_DOTS = 700
_MOST_EDGES = 1200
_MOST_HURRIED_EDGES = 300
_MOST_RINGS = 80  # of one colour; more than that are coloured dots

_Group = str | tuple[Shading, int]  # the dots of one colour


def paint_dots(painter: QPainter, frame: Frame) -> None:
    scene, palette = frame.scene, frame.palette
    levels, low, high = frame.reach
    along_scale, across_scale = frame.scales
    pitch = along_scale * scene.pitch
    stride = math.ceil(_CLOSEST_LEVELS / pitch)
    levels = levels[levels % stride == 0]
    size = min(max(min(pitch * 0.7, scene.usual_size[1] * across_scale), 3.0), 9.0)
    if stride == 1:
        _paint_edges(painter, frame)
    tier = math.ceil(math.log2(_CLOSEST_DOTS / across_scale))
    inks: dict[_Group, str] = {"all": palette.line, "live": palette.faint_text}
    if shading := frame.marks.shading:
        inks |= {(shading, n): shade(palette, n, behind_text=False) for n in range(STEPS)}
    inks["dead"] = palette.danger
    is_crowded = scene.box_spans.count(levels, low, high) > _MOST_JOINED_A_FRAME
    in_view = None if is_crowded else scene.box_spans.within(levels, low, high)
    for group, ink in inks.items():
        if in_view is None:
            level, first, last = _remembered_runs(scene, group, tier, (levels, low, high))
        else:
            level, first, last = _joined(scene, group, tier, in_view)
        if not len(level):
            continue
        along = _middles(scene, level)
        start, end = (frame.pixels(along, each.clip(low, high)) for each in (first, last))
        _draw_bars(painter, frame, start, end, size * (0.7 if group == "all" else 1), ink)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if frame.marks.can_win:
        _paint_best_path(painter, frame, size)
    _paint_marks(painter, frame, size)


def _middles(scene: Scene, levels: Ints) -> Floats:
    return (scene.level_start[levels] + scene.level_end[levels]) / 2


def dot_centres(frame: Frame, boxes: Ints) -> tuple[Floats, Floats]:
    scene = frame.scene
    return frame.pixels(_middles(scene, scene.boxes.level[boxes]), scene.across[boxes])


def _remembered_runs(
    scene: Scene, group: _Group, tier: int, reach: tuple[Ints, float, float]
) -> tuple[Ints, Floats, Floats]:
    if (group, tier) not in scene.cache:
        scene.cache[group, tier] = Spans(*_joined(scene, group, tier, slice(None)))
    runs = scene.cache[group, tier]
    found = runs.within(*reach)
    return runs.level[found], runs.low[found], runs.high[found]


def _joined(
    scene: Scene, group: _Group, tier: int, among: Ints | slice
) -> tuple[Ints, Floats, Floats]:
    """A group's boxes, with neighbours less than 2 ** tier apart joined: level, start and end."""
    kind, owner = scene.boxes.kind[among], scene.boxes.owner[among]
    if isinstance(group, tuple):
        members = (group[0].steps(owner) == group[1]) & (kind == CARD)
    elif group == "all":
        members = kind != WAYPOINT
    elif group == "live":
        members = scene.columns.is_live[owner] & (kind == CARD)
    else:
        members = (scene.columns.flags[owner] & (DEAD_END | FAILED) != 0) & (kind == CARD)
    level, across = scene.boxes.level[among][members], scene.across[among][members]
    is_edge = np.ones(len(level) + 1, bool)
    is_edge[1:-1] = (across[1:] - across[:-1] > 2.0**tier) | (level[1:] != level[:-1])
    edges = np.flatnonzero(is_edge)
    return level[edges[:-1]], across[edges[:-1]], across[edges[1:] - 1]


def _draw_bars(
    painter: QPainter,
    frame: Frame,
    start: tuple[Floats, Floats],
    end: tuple[Floats, Floats],
    size: float,
    ink: str,
) -> None:
    corner = [each - size / 2 for each in start]
    rects = np.column_stack([*corner, end[0] - start[0] + size, end[1] - start[1] + size])
    is_round = len(rects) <= _MOST_ROUND_DOTS and size > 3 and not frame.is_hurried
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_round)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink))
    if is_round:
        for rect in rects.tolist():
            painter.drawRoundedRect(QRectF(*rect), size / 2, size / 2)
    else:
        draw_rects(painter, rects)


def _draw_edges(painter: QPainter, frame: Frame, edges: Ints, pen: QPen) -> None:
    boxes = frame.scene.boxes
    starts, ends = (dot_centres(frame, each[edges]) for each in (boxes.sources, boxes.targets))
    painter.setPen(pen)
    draw_lines(painter, np.column_stack([*starts, *ends]))


def _paint_edges(painter: QPainter, frame: Frame) -> None:
    most = _MOST_HURRIED_EDGES if frame.is_hurried else _MOST_EDGES
    edges = frame.scene.edge_spans.sample(*frame.reach, most)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not frame.is_hurried)
    _draw_edges(painter, frame, edges, QPen(colour(frame.palette.line, 0.7), 0))


def _paint_best_path(painter: QPainter, frame: Frame, size: float) -> None:
    scene, ink = frame.scene, frame.palette.accent
    edges = scene.best_edges[scene.best_spans.sample(*frame.reach, _MOST_EDGES)]
    is_fine = len(edges) < 100 and not frame.is_hurried
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_fine)
    _draw_edges(painter, frame, edges, QPen(colour(ink), 2 if is_fine else 0))
    centres = dot_centres(
        frame, np.append(scene.boxes.targets[edges], scene.boxes.sources[edges[:1]])
    )
    _draw_bars(painter, frame, centres, centres, size, ink)


def _paint_marks(painter: QPainter, frame: Frame, size: float) -> None:
    scene, marks, palette = frame.scene, frame.marks, frame.palette
    winner = scene.standings.winner if marks.can_win else None
    ringed: list[tuple[str, Collection[str | int]]] = [
        (palette.warning, marks.found),
        (palette.warning, marks.bookmarked),
        (palette.warning, [marks.lost] if marks.lost else []),
        (palette.danger, marks.would_be_cut),
        (palette.good, marks.comes_back),
        *((palette.named(name), [thought_id]) for thought_id, name in marks.tints.items()),
        (
            palette.named(find_winners_sign(scene.standings, marks).ink),
            [winner.id] if winner else [],
        ),
        (palette.dim_text, marks.selected),
    ]
    for ink, members in (each for each in ringed if each[1]):
        spans = _spans_of(scene, frozenset(members))
        found = spans.within(*frame.reach)
        x, y = frame.pixels(_middles(scene, spans.level[found]), spans.low[found])
        if len(found) > _MOST_RINGS:
            _draw_bars(painter, frame, (x, y), (x, y), size, ink)
            continue
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(colour(ink), 2))
        for centre in map(QPointF, x.tolist(), y.tolist()):
            painter.drawEllipse(centre, size / 2 + 3, size / 2 + 3)


def _spans_of(scene: Scene, members: frozenset[str | int]) -> Spans:
    """Of thoughts given by id or by row. Marks can be ahead of the scene that is drawn."""
    if members not in scene.cache:
        graph = scene.graph
        rows = np.array(
            [
                each if isinstance(each, int) else graph.position(each)
                for each in members
                if isinstance(each, int) or each in graph
            ],
            np.int64,
        )
        boxes = np.sort(scene.card_of[rows[rows < len(graph)]])
        boxes = boxes[boxes >= 0]
        across = scene.across[boxes]
        scene.cache[members] = Spans(scene.boxes.level[boxes], across, across)
    return scene.cache[members]
