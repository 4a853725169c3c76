"""A graph as numpy columns, a row per thought, for work that must keep up with 100,000."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import is_not
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tot_gui.thoughts.rubric import PRECISION, Rubric
from tot_gui.thoughts.thought import Reason, Thought

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# From this many thoughts on, a pass over the columns is quicker than one over the thoughts.
LARGE = 2_000
_BLOCK = 1_000  # thoughts that stay in the processor's cache while each column is read

CUTS: tuple[Reason | None, ...] = (None, *get_args(Reason))  # `cut` holds places in this
DEAD_END, REVIVED, VERIFIED, ANSWER, FINAL, SAMPLED, FAULT, GLOSSED = (1 << bit for bit in range(8))
PART, MERGE, VERSION = (1 << bit for bit in range(8, 11))
_OPERATIONS = {"split": PART, "aggregate": MERGE, "refine": VERSION, "distill": VERSION}
# `slots` is a group's own number, or one of these.
NO_GROUP, UNLIMITED, SESSIONS_KEEP = -2, -1, 0


@dataclass(frozen=True, eq=False)
class Columns:
    thoughts: Sequence[Thought]
    names: Sequence[str]  # of the criteria
    parent: Ints  # the first parent's row; the root is its own parent
    merges: Ints  # the rows of (parents, children), for every parent but the first
    level: Ints
    cut: Ints
    flags: Ints
    group: Ints  # the same number for all who compete with each other
    slots: Ints
    text_length: Ints
    overall: Floats  # NaN where there is none, as in `criteria`
    criteria: Floats  # one array for each of `names`

    def __len__(self) -> int:
        return len(self.parent)

    def having(self, flags: int) -> Mask:
        return np.not_equal(self.flags & flags, 0)

    def at(self, mask: Mask) -> list[Thought]:
        return list(map(self.thoughts.__getitem__, np.flatnonzero(mask).tolist()))

    def shared_with(self, other: "Columns") -> int:
        """How many leading rows hold the same thoughts in another graph of this session."""
        mine, theirs = self.thoughts, other.thoughts
        rows = range(min(len(mine), len(theirs)))
        # Ids are never reused, so two graphs that have parted do not meet again.
        return bisect_left(rows, True, key=lambda row: mine[row].id != theirs[row].id)

    @cached_property
    def edges(self) -> Ints:
        """The rows of (parents, children), in the order of the children."""
        edges = np.stack([self.parent[1:], np.arange(1, len(self))])
        if not self.merges.size:
            return edges
        edges = np.hstack([edges, self.merges])
        return edges[:, np.argsort(edges[1], kind="stable")]

    @cached_property
    def has_children(self) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[self.parent[1:]] = mask[self.merges[0]] = True
        return mask

    @cached_property
    def is_dismissed(self) -> Mask:
        return np.not_equal(self.cut, 0) | self.having(DEAD_END)

    @cached_property
    def is_muted(self) -> Mask:
        return self.below(self.is_dismissed)

    @cached_property
    def is_live(self) -> Mask:
        return ~(self.is_dismissed | self.is_muted)

    @cached_property
    def is_expanded(self) -> Mask:
        return self.has_children | np.equal(self.flags & (SAMPLED | FAULT), SAMPLED)

    @cached_property
    def is_leaf(self) -> Mask:
        """`ThoughtGraph.is_leaf` of every row."""
        leaf = ~self.is_expanded
        spares_parents = self.having(VERSION) | (self.having(PART | MERGE) & ~self.is_live)
        if spares_parents.any():
            parents, children = self.edges
            leaf |= self.has_children
            leaf[parents[~spares_parents[children]]] = False
        return leaf & ~self.having(PART)

    def below(self, marked: Mask) -> Mask:
        """The thoughts that have a marked ancestor."""
        if not (marked & self.has_children).any():
            return np.zeros(len(self), bool)
        if self.merges.size:
            reached, is_marked = [False] * len(self), marked.tolist()
            for parent, child in zip(*self.edges.tolist(), strict=True):
                if reached[parent] or is_marked[parent]:
                    reached[child] = True
            return np.array(reached)
        found, ancestor = marked[self.parent], self.parent
        found[0] = False
        for _ in range(int(self.level.max()).bit_length()):  # each round looks twice as far up
            found |= found[ancestor]
            ancestor = ancestor[ancestor]
        return found

    def leading_to(self, marked: Mask) -> Mask:
        """The marked thoughts and all that fed them."""
        if self.merges.size and marked.any():
            reached = marked.tolist()
            for parent, child in zip(*self.edges[:, ::-1].tolist(), strict=True):
                if reached[child]:
                    reached[parent] = True
            return np.array(reached)
        found, ancestor = marked.copy(), self.parent
        for _ in range(int(self.level[marked].max(initial=0)).bit_length()):
            found[ancestor[found]] = True
            ancestor = ancestor[ancestor]
        return found

    def merits(self, rubric: Rubric, rows: Ints | slice = slice(None)) -> Floats:
        """`ThoughtGraph.merit` of these rows, to the last bit."""
        scores = self.overall[rows].copy()
        total, weight = np.zeros(len(scores)), np.zeros(len(scores))
        for criterion, values in zip(rubric.criteria, self.criteria, strict=True):
            weighted = criterion.weight * values[rows]
            is_given = ~np.isnan(weighted)
            np.add(total, weighted, out=total, where=is_given)
            np.add(weight, criterion.weight, out=weight, where=is_given)
        np.divide(total, weight, out=scores, where=np.isnan(scores) & (weight > 0))
        return _signed(np.rint(scores * PRECISION) / PRECISION, rubric)

    def best(self, candidates: Mask, rubric: Rubric) -> Thought | None:
        """`ThoughtGraph.best` of these rows."""
        verified = candidates & self.having(VERIFIED)
        rows = np.flatnonzero(verified if verified.any() else candidates)
        if not rows.size:
            return None
        merits = self.merits(rubric, rows)
        rows = rows[merits == merits.max()]
        for scores in self.criteria:
            signed = _signed(scores[rows], rubric)
            rows = rows[signed == signed.max()]
        return self.thoughts[int(rows[0])]


def read_columns(
    thoughts: Sequence[Thought],
    names: Sequence[str],
    rows: dict[str, int],
    before: Columns | None,
) -> Columns:
    """With the columns of an earlier graph, only the thoughts that differ are read."""
    if before is None or before.names != names:
        return Columns(
            tuple(thoughts), names, *_links(thoughts, 0, rows), *_values(thoughts, names)
        )
    shared, changed = _compare(before.thoughts, thoughts)
    if shared == len(before) == len(thoughts) and not changed:
        return before
    parent, merges = _links(thoughts[shared:], shared, rows)
    old = (
        *(before.level, before.cut, before.flags, before.group, before.slots),
        *(before.text_length, before.overall, before.criteria),
    )
    values = []
    for kept, read in zip(
        old, _values([*map(thoughts.__getitem__, changed), *thoughts[shared:]], names), strict=True
    ):
        values.append(np.concatenate([kept[..., :shared], read[..., len(changed) :]], axis=-1))
        values[-1][..., changed] = read[..., : len(changed)]
    parent = np.concatenate([before.parent[:shared], parent])
    merges = np.hstack([before.merges[:, before.merges[1] < shared], merges])
    return Columns(tuple(thoughts), names, parent, merges, *values)


def _compare(old: Sequence[Thought], new: Sequence[Thought]) -> tuple[int, list[int]]:
    """How many leading rows hold the same thoughts, and which of them are new versions."""
    differs = np.frombuffer(bytes(map(is_not, old, new)), bool)
    changed: list[int] = np.flatnonzero(differs).tolist()
    for count, row in enumerate(changed):
        if old[row].id != new[row].id or old[row].parents != new[row].parents:
            return row, changed[:count]
    return len(differs), changed


def _links(thoughts: Sequence[Thought], first_row: int, rows: dict[str, int]) -> tuple[Ints, Ints]:
    first_parents = [rows[each.parents[0]] if each.parents else 0 for each in thoughts]
    further_parents = [
        (rows[parent], row)
        for row, thought in enumerate(thoughts, first_row)
        if len(thought.parents) > 1
        for parent in thought.parents[1:]
    ]
    return np.array(first_parents, np.int64), np.array(further_parents, np.int64).reshape(-1, 2).T


def _values(thoughts: Sequence[Thought], names: Sequence[str]) -> list[np.ndarray]:
    if len(thoughts) > _BLOCK:
        starts = range(0, len(thoughts), _BLOCK)
        blocks = [_values(thoughts[start : start + _BLOCK], names) for start in starts]
        return [np.concatenate(column, axis=-1) for column in zip(*blocks, strict=True)]
    nan = math.nan
    criteria = np.empty((len(names), len(thoughts)))
    for column, name in zip(criteria, names, strict=True):
        column[:] = [each.criteria.get(name, nan) for each in thoughts]
    whole_numbers = (
        (each.level for each in thoughts),
        (CUTS.index(each.cut) for each in thoughts),
        map(_flags, thoughts),
        (hash(each.group) for each in thoughts),
        map(_slots, thoughts),
        (len(each.text) for each in thoughts),
    )
    return [
        *(np.fromiter(column, np.int64, len(thoughts)) for column in whole_numbers),
        np.array([nan if each.overall is None else each.overall for each in thoughts], float),
        criteria,
    ]


def _flags(thought: Thought) -> int:
    return (
        (DEAD_END if thought.dead_end else 0)
        | (REVIVED if thought.revived else 0)
        | (VERIFIED if thought.verified else 0)
        | (0 if thought.answer is None else ANSWER)
        | (FINAL if thought.final else 0)
        | (SAMPLED if thought.samples else 0)
        | (FAULT if thought.fault else 0)
        | (GLOSSED if thought.gloss else 0)
        | _OPERATIONS.get(thought.operation, 0)
    )


def _slots(thought: Thought) -> int:
    group = thought.group
    if group is None:
        return NO_GROUP
    return group.keep or (SESSIONS_KEEP if group.limited else UNLIMITED)


def _signed(scores: Floats, rubric: Rubric) -> Floats:
    signed = -scores if rubric.scale.lower_is_better else scores
    return np.where(np.isnan(signed), -np.inf, signed)
