import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tot_gui.markup.manual import Manual
from tot_gui.paths import manual_folder
from tot_gui.ui.manual import show_manual, viewer

FILLER = "Some more words.\n\n" * 60
PAGES = {
    "README.md": "# Contents\n\n[Zebras](zoo.md), [flags](reference/flags.md), [code](../run.py)",
    "apes.md": "# Apes\n\nThey have no stripes. [Outside](http://127.0.0.1:9/apes)",
    "zoo.md": f"# Zoo\n\n![](pictures/wide.png)\n\n{FILLER}## Stripes, `--wide`\n\n{FILLER}",
    "reference/flags.md": "# Flags\n\n[See](../zoo.md#stripes---wide)",
}


@pytest.fixture
def manual(ui, tmp_path, monkeypatch):
    folder = tmp_path / "docs"
    for name in ("reference", "pictures"):
        (folder / name).mkdir(parents=True)
    for name, text in PAGES.items():
        (folder / name).write_text(text, "utf-8")
    QImage(3000, 600, QImage.Format.Format_RGB32).save(str(folder / "pictures" / "wide.png"))
    monkeypatch.setattr(viewer, "manual_folder", lambda: folder)
    ui.trigger("manual")
    return find_viewer()


def find_viewer():
    [found] = [e for e in QApplication.topLevelWidgets() if isinstance(e, viewer.ManualViewer)]
    return found


def list_titles(ui, manual):
    pages = ui.find("Pages", manual)
    return [pages.item(at).text() for at in range(pages.count())]


def follow_first_link(manual):
    manual.browser.setFocus()
    QTest.keyClick(manual.browser, Qt.Key.Key_Tab)
    QTest.keyClick(manual.browser, Qt.Key.Key_Return)


def read_top_line(manual):
    return manual.browser.cursorForPosition(manual.browser.rect().topLeft()).block().text()


def test_links_anchors_and_back_work_and_pictures_fit(ui, manual):
    assert list_titles(ui, manual) == ["Contents", "Zoo", "Flags", "Apes"]
    assert "run.py" not in manual.browser.toHtml()
    show_manual(ui.window, "reference/flags.md")
    follow_first_link(manual)
    assert read_top_line(manual) == "Stripes, --wide"
    assert ui.find("Pages", manual).currentItem().text() == "Zoo"
    for width in (700, 1200):
        manual.resize(width, 500)
        ui.settle()
        room = manual.browser.viewport().width()
        assert room - 60 < manual.browser.document().idealWidth() <= room
    ui.trigger("theme.dark")
    assert "#6aa3ff" in manual.browser.document().defaultStyleSheet()
    ui.click("Back", manual)
    assert find_viewer().browser.page_name == "reference/flags.md"


def test_a_search_lists_sections_with_headings_first(ui, manual, monkeypatch):
    search = ui.find("Search", manual)
    QTest.keyClicks(search, "STRIPES")
    assert list_titles(ui, manual) == ["Zoo › Stripes, --wide", "Apes"]
    QTest.keyClick(search, Qt.Key.Key_Return)
    assert read_top_line(manual) == "Stripes, --wide"
    assert len(manual.browser.extraSelections()) == 1
    QTest.keyClick(search, Qt.Key.Key_Return)
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    follow_first_link(manual)
    assert (opened, manual.browser.page_name) == ([QUrl("http://127.0.0.1:9/apes")], "apes.md")
    QTest.keyClicks(search, " (")
    assert "No section" in ui.text(manual)


def test_every_link_of_the_real_manual_leads_to_a_page_a_heading_or_a_picture():
    real = Manual(manual_folder())
    places = {(e.page, e.anchor) for page in real.pages.values() for e in page.sections}
    tokens = (t for page in real.pages.values() for e in page.tokens for t in e.children or ())
    links = {QUrl(t.attrs.get("href") or t.attrs.get("src", "")) for t in tokens}
    own = {(each.path()[1:], each.fragment()) for each in links if each.scheme() == "manual"}
    assert len(own) > len(real.pages) / 2
    assert not [
        (name, anchor)
        for name, anchor in own
        if not ((name, anchor) in places if anchor else (real.folder / name).is_file())
    ]
