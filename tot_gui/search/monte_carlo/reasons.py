"""Why a Monte Carlo search went where it did, in words and figures."""

from collections.abc import Sequence
from itertools import pairwise

from tot_gui.search.monte_carlo.uct import Bid, bids_below, last_iteration, line_to
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Explanation
from tot_gui.thoughts.text import counted, format_score
from tot_gui.thoughts.thought import Thought

_MOST_FORKS = 3
_MOST_ROWS = 5


def phases(graph: ThoughtGraph, iterations: int) -> dict[str, str]:
    last = last_iteration(graph)
    if not last.number:
        return {"Iteration": f"{graph.root.visits or 0:,} of {iterations:,}"}
    hops = [_label(graph, each) for each in last.path[1:][-_MOST_FORKS:]]
    way = " › ".join(["…", *hops] if len(last.path) > _MOST_FORKS + 1 else hops)
    if last.made is None:
        expansion = "nothing: a line's end"
    else:
        expansion = counted(last.made, "new thought") if last.made else "nothing new"
    total = f" of {iterations:,}" if last.number <= iterations else ""
    return {
        "Iteration": f"{last.number:,}{total}",
        "Select": (way if last.bids else f"{way}, your choice") if way else "the problem",
        "Expand": expansion,
        "Back up": f"{last.reward:.2f} from {_label(graph, last.rewarded)}",
    }


def choices(graph: ThoughtGraph, thought: Thought, exploration: float) -> list[Explanation]:
    """The last iteration's choices down to the thought's own fork, or else that fork today."""
    last = last_iteration(graph)
    if last.made and thought.id == last.rewarded and thought.id != last.path[-1]:
        made = f"Iteration {last.number:,} made this, and backed up its {last.reward:.2f}."
        above = graph[last.path[-1]]
        return [*(choices(graph, above, exploration) if above.parents else ()), (made, [])]
    line = line_to(graph, thought)
    forks = dict(zip(last.path, last.bids, strict=False))
    if thought.parents and last.path[-1:] == (thought.id,) and not last.bids:
        return [(f"Iteration {last.number:,} went here because you chose it.", [])]
    if len(line) > 1 and line[-2].id in forks:
        taken = [(forks[each.id], child) for each, child in pairwise(line)]
        return [
            (_why(graph, f"Iteration {last.number:,} took", bids), _table(graph, bids, child))
            for bids, child in taken[-_MOST_FORKS:]
        ]
    bids = bids_below(graph, line[-2] if thought.parents else thought, exploration)
    return (
        [(_why(graph, "A visit now would take", bids), _table(graph, bids, thought))]
        if bids
        else []
    )


def recorded_visits(graph: ThoughtGraph, thought: Thought) -> list[Explanation]:
    """For another program's tree. Its formula is unknown, so no exploration term is made up."""
    parent = graph[thought.parents[0]] if thought.parents else thought
    rivals = sorted(graph.own_children(parent), key=lambda each: -(each.visits or 0))
    total = sum(each.visits or 0 for each in rivals)
    if not total:
        return []
    subject = thought if thought.parents else rivals[0]
    shown = [each for at, each in enumerate(rivals) if at < _MOST_ROWS or each.id == subject.id]
    rows = [
        (
            graph.label(each),
            "–" if each.visits is None else f"{each.visits:,}",
            "–" if each.value is None else format_score(each.value),
        )
        for each in shown
    ]
    share = f"{subject.visits or 0:,} of the {counted(total, 'visit')}"
    sentence = f"{graph.label(subject)} had {share} below {_label(graph, parent.id)}."
    return [(sentence, [("", "Visits", "Value"), *rows])]


def _why(graph: ThoughtGraph, verb: str, bids: Sequence[Bid]) -> str:
    best, start = bids[0], f"{verb} {_label(graph, bids[0].id)}"
    if len(bids) == 1:
        return f"{start}, the only way on."
    richest = max(bids, key=lambda bid: bid.value)
    if best.total == bids[1].total:
        return f"{start}: it ties with {_label(graph, bids[1].id)}, and is older."
    if richest.value > best.value:
        rival = _label(graph, richest.id)
        return f"{start} to explore. {rival} has the better value, but has been visited more."
    if any(bid.value == best.value for bid in bids[1:]):
        return f"{start}: of those with the best value, it has the fewest visits."
    return f"{start} for its value, the best here."


def _table(graph: ThoughtGraph, bids: Sequence[Bid], subject: Thought) -> list[Sequence[str]]:
    rows = [
        (
            _label(graph, bid.id),
            f"{bid.visits:,}",
            *(f"{figure:.3f}" for figure in (bid.value, bid.exploration, bid.total)),
        )
        for at, bid in enumerate(bids)
        if at < _MOST_ROWS or bid.id == subject.id
    ]
    return [("", "Visits", "Value", "+ Explore", "= UCT"), *rows]


def _label(graph: ThoughtGraph, thought_id: str) -> str:
    return graph.label(graph[thought_id]) or "the problem"
