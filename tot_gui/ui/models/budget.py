"""The open session's limits, beside what it has used and should still need."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout

from tot_gui.session.budget import OverBudgetError, format_money
from tot_gui.session.forecast import forecast
from tot_gui.thoughts.calls import Usage
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label, named

# By field of `Usage`, which is `max_…` in the settings: the title, and a limit to start from.
_KINDS = {"calls": ("Calls", 100), "tokens": ("Tokens", 120_000), "cost": ("Money", 1.0)}
_HIGHEST = 10**12
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ADVICE = (
    "A call is sent only if the most that it can cost still fits, so a limit is never passed. "
    "Money needs prices, which you enter in the model settings."
)


class BudgetDialog(Dialog):
    """After a `pause`, the limit that was reached comes already raised."""

    def __init__(
        self,
        window: Window,
        pause: OverBudgetError | None = None,
        go_on: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(window, "Budget", "Raise and go on" if go_on else "Apply")
        self._workspace = window.workspace
        record = self._workspace.record
        assert record is not None
        self._limits: dict[str, tuple[QCheckBox, QDoubleSpinBox]] = {}
        ahead = forecast(record)
        grid = QGridLayout()
        grid.setHorizontalSpacing(22)
        for at, heading in enumerate(("USED", "STILL TO GO", "PAUSE AT"), 1):
            grid.addWidget(label(heading, "caption"), 0, at, _RIGHT)
        for line, (kind, (title, usual)) in enumerate(_KINDS.items(), 1):
            limit = getattr(record.graph.settings, f"max_{kind}")
            is_limited, amount = self._limits[kind] = QCheckBox(title), _amount_box(kind)
            is_limited.setChecked(limit is not None)
            is_limited.toggled.connect(amount.setEnabled)
            amount.setEnabled(limit is not None)
            amount.setValue(min(usual if limit is None else limit, _HIGHEST))
            grid.addWidget(is_limited, line, 0)
            grid.addWidget(label(_figure(record.usage, kind)), line, 1, _RIGHT)
            grid.addWidget(label(_figure(ahead, kind), "dim"), line, 2, _RIGHT)
            grid.addWidget(amount, line, 3)
        self.body.addLayout(grid)
        self.body.addWidget(label(_ADVICE, "small", wrap=True))
        self.setMinimumWidth(500)
        if pause:
            amount = self._limits[pause.kind][1]
            to_finish = pause.needed + getattr(ahead or Usage(), pause.kind)
            amount.setValue(max(2 * amount.value(), to_finish, amount.singleStep()))
            amount.setFocus()
        if go_on:
            self.accepted.connect(go_on)

    def submit(self) -> None:
        changes: dict[str, float | None] = {}
        for kind, (is_limited, amount) in self._limits.items():
            amount.interpretText()
            limit = amount.value() if kind == "cost" else round(amount.value())
            changes[f"max_{kind}"] = limit if is_limited.isChecked() else None
        self._workspace.configure(*self.outcomes(), **changes)


def _amount_box(kind: str) -> QDoubleSpinBox:
    box = named(QDoubleSpinBox(), f"Most {_KINDS[kind][0].lower()}")
    box.setDecimals(4 if kind == "cost" else 0)
    box.setPrefix("$" if kind == "cost" else "")
    box.setRange(0, _HIGHEST)
    box.setSingleStep(_KINDS[kind][1] / 10)
    box.setGroupSeparatorShown(True)
    box.setAlignment(_RIGHT)
    box.setFixedWidth(130)
    return box


def _figure(usage: Usage | None, kind: str) -> str:
    if usage is None or (kind == "cost" and not usage.cost):
        return "–"
    return format_money(usage.cost) if kind == "cost" else f"{getattr(usage, kind):,}"
