"""Makes the manual's pictures from the real window: `.venv/bin/python docs/make_pictures.py`."""

import gc
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QSlider

from tot_gui.experiments.bench.proposals import published_demo
from tot_gui.log.store import Log
from tot_gui.thoughts.snapshot import Breakpoints
from tot_gui.tickets.batches.sources import example_sources
from tot_gui.ui.bench.page import BenchPage
from tot_gui.ui.features import build_window
from tot_gui.ui.shell.banner import Banner
from tot_gui.ui.shell.search_page import RIGHT
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.page import TicketsPage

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


def grab(window: Window) -> QImage:
    settle(window)
    return window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)


def save(window: Window, name: str) -> None:
    if not grab(window).save(str(PICTURES / f"{name}.png"), quality=0):
        raise OSError(f"{name}.png could not be written")


def start_example(window: Window, title: str) -> None:
    example = next(each for each in window.hooks.all_examples() if each.title == title)
    assert example.build
    window.start(example.build())
    settle(window)


def widen_canvas(window: Window) -> None:
    for dock in window.search_page.docks.values():
        if window.search_page.dockWidgetArea(dock) != RIGHT:
            dock.hide()


def plan(window: Window) -> None:
    window.resize(1500, 900)
    start_example(window, "Refactor the auth system")
    widen_canvas(window)
    run(window, "search.run")
    for banner in window.findChildren(Banner):
        banner.hide()
    run(window, "view.fit")


def play_tour(window: Window) -> Iterator[int]:
    """Goes through the tour, and yields at each frame how long to show it, in milliseconds."""
    window.resize(1280, 680)
    run(window, "help.tour")
    yield 2200
    for command, pause in (
        ("search.step", 3200),
        ("thought.backtrack", 2000),
        ("search.step", 3200),
    ):
        run(window, command)
        yield pause
    window.workspace.select([])
    slider = next(
        each
        for each in window.findChildren(QSlider)
        if each.accessibleName() == "subject line slider"
    )
    slider.setSliderDown(True)
    for percent in range(55, 15, -5):
        slider.setValue(percent)
        yield 220
    slider.setSliderDown(False)
    yield 3500


def tour(window: Window) -> None:
    """Its first step is a still, and the whole of it is the README's animation."""
    frames, pauses = [], []
    for pause in play_tour(window):
        picture = grab(window)
        size, stride = (picture.width(), picture.height()), picture.bytesPerLine()
        frame = Image.frombytes("RGB", size, bytes(picture.constBits()), "raw", "RGB", stride)
        frames.append(frame.quantize(dither=Image.Dither.NONE))
        pauses.append(pause)
    first, *rest = frames
    first.save(PICTURES / "tour.gif", save_all=True, append_images=rest, duration=pauses, loop=0)
    run(window, "help.tour", "search.step")


def program(window: Window) -> None:
    workspace = window.workspace
    next(each.start for each in window.hooks.all_examples() if each.start)()
    while not (workspace.program and workspace.program.state == "paused"):
        settle(window)
    workspace.annotate(breakpoints=Breakpoints(loss=True))
    run(window, "search.run")
    while not (workspace.record and workspace.record.hit):
        settle(window)


def decision(window: Window) -> None:
    start_example(window, "Where to host the team's wiki")


def graph(window: Window) -> None:
    start_example(window, "Sorting 64 numbers")
    widen_canvas(window)
    run(window, "theme.dark", "search.run", "view.fit")


def tickets(window: Window) -> None:
    page = window.show_page("tickets")
    assert isinstance(page, TicketsPage)
    page.state.use(example_sources())
    run(window, "tickets.code")
    page.tabs.setCurrentWidget(page.review)
    window.banner.hide()


def bench(window: Window) -> None:
    window.resize(1400, 860)
    page = window.show_page("bench")
    assert isinstance(page, BenchPage)
    page.shelf.start(published_demo)


def main(folder: Path) -> None:
    gc.disable()  # a collection on a worker thread could free widgets
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.25")
    app = QApplication([])
    for scene in (tour, plan, program, decision, graph, tickets, bench):
        home = folder / scene.__name__
        os.environ["TOT_HOME"] = str(home)
        with Log(home / "log.db") as log:
            window = build_window(log)
            window.resize(1400, 760)
            window.show()
            scene(window)
            save(window, scene.__name__)
            window.close()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
