"""One derived row per session, so that listing never folds events."""

from msgspec import Struct

from tot_gui.thoughts.record import DiagnosisKind, SessionRecord, Status


class Summary(Struct, frozen=True):
    id: int
    updated_at: float
    title: str
    problem: str
    task: str
    model: str
    status: Status
    answer: str | None
    thoughts: int  # without the root
    pruned: int
    diagnosis: DiagnosisKind | None


def summarise(record: SessionRecord, now: float) -> Summary:
    graph = record.graph
    return Summary(
        record.id,
        now,
        record.title,
        record.problem,
        graph.settings.task,
        graph.settings.proposer.title,
        record.status,
        record.answer,
        len(graph) - 1,
        sum(thought.cut is not None and not thought.dead_end for thought in graph),
        record.diagnosis.kind if record.diagnosis else None,
    )
