"""The thought graph, to read. It never changes, so any thread may hold one."""

import dataclasses
import heapq
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tot_gui.thoughts import rules
from tot_gui.thoughts.column_cache import ColumnCache
from tot_gui.thoughts.columns import BULK, LARGE, Columns
from tot_gui.thoughts.events import Cursor
from tot_gui.thoughts.names import child_label, named
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.rules import Mask, SmallInts
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import State, Thought

Rank = tuple[float, ...]


class ThoughtGraph:
    """Thoughts in the order they were made, which puts parents before their children."""

    def __init__(self) -> None:
        self.settings = Settings()
        self.cursor = Cursor()
        self._thoughts: Sequence[Thought] = []
        # Shared by a session's graphs, so it may also hold ids that are not in this one.
        self._positions: dict[str, int] = {}
        # These three go by position.
        self._children: list[Sequence[int]] = []
        self._muted = bytearray()
        self._labels: list[str] = []  # empty until asked for
        self._column_cache = ColumnCache()
        self._contenders: tuple[Columns, Rubric, dict[str | None, list[Thought]]] | None = None

    def __len__(self) -> int:
        return len(self._thoughts)

    def __iter__(self) -> Iterator[Thought]:
        return iter(self._thoughts)

    def __contains__(self, thought_id: Any) -> bool:
        position = self._positions.get(thought_id, len(self._thoughts))
        return position < len(self._thoughts) and self._thoughts[position].id == thought_id

    def __getitem__(self, thought_id: str) -> Thought:
        thought = self._thoughts[self._positions[thought_id]]
        if thought.id != thought_id:
            raise KeyError(thought_id)
        return thought

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, ThoughtGraph)
            and (self.settings, self.cursor) == (other.settings, other.cursor)
            and ([*self], self._muted) == ([*other], other._muted)
        )

    def __hash__(self) -> int:
        return len(self._thoughts)

    @property
    def thoughts(self) -> Sequence[Thought]:
        """Unchanged thoughts are the same objects from one graph of a session to the next."""
        return self._thoughts

    @property
    def root(self) -> Thought:
        """The problem."""
        return self._thoughts[0]

    @property
    def is_large(self) -> bool:
        return len(self._thoughts) >= LARGE

    @property
    def uses_columns(self) -> bool:
        """Whether a pass over the columns is quicker than one over the thoughts."""
        return len(self._thoughts) >= BULK

    @property
    def columns(self) -> Columns:
        names, cache = self.settings.rubric.names, self._column_cache
        columns = cache.caught_up(self._thoughts, names, self._positions)
        if columns is not cache.columns:
            self._column_cache = ColumnCache(columns, len(columns))
        return columns

    def few_among(self, wanted: Callable[[Columns], Mask]) -> Sequence[Thought] | None:
        """A superset of the wanted thoughts, if it is small. The columns are not read anew."""
        if not self.uses_columns:
            return self._thoughts
        cache = self._column_cache
        if cache.columns is None:
            return None
        known = np.flatnonzero(wanted(cache.columns)[: cache.shared])
        if len(known) + len(cache.changed) + len(self) - cache.shared >= BULK:
            return None
        changed = (row for row in cache.changed if row < cache.shared)
        rows = {*known.tolist(), *changed, *range(cache.shared, len(self))}
        return [self._thoughts[row] for row in sorted(rows)]

    def position(self, thought_id: str) -> int:
        return self._positions[thought_id]

    def parents(self, thought: Thought) -> list[Thought]:
        return [self[parent] for parent in thought.parents]

    def children(self, thought: Thought) -> list[Thought]:
        """The thoughts made from it."""
        return [self._thoughts[child] for child in self._children[self._positions[thought.id]]]

    def own_children(self, thought: Thought) -> list[Thought]:
        """As in a tree: a merge counts below its first parent only."""
        return [child for child in self.children(thought) if child.parents[0] == thought.id]

    def siblings_near(self, thought: Thought, count: int) -> list[Thought]:
        """Up to `count` on each side, among its first parent's children."""
        family = self._children[self._positions[thought.parents[0]]]
        at = bisect_left(family, self._positions[thought.id])
        near = (*family[max(0, at - count) : at], *family[at + 1 : at + 1 + count])
        return [self._thoughts[each] for each in near]

    def has_children(self, thought: Thought) -> bool:
        return bool(self._children[self._positions[thought.id]])

    def path(self, thought: Thought) -> list[Thought]:
        """The root, every other ancestor and the thought itself, parents first."""
        seen = {thought.id}
        waiting = [thought]
        while waiting:
            for parent in waiting.pop().parents:
                if parent not in seen:
                    seen.add(parent)
                    waiting.append(self[parent])
        return [self._thoughts[at] for at in sorted(map(self.position, seen))]

    def descendants(self, *thoughts: Thought) -> Iterator[Thought]:
        """Everything that the thoughts fed, parents first."""
        seen = {child for each in thoughts for child in self._children[self._positions[each.id]]}
        waiting = sorted(seen)
        while waiting:
            position = heapq.heappop(waiting)
            yield self._thoughts[position]
            for child in self._children[position]:
                if child not in seen:
                    seen.add(child)
                    heapq.heappush(waiting, child)

    def is_muted(self, thought: Thought) -> bool:
        """Whether an ancestor is pruned or a dead end."""
        return self._muted[self._positions[thought.id]] == 1

    def first_out_above(self, thought: Thought) -> Thought:
        """The oldest of the pruned thoughts and dead ends that mute this one."""
        if not self.uses_columns:
            return next(each for each in self.path(thought) if each.dismissed)
        columns = self.columns
        path = columns.leading_to(np.arange(len(self)) == self.position(thought.id))
        return next(columns.at(path & columns.is_dismissed))

    def is_live(self, thought: Thought) -> bool:
        """Whether it is neither cut, nor a dead end, nor below one."""
        return thought.cut is None and not thought.dead_end and not self.is_muted(thought)

    def is_expanded(self, thought: Thought) -> bool:
        return self.has_children(thought) or (thought.samples > 0 and not thought.fault)

    def is_leaf(self, thought: Thought) -> bool:
        """Whether nothing has taken the thought's place, so that it could be the winner.

        A new version or a summary must outscore it, and a failed attempt or a merge that is out
        gives the place back. A part of a split is never the whole answer.
        """
        if thought.operation == "split":
            return False
        if not self.has_children(thought):
            return not self.is_expanded(thought)
        return all(
            child.failed
            or child.operation in ("refine", "distill")
            or (child.operation in ("aggregate", "split") and not self.is_live(child))
            for child in self.children(thought)
        )

    def state(self, thought: Thought) -> State:
        if thought.dead_end:
            return "dead_end"
        if thought.cut:
            return "pruned"
        return "expanded" if self.is_expanded(thought) else "open"

    def score(self, thought: Thought) -> float | None:
        """Its overall score, or else the weighted mean of its criteria."""
        return self.settings.rubric.score(thought)

    def merit(self, thought: Thought) -> float:
        """For sorting: more is better on any scale, and unscored comes last."""
        score = self.score(thought)
        return -math.inf if score is None else self.settings.rubric.scale.merit(score)

    def rank(self, thought: Thought) -> Rank:
        """Its place on the frontier, or among possible winners. Smallest first."""
        rubric, given = self.settings.rubric, thought.criteria
        merit = rubric.scale.merit
        criteria = [merit(given[c.name]) if c.name in given else -math.inf for c in rubric.criteria]
        position = self._positions[thought.id]
        return rules.rank(thought.verified, thought.failed, self.merit(thought), criteria, position)

    def best(self, thoughts: Iterable[Thought]) -> Thought | None:
        """Verified first, then by score, then by the rubric's criteria in order, then oldest."""
        candidates = list(thoughts)
        if len(candidates) < BULK:
            return min(candidates, key=self.rank, default=None)
        mask = np.zeros(len(self), bool)
        mask[[self._positions[each.id] for each in candidates]] = True
        row = self.columns.best_row(mask, self.settings.rubric)
        return None if row is None else self._thoughts[row]

    def contenders(self) -> Sequence[Thought]:
        """Thoughts among which the winner is, oldest first."""
        return self._leaders(self.settings.winner_rule)

    def front_runners(self) -> Sequence[Thought]:
        """Thoughts among which the best live leaf is, and the best of the deepest live ones."""
        return self._leaders(None)

    def _leaders(self, rule: str | None) -> Sequence[Thought]:
        if not self.uses_columns:
            return self._thoughts
        columns, rubric, known = self.columns, self.settings.rubric, self._contenders
        if known is None or known[:2] != (columns, rubric):
            known = self._contenders = columns, rubric, {}
        if rule not in known[2]:
            known[2][rule] = columns.leaders(self.settings, rule)
        return known[2][rule]

    def label(self, thought: Thought) -> str:
        """A, B2, B2.3: the place among its first parent's children, level by level."""
        above = [self._positions[thought.id]]
        while above[-1] and not self._labels[above[-1]]:
            above.append(self._positions[self._thoughts[above[-1]].parents[0]])
        for parent, child in pairwise(reversed(above)):
            parent_id, children = self._thoughts[parent].id, self._children[parent]
            own = (each for each in children if self._thoughts[each].parents[0] == parent_id)
            for place, sibling in enumerate(own):
                if sibling == child or child == above[0]:
                    self._labels[sibling] = child_label(self._labels[parent], place, sibling)
                    # Only the last family is labelled whole: a chain has thousands above it.
                    if child != above[0]:
                        break
        return self._labels[above[0]]

    def labels(self) -> dict[str, str]:
        return {thought.id: self.label(thought) for thought in self._thoughts}

    def find(self, name: str) -> Thought:
        """The thought with this id or, failing that, the only one with this label or text."""
        return self[name] if name in self else self.named(name)

    def named(self, name: str) -> Thought:
        """For a name that a person typed, who may not know that it is another thought's id."""
        return named(self._thoughts, self.label, name)

    def _adopt_cuts(self, cuts: SmallInts) -> None:
        """The thoughts have these cuts already: bring the columns and the muting into line."""
        columns = dataclasses.replace(self.columns, thoughts=self._thoughts, cut=cuts)
        self._column_cache = ColumnCache(columns, len(columns))
        self._muted = bytearray(columns.is_muted.tobytes())
