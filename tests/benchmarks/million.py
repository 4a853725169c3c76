"""A million thoughts, and a file past the limit: `python -m tests.benchmarks.million`."""

import gc
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.canvas import milliseconds, open_view, our_frames, shown, time_full_frames
from tests.benchmarks.opening import first_paint
from tests.benchmarks.shapes import bushy
from tests.benchmarks.stalls import until_idle
from tests.benchmarks.targets import table
from tot_gui.errors import InputError
from tot_gui.log.store import Log
from tot_gui.session.importing import import_trace
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.limits import MAX_THOUGHTS
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.features import build_window

_KEYS = [Qt.Key.Key_Right] * 8 + [Qt.Key.Key_Down, Qt.Key.Key_Left] * 6


def navigating(log, session_id):
    """The times of arrow keys in the real window, and of frames while panning and zooming."""
    window = shown(build_window(log))
    window.open_session(session_id)
    until_idle(window)
    canvas = window.findChild(Canvas)

    def press(key):
        QTest.keyClick(canvas, key)
        until_idle(window)
        canvas.viewport().repaint()

    keys = [milliseconds(press, key) for key in _KEYS]
    assert window.workspace.selection
    frames, view = (
        our_frames(window.workspace.record.graph),
        open_view(window.workspace.record.graph),
    )
    at_rest = max(taken for _, taken, _ in time_full_frames(view))
    view.close()
    window.close()
    return keys, frames, at_rest


def refusal(log, folder):
    path = folder / "too-many.json"
    entries = (f'{{"id": {n + 1}, "parents": [0], "text": "t"}}' for n in range(MAX_THOUGHTS))
    path.write_text(f'{{"thoughts": [{{"id": 0, "text": "t"}}, {", ".join(entries)}]}}')
    start = time.perf_counter()
    try:
        import_trace(log, path, Control())
    except InputError as error:
        return f"{time.perf_counter() - start:.1f} s: {error}"
    raise AssertionError("It was imported.")


def main(folder):
    with Log(folder / "log.db") as log:
        session_id = Session.from_snapshot(log, bushy(1_000_000)).id
        first_paint("bare")
        seconds, megabytes = first_paint("--log", log.path)
        keys, frames, at_rest = navigating(log, session_id)
        rows = [
            ["To the first painted graph", f"{seconds:.1f} s, {megabytes:,.0f} MB"],
            ["Pan and zoom, 95th percentile", f"{np.percentile(frames, 95):.0f} ms"],
            ["The slowest full frame after a move", f"{at_rest:.0f} ms"],
            ["An arrow key, median", f"{np.median(keys):.0f} ms"],
            [f"Refusing {MAX_THOUGHTS + 1:,} thoughts", refusal(log, folder)],
        ]
    table("A bushy tree of a million thoughts", ["Measure", "Result"], rows)


if __name__ == "__main__":
    gc.disable()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TOT_HOME=home, QT_QPA_PLATFORM="offscreen")
        app = QApplication([])
        main(Path(home))
