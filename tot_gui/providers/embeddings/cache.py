"""Vectors by a hash of model and text. It holds no text, and may be deleted at any time."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from tot_gui.paths import data_folder

_BUSY_SECONDS = 5


def recall(model: str, texts: Iterable[str]) -> dict[str, bytes]:
    found = {}
    with suppress(sqlite3.Error, OSError), _connected() as db:
        for text in texts:
            query = db.execute("select vector from vectors where key = ?", [_key(model, text)])
            if row := query.fetchone():
                found[text] = row[0]
    return found


def remember(model: str, vectors: Mapping[str, bytes]) -> None:
    """A full disk or a damaged cache only costs time."""
    with suppress(sqlite3.Error, OSError), _connected() as db:
        rows = ((_key(model, text), vector) for text, vector in vectors.items())
        db.executemany("insert or ignore into vectors values (?, ?)", rows)


def _key(model: str, text: str) -> bytes:
    return hashlib.blake2b(f"{model}\n{text}".encode(errors="replace"), digest_size=16).digest()


@contextmanager
def _connected() -> Iterator[sqlite3.Connection]:
    folder = data_folder() / "cache"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "embeddings.db", _BUSY_SECONDS)) as db, db:
        db.execute("create table if not exists vectors (key blob primary key, vector blob)")
        yield db
