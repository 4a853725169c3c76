import logging
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from tests.deciding import VENDORS, decide
from tot_gui.diagnostics import keep_recent_lines, logger
from tot_gui.tasks.problem.starting import example_problem
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.shell import toast
from tot_gui.ui.shell.banner import Banner


@pytest.fixture
def recent_lines(monkeypatch, caplog):
    """As in the program, and put back afterwards."""
    caplog.set_level(logging.DEBUG, logger.name)
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", True)
    keep_recent_lines()


def test_an_unexpected_error_is_copied_without_the_users_text_and_the_session_goes_on(
    ui, recent_lines, tmp_path
):
    def fail(session, _):
        try:
            (tmp_path / "zebra7.csv").read_text("utf-8")
        except OSError as error:
            raise KeyError(f"zebra7 {session.record.problem}") from error

    ui.workspace.do(fail)
    ui.settle()
    assert "KeyError" in ui.banner
    ui.click("Copy report")
    report = QApplication.clipboard().text()
    for part in ("Python 3.", "in fail", "Caused by FileNotFoundError (errno 2)", "A job failed"):
        assert part in report
    for private in ("zebra7", ui.record.problem[:20], str(Path(__file__).parents[2])):
        assert private not in report
    ui.unexpected.clear()
    ui.workspace.run()
    ui.settle()
    assert ui.record.status == "finished"


def test_no_two_actions_share_a_place_in_a_menu(ui):
    actions = [action for action, _ in ui.window.commands]
    places = Counter((action.menu, action.place) for action in actions)
    assert [each for each, count in places.items() if count > 1] == []


def list_places(ui):
    widgets = ui.window.centralWidget().findChildren(QWidget)
    widgets = [each for each in widgets if each.height()]
    return {each: each.mapTo(ui.window, QPoint()) for each in widgets if each.isVisible()}


@pytest.mark.parametrize("page", ["search", "tickets", "bench", "log"])
def test_a_message_moves_no_control_and_is_whole_in_the_window(ui, page):
    ui.trigger(f"page.{page}")
    before, banner = list_places(ui), ui.window.banner
    banner.say("A long story. " * 40, "danger", {"Try again": print})
    ui.settle()
    assert list_places(ui) == before
    assert ui.window.rect().contains(banner.geometry())
    assert banner.message.height() >= banner.message.heightForWidth(banner.message.width())


def test_news_leaves_and_trouble_questions_and_work_stay(ui, monkeypatch):
    monkeypatch.setattr(toast, "_LEAST_MS", 1)
    monkeypatch.setattr(toast, "_MS_A_CHARACTER", 0)
    say = ui.window.banner.say
    for staying in (("Lost", "danger"), ("Join them?", "accent", {"Yes": print}), ("Reading…",)):
        say(*staying)
        ui.qtbot.wait(20)
        assert ui.banner == staying[0]
    for news in (("Saved.", "good", {"Show folder": print}), ("B leads.",)):
        say(*news)
        ui.qtbot.waitUntil(lambda: not ui.banner)


def test_one_hint_shows_at_a_time_and_a_warning_comes_first(ui):
    remark, warning = Banner(), Banner()
    for strip in (remark, warning):
        ui.window.search_page.add_hint(strip)
    remark.say("By the way")
    warning.say("Look out", "warning")
    assert (remark.isVisible(), warning.isVisible()) == (False, True)
    warning.hide()
    assert remark.isVisible()


def test_a_typed_decision_has_no_run_keep_or_tokens_but_the_palette_lists_all(ui, log):
    ui.workspace.open(decide(log, VENDORS).id)
    ui.settle()
    for name in ("Step", "Run", "Stop", "Strategy", "keep slider"):
        with pytest.raises(AssertionError, match="Nothing visible"):
            ui.find(name)
    menus = {each.text(): each.menu() for each in ui.window.menuBar().actions()}
    assert not {"Run", "Budget…", "All calls…"} & {*ui.list_menu(menus["&Search"])}
    assert "token" not in ui.text()

    ui.press("Ctrl+K")
    palette = ui.dialog()
    QTest.keyClicks(palette.query, "budget\r")
    assert palette.isVisible() and ui.find("Commands", palette).model().rowCount() == 1


def test_the_banner_follows_to_other_pages(ui):
    ui.window.banner.say("Look here")
    ui.press("Ctrl+L")
    assert ui.banner == "Look here"
    ui.click("Dismiss", ui.window.banner)
    ui.press("Ctrl+1")
    assert ui.banner == ""


def test_the_title_and_status_bar_speak_of_the_page_in_front(ui):
    ui.press("Ctrl+L")
    assert (ui.window.windowTitle(), ui.text(ui.window.statusBar()).strip()) == (
        "Log – tot-gui",
        "",
    )
    ui.press("Ctrl+1")
    assert ui.window.windowTitle() == "Demo ticket 5003 – tot-gui"
    assert "Session 1" in ui.text(ui.window.statusBar())


def test_the_tickets_give_way_to_the_sessions_but_the_outline_stays(ui):
    def in_front():
        docks = ui.window.search_page.docks
        tabs = ("tickets", "sessions", "outline")
        return [name for name in tabs if not docks[name].visibleRegion().isEmpty()]

    assert in_front() == ["tickets"]
    ui.create(example_problem("slow-api"))
    assert in_front() == ["sessions"]
    ui.window.search_page.show_panel("outline")
    ui.create(example_problem("slow-api"))
    assert in_front() == ["outline"]


def test_a_saved_file_gets_the_ending_of_the_chosen_kind(ui):
    ask_for_file(ui.window, "Save", "Workbook (*.xlsx);;CSV (*.csv)", print, "out.xlsx")
    ui.dialog().filterSelected.emit("CSV (*.csv)")
    assert ui.dialog().defaultSuffix() == "csv"


def test_tab_from_a_dialogs_last_field_reaches_its_verb_before_cancel(ui):
    ui.trigger("search.settings")
    dialog = ui.dialog()
    ui.qtbot.waitUntil(dialog.isActiveWindow)
    while dialog.focusWidget() not in dialog.buttons.buttons():
        ui.press("Tab")
    assert dialog.focusWidget() is dialog.ok
    ui.press("Tab")
    assert dialog.focusWidget().text() == "Cancel"
