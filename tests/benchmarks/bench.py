"""Thirty runs of the demo desk on the Bench page: `python -m tests.benchmarks.bench [RUNS]`."""

import gc
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import quantiles

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from tot_gui.experiments.bench.arrangements import published_arrangements
from tot_gui.experiments.bench.proposals import demo_seeds, propose
from tot_gui.experiments.bench.results import results_of
from tot_gui.experiments.bench.sets import demo_set
from tot_gui.log.store import Log
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.ui.features import build_window
from tot_gui.ui.program import collect_garbage

PUBLISHED_MEANS = (0.47, 0.71, 0.24, 0.47, 0.58, 0.64, 0.73, 0.78)
_TICK_MS = 10


def watch(window, runs):
    """Run the experiment, and time the event loop and the window's own writes meanwhile."""
    shelf = window.show_page("bench").shelf
    ticks, writes, loop = [time.perf_counter()], [], QEventLoop()

    def tick():
        ticks.append(time.perf_counter())
        if not len(ticks) % 50:
            collect_garbage()
        if not len(ticks) % 100 and not window.workspace.is_busy:
            began = time.perf_counter()
            window.workspace.do(
                lambda session, _: session.note("root", str(began)),
                lambda _: writes.append(time.perf_counter() - began),
            )
        if not (shelf.progress or window.jobs.is_busy):
            loop.quit()

    seeds = demo_seeds(runs=runs)
    shelf.start(lambda: propose(demo_set(), published_arrangements(), seeds, {"select": "model"}))
    timer = QTimer(interval=_TICK_MS)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return shelf.results, [after - before for before, after in pairwise(ticks)], writes


def main(runs=30):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.disable()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOT_HOME"] = folder
        QApplication([])
        with Log(Path(folder, "log.db")) as log:
            window = build_window(log)
            window.start(demo_problem(5003))
            window.show()
            while window.workspace.is_busy:
                QApplication.processEvents()
            gc.freeze()
            results, gaps, writes = watch(window, runs)
            window.close()
        size = Path(folder, "log.db").stat().st_size
    print("| Arrangement | Accuracy | Published | SD | Within .01 |\n|" + " --- |" * 5)
    for row, published in zip(results.rows, PUBLISHED_MEANS, strict=True):
        value = row.accuracy.value
        cells = (row.arrangement.name, f"{value:.3f}", published, f"{row.spread:.3f}")
        print("|", *(f"{each} |" for each in cells), abs(value - published) <= 0.01, "|")
    fourth = results_of(results.experiment, 4).rows[5]
    gain = ", ".join(f"{each:+.3f}" for each in fourth.gain)
    print(f"\nA fourth branch over three (gain, low, high): {gain}: {fourth.verdict}.")
    print(f"{results.design.total:,} sessions in {sum(gaps):.0f} s, {size / 1e6:.0f} MB of log.")
    for name, times in (("Between two turns of the event loop", gaps), ("To save a note", writes)):
        marks = quantiles(times, n=100, method="inclusive")
        figures = (round(each * 1000) for each in (marks[49], marks[98], max(times)))
        print("{}: median {} ms, 99th percentile {} ms, longest {} ms.".format(name, *figures))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
