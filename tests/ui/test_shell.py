from PySide6.QtWidgets import QApplication


def test_an_unexpected_error_can_be_copied_and_the_session_goes_on(ui):
    ui.workspace.do(lambda session, _: 1 / 0)
    ui.settle()
    assert "ZeroDivisionError" in ui.banner
    ui.click("Copy report")
    assert "Traceback" in QApplication.clipboard().text()
    ui.unexpected.clear()
    ui.workspace.run()
    ui.settle()
    assert ui.record.status == "finished"
