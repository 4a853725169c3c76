"""`Recording`, which `tot_gui` exports."""

import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self, TypeVar, get_args

from msgspec.structs import replace

from tot_gui.errors import InputError, TotError
from tot_gui.log import streams
from tot_gui.log.store import Log
from tot_gui.search import operations
from tot_gui.search.authors import PROGRAM
from tot_gui.session.recorder import arguments as checked
from tot_gui.session.recorder import lifetime, process
from tot_gui.session.recorder.checkpoints import Checkpoint, Gate
from tot_gui.session.recorder.head import Head, OpenStep
from tot_gui.session.recorder.program_calls import read_request
from tot_gui.session.recorder.tracing import LISTENER, Listener, report_unlogged
from tot_gui.thoughts.calls import Call, Reply
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.plan import Move, level_group
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.thoughts.snapshot import Program
from tot_gui.thoughts.text import shorten, storable
from tot_gui.thoughts.thought import ROOT, Reason, Thought
from tot_gui.thoughts.titles import title_of
from tot_gui.thoughts.winner import find_leader, winner

Id = str | int
Result = TypeVar("Result")

_POLL_SECONDS = 0.065
_LONGEST_ERROR = 2_000


class Recording:
    """Made by `record`. Each call is in the log when it returns.

    A wrong argument raises `TotError` and stores nothing. Any thread or asyncio task may call, and
    so may a worker process that was handed it, though a worker cannot end the search.
    """

    _author = PROGRAM

    def __init__(self, member: lifetime.Membership) -> None:
        self._member, self._head, self._gate = member, member.head, Gate(member.head)
        self._lock = threading.RLock()
        self._step: OpenStep | None = None
        self._last_step: OpenStep | None = None
        self._has_said_it_waits = False
        self._traced: deque[tuple[str, Call]] = deque()  # not stored yet, each with its thought
        self._left_as: Program | None = None  # set when it closes
        process.OPEN.add(self)

    @property
    def id(self) -> int:
        """The session's number, as `tot` and `tot-gui --session` take it."""
        return self._head.session_id

    @property
    def log(self) -> Path:
        """The file that it records into."""
        return self._head.log.path

    @property
    def winner(self) -> Thought | None:
        """The winning thought. Until the search ends, the one that would win if it ended now."""

        def look(graph: Draft) -> Thought | None:
            is_open = self in process.OPEN
            program = lifetime.read_program(self._head) if is_open else self._left_as
            if program is None or program.state in ("failed", "lost"):
                return None
            return winner(graph) or find_leader(graph)

        return self._read(look)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        is_early_exit = isinstance(error, SystemExit) and not error.code
        if error is None or is_early_exit or isinstance(error, GeneratorExit):
            self.close()
        else:
            with suppress(TotError):  # the program's own error matters more
                self.close(error)

    def __reduce__(self) -> tuple[Callable[[Path, int], process.Open], tuple[Path, int]]:
        return _for_worker, (self.log, self.id)

    def __getitem__(self, thought: Id | None) -> Thought:
        """The thought as it stands, with the user's edits. None is the problem."""
        return self._read(lambda graph: find(graph, _id(thought)))

    def __contains__(self, thought: Id | None) -> bool:
        return self._read(lambda graph: _id(thought) in graph)

    def add(
        self,
        text: str,
        *parents: Id | None,
        score: float | None = None,
        verified: bool = False,
        id: Id | None = None,
        **fields: Any,
    ) -> str:
        """Add a thought and return its id. With no parent, or None, it goes below the problem.

        Several parents make a merge. `fields` are `title`, `language`, `criteria`, `data`,
        `failed`, `on_track`, `visits` and `value`. A score that is NaN or infinite means unscored.
        `on_track` is your checker's word that the right answer can still be reached from the
        thought.
        """
        above = list(dict.fromkeys(map(_id, parents or (None,))))
        own_id = "" if id is None else checked.identifier("id", id)
        given = {"text": str(text), "score": score, "verified": verified}
        thought = Thought(id=own_id, **checked.thought_fields(given | fields))
        title = f"Add “{shorten(thought.title or thought.text, 32)}”"

        def store(db: Connection) -> str:
            self._append(db, title, lambda draft: self._add_all(draft, above, [thought]))
            return self._head.graph.thoughts[-1].id

        return self._write(store)

    def update(self, thought: Id | None, /, **fields: Any) -> None:
        """Change `text`, or any field that `add` takes but `id`. Only the change is stored.

        A new text clears `verified` and `on_track` unless they are given again, and marks all below
        it as stale.
        """
        verb = "Score" if fields.keys() <= {"score", "criteria"} else "Update"
        self._change(verb, thought, operations.update, checked.thought_fields(fields))

    def score(self, thought: Id, score: float) -> None:
        """Set or change a score, on any scale."""
        self.update(thought, score=score)

    def prune(self, thought: Id, reason: Reason = "beam") -> None:
        """Cut a thought, whatever the weights become: by default, because others scored better.

        The other reasons are threshold, tie, veto, duplicate, invalid, not_picked and user.
        """
        if reason not in get_args(Reason):
            raise InputError(
                f"“{reason}” is no reason for a cut.", f"Use one of: {', '.join(get_args(Reason))}."
            )
        self._change("Prune", thought, operations.prune, reason)

    def revive(self, thought: Id) -> None:
        """Take back a `prune`. A cut that the user made stands."""
        self._change("Revive", thought, operations.revive)

    def choose(self, thought: Id) -> None:
        """Name the winner. Without this, or if it is pruned later, the best that is left wins."""
        self._change("Choose", thought, operations.choose)

    def call(
        self,
        thought: Id | None,
        prompt: str | Sequence[Any],
        reply: str,
        model: str = "",
        prompt_tokens: int = 0,
        completion_tokens: int = 0,
        cost: float = 0.0,
        *,
        purpose: str = "call",
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        """Log the model call behind a thought. It counts in the session's totals.

        `prompt` is a text, or the list of messages that your client was given. `parameters` are
        the call's other arguments, such as `temperature`. One that is named like a credential is
        not stored.
        """
        answer = Reply(
            checked.text("reply", reply),
            checked.count("prompt_tokens", prompt_tokens),
            checked.count("completion_tokens", completion_tokens),
        )
        choice = ModelChoice(model=checked.text("model", model))
        request = read_request(purpose, prompt, parameters)
        call = Call(0, choice, request, answer, time.time(), cost=checked.amount("cost", cost))
        self._store_call(_id(thought), call)

    @contextmanager
    def calls_for(self, thought: Id | None, purpose: str = "call") -> Iterator[None]:
        """Log behind a thought each model call that this thread or task begins in the block.

        The calls are those that `span_processor()` sees. An asyncio task made in the block
        inherits it, but a thread needs a block of its own. Log a proposal behind its parent.
        """
        log_call = partial(self._take_traced, self[thought].id)
        listener, outer = Listener(checked.text("purpose", purpose), log_call), LISTENER.get()
        try:
            LISTENER.set(listener)
            yield
        finally:
            LISTENER.set(outer)  # a reset would raise in a generator that another task closes

    @contextmanager
    def step(self, title: str = "Step") -> Iterator[None]:
        """Make all that happens in the block one event of the timeline."""
        step = OpenStep(storable(str(title)))
        try:
            with self._lock:
                self._check_open()
                self._step = self._step or step
            yield
        finally:
            with self._lock:
                if self._step is step:
                    self._step, self._last_step = None, step

    def checkpoint(self) -> Checkpoint:
        """Make the cuts, wait if the user has asked for that, and return what to expand next."""
        with closing(self._passage()) as passage:
            while (result := next(passage)) is None:
                time.sleep(_POLL_SECONDS)
        return result

    async def acheckpoint(self) -> Checkpoint:
        """As `checkpoint`, and other tasks go on while it waits."""
        import asyncio  # slow to import

        with closing(self._passage()) as passage:
            while (result := next(passage)) is None:
                await asyncio.sleep(_POLL_SECONDS)
        return result

    def close(self, error: BaseException | str | None = None) -> None:
        """End the search, which settles its winner and its diagnosis. With an error, it failed."""
        with self._lock:
            if self in process.OPEN:
                self._store_traced()
                process.OPEN.discard(self)
                self._left_as = lifetime.leave(self._member, _describe(error))

    def _store_call(self, thought_id: str, call: Call) -> None:
        def store(db: Connection) -> None:
            call_id = streams.next_call_id(db, self.id)
            calls = (*find(self._head.graph, thought_id).calls, call_id)
            model = call.model.model or self._head.graph.settings.proposer.model
            reply = replace(call.reply, call=call_id)
            numbered = replace(call, id=call_id, model=ModelChoice(model=model), reply=reply)
            streams.append_calls(db, self.id, [numbered])
            title = self._title("Call for", thought_id)
            self._append(db, title, lambda draft: draft.update(draft[thought_id], calls=calls))

        self._write(store)

    def _take_traced(self, thought_id: str, call: Call) -> None:
        """The garbage collector can end an abandoned stream's span in the middle of a write.

        Such a call waits for the next one, or for the end.
        """
        self._traced.append((thought_id, call))
        callers = traceback.walk_stack(sys._getframe(1))
        if not any(frame.f_globals is globals() for frame, _ in callers):
            self._store_traced()

    def _store_traced(self) -> None:
        with self._lock:
            while self._traced:
                try:
                    self._store_call(*self._traced.popleft())
                except TotError as error:
                    report_unlogged(error)

    def _passage(self) -> Generator[Checkpoint | None, None, None]:
        """Yields None for as long as the program must wait."""
        with self._lock:
            # The cuts belong to the step that made their thoughts, if nothing has come between.
            step = self._step or self._last_step or OpenStep("Cut")
            step = step if self._step else OpenStep("Cut", step.last, step.has_added)
            waiting = self._guard(lambda: self._gate.arrive(step))
        if isinstance(waiting, Checkpoint):
            yield waiting
            return
        try:
            self._say_it_waits(waiting.hit.sentence if waiting.hit else "")
            is_worker = self._member.presence is None
            while not self._guard(lambda: self._gate.is_released(waiting, is_worker)):
                yield None
        except BaseException:
            with suppress(TotError):
                self._guard(lambda: self._gate.give_up(waiting))
            raise
        yield self._guard(lambda: self._gate.depart(step))

    def _say_it_waits(self, reason: str) -> None:
        if not self._has_said_it_waits and sys.stderr:
            self._has_said_it_waits = True
            state = f"tot-gui: session {self.id} is paused and waits. {reason}".strip()
            advice = f"Step it in the window, or use `tot step` or `tot continue {self.id}`."
            print(state, advice, file=sys.stderr, flush=True)

    def _add_all(self, draft: Draft, above: Sequence[str], thoughts: list[Thought]) -> None:
        """It gives each of `thoughts` its id."""
        parents = tuple(find(draft, each) for each in above)
        for place, thought in enumerate(thoughts):
            if thought.id in draft:
                raise InputError(
                    f"There is a thought with the id {thought.id!r} already.",
                    "To change it, use update().",
                )
            thoughts[place] = replace(thought, id=thought.id or draft.make_id(len(draft) + place))
        group = level_group(1 + max(each.level for each in parents))
        move = Move(parents, len(thoughts), "aggregate" if parents[1:] else "generate", group)
        operations.add(draft, self._author, move, thoughts)

    def _change(
        self, verb: str, thought: Id | None, operation: Callable[..., object], *arguments: object
    ) -> None:
        thought_id = _id(thought)

        def change(draft: Draft) -> None:
            operation(draft, self._author, draft[thought_id], *arguments)

        self._write(lambda db: self._append(db, self._title(verb, thought_id), change))

    def _title(self, verb: str, thought_id: str) -> str:
        """With no label, as working one out takes longer the more siblings there are."""
        thought = find(self._head.graph, thought_id)
        return f"{verb} “{shorten(title_of(self._head.graph, thought), 32)}”"

    def _append(self, db: Connection, title: str, change: Callable[[Draft], object]) -> None:
        self._head.append(db, change, self._step or OpenStep(title))

    def _read(self, look: Callable[[Draft], Result]) -> Result:
        def transaction() -> Result:
            with self._head.reading():
                return look(self._head.graph)

        with self._lock:  # once it is closed, the graph stays as it was left
            return self._guard(transaction) if self in process.OPEN else look(self._head.graph)

    def _write(self, store: Callable[[Connection], Result]) -> Result:
        def transaction() -> Result:
            with self._head.writing() as db:
                if (state := self._head.state) in ("ended", "failed"):
                    raise InputError(
                        f"The search of session {self.id} has {state} in another process.",
                        "To go on with it, open it again by its key.",
                    )
                return store(db)

        return self._guard(transaction)

    def _guard(self, work: Callable[[], Result]) -> Result:
        """One call at a time. The program may catch a Ctrl+C or a timeout in it, and go on."""
        with self._lock:
            self._check_open()
            try:
                return work()
            except TotError:
                raise
            except BaseException as error:
                # One that strikes inside contextlib leaves the block's generator suspended, and
                # its transaction open, for as long as the traceback holds it.
                traceback.clear_frames(error.__traceback__)
                self._head.forget()
                raise

    def _check_open(self) -> None:
        if self not in process.OPEN:
            raise InputError("This recording is closed.", "Start another with record().")

    def _hold_for_fork(self) -> None:
        self._lock.acquire()

    def _release_after_fork(self, *, in_child: bool) -> None:
        if in_child:  # it only works for its parent, and so cannot end the search
            self._member = lifetime.Membership(self._head)
            self._traced.clear()
        self._lock.release()


def find(graph: Draft, thought_id: str) -> Thought:
    if thought_id not in graph:
        raise InputError(f"There is no thought {thought_id!r}.", "Pass an id that add() returned.")
    return graph[thought_id]


def _id(thought: object) -> str:
    return ROOT if thought is None else checked.identifier("id", thought)


def _describe(error: BaseException | str | None) -> str:
    if isinstance(error, BaseException):
        error = "".join(traceback.format_exception_only(error))
    return "" if error is None else storable(str(error)[:_LONGEST_ERROR]).strip() or "Failed"


def _for_worker(path: Path, session_id: int) -> process.Open:
    """One for each process, however many tasks bring the recording there."""
    found = process.open_on(path, session_id)
    return found or Recording(lifetime.Membership(Head(Log(path), session_id)))
