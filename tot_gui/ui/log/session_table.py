"""The Log's table, which gives up its lesser columns before a title gets too narrow to read."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tot_gui.ui.log.session_rows import COLUMNS, SessionRows
from tot_gui.ui.widgets import named

_FIRST_TO_GO = ("tokens", "thoughts", "task", "tags", "model", "outcome")
_ROOM_FOR_TEXT = 540  # the title's and the answer's together
_SAMPLE = 200


class SessionTable(QTableView):
    def __init__(self, rows: SessionRows) -> None:
        super().__init__()
        named(self, "Sessions in the log")
        self._rows = rows
        self.setModel(rows)
        self.setProperty("role", "bare")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        # With the table's own, each paint would ask about every selected cell.
        header.setSelectionModel(QItemSelectionModel(rows, header))
        header.setMinimumSectionSize(50)
        for at, each in enumerate(COLUMNS):
            if each.width:
                header.resizeSection(at, each.width)
            else:
                header.setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)
        header.setSortIndicator(
            [each.field for each in COLUMNS].index("id"), Qt.SortOrder.DescendingOrder
        )
        self.setSortingEnabled(True)
        rows.loaded.connect(self._fit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # `activated` would do, but some desktops send it for a single click too.
            self.doubleClicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def selectAll(self) -> None:
        """All that match, and not only the pages fetched so far."""
        self._rows.fetch_all(super().selectAll)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        rows = self._rows
        shown = {
            each.field: each.width
            for each in COLUMNS
            if each.field not in _FIRST_TO_GO
            or any(rows.text(row, each) not in ("", "0") for row in rows.rows[:_SAMPLE])
        }
        for field in _FIRST_TO_GO:
            if self.width() - sum(shown.values()) < _ROOM_FOR_TEXT:
                shown.pop(field, None)
        for at, each in enumerate(COLUMNS):
            self.setColumnHidden(at, each.field not in shown)
            if 0 < self.columnWidth(at) < (needed := self.horizontalHeader().sectionSizeHint(at)):
                self.setColumnWidth(at, needed)
