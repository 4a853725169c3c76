"""Places boxes across their levels: children by their parents, and parents amid their children.

Each level is packed on its own, so a long beam stays as narrow as its widest level.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tot_gui.thoughts.rules import Floats, Ints

GAP = 10.0
FAMILY_GAP = 10.0  # more, between the children of different parents
_MOST_POLISHED = 800  # boxes; beyond that, crossings between merges are left as they fall
_UNTANGLING_ROUNDS = 4
_DEEP = 20
_CENTRING = 0.08
_WIDENING = 1.5
_PULL = 0.99
_PARENT_WEIGHT = 8.0


@dataclass(frozen=True, eq=False)
class Layers:
    """Boxes sorted by level, and edges, sorted by target, that each span exactly one level."""

    level: Ints
    breadth: Floats
    sources: Ints
    targets: Ints


def arrange(layers: Layers) -> Floats:
    """The centre of each box."""
    packer = _Packer(layers)
    packer.descend()
    if packer.is_small and packer.has_merges:
        packer.untangle()
    packer.ascend()
    if packer.is_small:
        packer.follow_parents()
        packer.ascend()
    return packer.centre - float(packer.centre[0])


def crossings(layers: Layers, centre: Floats) -> int:
    total = 0
    bounds = np.flatnonzero(np.diff(layers.level[layers.targets], prepend=0, append=-1))
    for first, last in pairwise(bounds.tolist()):
        start, end = centre[layers.sources[first:last]], centre[layers.targets[first:last]]
        total += int(np.count_nonzero((start[:, None] < start) & (end[:, None] > end)))
    return total


class _Packer:
    def __init__(self, layers: Layers) -> None:
        self.layers = layers
        count = len(layers.level)
        self.centre = np.zeros(count)
        self.is_small = count <= _MOST_POLISHED
        self.has_merges = len(layers.targets) >= count
        bounds = np.searchsorted(layers.level, np.arange(layers.level[-1] + 2))
        self._boxes = [slice(*pair) for pair in pairwise(bounds.tolist())]
        edge_bounds = np.searchsorted(layers.targets, bounds).tolist()
        self._edges = [slice(*pair) for pair in pairwise(edge_bounds)]
        self._parents = np.bincount(layers.targets, minlength=count)
        self._children = np.bincount(layers.sources, minlength=count)
        # In a large graph, only where it widens: a long beam would be stretched at every level.
        counts = np.diff(bounds)
        self._is_centred = np.append(self.is_small | (counts[1:] > _WIDENING * counts[:-1]), False)
        # By level: its boxes in order, and the least distance of each from the first.
        self._rows: dict[int, tuple[Ints, Floats]] = {}

    def descend(self, preference: Floats | None = None) -> None:
        """Order each level by its parents, then by `preference` or age, and put it by them."""
        sole_parents, about_parent = self._lone_families()
        for level, boxes in enumerate(self._boxes[1:], 1):
            if (parent := sole_parents.get(level)) is not None:
                self.centre[boxes] = about_parent[boxes] + self.centre[parent] * (1 - 2 * _CENTRING)
                continue
            wanted = self._of_parents(level, self.centre)
            self._order(level, wanted, None if preference is None else preference[boxes])
            # Without a pull to the middle, a deep search would wander off to one side.
            drift = 0 if self.is_small or level < _DEEP else (wanted[0] + wanted[-1]) * _CENTRING
            self._pack(level, wanted - drift)

    def ascend(self) -> None:
        """Centre parents on their children. Leaves move along with their neighbours."""
        for level in np.flatnonzero(self._is_centred)[::-1].tolist():
            boxes = self._boxes[level]
            here, is_parent = self.centre[boxes], self._children[boxes] > 0
            shift = self._of_children(level, self.centre) - here
            if not is_parent.all():
                order = self._rows[level][0]
                parents = order[is_parent[order]]
                shift = np.interp(here, here[parents], shift[parents])
            self._pack(level, here + shift, is_parent)

    def follow_parents(self) -> None:
        """Move each family, as a whole, to where its parent had to go."""
        for level, boxes in enumerate(self._boxes[1:], 1):
            above = self._boxes[level - 1]
            shift = np.zeros_like(self.centre)
            shift[above] = self.centre[above] - self._of_children(level - 1, self.centre)
            self._pack(level, self.centre[boxes] + self._of_parents(level, shift))

    def untangle(self) -> None:
        """Bring the parents of a merge together, if that saves crossings."""
        best = crossings(self.layers, self.centre), self.centre.copy(), self._rows.copy()
        for _ in range(_UNTANGLING_ROUNDS):
            if not best[0]:
                break
            preference = self.centre.copy()
            for level in range(len(self._boxes) - 2, 0, -1):
                boxes = self._boxes[level]
                is_parent = self._children[boxes] > 0
                # Not all the way, so that two with the same children stay in their order.
                pull = self._of_children(level, preference) - preference[boxes]
                preference[boxes] += _PULL * pull * is_parent
            self.descend(preference)
            if (count := crossings(self.layers, self.centre)) < best[0]:
                best = count, self.centre.copy(), self._rows.copy()
        _, self.centre, self._rows = best

    def _lone_families(self) -> tuple[dict[int, int], Floats]:
        """The deep levels that are one parent's children, and each box's place about its parent.

        A chain has thousands of them, and they need no ordering or packing.
        """
        level, breadth, sources = self.layers.level, self.layers.breadth, self.layers.sources
        if self.is_small or self.has_merges or len(self._boxes) <= _DEEP:
            return {}, breadth
        firsts = np.flatnonzero(np.diff(level, prepend=-1))
        parents = np.minimum.reduceat(sources, firsts[1:] - 1)
        is_lone = parents == np.maximum.reduceat(sources, firsts[1:] - 1)
        levels = np.flatnonzero(is_lone & ~self._is_centred[1:]) + 1
        levels = levels[levels >= _DEEP]
        places = np.cumsum(breadth + GAP) - breadth / 2
        middles = (places[firsts] + np.maximum.reduceat(places, firsts)) / 2
        sole_parents = zip(levels.tolist(), parents[levels - 1].tolist(), strict=True)
        return dict(sole_parents), places - middles[level]

    def _of_parents(self, level: int, values: Floats) -> Floats:
        """For each box of a level, the mean value of its parents."""
        boxes, edges = self._boxes[level], self._edges[level]
        given = values[self.layers.sources[edges]]
        if not self.has_merges:
            return given
        return np.bincount(self.layers.targets[edges] - boxes.start, given) / self._parents[boxes]

    def _of_children(self, level: int, values: Floats) -> Floats:
        boxes, edges = self._boxes[level], self._edges[level + 1]
        sources, given = self.layers.sources[edges], values[self.layers.targets[edges]]
        sums = np.bincount(sources - boxes.start, given, boxes.stop - boxes.start)
        return sums / np.maximum(self._children[boxes], 1)

    def _order(self, level: int, by_parents: Floats, preference: Floats | None) -> None:
        order = np.lexsort((by_parents,) if preference is None else (preference, by_parents))
        breadth, family = self.layers.breadth[self._boxes[level]][order], by_parents[order]
        steps = (breadth[1:] + breadth[:-1]) / 2 + GAP + FAMILY_GAP * (family[1:] != family[:-1])
        offsets = np.zeros(len(order))
        steps.cumsum(out=offsets[1:])
        self._rows[level] = order, offsets

    def _pack(self, level: int, wanted: Floats, is_firm: np.ndarray | None = None) -> None:
        """Put a level's boxes, in their order, as near as they fit to where they are wanted."""
        boxes = self._boxes[level]
        if len(wanted) == 1:
            self.centre[boxes] = wanted
            return
        order, offsets = self._rows[level]
        slack = wanted[order] - offsets  # no two overlap if this never falls
        if self.is_small:
            firm = [False] * len(order) if is_firm is None else is_firm[order].tolist()
            slack = np.array(_nearest_rising(slack.tolist(), firm))
        else:
            slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
        self.centre[boxes][order] = slack + offsets


def _nearest_rising(values: list[float], firm: list[bool]) -> list[float]:
    """Isotonic regression, by pooling neighbours that are out of order."""
    pools: list[tuple[float, float, int]] = []
    for mean, is_firm in zip(values, firm, strict=True):
        weight, size = _PARENT_WEIGHT if is_firm else 1.0, 1
        while pools and pools[-1][0] > mean:
            other_mean, other_weight, other_size = pools.pop()
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((mean, weight, size))
    return [mean for mean, _, size in pools for _ in range(size)]
