"""Choosing sessions: filters, orders, and the values that there are to filter by."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

import msgspec
from msgspec import Struct

from tot_gui.log import sharing, text_index
from tot_gui.log.summaries import HISTORIES, Summary
from tot_gui.thoughts.text import storable

_read_tags = msgspec.json.Decoder(tuple[str, ...]).decode


class Filter(Struct, frozen=True):
    """A session must meet every field that is set."""

    search: str = ""
    since: float | None = None  # Unix time of its start
    until: float | None = None
    task: str | None = None
    model: str | None = None
    status: str | None = None
    outcome: str | None = None  # empty for sessions with none recorded
    diagnosis: str | None = None
    tag: str | None = None
    batch: int | None = None
    ids: tuple[int, ...] | None = None
    in_run: bool | None = None
    result: str | None = None  # as in `RESULT`
    shared: bool | None = None  # by the user, with coding agents
    by_agent: bool | None = None
    agent_may_read: bool | None = None  # either of those


class Order(Struct, frozen=True):
    field: str = "id"  # of `Summary`
    descending: bool = True


NEWEST_FIRST = Order()


class Choices(Struct, frozen=True):
    tasks: list[str]
    models: list[str]
    tags: list[str]


class Lesson(Struct, frozen=True):
    session: int
    title: str
    outcome: str
    text: str


_PROGRAM = "(select state from programs where session_id = sessions.id) as program"
_GOING = "(select state from programs where session_id = sessions.id and state != 'ended')"
_STATUS = f"iif(status = 'open' and task in {HISTORIES} and {_GOING} is null, 'ended', status)"
# The diagnosis, or else the state as `state_of` gives it.
RESULT = f"coalesce(diagnosis, {_GOING}, {_STATUS})"
_CONDITIONS = {
    "since": "created_at >= ?",
    "until": "created_at < ?",
    "task": "task = ?",
    "model": "model = ?",
    "status": f"{_STATUS} = ?",
    "outcome": "outcome = ?",
    "diagnosis": "diagnosis = ?",
    "result": f"{RESULT} = ?",
    "tag": "tags != '[]' and ? in (select value from json_each(tags))",
    "batch": "id in (select session_id from batch_sessions where batch_id = ?)",
    "in_run": "exists (select 1 from batch_sessions where session_id = sessions.id) = ?",
    "ids": "id in (select value from json_each(?))",
    "shared": f"{sharing.SHARED} = ?",
    "by_agent": f"{sharing.BY_AGENT} = ?",
    "agent_may_read": f"({sharing.SHARED} or {sharing.BY_AGENT}) = ?",
}


def select(
    db: Connection,
    fields: Sequence[str],
    where: Filter,
    limit: int | None = None,
    order: Order = NEWEST_FIRST,
) -> list[Any]:
    """Some fields of `Summary`, as a tuple for each session."""
    if not {*fields, order.field} <= set(Summary.__struct_fields__):
        raise ValueError(f"Not all are fields of a summary: {fields}, {order.field}")
    passing, values = conditions(db, where)
    direction = "desc" if order.descending else "asc"
    sorting = f"{order.field} collate nocase {direction}, id desc"
    columns = (_PROGRAM if name == "program" else name for name in fields)
    query = (
        f"select {', '.join(columns)} from sessions where {passing}"
        f" order by {f'id {direction}' if order.field == 'id' else sorting} limit ?"
    )
    return db.execute(query, [*values, -1 if limit is None else limit]).fetchall()


def summaries(db: Connection, where: Filter, limit: int | None, order: Order) -> list[Summary]:
    names = Summary.__struct_fields__
    rows = [dict(zip(names, row, strict=True)) for row in select(db, names, where, limit, order)]
    for row in rows:
        row["tags"] = _read_tags(row["tags"])
    return msgspec.convert(rows, list[Summary])  # which notices a damaged value


def count(db: Connection, where: Filter) -> int:
    passing, values = conditions(db, where)
    return int(db.execute(f"select count(*) from sessions where {passing}", values).fetchone()[0])


def lessons(db: Connection, where: Filter, limit: int) -> list[Lesson]:
    """Newest first."""
    passing, values = conditions(db, where)
    query = (
        "select id, title, outcome, json_extract(annotations, '$.lesson') as lesson from sessions"
        f" where {passing} and json_valid(annotations) and lesson != '' order by id desc limit ?"
    )
    return [Lesson(*row) for row in db.execute(query, [*values, limit])]


def choices(db: Connection) -> Choices:
    rows = db.execute("select distinct task, model, tags from sessions").fetchall()
    return Choices(
        sorted({task for task, _, _ in rows}),
        sorted({model for _, model, _ in rows if model}),
        sorted({tag for _, _, tags in rows for tag in _read_tags(tags)}, key=str.casefold),
    )


def conditions(db: Connection, where: Filter) -> tuple[str, list[object]]:
    clauses, values = ["true"], list[object]()
    for name, condition in _CONDITIONS.items():
        value = getattr(where, name)
        if value is not None:
            clauses.append(condition)
            if isinstance(value, tuple):
                value = msgspec.json.encode(value).decode()
            values.append(storable(value) if name != "ids" and isinstance(value, str) else value)
    for word in text_index.words_of(where.search):
        condition, more = text_index.mentions(db, word)
        clauses.append(condition)
        values += more
    return " and ".join(clauses), values
