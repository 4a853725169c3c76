"""In the status bar: what the rest of the search should take."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from tot_gui.session.forecast import forecast, forecast_words
from tot_gui.thoughts.calls import Usage
from tot_gui.ui.models.saved import news_of
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import named


class Estimate(QToolButton):
    def __init__(self, window: Window) -> None:
        super().__init__()
        named(self, "Estimate", "If every thought passes the threshold. Click for the budget.")
        self._window, self._workspace = window, window.workspace
        self._forecasting = Latest(window.jobs, self)
        self.setProperty("role", "fold")
        self.setIcon(icon("gauge"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menu has Budget too
        self.clicked.connect(window.commands["models.budget"].trigger)
        self._workspace.changed.connect(self._refresh)
        self._workspace.activity_changed.connect(self._give_way)
        window.page_changed.connect(self._give_way)
        news_of(window).saved.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        record = self._workspace.record
        if record and self._workspace.can_generate:
            self._forecasting.start(lambda _: forecast(record), self._show)
        else:
            self._forecasting.cancel()
            self._show(None)

    def _show(self, usage: Usage | None) -> None:
        self.setText(f"Still to go: {forecast_words(usage)}" if usage else "")
        self._give_way()

    def _give_way(self) -> None:
        """While calls are out, their progress and retries need the room."""
        is_wanted = self._window.page_id == SEARCH and self._workspace.progress is None
        self.setVisible(is_wanted and bool(self.text()))
