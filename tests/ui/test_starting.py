from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tot_gui.log.store import Log
from tot_gui.ui.starting.first_session import show_first_session
from tot_gui.ui.starting.new_dialog import NewDialog


def paste(grid, text):
    QApplication.clipboard().setText(text)
    QTest.keyClick(grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)


def drop(ui, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(ui.window, QDragEnterEvent(QPointF(5, 5), *how))
    QApplication.sendEvent(ui.window, QDropEvent(QPointF(5, 5), *how))
    ui.settle()


def test_the_first_start_shows_the_demo_and_the_next_the_last_session(open_window, home):
    with Log(home / "fresh.db") as log:
        first = open_window(log)
        show_first_session(first.window)
        first.settle()
        assert (first.record.title, "Press Space" in first.banner) == ("Demo ticket 5003", True)
        first.press("Ctrl+L", "Ctrl+1")
        assert first.banner == ""
        first.press("Space")
        first.trigger("theme.dark")
        first.trigger("panel.weights")
        first.window.close()

        second = open_window(log)
        show_first_session(second.window)
        second.settle()
        assert (second.graph, second.banner) == (first.graph, "")
        assert second.window.commands["theme.dark"].isChecked()
        assert second.window.search_page.docks["weights"].isHidden()
        second.window.close()


def test_options_and_sub_options_are_typed_and_scored_with_no_model(ui):
    dialog = NewDialog(ui.window, place=30)
    dialog.open()
    ui.click("Start")
    assert "The problem is empty" in ui.text(dialog)
    QTest.keyClicks(dialog.page.question, "Where do we meet?")
    paste(dialog.page.grid, "Office\t9\t5\t10\t9\nSeaside\t6\t9\t3\t7")
    ui.click("Start")
    assert (ui.record.answer, ui.graph.score(ui.record.winner)) == ("Office", 8.0)

    ui.select("Seaside")
    ui.press("A")
    paste(ui.dialog().grid, "A day trip\t\t\t\t\t8,5")
    ui.click("Add", ui.dialog())
    assert [each.text for each in ui.graph.path(ui.record.winner)[1:]] == ["Seaside", "A day trip"]


def test_every_example_starts_and_runs_offline(ui):
    for at in range(len(ui.window.hooks.examples)):
        before = ui.record.id
        ui.trigger("file.new")
        ui.dialog().page.list.highlight(at)
        ui.click("Start")
        assert ui.record.id != before
        ui.workspace.run()
        ui.settle()
        assert ui.record.status == "finished", (ui.record.title, ui.banner)


def test_a_dropped_table_of_options_is_ranked_and_remembered(ui, tmp_path):
    path = tmp_path / "cars.csv"
    path.write_text("car;price;comfort\nSmall;9;4\nLarge;3,5;8\n")
    drop(ui, path)
    assert ui.record.answer == "Small"
    recent = ui.window.commands["file.recent"].menu()
    recent.aboutToShow.emit()
    assert [each.text() for each in recent.actions()] == [str(path)]


def test_a_file_of_no_known_kind_is_named_and_the_session_stays(ui, tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00")
    before = ui.record
    ui.trigger("file.open")
    ui.choose_file(path)
    assert "photo.png" in ui.banner
    assert ui.record is before
