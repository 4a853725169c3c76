"""The dashboard's runs side by side. The one that is chosen is plotted below."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from tot_gui.log.metrics import Part
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.wording import format_money
from tot_gui.ui.terms import explain_terms
from tot_gui.ui.widgets import named

_HEADINGS = ("Run", "Sessions", "Solved", "Thoughts each", "Tokens each", "Money", "Model")
_MOST_IN_VIEW = 3.5  # half a row shows that it scrolls


class PartsTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, len(_HEADINGS))
        named(self, "Runs to measure")
        self._parts: list[Part] = []
        self.setProperty("role", "bare")
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setMinimumSectionSize(104)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for at, title in enumerate(_HEADINGS):
            heading = _item(title, at)
            heading.setToolTip(explain_terms(title))
            self.setHorizontalHeaderItem(at, heading)
        self.hide()

    @property
    def chosen(self) -> Part | None:
        return self._parts[self.currentRow()] if self.currentRow() >= 0 else None

    def show_parts(self, parts: list[Part], chosen: Part | None) -> None:
        with QSignalBlocker(self):
            if parts != self._parts:
                self._parts = parts
                self.setRowCount(len(parts))
                for at, part in enumerate(parts):
                    for place, text in enumerate(_cells(part)):
                        self.setItem(at, place, _item(text, place))
            if chosen and chosen != self.chosen:
                self.selectRow(parts.index(chosen))
        rows = min(len(parts), _MOST_IN_VIEW) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + round(rows) + 2)
        self.setVisible(len(parts) > 1)


def _cells(part: Part) -> tuple[str, ...]:
    return (
        shorten(part.title, 120),
        f"{part.sessions:,}",
        "–" if part.solved is None else f"{part.solved:,} of {part.judged:,}",
        f"{part.thoughts / part.sessions:,.0f}",
        f"{part.tokens / part.sessions:,.0f}",
        format_money(part.cost),
        shorten(", ".join(filter(None, part.models)), 32),
    )


def _item(text: str, place: int) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return item
