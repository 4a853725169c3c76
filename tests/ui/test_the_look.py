"""The pages beside the search, on a small screen."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QHeaderView

from tests.runs import store_run


@pytest.fixture
def small(ui, log):
    store_run(log, "narrow", 3, keep=1)
    ui.window.resize(1366, 730)
    return ui


def list_shown(ui, kind):
    return [each for each in ui.window.findChildren(kind) if each.isVisible()]


def check_page(ui):
    [header] = [e for e in list_shown(ui, QHeaderView) if e.orientation() == Qt.Horizontal]
    shown = [at for at in range(header.count()) if not header.isSectionHidden(at)]
    assert not [at for at in shown if header.sectionSize(at) < header.sectionSizeHint(at)]
    buttons = list_shown(ui, QAbstractButton)
    assert not [each.text() for each in buttons if not each.isEnabled()]
    return {each.text() for each in buttons}


def test_no_heading_is_clipped_and_nothing_is_greyed(small):
    small.trigger("page.log")
    page = small.window.page("log")
    table, can_fork = page.browser.table, []
    for at in (0, 1):  # a run and a session, which may have begun in the same second
        place = table.visualRect(table.model().index(at, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
        small.settle()
        can_fork.append("Fork…" in check_page(small))
    assert sorted(can_fork) == [False, True]
    small.find("Views of the log").setCurrentIndex(1)
    small.settle()
    check_page(small)
    assert not page.dashboard.tiles["cost"].isVisible()
    small.trigger("page.postmortem")
    assert "Reset" not in check_page(small)


def test_a_term_is_explained_where_it_appears(small):
    small.trigger("page.postmortem")
    links = small.window.page("postmortem").findChildren(type(small.find("3 sessions")))
    [remark] = [each for each in links if "separation is" in each.text()]
    assert "0.5 is chance" in remark.toolTip()
