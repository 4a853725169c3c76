"""A session's result as people should read it, which depends on the kind of its task."""

from tot_gui.registry import task_for
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.robustness import Robustness, measure_robustness
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import is_a_page, name_with_options, title_of


def robustness_for(graph: ThoughtGraph) -> Robustness | None:
    """None unless it is a decision, scored by criteria."""
    is_weighed = task_for(graph.settings).is_decision and not graph.is_large
    return measure_robustness(graph) if is_weighed else None


def is_close_call(graph: ThoughtGraph) -> bool:
    """What the user chose has won, however close the scores."""
    found = None if graph.cursor.choice else robustness_for(graph)
    return bool(found and found.too_close)


def name_in_full(graph: ThoughtGraph, thought: Thought) -> str:
    """A sub-option such as “Monthly” says little without its option."""
    is_nested = _is_nested(graph, thought)
    return name_with_options(graph, thought) if is_nested else title_of(graph, thought)


def answer_in_full(record: Snapshot) -> str | None:
    graph, winner = record.graph, record.winner
    is_nested = winner and _is_nested(graph, winner)
    return name_with_options(graph, winner) if winner and is_nested else record.answer


def answer_in_a_line(record: Snapshot) -> str:
    """A program or an essay goes by its title."""
    winner = record.winner
    if winner and is_a_page(winner) and record.answer == winner.text:
        return title_of(record.graph, winner)
    return answer_in_full(record) or ""


def _is_nested(graph: ThoughtGraph, thought: Thought) -> bool:
    is_below_one = thought.level > 1 and len(thought.parents) == 1
    return is_below_one and task_for(graph.settings).nests_answers
