"""With no categories yet: suggested groups of tickets, to name, merge or drop."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar, QSpinBox

from tot_gui.errors import InputError
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.thoughts.text import counted, shorten
from tot_gui.tickets.coding.local.groups import suggest_groups
from tot_gui.tickets.coding.starting import within_reach
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.fields import text_pane
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import CTRL_CLICK, button, column, label, named, row

_MOST_GROUPS = 60
_TYPICAL = 5


@dataclass
class _Group:
    name: str
    words: list[str]
    typical: list[int]  # rows of the export
    members: list[int]


class GroupsDialog(Dialog):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__(window, "Suggested groups", "Use as categories")
        assert state.loaded.export
        self._state, self._export = state, state.loaded.export
        self._groups: list[_Group] = []
        self._finding = Latest(window.jobs, self)
        self.list = EntryList("Groups", self._entry)
        self.list.setSelectionMode(EntryList.SelectionMode.ExtendedSelection)
        self.name = named(QLineEdit(), "Name of the group")
        self.typical = text_pane("Typical tickets")
        self.count = named(QSpinBox(minimum=2, maximum=_MOST_GROUPS), "Number of groups")
        self._bar = named(QProgressBar(maximum=0), "Looking for groups")
        self._merge, self._drop = button("Merge", self._join), button("Drop", self._remove)
        again = button("Start again", lambda: self._find(self.count.value()))
        advice = (
            f"Name each group. {CTRL_CLICK} selects several, to merge or drop them. "
            "The tickets of those that you keep become the examples."
        )
        tools = row(self._drop, self._merge, None, self.count, label("groups", "dim"), again)
        details = column(
            label("Name", "dim"), self.name, label("Typical tickets", "dim"), spacing=4
        )
        details.addWidget(self.typical)
        self.body.addWidget(label(advice, "dim", wrap=True))
        self.body.addWidget(self._bar)
        self.body.addLayout(row((column(self.list, tools), 1), (details, 1), spacing=14), 1)
        self.list.selectionModel().selectionChanged.connect(self._show)
        self.name.textEdited.connect(self._rename)
        self.ok.setMinimumWidth(self.ok.sizeHint().width() + 16)  # it turns bold once enabled
        self.finished.connect(self._finding.cancel)
        self.resize(940, 560)
        self._find(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes on to the next name. Ctrl+Enter ends the dialog."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.count.hasFocus():
            self._find(self.count.value())
        elif self._selected:
            self._select(min(self._selected[0] + 1, len(self._groups) - 1))
            self.name.setFocus()

    def submit(self) -> None:
        if not all(each.name.strip() for each in self._groups):
            raise InputError("Each group needs a name.")
        members: dict[str, list[int]] = {}
        for group in self._groups:
            members.setdefault(group.name, []).extend(group.members)
        self._state.adopt_groups(members)
        self.accept()

    def _find(self, count: int | None) -> None:
        texts, chosen = [each.text for each in self._export.tickets], self._state.saved.choice

        def work(control: Control) -> list[_Group]:
            local = chosen if chosen.provider == LOCAL else ModelChoice(LOCAL)
            found = suggest_groups(texts, within_reach(local, control)[0], control, count)
            return [_Group(g.name, [*g.words], [*g.typical], [*g.members]) for g in found]

        def take(groups: list[_Group]) -> None:
            self._bar.hide()
            self.count.setValue(len(groups))
            self._list(groups, 0)
            self.name.setFocus()

        def fail(error: Exception) -> None:
            self._bar.hide()
            self.show_error(error)

        self._list([], 0)
        self._bar.show()
        self._finding.start(work, take, failed=fail)

    @property
    def _selected(self) -> list[int]:
        return sorted(index.row() for index in self.list.selectedIndexes())

    def _list(self, groups: list[_Group], select: int) -> None:
        self._groups = groups
        self.list.set_count(len(groups))
        self._select(min(select, len(groups) - 1))
        self.ok.setEnabled(len(groups) > 1)
        self._show()

    def _select(self, at: int) -> None:
        only = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.list.selectionModel().setCurrentIndex(self.list.model().index(at, 0), only)

    def _show(self) -> None:
        chosen = [self._groups[at] for at in self._selected]
        self._merge.setVisible(len(chosen) > 1)
        self._drop.setVisible(bool(chosen))
        self.name.setEnabled(len(chosen) == 1)
        self.name.setText(chosen[0].name if len(chosen) == 1 else "")
        self.name.selectAll()
        rows = _in_turn([each.typical for each in chosen])[:_TYPICAL]
        texts = (shorten(self._export.tickets[at].text, 500) for at in rows)
        self.typical.setPlainText("\n\n".join(texts))

    def _rename(self, name: str) -> None:
        self._groups[self._selected[0]].name = name
        self.list.viewport().update()

    def _join(self) -> None:
        first, *others = self._selected
        chosen = [self._groups[at] for at in (first, *others)]
        self._groups[first] = _Group(
            chosen[0].name,
            list(dict.fromkeys(chain.from_iterable(each.words[:3] for each in chosen))),
            _in_turn([each.typical for each in chosen]),
            [at for each in chosen for at in each.members],
        )
        self._list([each for at, each in enumerate(self._groups) if at not in others], first)

    def _remove(self) -> None:
        doomed = self._selected
        self._list([each for at, each in enumerate(self._groups) if at not in doomed], doomed[0])

    def _entry(self, at: int) -> Entry:
        group = self._groups[at]
        size = counted(len(group.members), "ticket")
        return Entry(group.name, ", ".join(group.words), "tag-outline", aside=size)


def _in_turn(lists: list[list[int]]) -> list[int]:
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each is not None]
