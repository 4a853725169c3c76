import pytest

from tests.benchmarks.shapes import bushy
from tests.browser import chromium
from tot_gui.files import images_sheets
from tot_gui.files.images import write_image
from tot_gui.files.images_options import ImageOptions
from tot_gui.thoughts.thought import Thought

MARKUP = "</script><b>bold</b> <img src=plan.png> & $title"
CARD = '.card[aria-label^="A3:"]'


def test_it_pans_zooms_and_reads_in_a_real_browser(qapp, demo, tmp_path):
    demo.run()
    demo.add("A", [Thought(f"## Plan\n{MARKUP}\n![plan](plan.png)")])
    demo.annotate(title=MARKUP)
    page = tmp_path / "tree.html"
    write_image(demo.record, page, ImageOptions(caption=MARKUP))
    with chromium(tmp_path / "profile") as tab:
        tab.open(page)
        assert tab.value("document.querySelector('header').innerText").count(MARKUP) == 2
        assert "B · meter" in tab.value("reader.innerText")
        assert "The right answer was lost here" in tab.value("reader.innerText")
        assert tab.value("getComputedStyle(document.querySelector('.lost')).boxShadow") == "none"

        tab.drag(*tab.box("#fit")[:2])
        x, y, width = tab.box(CARD)
        tab.drag(x, y, -40, 25)
        assert tab.box(CARD) == pytest.approx((x - 40, y + 25, width), abs=1)
        assert "B · meter" in tab.value("reader.innerText")  # a drag is no click
        tab.mouse("mouseWheel", x - 40, y + 25, deltaX=0, deltaY=-200)
        tab.call(
            "Runtime.evaluate", expression="new Promise(requestAnimationFrame)", awaitPromise=True
        )
        assert tab.box(CARD)[:2] == pytest.approx((x - 40, y + 25), abs=2)
        assert tab.box(CARD)[2] > 1.2 * width

        tab.drag(*tab.box(CARD)[:2])
        assert tab.value("reader.querySelector('details h2').innerText") == "Plan"
        assert MARKUP in tab.value("reader.innerText")
        assert tab.value("document.querySelectorAll('img, a, details b').length") == 0
        asked = [each["request"]["url"] for each in tab.seen("Network.requestWillBeSent")]
        assert [each for each in asked if not each.startswith("data:font/")] == [page.as_uri()]
        assert tab.value("[...document.fonts].map(face => face.status)") == ["loaded"] * 2
        assert not tab.seen("Runtime.exceptionThrown") and not tab.seen("Log.entryAdded")


def test_a_graph_too_large_for_a_browser_is_folded_with_a_note(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(images_sheets, "_MOST_ON_THE_WEB", 40)
    note = write_image(bushy(100), tmp_path / "tree.html").note
    assert note.startswith("Folded to fit") and note in (tmp_path / "tree.html").read_text("utf-8")
