"""Works the window at random: commands, clicks, drags, keys, typing, dialogs and files."""

import random
from collections import deque

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from tot_gui.errors import TotError

_TEXTS = (
    *("7", "8/10", "0,5", "-1", "nan", "3", "4 9 10 13", "sayac", "Use a cache", " ", "don't \""),
    *("<b>bold</b> &amp;", "=SUM(A1)", "缓存 مرحبا 🎉", "{problem} %s", "long " * 300),
)
_KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("Up", "Down", "Down", "Left", "Right", "Right", "Return", "Space", "Tab", "End")
]
_CONTROLS = (
    *(QAbstractButton, QAbstractScrollArea, QAbstractSlider, QAbstractSpinBox),
    *(QComboBox, QLineEdit, QTabBar),
)
_TYPED_INTO = (QLineEdit, QTextEdit, QPlainTextEdit)
_LEFT = Qt.MouseButton.LeftButton


def refuse_connections(monkeypatch):
    """Buttons such as Test connection and Download must reach nothing, not even this machine."""

    def refuse(*_, **__):
        raise ConnectionRefusedError("The walk has no network.")

    for name in ("socket.connect", "socket.connect_ex", "getaddrinfo"):
        monkeypatch.setattr(f"socket.{name}", refuse)


class Walker:
    def __init__(self, window, seed, samples, folder):
        """`samples` are files to open, and `folder` is where everything is saved."""
        self.window, self._samples, self._folder = window, list(samples), folder
        self.trail = deque(maxlen=12)  # the last gestures, for the report of a failure
        self.commands_run = set()
        self.unexpected = []
        self._chance = random.Random(seed)
        window.workspace.failed.connect(self._note_failure)
        window.commands["file.quit"].triggered.disconnect()  # the palette could reach it

    def act(self):
        assert self.window.isVisible(), self.trail
        top = QApplication.activePopupWidget() or self._dialog()
        roll = self._chance.random()
        if isinstance(top, QFileDialog):
            self._choose_file(top)
        elif top and (roll < 0.15 or not isinstance(top, QDialog)):
            self._press(top, *[self._chance.choice(_KEYS)] * (roll > 0.15))
            self._note("close", top)
            top.close()
        elif top or roll < 0.45:
            self._use_control(top or self.window)
        elif roll < 0.6:
            self._select()
        else:
            self._run_command()
        self.wait(self._chance.choice([0, 5, 300]))

    def wait(self, most_ms):
        """Often too short for the work to end, as when a person does not wait."""
        workspace = self.window.workspace
        for _ in range(1 + most_ms // 5):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if not (workspace.is_busy or workspace.jobs.is_busy):
                break
            QTest.qSleep(5)

    def close_dialogs(self):
        while top := QApplication.activePopupWidget() or self._dialog():
            top.close()
            self.wait(0)

    def _dialog(self):
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return QApplication.activeModalWidget() or (shown[-1] if shown else None)

    def _run_command(self):
        commands = [
            (action.id, made)
            for action, made in self.window.commands
            if made.isEnabled()
            # Restyling every widget is slow, so the theme changes seldom.
            and not (action.id.startswith("theme.") and self._chance.random() < 0.9)
        ]
        favoured = ("search.step", "file.open", "file.new", "page.search")
        weights = [6 if name in favoured else 1 for name, _ in commands]
        [(name, made)] = self._chance.choices(commands, weights)
        self.trail.append(name)
        self.commands_run.add(name)
        made.trigger()

    def _select(self):
        if graph := self.window.workspace.shown:
            chosen = self._chance.choices(graph.thoughts, k=self._chance.choice([1, 1, 2, 3]))
            self.trail.append(f"select {[each.id for each in chosen]}")
            self.window.workspace.select(dict.fromkeys(each.id for each in chosen))

    def _use_control(self, within):
        controls = [
            each
            for each in within.findChildren(QWidget)
            if isinstance(each, _CONTROLS) and each.isVisible() and each.isEnabled()
        ]
        if not controls:
            return
        control, roll = self._chance.choice(controls), self._chance.random()
        control.setFocus()
        if isinstance(control, _TYPED_INTO):
            self._type(control, self._chance.choice(_TEXTS))
        elif roll < 0.4 and not isinstance(control, QAbstractButton):
            self._press(control, *self._chance.choices(_KEYS, k=2))
        else:
            self._use_mouse(control, roll)

    def _type(self, control, text):
        self._note(f"type {text[:20]!r} into", control)
        control.selectAll()
        typed = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, text)
        QApplication.sendEvent(control, typed)

    def _press(self, control, *keys):
        for key in keys:
            self._note(f"press {key.name} in", control)
            QTest.keyClick(control, key)

    def _use_mouse(self, control, roll):
        self._note("use the mouse on", control)
        area = control.viewport() if isinstance(control, QAbstractScrollArea) else control
        start, end = (
            QPoint(*(self._chance.randrange(max(1, side)) for side in area.size().toTuple()))
            for _ in range(2)
        )
        if isinstance(control, QAbstractButton):
            QTest.mouseClick(area, _LEFT)
        elif roll < 0.7 or isinstance(control, QAbstractItemView):
            QTest.mouseClick(area, _LEFT, pos=start)
            if roll > 0.85:
                QTest.mouseDClick(area, _LEFT, pos=start)
        else:
            QTest.mousePress(area, _LEFT, pos=start)
            QTest.mouseMove(area, end)
            QTest.mouseRelease(area, _LEFT, pos=end)

    def _choose_file(self, dialog):
        """Never through its own widgets, which could lead anywhere on the disk."""
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self._folder / f"saved.{dialog.defaultSuffix()}"
        elif dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self._folder
        else:
            path = self._chance.choice([*self._samples, *sorted(self._folder.glob("saved.*"))])
        self.trail.append(f"choose {path.name} for {dialog.windowTitle()}")
        dialog.fileSelected.emit(str(path))
        dialog.close()

    def _note(self, gesture, widget):
        text = widget.text() if isinstance(widget, QAbstractButton) else widget.windowTitle()
        self.trail.append(f"{gesture} {type(widget).__name__} {widget.accessibleName() or text!r}")

    def _note_failure(self, error):
        if not isinstance(error, TotError):
            self.unexpected.append((error, list(self.trail)))


def sample_files(folder):
    files = {
        "options.csv": "car;price;comfort\nSmall;9;4\nLarge;3,5;8\n",
        "tickets.csv": "text,team,topic\n"
        + "".join(
            f"{topic} trouble {number} times with my {team} account,{team},{topic}\n"
            for number in range(4)
            for team, topic in (("billing", "refund"), ("billing", "invoice"), ("it", "password"))
        ),
        "trace.json": '{"thoughts": [{"id": "a", "parents": [], "text": "<i>Why?"},'
        ' {"id": "b", "parents": ["a"], "text": "Because"}]}',
        "cut-off.json": '{"thoughts": [{"id": "a", "par',
        "empty.txt": "",
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return [folder / name for name in files]
