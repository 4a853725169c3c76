"""The log's tables and views. A released migration is never edited: add another."""

import zlib
from contextlib import suppress
from itertools import groupby
from operator import itemgetter

import msgspec
from sqlite_utils import Database, Migrations

from tot_gui.errors import InputError
from tot_gui.log import chores, streams, text_index
from tot_gui.log.packing import make_unpacking
from tot_gui.log.schema import APPLICATION_ID
from tot_gui.paths import resource
from tot_gui.thoughts.first_format import confirm_corrections, upgrade_event
from tot_gui.thoughts.snapshot import original_in

_LONGEST_PAUSE = 30  # seconds between two sessions of one import

migrations = Migrations("tot-gui")


@migrations()
def version_1(db: Database) -> None:
    _run_script(db, "version-1.sql")
    db.execute(f"pragma application_id = {APPLICATION_ID}")


@migrations()
def version_2(db: Database) -> None:
    _run_script(db, "version-2.sql")
    _upgrade_events(db)
    _group_imports(db)


@migrations()
def version_3(db: Database) -> None:
    _run_script(db, "version-3.sql")
    if db.execute("pragma user_version").fetchone()[0]:  # which is 0 while a new log is made
        chores.add(db.conn, "loose files")
        _confirm_corrections(db)
        _index_reasons(db)
    _generate_bodies(db)


def _generate_bodies(db: Database) -> None:
    """Renaming the column would rewrite the views that read it, so they are made again."""
    views = db.views
    definitions = [each.schema for each in views]
    for view in views:
        view.drop()
    db.execute("alter table events rename column body to stored")
    db.execute(f"alter table events add column body text as ({make_unpacking('stored')})")
    for definition in definitions:
        db.execute(definition)


def _run_script(db: Database, name: str) -> None:
    # `executescript` would commit, and a migration must be all or nothing.
    for statement in resource("log", name).read_text("utf-8").split(";"):
        db.execute(statement)


def _upgrade_events(db: Database) -> None:
    """A damaged event is left as it is, so that it is still reported."""
    rows = db.execute(
        "select events.rowid, task from events join sessions on sessions.id = session_id"
        " where task in ('imported', 'recorded', 'demo')"
    ).fetchall()
    for row, task in rows:
        query = "select cast(body as blob), checksum from events where rowid = ?"
        body, checksum = db.execute(query, [row]).fetchone()
        if zlib.crc32(body) != checksum:
            continue
        with suppress(msgspec.DecodeError):
            if upgrade_event(event := msgspec.json.decode(body), task):
                body = msgspec.json.encode(event)
                update = "update events set body = cast(? as text), checksum = ? where rowid = ?"
                db.execute(update, [body, zlib.crc32(body), row])


def _confirm_corrections(db: Database) -> None:
    """Only format 1 stored whole thoughts as changed. A damaged session is left as it is."""
    corrected = db.execute(
        "select distinct session_id from events join sessions on sessions.id = session_id"
        " where task = 'ticket' and annotations not like '%\"origin\":%'"
        ' and (body like \'%"kind":"backtrack"%\' or body like \'%"kind":"prune"%\')'
        " and body like '%\"changed\":%'"
    ).fetchall()
    for (session_id,) in corrected:
        with suppress(ValueError, InputError):
            events = streams.events_after(db.conn, session_id, streams.START)
            for event in confirm_corrections(events):
                body = msgspec.json.encode(event)
                db.execute(
                    "update events set body = cast(? as text), checksum = ?"
                    " where session_id = ? and seq = ?",
                    [body, zlib.crc32(body), session_id, event.seq],
                )


def _index_reasons(db: Database) -> None:
    """The user's reasons for scores were left out of the search."""
    reasons = db.execute(
        "select session_id, value from events, json_tree(iif(json_valid(body), body, '{}'))"
        " where body like '%\"user_rationale\":%' and path like '%user_rationale%'"
        " and type = 'text' order by session_id"
    ).fetchall()
    for session_id, rows in groupby(reasons, itemgetter(0)):
        text_index.add_texts(db.conn, session_id, (text for _, text in rows))


def _group_imports(db: Database) -> None:
    """Sessions that came from one file, one straight after another, become a run."""
    groups: list[list[tuple[int, float, str, str]]] = []
    for row in db.execute(
        "select id, created_at, json_extract(annotations, '$.origin') as origin, title || problem"
        " from sessions where json_valid(annotations) and origin != ''"
        " and id not in (select session_id from batch_sessions) order by id"
    ).fetchall():
        _, at, origin, subject = row
        if original_in(origin):
            continue
        last = groups[-1] if groups else []
        follows = last and last[-1][2] == origin and at - last[-1][1] < _LONGEST_PAUSE
        if follows and not last[0][3] == subject != last[-1][3]:  # or the file is read again
            last.append(row)
        else:
            groups.append([row])
    for group in (each for each in groups if len(each) > 1):
        insert = "insert into batches values (null, ?, 'import', ?, ?, '{}')"
        run = db.execute(insert, [*group[0][1:3], len(group)]).lastrowid
        members = [(session[0], run, row) for row, session in enumerate(group)]
        db.conn.executemany("insert into batch_sessions values (?, ?, ?)", members)
