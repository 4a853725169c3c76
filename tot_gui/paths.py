"""Where the program's data and the user's files live, and how a file is safely replaced."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from tot_gui.errors import TotError

_APP = "tot-gui"
_PACKAGE = Path(__file__).parent


def resource(*parts: str) -> Path:
    """A shipped data file: inside the package once installed, beside it in a checkout."""
    packaged = _PACKAGE / "_resources"
    return (packaged if packaged.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def data_folder() -> Path:
    """The folder of the log, preferences, templates and plug-ins. `TOT_HOME` moves it."""
    return Path(os.environ.get("TOT_HOME") or platformdirs.user_data_dir(_APP, appauthor=False))


def default_log() -> Path:
    return Path(os.environ.get("TOT_LOG") or data_folder() / "log.db")


@contextmanager
def replacing(path: Path, *, make_folder: bool = False) -> Iterator[Path]:
    """Yield a scratch file that becomes `path` on success, so a failed write harms nothing."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch()
        with suppress(OSError):  # a private file stays private
            scratch.chmod(path.stat().st_mode & 0o777 | 0o600)
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise TotError(
            f"{path} cannot be written: {error.strerror or error}.",
            "Choose another place, or free some space.",
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()
