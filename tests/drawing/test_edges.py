import numpy as np
import pytest
from PySide6.QtCore import QRectF

from tests.benchmarks.shapes import bushy
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.camera import Camera, fitted
from tot_gui.drawing.edges import edges_to_paint
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.scene import Arrangement

_AREA = QRectF(0, 0, 1600, 900)


@pytest.fixture
def scene():
    return build_scene(bushy(8_000).graph, Arrangement(Folds(fold_pruned=False)))


def test_edges_that_only_cross_the_view_are_thinned_and_no_card_in_it_loses_its_own(scene):
    camera = Camera().placing(scene.rect(len(scene) * 2 // 3).center(), _AREA.center())
    crossing = scene.edge_spans.within(*Frame(scene, camera, _AREA, LIGHT, Marks()).reach)
    lit = np.zeros(len(scene.columns), bool)
    lit[scene.boxes.owner[scene.boxes.targets[crossing[100:103]]]] = True
    painted = edges_to_paint(Frame(scene, camera, _AREA, LIGHT, Marks(), lit))
    assert len(painted) < 500 < len(crossing) / 2
    in_view = {*scene.boxes_in(camera.rect_to_scene(_AREA))} & {*scene.boxes.targets[crossing]}
    assert in_view and in_view <= {*scene.boxes.targets[painted]}
    assert {*crossing[100:103]} <= {*painted}


def test_a_picture_of_the_whole_graph_has_every_edge(scene):
    frame = Frame(scene, fitted(scene.bounds, _AREA), _AREA, LIGHT, Marks())
    assert len(edges_to_paint(frame)) == len(scene.boxes.targets)
