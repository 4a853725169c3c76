"""Figures that open the sessions which they count."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QTableWidget, QTableWidgetItem

from tot_gui.experiments.postmortem.levels import Level
from tot_gui.experiments.postmortem.wording import Column, Figure
from tot_gui.log.queries import Filter
from tot_gui.thoughts.text import counted, shorten
from tot_gui.ui.log.links import show_sessions
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import explain_terms
from tot_gui.ui.widgets import named, plain_tip, restyle

_MOST_ROWS_IN_VIEW = 10
_PADDING = 4
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


def open_sessions(window: Window, caption: str, ids: Sequence[int]) -> None:
    if ids:
        show_sessions(window, shorten(caption, 60), Filter(ids=tuple(ids)))


class FigureLink(QLabel):
    """Unlike a button, it wraps. With no sessions behind it, it is plain text."""

    def __init__(self, window: Window, figure: Figure | None = None, *, wrap: bool = True) -> None:
        super().__init__()
        self._window = window
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("sentence", wrap)
        self.show_figure(figure or Figure(""))

    def show_figure(self, figure: Figure) -> None:
        self._ids = ids = figure.ids
        self.setText(figure.text)
        self.setAccessibleName(figure.text)
        click = f"A click lists {counted(len(ids), 'session')}." if ids else ""
        self.setToolTip(explain_terms(figure.text, click))
        restyle(self, "role", "opens" if ids else "inert")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if ids else Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor if ids else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            open_sessions(self._window, self.text(), self._ids)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS:
            open_sessions(self._window, self.text(), self._ids)
        else:
            super().keyPressEvent(event)


class LevelTable(QTableWidget):
    opened = Signal(str, object)  # a caption, and session ids

    def __init__(self) -> None:
        super().__init__()
        named(self, "Figures by level")
        self._columns: Sequence[Column] = ()
        self._levels: Sequence[Level] = ()
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self._widths: list[int] = []
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.horizontalHeader().setProperty("role", "tight")
        self.horizontalHeader().setSectionsClickable(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.cellClicked.connect(self._open)

    def show_levels(self, columns: Sequence[Column], levels: Sequence[Level]) -> None:
        self._columns, self._levels = columns, levels
        self.setColumnCount(len(columns))
        self.setRowCount(len(levels))
        for at, column in enumerate(columns):
            title = QTableWidgetItem(column.title)
            title.setToolTip(plain_tip(column.meaning))
            self.setHorizontalHeaderItem(at, title)
            for line, level in enumerate(levels):
                cell = QTableWidgetItem(column.figure(level).text)
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.setItem(line, at, cell)
        heading = self.horizontalHeader()
        self._widths = [
            max(heading.sectionSizeHint(at), self.sizeHintForColumn(at))
            for at in range(len(columns))
        ]
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Columns share what room there is, and scroll sideways before they clip a heading."""
        spare = self.viewport().width() - sum(self._widths)
        for at, width in enumerate(self._widths):
            self.setColumnWidth(at, width + max(0, spare) // len(self._widths))
        rows = min(self.rowCount(), _MOST_ROWS_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar + _PADDING)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS and self.currentItem():
            self._open(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)

    def _open(self, line: int, at: int) -> None:
        column, level = self._columns[at], self._levels[line]
        caption = f"{column.title} at level {level.level}" if at else f"Level {level.level}"
        self.opened.emit(caption, column.figure(level).ids)
