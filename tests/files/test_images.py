import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from tests.benchmarks.shapes import beam, bushy
from tot_gui.errors import InputError, TotError
from tot_gui.files import images
from tot_gui.files.images import write_image, write_steps
from tot_gui.files.images_options import ImageOptions
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.history import History
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.thought import Thought

LONG = " ".join(f"word{number}" for number in range(400))


@pytest.fixture
def session(qapp, demo):
    demo.run()
    return demo


@pytest.fixture
def words(session, tmp_path):
    """The lines of text in an SVG of the session."""

    def export(**options):
        write_image(session.record, tmp_path / "tree.svg", ImageOptions(**options))
        root = ElementTree.parse(tmp_path / "tree.svg").getroot()
        return [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]

    return export


def test_an_svg_says_all_that_the_canvas_does(words):
    said = words()
    assert {"Demo ticket 5003", "Simulated", "Area", "A1.1", "wrong answer", "4.58"} <= set(said)
    assert {"sayac", "meter", "lost a tie", "right answer lost here", "Best path"} <= set(said)


@pytest.mark.parametrize(
    ("options", "gone"),
    [
        ({"title": False}, "Demo ticket 5003"),
        ({"legend": False}, "Best path"),
        ({"weights": False}, "Weights: "),
        ({"pruned": "hide"}, "abonelik tarife"),
        ({"best_path": True}, "sayac"),
        ({"subtree": "A1"}, "abonelik tarife"),
    ],
)
def test_options_leave_things_out(words, options, gone):
    assert gone in "\n".join(words())
    assert gone not in "\n".join(words(**options))
    assert "abonelik kayit birinci" in words(**options)


def test_full_text_loses_no_word(session, words):
    session.add("A", [Thought(LONG)])
    assert "word399" not in " ".join(words())
    assert LONG in " ".join(words(full_text=True))


def test_any_text_stays_text_in_a_valid_svg(session, words):
    texts = ["<script>&", "bell\x07 escape\x1b", "汉字", 'font-family="x"']
    session.add("A", [Thought(text) for text in texts])
    assert {"<script>&", "bell escape", "汉字", 'font-family="x"'} <= set(words())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_a_pdf_has_real_text(session, tmp_path):
    write_image(session.record, tmp_path / "tree.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "tree.pdf", "-"], text=True)
    assert "abonelik kayit birinci" in text


def test_scale_and_transparency(session, tmp_path):
    write_image(session.record, tmp_path / "1.png", ImageOptions(scale=1))
    write_image(session.record, tmp_path / "3.PNG", ImageOptions(scale=3, theme="transparent"))
    small, large = QImage(str(tmp_path / "1.png")), QImage(str(tmp_path / "3.PNG"))
    assert large.width() == pytest.approx(3 * small.width(), abs=3)
    assert (small.pixelColor(0, 0).alpha(), large.pixelColor(0, 0).alpha()) == (255, 0)


def test_slides_share_one_size_and_grow(session, tmp_path):
    paths = write_steps(session.record, tmp_path / "s.svg", ImageOptions()).paths
    slides = [path.read_text("utf-8") for path in paths]
    assert [path.name for path in paths] == [f"s-0{step}.svg" for step in range(4)]
    assert ["abonelik kayit" in each for each in slides] == [False, False, True, True]
    assert len({re.search('viewBox="[^"]+"', each)[0] for each in slides}) == 1


def test_a_png_that_is_too_large_is_scaled_down(session, tmp_path, monkeypatch):
    monkeypatch.setattr(images, "LONGEST_PNG_SIDE", 1000)
    assert "scale is lowered" in write_image(session.record, tmp_path / "tree.png").note
    assert QImage(str(tmp_path / "tree.png")).width() == pytest.approx(1000, abs=1)


def test_a_large_graph_is_zoomed_out(qapp, tmp_path):
    written = write_image(beam(3000), tmp_path / "tree.png", ImageOptions(scale=0.6))
    assert "zoomed out" in written.note
    assert 0 < QImage(str(tmp_path / "tree.png")).width() < 2000


def test_a_pdf_that_is_too_large_is_tiled(qapp, tmp_path):
    assert "2 pages" in write_image(bushy(380), tmp_path / "tree.pdf").note
    pages = re.findall(
        rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", (tmp_path / "tree.pdf").read_bytes()
    )
    assert len(pages) == 2
    assert max(float(side) for page in pages for side in page) <= 14_400


@pytest.mark.parametrize("name", ["tree.png", "tree.svg", "tree.pdf"])
def test_a_full_disk_leaves_the_old_file(session, tmp_path, monkeypatch, name):
    def fill_up(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    folder = tmp_path / "out"
    folder.mkdir()
    (folder / name).write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(TotError, match="No space left"):
        write_image(session.record, folder / name)
    assert [(each.name, each.read_text()) for each in folder.iterdir()] == [(name, "old")]


def test_an_unknown_ending_is_refused(session, tmp_path):
    with pytest.raises(InputError, match="not the name of an image"):
        write_image(session.record, tmp_path / "tree.jpg")


def test_an_svg_keeps_a_line_of_mixed_directions_whole(session, words):
    session.add("A", [Thought("خطأ (SQL) <هنا>"), Thought("Use (كلمة) now")])
    assert {"\u202bخطأ (SQL) <هنا>\u202c", "Use (كلمة) now"} <= set(words())


def test_dense_merges_are_thinned_with_a_note(qapp, tmp_path):
    draft = Draft()
    parents = [draft.add(Thought("Problem")).id]
    for _ in range(3):
        parents = [draft.add(Thought("Part", parents=tuple(parents))).id for _ in range(50)]
    record = Snapshot(History([draft.event("start", "Start", None)]))
    note = write_image(record, tmp_path / "tree.svg").note
    assert "2,900 links are left out" in note
    assert note in (tmp_path / "tree.svg").read_text("utf-8")
