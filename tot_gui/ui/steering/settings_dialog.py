"""The settings of the search that the weights panel and the toolbar do not hold."""

from collections.abc import Iterable
from typing import Any, cast

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout

from tot_gui.providers.addresses import is_server
from tot_gui.registry import strategy_for, task_for
from tot_gui.thoughts.parameter import SEARCH_SETTINGS
from tot_gui.thoughts.settings import SETTINGS
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.keep_box import KeepBox
from tot_gui.ui.parameter_field import ParameterField
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label


class SettingsDialog(Dialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, SEARCH_SETTINGS, "Apply")
        self._workspace = window.workspace
        assert self._workspace.record is not None
        self._settings = settings = self._workspace.record.graph.settings
        task, strategy = task_for(settings), strategy_for(settings)
        has_effort = is_server(settings.proposer.provider)
        applies = {"scoring": task.has_scoring_choice, "effort": has_effort}
        applies |= dict.fromkeys(("select", "temperature", "parallel", "cached"), task.makes_calls)
        self._keep = KeepBox(settings)
        self._own = [ParameterField(each, each.of(settings)) for each in strategy.parameters]
        self._fields = {
            name: ParameterField(each, each.of(settings))
            for name, each in SETTINGS.items()
            if each.place == SEARCH_SETTINGS and applies.get(name, True) and name != "keep"
        }
        widgets = [each.widget for each in (*self._own, *self._fields.values())]
        widgets.insert(len(self._own) + 1, self._keep)  # below Branches
        form = QFormLayout()
        for widget in widgets:
            form.addRow("" if isinstance(widget, QCheckBox) else widget.accessibleName(), widget)
        form.setRowVisible(self._keep, strategy.uses_keep)
        self.body.addLayout(form)
        advice = "A change of keep applies at once. The rest apply from the next step."
        if not strategy.uses_keep:
            advice = "Changes apply from the next step."
        self.body.addWidget(label(advice, "small", wrap=True))
        widgets[0].setFocus()
        self.setMinimumWidth(440)
        if task.pick_keeps_branches and task.makes_calls:
            cast(QComboBox, self._fields["select"].widget).activated.connect(self._follow_select)

    def submit(self) -> None:
        changes = _gather_changes([*self._fields.values(), self._keep])
        if own := _gather_changes(self._own):
            changes["parameters"] = self._settings.parameters | own
        self._workspace.configure(*self.outcomes(), **changes)

    def _follow_select(self) -> None:
        if self._fields["select"].value == "model":
            self._keep.lineEdit().setText(str(self._fields["branches"].value))


def _gather_changes(fields: Iterable[ParameterField | KeepBox]) -> dict[str, Any]:
    return {name: value for each in fields for name, value in each.changes().items()}
