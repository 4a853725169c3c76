"""What a feature says when it needs a package that the headless build, or the system, lacks."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from tot_gui.errors import TotError


@contextmanager
def explain_missing_packages() -> Iterator[None]:
    """Put this around each way into the program, so that no import needs a guard."""
    try:
        yield
    except ModuleNotFoundError as error:
        *_, (importer, _) = traceback.walk_tb(error.__traceback__)
        if not importer.f_globals.get("__name__", "").startswith("tot_gui."):
            raise  # the full build would not bring what a plug-in lacks
        package = str(error.name).partition(".")[0]
        raise TotError(
            f"This needs the package {package}, which the headless build leaves out.",
            "Install the full build: pip uninstall tot-gui-headless, then pip install the same"
            " address without “#subdirectory=packaging/headless”.",
        ) from error
    except ImportError as error:
        from tot_gui.system_packages import DRAWING, describe_missing

        if "PySide6" in str(error.path) and (missing := describe_missing(DRAWING)):
            raise TotError(missing) from error
        raise
