"""Paints the edges between cards. They bend only between levels, where there are no cards."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from tot_gui.drawing.batches import draw_lines
from tot_gui.drawing.boxes import CARD, PLACEHOLDER, WAYPOINT
from tot_gui.drawing.faces import TRAIL_INK
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.icons import draw_icon
from tot_gui.drawing.lettering import colour
from tot_gui.drawing.palette import Palette
from tot_gui.drawing.scene import Scene
from tot_gui.thoughts.rules import Floats, Ints
from tot_gui.thoughts.thought import Thought

_FAR = 4000  # pixels beyond the view; dashing a longer curve would only waste time
_MOST_SKETCHED = 250
_MOST_BOUND_ELSEWHERE = 200
# From an edge's five points to its start and six places on its Bézier curve.
_CURVE = np.array(
    [
        [1, 0, 0, 0, 0],
        *(
            [0, (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]
            for t in (0, 0.12, 0.3, 0.7, 0.88, 1)
        ),
    ]
)


@dataclass(frozen=True, order=True)
class Stroke:
    weight: float
    ink: str
    is_dotted: bool = False
    sign: str = ""  # an icon that sits on the edge
    opacity: float = 1.0


FAINT = Stroke(1.0, "line")
PLAIN = Stroke(1.4, "faint_text")
BEST = Stroke(3.0, "accent")
MERGE = Stroke(1.8, "merge", sign="rhombus")
REFINEMENT = Stroke(1.8, "warning", sign="autorenew")
INFERRED = replace(PLAIN, is_dotted=True)
VISITED = Stroke(5.0, "faint_text")
TRAIL = Stroke(13.0, TRAIL_INK, opacity=0.25)
_THICKEST = 8.0  # the edge with the most visits, once it has this many:
_FEWEST_FOR_THICKEST = 10
SKIP = replace(PLAIN, sign="dots-horizontal")
_GLOW = Stroke(7.0, "faint_text", opacity=0.2)


def paint_edges(painter: QPainter, frame: Frame) -> None:
    scene, boxes = frame.scene, frame.scene.boxes
    edges = edges_to_paint(frame)
    is_lit = np.zeros(len(scene.columns), bool) if frame.lit is None else frame.lit
    trail = scene.standings.trail
    curves: dict[Stroke, list[QPainterPath]] = defaultdict(list)
    for target, curve in zip(boxes.targets[edges].tolist(), routes(frame, edges), strict=True):
        curves[_stroke(frame, target)].append(curve)
        if boxes.kind[target] not in (CARD, WAYPOINT):
            continue
        if trail and scene.owner(target).id in trail:
            curves[TRAIL].append(curve)
        elif is_lit[boxes.owner[target]]:
            curves[_GLOW].append(curve)
    scale = min(frame.print_scale, max(frame.camera.zoom, 0.6))
    for halo in (_GLOW, TRAIL):
        whole = QPainterPath()  # so that it is no darker where curves overlap
        for curve in curves.pop(halo, []):
            whole.addPath(curve)
        painter.strokePath(whole, _pen(halo, frame.palette, scale))
    for stroke in sorted(curves):
        draw_curves(painter, curves[stroke], stroke, frame.palette, scale)


def edges_to_paint(frame: Frame) -> Ints:
    """Most of a wide level's edges can cross the view. Those that end outside it are thinned."""
    scene, boxes = frame.scene, frame.scene.boxes
    _, low, high = frame.reach
    edges = scene.edge_spans.within(*frame.reach)
    if len(edges) <= _MOST_BOUND_ELSEWHERE:
        return edges
    sources, targets = boxes.sources[edges], boxes.targets[edges]
    starts_here, ends_here = (
        (low <= scene.box_spans.high[ends]) & (scene.box_spans.low[ends] <= high)
        for ends in (sources, targets)
    )
    is_kept = ends_here | scene.standings.on_best_path[boxes.owner[targets]]
    if frame.lit is not None:
        is_kept |= frame.lit[boxes.owner[targets]]
    # Apart, or the crowd that only passes would leave a card in view without its children.
    for is_of_kind in (starts_here & ~ends_here, ~starts_here & ~ends_here):
        step = 1 << (int(is_of_kind.sum()) // _MOST_BOUND_ELSEWHERE).bit_length()
        is_kept |= is_of_kind & (edges % step == 0)  # the same ones from frame to frame
    kept: Ints = edges[is_kept]
    return kept


def sketch_edges(painter: QPainter, frame: Frame) -> None:
    """For a hurried frame: hairlines in a few straight pieces, and the best path twice as wide."""
    scene, palette = frame.scene, frame.palette
    for edges, ink, offsets in (
        (scene.edge_spans.sample(*frame.reach, _MOST_SKETCHED), palette.line, [0]),
        (scene.best_edges[scene.best_spans.within(*frame.reach)], palette.accent, [-0.5, 0.5]),
    ):
        points = _CURVE @ _stops(frame, edges).reshape(-1, 5, 2)
        lines = np.concatenate([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 4)
        painter.setPen(QPen(colour(ink), 0))
        for offset in offsets:
            draw_lines(painter, lines + offset)


def routes(frame: Frame, edges: Ints) -> list[QPainterPath]:
    paths = []
    for points in _stops(frame, edges).tolist():
        path = QPainterPath(QPointF(*points[:2]))
        path.lineTo(*points[2:4])
        path.cubicTo(*points[4:])
        paths.append(path)
    return paths


def _stops(frame: Frame, edges: Ints) -> Floats:
    """Five points an edge: it runs straight to the end of its level, and curves to the next."""
    scene, boxes = frame.scene, frame.scene.boxes
    sources, targets = boxes.sources[edges], boxes.targets[edges]
    level = boxes.level[sources]
    _, low, high = frame.reach
    far = _FAR / frame.scales[1]
    start, end = (scene.across[each].clip(low - far, high + far) for each in (sources, targets))
    leaves, arrives = scene.level_end[level], scene.level_start[level + 1]
    bend = (leaves + arrives) / 2
    along = [scene.level_start[level] + scene.length[sources], leaves, bend, bend, arrives]
    points = frame.pixels(np.array(along), np.array([start, start, start, end, end]))
    return np.array(points).T.reshape(-1, 10)


def draw_curves(
    painter: QPainter, curves: list[QPainterPath], stroke: Stroke, palette: Palette, scale: float
) -> None:
    painter.setPen(_pen(stroke, palette, scale))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for curve in curves:
        painter.drawPath(curve)
    ink, radius = palette.named(stroke.ink), 10 * scale
    for curve in curves if stroke.sign else ():
        if stroke.sign == MERGE.sign:
            centre = curve.currentPosition()
        else:
            bend = curve.elementCount() - 3
            ends = [curve.elementAt(at) for at in (bend, bend + 1)]
            centre = QPointF(ends[0].x + ends[1].x, ends[0].y + ends[1].y) / 2
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(palette.canvas))
            painter.drawEllipse(centre, radius * 0.8, radius * 0.8)
        corner = QPointF(radius, radius) * (1.0 if stroke.sign == MERGE.sign else 1.25)
        draw_icon(painter, stroke.sign, QRectF(centre - corner, centre + corner), ink)


def _stroke(frame: Frame, target: int) -> Stroke:
    scene = frame.scene
    kind, row = scene.boxes.kind[target], scene.boxes.owner[target]
    if kind not in (CARD, WAYPOINT):
        return INFERRED if kind == PLACEHOLDER else FAINT
    thought = scene.owner(target)
    stroke = MERGE if len(thought.parents) > 1 else PLAIN
    if thought.operation == "refine":
        stroke = REFINEMENT
    if not scene.columns.is_live[row]:
        stroke = replace(FAINT, sign=stroke.sign) if stroke.sign else FAINT
    elif frame.marks.can_win and scene.standings.on_best_path[row]:
        stroke = BEST if stroke is PLAIN else replace(stroke, weight=BEST.weight)
    if thought.visits:
        most = max(scene.standings.most_visits, _FEWEST_FOR_THICKEST)
        share = min(1, max(0, thought.visits - 1) / (most - 1)) ** 0.75
        stroke = replace(
            stroke, weight=round(2 * (PLAIN.weight + share * (_THICKEST - PLAIN.weight))) / 2
        )
    if scene.shown.crowded_out is not None and skips_thoughts(scene, thought):
        stroke = replace(stroke, sign=SKIP.sign)
    if thought.inferred or kind == WAYPOINT:
        sign = "" if kind == WAYPOINT else stroke.sign
        stroke = replace(stroke, is_dotted=thought.inferred, sign=sign)
    return stroke


def skips_thoughts(scene: Scene, thought: Thought) -> bool:
    """Whether its edge stands for several, because its parents are folded."""
    is_top = thought.id == scene.owner(0).id
    return not is_top and all(scene.card(parent) is None for parent in thought.parents)


def _pen(stroke: Stroke, palette: Palette, scale: float) -> QPen:
    pen = QPen(colour(palette.named(stroke.ink), stroke.opacity), stroke.weight * scale)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if stroke.is_dotted:
        pen.setDashPattern([1.6, 1.6])
    return pen
