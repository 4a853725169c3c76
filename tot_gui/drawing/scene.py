"""A graph laid out. Immutable, so it is built on any thread and painted on any other.

Places are *along* the levels and *across* them, which are x and y or, top down, y and x.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from tot_gui.drawing.boxes import CARD, WAYPOINT, Boxes, make_boxes
from tot_gui.drawing.culling import Spans
from tot_gui.drawing.folding import Folds, Shown, apply_folds
from tot_gui.drawing.layout import Layers, arrange, rearrange
from tot_gui.drawing.sizing import box_sizes, chip_widths
from tot_gui.drawing.standings import Standings, rows_of
from tot_gui.thoughts.columns import Columns, Floats, Ints
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import Thought

LARGE = 3000  # boxes; from here on, a change moves only the levels that it touches
_LEVEL_GAP, _WIDEST_LEVEL_GAP = 46.0, 150.0
_GAP_PER_RISE = 0.07  # steep edges need more room to be told apart


@dataclass(frozen=True)
class Arrangement:
    folds: Folds = field(default_factory=Folds)
    top_down: bool = False
    full_text: bool = False
    expanding: tuple[str, ...] = ()  # each gets a placeholder for a child


@dataclass(frozen=True, eq=False)
class Scene:
    standings: Standings
    arrangement: Arrangement
    shown: Shown
    boxes: Boxes  # within a level, in the order they are seen
    across: Floats  # each box's centre
    breadth: Floats
    length: Floats
    level_start: Floats
    level_end: Floats
    opacity: Floats | None = None  # only in the course of an animation
    # What painters have worked out about this scene, to use again in the next frame.
    cache: dict[object, Spans] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.across)

    @property
    def graph(self) -> ThoughtGraph:
        return self.standings.graph

    @property
    def columns(self) -> Columns:
        return self.graph.columns

    @cached_property
    def bounds(self) -> QRectF:
        low, high = float(self.box_spans.low.min()), float(self.box_spans.high.max())
        return QRectF(self.point(0, low), self.point(float(self.level_end[-1]), high))

    @cached_property
    def box_spans(self) -> Spans:
        half = self.breadth / 2
        return Spans(self.boxes.level, self.across - half, self.across + half)

    @cached_property
    def edge_spans(self) -> Spans:
        return self._spans_of(slice(None))

    @cached_property
    def best_edges(self) -> Ints:
        targets = self.boxes.targets
        is_thought = np.isin(self.boxes.kind[targets], (CARD, WAYPOINT))
        return np.flatnonzero(self.standings.on_best_path[self.boxes.owner[targets]] & is_thought)

    @cached_property
    def best_spans(self) -> Spans:
        return self._spans_of(self.best_edges)

    @cached_property
    def box_of(self) -> Ints:
        """By kind and owner, or -1. Waypoints are left out."""
        table = np.full((WAYPOINT + 1, len(self.columns)), -1)
        table[self.boxes.kind, self.boxes.owner] = np.arange(len(self))
        table[WAYPOINT] = -1
        return table

    @cached_property
    def usual_size(self) -> tuple[float, float]:
        """The length and breadth of a smallish card, which decide how much detail fits."""
        cards = np.flatnonzero(self.boxes.kind == CARD)
        sample = cards[:: len(cards) // 200 + 1]
        length, breadth = (np.sort(each[sample]) for each in (self.length, self.breadth))
        return float(length[len(sample) // 4]), float(breadth[len(sample) // 4])

    @cached_property
    def chip_widths(self) -> Floats:
        return chip_widths(self.graph, self.boxes)

    def prepared(self) -> "Scene":
        """With all that a first frame needs worked out, on the calling thread."""
        for name in ("bounds", "edge_spans", "best_edges", "box_of", "usual_size"):
            getattr(self, name)
        return self

    def point(self, along: float, across: float) -> QPointF:
        return QPointF(across, along) if self.arrangement.top_down else QPointF(along, across)

    def rect(self, box: int) -> QRectF:
        start = self.level_start[self.boxes.level[box]]
        low, length, breadth = self.box_spans.low[box], self.length[box], self.breadth[box]
        if self.arrangement.top_down:
            return QRectF(low, start, breadth, length)
        return QRectF(start, low, length, breadth)

    def owner(self, box: int) -> Thought:
        return self.graph.thoughts[int(self.boxes.owner[box])]

    def card(self, thought_id: str) -> int | None:
        """The thought's box, if it is on show."""
        if thought_id not in self.graph:
            return None
        box = int(self.box_of[CARD, self.graph.position(thought_id)])
        return box if box >= 0 else None

    def reach(self, area: QRectF) -> tuple[Ints, float, float]:
        """The levels whose boxes or incoming edges touch an area, and its extent across them."""
        along, across = (area.left(), area.right()), (area.top(), area.bottom())
        if self.arrangement.top_down:
            along, across = across, along
        first = np.searchsorted(self.level_end, along[0])
        last = min(int(np.searchsorted(self.level_end, along[1])) + 1, len(self.level_end))
        return np.arange(first, last), *across

    def boxes_in(self, area: QRectF) -> Ints:
        found = self.box_spans.within(*self.reach(area))
        return found[self.boxes.kind[found] != WAYPOINT]

    def matches_in(self, other: "Scene") -> Ints:
        """For each box, the same box in the scene that this one was built from, or -1."""
        return _matches(self.boxes, self.columns, other)

    def _spans_of(self, edges: Ints | slice) -> Spans:
        """By the level of their targets."""
        targets = self.boxes.targets[edges]
        start, end = self.across[self.boxes.sources[edges]], self.across[targets]
        return Spans(self.boxes.level[targets], np.minimum(start, end), np.maximum(start, end))


def build_scene(
    graph: ThoughtGraph, arrangement: Arrangement | None = None, before: Scene | None = None
) -> Scene:
    """`before`, an earlier scene of the same session, saves most of the work."""
    arrangement = arrangement or Arrangement()
    standings, columns = Standings(graph), graph.columns
    shown = apply_folds(standings, arrangement.folds)
    boxes = make_boxes(columns, shown, rows_of(graph, arrangement.expanding))
    length, breadth = box_sizes(graph, boxes, arrangement.full_text)
    if arrangement.top_down:
        length, breadth = breadth, length
    layers = Layers(boxes.level, breadth, boxes.sources, boxes.targets)
    if before and len(breadth) > LARGE and _is_alike(before.arrangement, arrangement):
        match = _matches(boxes, columns, before)
        fits = (match >= 0) & (breadth <= before.breadth[match])
        across = rearrange(layers, np.where(fits, before.across[match], np.nan))
    else:
        across = arrange(layers)

    level_start, level_end = _place_levels(boxes, across, length)
    order = np.argsort(across + boxes.level * (np.ptp(across) + 1), kind="stable")
    boxes, sizes = boxes.reordered(order), (breadth[order], length[order])
    return Scene(
        standings, arrangement, shown, boxes, across[order], *sizes, level_start, level_end
    )


def between(before: Scene, after: Scene, progress: float) -> Scene:
    """On the way from one scene to the next: new boxes fade in and spread from their parents."""
    match = after.matches_in(before)
    start = np.where(match >= 0, before.across[match], np.nan)
    for source, target in zip(after.boxes.sources, after.boxes.targets, strict=True):
        if np.isnan(start[target]):
            start[target] = start[source]
    start = np.where(np.isnan(start), after.across, start)
    return replace(
        after,
        across=start + (after.across - start) * progress,
        opacity=np.where((match >= 0) | (after.boxes.kind == WAYPOINT), 1.0, progress**2),
        cache={},
    )


def _is_alike(before: Arrangement, after: Arrangement) -> bool:
    def outline(each: Arrangement) -> tuple[object, ...]:
        return each.top_down, replace(each.folds, pinned=frozenset(), opened=frozenset())

    return outline(before) == outline(after)


def _matches(boxes: Boxes, columns: Columns, before: Scene) -> Ints:
    is_shared = boxes.owner < columns.shared_with(before.columns)
    return np.where(is_shared, before.box_of[boxes.kind, boxes.owner * is_shared], -1)


def _place_levels(boxes: Boxes, across: Floats, length: Floats) -> tuple[Floats, Floats]:
    firsts = np.searchsorted(boxes.level, np.arange(boxes.level[-1] + 1))
    thickness = np.maximum.reduceat(length, firsts)
    gaps = np.zeros(len(firsts))
    if len(firsts) > 1:
        rise = np.abs(across[boxes.sources] - across[boxes.targets])
        steepest = np.maximum.reduceat(rise, np.searchsorted(boxes.targets, firsts[1:]))
        gaps[1:] = np.minimum(_LEVEL_GAP + _GAP_PER_RISE * steepest, _WIDEST_LEVEL_GAP).round()
    ends = np.cumsum(gaps + thickness)
    return ends - thickness, ends
