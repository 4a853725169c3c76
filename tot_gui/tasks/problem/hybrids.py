"""The hybrid of the best two thoughts, which a template with a `hybrid` prompt offers."""

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import may_win


def hybrid_parents(graph: ThoughtGraph) -> list[Thought]:
    """Empty when fewer than two thoughts could win, or the search has a merge already."""
    if any(thought.operation == "aggregate" for thought in graph):
        return []
    finalists = [thought for thought in graph if may_win(graph, thought)]
    first = graph.best(finalists)
    second = graph.best(thought for thought in finalists if thought is not first)
    return [each for each in finalists if each is first or each is second] if second else []
