"""The hybrid of the best two thoughts, which a template with a `hybrid` prompt offers."""

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move, Plan
from tot_gui.thoughts.winner import may_win


def hybrid_plan(graph: ThoughtGraph) -> Plan | None:
    """None when fewer than two thoughts could win, or the search has a merge already."""
    if any(thought.operation == "aggregate" for thought in graph):
        return None
    finalists = [thought for thought in graph if may_win(graph, thought)]
    first = graph.best(finalists)
    second = graph.best(thought for thought in finalists if thought is not first)
    if first is None or second is None:
        return None
    pair = sorted((first, second), key=lambda thought: graph.position(thought.id))
    names = " and ".join(map(graph.label, pair))
    return Plan(f"Hybrid of {names}", (Move(tuple(pair), 1, "aggregate"),))
