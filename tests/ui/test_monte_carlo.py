from PySide6.QtTest import QTest

from tot_gui.drawing.faces import face_of
from tot_gui.search.monte_carlo.uct import last_iteration
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.log.track import Track


def test_the_screen_says_why_an_iteration_went_where_it_did(ui):
    ui.create(demo_problem(5003))
    ui.workspace.configure(strategy="mcts")
    ui.settle()
    ui.trigger("search.settings")
    ui.find("Iterations", ui.dialog()).setValue(6)
    ui.click("Apply", ui.dialog())
    ui.press("Space", "Space", "Space")
    best = last_iteration(ui.graph).bids[0][0]
    said = ui.text()
    assert f"Iteration 3 took {ui.graph.label(ui.graph[best.id])}" in said
    assert f"{best.value:.3f}\n{best.exploration:.3f}\n{best.total:.3f}" in said
    assert ui.find("Iteration").toolTip().count("3 of 6") == 1
    canvas = ui.window.findChild(Canvas)
    assert face_of(canvas.drawn.standings, 0, canvas.marks).visits.startswith("3 visits · value")
    ui.press("Ctrl+Z")
    assert "Iteration 2 took" in ui.text()


def test_keep_is_typed_by_level(ui):
    ui.create(demo_problem(5003))
    ui.trigger("search.settings")
    keep = ui.find("Keep", ui.dialog())
    keep.setFocus()
    keep.selectAll()
    QTest.keyClicks(keep, "8/x2/1")
    ui.click("Apply", ui.dialog())
    ui.press("Space")
    assert ui.graph.settings.keep_text == "8/2/1"
    assert len(ui.graph) > 1


def test_a_small_window_cuts_neither_the_phases_nor_the_timelines_names(ui):
    ui.window.resize(1100, 680)
    ui.workspace.configure(strategy="mcts", branches=4)
    ui.settle()
    ui.press(*["Space"] * 6)
    for phase in map(ui.find, ("Iteration", "Select", "Expand", "Back up")):
        assert phase.width() >= phase.sizeHint().width()
    names = list(ui.window.findChild(Track)._names().values())
    assert len(set(names)) == len(names)
