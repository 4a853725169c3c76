"""A graph laid out. Immutable, so it is built on any thread and painted on any other.

Places are *along* the levels and *across* them, which are x and y or, top down, y and x.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from tot_gui.drawing.boxes import CARD, WAYPOINT, Boxes
from tot_gui.drawing.culling import Spans
from tot_gui.drawing.folding import Folds, Shown
from tot_gui.drawing.sizing import MOST_MEASURED, Chips, chip_widths
from tot_gui.drawing.standings import Standings
from tot_gui.thoughts.columns import Columns
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.rules import Floats, Ints
from tot_gui.thoughts.thought import Thought

_MOST_SLENDER = 100  # a thinner graph would be stretched out of shape to fill the view
_OF_PLACES_ALONE = ("bounds", "box_spans", "edge_spans", "card_of", "usual_size")


@dataclass(frozen=True)
class Arrangement:
    folds: Folds = field(default_factory=Folds)
    top_down: bool = False
    full_text: bool = False
    most_merged: int | None = None  # links to draw, beyond each thought's first
    widest: int | None = None  # of a card, on a page that is short of room
    chips: Chips | None = None  # on a page with no room for whole cards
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

    @property
    def pitch(self) -> float:
        """From one level to the next, on average."""
        return float(self.level_end[-1]) / len(self.level_end)

    @cached_property
    def bounds(self) -> QRectF:
        low, high = float(self.box_spans.low.min()), float(self.box_spans.high.max())
        end = float(self.level_end[-1])
        air = max(0, end / _MOST_SLENDER - (high - low)) / 2
        return QRectF(self.point(0, low - air), self.point(end, high + air))

    @cached_property
    def box_spans(self) -> Spans:
        half = self.breadth / 2
        return Spans(self.boxes.level, self.across - half, self.across + half)

    @cached_property
    def edge_spans(self) -> Spans:
        return self._spans_of(self.boxes.sources, self.boxes.target_rows)

    @cached_property
    def best_edges(self) -> Ints:
        boxes = self.boxes
        edges = np.flatnonzero(self.standings.on_best_path[boxes.owner[boxes.target_rows]])
        return edges[np.isin(boxes.kind[boxes.targets[edges]], (CARD, WAYPOINT))]

    @cached_property
    def best_spans(self) -> Spans:
        edges = self.best_edges
        return self._spans_of(self.boxes.sources[edges], self.boxes.targets[edges])

    @cached_property
    def card_of(self) -> Ints:
        """By row: its box, or -1."""
        return self._box_of(CARD)

    @cached_property
    def usual_size(self) -> tuple[float, float]:
        """The length and breadth of a smallish card, which decide how much detail fits."""
        sample = np.arange(0, len(self), len(self) // MOST_MEASURED + 1)
        sample = sample[self.boxes.kind[sample] == CARD]
        length, breadth = (np.sort(each[sample]) for each in (self.length, self.breadth))
        return float(length[len(sample) // 4]), float(breadth[len(sample) // 4])

    @cached_property
    def chip_widths(self) -> Floats:
        return chip_widths(self.standings, self.boxes)

    def prepared(self) -> "Scene":
        """With all that a first frame needs worked out, on the calling thread."""
        for name in (*_OF_PLACES_ALONE, "best_spans"):
            getattr(self, name)
        self.graph.label(self.standings.tip)  # the first label of a deep graph names all above it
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

    def graph_level(self, level: int) -> int:
        """Ours count from the first that is shown, and skip those that are folded whole."""
        box = int(np.searchsorted(self.boxes.level, level))
        if self.arrangement.folds.only is None or self.boxes.kind[box] == WAYPOINT:
            return self.owner(0).level + level
        return self.owner(box).level + int(self.boxes.kind[box] != CARD)

    def card(self, thought_id: str) -> int | None:
        """The thought's box, if it is on show."""
        if thought_id not in self.graph:
            return None
        box = int(self.card_of[self.graph.position(thought_id)])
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
        return found[np.not_equal(self.boxes.kind[found], WAYPOINT)]

    def matches_in(self, other: "Scene", boxes: Ints | slice = slice(None)) -> Ints:
        """For each box, the same box in another scene of this session, or -1."""
        kind, owner = self.boxes.kind[boxes], self.boxes.owner[boxes]
        is_shared = owner < self.columns.shared_with(other.columns)
        matches = np.full(len(kind), -1)
        for each in set(kind.tolist()) - {WAYPOINT}:
            among = is_shared & (kind == each)
            matches[among] = (other.card_of if each == CARD else other._box_of(each))[owner[among]]
        return matches

    def has_sizes(self, length: Floats, breadth: Floats) -> bool:
        return np.array_equal(self.length, length) and np.array_equal(self.breadth, breadth)

    def showing(self, standings: Standings, arrangement: Arrangement, shown: Shown) -> "Scene":
        """The same boxes in the same places, for another version of the graph."""
        scene = replace(self, standings=standings, arrangement=arrangement, shown=shown, cache={})
        if len(standings.graph) == len(self.graph):
            vars(scene).update((name, getattr(self, name)) for name in _OF_PLACES_ALONE)
        return scene

    def as_of(self, earlier: ThoughtGraph) -> "Scene":
        """An earlier graph of the session, with each thought where it is in this one."""
        boxes, is_there = self.boxes, self.boxes.owner < len(earlier)
        place, edges = np.cumsum(is_there) - 1, is_there[boxes.targets]
        links = place[boxes.sources[edges]], place[boxes.targets[edges]]
        scene = replace(
            self,
            standings=Standings(earlier),
            boxes=Boxes(boxes.kind[is_there], boxes.owner[is_there], boxes.level[is_there], *links),
            across=self.across[is_there],
            breadth=self.breadth[is_there],
            length=self.length[is_there],
            cache={},
        )
        vars(scene)["bounds"] = self.bounds
        return scene

    def _box_of(self, kind: int) -> Ints:
        table, boxes = np.full(len(self.graph), -1), np.flatnonzero(self.boxes.kind == kind)
        table[self.boxes.owner[boxes]] = boxes
        return table

    def _spans_of(self, sources: Ints, targets: Ints | slice) -> Spans:
        """Of edges, by the level of their targets."""
        start, end = self.across[sources], self.across[targets]
        return Spans(self.boxes.level[targets], np.minimum(start, end), np.maximum(start, end))
