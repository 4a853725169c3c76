"""Actions are data. Menus, the toolbar, the context menu and the palette all read this list."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import plain_tip

MENUS = ("File", "Edit", "Search", "Thought", "View", "Help")
CONTEXT_MENU = "Thought"


@dataclass(frozen=True)
class Action:
    id: str
    title: str
    menu: str  # one of MENUS; those under Thought also make the context menu
    place: int  # the order in the menu; each hundred is a section
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    tip: str = ""
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    # Otherwise it needs the search page in front, with a session open.
    anywhere: bool = False
    # Without this, it shows only while it is enabled. With it, it keeps its place, greyed.
    applies: Callable[[], bool] | None = None
    under: str = ""  # the submenu that holds it


class Actions:
    def __init__(self, window: QWidget, is_searching: Callable[[], bool]) -> None:
        self._window = window
        self._is_searching = is_searching
        self._entries: dict[str, tuple[Action, QAction]] = {}
        self._menus: list[QMenu] = []  # each after its submenus
        self._states: dict[str, tuple[bool, bool]] = {}  # whether each applies, and is enabled
        self._soon = QTimer(window, singleShot=True, interval=0)
        self._soon.timeout.connect(self.refresh)

    def __getitem__(self, action_id: str) -> QAction:
        return self._entries[action_id][1]

    def __contains__(self, action_id: str) -> bool:
        return action_id in self._entries

    def __iter__(self) -> Iterator[tuple[Action, QAction]]:
        """In menu order."""
        return iter(
            sorted(self._entries.values(), key=lambda e: (MENUS.index(e[0].menu), e[0].place))
        )

    def add(self, *actions: Action) -> None:
        for action in actions:
            self._entries[action.id] = (action, self._make(action))

    def refresh(self) -> None:
        """Call when something that an `enabled` or `checked` reads has changed."""
        self._soon.stop()
        is_searching = self._is_searching()
        before, self._states = self._states, {}
        for action, made in self._entries.values():
            applies = (action.anywhere or is_searching) and (action.applies or action.enabled)()
            is_enabled = applies and (action.applies is None or action.enabled())
            self._states[action.id] = state = (applies, is_enabled)
            # Only what has changed, as each call into Qt may wait for a worker's turn to end.
            if state != before.get(action.id):
                made.setVisible(applies)
                made.setEnabled(is_enabled)
            if action.checked:
                made.setChecked(action.checked())
        for menu in self._menus if self._states != before else ():
            menu.menuAction().setVisible(not menu.isEmpty())

    def refresh_soon(self) -> None:
        """One step sends several signals, and should cause one refresh."""
        self._soon.start()

    def fill_bar(self, bar: QMenuBar) -> None:
        for name in MENUS:
            menu = bar.addMenu(f"&{name}")
            self._menus += [*self.fill(menu, name), menu]
        self._states = {}

    def fill(self, menu: QMenu, name: str) -> list[QMenu]:
        """Returns the submenus that it made."""
        submenus: dict[str, QMenu] = {}
        entries: Iterable[tuple[Action, QAction]] = (e for e in self if e[0].menu == name)
        for _, section in groupby(entries, key=lambda entry: entry[0].place // 100):
            menu.addSeparator()
            for action, made in section:
                if action.under and action.under not in submenus:
                    submenus[action.under] = menu.addMenu(action.under)
                submenus.get(action.under, menu).addAction(made)
        for each in (*submenus.values(), menu):
            each.setToolTipsVisible(True)
        return [*submenus.values()]

    def _make(self, action: Action) -> QAction:
        made = QAction(action.title, self._window)
        made.setShortcuts([QKeySequence(keys) for keys in action.keys])
        made.setCheckable(action.checked is not None)
        if action.icon:
            made.setIcon(icon(action.icon))
            made.setIconVisibleInMenu(action.checked is None)
        keys = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        tip = action.tip or action.title.rstrip("…")
        made.setToolTip(plain_tip(f"{tip} ({keys})" if keys else tip))
        made.triggered.connect(lambda: self._run(action))
        self._window.addAction(made)
        return made

    def _run(self, action: Action) -> None:
        action.run()
        self.refresh()
