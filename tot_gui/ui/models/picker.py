"""A drop-down of every model that is set up, with a way to set up more."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from tot_gui.errors import InputError
from tot_gui.providers.addresses import MANUAL, address_of, is_loopback
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.ui.models.naming import icon_of, title_of, whereabouts
from tot_gui.ui.models.saved import choices_in, news_of, readable_setup
from tot_gui.ui.models.settings_dialog import SettingsDialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import button, column, label, named, row


class _ModelBox(QComboBox):
    opening = Signal()

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()


class ModelPicker(QWidget):
    """`offline` names providers such as "simulator" that come first, and the first is chosen."""

    changed = Signal()

    def __init__(self, window: Window, offline: Sequence[str] = (), name: str = "Model") -> None:
        super().__init__()
        self._window, self._offline = window, offline
        self._choices: list[ModelChoice] = []
        self._served: dict[ModelChoice, list[ModelChoice]] = {}  # as asked since this was made
        self._box = named(_ModelBox(), name)
        self._box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._box.setMinimumContentsLength(16)
        self._box.setMaxVisibleItems(16)
        self._note = label("", "dim", wrap=True)
        set_up = button("Set up…", self._set_up)
        self.setLayout(column(row((self._box, 1), set_up), self._note, spacing=4))
        self.setFocusProxy(self._box)
        self._fill(ModelChoice(offline[0]) if offline else None)
        self._box.currentIndexChanged.connect(self._announce)
        self._box.opening.connect(self._ask_server)
        news_of(window).saved.connect(self._refill)

    def choice(self) -> ModelChoice:
        return self._choices[self._box.currentIndex()]

    def set_choice(self, choice: ModelChoice | None) -> None:
        """None or a blank choice means the default model."""
        before = self.choice()
        self._fill(choice)
        if self.choice() != before:
            self.changed.emit()

    def _refill(self) -> None:
        self._fill(self.choice())

    def _ask_server(self) -> None:
        """One on this machine gains and loses models. A hosted one is asked only in Set up."""
        from tot_gui.providers.listing import list_models  # asyncio is slow to import

        def add(models: list[str]) -> None:
            self._served[chosen] = [replace(chosen, model=each) for each in models]
            if not {*self._served[chosen]} <= {*self._choices}:
                is_open = self._box.view().isVisible()
                self._refill()
                if is_open:
                    self._box.showPopup()  # at its new height

        chosen = replace(self.choice(), model="")
        with suppress(InputError):  # the note below the list says it
            if is_loopback(address_of(chosen)) and chosen not in self._served:
                self._served[chosen] = []
                ask = partial(list_models, readable_setup().server_for(chosen), "")
                self._window.jobs.start(ask, add, failed=lambda _: None, owner=self)

    def _fill(self, wanted: ModelChoice | None) -> None:
        setup = readable_setup()
        wanted = wanted if wanted and wanted.provider else setup.default or ModelChoice(MANUAL)
        listed = [*map(ModelChoice, self._offline), *choices_in(setup), wanted]
        listed += chain.from_iterable(self._served.values())
        self._choices = list(dict.fromkeys(listed))
        self._box.blockSignals(True)
        self._box.clear()
        for each in self._choices:
            self._box.addItem(icon(icon_of(each)), title_of(each, setup))
        self._box.setCurrentIndex(self._choices.index(wanted))
        self._box.blockSignals(False)
        self._note.setText(whereabouts(wanted))

    def _announce(self) -> None:
        self._note.setText(whereabouts(self.choice()))
        self.changed.emit()

    def _set_up(self) -> None:
        dialog = SettingsDialog(self._window, self, self.choice())
        dialog.saved.connect(self.set_choice)
        dialog.open()
