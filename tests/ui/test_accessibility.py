"""Whatever Tab reaches has a name for screen readers, and every page fits a small screen."""

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDialog, QDockWidget, QFileDialog, QLineEdit, QWidget

from tests.desks import KEYWORDS, SHOP
from tot_gui.providers.setup import Server, Setup, save_setup
from tot_gui.tasks.problem.starting import example_problem
from tot_gui.ui.starting.new_dialog import NewDialog


def name_of(widget):
    if isinstance(widget, QComboBox):  # on Linux, Qt answers with its current text
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def nameless(window):
    return {
        f"{type(each).__name__} in {type(each.parent()).__name__}, {each.window().windowTitle()}"
        for each in window.findChildren(QWidget)
        if each.isVisible()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (each.focusProxy() or isinstance(each.window(), QFileDialog) or name_of(each))
    }


@pytest.fixture
def ui(ui):
    save_setup(Setup((Server("Mine", base_url="http://127.0.0.1:1/v1", model="small"),)))
    ui.create(example_problem("auth-refactor"))
    ui.press("F5")
    return ui


def test_a_control_without_a_name_is_noticed(ui):
    QLineEdit(ui.window.search_page).show()
    assert [each for each in nameless(ui.window) if each.startswith("QLineEdit in SearchPage")]


def test_every_page_and_panel(ui):
    found = set()
    for panel in ui.window.search_page.docks:
        ui.window.search_page.show_panel(panel)
        found |= nameless(ui.window)
    for action, _ in ui.window.commands:
        if action.id.startswith("page."):
            ui.trigger(action.id)
            found |= nameless(ui.window)
    assert found == set()


def test_no_page_pushes_the_window_off_a_laptops_screen(ui):
    ui.window.resize(room := QSize(1350, 690))
    ui.window.banner.say("A banner of two lines. " * 12)
    for action, _ in ui.window.commands:
        if action.id.startswith("page."):
            ui.trigger(action.id)
            assert ui.window.size() == room, action.id
    page = ui.window.show_page("tickets")
    page.state.use(SHOP)
    page.state.set_method(KEYWORDS, mask=False)
    ui.settle()
    ui.press("F5")
    page.tabs.setCurrentWidget(page.review)
    ui.settle()
    assert page.review.list.current == 0 and ui.window.size() == room


def test_every_way_to_start(ui):
    dialog, found = NewDialog(ui.window), set()
    dialog.open()
    for at in range(len(ui.window.hooks.starters)):
        dialog.ways.highlight(at)
        ui.settle()
        found |= nameless(ui.window)
    assert found == set()


def test_every_dialog_in_the_menus(ui):
    found, opened = set(), 0
    for action, made in ui.window.commands:
        ui.window.show_page("search")
        ui.select(*(("A", "B") if action.id in ("thought.merge", "thought.distill") else ("B",)))
        if action.title.endswith("…") and made.isEnabled():
            ui.trigger(action.id)
            found |= nameless(ui.window)
            for dialog in ui.window.findChildren(QDialog):
                opened += dialog.isVisible()
                dialog.reject()
    assert opened > 20
    assert found == set()


def round_of_tabs(top):
    visited = []
    for _ in range(120):
        QTest.keyClick(top.focusWidget(), Qt.Key.Key_Tab)
        visited.append(top.focusWidget())
    return set(visited)


def in_sight(widget):
    dock = next(
        (d for d in widget.window().findChildren(QDockWidget) if d.isAncestorOf(widget)), None
    )
    return widget.isVisible() and not (dock and dock.visibleRegion().isEmpty())


def astray(top):
    """Controls that Tab does not reach, or reaches though they cannot be seen."""
    reached = round_of_tabs(top)
    controls = {
        each
        for each in top.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and (each.isEnabled() and in_sight(each) and not each.focusProxy())
    }
    return [f"{type(each).__name__} {name_of(each)}" for each in controls ^ reached]


@pytest.mark.parametrize("page", ["search", "tickets", "bench", "log"])
def test_tab_reaches_all_that_is_in_sight_on_a_page(ui, page):
    ui.trigger(f"page.{page}")
    assert astray(ui.window) == []


def test_tab_reaches_all_of_every_way_to_start(ui):
    dialog = NewDialog(ui.window)
    dialog.open()
    ui.qtbot.waitUntil(dialog.isActiveWindow)
    for at in range(len(ui.window.hooks.starters)):
        dialog.ways.highlight(at)
        ui.settle()
        assert astray(dialog) == [], at
