"""The theme and the layout of the window, remembered between starts."""

from contextlib import suppress
from functools import partial
from typing import Literal, get_args

from msgspec import Struct
from PySide6.QtCore import QByteArray, QObject, QSize
from PySide6.QtGui import QGuiApplication

from tot_gui import preferences
from tot_gui.errors import TotError
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.search_page import PANELS
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import apply_theme

Theme = Literal["system", "light", "dark"]

_FIRST_SIZE = QSize(1640, 940)
_FRAME = QSize(16, 48)  # room for the window manager's borders


class _Saved(Struct):
    theme: Theme = "system"
    geometry: bytes = b""
    panels: bytes = b""


def saved_theme() -> Theme:
    with suppress(TotError):  # reported once the window exists
        return preferences.load("window", _Saved).theme
    return "system"


class Appearance(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._saved = _Saved()
        try:
            self._saved = preferences.load("window", _Saved)
        except TotError as error:
            window.report(error)
        self._first_layout = QByteArray()
        for place, theme in enumerate(get_args(Theme), 800):
            window.commands.add(
                Action(
                    f"theme.{theme}",
                    f"{theme.capitalize()} theme",
                    "View",
                    place,
                    partial(self._choose, theme),
                    checked=partial(self._is_chosen, theme),
                    anywhere=True,
                    under="Theme",
                )
            )
        window.commands.add(
            Action("view.reset", "Reset the panels", "View", 170, self._reset, under=PANELS)
        )
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        window.built.connect(self._restore)
        window.closing.connect(self._save_layout)

    def _is_chosen(self, theme: Theme) -> bool:
        return self._saved.theme == theme

    def _choose(self, theme: Theme) -> None:
        self._saved.theme = theme
        self._apply()
        self._save()  # not the layout, as the reading pane may have rearranged it

    def _apply(self) -> None:
        apply_theme(self._saved.theme)
        self._window.theme_changed.emit()

    def _restore(self) -> None:
        window = self._window
        self._first_layout = window.search_page.saveState()
        if not window.restoreGeometry(self._saved.geometry):
            window.resize(_FIRST_SIZE.boundedTo(window.screen().availableSize() - _FRAME))
        if not window.search_page.restoreState(self._saved.panels):
            window.search_page.size_panels()

    def _reset(self) -> None:
        page = self._window.search_page
        page.resetting.emit()
        page.restoreState(self._first_layout)
        page.suit_panels(afresh=True)
        page.size_panels()

    def _save_layout(self) -> None:
        self._saved.geometry = bytes(self._window.saveGeometry().data())
        self._saved.panels = bytes(self._window.search_page.saveState().data())
        self._save()

    def _save(self) -> None:
        with suppress(TotError):  # a read-only folder must not keep the window from closing
            preferences.save("window", self._saved)
