"""A graph as numpy columns, a row per thought. Only rows that changed are read again."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import is_not

import numpy as np

from tot_gui.drawing.arrays import Floats, Ints, Mask
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import tip, winner

PRUNED, DEAD_END, VERIFIED, ANSWER, SAMPLED, GLOSSED = (1 << bit for bit in range(6))


@dataclass(frozen=True, eq=False)
class Columns:
    graph: ThoughtGraph
    parent: Ints  # the first parent's row; the root is its own parent
    level: Ints
    flags: Ints
    text_length: Ints
    overall: Floats  # NaN where there is none, as in `criteria`
    criteria: Floats  # one array for each of the rubric's criteria
    merges: Ints  # the rows of (parents, children), for every parent but the first
    shared: int  # so many leading rows are the same thoughts as in the columns before
    _labels: dict[str, str]

    def __len__(self) -> int:
        return len(self.parent)

    def having(self, flags: int) -> Mask:
        return np.not_equal(self.flags & flags, 0)

    def mask(self, thought_ids: Iterable[str]) -> Mask:
        """Ids that are not in the graph are passed over."""
        graph, mask = self.graph, np.zeros(len(self), bool)
        mask[[graph.position(each) for each in thought_ids if each in graph]] = True
        return mask

    def below(self, marked: Mask) -> Mask:
        """The thoughts that have a marked ancestor."""
        if not (marked & self.has_children).any():
            return np.zeros(len(self), bool)
        if self.merges.size:
            reached = [False] * len(self)
            is_marked = marked.tolist()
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
    def is_live(self) -> Mask:
        dismissed = self.having(PRUNED | DEAD_END)
        return ~(dismissed | self.below(dismissed))

    @cached_property
    def winner(self) -> Thought | None:
        return winner(self.graph)

    @cached_property
    def on_best_path(self) -> Mask:
        return self.leading_to(self.mask([tip(self.graph).id]))

    def label(self, thought: Thought) -> str:
        return self.graph.label(thought)


def read_columns(graph: ThoughtGraph, before: Columns | None = None) -> Columns:
    thoughts, names = graph.thoughts, graph.settings.rubric.names
    if before and before.graph.settings.rubric.names != names:
        before = None
    shared, changed = _compare(before.graph.thoughts, thoughts) if before else (0, [])
    added = thoughts[shared:]
    position = graph.position
    structure = [
        np.array([position(each.parents[0]) if each.parents else 0 for each in added], np.int64),
        np.array([each.level for each in added], np.int64),
    ]
    further_parents = [
        (position(parent), row)
        for row, thought in enumerate(added, shared)
        if len(thought.parents) > 1
        for parent in thought.parents[1:]
    ]
    merges = np.array(further_parents, np.int64).reshape(-1, 2).T
    columns = [*structure, *_contents(added, names)]
    labels = {graph.root.id: ""}
    if before and shared:
        contents = [before.flags, before.text_length, before.overall, before.criteria]
        columns = [
            np.concatenate([old[..., :shared], new], axis=-1)
            for old, new in zip([before.parent, before.level, *contents], columns, strict=True)
        ]
        rewritten = _contents([thoughts[row] for row in changed], names)
        for column, values in zip(columns[2:], rewritten, strict=True):
            column[..., changed] = values
        merges = np.hstack([before.merges[:, before.merges[1] < shared], merges])
        labels = before._labels if shared == min(len(before), len(graph)) == len(before) else labels
    parent, level, flags, text_length, overall, criteria = columns
    return Columns(
        graph, parent, level, flags, text_length, overall, criteria, merges, shared, labels
    )


def _compare(old: Sequence[Thought], new: Sequence[Thought]) -> tuple[int, list[int]]:
    """How many leading rows hold the same thoughts, and which of them are new versions."""
    differs = np.frombuffer(bytes(map(is_not, old, new)), bool)
    changed: list[int] = np.flatnonzero(differs).tolist()
    for count, row in enumerate(changed):
        if old[row].id != new[row].id or old[row].parents != new[row].parents:
            return row, changed[:count]
    return len(differs), changed


def _contents(thoughts: Sequence[Thought], names: Sequence[str]) -> list[np.ndarray]:
    count, nan = len(thoughts), math.nan
    criteria = np.empty((len(names), count))
    for column, name in zip(criteria, names, strict=True):
        column[:] = [each.criteria.get(name, nan) for each in thoughts]
    return [
        np.fromiter(map(_flags, thoughts), np.int64, count),
        np.array([len(each.text) for each in thoughts], np.int64),
        np.array([nan if each.overall is None else each.overall for each in thoughts], float),
        criteria,
    ]


def _flags(thought: Thought) -> int:
    return (
        (DEAD_END if thought.dead_end else PRUNED if thought.cut else 0)
        | (VERIFIED if thought.verified else 0)
        | (0 if thought.answer is None else ANSWER)
        | (SAMPLED if thought.samples and not thought.fault else 0)
        | (GLOSSED if thought.gloss else 0)
    )
