"""Images laid out for a page, checked in the SVG that they come to."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from tests.benchmarks.shapes import bushy, chain
from tests.drawing.graphs import assert_tidy, cards, grown, searched
from tot_gui.drawing.sheet import NINE_POINT
from tot_gui.files.images import write_image
from tot_gui.files.images_options import ImageOptions
from tot_gui.files.images_sheets import whole_sheet
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.history import History
from tot_gui.thoughts.snapshot import Snapshot

SVG = "{http://www.w3.org/2000/svg}"
pytestmark = pytest.mark.usefixtures("qapp")


def point_sizes(path):
    """Of each line of text, when the image is printed at its own size."""
    root = ElementTree.parse(path).getroot()
    pixel = float(root.get("width").removesuffix("mm")) / float(root.get("viewBox").split()[2])
    sizes = {}
    for group in root.iter(f"{SVG}g"):
        for text in group.findall(f"{SVG}text"):
            scale = float(re.match(r"matrix\(([\d.]+)", group.get("transform"))[1])
            sizes[text.text] = float(text.get("font-size")) * scale * pixel * 72 / 25.4
    return sizes


@pytest.mark.parametrize("page", ["slide", "a4", "column"])
def test_the_best_path_and_the_lost_answer_read_at_nine_points(demo, tmp_path, page):
    demo.run()
    write_image(demo.record, tmp_path / "tree.svg", ImageOptions(page=page, caption="Figure 1"))
    sizes = point_sizes(tmp_path / "tree.svg")
    assert {"A", "A1", "A1.1", "meter", "right answer lost here", "Figure 1"} <= sizes.keys()
    assert min(sizes.values()) >= 9


def test_a_long_caption_does_not_fold_the_path_of_five_thoughts(demo):
    demo.run()
    sheet = whole_sheet(demo.record, ImageOptions(page="column", caption="A long caption. " * 40))
    assert {demo.record.graph.find(each).id for each in ("A", "A1", "A1.1", "B")} <= cards(
        sheet.scene
    )
    assert sheet.fits and sheet.zoom >= NINE_POINT


@pytest.mark.parametrize("page", ["slide", "a4", "column"])
@pytest.mark.parametrize("seed", range(3))
def test_ten_levels_keep_the_best_path_and_the_rival_that_caused_the_cut(page, seed):
    record = searched(seed, 10, 3, 1 + seed)
    graph, sheet = record.graph, whole_sheet(record, ImageOptions(page=page))
    lost = graph[record.diagnosis.thought]
    kept = [each for each in graph if each.level == lost.level and not each.cut]
    ends = (record.winner, lost, min(kept, key=graph.score))
    assert {each.id for end in ends for each in graph.path(end)} <= cards(sheet.scene)
    assert sheet.fits and sheet.zoom >= NINE_POINT and not sheet.frame.shows_dots
    assert_tidy(sheet.scene)


@pytest.mark.parametrize("levels", [3, 6, 10])
def test_a_slide_that_keeps_five_folds_none_of_them(levels):
    record = searched(levels, levels, 4, 5)
    sheet = whole_sheet(record, ImageOptions(page="slide"))
    assert sheet.subtitle == "Keep 5" and sheet.omissions.endswith("all of them pruned.")
    assert {each.id for each in record.graph if not each.cut} <= cards(sheet.scene)
    assert sheet.fits and sheet.zoom >= NINE_POINT


def test_a_column_with_no_room_for_all_that_were_kept_says_so():
    note = whole_sheet(searched(0, 4, 4, 5), ImageOptions(page="column")).omissions
    assert re.search(r"of them pruned and \d+ kept", note)


def test_what_is_folded_is_counted():
    sheet = whole_sheet(bushy(30), ImageOptions(page="slide"))
    hidden = 30 - len(cards(sheet.scene))
    assert sheet.omissions.startswith(f"Folded to fit: {hidden} of 29 thoughts")
    assert sheet.scene.shown.folded.sum() == hidden


def test_a_long_path_loses_its_middle_and_keeps_its_headings(tmp_path):
    note = write_image(chain(400), tmp_path / "tree.svg", ImageOptions(page="slide")).note
    sizes = point_sizes(tmp_path / "tree.svg")
    assert "of the best path" in note and min(sizes.values()) >= 9
    assert {"Start", "Level 40", "Folded steps"} <= sizes.keys() and "Level 20" not in sizes


@pytest.mark.parametrize("seed", range(4))
def test_any_graph_with_merges_fits(seed):
    graph = grown(None, seed, 12 + 25 * seed, merges=0.3)
    record = Snapshot(History([Event(1, None, "start", "Start", 0.0, added=tuple(graph))]))
    options = ImageOptions(page="a4", subtree=graph.thoughts[seed].id)
    sheet = whole_sheet(record, options)
    assert_tidy(sheet.scene)
    assert sheet.fits and sheet.zoom >= NINE_POINT


def test_the_command_line_takes_a_page_and_the_diagnosis(tot, tmp_path):
    tot("run", "--ticket", 5003)
    tot("export", 1, tmp_path / "a.png", "--page", "slide", "--scale", 1)
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (1280, 720)
    tot("export", 1, tmp_path / "a.html", "--caption", "Figure 2.", "--diagnosis")
    assert "Figure 2. Pruned at level 1" in (tmp_path / "a.html").read_text("utf-8")
    refusal = tot("export", 1, tmp_path / "a.html", "--page", "a4", status=2)
    assert "not laid out for a page" in refusal
