from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from tests import traces
from tests.deciding import PLANS, VENDORS, decide
from tests.desks import searched, shop
from tests.traces import write
from tot_gui.ui.traces.result_strip import ResultStrip


def strip(ui):
    return ui.text(ui.window.findChild(ResultStrip))


def open_trace(ui, path):
    ui.press("Ctrl+O")
    ui.choose_file(path)


def test_the_published_log_opens_on_the_branch_that_a_tie_threw_away(ui, data):
    open_trace(ui, next(data.glob("traces/princeton/gpt-4_0.7*")))
    assert "Imported 50 sessions: 35 solved, 7 pruned, 7 never proposed, 1 lost" in ui.banner
    assert ui.record.title == "Puzzle 914: 1 5 10 11"
    assert [each.text for each in ui.workspace.selected] == ["10 / 5 = 2 (left: 1 2 11)"]
    ui.click("What would have saved it")
    assert "keep 6 instead of 5" in strip(ui)
    ui.click("List them")
    assert ui.window.page_id != "search"


def test_a_dropped_trace_is_repaired_in_one_click(ui, tmp_path):
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(write(tmp_path, traces.breadth_first(), "run.log"))])
    rest = (Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    QApplication.sendEvent(ui.window, QDragEnterEvent(QPointF(9, 9), *rest))
    QApplication.sendEvent(ui.window, QDropEvent(QPointF(9, 9), *rest))
    ui.settle()
    assert "tied at the cut-off" in strip(ui)
    ui.click("Revive and go on")
    assert strip(ui).startswith("Solved")
    assert "simulated" in strip(ui)
    assert "simulator" in ui.banner


def test_a_cut_off_file_is_refused_and_the_session_stays(ui, tmp_path):
    open_trace(ui, write(tmp_path, '{"thoughts": [{"id"'))
    assert "cut off at line 1" in ui.banner
    assert [each.id for each in ui.workspace.log.sessions()] == [ui.record.id]


def test_the_strip_appears_at_the_end_and_leaves_the_selection_alone(ui):
    assert strip(ui) == ""
    ui.press("F5")
    assert "It was outscored, with 2.08. The search ended on" in strip(ui)
    assert "keep 2 instead of 1" not in strip(ui)
    ui.click("What would have saved it")
    assert "keep 2 instead of 1" in strip(ui)
    assert ui.workspace.selection == ()
    ui.press("D")
    assert [each.text for each in ui.workspace.selected] == ["sayac"]
    ui.press("Ctrl+Z")
    assert strip(ui) == ""


def test_naming_the_right_answer_gives_a_diagnosis_and_a_repair(ui, tmp_path):
    open_trace(ui, write(tmp_path, traces.awkward()))
    assert strip(ui).startswith("Winner: merged")
    ui.click("Expected another?")
    QTest.keyClicks(ui.find("Right answer"), traces.AWKWARD[2])
    ui.dialog().ok.click()
    ui.settle()
    assert "Lost at the last pick: C “<script>" in strip(ui)
    ui.press("Shift+R")
    assert strip(ui).startswith("Solved: <script>")


def test_the_export_dialog_previews_copies_and_saves(ui, tmp_path):
    ui.press("F5", "Ctrl+Shift+E")
    dialog = ui.dialog()
    QTest.keyClick(dialog.kinds, Qt.Key.Key_Down)
    ui.settle()
    assert "Risks" in dialog.page.preview.toPlainText()
    assert "<table" in dialog.page.preview.toHtml()
    QTest.keyClick(dialog.kinds, Qt.Key.Key_End)
    ui.settle()
    ui.click("Copy", dialog)
    assert QApplication.clipboard().text().startswith("flowchart LR")
    ui.press("Ctrl+Shift+E")
    ui.dialog().kinds.highlight(2)
    ui.click("Export…", ui.dialog())
    ui.choose_file(tmp_path / "plan.md")
    assert {each.name for each in tmp_path.glob("plan*")} == {"plan.md", "plan-tree.png"}


def test_the_brief_is_previewed_copied_as_rich_text_and_saved_as_a_pdf(ui, log, tmp_path):
    ui.workspace.open(decide(log, VENDORS, below=PLANS).id)
    ui.settle()
    ui.trigger("export.plan")
    assert ui.dialog().page.preview.toHtml().count("<img") == 1
    ui.click("Copy", ui.dialog())
    copied = QApplication.clipboard().mimeData()
    assert "Decision: Maple Support › Yearly contract" in copied.text()
    assert "<table" in copied.html() and 'src="data:image/png' in copied.html()
    assert copied.formats() == ["text/plain", "text/html"]
    ui.trigger("export.plan")
    ui.click("Export…", ui.dialog())
    assert ui.dialog().selectedFiles()[0].endswith("-brief.pdf")
    ui.choose_file(tmp_path / "brief.pdf")
    assert [each.read_bytes()[:4] for each in tmp_path.glob("brief*")] == [b"%PDF"]


def test_the_example_tickets_are_exported_only_when_ticked(ui, log, tmp_path):
    desk, path = shop(), tmp_path / "a.json"
    ui.workspace.open(searched(log, desk, "My parcel is late").id)
    ui.settle()
    for is_ticked in (True, False):
        ui.press("Ctrl+Shift+E")
        dialog = ui.dialog()
        box = dialog.page.findChild(QCheckBox)
        assert not box.isVisible()
        dialog.kinds.highlight(5)
        assert box.isVisible() and not box.isChecked()
        box.setChecked(is_ticked)
        ui.click("Export…", dialog)
        ui.choose_file(path)
        assert (desk.examples[0].text in path.read_text("utf-8")) == is_ticked


def test_the_journal_is_remembered_and_a_failed_write_is_reported(ui, tmp_path):
    def add_to_journal():
        ui.press("Ctrl+E")
        ui.dialog().kinds.highlight(3)
        ui.click("Export…", ui.dialog())

    add_to_journal()
    ui.choose_file(tmp_path / "gone" / "team.md")
    assert "cannot be written" in ui.banner
    add_to_journal()
    ui.choose_file(tmp_path / "team.md")
    add_to_journal()
    assert ui.dialog().selectedFiles() == [str(tmp_path / "team.md")]


def test_sampling_more_where_nothing_right_was_proposed(ui, tmp_path):
    log = traces.breadth_first()
    first = log[0]["steps"][0]
    del first["new_ys"][1], first["values"][1]
    open_trace(ui, write(tmp_path, log))
    assert strip(ui).startswith("Never proposed at level 1")
    ui.click("Sample more there")
    assert strip(ui).startswith("Solved")
