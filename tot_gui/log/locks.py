"""One writer per session: a file lock each, which the system frees when its process dies.

Locks are taken, tried and swept away only within a write transaction, so none of that can race.
"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tot_gui.errors import SessionBusyError
from tot_gui.log.copies import OWNER_ONLY
from tot_gui.log.database import LogFile

if TYPE_CHECKING:
    from filelock import BaseFileLock


class SessionHeldError(SessionBusyError):
    def __init__(self, session_id: int) -> None:
        super().__init__(
            f"Another window or program is writing to session {session_id}.",
            "Watch it, fork it, or close it there first.",
        )


class SessionLock:
    """Also released when it is dropped."""

    def __init__(self, file: LogFile, session_id: int) -> None:
        self._file, self._session_id = file, session_id
        self._lock: BaseFileLock | None = None

    @property
    def is_held(self) -> bool:
        return self._lock is not None

    def acquire(self) -> None:
        if self._file.is_writing:
            # The caller's transaction keeps others out, which spares a batch a file per session.
            is_free = self._session_id not in held_sessions(self._file)
        else:
            with self._file.writing():
                held_sessions(self._file)
                self._file.lock_folder.mkdir(0o700, exist_ok=True)
                self._lock = _taken(self._file.lock_folder / str(self._session_id))
            is_free = self.is_held
        if not is_free:
            raise SessionHeldError(self._session_id)

    def release(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None


def held_sessions(file: LogFile) -> set[int]:
    """The sessions that have a writer. Call it while writing; it removes the other lock files."""
    held = set()
    with suppress(FileNotFoundError):
        for path in [each for each in file.lock_folder.iterdir() if each.name.isdecimal()]:
            if lock := _taken(path):
                lock.release()
                path.unlink(missing_ok=True)
            else:
                held.add(int(path.name))
    return held


def _taken(path: Path) -> "BaseFileLock | None":
    from filelock import FileLock, Timeout  # slow to import, and reading needs no lock

    lock = FileLock(path, mode=OWNER_ONLY, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock
