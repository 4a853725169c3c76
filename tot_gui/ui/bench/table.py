"""The table of results, ruled as a printed one is, under a heading of two tiers."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from tot_gui.experiments.bench import report
from tot_gui.experiments.bench.report import Column
from tot_gui.experiments.bench.results import Results
from tot_gui.ui.bench.markers import colours_of, marker_icon
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import named, plain_tip

_PADDING = 22
_GAP = 12  # between the rules of two groups
_VERDICT_COLOURS = {"better": "good", "worse": "danger"}
_Align = Qt.AlignmentFlag


class ResultsTable(QTableWidget):
    opened = Signal()  # the current cell, by Enter or a double click

    def __init__(self) -> None:
        super().__init__()
        named(self, "Results")
        self.columns: list[Column] = []
        self._heading = _Heading(self)
        self.setHorizontalHeader(self._heading)
        self.setProperty("role", "bare")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(20, 20))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.doubleClicked.connect(self.opened)
        self._widths: list[int] = []

    @property
    def full_height(self) -> int:
        return self._heading.sizeHint().height() + self.verticalHeader().length() + 12

    def show_results(self, results: Results) -> None:
        self.columns = report.columns_of(results)
        self.setRowCount(len(results.rows))
        self.setColumnCount(len(self.columns))
        for at, column in enumerate(self.columns):
            title = QTableWidgetItem(column.title)
            title.setToolTip(plain_tip(column.tip))
            self.setHorizontalHeaderItem(at, title)
            for index, row in enumerate(results.rows):
                cell = QTableWidgetItem(column.text(row))
                cell.setTextAlignment(_alignment(column))
                if column.title == "Verdict":
                    self._emphasise(cell, row.verdict)
                self.setItem(index, at, cell)
        for index, colour in enumerate(colours_of(results.design.arrangements, palette())):
            if cell_of_name := self.item(index, 0):
                cell_of_name.setIcon(marker_icon(index + 1, colour, palette()))
        advance = self.fontMetrics().horizontalAdvance
        self._widths = [
            max(self.sizeHintForColumn(at), advance(column.title) + 6) + _PADDING
            for at, column in enumerate(self.columns)
        ]
        self._share_width()
        self._heading.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._share_width()

    def _share_width(self) -> None:
        widths = getattr(self, "_widths", [])  # Qt calls this while the table is being made
        spare = (self.viewport().width() - sum(widths)) // max(1, len(widths))
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width + max(spare, 6 - _PADDING))

    def _emphasise(self, cell: QTableWidgetItem, verdict: str) -> None:
        cell.setForeground(QColor(getattr(palette(), _VERDICT_COLOURS.get(verdict, "dim_text"))))
        font = self.font()
        font.setBold(verdict in _VERDICT_COLOURS)
        cell.setFont(font)


class _Heading(QHeaderView):
    def __init__(self, table: ResultsTable) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, 2 * (self.fontMetrics().height() + 9))

    def paintEvent(self, event: QPaintEvent) -> None:
        columns, colours, tier = self._table.columns, palette(), self.height() // 2
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), QColor(colours.panel))
            start = 0
            for title, span in report.groups_of(columns):
                area = self._area(start, span, 0, tier).adjusted(_GAP, 0, 0, 0)
                painter.setPen(QColor(colours.dim_text))
                fitted = self.fontMetrics().elidedText(
                    title, Qt.TextElideMode.ElideRight, area.width()
                )
                painter.drawText(area, _Align.AlignCenter, fitted)
                if title:
                    painter.setPen(QColor(colours.line))
                    painter.drawLine(area.bottomLeft(), area.bottomRight())
                start += span
            painter.setPen(QColor(colours.text))
            for at, column in enumerate(columns):
                area = self._area(at, 1, tier, tier).adjusted(3, 0, -3, 0)
                painter.drawText(area, _alignment(column), column.title)
            painter.drawLine(self.rect().topLeft(), self.rect().topRight())
            painter.drawLine(self.rect().bottomLeft(), self.rect().bottomRight())

    def _area(self, first: int, span: int, top: int, height: int) -> QRect:
        width = sum(self.sectionSize(at) for at in range(first, first + span))
        return QRect(self.sectionViewportPosition(first), top, width, height)


def _alignment(column: Column) -> Qt.AlignmentFlag:
    """A verdict is centred, to stand clear of the number on its left."""
    side = _Align.AlignRight if column.is_number else _Align.AlignLeft
    return (_Align.AlignHCenter if column.title == "Verdict" else side) | _Align.AlignVCenter
