"""Blue is the best path, green is a winner that may be right, and scores line up."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from tests.drawing.graphs import searched
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.camera import fitted
from tot_gui.drawing.decimals import count_decimals, format_with
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.legend import entries_used
from tot_gui.drawing.marks import marks_of
from tot_gui.drawing.painter import paint_graph
from tot_gui.drawing.palette import DARK, LIGHT
from tot_gui.drawing.standings import lineage


def count_pixels(record, palette, width, ink, selected=()):
    """Those that are clearly of the ink's hue."""
    image, scene = QImage(width, 600, QImage.Format.Format_RGB32), build_scene(record.graph)
    image.fill(QColor(palette.canvas))
    area, marks = image.rect().toRectF(), replace(marks_of(record), selected=selected)
    camera = fitted(scene.bounds, area.adjusted(20, 40, -20, -20))
    lit = lineage(record.graph, selected)
    with QPainter(image) as painter:
        paint_graph(painter, Frame(scene, camera, area, palette, marks, lit))
    blue, green, red, _ = np.frombuffer(image.bits(), np.uint8).reshape(-1, 4).T.astype(int)
    leads = {"blue": (blue - red > 60) & (blue - green > 30), "green": green - red > 60}
    return np.count_nonzero(leads[ink] & ~leads["blue"] if ink == "green" else leads[ink])


@pytest.mark.parametrize("palette", [LIGHT, DARK])
@pytest.mark.parametrize("width", [1200, 260])
def test_selecting_a_pruned_thought_adds_no_blue(palette, width):
    record = searched(1, 3, 3, 1)
    pruned = next(each for each in record.graph if each.cut)
    blue = count_pixels(record, palette, width, "blue")
    assert blue > 100
    assert count_pixels(record, palette, width, "blue", (pruned.id,)) <= 1.03 * blue


@pytest.mark.parametrize("width", [1200, 260])
def test_a_winner_that_is_known_to_be_wrong_has_no_trophy_and_no_green(width):
    wrong = searched(1, 3, 3, 1)
    unknown = replace(wrong, diagnosis=None)
    for record, has_won in ((wrong, False), (unknown, True)):
        assert bool(count_pixels(record, LIGHT, width, "green")) == has_won
        key = dict(entries_used(build_scene(record.graph), marks_of(record)))
        assert ("Winner, or ahead so far" in key, "Won, but is wrong" in key) == (
            has_won,
            not has_won,
        )


@pytest.mark.parametrize(
    ("scores", "shown"),
    [
        ([7, 9, 0], "7 9 0"),
        ([7, 8.5, -2], "7.0 8.5 -2.0"),
        ([7, 2.714, 0.3], "7.00 2.71 0.30"),
        ([1, 0.999, 0.5], "1.000 0.999 0.500"),
        ([5, 6, 0.001], "5 6 0.001"),
        ([1e-9, 2.5e-9], "1e-9 2.5e-9"),
        ([2e6, 3e6 + 0.4, 5e12], "2000000 3000000 5e12"),
    ],
)
def test_scores_share_their_decimals(scores, shown):
    assert " ".join(format_with(each, count_decimals(scores)) for each in scores) == shown
