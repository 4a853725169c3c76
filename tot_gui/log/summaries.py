"""One derived row per session, so that listing never folds events."""

from sqlite3 import Connection

import msgspec
from msgspec import Struct

from tot_gui.results import answer_in_full
from tot_gui.thoughts.columns import DEAD_END
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.snapshot import DiagnosisKind, ProgramState, Snapshot, Status
from tot_gui.thoughts.thought import Thought

HISTORIES = ("imported", "recorded")  # tasks that nothing here can go on with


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
    seconds: float | None  # from the start to the decision, once there is one; a trace has none
    calls: int
    tokens: int
    failed: int
    cost: float
    tags: tuple[str, ...]
    program: ProgramState | None

    @property
    def state(self) -> str:
        return state_of(self.status, self.program, self.task)


def state_of(status: str, program: str | None, task: str) -> str:
    """The status, or what became of its program. Another program's history is not left open."""
    if program and program != "ended":
        return program
    return "ended" if status == "open" and task in HISTORIES else status


def summarise(snapshot: Snapshot, created_at: float) -> Summary:
    graph, usage = snapshot.graph, snapshot.usage
    steps, seconds = snapshot.history.steps
    return Summary(
        snapshot.id,
        created_at,
        snapshot.title,
        snapshot.problem,
        graph.settings.task,
        graph.settings.proposer.title,
        snapshot.status,
        answer_in_full(snapshot),
        snapshot.diagnosis.kind if snapshot.diagnosis else None,
        snapshot.annotations.outcome,
        len(graph) - 1,
        *_counts(graph),
        steps,
        seconds if seconds and snapshot.status == "finished" else None,
        usage.calls,
        usage.tokens,
        usage.failed,
        usage.cost,
        snapshot.annotations.tags,
        snapshot.program.state if snapshot.program else None,
    )


def count_in(db: Connection, session_id: int, draft: Draft, event: Event, is_step: bool) -> None:
    """Update the row from what a program has just changed, with no pass over the graph."""
    pruned = dead_ends = depth = 0
    for before, after in draft.changed() if event.patches else ():
        pruned += _is_pruned(after) - _is_pruned(before)
        dead_ends += after.dead_end - before.dead_end
    for thought in event.added:
        depth = max(depth, thought.level)
    db.execute(
        "update sessions set updated_at = ?, head = ?2, last_event = ?2, thoughts = ?,"
        " pruned = pruned + ?, dead_ends = dead_ends + ?, depth = max(depth, ?),"
        " steps = steps + ? where id = ?",
        (event.at, event.seq, len(draft) - 1, pruned, dead_ends, depth, is_step, session_id),
    )
    if event.settings:
        shares = msgspec.json.encode(event.settings.rubric.shares).decode()
        db.execute("update sessions set weights = ? where id = ?", (shares, session_id))


def _is_pruned(thought: Thought) -> bool:
    return bool(thought.cut) and not thought.dead_end


def _counts(graph: ThoughtGraph) -> tuple[int, int, int]:
    """Pruned thoughts, dead ends and depth."""
    if graph.uses_columns:
        columns = graph.columns
        dead_ends = int(columns.having(DEAD_END).sum())
        return int(columns.is_dismissed.sum()) - dead_ends, dead_ends, int(columns.level.max())
    pruned = sum(map(_is_pruned, graph))
    return pruned, sum(each.dead_end for each in graph), max(each.level for each in graph)
