"""A whole session as plain values: what panels show, exports write and importers return."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import msgspec
from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.thoughts import winner as ranking
from tot_gui.thoughts.calls import Call, Usage
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.history import History
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought

Status = Literal["open", "finished", "stuck", "stopped"]
ProgramState = Literal["running", "paused", "ended", "failed", "lost"]
DiagnosisKind = Literal["solved", "pruned", "never_proposed", "lost_final_pick", "undetermined"]

# As they follow a number: “7 never proposed”.
DIAGNOSIS_WORDS: dict[DiagnosisKind, str] = {
    "solved": "solved",
    "pruned": "pruned",
    "never_proposed": "never proposed",
    "lost_final_pick": "lost at the last pick",
    "undetermined": "undetermined",
}


class Breakpoints(Struct, frozen=True, omit_defaults=True):
    """When a run or a program waits for the user."""

    level: int | None = None
    score: float | None = None
    failure: bool = False
    loss: bool = False  # the last thought that leads to the right answer is about to be cut

    def __post_init__(self) -> None:
        if self.score is not None and not math.isfinite(self.score):
            raise InputError("The score of a breakpoint must be a number, such as 7.5.")

    @property
    def titles(self) -> list[str]:
        titles = (
            self.level is not None and f"level {self.level}",
            self.score is not None and f"score {self.score:g}",
            self.failure and "a failure",
            self.loss and "a loss",
        )
        return [title for title in titles if title]


class Hit(Struct, frozen=True, omit_defaults=True):
    """A breakpoint that was met."""

    thought: str
    sentence: str
    holds_cuts: bool = False  # the cuts wait for the next step


class Annotations(Struct, frozen=True, omit_defaults=True):
    """What people say about a session. Undo leaves all of it alone."""

    title: str = ""
    tags: tuple[str, ...] = ()
    expected: str | None = None  # the right answer
    outcome: Literal["", "worked", "partly", "failed"] = ""
    outcome_of: str = ""  # the id of the winner when the outcome was recorded, or else the root's
    outcome_note: str = ""
    lesson: str = ""
    reflections: dict[str, str] = {}  # answers to the review questions, by question
    notes: dict[str, str] = {}  # by thought id
    dead_end_reasons: dict[str, str] = {}  # by thought id
    bookmarks: tuple[str, ...] = ()
    origin: str = ""  # the file it was imported from, or the session it was forked from
    assumptions: tuple[str, ...] = ()  # what its importer had to assume or leave out
    paused: str = ""  # why the last run stopped early; the next event clears it
    hit: Hit | None = None  # if that was a breakpoint
    breakpoints: Breakpoints = Breakpoints()

    @property
    def has_outcome(self) -> bool:
        return bool(self.outcome or self.outcome_note)


class Program(Struct, frozen=True):
    """The outside program that records a session, and what the user has asked of it."""

    state: ProgramState = "running"
    error: str = ""
    requested: Literal["run", "pause", "stop"] = msgspec.field(default="run", name="wish")
    turn: int = 0  # raised to let it past the checkpoint where it waits
    hit: Hit | None = None  # the breakpoint that holds it

    @property
    def is_alive(self) -> bool:
        return self.state in ("running", "paused")


@dataclass(frozen=True)
class Diagnosis:
    kind: DiagnosisKind
    sentence: str
    thought: str  # where to look
    level: int
    find_remedy: Callable[[], str] = field(default=str, compare=False, repr=False)

    @cached_property
    def remedy(self) -> str:
        """What would have saved the right answer. It takes replays, so a batch never asks."""
        return self.find_remedy()

    @property
    def is_a_miss(self) -> bool:
        """Whether the winner, if there is one, is known to be wrong."""
        return self.kind not in ("solved", "undetermined")

    @property
    def in_full(self) -> str:
        return f"{self.sentence} {self.remedy}".strip()


@dataclass(frozen=True, eq=False)
class Snapshot:
    history: History
    annotations: Annotations = field(default_factory=Annotations)
    calls: tuple[Call, ...] = ()
    usage: Usage = field(default_factory=Usage)  # a trace may report it without its calls
    inputs: Mapping[str, bytes] = field(default_factory=dict)  # by digest
    # Filled in by the session, as they depend on the log, the strategy and the task.
    id: int = 0
    status: Status = "open"
    diagnosis: Diagnosis | None = None
    program: Program | None = None
    restored_at: float = 0  # the log's last restore, when this was read from it

    @property
    def graph(self) -> ThoughtGraph:
        return self.history.graph

    @property
    def problem(self) -> str:
        return self.graph.root.text

    @property
    def title(self) -> str:
        return self.annotations.title or shorten(self.problem, 80)

    @property
    def has_broken_off(self) -> bool:
        """Its program failed or was lost, so nothing wins."""
        return self.program is not None and self.program.state in ("failed", "lost")

    @cached_property
    def winner(self) -> Thought | None:
        return None if self.has_broken_off else ranking.winner(self.graph)

    @property
    def outcome_subject(self) -> Thought | None:
        """What the recorded outcome is about. One that names nothing is about the winner."""
        notes, graph = self.annotations, self.graph
        if not notes.has_outcome:
            return None
        if not notes.outcome_of:
            return self.winner or graph.root
        return graph[notes.outcome_of if notes.outcome_of in graph else graph.root.id]

    def start_draft(self) -> Draft:
        """For the next change, or its preview. An outcome fixes the choice that it is about."""
        draft, subject = Draft(self.graph, self.history.next_seq), self.outcome_subject
        if subject is None and draft.cursor.chosen_by_outcome:
            draft.move_cursor(chosen=None, chosen_by_user=False, chosen_by_outcome=False)
        elif subject and subject == self.winner and draft.cursor.choice != subject.id:
            draft.move_cursor(chosen=subject.id, chosen_by_user=True, chosen_by_outcome=True)
        return draft

    @property
    def live_program(self) -> Program | None:
        """The program that is recording the session now."""
        return self.program if self.program and self.program.is_alive else None

    @property
    def hit(self) -> Hit | None:
        """The breakpoint at which the search is waiting now."""
        if self.program:
            return self.program.hit if self.program.state == "paused" else None
        return self.annotations.hit if self.status == "stopped" else None

    @property
    def status_in_full(self) -> str:
        return f"{self.status} · program {self.program.state}" if self.program else self.status

    @property
    def answer(self) -> str | None:
        return ranking.answer_of(self.winner)

    def calls_behind(self, thought: Thought) -> list[Call]:
        wanted = set(thought.calls)
        return [call for call in self.calls if call.id in wanted]


def original_in(origin: str) -> int | None:
    """The session that a fork's `Annotations.origin` names."""
    found = re.fullmatch(r"session ([0-9]{1,18}), event [0-9]+", origin)
    return int(found[1]) if found else None
