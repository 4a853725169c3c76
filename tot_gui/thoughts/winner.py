"""Which thought is ahead."""

from collections.abc import Sequence

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import Thought


def may_win(graph: ThoughtGraph, thought: Thought) -> bool:
    if not thought.parents or not graph.is_live(thought):
        return False
    if thought.verified:
        return True
    rule = graph.settings.winner_rule
    if rule == "leaf":
        return _is_leaf(graph, thought) and graph.score(thought) is not None
    return rule == "answer" and thought.answer is not None


def _is_leaf(graph: ThoughtGraph, thought: Thought) -> bool:
    """A part is no whole answer. A new version or a summary must outscore what it came from."""
    if thought.operation == "split":
        return False
    if not graph.has_children(thought):
        return not graph.is_expanded(thought)
    return all(
        child.operation in ("refine", "distill")
        or (child.operation in ("aggregate", "split") and not graph.is_live(child))
        for child in graph.children(thought)
    )


def winner(graph: ThoughtGraph, among: Sequence[Thought] | None = None) -> Thought | None:
    """`among` is a shortlist known to hold the result, which saves a pass over a large graph."""
    thoughts = graph.thoughts if among is None else among
    cursor = graph.cursor
    chosen = graph[cursor.chosen] if cursor.chosen else None
    if chosen and cursor.chosen_by_user and graph.is_live(chosen):
        return chosen
    best = graph.best(thought for thought in thoughts if may_win(graph, thought))
    if chosen and may_win(graph, chosen) and not (best and best.verified and not chosen.verified):
        return chosen
    return best


def answer_of(thought: Thought | None) -> str | None:
    if thought is None:
        return None
    return thought.text if thought.answer is None else thought.answer


def tip(graph: ThoughtGraph, among: Sequence[Thought] | None = None) -> Thought:
    """The end of the best path so far: the winner, the best leaf, or the deepest live thought."""
    if found := winner(graph, among):
        return found
    thoughts = graph.thoughts if among is None else among
    live = [thought for thought in thoughts if graph.is_live(thought)]
    deepest = max((thought.level for thought in live), default=0)
    return (
        graph.best(thought for thought in live if not graph.is_expanded(thought))
        or graph.best(thought for thought in live if thought.level == deepest)
        or graph.root
    )
