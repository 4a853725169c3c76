import re
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.search.helpers import cuts
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.thoughts.winner import tip
from tot_gui.ui.entry_list import EntryList
from tot_gui.ui.panels.tickets import TicketRow, list_tickets


def drag(slider, fraction):
    """Take hold of the handle and move it, without letting go."""
    span = slider.width() - 14
    start = QPoint(7 + span * slider.value() // slider.maximum(), slider.height() // 2)
    end = QPoint(7 + round(span * fraction), start.y())
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(slider, end)
    return lambda: QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=end)


def test_space_three_times_codes_the_ticket_wrongly_and_backtracking_repairs_it(ui, log):
    ui.press("Space", "Space", "Space")
    assert ui.record.answer == "abonelik kayit birinci"
    ui.select("abonelik")
    ui.press("Backspace")
    reason = ui.find("Why it is a dead end", ui.window.banner)
    reason.setFocus()
    QTest.keyClicks(reason, "a red herring")
    ui.press("Return", "Space", "Space")
    assert ui.record.answer == "sayac endeks birinci"
    stored = log.load(ui.record.id)
    assert stored.graph == ui.graph
    assert list(stored.annotations.dead_end_reasons.values()) == ["a red herring"]


def test_dragging_a_weight_previews_and_letting_go_is_one_event(ui):
    ui.press("F5")
    events = len(ui.record.history.events)
    let_go = drag(ui.find("misleading slider"), 0.1)
    ui.settle()
    assert "A would be cut. B would come back." in ui.text()
    assert len(ui.record.history.events) == events
    let_go()
    ui.settle()
    assert (len(ui.record.history.events), ui.workspace.preview) == (events + 1, None)
    ui.press("Space", "Space")
    assert ui.record.answer == "sayac endeks birinci"


def test_the_lead_changes_at_the_weight_that_the_panel_names(ui, qtbot):
    ui.press("Space")
    qtbot.waitUntil(lambda: "“meter” takes the lead" in ui.text())
    name, percent = re.search(r"With (\w+) at (\d+)%", ui.text()).groups()
    ui.find(f"{name} slider").setValue(int(percent))
    qtbot.waitUntil(lambda: tip(ui.graph).gloss == "meter")
    ui.settle()
    for each, share in ui.graph.settings.rubric.shares.items():
        assert ui.find(f"{each} slider").value() == round(100 * share)


@pytest.mark.parametrize(
    ("slider", "fraction", "expected"),
    [("keep slider", 1, {}), ("threshold slider", 0.5, {"abonelik", "sayac"})],
)
def test_keep_and_threshold_decide_the_cuts_again(ui, slider, fraction, expected):
    ui.press("Space")
    drag(ui.find(slider), fraction)()
    ui.settle()
    assert set(cuts(ui)) == set(expected)


def test_a_preset_pins_half_of_the_weight(ui):
    ui.find("Preset").setFocus()
    ui.press("Down")
    assert ui.graph.settings.rubric.shares["area"] == pytest.approx(0.5)
    assert ui.find("Preset").currentText() == "area"


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("abonelik", "Delete"),
        ("sayac", "R"),
        ("abonelik", "Return"),
        ("root", "Return"),
        ("sayac", "W"),
    ],
)
def test_each_gesture_is_undone_and_redone(ui, name, key):
    ui.press("Space")
    before = ui.graph
    ui.select(name)
    ui.press(key)
    after = ui.graph
    assert after != before
    ui.press("Ctrl+Z")
    assert ui.graph == before
    ui.press("Ctrl+Shift+Z")
    assert ui.graph == after


def test_the_strategy_changes_between_steps(ui):
    ui.list_menu(ui.find("Strategy").menu())["Breadth-first"].trigger()
    ui.press("F5")
    assert (ui.graph.settings.strategy, ui.record.answer) == ("bfs", "sayac endeks birinci")


def test_the_models_pick_is_chosen_in_the_settings(ui):
    ui.trigger("search.settings")
    QTest.keyClick(ui.find("Select survivors", ui.dialog()), Qt.Key.Key_Down)
    ui.click("Apply")
    ui.press("F5")
    assert (ui.record.answer, ui.record.usage.tokens) == ("sayac endeks birinci", 817)


def test_the_settings_change_only_what_was_touched(ui):
    ui.workspace.configure(temperature=0.12345, seed=2**40, keep_half=True)
    ui.settle()
    before = ui.graph.settings
    ui.trigger("search.settings")
    ui.find("Seed", ui.dialog()).setText("many")
    ui.click("Apply")
    assert "must be a whole number" in ui.dialog().error.text()
    ui.find("Seed", ui.dialog()).setText(str(2**41))
    ui.click("Apply")
    assert ui.graph.settings == before.changed(seed=2**41)
    ui.trigger("search.settings")
    ui.find("Temperature", ui.dialog()).stepBy(-9)
    ui.click("Apply")
    assert ui.graph.settings.temperature is None


def test_a_bad_score_keeps_the_edit_dialog_open_with_the_cause(ui):
    ui.press("Space")
    ui.select("sayac")
    ui.press("F2")
    field = ui.find("symptom", ui.dialog())
    field.setText("lots")
    ui.click("Save")
    assert "“lots” is not a score" in ui.text(ui.dialog())
    field.setText("8/10")
    ui.click("Save")
    assert cuts(ui) == {"abonelik": "beam"}


def test_the_inspector_shows_the_verdict_the_evidence_and_each_call(ui):
    ui.press("Space")
    ui.select("sayac")
    assert "better scores took all the slots" in ui.text()
    assert "olcum (measurement) points to sayac" in ui.text()
    ui.click("Call 3")
    assert ui.find("Prompt").toPlainText().startswith("Cozum yolunu")
    assert ui.find("Reply").toPlainText() == "sayac"


def test_a_note_being_typed_survives_closing_the_window(ui, log):
    ui.workspace.select(["root"])
    ui.settle()
    note = ui.find("Note")
    note.setFocus()
    QTest.keyClicks(note, "ask a human <b>")
    ui.window.close()
    assert log.load(ui.record.id).annotations.notes == {"root": "ask a human <b>"}


def test_a_click_on_a_ticket_starts_it_and_a_later_one_reopens_it(ui):
    def click_ticket(at):
        tickets = ui.window.search_page.docks["tickets"].findChild(EntryList)
        centre = tickets.visualRect(tickets.model().index(at)).center()
        QTest.mouseClick(tickets.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        ui.settle()

    ui.press("Space")
    first = ui.record.id
    click_ticket(0)
    assert ui.record.title == "Demo ticket 5001"
    click_ticket(2)
    assert (ui.record.id, len(ui.graph)) == (first, 3)


def test_the_palette_runs_a_command_by_part_of_its_name(ui):
    ui.press("Ctrl+K")
    query = ui.dialog().query
    QTest.keyClicks(query, "run")
    QTest.keyClick(query, Qt.Key.Key_Return)
    ui.settle()
    assert ui.record.status == "finished"


def test_no_two_actions_on_the_search_page_share_a_key(ui):
    # The other pages have keys of their own, which work only there.
    elsewhere = ("tickets.", "bench.")
    actions = [action for action, _ in ui.window.commands if not action.id.startswith(elsewhere)]
    counts = Counter(key for action in actions for key in action.keys)
    assert [key for key, count in counts.items() if count > 1] == []


def test_tab_leads_from_the_canvas_to_the_reason_for_a_backtrack(ui):
    ui.press("Space", "Backspace", "Tab")
    QTest.keyClicks(ui.window.focusWidget(), "Only how it was reported")
    ui.press("Return", "Space")
    assert list(ui.record.annotations.dead_end_reasons.values()) == ["Only how it was reported"]
    assert ui.graph.is_expanded(ui.graph.find("sayac"))


def test_a_drag_from_anywhere_on_a_slider_is_one_event_and_a_touch_is_none(ui):
    ui.press("F5")
    slider, events = ui.find("misleading slider"), len(ui.record.history.events)
    left, middle = Qt.MouseButton.LeftButton, slider.height() // 2
    handle = QPoint(7 + (slider.width() - 14) * slider.value() // 100, middle)
    QTest.mouseClick(slider, left, pos=handle)
    QTest.mousePress(slider, left, pos=QPoint(slider.width() - 2, middle))
    assert slider.value() == 100
    QTest.mouseMove(slider, QPoint(0, middle))
    QTest.mouseRelease(slider, left, pos=QPoint(0, middle))
    ui.settle()
    assert len(ui.record.history.events) == events + 1
    assert ui.graph.settings.rubric.shares["misleading"] == 0


def test_ctrl_enter_ends_a_dialog_whose_text_takes_enter(ui):
    ui.press("Space")
    ui.select("abonelik")
    ui.press("F2")
    ui.qtbot.waitUntil(ui.dialog().isActiveWindow)
    QTest.keyClicks(ui.dialog().text, "not ")
    ui.press("Ctrl+Return")
    assert ui.graph.find("A").text == "not abonelik"


def test_a_listed_ticket_that_has_a_session_reopens_it(ui):
    first = ui.record.id
    ui.create(demo_problem(5001))
    rows = [TicketRow("7", "Mine", lambda _: demo_problem(5002), session=first)]
    list_tickets(ui.window, "mine.csv", rows).open_ticket(0)
    ui.settle()
    assert ui.record.id == first
