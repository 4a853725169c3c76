"""The half of the New experiment dialog that says which arrangements run, and on which seeds."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QSpinBox, QWidget

from tot_gui.experiments.bench.arrangements import (
    OWN_STRATEGY,
    Arrangement,
    Grid,
    list_parameters,
    parse_counts,
    parse_keeps,
    parse_values,
    published_arrangements,
    searching_strategies,
)
from tot_gui.experiments.bench.design import MAX_RUNS, USUAL_RUNS, spaced_seeds
from tot_gui.experiments.bench.proposals import DEMO_SEED, demo_seeds
from tot_gui.registry import STRATEGIES
from tot_gui.thoughts.parameter import Parameter
from tot_gui.thoughts.settings import SETTINGS
from tot_gui.ui.bench.variant_rows import VariantRows
from tot_gui.ui.parameter_field import make_choice_box, make_count_box
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import holder, label, named, row

_OWN = "The problem's own"


class GridForm(QWidget):
    changed = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._is_demo, self._is_open = True, False
        self._published = add_meanings(QCheckBox("The eight published arrangements"))
        self._published.setChecked(True)
        self._single = QCheckBox("Single call")
        self._single.setChecked(True)
        samples = SETTINGS["samples"]
        self._samples = _make_list_field(samples, "None", str(samples.default))
        self._samples.setAccessibleName("Self-consistency")
        self._branches = _make_list_field(SETTINGS["branches"], _OWN, "2, 3, 4")
        self._depths = _make_list_field(SETTINGS["depth"], _OWN)
        self._keeps = _make_list_field(SETTINGS["keep"], _OWN)
        self._strategies = {
            name: QCheckBox(STRATEGIES[name]().title) for name in searching_strategies()
        }
        self._parameters = {
            each.name: _make_list_field(each, str(each.default))
            for name in self._strategies
            for each in STRATEGIES[name]().parameters
        }
        self._strategies["beam"].setChecked(True)
        self._own = QCheckBox("As each template says")
        boxes = QGridLayout()
        boxes.setContentsMargins(0, 0, 0, 0)
        for at, box in enumerate(self._strategies.values()):
            boxes.addWidget(box, *divmod(at, 2))
        self._select = make_choice_box(SETTINGS["select"])
        self._runs = named(QSpinBox(), "Runs", "Each has its own seed, 1,000 after the last")
        self._runs.setRange(1, MAX_RUNS)
        self._runs.setValue(USUAL_RUNS)
        self._seed = named(make_count_box(SETTINGS["seed"]), "First seed")
        self._neighbours = QCheckBox("Neighbouring seeds, as published")
        self._neighbours.setChecked(True)

        lists = (*self._parameters.values(), self._branches, self._depths, self._keeps)
        self._grid_rows: dict[str, QWidget] = {
            "Baselines": self._single,
            "Self-consistency": self._samples,
            "Search": self._own,
            "Strategies": holder(boxes),
            **{field.accessibleName(): field for field in lists},
        }
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self._published)
        runs = holder(row((self._runs, 2), add_meanings(label("from seed")), (self._seed, 3)))
        rest = {self._select.accessibleName(): self._select, "Runs": runs}
        for title, field in (self._grid_rows | rest).items():
            form.addRow(label(title) if field is runs else add_meanings(label(title)), field)
        form.addRow("", self._neighbours)
        for signal in (
            *(box.toggled for box in self.findChildren(QCheckBox)),
            *(field.textChanged for field in self.findChildren(QLineEdit)),
            self._select.currentIndexChanged,
        ):
            signal.connect(self._announce)
        self._runs.valueChanged.connect(self._announce)
        self.variants = VariantRows(window, form)
        self.variants.changed.connect(self._announce)

    def suit(self, task_name: str | None, *, is_demo: bool) -> None:
        """`task_name` is empty for open problems, which always have a template."""
        self._is_demo, self._is_open = is_demo, task_name == ""
        self.variants.offer_templates(task_name)
        self._own.setChecked(True)
        self._seed.setValue(DEMO_SEED if is_demo else 0)
        self._select.setCurrentIndex(self._select.findData("model" if is_demo else "score"))
        self._announce()

    def arrangements(self) -> list[Arrangement]:
        if self._is_published:
            return published_arrangements()
        single, samples = self._single.isChecked(), parse_counts(self._samples.text(), "samples")
        if self._is_own:
            return Grid(single, samples, [OWN_STRATEGY]).arrangements()
        parameters = {name: parse_values(self._parameters[name].text()) for name in self._declared}
        return Grid(
            single,
            samples,
            self._chosen,
            parse_counts(self._branches.text(), "branches"),
            parse_counts(self._depths.text(), "depth"),
            parse_keeps(self._keeps.text()),
            self._follows,
            {**parameters},
        ).arrangements()

    def seeds(self) -> list[int]:
        if self._may_neighbour and self._neighbours.isChecked():
            return demo_seeds(self._seed.value())
        return spaced_seeds(self._seed.value(), self._runs.value())

    def common(self) -> dict[str, Any]:
        return {} if self._is_own else {"select": self._select.currentData()}

    @property
    def _chosen(self) -> list[str]:
        return [name for name, box in self._strategies.items() if box.isChecked()]

    @property
    def _declared(self) -> set[str]:
        """The parameters of the chosen strategies."""
        return {each.name for name in self._chosen for each in list_parameters(name)}

    @property
    def _has_templates(self) -> bool:
        return self._is_open or bool(self.variants.templates.chosen)

    @property
    def _is_own(self) -> bool:
        return self._has_templates and self._own.isChecked()

    @property
    def _is_published(self) -> bool:
        return self._is_demo and self._published.isChecked()

    @property
    def _may_neighbour(self) -> bool:
        return self._is_published and self._runs.value() == 2

    @property
    def _follows(self) -> bool:
        return self._is_demo and self._select.currentData() == "model"

    def _announce(self) -> None:
        self._form.setRowVisible(self._published, self._is_demo)
        self._form.setRowVisible(self._neighbours, self._may_neighbour)
        self._form.setRowVisible(self._select, not self._is_own)
        shapes = (self._grid_rows["Strategies"], self._branches, self._depths, self._keeps)
        applies: dict[QWidget, bool] = {
            self._own: self._has_templates,
            **dict.fromkeys(shapes, not self._is_own),
            **{f: n in self._declared and not self._is_own for n, f in self._parameters.items()},
        }
        for field in self._grid_rows.values():
            self._form.setRowVisible(field, applies.get(field, True) and not self._is_published)
        self._keeps.setPlaceholderText("As many as branches" if self._follows else _OWN)
        self.changed.emit()


def _make_list_field(setting: Parameter[Any], when_empty: str, text: str = "") -> QLineEdit:
    tip = f"{setting.help}\nOne number, or several to compare: 1, 2, 4".strip()
    field = named(QLineEdit(text), setting.title, tip)
    field.setPlaceholderText(when_empty)
    return field
