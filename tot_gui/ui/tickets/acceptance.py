"""What can I accept at 95%? The plot that answers it, and accepting those tickets in bulk."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QFrame

from tot_gui.thoughts.text import counted
from tot_gui.tickets.batches.outcome import SUGGESTED_GROUPS, USUAL_TARGET, Outcome
from tot_gui.tickets.batches.queues import list_waiting
from tot_gui.tickets.coding.local.reliability import Reliability
from tot_gui.ui.bench.panel import Panel, stroke
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.theme import palette
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import button, label, named, restyle, row


class BulkStrip(QFrame):
    """How many tickets need no review."""

    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._window, self._state = window, state
        self.setProperty("tone", "accent")
        self._words, self._offer = label(wrap=True), button("", self._ask, "link")
        add_meanings(self._words, "precision")
        layout = row((self._words, 1), self._offer)
        layout.setContentsMargins(14, 4, 6, 4)
        self.setLayout(layout)
        state.coded_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        coded, is_suggested = self._state.coded, self._state.loaded.is_suggested
        self.setVisible(
            bool(coded and (is_suggested or (coded.reliability and coded.reliability.count)))
        )
        self._offer.setVisible(not is_suggested)
        if coded is None or is_suggested:
            self._words.setText(SUGGESTED_GROUPS)
            return
        target = coded.target or USUAL_TARGET
        count, precision = len(coded.acceptable(target)), f"{100 * target:.4g}% precision"
        if not count:
            self._words.setText(f"No suggested code can be accepted unread at {precision}.")
        else:
            verb = "Accepted" if coded.target else "Can be accepted"
            self._words.setText(f"{verb} at {precision}: {_amount(coded, target)}.")
        self._offer.setText(
            "Why…" if not count else "Change…" if coded.target else "Accept in bulk…"
        )

    def _ask(self) -> None:
        if coded := self._state.coded:
            AcceptDialog(self._window, self._state, coded).open()


class AcceptDialog(Dialog):
    def __init__(self, window: Window, state: TicketsState, coded: Outcome) -> None:
        super().__init__(window, "Accept in bulk", "Accept")
        assert coded.reliability
        self._coded, self._measured = coded, coded.reliability
        self.target = named(QDoubleSpinBox(), "Precision wanted")
        self.target.setDecimals(1)
        self.target.setRange(50, 99.9)
        self.target.setSuffix("%")
        self.target.setValue(100 * (coded.target or USUAL_TARGET))
        self._answer, self._evidence = label(wrap=True), label(role="dim", wrap=True)
        self._plot = _Plot()
        question = row(label("What can I accept if", "heading"), self.target)
        question.addWidget(label("must be right?", "heading"), 1)
        if coded.target:
            question.addWidget(button("Accept none", lambda: self._use(state, 0), "link"))
        self.body.addLayout(question)
        self.body.addWidget(self._answer)
        self.body.addWidget(self._plot, 1)
        self.body.addWidget(self._evidence)
        self.target.valueChanged.connect(self._refresh)
        self.ok.clicked.connect(lambda: state.accept(self._wanted))
        self.resize(660, 540)
        self._refresh()

    @property
    def _wanted(self) -> float:
        return round(self.target.value() / 100, 3)

    def _use(self, state: TicketsState, target: float) -> None:
        state.accept(target)
        self.reject()

    def _refresh(self) -> None:
        coded, target = self._coded, self._wanted
        count = len(coded.acceptable(target))
        left = len(list_waiting(coded, target))
        self._answer.setText(
            f"{_amount(coded, target)}. That leaves {left:,} to review."
            if count
            else "None of these tickets."
        )
        restyle(self._answer, "role", "good" if count else "warning")
        note = " The desk does the same for its next export, and learns nothing from these codes."
        self._evidence.setText(self._measured.summary(target) + note * bool(count))
        self.ok.setText(f"Accept {counted(count, 'ticket')}" if count else "Accept")
        self.ok.setEnabled(bool(count))
        self._plot.show_curve(self._measured, target)


def _amount(coded: Outcome, target: float) -> str:
    rows, tickets = coded.acceptable(target), coded.batch.export.tickets
    new = sum(not tickets[row].label for row in rows)
    return counted(len(rows), "ticket") + f", {new:,} of them new" * (0 < new < len(rows))


class _Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        named(self, "Plot of precision against the share accepted")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self._panel = Panel()
        self.addItem(self._panel)

    def show_curve(self, measured: Reliability, target: float) -> None:
        panel, colours = self._panel, palette()
        self.setBackground(colours.panel)
        panel.begin(
            "How many of the accepted codes are right",
            "Share of held-out examples accepted, most confident first",
            colours,
        )
        shares, precisions = ((100 * each).tolist() for each in measured.curve())
        shares, precisions = [0, *shares], [*precisions[:1], *precisions]
        lowest = int(min([*precisions, 100 * target]) - 1) // 10 * 10
        step = 5 if lowest >= 70 else 10
        panel.span_x(-3, 104, "{:g}%")
        ticks = [(at, f"{at}%") for at in range(max(0, lowest), 101, step)]
        panel.span_y(lowest, 101, ticks, ruled=True)
        panel.line([0, 100], [100 * target] * 2, stroke(colours.dim_text, 1, dashed=True))
        panel.line(shares, precisions, stroke(colours.faint_text, 2))
        if cutoff := measured.cutoff(target):
            edge, taken = 100 * cutoff.share, sum(each <= 100 * cutoff.share for each in shares)
            panel.line(shares[:taken], precisions[:taken], stroke(colours.good, 2.5), 1)
            panel.line([edge, edge], [lowest, 100 * cutoff.precision], stroke(colours.good, 1))
