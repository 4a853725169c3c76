import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import tot_gui
from tests.recorder.programs import waiting_program
from tot_gui.drawing import faces


def wait(ui, condition):
    ui.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)
    ui.settle()


def strip(ui):
    return ui.text(ui.find("Program"))


def follow(ui):
    wait(ui, lambda: "A program is recording" in ui.banner)
    ui.click("Follow it")


def test_a_recording_never_takes_the_canvas_unasked(ui):
    with tot_gui.record("Live") as search:
        wait(ui, lambda: "recording “Live”" in ui.banner)
        assert ui.record.id != search.id
        ui.click("Follow it")
        search.add("first", score=1)
        wait(ui, lambda: len(ui.workspace.shown) == 2)
        assert "The program is running" in strip(ui)
        with tot_gui.record("Second"):
            wait(ui, lambda: "recording “Second”" in ui.banner)
        assert ui.record.id == search.id
    wait(ui, lambda: ui.record.answer == "first")


def test_the_usual_keys_step_steer_and_stop_a_program(ui):
    with waiting_program() as program:
        follow(ui)
        assert "The program is waiting" in strip(ui)
        ui.press("Space")
        wait(ui, lambda: len(ui.graph) == 5 and ui.record.program.state == "paused")
        ui.select("a")
        ui.press("Delete", "Ctrl+Z", "Backspace", "Space")
        wait(ui, lambda: "ba" in ui.graph and ui.record.program.state == "paused")
        ui.press("Esc")
        ui.click("Stop it", ui.dialog())
        assert program.wait() == 0
    wait(ui, lambda: ui.record.answer == "ba")
    assert not ui.window.commands["search.step"].isEnabled()


def test_pause_and_run_reach_the_program(ui, log):
    with tot_gui.record("Live") as search:
        follow(ui)
        ui.press("F8")
        assert (log.load(search.id).program.requested, "will wait" in strip(ui)) == ("pause", True)
        ui.press("F5")
        assert not search.checkpoint().stop


def test_a_program_that_dies_or_fails_is_said_to(ui):
    with waiting_program() as program:
        follow(ui)
        program.kill()
        wait(ui, lambda: "The program was lost" in strip(ui))
    with pytest.raises(KeyError), tot_gui.record("Crash"):
        follow(ui)
        raise KeyError("<b>")
    wait(ui, lambda: "The program failed\nKeyError: '<b>'" in strip(ui))


def test_a_look_at_the_past_outlasts_the_programs_writes(ui):
    with tot_gui.record("Live") as search:
        search.add("first")
        follow(ui)
        ui.press("Alt+Left")
        search.add("second")
        wait(ui, lambda: len(ui.graph) == 3)
        assert (ui.workspace.moment, len(ui.workspace.shown)) == (1, 1)


def test_deleting_a_session_that_is_being_recorded_says_so_first(ui):
    with tot_gui.record("Live"):
        ui.press("Ctrl+L")
        ui.find("Sessions in the log").selectRow(0)
        ui.find("Sessions in the log").setFocus()
        ui.press("Delete")
        assert "A program is still recording session 2" in ui.text(ui.dialog())


def test_what_is_being_typed_or_picked_outlasts_the_programs_writes(ui):
    with tot_gui.record("Live", keep=4, weights=dict.fromkeys("abc", 1)) as search:
        follow(ui)

        def write(score):
            added = search.add("more", criteria=dict.fromkeys("abc", score), data={"n": 1})
            wait(ui, lambda: added in ui.graph)

        write(0.1)
        presets = ui.find("Preset")
        presets.showPopup()
        QTest.keyClick(presets.view(), Qt.Key.Key_Down)
        write(0.2)
        assert presets.view().currentIndex().row() == 1
        presets.hidePopup()

        leader, note = ui.graph.thoughts[-1].id, ui.find("Note")
        QTest.keyClicks(note, "Too ")
        write(0.9)
        QTest.keyClicks(note, "slow\r")
        wait(ui, lambda: ui.record.annotations.notes == {leader: "Too slow"})


def test_the_inspector_is_not_built_again_for_a_write_elsewhere(ui):
    with tot_gui.record("Live") as search:
        best = search.add("Best", score=1, data={"gpu": 1})
        follow(ui)
        wait(ui, lambda: "gpu" in ui.text())
        link = ui.find("Show its data")
        added = search.add("Worse", score=0)
        wait(ui, lambda: added in ui.graph)
        assert ui.find("Show its data") is link
        search.update(best, data={"cpu": 2})
        wait(ui, lambda: "cpu" in ui.text())


def test_nothing_looks_like_a_winner_once_the_program_has_failed(ui):
    def face():
        canvas = ui.find("Canvas")
        return faces.face_of(canvas.drawn.standings, 1, canvas.marks)

    with tot_gui.record("Live") as search:
        search.add("mine", id="mine", score=1)
        follow(ui)
        ui.workspace.do(lambda session, _: session.choose("mine"))
        wait(ui, lambda: face().caption == "ahead")
        search.close("Out of memory")
    wait(ui, lambda: "The program failed" in strip(ui))
    assert (face().state, face().caption, face().is_best) == (faces.OPEN, "", False)
    assert "Best so far" not in ui.text()


def test_an_edit_keeps_what_the_program_wrote_while_the_dialog_was_open(ui):
    with tot_gui.record("Live", weights={"a": 1, "b": 1}) as search:
        search.add("draft", id="it", criteria={"a": 1 / 3, "b": 0.1})
        follow(ui)
        ui.select("it")
        ui.press("F2")
        search.update("it", text="final", criteria={"a": 0.9, "b": 0.9})
        ui.find("b", ui.dialog()).setText("0.5")
        ui.click("Save")
        assert (search["it"].text, search["it"].criteria) == ("final", {"a": 0.9, "b": 0.5})
