"""Limits on calls, tokens and money, for a session or for a job of many."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from tot_gui.session.budget import KINDS, Kind, Limits, OverBudgetError
from tot_gui.thoughts.calls import Usage
from tot_gui.thoughts.wording import format_money
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import keep_room, label, named

# The title, and a limit to start from.
_ROWS = {"calls": ("Calls", 100), "tokens": ("Tokens", 120_000), "cost": ("Money", 1.0)}
_HIGHEST = 10**12
_MARGIN = 1.1  # for the estimate, and for its rounding to two figures
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class LimitsForm(QWidget):
    def __init__(self, whose: str, limits: Limits) -> None:
        super().__init__()
        self._fields = {kind: (QCheckBox(_ROWS[kind][0]), _make_box(kind)) for kind in KINDS}
        self._ahead = Usage()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(22)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label(whose.upper(), "caption"), 0, 0)
        grid.addWidget(label("PAUSE AT", "caption"), 0, 3, _RIGHT)
        for line, (kind, (is_limited, amount)) in enumerate(self._fields.items(), 1):
            limit = getattr(limits, kind)
            is_limited.setChecked(limit is not None)
            amount.setValue(min(_ROWS[kind][1] if limit is None else limit, _HIGHEST))
            unlimited = label("no limit", "dim")
            grid.addWidget(add_meanings(is_limited), line, 0)
            grid.addWidget(keep_room(amount), line, 3)
            grid.addWidget(unlimited, line, 3, _RIGHT)
            (amount if limit is None else unlimited).hide()
            is_limited.toggled.connect(amount.setVisible)
            is_limited.toggled.connect(unlimited.setHidden)

    def show_usage(self, used: Usage, ahead: Usage | None) -> None:
        """Once, when the figures are known."""
        self._ahead = ahead or Usage()
        for at, (heading, usage) in enumerate((("USED", used), ("STILL TO GO", ahead)), 1):
            if usage and usage.calls:
                self._grid.addWidget(label(heading, "caption"), 0, at, _RIGHT)
                for line, kind in enumerate(KINDS, 1):
                    self._grid.addWidget(label(_format_figure(usage, kind)), line, at, _RIGHT)

    def propose_more(self, pause: OverBudgetError) -> None:
        """Raise the limit that was reached, far enough to finish if that can be told."""
        amount = self._fields[pause.kind][1]
        to_finish = pause.needed + getattr(self._ahead, pause.kind)
        wanted = max(2 * amount.value(), _MARGIN * to_finish, amount.singleStep())
        amount.setValue(float(f"{wanted:.2g}"))
        amount.setFocus()
        amount.selectAll()

    def read(self) -> Limits:
        found: dict[str, Any] = {}
        for kind, (is_limited, amount) in self._fields.items():
            amount.interpretText()
            if is_limited.isChecked():
                found[kind] = amount.value() if kind == "cost" else round(amount.value())
        return Limits(**found)


def _make_box(kind: Kind) -> QDoubleSpinBox:
    title, usual = _ROWS[kind]
    box = named(QDoubleSpinBox(), f"Most {title.lower()}")
    box.setDecimals(4 if kind == "cost" else 0)
    box.setPrefix("$" if kind == "cost" else "")
    box.setRange(0, _HIGHEST)
    box.setSingleStep(usual / 10)
    box.setGroupSeparatorShown(True)
    box.setAlignment(_RIGHT)
    box.setFixedWidth(130)
    return box


def _format_figure(usage: Usage, kind: Kind) -> str:
    if kind == "cost":
        return format_money(usage.cost) if usage.cost else "–"
    return f"{getattr(usage, kind):,}"
