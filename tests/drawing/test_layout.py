import numpy as np
import pytest

from tests.benchmarks.shapes import SHAPES, beam
from tests.drawing.graphs import assert_tidy, cards, drawn_links, from_links, grown
from tot_gui.drawing import building
from tot_gui.drawing.boxes import WAYPOINT
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.camera import Camera
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.layout import Layers, crossings
from tot_gui.drawing.scene import Arrangement
from tot_gui.drawing.squeezing import squeezed
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.thought import Thought

UNFOLDED = Folds(fold_pruned=False)


def crossings_in(scene):
    boxes = scene.boxes
    return crossings(Layers(boxes.level, scene.breadth, boxes.sources, boxes.targets), scene.across)


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("merges", [0, 0.2])
def test_every_link_is_drawn_and_nothing_overlaps(top_down, merges):
    for seed, count in enumerate((0, 1, 5, 30, 80, 900)):
        graph = grown(None, seed, count, merges)
        scene = build_scene(graph, Arrangement(UNFOLDED, top_down))
        assert_tidy(scene)
        assert drawn_links(scene) == {(up, each.id) for each in graph for up in each.parents}
        if not merges:
            assert crossings_in(scene) == 0


def test_a_parent_sits_amid_its_children():
    scene = build_scene(from_links({"a": "r", "b": "r", "c": "r"}))
    assert scene.across[scene.card("r")] == pytest.approx(scene.across[scene.card("b")])


def test_the_parents_of_a_merge_are_brought_together():
    graph = from_links({"a": "r", "b": "r", "c": "r", "d": "r", "m": "ac", "n": "bd", "z": "mn"})
    assert crossings_in(build_scene(graph)) == 0


def test_a_long_edge_gets_a_lane_of_its_own():
    scene = build_scene(from_links({"a": "r", "b": "r", "c": "a", "d": "c", "m": "db"}))
    assert_tidy(scene)
    assert scene.boxes.level[scene.boxes.kind == WAYPOINT].tolist() == [2, 3]


def test_a_long_beam_stays_about_as_narrow_as_one_level():
    scene = build_scene(beam(4000).graph, Arrangement(UNFOLDED))
    assert scene.bounds.height() < 6 * scene.breadth[scene.boxes.level == 1].sum()


@pytest.mark.parametrize("shape", SHAPES)
def test_culling_finds_every_box_in_view_and_few_others(shape):
    scene = build_scene(SHAPES[shape](2000).graph, Arrangement(UNFOLDED))
    for middle in (0, 700, 1999):
        area = scene.rect(middle).adjusted(-500, -300, 500, 300)
        seen = {box for box in range(len(scene)) if scene.rect(box).intersects(area)}
        found = set(scene.boxes_in(area).tolist())
        assert seen <= found
        assert len(found) <= 2 * len(seen) + 10
    assert not len(scene.boxes_in(scene.bounds.translated(0, -2 * scene.bounds.height())))


@pytest.mark.parametrize("merges", [0, 0.02])
def test_a_changed_layout_has_the_boxes_of_a_fresh_one(monkeypatch, merges):
    monkeypatch.setattr(building, "LARGE", 10)
    graphs = [grown(None, 0, 120, merges)]
    scene = build_scene(graphs[0])
    for seed in range(1, 40):
        base = graphs[-1 if seed % 3 else seed // 2]  # now and then as after an undo
        graphs.append(grown(base, seed, seed % 5 * 2, seq=seed + 2))
        arrangement = Arrangement(expanding=(base.thoughts[seed].id,) * (seed % 2))
        scene = build_scene(graphs[-1], arrangement, scene)
        fresh = build_scene(graphs[-1], arrangement)
        assert_tidy(scene)
        assert (cards(scene), drawn_links(scene)) == (cards(fresh), drawn_links(fresh))
        assert np.array_equal(scene.card_of, fresh.card_of)


def test_a_small_step_in_a_large_tree_moves_no_other_level():
    graph = beam(4000).graph
    before = build_scene(graph, Arrangement(UNFOLDED))
    draft = Draft(graph, 999)
    added = draft.add(Thought("New"), parents=(graph.thoughts[2000].id,))
    after = build_scene(draft.finish(), before.arrangement, before)
    assert_tidy(after)
    elsewhere = (each.across[each.boxes.level != added.level] for each in (before, after))
    assert np.array_equal(*elsewhere)


@pytest.mark.parametrize("scales", [(0.79, 0.8), (0.8, 0.3), (0.5, 0.5), (0.05, 0.2)])
def test_squeezing_keeps_the_bounds_and_the_levels_apart(scales):
    scene = build_scene(grown(None, 3, 60, 0.1))
    tighter = squeezed(scene, Camera(*scales))
    assert_tidy(tighter)
    assert tighter.bounds.width() == pytest.approx(scene.bounds.width())
