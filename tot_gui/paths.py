"""Where the program's data and the user's files live, and how a file is safely replaced."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from tot_gui.errors import InputError, TotError

_APP = "tot-gui"
_SQLITE = b"SQLite format 3\0"
_PACKAGE = Path(__file__).parent


def resource(*parts: str) -> Path:
    return _find_shipped("resources").joinpath(*parts)


def manual_folder() -> Path:
    return _find_shipped("docs")


def _find_shipped(folder: str) -> Path:
    """Inside the package once installed, beside it in a checkout."""
    packaged = _PACKAGE / f"_{folder}"
    return packaged if packaged.is_dir() else _PACKAGE.parent / folder


def data_folder() -> Path:
    """The folder of the log, preferences, templates and plug-ins. `TOT_HOME` moves it."""
    return Path(os.environ.get("TOT_HOME") or platformdirs.user_data_dir(_APP, appauthor=False))


def default_log() -> Path:
    return Path(os.environ.get("TOT_LOG") or data_folder() / "log.db")


@contextmanager
def replacing(path: Path, *, is_backup: bool = False) -> Iterator[Path]:
    """Yield a scratch file that becomes `path` on success, so a failed write harms nothing.

    Only a backup may take the place of a database, and nothing that of one that is open.
    """
    if _is_open_database(path) or (not is_backup and _is_database(path)):
        raise InputError(
            f"{path} is a log or another database, and was left as it is.", "Choose another name."
        )
    scratch = path.with_name(f".{path.stem[:48]}.{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        scratch.touch()
        with suppress(OSError):  # a private file stays private
            scratch.chmod(path.stat().st_mode & 0o777 | 0o600)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        cause = f"{path} cannot be written: {error.strerror or error}."
        raise TotError(cause, _advise(path, error)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _advise(path: Path, error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "Free some space, or choose another place."
    if isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113 - never raises
        return "If it is open in another program, close it there. Or choose another name."
    return "Choose another place."


def _is_open_database(path: Path) -> bool:
    """Or a part of one. Told by name, as closing a file drops the process's locks on it."""
    database = os.path.realpath(path).removesuffix("-wal").removesuffix("-shm")
    return os.path.exists(database) and os.path.exists(f"{database}-shm")  # noqa: PTH110 - never raises


def _is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False
