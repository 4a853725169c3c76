import json

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit

from tests.loopback import Fail, Loopback
from tests.puzzling import alive, solve
from tot_gui.tasks.problem.starting import example_problem
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.ui.operations.plan_strip import PlanStrip
from tot_gui.ui.puzzles import PLACE_IN_NEW
from tot_gui.ui.starting.new_dialog import NewDialog


@pytest.fixture
def api(ui):
    ui.create(example_problem("slow-api"))
    ui.press("Space")
    return ui


def new_task(ui, name=None):
    dialog = NewDialog(ui.window, PLACE_IN_NEW)
    dialog.open()
    if name:
        dialog.page.task.setCurrentIndex(dialog.page.task.findData(name))
    ui.settle()
    return dialog


def type_result(ui, text):
    dialog = ui.dialog()
    dialog.use(1)
    dialog.text.setPlainText(text)
    return dialog


def test_sixty_four_numbers_are_stepped_as_four_parts_that_merge_and_refine(ui):
    dialog = new_task(ui)
    assert "64 numbers. Expect about" in ui.text(dialog)
    ui.click("Start", dialog)
    strip = ui.window.findChild(PlanStrip)
    for stage in ("Split", "Sort parts", "Merge pairs", "Merge halves", "Refine"):
        assert f"▶ {stage}" in ui.text(strip)
        ui.press("Space")
    ui.press("F5")
    assert "✓ Refine" in ui.text(strip)
    assert json.loads(ui.record.answer) == sorted(json.loads(ui.record.problem))


def test_m_and_enter_merge_two_options_into_the_winner(api):
    api.select("B", "C")
    api.press("M")
    assert api.dialog().windowTitle() == "Merge B and C"
    api.click("Merge", api.dialog())
    assert api.workspace.selected == [api.record.winner]
    assert (len(api.record.winner.parents), api.graph.score(api.record.winner)) == (2, 9)
    api.press("Ctrl+Z")
    assert api.record.answer == "Write better queries"


def test_with_too_few_selected_m_offers_the_surviving_siblings_or_says_what_is_needed(api):
    api.press("M")
    assert api.dialog().windowTitle() == "Merge B and C"
    api.click("Merge", api.dialog())
    api.press("M")
    assert "two or more" in api.banner


def test_a_typed_merge_keeps_its_form_open_until_the_scores_are_valid(api):
    api.select("B", "C")
    api.press("M")
    dialog = type_result(api, "<b>Both</b>")
    QTest.keyClicks(api.find("overall", dialog), "90")
    api.click("Merge", dialog)
    assert "from 0 to 10" in dialog.error.text()
    api.find("overall", dialog).setText("9")
    api.click("Merge", dialog)
    assert api.record.answer == "<b>Both</b>" and api.record.winner.by_user


def test_when_the_model_fails_the_result_can_be_typed_with_the_critique_kept(api):
    api.select("B")
    api.press("I")
    QTest.keyClicks(api.find("Critique", api.dialog()), "Which ones?")
    api.click("Refine", api.dialog())
    api.click("Type it instead…")
    api.dialog().text.setPlainText("Rewrite the five worst queries")
    api.click("Refine", api.dialog())
    (refined,) = api.workspace.selected
    assert (refined.operation, refined.remark) == ("refine", "Which ones?")
    assert "Critique: Which ones?" in api.text()


def test_a_typed_merge_with_no_scores_is_offered_to_the_model(api):
    api.select("B", "C")
    api.press("M")
    api.click("Merge", type_result(api, "Fix the five worst queries, then index for the new ones"))
    api.click("Let the model score it")
    assert api.graph.score(api.record.winner) == 9


def test_a_list_is_split_with_no_call(ui):
    ui.click("Start", new_task(ui))
    ui.press("S")
    ui.find("Parts", ui.dialog()).setValue(8)
    ui.click("Split", ui.dialog())
    assert (len(ui.graph), ui.record.usage.calls) == (9, 0)


def test_split_and_distill_by_typing(api):
    api.select("B")
    api.press("S")
    api.click("Split", type_result(api, "Reads\nWrites\n"))
    api.select("Reads", "Writes")
    api.press("Shift+M")
    api.click("Distill", type_result(api, "All traffic"))
    assert [each.operation for each in api.graph.thoughts[-3:]] == ["split", "split", "distill"]


def test_where_no_model_can_merge_only_typing_is_offered(ui):
    ui.press("Space")
    ui.select("A", "B")
    ui.press("M")
    dialog = ui.dialog()
    assert not dialog.ways.isVisible() and dialog.text.isVisible()
    assert "back into the search" in ui.text(dialog)


def test_a_failed_merge_is_retried_once_from_the_plan(ui, log):
    with Loopback(lambda prompt: Fail(400) if "Merge" in prompt else "[1]") as server:
        session = solve(log, "sort", "2 1", proposer=server.choice(), branches=1)
        ui.workspace.open(session.id)
        ui.settle()
        assert "✗ Merge pairs" in ui.text()
        server.script, asked = lambda prompt: "[1, 2]", len(server.received)
        ui.click("Retry the failed calls")
    assert (ui.record.answer, len(server.received) - asked) == ("[1, 2]", 2)


def test_the_form_takes_a_row_of_a_file_and_explains_bad_input(ui, tmp_path):
    (path := tmp_path / "lists.csv").write_text('Unsorted\n"[2, 1]"\n"[4, x]"\n"[6, 5]"\n')
    dialog = new_task(ui)
    ui.click("From files…", dialog)
    picker = ui.dialog(QFileDialog)
    picker.filesSelected.emit([str(path)])
    picker.close()
    ui.settle()
    ui.find("Row", dialog).setValue(2)
    ui.click("Start", dialog)
    assert "“x” is not a number" in dialog.error.text()
    ui.find("Row", dialog).setValue(3)
    ui.find("Recipe", dialog).setCurrentText("Chain")
    ui.click("Start", dialog)
    assert (ui.record.problem, ui.graph.settings.branches) == ("[6, 5]", 1)


def test_typed_input_survives_a_look_at_another_task(ui):
    page = new_task(ui).page
    page.text.selectAll()
    QTest.keyClicks(page.findChild(QPlainTextEdit), "9 8")
    for title in ("Set union", "Sorting"):
        page.task.setCurrentText(title)
    ui.settle()
    assert page.text.toPlainText() == "9 8"


def test_plugins_are_added_after_a_warning_and_then_offered(ui, documented_plugins):
    ui.trigger("file.plugins")
    listing = ui.dialog()
    for path in documented_plugins:
        ui.click("Add a Python file…", listing)
        ui.choose_file(path)
        assert "trust its author" in ui.text(ui.dialog())
        ui.click("Run and add", ui.dialog())
    assert "Adds: task ladder" in ui.text(listing)
    ui.click("Close", listing)
    assert "Newest first" in ui.list_menu(ui.find("Strategy").menu())

    dialog = new_task(ui, "ladder")
    dialog.page.text.setPlainText("cold warm")
    assert ModelChoice("word-list") in dialog.page.model._choices
    dialog.page.model.set_choice(ModelChoice("word-list"))
    ui.click("Start", dialog)
    ui.press("F5")
    assert ui.record.answer == "warm"


def test_a_graph_run_on_a_real_local_model(ui, ollama):
    """So small a model sorts badly: what must hold is that every stage is asked and checked."""
    dialog = new_task(ui)
    dialog.page.text.setPlainText("5 3 8 1 9 2 7 4")
    dialog.page.model.set_choice(ollama)
    ui.click("Start", dialog)
    ui.workspace.configure(branches=1, temperature=0.0)
    ui.press("F5")
    (merged,) = alive(ui, "merge halves")
    assert len(alive(ui, "split")) == 4 and len(merged.parents) == 2
    assert merged.verified == (json.loads(merged.text) == [1, 2, 3, 4, 5, 7, 8, 9])
    assert merged.verified or alive(ui, "refine")
    assert {call.model for call in ui.record.calls} == {ollama}
    assert all(call.reply.completion_tokens for call in ui.record.calls)
