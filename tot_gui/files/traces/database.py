"""The tables of another program's SQLite file, read from a private copy.

Even a read-only connection makes files beside a database that has a write-ahead log, and one that
is told not to misses the rows in that log. So SQLite never sees the original.
"""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tot_gui.errors import InputError
from tot_gui.files.traces.entries import Fields, as_flag
from tot_gui.files.traces.node_sets import TableLists
from tot_gui.files.traces.span_reading import parse_held
from tot_gui.files.traces.syntax import cleaned
from tot_gui.files.traces.values import has_keys
from tot_gui.log.schema import APPLICATION_ID, is_ours
from tot_gui.thoughts.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_THOUGHTS, check_limit

Tables = dict[str, list[Fields]]

SIGNATURE = b"SQLite format 3\0"
_HEADER, _WAL_HEADER = 100, 32  # bytes; each changes when pages of the database do
_TRIES, _PAUSE = 10, 0.1
_LONGEST_ID = 32  # bytes
_CELL_BYTES = 8  # the least that a cell counts for, as an empty one takes no room in the file
_COMPUTED = 2  # a column whose value is an expression, which reading it would run


def is_database(path: Path) -> bool:
    return _read_start(path, len(SIGNATURE)) == SIGNATURE


def read_tables(path: Path) -> Tables:
    """Views, virtual tables and computed columns are code, so are left."""
    try:
        if is_ours(_read_start(path, _HEADER)):
            raise _refuse_log()
        with tempfile.TemporaryDirectory(prefix="tot-import-") as folder:
            copy = Path(folder, "copy.db")
            _copy_whole(path.resolve(), copy)
            with closing(sqlite3.connect(copy)) as db:
                if copy.stat().st_size % db.execute("pragma page_size").fetchone()[0]:
                    raise InputError("It is a SQLite database that is cut off.", "Copy it again.")
                return dict(_list_tables(db))
    except OSError as error:
        raise InputError(f"It could not be copied for reading: {error.strerror}.") from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InputError(f"It is a SQLite database that cannot be read: {error}.") from error


def _refuse_log() -> InputError:
    return InputError(
        "It is a log of tot-gui's own, or a backup of one.",
        "Start tot-gui with --log to open it, or restore it as a backup.",
    )


def _read_start(path: Path, size: int) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""


def _copy_whole(path: Path, copy: Path) -> None:
    """Its writer may add to the write-ahead log meanwhile, as SQLite drops a torn end."""
    wal, wal_copy = Path(f"{path}-wal"), Path(f"{copy}-wal")

    def look() -> object:
        if any(_read_start(Path(f"{path}-journal"), 8)):  # the database is half written
            return None
        return path.stat().st_mtime_ns, _read_start(path, _HEADER), _read_start(wal, _WAL_HEADER)

    for _ in range(_TRIES):
        wal_copy.unlink(missing_ok=True)
        with suppress(FileNotFoundError):  # the writer has closed it just now
            pairs = [(path, copy), *[(wal, wal_copy)] * wal.is_file()]
            size = sum(each.stat().st_size for each, _ in pairs)
            check_limit("Its size in bytes", size, MAX_FILE_BYTES)
            if before := look():
                for pair in pairs:
                    shutil.copyfile(*pair)
                if look() == before and wal.is_file() == wal_copy.is_file():
                    return
        time.sleep(_PAUSE)
    raise InputError(
        "Its program is in the middle of writing to it, or was stopped there.",
        "Try again, or open it once with that program.",
    )


def _list_tables(db: sqlite3.Connection) -> Iterator[tuple[str, list[Fields]]]:
    db.text_factory = lambda text: text.decode(errors="replace")
    db.execute("pragma trusted_schema = off")
    db.execute("pragma query_only = on")
    if db.execute("pragma application_id").fetchone()[0] == APPLICATION_ID:
        raise _refuse_log()
    listed = db.execute("select name, rootpage from sqlite_master where type = 'table'").fetchall()
    internal = ("sqlite_", *(f"{name}_" for name, page in listed if not page))
    size = 0
    for name in (name for name, page in listed if page and not name.startswith(internal)):
        found = db.execute(f"pragma table_xinfo({_quote(name)})")
        columns = [each[1] for each in found if each[6] != _COMPUTED]
        [count] = db.execute(f"select count(*) from {_quote(name)}").fetchone()
        check_limit(f"The number of rows in “{name}”", count, MAX_THOUGHTS)
        rows = []
        for row in db.execute(f"select {', '.join(map(_quote, columns))} from {_quote(name)}"):
            size += sum(len(x) if isinstance(x, str | bytes) else _CELL_BYTES for x in row)
            check_limit("The size of its rows in bytes", size, MAX_FILE_BYTES)
            rows.append(dict(zip(columns, row, strict=True)))
        yield name, rows


def _quote(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def make_document(tables: Tables) -> Fields:
    """As JSON would have it: a list for each table, and beside them any pairs of key and value."""
    document = {name: _read_rows(rows) for name, rows in tables.items() if rows}
    pairs = (row for rows in document.values() for row in rows if row.keys() == {"key", "value"})
    named = {str(row["key"]): row["value"] for row in pairs if str(row["key"]) not in document}
    return TableLists(document | {k: v for k, v in named.items() if isinstance(v, str | int)})


def _read_rows(stored: list[Fields]) -> list[Fields]:
    rows: list[Fields] = make_plain(stored)
    for name in list(rows[0]):
        filled = [row for row in rows if row[name] not in (None, "", "null")]
        if all(str(row[name])[0] in "[{" for row in filled):
            parsed = [parse_held(row[name]) for row in filled]
            if not any(isinstance(each, str) for each in parsed):  # a column of JSON
                for row, each in zip(filled, parsed, strict=True):
                    row[name] = each
    if has_keys(rows[0], "parent_id", "combined_score", "correct"):  # ShinkaEvolve's
        return [{"failed": as_flag(row["correct"]) is False} | row for row in rows]
    return rows


def make_plain(value: Any, room: int = MAX_NESTING) -> Any:
    """As JSON that can be stored. Bytes are kept only if they are few enough to be an id."""
    if not room:
        raise RecursionError
    if isinstance(value, dict):
        return {cleaned(str(key)): make_plain(each, room - 1) for key, each in value.items()}
    if isinstance(value, list):
        return [make_plain(each, room - 1) for each in value]
    if isinstance(value, bytes):
        return value.hex() if len(value) <= _LONGEST_ID else f"({len(value):,} bytes)"
    return cleaned(value if isinstance(value, str | int | float | None) else str(value))
