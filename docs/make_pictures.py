"""Makes the manual's pictures from the real window: `.venv/bin/python docs/make_pictures.py`."""

import gc
import os
import tempfile
import time
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tot_gui.log.store import Log
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.tasks.problem.starting import example_problem
from tot_gui.ui.features import build_window
from tot_gui.ui.shell.window import Window

PICTURES = Path(__file__).parent / "pictures"
_QUIET_SECONDS = 0.6  # longer than any animation


def settle(window: Window) -> None:
    busy_at = time.monotonic()
    while time.monotonic() - busy_at < _QUIET_SECONDS:
        QApplication.processEvents()
        time.sleep(0.005)
        if window.workspace.is_busy or window.jobs.is_busy:
            busy_at = time.monotonic()


def run(window: Window, *commands: str) -> None:
    for command in commands:
        settle(window)
        window.commands[command].trigger()
    settle(window)


def select(window: Window, name: str) -> None:
    record = window.workspace.record
    assert record
    window.workspace.select([record.graph.find(name).id])


def save(window: Window, name: str) -> None:
    settle(window)
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    if not picture.save(str(PICTURES / f"{name}.png"), quality=0):
        raise OSError(f"{name}.png could not be written")


def demo_ticket(window: Window) -> None:
    window.start(demo_problem(5003))
    run(window, "search.run")
    save(window, "demo-wrong")
    select(window, "abonelik")
    run(window, "thought.backtrack", "search.run")
    window.workspace.select([])
    save(window, "demo-repaired")


def plan(window: Window) -> None:
    window.resize(1500, 960)
    window.search_page.docks["tickets"].hide()
    window.search_page.docks["sessions"].hide()
    window.search_page.docks["outline"].hide()
    window.start(example_problem("auth-refactor"))
    run(window, "search.run", "view.fit")
    save(window, "plan")


def main(home: Path) -> None:
    gc.disable()  # a collection on a worker thread could free widgets
    os.environ.update(TOT_HOME=str(home), QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    app = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    with Log(home / "log.db") as log:
        for scene in (demo_ticket, plan):
            window = build_window(log)
            window.resize(1400, 800)
            window.show()
            run(window, "view.reset")
            scene(window)
            window.close()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
