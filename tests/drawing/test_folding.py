from tests.drawing.graphs import assert_tidy, cards, from_links
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.scene import Arrangement

CUT = {name: {"cut": "beam"} for name in "1234567"}
GRAPH = from_links(
    {"a": "r", "b": "r", "c": "a", "d": "b", "m": "cd", "x": "r", **dict.fromkeys(CUT, "r")},
    m={"overall": 9},
    **CUT,
)


def shown(**folds):
    scene = build_scene(GRAPH, Arrangement(Folds(**folds)))
    assert_tidy(scene)
    return "".join(sorted(cards(scene))), scene.shown


def test_many_pruned_siblings_fold_unless_pinned_or_opened():
    names, counts = shown(pinned=frozenset("3"))
    assert (names, counts.pruned[0]) == ("3abcdmrx", 6)
    assert shown(opened=frozenset("r"))[0] == shown(fold_pruned=False)[0] == "1234567abcdmrx"


def test_a_few_pruned_siblings_stay_in_place():
    graph = from_links(dict.fromkeys("123", "r"), **CUT)
    assert cards(build_scene(graph)) == set("r123")


def test_hiding_pruned_thoughts_spares_the_pinned():
    assert shown(hide_pruned=True, pinned=frozenset("5"))[0] == "5abcdmrx"


def test_folding_hides_all_that_a_thought_fed():
    names, counts = shown(folded=frozenset("a"))
    assert (names, counts.folded[GRAPH.position("a")]) == ("abdrx", 2)


def test_focus_keeps_a_merge_whose_other_parent_is_outside():
    assert shown(focus="b")[0] == "bdm"


def test_the_best_path_holds_every_parent_of_a_merge():
    assert shown(best_path_only=True)[0] == "abcdmr"


def test_a_subtree_off_the_best_path_is_never_empty():
    assert shown(best_path_only=True, focus="x")[0] == "x"
