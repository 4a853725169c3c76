"""The button that names the desk in use, with the others and what can be done to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton

from tot_gui.thoughts.text import shorten
from tot_gui.tickets.batches.desks import SavedDesk, checked_name, saved_desks
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import icon
from tot_gui.ui.tickets.fields import ask_first
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import label, named

_WHAT_IT_IS = (
    "A desk keeps the columns, categories, examples, weights and corrections, "
    "and codes the next export that is like this one."
)


class DeskButton(QToolButton):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        named(self, "Desk", _WHAT_IT_IS)
        self._window, self._state = window, state
        self.setIcon(icon("desk"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.clicked.connect(
            lambda: window.jobs.start(
                lambda _: saved_desks(window.workspace.log), self._offer, owner=self
            )
        )
        state.method_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setText(f"Desk: {_title(self._state.saved, 28)} ▾")

    def _offer(self, saved: list[SavedDesk]) -> None:
        state, menu = self._state, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        others = [each for each in saved if each.id != state.saved.id]
        current = menu.addAction(_title(state.saved, 60))
        current.setCheckable(True)
        current.setChecked(True)
        for desk in others:
            menu.addAction(_title(desk, 60), partial(state.switch, desk))
        menu.addSeparator()
        menu.addAction("Rename this desk…", self._rename)
        menu.addAction("New desk for this file…", self._start_afresh)
        menu.addAction("Delete this desk…", self._delete).setVisible(len(others) < len(saved))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _rename(self) -> None:
        saved = self._state.saved

        def use(name: str) -> None:
            self._state.set(name=checked_name(self._window.workspace.log, name, saved.id))

        _NameDialog(self._window, "Rename this desk", saved.name, use).open()

    def _start_afresh(self) -> None:
        def use(name: str) -> None:
            self._state.start_afresh(checked_name(self._window.workspace.log, name))

        _NameDialog(self._window, "New desk for this file", "", use).open()

    def _delete(self) -> None:
        question = (
            f"Delete “{self._state.saved.name}” with its categories, examples and weights? "
            "Your files stay, and so do its sessions in the Log."
        )
        ask_first(self._window, "Delete", question, self._state.delete)


class _NameDialog(Dialog):
    def __init__(self, window: Window, title: str, name: str, use: Callable[[str], None]) -> None:
        super().__init__(window, title, "Save")
        self._use, self._name = use, named(QLineEdit(name), "Name of the desk")
        self._name.selectAll()
        self.body.addWidget(label(_WHAT_IT_IS, "dim", wrap=True))
        self.body.addWidget(self._name)
        self.setMinimumWidth(440)
        self._name.setFocus()

    def submit(self) -> None:
        self._use(self._name.text())
        self.accept()


def _title(desk: SavedDesk, longest: int) -> str:
    return shorten(desk.name, longest).replace("&", "&&")
