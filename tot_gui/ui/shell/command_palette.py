"""The command palette: every action, found by typing a part of its name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit

from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, named


class CommandPalette(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Commands")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._commands = [
            (action, made)
            for action, made in window.commands
            if not made.menu() and action.id != "help.palette"
        ]
        self._matches: list[tuple[Action, QAction]] = []
        self.query = named(QLineEdit(), "Command")
        self.query.setPlaceholderText("Type a command")
        self._list = EntryList("Commands", self._entry, lines=1)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.query, self._list, margin=10))
        self.query.textChanged.connect(self._match)
        self._list.chosen.connect(self._run)
        self._match("")
        self.resize(520, 420)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _match(self, typed: str) -> None:
        typed = typed.casefold()
        matches = (
            (action, made)
            for action, made in self._commands
            if all(word in _list_words(action) for word in typed.split())
        )
        self._matches = sorted(
            matches,
            key=lambda e: (not e[1].isEnabled(), not e[0].title.casefold().startswith(typed)),
        )
        self._list.set_count(len(self._matches))
        self._list.highlight(0 if self._matches else None)

    def _entry(self, at: int) -> Entry:
        action, made = self._matches[at]
        keys = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        title = f"{action.menu} › {action.title}"
        if made.isEnabled():
            return Entry(title, action.tip, action.icon, aside=keys)
        return Entry(title, action.tip, action.icon, "line", "does not apply now")

    def _run(self, at: int) -> None:
        if (made := self._matches[at][1]).isEnabled():
            self.accept()
            made.trigger()


def _list_words(action: Action) -> str:
    return f"{action.menu} {action.under} {action.title}".casefold()
