"""Typing several thoughts and their scores, as in a spreadsheet."""

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableWidget, QTableWidgetItem

from tot_gui.errors import InputError
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.steering.score_fields import OVERALL, with_typed_scores
from tot_gui.ui.widgets import named, plain_tip

_FIRST_ROWS = 4


class OptionGrid(QTableWidget):
    """There is always a blank row at the end, and cells can be pasted from a spreadsheet."""

    def __init__(self, rubric: Rubric, noun: str) -> None:
        super().__init__(_FIRST_ROWS, 1)
        named(self, f"{noun}s and their scores")
        self._noun = noun
        self._rubric = Rubric()
        self.verticalHeader().hide()
        self.set_rubric(rubric)
        self.itemChanged.connect(self._keep_a_blank_row)
        self.setCurrentCell(0, 0)

    def set_rubric(self, rubric: Rubric) -> None:
        """Scores stay under the criteria that keep their name."""
        before = ["", *self._rubric.names, OVERALL]
        typed = [dict(zip(before, self._row(at), strict=False)) for at in range(self.rowCount())]
        self._rubric = rubric
        after = ["", *rubric.names, OVERALL]
        self.clear()
        self.setColumnCount(len(after))
        tips = ["", *(criterion.description for criterion in rubric.criteria), ""]
        for column, (name, tip) in enumerate(zip(after, tips, strict=True)):
            heading = QTableWidgetItem(name or self._noun)
            heading.setToolTip(plain_tip(tip))
            self.setHorizontalHeaderItem(column, heading)
            for at, cells in enumerate(typed):
                self.setItem(at, column, QTableWidgetItem(cells.get(name, "")))
        header = self.horizontalHeader()
        header.setMinimumSectionSize(64)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def thoughts(self) -> list[Thought]:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
        thoughts = []
        for at in range(self.rowCount()):
            text, *scores = self._row(at)
            if text:
                thoughts.append(
                    with_typed_scores(Thought(text, by_user=True), self._rubric, scores)
                )
            elif any(scores):
                raise InputError(f"Row {at + 1} has scores, but no text.")
        return thoughts

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Paste):
            super().keyPressEvent(event)
            return
        top, left = max(0, self.currentRow()), max(0, self.currentColumn())
        for at, line in enumerate(QApplication.clipboard().text().splitlines(), top):
            for column, cell in zip(
                range(left, self.columnCount()), line.split("\t"), strict=False
            ):
                self.setRowCount(max(self.rowCount(), at + 1))
                self.setItem(at, column, QTableWidgetItem(cell))

    def _row(self, at: int) -> list[str]:
        cells = (self.item(at, column) for column in range(self.columnCount()))
        return [cell.text().strip() if cell else "" for cell in cells]

    def _keep_a_blank_row(self) -> None:
        if any(self._row(self.rowCount() - 1)):
            self.insertRow(self.rowCount())
