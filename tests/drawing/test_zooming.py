"""What is printed at any zoom, taken down from the real painter."""

import random
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from tests.drawing.graphs import TITLES, searched
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.callouts import place_callouts
from tot_gui.drawing.camera import fitted
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.headings import heading_margins, paint_headings
from tot_gui.drawing.marks import LOST_WORDS, marks_of
from tot_gui.drawing.painter import paint_graph
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.scene import Arrangement
from tot_gui.drawing.squeezing import squeezed

CANVAS = QRectF(0, 0, 764, 520)  # what a window of 1366×768 leaves to it
OWN_WORDS = f"{LOST_WORDS} Start Problem Level outscored pruned winner wrong answer"
WORDS = set(re.findall("[A-Za-z]+", f"{' '.join(TITLES)} {OWN_WORDS}"))


class Printer(QPainter):
    """Notes where each line and icon lands."""

    def __init__(self, frame):
        self.image, self.printed = QImage(8, 8, QImage.Format.Format_RGB32), []
        super().__init__(self.image)
        try:
            paint_graph(self, frame)
            paint_headings(self, frame)
        finally:
            self.end()

    def drawText(self, at, line):
        ink = QRectF(self.fontMetrics().tightBoundingRect(line)).translated(at)
        self.printed.append((line, self.transform().mapRect(ink.adjusted(1, 1, -1, -1))))

    def fillPath(self, path, ink):
        self.printed.append(("", self.transform().mapRect(path.boundingRect())))


def fit(record, top_down, zoom=None):
    """With a zoom, the area grows to hold all of it."""
    scene = build_scene(record.graph, Arrangement(Folds(pinned=marks_of(record).pinned), top_down))
    clear = CANVAS.adjusted(20, 20, -20, -60).marginsRemoved(heading_margins(scene))
    camera, area = fitted(scene.bounds, clear), CANVAS
    if zoom:
        camera = camera.zoomed(zoom, QPointF(), scene.bounds, clear)
        area = camera.rect_to_pixels(scene.bounds).adjusted(-150, -150, 150, 150)
    return Frame(squeezed(scene, camera), camera, area, LIGHT, marks_of(record), covered=60)


def assert_clean(printed):
    for line, _ in printed:
        assert set(re.findall("[A-Za-z]{2,}|[a-z]", line)) <= WORDS, line
    for (one, here), (other, there) in combinations(printed, 2):
        assert not here.intersects(there), (one, other)


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_nothing_is_overprinted_and_no_word_is_cut(seed, top_down):
    chance = random.Random(seed)
    record = searched(seed, chance.randint(2, 10), chance.randint(2, 6), chance.randint(1, 2))
    tiers = set()
    for zoom in np.geomspace(0.1, 1.1, 14) * chance.uniform(1, 1.2):
        frame = fit(record, top_down, zoom)
        assert_clean(Printer(frame).printed)
        tiers.add(frame.shows_dots)
    assert tiers == {False, True}


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_ten_fitted_levels_name_the_best_path_and_the_lost_answer(seed, top_down):
    record = searched(seed, 10, 2 + seed % 3, 1 + seed % 4)
    frame, graph = fit(record, top_down), record.graph
    printed = Printer(frame).printed
    assert_clean(printed)
    assert any("lost here" in line for line, _ in printed)
    places = {each.box: each.rect for each in place_callouts(frame)} if frame.shows_dots else {}
    for thought in (*graph.path(record.winner)[1:], graph[record.diagnosis.thought]):
        box = frame.scene.card(thought.id)
        place = places[box] if places else frame.camera.rect_to_pixels(frame.scene.rect(box))
        said = " ".join(line for line, where in printed if place.contains(where))
        assert CANVAS.contains(place)
        assert thought.text.split()[0] in said and f"{thought.overall:.2f}" in said


def test_the_names_among_dots_follow_the_selection():
    record = searched(0, 10, 3, 3)
    frame, pruned = fit(record, False), next(each for each in record.graph if each.cut)
    frame = replace(frame, marks=replace(frame.marks, selected=(pruned.id,)))
    assert pruned in [each.face.thought for each in place_callouts(frame)]
