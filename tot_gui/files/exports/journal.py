"""A session as one entry of a journal."""

from datetime import datetime

from tot_gui.files.exports.markup import fenced, listed, paragraphs, plain
from tot_gui.files.exports.phrases import (
    capped,
    decision,
    diagnosis,
    omitted,
    preamble,
    rationale,
    thought_line,
)
from tot_gui.files.text_tree import text_tree
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.record import SessionRecord
from tot_gui.thoughts.text import counted

_LARGEST_TREE = 120  # thoughts; a longer tree would bury the entry
_OUTCOMES = {"worked": "Worked.", "partly": "Partly worked.", "failed": "Did not work."}
_LATER = "_Not recorded yet._"


def journal_entry(record: SessionRecord) -> str:
    graph, notes = record.graph, record.annotations
    started = datetime.fromtimestamp(record.history[1].at)
    outcome = f"{_OUTCOMES.get(notes.outcome, '')} {plain(notes.outcome_note)}".strip()
    reflections = (f"{plain(asked)} {plain(said)}" for asked, said in notes.reflections.items())
    return paragraphs(
        f"## {started:%Y-%m-%d} {plain(record.title)}",
        *preamble(record),
        "**Options considered:**",
        listed([thought_line(graph, each) for each in capped(graph.children(graph.root))])
        or "None.",
        omitted(graph.children(graph.root)),
        f"**Paths explored:** {_paths(graph)}",
        fenced(text_tree(graph)) if 1 < len(graph) <= _LARGEST_TREE else "",
        f"**Depth:** {max(thought.level for thought in graph)}",
        f"**Decision:** {decision(record)}",
        f"**Rationale:** {' '.join(rationale(record)) or 'None yet.'}",
        diagnosis(record),
        f"**Outcome:** {outcome or _LATER}",
        f"**Lesson:** {plain(notes.lesson) or _LATER}",
        listed(reflections),
    )


def _paths(graph: ThoughtGraph) -> str:
    ends = sum(bool(each.parents) and not graph.has_children(each) for each in graph)
    pruned = sum(graph.state(each) == "pruned" for each in graph)
    dead_ends = counted(sum(each.dead_end for each in graph), "dead end")
    return (
        f"{ends:,}, through {counted(len(graph) - 1, 'thought')} ({pruned:,} pruned, {dead_ends})"
    )
