"""Logging a search that another program makes. `tot_gui` exports these names."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self, get_args

from msgspec.structs import replace

from tot_gui.errors import InputError, SessionBusyError
from tot_gui.log.store import Log
from tot_gui.paths import default_log
from tot_gui.search.strategies import name_of
from tot_gui.session.session import Session
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.limits import MAX_SCORE
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Rubric, Scale
from tot_gui.thoughts.settings import ModelChoice, Settings
from tot_gui.thoughts.text import storable
from tot_gui.thoughts.thought import Reason, Thought
from tot_gui.thoughts.winner import answer_of


def record(
    problem: str,
    *,
    title: str = "",
    model: str = "",
    expected: str | None = None,
    lower_is_better: bool = False,
    log: str | PathLike[str] | None = None,
) -> "Recording":
    """Start a session in the log, by default the one that the window opens.

    `expected` is the right answer, if you know it, and gets the search a diagnosis.
    """
    settings = Settings(
        task="recorded",
        winner_rule="answer",  # so that nothing wins while the search goes on
        rubric=Rubric(scale=Scale(0.0, 1.0, lower_is_better)),
        proposer=ModelChoice(model=storable(model)),
    )
    opened = Log(Path(log) if log else default_log())
    try:
        session = Session.create(opened, Problem(Thought(problem), settings, title=title))
    except BaseException:
        opened.close()
        raise
    return Recording(session, expected)


class Recording:
    """Made by `record`. Each call is in the log when it returns, and any thread may call."""

    def __init__(self, session: Session, expected: str | None) -> None:
        self._session = session
        self._expected = expected
        self._lock = threading.RLock()
        self._step: Draft | None = None
        self._is_closed = False

    @property
    def id(self) -> int:
        """The session's number, as `tot` and `tot-gui --session` take it."""
        return self._session.id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(
        self, text: str, *parents: str, score: float | None = None, verified: bool = False
    ) -> str:
        """Add a thought and return its id. With no parent it goes below the problem."""
        with self._changing() as (draft, describe):
            below = tuple(dict.fromkeys(_known(draft, parent).id for parent in parents))
            overall = _checked(score)
            thought = draft.add(
                Thought(
                    str(text),
                    parents=below or (draft.root.id,),
                    operation="aggregate" if len(below) > 1 else "generate",
                    overall=overall,
                    verified=bool(verified),
                )
            )
            _widen_scale(draft, overall)
            describe("Add", thought)
        return thought.id

    def score(self, thought: str, score: float) -> None:
        """Set or change a score, on any scale."""
        self._update("Score", thought, overall=_checked(score))

    def prune(self, thought: str, reason: Reason = "beam") -> None:
        """Cut a thought: by default, because others scored better."""
        if reason not in get_args(Reason):
            raise InputError(
                f"“{reason}” is no reason for a cut.", f"Use one of: {', '.join(get_args(Reason))}."
            )
        self._update("Prune", thought, cut=reason)

    def choose(self, thought: str) -> None:
        """Name the winner. Without this, it is the best leaf that was not pruned."""
        with self._changing() as (draft, describe):
            chosen = _below_root(draft, thought)
            if not draft.is_live(chosen):
                raise InputError(f"{name_of(draft, chosen)} cannot win, as it is pruned.")
            describe("Choose", draft.update(chosen, answer=answer_of(chosen)))
            draft.move_cursor(chosen=chosen.id)

    @contextmanager
    def step(self, title: str = "Step") -> Iterator[None]:
        """Make all that happens in the block one event of the timeline, stored at its end."""
        with self._lock:
            self._check_open()
            is_outermost = self._step is None
            if is_outermost:
                self._step = Draft(self._session.graph, self._session.record.history.next_seq)
        try:
            yield
        finally:
            if is_outermost:
                self._end_step(title)

    def close(self) -> None:
        """End the search, which settles its winner and its diagnosis."""
        with self._lock:
            if self._is_closed:
                return
            try:
                self._end_step("Step")
                with self.step("Finish"), self._changing() as (draft, _):
                    depth = max(1, *(thought.level for thought in draft))
                    rule = "answer" if draft.cursor.chosen else "leaf"
                    draft.settings = draft.settings.changed(winner_rule=rule, depth=depth)
                if self._expected is not None:
                    self._retrying(lambda: self._session.annotate(expected=str(self._expected)))
            finally:
                self._is_closed = True
                self._session.close()
                self._session.log.close()

    def _update(self, verb: str, thought: str, **fields: Any) -> None:
        with self._changing() as (draft, describe):
            describe(verb, draft.update(_below_root(draft, thought), **fields))
            _widen_scale(draft, fields.get("overall"))

    @contextmanager
    def _changing(self) -> Iterator[tuple[Draft, Callable[[str, Thought], None]]]:
        """The open step's draft, or else one for a step of this change alone."""
        with self._lock:
            self._check_open()
            if self._step is not None:
                yield self._step, lambda _verb, _thought: None
                return
            draft = Draft(self._session.graph, self._session.record.history.next_seq)
            titles: list[str] = []
            yield draft, lambda verb, thought: titles.append(f"{verb} {name_of(draft, thought)}")
            self._store(draft.event("step", titles[0], None))

    def _end_step(self, title: str) -> None:
        with self._lock:
            draft, self._step = self._step, None
            if draft is not None:
                self._store(draft.event("step", storable(str(title)), None))

    def _store(self, event: Event) -> None:
        def change(draft: Draft, _: object) -> str:
            draft.apply(event)
            return event.summary

        self._retrying(lambda: self._session.commit(event.kind, change))

    @staticmethod
    def _retrying(write: Callable[[], None]) -> None:
        """A note made in the window fails the next write, which also takes that note in."""
        try:
            write()
        except SessionBusyError:
            write()

    def _check_open(self) -> None:
        if self._is_closed:
            raise InputError("This recording is closed.", "Start another with record().")


def _known(draft: Draft, thought: object) -> Thought:
    if not isinstance(thought, str) or thought not in draft:
        raise InputError(f"There is no thought {thought!r}.", "Pass an id that add() returned.")
    return draft[thought]


def _below_root(draft: Draft, thought: str) -> Thought:
    if not _known(draft, thought).parents:
        raise InputError("The problem itself cannot be scored, pruned or chosen.")
    return draft[thought]


def _checked(score: float | None) -> float | None:
    """NaN and infinity, which searches use for "not scored yet", leave a thought unscored."""
    try:
        return float(score) if score is not None and abs(score) <= MAX_SCORE else None
    except (TypeError, OverflowError) as error:
        raise InputError(f"The score {score!r} is not a usable number.") from error


def _widen_scale(draft: Draft, score: float | None) -> None:
    scale = draft.settings.rubric.scale
    if score is not None and not scale.low <= score <= scale.high:
        low, high = min(scale.low, math.floor(score)), max(scale.high, math.ceil(score))
        wider = replace(scale, low=float(low), high=float(high))
        draft.settings = replace(draft.settings, rubric=Rubric(scale=wider))
