"""The session document: the JSON that `--json` prints. Its fields are a public contract."""

from typing import Any

import msgspec

from tot_gui.files.stored_inputs import readable_inputs
from tot_gui.log.summaries import Summary
from tot_gui.results import robustness_for
from tot_gui.thoughts.fields import list_fields
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.thought import Thought

FORMAT = "tot-session"
VERSION = 1


def session_document(record: Snapshot) -> dict[str, Any]:
    graph = record.graph
    rubric = graph.settings.rubric
    labels, chances = graph.labels(), record.winner and robustness_for(graph)
    return {
        "format": FORMAT,  # always "tot-session"
        "version": VERSION,  # 1; later releases may add fields, but remove or change none
        "id": record.id,  # the session's number in its log
        "problem": record.problem,  # the root's text
        "status": record.status,  # one of open, finished, stuck and stopped
        # A recording's state: running, paused, ended, failed or lost; else null.
        "program": record.program and record.program.state,
        "error": (record.program and record.program.error) or None,  # why the program failed
        "simulated": graph.settings.is_simulated,  # a stand-in did the thinking
        # Shares by criterion, which add up to 1.
        "weights": {name: round(share, 15) for name, share in rubric.shares.items()},
        "scale": msgspec.structs.asdict(rubric.scale),  # `low`, `high` and `lower_is_better`
        "winner": record.winner and record.winner.id,  # a thought's id, or null
        "answer": record.answer,  # the winner's answer, or null
        # One of solved, pruned, never_proposed, lost_final_pick and undetermined, or null.
        "diagnosis": record.diagnosis and record.diagnosis.kind,
        # In a decision, `first` has each finalist's chance by id, and `too_close` the verdict.
        "robustness": chances and {"first": chances.first, "too_close": chances.too_close},
        # `calls` without cache hits, `tokens`, `failed`, `cached` and `cost`.
        "usage": msgspec.structs.asdict(record.usage),
        # A list, with parents before their children.
        "thoughts": [_thought(graph, thought, labels[thought.id]) for thought in graph],
    }


def exported_json(record: Snapshot, *, with_inputs: bool = False) -> str:
    """The document with its history and calls. `with_inputs` adds the example tickets."""
    document = session_document(record) | {
        "settings": record.graph.settings,
        "annotations": record.annotations,  # notes, tags, the outcome and the lesson
        "head": record.history.head,  # the current event, which undo moves back
        # Undone ones too. To import `thoughts` that you have edited, delete this.
        "events": list(record.history.with_whole_thoughts()),
        "calls": record.calls,  # each with its prompt, reply, and the model's name and address
        # Prompts, categories and examples by digest, each with a `name` and then `json`, `text` or
        # `"left_out": true`.
        "inputs": readable_inputs(record, with_tables=with_inputs),
    }
    return msgspec.json.format(msgspec.json.encode(document), indent=1).decode() + "\n"


def rule_for_copies(record: Snapshot) -> str:
    """The winner rule of a graph that is exported, so that a copy elects no winner of its own."""
    graph = record.graph
    is_withheld = record.winner is None and any(graph.score(each) is not None for each in graph)
    return "answer" if is_withheld else graph.settings.winner_rule


def summary_document(summary: Summary) -> dict[str, Any]:
    fields = ("id", "title", "problem", "status", "answer", "thoughts", "pruned", "diagnosis")
    return {name: getattr(summary, name) for name in (*fields, "program")}


def _thought(graph: ThoughtGraph, thought: Thought, label: str) -> dict[str, Any]:
    return {
        "id": thought.id,  # an opaque string
        "label": label,  # its place, such as B2.3
        "parents": list(thought.parents),  # their ids
        "text": thought.text,
        "criteria": thought.criteria,  # its scores by criterion
        "score": graph.score(thought),  # their weighted mean, or null
        "state": graph.state(thought),  # one of open, expanded, pruned and dead_end
        # Why it was cut: threshold, veto, beam (outscored), tie, duplicate, invalid (by the
        # checker), not_picked (by a model or in a trace) or user.
        "reason": None if thought.dead_end else thought.cut,
        "muted": graph.is_muted(thought),  # a thought above it is out
        # A program's or a file's word that the right answer can be reached from it.
        "on_track": thought.truth and thought.truth != "wrong",
        **list_fields(thought),
    }
