"""One derived row per session, so that listing never folds events."""

from msgspec import Struct

from tot_gui.thoughts.record import DiagnosisKind, SessionRecord, Status


class Summary(Struct, frozen=True, gc=False):
    id: int
    created_at: float
    title: str
    problem: str
    task: str
    model: str
    status: Status
    answer: str | None
    diagnosis: DiagnosisKind | None
    outcome: str
    thoughts: int  # without the root
    pruned: int
    dead_ends: int
    depth: int
    steps: int  # events that made thoughts, and are not undone
    seconds: float | None  # from the start to the decision, once there is one
    calls: int
    tokens: int
    failed: int
    cost: float
    tags: tuple[str, ...]


def summarise(record: SessionRecord, created_at: float) -> Summary:
    graph, usage = record.graph, record.usage
    line = record.history.line_to(record.history.head)
    steps = [event for event in line[1:] if event.added]
    seconds = (steps[-1].at if steps else line[0].at) - line[0].at
    return Summary(
        record.id,
        created_at,
        record.title,
        record.problem,
        graph.settings.task,
        graph.settings.proposer.title,
        record.status,
        record.answer,
        record.diagnosis.kind if record.diagnosis else None,
        record.annotations.outcome,
        len(graph) - 1,
        len([each for each in graph.thoughts if each.cut and not each.dead_end]),
        len([each for each in graph.thoughts if each.dead_end]),
        max([each.level for each in graph.thoughts]),
        len(steps),
        seconds if record.status == "finished" else None,
        usage.calls,
        usage.tokens,
        usage.failed,
        usage.cost,
        record.annotations.tags,
    )
