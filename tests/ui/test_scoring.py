import pytest

from tests.asking import problem_for
from tests.loopback import Loopback
from tests.rescoring import favour, record_run
from tot_gui.providers.setup import Server, Setup, save_setup
from tot_gui.ui.models.picker import ModelPicker


@pytest.fixture
def server():
    with Loopback() as server:
        save_setup(Setup((Server("Stand-in", base_url=server.url, model="small"),)))
        yield server


def type_prompt(ui, text):
    editor = ui.find("Prompt text", ui.dialog())
    editor.selectAll()
    editor.insertPlainText(text)


def test_a_new_prompt_offers_to_redo_the_scores_at_a_stated_cost(ui, server):
    ui.create(problem_for(server.choice(), branches=3))
    ui.press("Space")
    ui.trigger("search.prompts")
    editor = ui.dialog().editor
    editor.list.highlight(editor._names.index("score"))
    type_prompt(ui, "Problem: {problem}\nIdea: {thought}")
    ui.click("Apply", ui.dialog())
    assert "3 scores came from an earlier prompt" in ui.text()

    server.script = favour(ui.graph.thoughts[2].text)
    server.received.clear()
    ui.click("Score again…")
    assert "about 3 calls" in ui.text(ui.dialog())
    assert not server.received
    ui.click("Score", ui.dialog())
    assert [ui.graph.score(each) for each in ui.graph.thoughts[1:]] == [2, 9, 2]
    assert "earlier prompt" not in ui.text()


def test_a_scorer_is_tried_on_a_sample_and_then_on_the_rest(open_window, log, server, qtbot):
    record_run(log, "old", [("Lost 1", 0.2, 0.8), ("Lost 2", 0.3, 0.4), ("Won", 0.9, 0.1)])
    server.script = favour("sound")
    ui = open_window(log)
    ui.trigger("page.postmortem")
    ui.click("Try a scorer…")
    type_prompt(ui, "Mind the facts. Problem: {problem}\nIdea: {thought}")
    ui.dialog().findChild(ModelPicker).set_choice(server.choice())
    ui.find("Sessions", ui.dialog()).setValue(2)
    assert not ui.dialog().ok.isEnabled()
    qtbot.waitUntil(ui.dialog().ok.isEnabled)
    assert "4 thoughts of 2 sessions go to small: about 4 calls" in ui.text(ui.dialog())
    ui.click("Score", ui.dialog())
    assert "Back on track, to an unknown end: 1" in ui.text()

    ui.click("Score the rest…")
    assert "2 thoughts of 3 sessions" in ui.text(ui.dialog())
    ui.click("Score", ui.dialog())
    assert "Back on track, to an unknown end: 2" in ui.text()
    assert "Score the rest…" not in ui.text()
    assert [each.startswith("Mind the facts") for each in server.prompts] == [True] * 6


def test_a_template_with_no_scoring_prompt_offers_none_to_edit(ui):
    ui.press("F5")
    ui.trigger("page.postmortem")
    ui.click("Try a scorer…")
    dialog = ui.dialog()
    assert "no such prompt" in ui.text(dialog) and not dialog.editor.text.isVisible()
    ui.find("Start from", dialog).setFocus()
    ui.press("End")
    assert dialog.editor.text.isVisible()
