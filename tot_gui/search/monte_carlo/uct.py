"""Selection by UCT, and values as the mean of rewards from 0 to 1.

A child bids value + exploration × √(ln N ÷ n), where N is its parent's visits and n its own.
"""

import math
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from tot_gui.search.strategies import is_pending
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.precision import significant
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import may_win

_UNSCORED = 0.5


class Bid(Struct, frozen=True, array_like=True):
    """A child's claim to the next visit."""

    id: str
    visits: int
    value: float
    exploration: float

    @property
    def total(self) -> float:
        return significant(self.value + self.exploration)


class Iteration(Struct, frozen=True, omit_defaults=True):
    """The strategy's state: the last iteration, with the bids as they stood before it."""

    number: int = 0
    path: tuple[str, ...] = ()  # from the root to the thought selected
    bids: tuple[tuple[Bid, ...], ...] = ()  # at each fork, best first; none if the user chose
    made: int | None = None  # new thoughts; None when there was nothing to expand
    rewarded: str = ""
    reward: float = 0.0


def last_iteration(graph: ThoughtGraph) -> Iteration:
    """The state may come from a file, so one that does not fit the graph counts as none."""
    try:
        last = msgspec.convert(graph.cursor.state, Iteration)
    except msgspec.ValidationError:
        return Iteration()
    named = (*last.path, *(bid.id for fork in last.bids for bid in fork), last.rewarded)
    fits = last.path and len(last.bids) in (0, len(last.path) - 1) and all(last.bids)
    return last if fits and all(each in graph for each in named) else Iteration()


def line_to(graph: ThoughtGraph, thought: Thought) -> list[Thought]:
    line = [thought]
    while line[-1].parents:
        line.append(graph[line[-1].parents[0]])
    return line[::-1]


def bids_below(graph: ThoughtGraph, parent: Thought, exploration: float) -> tuple[Bid, ...]:
    """Best first, then oldest. A new child was scored, which stands in for a first visit."""
    spread = math.log(max(parent.visits or 0, 1))
    bids = (
        Bid(
            child.id,
            child.visits or 0,
            child.value if child.visits and child.value is not None else reward(graph, child),
            significant(exploration * math.sqrt(spread / max(child.visits or 0, 1))),
        )
        for child in graph.own_children(parent)
        if graph.is_live(child)
    )
    return tuple(sorted(bids, key=lambda bid: -bid.total))


def select(graph: ThoughtGraph, exploration: float) -> Iteration:
    """Down from the root by the best bid, to a thought that is unexpanded or has no way on."""
    thought, path, forks = graph.root, [graph.root.id], []
    while not is_pending(graph, thought) and (bids := bids_below(graph, thought, exploration)):
        thought = graph[bids[0].id]
        path.append(thought.id)
        forks.append(bids)
    return Iteration(path=tuple(path), bids=tuple(forks))


def reward(graph: ThoughtGraph, thought: Thought) -> float:
    """Of an iteration that ends here: the score stands in for a rollout."""
    if thought.verified:
        return 1.0
    leads_on = is_pending(graph, thought) or any(map(graph.is_live, graph.children(thought)))
    if not (leads_on or may_win(graph, thought)):
        return 0.0
    score = graph.score(thought)
    return _UNSCORED if score is None else significant(graph.settings.rubric.scale.fraction(score))


def back_up(draft: Draft, line: Sequence[Thought]) -> None:
    """Count one more visit to each thought from the root to where the iteration ended."""
    for thought in line:
        draft.update(thought, visits=(draft[thought.id].visits or 0) + 1)
    revalue(draft, reversed(line))


def revalue(draft: Draft, deepest_first: Iterable[Thought]) -> None:
    """Values follow from visits and today's scores, so they can follow a change of weights.

    What an iteration found in a branch that is now out is worth nothing to the thoughts above.
    """
    for thought in (draft[each.id] for each in deepest_first):
        if not thought.visits or not draft.is_live(thought):
            continue
        below = [child for child in draft.own_children(thought) if child.visits]
        passed_on = sum(child.visits or 0 for child in below)
        total = sum((c.visits or 0) * (c.value or 0) for c in below if draft.is_live(c))
        total += max(0, thought.visits - passed_on) * reward(draft, thought)
        value = significant(total / max(thought.visits, passed_on))
        if value != thought.value:
            draft.update(thought, value=value)
