"""A process that is set up as the program's, for the benchmarks that open a window."""

import gc
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tot_gui.ui.program import tune_process


@contextmanager
def offscreen_program():
    """Gives its data folder."""
    gc.disable()  # as in the program, which collects between events
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TOT_HOME=home, QT_QPA_PLATFORM="offscreen")
        _app = QApplication([])
        tune_process()
        yield Path(home)
