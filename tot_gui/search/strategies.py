"""The tree searches. Each says only which open thoughts to expand next."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from tot_gui.thoughts.columns import UNTRIED
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Course, Move, Plan, Strategy
from tot_gui.thoughts.rules import Mask, is_untried
from tot_gui.thoughts.text import counted, shorten
from tot_gui.thoughts.thought import Group, Thought
from tot_gui.thoughts.titles import title_of
from tot_gui.thoughts.winner import may_win, winner

_NEWEST = 8


def is_pending(graph: ThoughtGraph, thought: Thought) -> bool:
    """Whether the search has yet to expand the thought."""
    return is_untried(thought) and thought.level < graph.settings.depth and graph.is_live(thought)


def _pending(graph: ThoughtGraph) -> Iterator[Thought]:
    if graph.uses_columns:
        return graph.columns.at(_pending_rows(graph))
    return (thought for thought in graph if is_pending(graph, thought))


def _has_pending(graph: ThoughtGraph) -> bool:
    """The newest thoughts mostly settle it, with no pass over the graph."""
    newest = graph.thoughts[-_NEWEST:]
    return any(is_pending(graph, thought) for thought in newest) or any(_pending(graph))


def _best_pending(graph: ThoughtGraph) -> Thought | None:
    if not graph.uses_columns:
        return graph.best(_pending(graph))
    row = graph.columns.best_row(_pending_rows(graph), graph.settings.rubric)
    return None if row is None else graph.thoughts[row]


def _pending_rows(graph: ThoughtGraph) -> Mask:
    columns = graph.columns
    return columns.is_live & columns.having(UNTRIED) & (columns.level < graph.settings.depth)


def expansion(graph: ThoughtGraph, strategy: Strategy, parents: Sequence[Thought]) -> list[Move]:
    return [move for parent in parents for move in strategy.moves_from(graph, parent)]


def name_of(graph: ThoughtGraph, thought: Thought) -> str:
    """How the timeline and messages refer to a thought."""
    if not thought.parents:
        return "the problem"
    return f"{graph.label(thought)} “{shorten(title_of(graph, thought), 32)}”"


def name_or_count(graph: ThoughtGraph, thoughts: Sequence[Thought]) -> str:
    return name_of(graph, thoughts[0]) if len(thoughts) == 1 else counted(len(thoughts), "thought")


def opened_by_user(graph: ThoughtGraph) -> Thought | None:
    focus = graph[graph.cursor.focus] if graph.cursor.focus else None
    return focus if focus and is_pending(graph, focus) else None


def is_solved(graph: ThoughtGraph) -> bool:
    return any(thought.verified and graph.is_live(thought) for thought in graph.contenders())


class Beam(Strategy):
    title = "Beam"
    advice = "Keeps the best few of each level."
    course: ClassVar[Course] = "levels"

    def can_go_on(self, graph: ThoughtGraph) -> bool:
        return bool(opened_by_user(graph) or (not is_solved(graph) and _has_pending(graph)))

    def plan(self, graph: ThoughtGraph) -> Plan | None:
        if not self.can_go_on(graph):
            return None
        pending = list(_pending(graph))
        # The shallowest first, so that a revived thought catches up a level at a time.
        level = min(thought.level for thought in pending)
        parents = sorted((each for each in pending if each.level == level), key=lambda t: t.rank)
        return Plan(f"Level {level + 1}", tuple(expansion(graph, self, parents)))


class BreadthFirst(Beam):
    title = "Breadth-first"
    advice = "Keeps all that pass the threshold: thorough, and costly."
    uses_keep = False


class BestFirst(Strategy):
    title = "Best-first"
    advice = "Always goes on from the best open thought."
    course: ClassVar[Course] = "levels"  # at most

    def group_below(self, parent: Thought) -> Group:
        return Group(f"children of {parent.id}")

    def can_go_on(self, graph: ThoughtGraph) -> bool:
        if opened_by_user(graph):
            return True
        leader = winner(graph)
        if leader and not is_pending(graph, leader) and self._settles_for(graph, leader):
            return False
        return _has_pending(graph)

    def plan(self, graph: ThoughtGraph) -> Plan | None:
        if opened := opened_by_user(graph):
            return self._expand(graph, opened)
        return self._continue(graph) if self.can_go_on(graph) else None

    def _settles_for(self, graph: ThoughtGraph, answer: Thought) -> bool:
        best = _best_pending(graph)
        return not best or answer.verified or graph.merit(answer) >= graph.merit(best)

    def _continue(self, graph: ThoughtGraph) -> Plan | None:
        best = _best_pending(graph)
        return self._expand(graph, best) if best else None

    def _expand(
        self, graph: ThoughtGraph, parent: Thought, dead_ends: Sequence[Thought] = ()
    ) -> Plan:
        verb = "Backtrack, then expand" if dead_ends else "Expand"
        moves = tuple(expansion(graph, self, [parent]))
        return Plan(f"{verb} {name_of(graph, parent)}", moves, tuple(dead_ends))


class DepthFirst(BestFirst):
    title = "Depth-first"
    advice = "Follows the best thought down: cheap, and easily misled."
    course = "dive"

    def _settles_for(self, graph: ThoughtGraph, answer: Thought) -> bool:
        return True

    def _continue(self, graph: ThoughtGraph) -> Plan:
        """Climb from the current thought to the first one with something open below it."""
        current = graph[graph.cursor.focus] if graph.cursor.focus else graph.root
        dead_ends: list[Thought] = []
        while True:
            below = [current, *graph.descendants(current)]
            if choice := graph.best(thought for thought in below if is_pending(graph, thought)):
                return self._expand(graph, choice, dead_ends)
            if graph.is_live(current) and not any(may_win(graph, thought) for thought in below):
                dead_ends.append(current)
            current = graph[current.parents[0]]
