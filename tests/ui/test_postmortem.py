import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.runs import store_run
from tests.trees import Family, Trees
from tot_gui.log.queries import Filter
from tot_gui.session.assessment import assessed
from tot_gui.ui.starting.opening import open_file


@pytest.fixture
def page(open_window, log):
    store_run(log, "narrow", 6, keep=1)
    store_run(log, "usual", 24)
    ui = open_window(log)
    ui.trigger("page.postmortem")
    return ui, ui.window.page("postmortem")


def listed(ui):
    ui.settle()
    assert ui.window.page_id == "log"
    found = sorted(
        each.id for each in ui.workspace.log.sessions(ui.window.page("log").filters.where)
    )
    ui.trigger("page.postmortem")
    return found


def test_each_kind_of_figure_opens_its_sessions(page, log):
    ui, shown = page
    pruned = sorted(each.id for each in log.sessions(Filter(batch=2, diagnosis="pruned")))
    ui.click(f"{len(pruned)} pruned")
    assert listed(ui) == pruned

    lost = shown.table.visualItemRect(shown.table.item(0, 5)).center()
    QTest.mouseClick(shown.table.viewport(), Qt.MouseButton.LeftButton, pos=lost)
    assert listed(ui) == pruned

    view, keep_3 = ui.find("Plot: Right answers held, of those offered"), shown.plots.dots[2]
    place = view.mapFromScene(keep_3.scenePos())
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert listed(ui) == sorted(set(range(7, 31)).difference(pruned))


def test_a_slider_and_another_run_reach_the_report(page, tmp_path):
    ui, shown = page
    assert "Move a slider" in ui.text() and "back on track" not in ui.text()
    QTest.keyClick(ui.find("What if: Keep at level 1"), Qt.Key.Key_End)
    QTest.keyClick(ui.find("Run to compare with"), Qt.Key.Key_Down)
    ui.settle()
    saved = len(shown.found.diagnoses["pruned"])
    assert f"{saved} back on track" in ui.text() and "is unknown" in ui.text()
    assert "Broke: 0" in ui.text() and "With no partner: 18" in ui.text()
    ui.click("Export report…")
    ui.choose_file(tmp_path / "run.html")
    report = (tmp_path / "run.html").read_text(encoding="utf-8")
    assert "What if: keep 12/3" in report and "Against narrow" in report


def test_the_sliders_preview_one_imported_session_and_its_cuts_hold(page, log):
    ui, shown = page
    ui.window.open_session(shown.found.diagnoses["pruned"][0])
    ui.settle()
    before = ui.record.diagnosis
    slider = ui.find("keep slider")
    slider.setSliderDown(True)
    slider.setValue(7)
    ui.settle()
    assert ui.workspace.shown[before.thought].cut is None
    assert "where the answer was lost" in ui.text()
    slider.setSliderDown(False)
    ui.settle()
    assert ui.graph[before.thought].cut and ui.graph.settings.keep == 8
    assert assessed(log.load(ui.record.id)).diagnosis.remedy == before.remedy


def test_recommended_weights_have_their_figures_behind_a_button(open_window, log):
    Trees(Family((7, 7), criteria=(1, 0)), 100, 0).store(log, "weighed")
    ui = open_window(log)
    ui.trigger("page.postmortem")
    assert "“c2” tells nothing" in ui.text() and "Weight of c1" not in ui.text()
    ui.click("Figures")
    assert "Weight of c1" in ui.text() and "Solved, of 100" in ui.text()
    ui.click("Show in What if")
    assert ui.find("What if: c1").value() >= 90


def test_one_button_after_the_import_and_one_more_for_the_bench(open_window, log, data):
    ui = open_window(log)
    open_file(ui.window, next((data / "traces").glob("princeton/gpt-4_0.7*")))
    ui.settle()
    ui.click("Post-mortem", ui.window.banner)
    keep = ui.window.page("postmortem").found.recommendation.change.keep
    assert "35 solved" in ui.text() and "0.721" in ui.text()
    ui.click("Try it…")
    ui.find("Problems", ui.dialog()).setValue(2)
    ui.click("Run", ui.dialog())
    results = ui.window.page("bench").shelf.results
    assert [row.arrangement.name for row in results.rows] == ["keep 5", f"keep {keep}"]
    assert results.experiment.is_complete and results.design.is_simulated
    ui.trigger("page.postmortem")
    QTest.keyClick(ui.find("Run to compare with"), Qt.Key.Key_Down)
    ui.settle()
    assert "A simulated model ran" in ui.text() and "Calls" not in ui.text()
