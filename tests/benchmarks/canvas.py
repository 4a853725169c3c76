"""Pan and zoom, layout, and a change's way to the screen: `python -m tests.benchmarks.canvas`.

Name `frames`, `full`, `layout` or `changes` to run only that part.
"""

import gc
import math
import os
import sys
import time
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, QRectF
from PySide6.QtWidgets import QApplication

from tests.benchmarks.offscreen import offscreen_program
from tests.benchmarks.shapes import SHAPES
from tests.benchmarks.targets import finish, table, verdict
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.camera import fitted
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.layout import Layers, arrange
from tot_gui.drawing.lettering import width_of
from tot_gui.drawing.scene import Arrangement
from tot_gui.drawing.wrapping import elide, wrap
from tot_gui.log.store import Log
from tot_gui.search.reweighing import preview
from tot_gui.session.session import Session
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.canvas.view import GraphView
from tot_gui.ui.features import build_window

SIZE = (1600, 900)
_REST_SECONDS = 0.2  # in which the inspector and the minimap catch up with a change
FEW, MANY = 1_000, 100_000
UNFOLDED = Arrangement(Folds(fold_pruned=False))  # folding would spare us most of the thoughts
# On a busy machine, TOT_BENCH_CPU=1 counts this process's processor time in place of the clock's.
clock = time.process_time if os.environ.get("TOT_BENCH_CPU") else time.perf_counter


def milliseconds(work, *arguments):
    start = clock()
    work(*arguments)
    return 1000 * (clock() - start)


def shown(widget):
    widget.resize(*SIZE)
    widget.show()
    QApplication.processEvents()
    return widget


def tour(scene):
    """Zooms in from the whole graph to a card, then out in stages with a drag at each.

    Yields the zoom, the place looked at, and how many pixels it has been dragged off centre.
    """
    whole = min(SIZE[0] / scene.bounds.width(), SIZE[1] / scene.bounds.height())
    centre = scene.rect(len(scene) * 2 // 3).center()
    for zoom in np.geomspace(whole, 1.5, 40).tolist():
        yield zoom, centre, QPointF()
    for zoom in (1.0, *np.geomspace(0.5, whole, 5).tolist()):
        for step in range(10):
            yield zoom, centre, QPointF(25, 15) * step


def open_view(graph):
    view = shown(GraphView())
    view.arrangement = UNFOLDED
    view.show_graph(graph)
    view.viewport().repaint()
    return view


def our_frames(graph):
    """The frames of the tour."""
    view = open_view(graph)

    def frame(zoom, centre, dragged):
        view.zoom_to(zoom)
        view.look(view.camera.placing(centre, view.area.center() + dragged))
        view.viewport().repaint()

    times = [milliseconds(frame, *stop) for stop in tour(view.drawn)]
    view.close()
    return times


def time_full_frames(view):
    """The finer frame that follows a move, at 30 zooms, with no card pictured or worded before.

    Yields the zoom, the longest turn of the event loop until that frame is painted, and all turns.
    """
    scene, whole = view.drawn, fitted(view.drawn.bounds, view.clear_area).zoom
    for stop, zoom in enumerate([*np.geomspace(whole, 0.3, 12), *np.linspace(0.34, 1.02, 18)]):
        view.zoom_to(zoom)
        place = scene.rect(len(scene) * (stop + 10) // 45).center()
        view.look(view.camera.placing(place, view.area.center()))
        QApplication.processEvents()  # the frame in motion
        view.marks = replace(view.marks, progress=str(time.monotonic()))  # spoils every picture
        for remembered in (wrap, elide, width_of):
            remembered.cache_clear()
        time.sleep(0.07)
        turns = []
        while view.frame_now().is_hurried:
            turns.append(milliseconds(QApplication.processEvents))
        turns.append(milliseconds(QApplication.processEvents))
        yield zoom, max(turns), sum(turns)


def full_frames_row(name, record, baseline):
    """Each zoom is painted three times, in turns with the baseline, and the middle time counts."""
    view, frames, works, theirs = open_view(record.graph), {}, {}, []
    for turn in range(3):
        for stop, (zoom, frame, work) in enumerate(time_full_frames(view)):
            frames.setdefault(zoom, []).append(frame)
            works.setdefault(zoom, []).append(work)
            if stop % 3 == turn:
                theirs.append(baseline.whole_frame(len(theirs) + 1))
    view.close()
    slowest, work = (max(map(median, each.values())) for each in (frames, works))
    once, frame = max(map(max, frames.values())), median(theirs)
    figures = [f"{each:.1f}" for each in (slowest, once, work, frame)]
    return [name, *figures, f"{slowest / frame:.2f}×", verdict(2 * slowest <= frame)]


class GraphItemView:
    """What we are measured against: the same places and edges, with no text."""

    def __init__(self, graph):
        self._scene = scene = build_scene(graph, UNFOLDED)
        self._plot = shown(pg.GraphicsLayoutWidget())
        self._box, item = self._plot.addViewBox(), pg.GraphItem()
        self._box.addItem(item)
        places = np.column_stack([scene.level_start[scene.boxes.level], scene.across])
        item.setData(pos=places, adj=np.column_stack([scene.boxes.sources, scene.boxes.targets]))
        self._area = QRectF(0, 0, *SIZE)
        self._whole = fitted(scene.bounds, self._area)
        self.whole_frame(0)

    def whole_frame(self, shift):
        return self._frame(self._whole.moved(QPointF(shift, 0)))

    def tour_frames(self):
        area, bounds = self._area, self._scene.bounds
        return [
            self._frame(
                self._whole.zoomed(zoom, QPointF(), bounds, area).placing(at, area.center() + by)
            )
            for zoom, at, by in tour(self._scene)
        ]

    def close(self):
        self._plot.close()

    def _frame(self, camera):
        start = clock()
        self._box.setRange(camera.rect_to_scene(self._area), padding=0)
        self._plot.viewport().repaint()
        taken = 1000 * (clock() - start)
        QApplication.processEvents()  # nothing of it may be left for our own time
        return taken


def frames_row(name, record, baseline):
    few = np.percentile(our_frames(SHAPES[name](FEW).graph), 95)
    moving = our_frames(record.graph)
    many, theirs = np.percentile(moving, 95), np.percentile(baseline.tour_frames(), 95)
    figures = [f"{each:.1f}" for each in (many, theirs, few)]
    holds = theirs >= 8 * many and many <= 3 * few
    return [name, *figures, f"{theirs / many:.1f}×", f"{many / few:.1f}×", verdict(holds)]


def layout_time(graph):
    """Of placing boxes whose sizes are known."""
    scene = build_scene(graph, UNFOLDED)
    layers = Layers(scene.boxes.level, scene.breadth, scene.boxes.sources, scene.boxes.targets)
    return median(milliseconds(arrange, layers) for _ in range(5))


def growth_row(name, record):
    tenth, whole = layout_time(SHAPES[name](MANY // 10).graph), layout_time(record.graph)
    power = math.log10(whole / tenth)
    return [name, f"{tenth:.1f}", f"{whole:.1f}", f"{power:.2f}", verdict(power <= 1.2)]


class PaintWatcher(QObject):
    def __init__(self, view):
        super().__init__(view)
        self.painted = None  # the graph in the last frame
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and (scene := self.parent().drawn):
            self.painted = scene.graph
        return False


def gesture_timer(window, rest=_REST_SECONDS):
    """Times a gesture until the canvas has painted its result, then lets the window rest."""
    workspace, watcher = window.workspace, PaintWatcher(window.findChild(Canvas))

    def until_painted(gesture):
        before = workspace.shown
        gesture()
        while workspace.shown is before or watcher.painted is not workspace.shown:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def timed(gesture):
        taken = milliseconds(until_painted, gesture)
        rested = time.monotonic() + rest
        while workspace.is_busy or window.jobs.is_busy or time.monotonic() < rested:
            time.sleep(0.005)
            QApplication.processEvents()
        return taken

    return timed


def change_rows(name, record, baseline, log):
    """In the real window, from the gesture until the canvas has painted its result."""
    window = shown(build_window(log))
    workspace, canvas = window.workspace, window.findChild(Canvas)
    canvas.set_folds(fold_pruned=False)

    timed = gesture_timer(window)

    def slide(step):
        graph = workspace.record.graph
        rubric = graph.settings.rubric
        name, share = next(iter(rubric.shares.items()))
        settings = graph.settings.changed(rubric=rubric.with_share(name, share + step / 100))
        window.jobs.start(lambda _: preview(graph, settings), workspace.show_preview)

    def scrub(step):
        workspace.show_moment(workspace.record.history.head - step)

    def add(step):
        parent = next(filter(record.graph.is_live, reversed(record.graph.thoughts))).id
        typed = [Thought(f"Option {step}.{each}", overall=each) for each in range(3)]
        workspace.do(lambda session, _: session.add(parent, typed))

    timed(lambda: workspace.switch(lambda _: Session.from_snapshot(log, record)))
    for title, gesture in (("slider preview", slide), ("timeline move", scrub), ("step", add)):
        # In turns, so that a slow spell of the machine falls on both.
        pairs = [(timed(partial(gesture, n)), baseline.whole_frame(n)) for n in range(1, 12)]
        taken, frame = map(median, zip(*pairs, strict=True))
        figures = [f"{taken:.0f}", f"{frame:.0f}", f"{taken / frame:.2f}×"]
        yield [f"{name}, {title}", *figures, verdict(taken < frame)]
        if title == "slider preview":
            timed(lambda: workspace.show_preview(None))
        elif title == "timeline move":
            timed(lambda: workspace.show_moment(None))
    window.close()


def main(parts, folder):
    frames, full, growth, changes = [], [], [], []
    for name, make in SHAPES.items():
        record = make(MANY)
        baseline = GraphItemView(record.graph)
        if "frames" in parts:
            frames.append(frames_row(name, record, baseline))
        if "full" in parts:
            full.append(full_frames_row(name, record, baseline))
        if "layout" in parts:
            growth.append(growth_row(name, record))
        if "changes" in parts:
            with Log(folder / f"{name}.db") as log:
                changes += change_rows(name, record, baseline, log)
        baseline.close()
        gc.collect()
    if frames:
        times = ["100,000 (ms)", "`pg.GraphItem` (ms)", "1,000 (ms)"]
        ratios = ["Faster than it (8×)", "Our own at 1,000 (3×)"]
        table("Pan and zoom, 95th-percentile frame", ["Shape", *times, *ratios, "Holds"], frames)
    if full:
        times = ["Slowest (ms)", "Worst single time (ms)", "With picturing its cards (ms)"]
        times.append("`pg.GraphItem` frame (ms)")
        table("Full frames at 100,000", ["Shape", *times, "Ratio (0.5×)", "Holds"], full)
    if growth:
        headings = ["Shape", "10,000 (ms)", "100,000 (ms)", "Exponent", "Linear"]
        table("Layout as the graph grows", headings, growth)
    if changes:
        headings = ["Change", "To the frame (ms)", "`pg.GraphItem` frame (ms)", "Ratio", "Holds"]
        table("A change at 100,000 thoughts", headings, changes)


if __name__ == "__main__":
    with offscreen_program() as home:
        main(set(sys.argv[1:]) or {"frames", "full", "layout", "changes"}, home)
    finish()
