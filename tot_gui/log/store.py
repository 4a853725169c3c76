"""Sessions in and out of the log."""

import dataclasses
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

import msgspec
from msgspec.structs import asdict

from tot_gui.errors import InputError, LogError
from tot_gui.log import deleting, loose_files, programs, queries, runs, streams, text_index
from tot_gui.log.batches import Batches
from tot_gui.log.database import LogFile
from tot_gui.log.faults import DamagedLogError, DiskFullError
from tot_gui.log.items import Items
from tot_gui.log.queries import NEWEST_FIRST, Choices, Filter, Lesson, Order
from tot_gui.log.runs import Listing, Run
from tot_gui.log.summaries import Summary, summarise
from tot_gui.log.waiting import BRIEFLY
from tot_gui.results import answer_in_full
from tot_gui.thoughts.calls import Call, Usage
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.history import History
from tot_gui.thoughts.snapshot import Annotations, Snapshot


class Log:
    """Safe to share between threads. Every method raises `LogError` when the file fails."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = LogFile(path)
        self.batches = Batches(self.file)
        self.items = Items(self.file)
        try:
            with suppress(DiskFullError):  # they wait, and sessions can be deleted meanwhile
                loose_files.take_in(self.file)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.file.close()

    def transaction(self) -> AbstractContextManager[object]:
        """Commit everything that this thread writes in the block at once, or none of it."""
        return self.file.writing()

    def create(self, record: Snapshot) -> int:
        """Store a whole session, new or imported, and return its id."""
        return self.create_all([record])[0]

    def create_all(self, records: Sequence[Snapshot]) -> list[int]:
        """Events of one number go in together, as rows of like size fill the pages best."""
        with self.file.writing() as db:
            stored = {_insert_session(db, each): each for each in records}
            for events in zip_longest(*(each.history.events for each in records)):
                for (session_id, record), event in zip(stored.items(), events, strict=True):
                    if event:
                        streams.append_events(db, session_id, [event], record.inputs)
            for session_id, record in stored.items():
                streams.insert_calls(db, session_id, record.calls)
                text_index.add_session(db, session_id, record)
                if record.program:
                    programs.insert(db, session_id, record.program, len(record.history.events))
        return list(stored)

    def save(self, before: Snapshot, after: Snapshot) -> None:
        """Store what one gesture changed, in the transaction in which `before` was caught up."""
        row = _session_row(after)
        if after.annotations != before.annotations:
            row["annotations"] = _json(after.annotations)
        if after.problem != before.problem:
            row["problem"] = after.problem
        with self.file.writing() as db:
            update = f"update sessions set {', '.join(f'{name} = ?' for name in row)} where id = ?"
            db.execute(update, [*row.values(), after.id])
            events = after.history.events[len(before.history.events) :]
            streams.append_events(db, after.id, events, after.inputs)
            text_index.add_changes(db, after, events, before.answer)
            if "annotations" in row:
                text_index.set_annotations(db, after.id, after.annotations)
            if after.program and after.program != before.program:
                programs.write(db, after.id, after.program)

    def correct_summary(self, record: Snapshot) -> None:
        """Verdicts are worked out when a session is read, and the list may hold an older one."""
        diagnosis = record.diagnosis and record.diagnosis.kind
        verdict = (record.status, answer_in_full(record), diagnosis)
        listed = self.select(["status", "answer", "diagnosis"], Filter(ids=(record.id,)))
        if listed != [verdict]:
            with suppress(LogError), self.file.writing(BRIEFLY) as db:
                if self.is_current(record):
                    update = (
                        "update sessions set status = ?, answer = ?, diagnosis = ? where id = ?"
                    )
                    db.execute(update, [*verdict, record.id])

    def add_calls(self, session_id: int, calls: Sequence[Call]) -> None:
        with self.file.writing() as db:
            streams.append_calls(db, session_id, calls)

    def load(self, session_id: int) -> Snapshot:
        try:
            return self._read(session_id, None)
        except streams.DeletedError:
            raise InputError(f"There is no session {session_id} in {self.path}.") from None

    def caught_up(self, record: Snapshot) -> Snapshot:
        """With what others have written since, or the same object if that is nothing."""
        return self._read(record.id, record)

    def _read(self, session_id: int, known: Snapshot | None) -> Snapshot:
        with self.file.reading() as db, streams.reporting_damage(self.path, session_id):
            record = read_session(db, session_id, known)
        if record.live_program and not programs.alive(self.file, [session_id]):
            with self.file.reading() as db, streams.reporting_damage(self.path, session_id):
                return read_session(db, session_id, record)
        return record

    def is_current(self, record: Snapshot) -> bool:
        """Whether the log holds just this: nobody else has changed or deleted the session."""
        try:
            return self.caught_up(record) is record
        except streams.DeletedError:
            return False

    def sessions(
        self, search: str | Filter = "", limit: int | None = None, order: Order = NEWEST_FIRST
    ) -> list[Summary]:
        where = Filter(search) if isinstance(search, str) else search
        with self._listing(where.search) as db:
            return queries.summaries(db, where, limit, order)

    def listing(self, where: Filter, limit: int, order: Order) -> Listing:
        with self._listing(where.search) as db:
            return runs.listing(db, where, limit, order)

    def runs(self, where: Filter) -> list[Run]:
        with self._listing(where.search) as db:
            return runs.runs(db, where)

    def lessons(self, where: Filter, limit: int) -> list[Lesson]:
        with self._listing(where.search) as db:
            return queries.lessons(db, where, limit)

    def select(self, fields: Sequence[str], where: Filter) -> list[Any]:
        """Only some fields of each summary, as tuples, newest first."""
        with self._listing(where.search) as db:
            return queries.select(db, fields, where)

    def count(self, where: Filter) -> int:
        with self._listing(where.search) as db:
            return queries.count(db, where)

    def choices(self) -> Choices:
        with self._listing() as db:
            return queries.choices(db)

    def delete(self, session_ids: Collection[int], control: Control | None = None) -> str:
        """For good. It rewrites the file, so delete many in one call. See `deleting.finish`."""
        deleting.remove_sessions(self.file, session_ids)
        return deleting.finish(self.file, control or Control())

    @contextmanager
    def _listing(self, search: str = "") -> Iterator[Connection]:
        """SQLite checks the shape of its pages, but not the values in them."""
        try:
            for session_id in programs.alive(self.file):
                if search:
                    with suppress(LogError), self.file.writing(BRIEFLY) as db:
                        programs.index_new_text(db, session_id)
            with self.file.reading() as db:
                yield db
        except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise DamagedLogError(self.path, error) from error


def read_session(db: Connection, session_id: int, known: Snapshot | None = None) -> Snapshot:
    """Reads only what `known` lacks."""
    row = db.execute(
        "select head, last_event, annotations, calls, tokens, failed, cached, cost,"
        " (select total(updated_at) from items where kind = 'restore')"
        " from sessions where id = ?",
        [session_id],
    ).fetchone()
    if row is None:
        raise streams.DeletedError(session_id)
    head, last_event, usage, restored_at = row[0], row[1], Usage(*row[3:-1]), row[-1]
    if known is None or known.restored_at != restored_at:  # then the id may name another session
        events = streams.events_after(db, session_id, streams.START)
        record = Snapshot(History(events, head), id=session_id, restored_at=restored_at)
        known = None
    else:
        record, history = known, known.history
        events = streams.events_after(db, session_id, streams.place_of(history.events[-1]))
        if events or head != history.head:
            record = dataclasses.replace(known, history=history.extended(events, head))
    if not 1 <= head <= last_event == len(record.history.events):
        raise ValueError("its events do not fit together")

    news: dict[str, Any] = {}
    if known is None or (usage.calls, usage.cached) != (known.usage.calls, known.usage.cached):
        calls = streams.calls_after(db, session_id, len(record.calls))
        news |= {"calls": record.calls + calls, "usage": usage}
    if any(event.settings and event.settings.inputs for event in events):
        news["inputs"] = {**record.inputs, **streams.inputs_besides(db, session_id, record.inputs)}
    if (annotations := msgspec.json.decode(row[2], type=Annotations)) != record.annotations:
        news["annotations"] = annotations
    if (program := programs.read(db, session_id)) != record.program:
        news["program"] = program
    return dataclasses.replace(record, **news) if news else record


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _insert_session(db: Connection, record: Snapshot) -> int:
    row = _session_row(record) | asdict(record.usage)
    row |= {"created_at": row["updated_at"], "annotations": _json(record.annotations)}
    row["problem"] = record.problem
    insert = f"insert into sessions ({', '.join(row)}) values ({', '.join('?' * len(row))})"
    session_id = db.execute(insert, list(row.values())).lastrowid
    assert session_id is not None
    return session_id


def _session_row(record: Snapshot) -> dict[str, Any]:
    """The columns that any gesture may change. Calls are counted as they arrive."""
    history, now = record.history, time.time()
    row = asdict(summarise(record, now))
    for name in ("id", "created_at", "problem", "calls", "tokens", "failed", "cost", "program"):
        del row[name]
    return row | {
        "updated_at": now,
        "head": history.head,
        "last_event": len(history.events),
        "tags": _json(row["tags"]),
        "weights": _json(record.graph.settings.rubric.shares),
        "undone": _json(history.undone),
    }
