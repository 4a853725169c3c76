"""The first screen, and the tour from its first hint to its last."""

from contextlib import suppress
from itertools import product

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QSlider, QWidget

from tot_gui.errors import InputError
from tot_gui.session.session import Session
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.tasks.tour import tour_problem
from tot_gui.thoughts.control import Control
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.starting.first_session import show_first_session
from tot_gui.ui.tour.hints import find_hint


@pytest.fixture
def ui(open_window, log):
    driver = open_window(log)
    driver.window.resize(1350, 720)
    show_first_session(driver.window)
    driver.settle()
    return driver


def hint(ui):
    return ui.text(ui.find("Hint"))


def ringed(ui):
    """The one control that the hint points at."""
    [control] = [w for w in ui.window.findChildren(QWidget) if w.property("hinted") == "true"]
    assert control.isEnabled() and not control.visibleRegion().isEmpty()
    return control


def follow(ui):
    QTest.mouseClick(ringed(ui), Qt.MouseButton.LeftButton)
    ui.settle()


def test_the_ringed_controls_lead_through_the_whole_tour(ui, tmp_path):
    assert "1 OF 6" in hint(ui)
    follow(ui)
    assert "Delivery leads with 8 of 10, on words in the subject line" in hint(ui)
    follow(ui)
    assert [each.title for each in ui.graph if each.dead_end] == ["Delivery"]
    follow(ui)
    assert ui.record.answer == "Billing > Delivery fee" and "4 OF 6" in hint(ui)
    for _ in range(4):
        QTest.keyClick(ringed(ui), Qt.Key.Key_PageDown)
    ui.qtbot.waitUntil(lambda: ui.record.answer == "Billing > Double charge")
    ui.settle()
    follow(ui)
    assert ui.window.page_id == "log"
    ui.click("Back to the tour")
    assert "6 OF 6" in hint(ui)
    follow(ui)
    ui.dialog().ok.click()
    ui.choose_file(tmp_path / "tour.png")
    assert (tmp_path / "tour.png").exists() and "That is the tour" in hint(ui)
    assert ui.record.usage.calls == 0


def test_running_to_the_end_first_still_names_the_team_to_give_up(ui):
    ui.press("F5")
    assert "Click Delivery, then press Backtrack" in hint(ui)


def test_following_the_hints_solves_it_after_any_three_gestures(log):
    def weigh(share):
        def change(session):
            settings = session.graph.settings
            rubric = settings.rubric.with_share("subject line", share)
            session.configure(settings.changed(rubric=rubric))

        return change

    def on_the_named(act):
        def move(session):
            words = find_hint(session.record, ()).text
            act(session, next(t.id for t in session.graph if words.startswith(t.title)))

        return move

    def step(session):
        session.step(Control())

    moves = {
        "Step": step,
        "Backtrack": on_the_named(Session.backtrack),
        "": on_the_named(lambda session, thought: session.revive([thought])),
        "subject line slider": weigh(0.2),
    }
    for gestures in product((step, lambda s: s.backtrack(None), weigh(0.2), weigh(1)), repeat=3):
        session = Session.create(log, tour_problem())
        for gesture in gestures:
            with suppress(InputError):
                gesture(session)
        for _ in range(10):
            if (target := find_hint(session.record, ()).target) != "Log":
                moves[target](session)
        assert (target, session.record.answer) == ("Log", "Billing > Double charge"), gestures


def test_scores_follow_the_tickets_own_words(log):
    session = Session.create(log, tour_problem())
    session.edit("root", replace(session.graph.root, text="I forgot my PASSWORD."))
    session.step(Control())
    assert [each.criteria["message"] for each in session.graph.thoughts[1:]] == [0, 0, 5]


def test_the_first_screen_has_few_controls_and_short_menus(ui):
    kinds = (QAbstractButton, QSlider)
    shown = [
        w for kind in kinds for w in ui.window.findChildren(kind) if w.visibleRegion().rectCount()
    ]
    assert len(shown) <= 15 and all(each.isEnabled() for each in shown)
    ui.create(demo_problem(5003))
    ui.press("F5")
    ui.select("sayac")
    for entry in ui.window.menuBar().actions():
        menu = entry.menu()
        assert menu.sizeHint().height() < 680 and menu.sizeHint().width() < 400, entry.text()


def test_the_three_ways_in_lead_somewhere(ui):
    ui.click("Make a decision")
    QTest.keyClicks(ui.dialog().focusWidget(), "Which?")
    ui.click("Start", ui.dialog())
    assert ui.record.problem == "Which?" and ui.window.focusWidget() is ui.grid
    ui.trigger("help.tour")
    ui.click("Debug a search")
    ui.click("Start", ui.dialog())
    ui.dialog(QFileDialog).reject()
    ui.click("Code tickets")
    assert ui.window.page_id == "tickets"


def test_the_start_panel_gives_way_to_other_sessions_and_help_brings_it_back(ui):
    docks = ui.window.search_page.docks

    def list_shown():
        return [name for name in ("start", "tickets") if not docks[name].isHidden()]

    assert list_shown() == ["start"]
    ui.create(demo_problem(5003))
    assert list_shown() == ["tickets"]
    ui.trigger("help.tour")
    assert list_shown() == ["start"] and "1 OF 6" in hint(ui)


def test_a_wrong_winner_gets_no_trophy_while_a_slider_is_held(ui):
    ui.press("Space", "Backspace", "Space")
    slider, canvas = ui.find("subject line slider"), ui.window.findChild(Canvas)

    def hold(percent):
        slider.setSliderDown(True)
        slider.setValue(percent)
        ui.settle()
        return canvas.marks.wrong and ui.graph[canvas.marks.wrong].title

    assert [hold(50), hold(20)] == ["Delivery fee", None]
    slider.setSliderDown(False)
    ui.settle()
    assert ui.record.diagnosis.kind == "solved" and hold(80) == "Delivery fee"
    slider.setSliderDown(False)
    ui.settle()
