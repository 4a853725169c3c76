"""One server's page in the model settings."""

import os
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from tot_gui.errors import InputError
from tot_gui.providers.addresses import checked_address, is_server, usual_address
from tot_gui.providers.keys import Key, checked_key, find_key, variable_of
from tot_gui.providers.setup import Price, Server
from tot_gui.registry import provider_for
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import EFFORTS
from tot_gui.thoughts.text import counted
from tot_gui.ui.models.naming import whereabouts
from tot_gui.ui.shell.jobs import Jobs, Latest
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    choice,
    column,
    label,
    named,
    plain_tip,
    restyle,
    row,
)

# By field of `Server`: the name, what the lowest value means, that value, the highest and the unit.
_LIMITS = {
    "parallel": ("Calls at once", "as in the search", 0, 256, ""),
    "per_minute": ("Requests a minute", "no limit", 0, 1_000_000, ""),
    "timeout": ("Wait for a reply", "", 1, 86_400, " s"),
    "extra_tokens": ("Extra reply tokens", "none", 0, 1_000_000, ""),
}
_UNTESTED = "It lists the server's models, and costs nothing."
_UNSET = -0.1  # a price
_KEY_PLACES = {
    "keyring": "Saved in the system keyring",
    "memory": "Kept until tot-gui closes",
    "environment": "Taken from {variable}",
}


class ServerForm(QWidget):
    renamed = Signal()
    model_changed = Signal(str)

    def __init__(self, jobs: Jobs, server: Server) -> None:
        super().__init__()
        self.forgets_key = False
        self._server, self._prices = server, dict(server.prices)
        self._variable = variable_of(server.provider)
        self._testing, self._finding_key = Latest(jobs, self), Latest(jobs, self)

        self._name = named(QLineEdit(server.name), "Name")
        self._address = named(QLineEdit(server.base_url), "Address")
        self._address.setPlaceholderText(_usual(server) or "http://localhost:11434/v1")
        self._whereabouts = ElidedLabel("", "small")
        self._key = named(QLineEdit(), "Key")
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self._forget = button("Forget", self._forget_key, "link")
        self._shares_key = QCheckBox(f"Send it the key in {self._variable}")
        self._shares_key.setChecked(server.takes_environment_key)
        self._outcome = label("", "dim", wrap=True)
        self._outcome.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self._model = named(QComboBox(), "Model")
        self._model.setEditable(True)
        self._model.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._model.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._model.addItems(server.models)
        self._model.setEditText(server.model)
        self.is_default = QCheckBox("Start new problems with this model")
        self._price_boxes = (_price_box("prompt"), _price_box("reply"), _price_box("cached"))
        self._price_note = label("", "small")
        efforts: dict[str, str] = {"": "the model's own"} | {each: each for each in EFFORTS}
        self._effort = choice("Reasoning effort", efforts, server.effort or "")
        self._limits = {field: _limit_box(server, field) for field in _LIMITS}
        self._lay_out()

        self._name.textChanged.connect(self.renamed)
        self._address.textChanged.connect(self.renamed)
        self._address.textEdited.connect(self._leave_address)
        self._shares_key.toggled.connect(self._look_for_key)
        self._model.editTextChanged.connect(self.model_changed)
        self._model.editTextChanged.connect(self._show_prices)
        self._model.editTextChanged.connect(self._show_whereabouts)
        for box in self._price_boxes:
            box.valueChanged.connect(self._take_prices)
        self._show_prices()
        self._look_for_key()
        if not is_server(server.provider):
            self._say(f"The plug-in for “{server.provider}” is not loaded.", "warning")
            self.setEnabled(False)

    @property
    def title(self) -> str:
        try:
            return self.server().title
        except InputError:
            return self._name.text().strip() or "New server"

    @property
    def typed_key(self) -> str:
        return checked_key(self._key.text())

    def server(self) -> Server:
        """As the form stands, or an `InputError`."""
        if not is_server(self._server.provider):
            return self._server  # kept for when its plug-in is back
        address = self._address.text().strip()
        if not (address or _usual(self._server)):
            raise InputError("The server's address is missing.")
        return replace(
            self._server,
            name=self._name.text().strip(),
            base_url=checked_address(address) if address else "",
            model=self._model.currentText().strip(),
            models=tuple(map(self._model.itemText, range(self._model.count()))),
            prices=dict(self._prices),
            effort=self._effort.currentData() or None,
            takes_environment_key=self._shares_key.isChecked(),
            **{field: box.value() for field, box in self._limits.items()},
        )

    def show_model(self, model: str) -> None:
        self._model.setEditText(model)

    def stop(self) -> None:
        self._testing.cancel()

    def _lay_out(self) -> None:
        form = self._form = QFormLayout()
        form.setVerticalSpacing(6)
        form.setHorizontalSpacing(14)
        form.addRow("Name", self._name)
        form.addRow("Address", self._address)
        form.addRow("", self._whereabouts)
        form.addRow("Key", row((self._key, 1), self._forget))
        form.addRow("", self._shares_key)
        form.addRow("", row(button("Test connection", self._test), (self._outcome, 1), spacing=10))
        form.addRow("Model", self._model)
        prices = row()
        for amount, unit in zip(self._price_boxes, ("In", "Out", "Cached in"), strict=True):
            prices.addWidget(label(unit, "dim"))
            prices.addWidget(amount, 1)
        form.addRow("Price", prices)
        form.addRow("", self._price_note)
        form.addRow("", self.is_default)
        limits = QGridLayout()
        limits.setHorizontalSpacing(14)
        for at, box in enumerate((*self._limits.values(), self._effort)):
            line, side = divmod(at, 2)
            limits.addWidget(label(box.accessibleName()), line, 2 * side)
            limits.addWidget(box, line, 2 * side + 1)
            limits.setColumnStretch(2 * side + 1, 1)
        self.setLayout(column(form, None, label("LIMITS", "caption"), limits))
        self._say(_UNTESTED, "small")
        self._forget.hide()
        self.setFocusProxy(
            self._key if provider_for(self._server.provider).needs_key else self._address
        )

    def _leave_address(self) -> None:
        """What was allowed and learnt for one address does not hold for another."""
        self._shares_key.setChecked(False)
        self.forgets_key = False
        self._testing.cancel()
        self._say(_UNTESTED, "small")
        self._look_for_key()

    def _look_for_key(self) -> None:
        self._finding_key.cancel()
        self._show_key(None)
        self._show_whereabouts()
        try:
            server = self.server()
        except InputError:
            self._form.setRowVisible(self._shares_key, False)
            return
        is_elsewhere = server.address != _usual(server)
        self._form.setRowVisible(self._shares_key, is_elsewhere and self._variable in os.environ)
        self._finding_key.start(lambda _: find_key(server), self._show_key, failed=self._show_error)

    def _show_whereabouts(self) -> None:
        try:
            self._whereabouts.setText(whereabouts(self.server().choice()))
        except InputError:
            self._whereabouts.setText("Most addresses end in /v1.")

    def _show_key(self, key: Key | None) -> None:
        needs_key = provider_for(self._server.provider).needs_key
        absent = "Paste it here, or set {variable}" if needs_key else "Only if the server wants one"
        words = _KEY_PLACES[key.source] if key else absent
        self._key.setPlaceholderText(words.format(variable=self._variable))
        self._forget.setVisible(key is not None and key.source != "environment")

    def _forget_key(self) -> None:
        self.forgets_key = True
        self._key.clear()
        self._key.setFocus()
        self._show_key(None)

    def _test(self) -> None:
        try:
            work = partial(_list_models, self.server(), self.typed_key)
        except InputError as error:
            self._show_error(error)
            return
        self._say("Asking the server…", "dim")
        self._testing.start(work, self._show_models, failed=self._show_error)

    def _show_models(self, models: list[str]) -> None:
        wanted = self._model.currentText().strip()
        if f"{wanted}:latest" in models:  # Ollama takes either name
            models = [wanted if each == f"{wanted}:latest" else each for each in models]
        self._model.clear()
        self._model.addItems(models)
        # Of many, the first may be the dearest, or no chat model at all.
        self._model.setEditText(wanted or (models[0] if len(models) == 1 else ""))
        self._show_whereabouts()
        found = f"Connected. It lists {counted(len(models), 'model')}"
        if not models:
            self._say(f"{found}: load one on the server, then test again.", "warning")
        elif wanted and wanted not in models:
            self._say(f"{found}, but not this one.", "warning")
        else:
            self._say(f"{found}." if self._model.currentText() else f"{found}: choose one.", "good")

    def _show_error(self, error: Exception) -> None:
        self._say(str(error).replace(" in the model settings", ""), "danger")

    def _say(self, text: str, role: str) -> None:
        restyle(self._outcome, "role", role)
        self._outcome.setText(text)
        self._outcome.setToolTip(plain_tip(text))

    def _show_prices(self) -> None:
        model = self._model.currentText().strip()
        price = self._prices.get(model)
        amounts = (price.prompt, price.completion, price.cached) if price else (None,) * 3
        for box, amount in zip(self._price_boxes, amounts, strict=True):
            box.blockSignals(True)
            box.setValue(_UNSET if amount is None else amount)
            box.blockSignals(False)
            box.setEnabled(bool(model))
        self._explain_prices(is_partial=False)

    def _take_prices(self) -> None:
        model = self._model.currentText().strip()
        prompt, reply, cached = (box.value() for box in self._price_boxes)
        if min(prompt, reply) < 0:  # half a price would let a limit on money be passed
            self._prices.pop(model, None)
        else:
            self._prices[model] = Price(prompt, reply, None if cached < 0 else cached)
        self._explain_prices(is_partial=min(prompt, reply) < 0 <= max(prompt, reply, cached))

    def _explain_prices(self, *, is_partial: bool) -> None:
        text = "Give both In and Out." if is_partial else "For a million tokens of this model."
        self._price_note.setText(text)
        restyle(self._price_note, "role", "warning" if is_partial else "small")


def _list_models(server: Server, typed_key: str, control: Control) -> list[str]:
    from tot_gui.providers.listing import list_models  # asyncio is slow to import

    return list_models(server, typed_key, control)


def _usual(server: Server) -> str:
    try:
        return usual_address(server.provider)
    except InputError:
        return ""


def _price_box(of: str) -> QDoubleSpinBox:
    box = named(QDoubleSpinBox(), f"Price of a million {of} tokens")
    box.setDecimals(3)
    box.setRange(_UNSET, 100_000)
    box.setSingleStep(-_UNSET)
    box.setPrefix("$")
    box.setSpecialValueText("not set")
    return box


def _limit_box(server: Server, field: str) -> QSpinBox:
    name, at_lowest, lowest, highest, unit = _LIMITS[field]
    box = named(QSpinBox(), name)
    box.setRange(lowest, highest)
    box.setSpecialValueText(at_lowest)
    box.setSuffix(unit)
    box.setValue(round(min(getattr(server, field), highest)))
    return box
