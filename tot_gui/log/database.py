"""The SQLite file: opening it safely, one connection per thread, and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from tot_gui.errors import LogError
from tot_gui.log import schema

_BUSY_SECONDS = 20


class LogFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: list[sqlite3.Connection] = []
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._connections:
            self._connections.pop().close()
        self._local = threading.local()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view, however others write meanwhile."""
        with self._transaction("deferred") as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """All or nothing. Nested blocks commit with the outermost."""
        # A deferred transaction that reads first fails at once if another process has written.
        with self._transaction("immediate") as db:
            yield db

    def _open(self) -> None:
        with self._explaining():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with self.reading() as db:
                version = self._version(db)
            db.execute("pragma journal_mode = wal")
        if version < schema.VERSION:
            with self.writing() as db:
                schema.migrations.apply(db)

    def _version(self, db: Database) -> int:
        version: int = db.execute("pragma user_version").fetchone()[0]
        is_ours = db.execute("pragma application_id").fetchone()[0] == schema.APPLICATION_ID
        if not is_ours and db.table_names():
            raise LogError(f"{self.path} is another program's database.", "Choose another log.")
        if version > schema.VERSION:
            raise LogError(f"{self.path} was written by a newer tot-gui.", "Update to open it.")
        return version

    def _database(self) -> Database:
        db: Database | None = getattr(self._local, "db", None)
        if db is None:
            connection = sqlite3.connect(self.path, _BUSY_SECONDS, check_same_thread=False)
            self._connections.append(connection)
            db = self._local.db = Database(connection, execute_plugins=False)
            db.execute("pragma foreign_keys = on")
        return db

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[Database]:
        with self._explaining():
            db = self._database()
            if db.conn.in_transaction:
                with db.atomic():
                    yield db
                return
            db.conn.execute(f"begin {mode}")
            try:
                yield db
                db.conn.commit()
            except BaseException:
                db.conn.rollback()
                raise

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise LogError(
                f"The log {self.path} cannot be used: {getattr(error, 'strerror', None) or error}.",
                "Nothing stored in it was changed.",
            ) from error
