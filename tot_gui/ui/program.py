"""The window's process: its application object, its garbage and its unexpected errors."""

import ctypes
import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from tot_gui.paths import default_log, resource
from tot_gui.ui.features import build_window
from tot_gui.ui.log.rescue import open_log
from tot_gui.ui.shell.window import Window
from tot_gui.ui.starting.first_session import show_first_session
from tot_gui.ui.starting.opening import open_file

_COLLECT_EVERY_MS = 100  # often, so that each is short
_BETWEEN_FULL_COLLECTIONS = 100
_FIRST_COLLECTION_MS = 1500  # by then, the first session is on screen
_TURN_SECONDS = 0.00005
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def run(file: Path | None, session: int | None, log_path: Path | None) -> None:
    app = start_application()
    app.setApplicationName("tot-gui")
    app.setDesktopFileName("tot-gui")
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))
    tune_process()

    with open_log(log_path or default_log()) as log:
        window = build_window(log)
        report_unexpected_errors(window)
        collect_garbage_regularly(window)
        show_first_session(window, session)
        window.show()
        gc.freeze()  # what start-up made lives to the end, so collections need not visit it
        if file:
            open_file(window, file)
        app.exec()


def start_application() -> QApplication:
    """Qt aborts if its display plug-in does not load, and blames one library whichever it lacks."""
    said: list[str] = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg:
            from tot_gui.system_packages import WINDOW, describe_missing

            print(
                "Error:", describe_missing(WINDOW) or "\n".join(said), file=sys.stderr, flush=True
            )
            os._exit(1)

    if sys.platform == "linux":  # elsewhere Qt says it in a box, as there may be no console
        qInstallMessageHandler(hear)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    sys.stderr.writelines(f"{each}\n" for each in said)
    return app


def tune_process() -> None:
    """Threads and memory, as a window that must stay fluid needs them."""
    # A paint takes the GIL back hundreds of times, and waits this long for a worker each time.
    sys.setswitchinterval(_TURN_SECONDS)
    # Else glibc hands a large graph's freed columns back, and each change faults them in anew.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 128 << 20)


def report_unexpected_errors(window: Window) -> None:
    """Later, from the event loop: the error may have struck in the middle of a paint or resize."""
    sys.excepthook = lambda _kind, error, _trace: window.jobs.post(
        lambda: window.workspace.failed.emit(error)
    )


def collect_garbage_regularly(window: Window) -> None:
    """On the UI thread, because freeing a widget on another crashes Qt."""

    def collect() -> None:
        young, _, since_full = gc.get_count()
        is_idle = not (window.workspace.is_busy or window.jobs.is_busy)
        if is_idle and since_full > _BETWEEN_FULL_COLLECTIONS:
            gc.collect()
        elif young > gc.get_threshold()[0]:
            gc.collect(1)

    collector = QTimer(window, interval=_COLLECT_EVERY_MS)
    collector.timeout.connect(collect)
    QTimer.singleShot(_FIRST_COLLECTION_MS, collector, collector.start)
