"""The window's process: its application object, its garbage and its unexpected errors."""

import ctypes
import gc
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from tot_gui.paths import default_log, resource
from tot_gui.ui.features import build_window
from tot_gui.ui.review.rescue import open_log
from tot_gui.ui.shell.window import Window
from tot_gui.ui.starting.first_session import show_first_session
from tot_gui.ui.starting.opening import open_file

_COLLECT_EVERY_MS = 500
_TURN_SECONDS = 0.0002
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def run(file: Path | None, session: int | None, log_path: Path | None) -> None:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("tot-gui")
    app.setDesktopFileName("tot-gui")
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))
    tune_process(app)

    with open_log(log_path or default_log()) as log:
        window = build_window(log)
        report_unexpected_errors(window)
        show_first_session(window, session)
        window.show()
        gc.freeze()  # what start-up made lives to the end, so collections need not visit it
        if file:
            open_file(window, file)
        app.exec()


def tune_process(app: QApplication) -> None:
    """Garbage, threads and memory, as a window that must stay fluid needs them."""
    collector = QTimer(app, interval=_COLLECT_EVERY_MS)
    collector.timeout.connect(collect_garbage)
    collector.start()
    # A paint comes back to Python dozens of times, and waits this long for a worker each time.
    sys.setswitchinterval(_TURN_SECONDS)
    # Else glibc hands a large graph's freed columns back, and each change faults them in anew.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 32 << 20)


def report_unexpected_errors(window: Window) -> None:
    """Later, from the event loop: the error may have struck in the middle of a paint or resize."""
    sys.excepthook = lambda _kind, error, _trace: window.jobs.post(
        lambda: window.workspace.failed.emit(error)
    )


def collect_garbage() -> None:
    """Python's own schedule, but on the UI thread: freeing a widget on another crashes Qt."""
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)
