"""The search page's toolbar."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from tot_gui.registry import STRATEGIES, strategy_for
from tot_gui.thoughts.settings import SETTINGS
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import holder, named, plain_tip


def fill_toolbar(window: Window) -> None:
    """What comes and goes within a session is last on the left, so that nothing else moves."""
    page, commands = window.search_page, window.commands
    toolbar = page.toolbar
    commands["file.new"].setIconText("New")
    commands["export.image"].setIconText("Export")
    commands["search.step"].setIcon(icon("play", "accent"))
    for action_id in ("file.new", "search.step", "search.run", "search.stop", "thought.backtrack"):
        page.add_tool(action_id)
    page.add_tool("edit.undo", with_text=False)
    page.add_tool("edit.redo", with_text=False)
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(gap)
    page.model_slot.insertWidget(0, _StrategyButton(window))
    toolbar.addWidget(holder(page.model_slot))
    page.add_tool("export.image")


class _StrategyButton(QToolButton):
    def __init__(self, window: Window) -> None:
        super().__init__()
        named(self, SETTINGS["strategy"].title)
        self._window, self._workspace = window, window.workspace
        self._menu = QMenu(self)
        self._menu.setToolTipsVisible(True)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.setIcon(icon("tune-variant"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(self._menu)
        self._workspace.shown_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        self.setVisible(self._workspace.can_generate)
        self.setEnabled(self._workspace.moment is None)
        if graph := self._workspace.shown:
            strategy = strategy_for(graph.settings)
            self.setText(f"Strategy: {strategy.title} ▾".replace("&", "&&"))
            self.setToolTip(plain_tip(f"{SETTINGS['strategy'].help}.\n{strategy.advice}"))

    def _fill_menu(self) -> None:
        self._menu.clear()
        graph = self._workspace.shown
        for name in STRATEGIES.names():
            strategy = STRATEGIES[name]()
            entry = self._menu.addAction(strategy.title.replace("&", "&&"))
            entry.setToolTip(plain_tip(strategy.advice))
            if graph and graph.settings.strategy == name:
                entry.setIcon(icon("check", "accent"))
            entry.triggered.connect(partial(self._choose, name))
        self._menu.addSeparator()
        self._menu.addAction(self._window.commands["search.settings"])

    def _choose(self, name: str) -> None:
        self._workspace.configure(strategy=name)
        self._window.search_page.setFocus()
