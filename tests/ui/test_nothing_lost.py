import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.advisor import advisor, is_proposing, problem_on
from tests.log.helpers import typed
from tests.loopback import Loopback


@pytest.fixture
def gate():
    opened = threading.Event()
    yield opened
    opened.set()


def test_a_dialog_acts_on_the_session_that_opened_it(ui, log):
    first, second = (typed(log, name, f"{name} option").id for name in ("First", "Second"))
    ui.workspace.open(first)
    ui.settle()
    ui.select("First option")
    ui.trigger("thought.edit")
    ui.workspace.open(second)
    ui.settle()
    QTest.keyClicks(ui.dialog().text, "My ")
    ui.click("Save")
    ui.qtbot.waitUntil(lambda: not ui.workspace.working, timeout=60_000)
    texts = [log.load(each).graph.thoughts[1].text for each in (first, second)]
    assert (texts, ui.record.id) == (["My First option", "Second option"], second)


def test_a_run_goes_on_behind_another_session_and_the_list_shows_it(ui, log, gate):
    answer = advisor()
    with Loopback(lambda *asked: gate.wait(60) and answer(*asked)) as server:
        ui.create(problem_on(server, depth=2))
        slow = ui.record.id
        ui.workspace.run()
        ui.workspace.open(1)
        ui.press("Space")
        assert (ui.record.id, len(ui.graph) > 1) == (1, True)
        rows = ui.find("Sessions").model()
        ui.qtbot.waitUntil(lambda: rows.row_of(slow) is not None)
        assert rows.result(rows.rows[rows.row_of(slow)]) == "Working…"
        ui.workspace.open(slow)
        ui.qtbot.waitUntil(lambda: ui.record.id == slow)
        assert ui.workspace.is_running
        ui.workspace.open(1)
        ui.qtbot.waitUntil(lambda: ui.record.id == 1)
        gate.set()
        ui.qtbot.waitUntil(lambda: not ui.workspace.working, timeout=60_000)
    assert (log.sessions(limit=1)[0].status, ui.record.id) == ("finished", 1)


def test_failed_scoring_at_the_last_level_offers_to_try_again(ui, gate):
    answer = advisor()

    def respond(prompt):
        return answer(prompt) if gate.is_set() or is_proposing(prompt) else "I would rather not."

    with Loopback(respond) as server:
        ui.create(problem_on(server, depth=1))
        ui.press("Space")
        assert "No winner yet" in ui.text(ui.find("Result"))
        assert not ui.banner
        gate.set()
        ui.click("Try again", ui.find("Result"))
    assert ui.record.status == "finished"


def test_a_share_typed_in_a_fork_is_the_share_it_gets(ui):
    ui.trigger("session.fork")
    first, second, *_ = ui.graph.settings.rubric.names
    ui.find(f"Weight of {first}", ui.dialog()).setValue(40)
    ui.find(f"Weight of {second}", ui.dialog()).setValue(55)
    ui.click("Fork", ui.dialog())
    shares = ui.graph.settings.rubric.shares
    assert (shares[first], shares[second]) == pytest.approx((0.4, 0.55))


def test_space_steps_after_keep_is_raised(ui):
    ui.find("keep slider").setFocus()
    ui.press("Up", "Space")
    ui.qtbot.waitUntil(lambda: ui.graph.settings.keep == 2)
    assert len(ui.graph) > 1


def test_typing_goes_to_the_first_field_of_a_dialog(ui):
    ui.trigger("diagnosis.name")
    ui.qtbot.waitUntil(ui.dialog().isActiveWindow)
    assert QApplication.focusWidget() is ui.dialog().answer


def test_a_reason_for_a_score_and_the_outcome_are_there_on_reopening(ui, log):
    session = typed(log, "Which?", "Rent")
    session.annotate(outcome="partly", lesson="Ask sooner")
    ui.workspace.open(session.id)
    ui.settle()
    ui.select("Rent")
    ui.trigger("thought.edit")
    ui.find("Your reason for overall").setText("Two quotes agree")
    ui.click("Save")
    for each in (1, session.id):
        ui.workspace.open(each)
        ui.settle()
    assert "Outcome: partly worked\nLesson: Ask sooner" in ui.text()
    assert "You: Two quotes agree" in ui.text()


def test_a_note_being_typed_stays_with_its_session(ui, log):
    other = typed(log, "Other").id
    ui.workspace.select(["root"])
    ui.qtbot.waitUntil(lambda: ui.find("Note").isVisible())
    QTest.keyClicks(ui.find("Note"), "Mine")
    ui.workspace.open(other)
    ui.settle()
    ui.qtbot.waitUntil(lambda: not ui.workspace.working)
    assert [log.load(each).annotations.notes for each in (1, other)] == [{"root": "Mine"}, {}]


def test_text_typed_into_a_thought_that_is_then_undone_is_handed_back(ui):
    ui.press("Space")
    ui.select("sayac")
    QTest.keyClicks(ui.find("Thought text"), "Okonkwo")
    ui.trigger("edit.undo")
    ui.qtbot.waitUntil(lambda: "has been undone" in ui.banner)
    assert "Okonkwo" in ui.banner and len(ui.graph) == 1
