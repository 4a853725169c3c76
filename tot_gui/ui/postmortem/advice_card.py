"""The recommendation: two sentences, with its figures behind a button."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from tot_gui.experiments.postmortem import wording
from tot_gui.experiments.postmortem.bench_trial import problems_to_try
from tot_gui.experiments.postmortem.findings import Postmortem
from tot_gui.thoughts.text import shorten
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import button, clear, column, holder, label, restyle, row

_LONGEST_CELL = 36


class AdviceCard(QFrame):
    previewed = Signal()
    tried = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._headline, self._reason = label("", "heading", wrap=True), label("", "dim", wrap=True)
        self._tables = row(spacing=72, margin=14)
        self.figures = QFrame()  # the page places it, where it can scroll
        self.figures.setProperty("role", "card")
        self.figures.setLayout(self._tables)
        self._unfold = button("Figures", lambda: self._fold(not self.figures.isHidden()), "link")
        self._preview = button("Show in What if", self.previewed.emit, "link")
        self._try = button("Try it…", self.tried.emit, "primary")
        texts = column(self._headline, self._reason, spacing=2)
        self.setLayout(row((texts, 1), self._unfold, self._preview, self._try, margin=12))

    def show_postmortem(self, found: Postmortem) -> None:
        advice = found.recommendation
        restyle(self, "tone", "accent" if advice.estimate else "")
        restyle(self, "role", "" if advice.estimate else "card")
        self._headline.setText(advice.headline)
        add_meanings(self._headline)
        self._reason.setText(advice.reason)
        tables = [*filter(None, (wording.tabulate_advice(found), wording.tabulate_criteria(found)))]
        clear(self._tables)
        for each in tables:
            self._tables.addWidget(make_table(each), alignment=Qt.AlignmentFlag.AlignTop)
        self._tables.addStretch(1)
        self._fold(True)
        self._unfold.setVisible(bool(tables))
        self._preview.setVisible(advice.has_change)
        self._try.setVisible(bool(problems_to_try(found)))

    def _fold(self, is_folded: bool) -> None:
        self.figures.setHidden(is_folded)
        self._unfold.setText("Figures" if is_folded else "Hide figures")


def make_table(rows: Sequence[Sequence[str]]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(24)
    for line, cells in enumerate(rows):
        for at, text in enumerate(cells):
            side = Qt.AlignmentFlag.AlignRight if at else Qt.AlignmentFlag.AlignLeft
            grid.addWidget(
                add_meanings(label(shorten(text, _LONGEST_CELL), "" if line else "dim")),
                line,
                at,
                side,
            )
    return holder(grid)
