import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabBar

from tests.evolving import evolution
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.shading import STEPS, shade
from tot_gui.files.exports.journal import journal_entry
from tot_gui.files.exports.plan import plan_report
from tot_gui.session.session import Session
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.exporting.dialog import ExportDialog
from tot_gui.ui.progress.plot import ProgressPlot
from tot_gui.ui.reading.pane import ReadingPane

SCORES = (0.2, 0.25, 0.3, 0.7, None, 0.6, 0.75, 0.5, 0.72)
ESSAY = "## {}\n\n**Bold** <b>raw</b> ![plan](plan.png) 4*5*6\n\n" + "More words. " * 70


def program(number):
    steps = "".join(f"    total += {step}\n" for step in range(30))
    return f"import math\n\ndef run(total):\n{steps}    return total * {number}\n"


def show(ui, thoughts):
    record = evolution(thoughts)
    ui.workspace.switch(lambda _: Session.from_snapshot(ui.workspace.log, record))
    for _ in range(3):  # the pane and the plot open, and then fill
        ui.settle()
    return ui.window.findChild(ReadingPane)


def lineage():
    return [
        Thought(
            program(at),
            f"p{at}",
            (f"p{at - 1}" if at else "root",),
            overall=score,
            failed=score is None,
            truth="on_track",
            visits=at,
            data={"metrics": {"seconds": at % 3}, "prompt": "Improve it.\nBe brief."},
        )
        for at, score in enumerate(SCORES)
    ]


@pytest.fixture
def pane(ui):
    return show(ui, lineage())


def test_the_biggest_gain_is_found_on_the_plot_and_read_as_a_diff(ui, pane):
    plot = ui.window.findChild(ProgressPlot)
    assert plot.series.values[plot.series.records].tolist() == [0.2, 0.25, 0.3, 0.7, 0.75]
    ui.click("Biggest gain")
    assert ui.workspace.selection == ("p3",)
    assert "+0.4 against A1.1 · 1 line added, 1 removed" in ui.text(pane)
    assert [(row.kind, row.text) for row in pane.view.code.rows if row.kind != "same"] == [
        ("gap", "30 lines unchanged"),
        ("removed", "    return total * 2"),
        ("added", "    return total * 3"),
    ]
    assert "The search ended on “return total * 6”" in ui.text()


def test_the_plot_follows_the_timeline_and_any_number_colours_the_cards(ui, pane):
    plot = ui.window.findChild(ProgressPlot)
    ui.workspace.show_moment(3)
    ui.settle()
    pixel = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(7, plot._heights[7])))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel)
    ui.settle()
    assert (ui.workspace.selection, ui.workspace.moment) == (("p6",), 8)

    choice = ui.find("Number to plot")
    names = list(map(choice.itemText, range(choice.count())))
    assert names == ["Score", "Visits", "metrics.seconds"]
    QTest.keyClick(choice, Qt.Key.Key_End)
    ui.settle()
    ui.find("Colour cards").click()
    canvas = ui.window.findChild(Canvas)
    assert canvas.marks.shading.values[1:5].tolist() == [0, 1, 2, 0]
    ui.trigger("view.progress")
    assert canvas.marks.shading is None


def test_a_pair_a_path_and_data(ui, pane):
    ui.select("p1", "p8")
    last_lines = [side.source.toPlainText().splitlines()[-1].strip() for side in pane.view.sides]
    assert last_lines == ["return total * 1", "return total * 8"]
    ui.select("p1")
    pane.show_view("Path")
    ui.click("Copy", pane)
    assert QApplication.clipboard().text() == "\n\n".join(["Make it fast", program(0), program(1)])
    pane.show_view("Data")
    tree = pane.view.data.tree
    assert tree.topLevelItem(0).child(0).text(0) == "seconds"
    tree.setCurrentItem(tree.topLevelItem(1))
    assert pane.view.data.value.toPlainText() == "Improve it.\nBe brief."
    inspector = ui.text(ui.window.search_page.docks["inspector"])
    assert "Id\np1\nIts checker says\non track\nVisits\n1\nseconds\n1" in inspector


def test_markdown_is_rendered_but_markup_stays_text(ui):
    pane = show(ui, [Thought(ESSAY.format("Cache"), parents=("root",), overall=0.5)])
    page = pane.view.page
    assert page.toPlainText().startswith("Cache\nBold <b>raw</b> [image: plan plan.png] 4*5*6")
    assert "<img" not in page.toHtml()
    ui.click("Source", pane)
    assert pane.view.source.toPlainText() == ESSAY.format("Cache")


def test_the_window_is_calm_for_short_thoughts_and_gets_its_panels_back(ui):
    page = ui.window.search_page
    docks = [page.docks[name] for name in ("tickets", "inspector", "weights")]

    def is_calm():
        plot = ui.window.findChild(ProgressPlot)
        return page.docks["reading"].isHidden() and not (plot and plot.isVisible())

    ui.press("Space")
    before = [dock.geometry().width() for dock in docks]
    assert is_calm()
    show(ui, lineage()).show_view("Side by side")
    ui.settle()
    assert not is_calm() and docks[2] in page.tabifiedDockWidgets(docks[1])
    ui.create(demo_problem(5004))
    ui.settle()
    assert is_calm() and not page.tabifiedDockWidgets(docks[1])
    assert [dock.geometry().width() for dock in docks] == pytest.approx(before, abs=3)
    ui.press("V")
    assert "Start · " in ui.text(ui.window.findChild(ReadingPane))
    ui.trigger("view.reset")
    ui.qtbot.wait(50)  # Qt drops old tab bars from its event loop
    bars = [bar for bar in page.findChildren(QTabBar) if bar.isVisible() and bar.parent() is page]
    assert is_calm() and [bar.tabText(0) for bar in bars] == ["Tickets"]


def test_a_small_window_still_has_a_canvas(ui, pane):
    page, canvas = ui.window.search_page, ui.window.findChild(Canvas)
    for size, has_left_panels in (((1100, 680), False), ((1366, 768), False), ((1600, 900), True)):
        ui.window.resize(*size)
        ui.qtbot.waitUntil(lambda shown=has_left_panels: page.docks["outline"].isHidden() != shown)
        ui.settle()
        assert canvas.width() >= 500 and canvas.height() >= 250


def test_the_result_is_not_squeezed_by_its_buttons(ui, pane):
    strip = ui.find("Result")
    strip.setFixedWidth(380)
    ui.settle()
    assert strip.headline.width() > 280


def test_a_new_theme_does_not_store_the_panes_layout(ui, pane, open_window, log):
    ui.trigger("theme.light")
    page = open_window(log).window.search_page
    assert not page.tabifiedDockWidgets(page.docks["inspector"])


def test_an_exported_image_is_coloured_as_the_canvas_is(ui, pane, tmp_path):
    ui.find("Colour cards").click()
    ui.press("Ctrl+E")
    dialog = ui.dialog(ExportDialog)
    ui.find("Format", dialog).setCurrentText("SVG")
    ui.click("Export…", dialog)
    ui.choose_file(tmp_path / "tree.svg")
    svg = (tmp_path / "tree.svg").read_text("utf-8")
    assert "Score, 0.20 to 0.75" in svg
    assert svg.count(shade(LIGHT, STEPS - 1)) > svg.count(shade(LIGHT, 2))  # only in the key


def test_write_ups_name_programs_by_title_and_keep_the_winners_lines():
    thoughts = [replace(each, text=each.text * 2) for each in lineage()]
    record = evolution(thoughts)
    for written in (plan_report(record), journal_entry(record)):
        assert "**return total \\* 6**" in written
        assert thoughts[6].text.strip() in written and "import math def" not in written
