"""Works the window as a person would, waiting for it to settle after each gesture."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QWidget

from tot_gui.errors import TotError


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.workspace = window.workspace
        self.unexpected = []
        self.workspace.failed.connect(self._note_failure)

    @property
    def record(self):
        return self.workspace.record

    @property
    def graph(self):
        return self.workspace.record.graph

    @property
    def banner(self):
        banner = self.window.banner
        return banner.message.text() if banner.isVisible() else ""

    @property
    def grid(self):
        return self.find("Options and their scores")

    def paste(self, text):
        QApplication.clipboard().setText(text)
        QTest.keyClick(self.grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.settle()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        how = Qt.DropAction.CopyAction, data, *keys
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(400, 300), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 300), *how))
        self.settle()

    def settle(self, timeout=120_000):
        workspace = self.workspace
        QApplication.processEvents()
        self.qtbot.waitUntil(
            lambda: not (workspace.is_busy or workspace.jobs.is_busy), timeout=timeout
        )
        QApplication.processEvents()

    def create(self, problem):
        self.workspace.create(problem)
        self.settle()

    def press(self, *shortcuts):
        for keys in shortcuts:
            if not any(each.isVisible() for each in self.window.findChildren(QDialog)):
                self.window.activateWindow()
                self.qtbot.waitUntil(self.window.isActiveWindow)
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
            self.settle()

    def trigger(self, action_id):
        action = self.window.commands[action_id]
        assert action.isEnabled(), f"{action_id} is disabled"
        action.trigger()
        self.settle()

    def select(self, *names):
        self.workspace.select(self.graph.find(name).id for name in names)
        self.settle()

    def dialog(self, kind=QDialog):
        """The topmost open dialog."""
        return [each for each in self.window.findChildren(kind) if each.isVisible()][-1]

    def find(self, name, within=None):
        """The visible control with this accessible name or button text."""
        for widget in (within or self.window).findChildren(QWidget):
            text = widget.text() if isinstance(widget, QAbstractButton) else None
            if name in (widget.accessibleName(), text) and widget.isVisible():
                return widget
        raise AssertionError(f"Nothing visible is named {name!r}")

    def click(self, name, within=None):
        QTest.mouseClick(self.find(name, within), Qt.MouseButton.LeftButton)
        self.settle()

    def list_menu(self, menu):
        """Its entries by their texts, as it shows them when it opens."""
        menu.aboutToShow.emit()
        return {each.text(): each for each in menu.actions() if each.isVisible() and each.text()}

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.fileSelected.emit(str(path))
        dialog.close()
        self.settle()

    def text(self, within=None):
        """All that the visible labels say."""
        labels = (within or self.window).findChildren(QLabel)
        return "\n".join(each.text() for each in labels if each.isVisible())

    def _note_failure(self, error):
        if not isinstance(error, TotError):
            self.unexpected.append(error)
