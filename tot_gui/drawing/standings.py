"""Who is ahead in a graph, worked out once for everything that draws it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tot_gui.drawing.decimals import count_decimals_of, format_with
from tot_gui.registry import strategy_for
from tot_gui.results import is_close_call
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.rules import Mask
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import tip, winner


@dataclass(frozen=True, eq=False)
class Standings:
    graph: ThoughtGraph

    @cached_property
    def winner(self) -> Thought | None:
        return winner(self.graph)

    @cached_property
    def is_too_close(self) -> bool:
        return is_close_call(self.graph)

    @cached_property
    def tip(self) -> Thought:
        return self.winner or tip(self.graph)

    @cached_property
    def on_best_path(self) -> Mask:
        return lineage(self.graph, [self.tip.id])

    @cached_property
    def decimals(self) -> int | None:
        """Of every score that is drawn."""
        return count_decimals_of(self.graph)

    def format_score(self, thought: Thought) -> str:
        """Empty when it has none."""
        score = self.graph.score(thought)
        return "" if score is None else format_with(score, self.decimals)

    @cached_property
    def trail(self) -> frozenset[str]:
        """The thoughts that the strategy's last step went through."""
        return frozenset(strategy_for(self.graph.settings).trail(self.graph))

    @cached_property
    def most_visits(self) -> int:
        """Of any edge in a Monte Carlo tree, where a parent has at least its child's."""
        graph = self.graph
        first = graph.children(graph.root) if len(graph) else []
        return max((each.visits or 0 for each in first), default=0)


def rows_of(graph: ThoughtGraph, thought_ids: Iterable[str]) -> Mask:
    """Ids that are not in the graph are passed over."""
    mask = np.zeros(len(graph), bool)
    mask[[graph.position(each) for each in thought_ids if each in graph]] = True
    return mask


def lineage(graph: ThoughtGraph, thought_ids: Iterable[str]) -> Mask:
    """These thoughts and all that fed them."""
    return graph.columns.leading_to(rows_of(graph, thought_ids))
