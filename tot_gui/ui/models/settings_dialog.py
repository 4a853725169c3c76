"""The servers that the user has, the model for new problems, and the cache."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QListWidget, QMenu, QStackedWidget, QWidget

from tot_gui.errors import InputError
from tot_gui.providers.addresses import address_of
from tot_gui.providers.choices import is_approved
from tot_gui.providers.keys import forget_key, store_key, variable_of
from tot_gui.providers.setup import Server, Setup, load_setup, presets, save_setup
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.thoughts.text import shorten
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.models.naming import title_of
from tot_gui.ui.models.saved import news_of, readable_setup
from tot_gui.ui.models.server_form import ServerForm
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.widgets import button, column, empty_state, label, named, row

_WELCOME = (
    "Run a model on this machine with Ollama, llama.cpp, LM Studio or vLLM, or use a hosted one "
    "with your key. With neither, choose “Copy and paste” as the model and use any chat."
)


class _Entry(NamedTuple):
    server: Server
    typed_key: str
    forgets_key: bool


class SettingsDialog(Dialog):
    """It opens at the open session's model, or at `current`.

    With `current` it picks a model for one use, so the default changes only by its tick.
    """

    saved = Signal(object)  # the model that was on show, or None

    def __init__(
        self, window: Window, parent: QWidget | None = None, current: ModelChoice | None = None
    ) -> None:
        super().__init__(parent or window, "Model settings", "Save")
        self._window = window
        self._forms: list[ServerForm] = []
        self._is_picking = current is not None
        self._keeps_default = self._is_picking
        self._list = named(QListWidget(), "Servers")
        self._list.setFixedWidth(190)
        self._pages = QStackedWidget()
        self._hours = named(QDoubleSpinBox(), "Cache lifetime")
        self._hours.setDecimals(0)
        self._hours.setRange(0, 24 * 365)
        self._hours.setSuffix(" hours")
        self._hours.setSpecialValueText("no time")
        self._remove = button("Remove", self._remove_current)
        self._lay_out()
        self._list.currentRowChanged.connect(self._show_page)
        self.finished.connect(self._stop_tests)
        try:
            self._before = load_setup()
        except InputError as error:
            self._before = Setup()
            self.show_error(InputError(error.message, "Saving will replace it."))
        self._hours.setValue(self._before.cache_hours)
        for server in self._before.servers:
            self._append(server)
        if self._forms:
            self._list.setCurrentRow(0)
            self._list.setFocus()
        self._show_page()
        record = window.workspace.record
        self._go_to(current or (record.graph.settings.proposer if record else ModelChoice()))

    def submit(self) -> None:
        entries = self._entries()
        servers = tuple(entry.server for entry in entries)
        ticked = [s for s, f in zip(servers, self._forms, strict=True) if f.is_default.isChecked()]
        default = ticked[0].choice() if ticked else None
        shown = servers[self._list.currentRow()].choice() if servers else None
        if self._is_picking:
            earlier = self._before.default if self._keeps_default else None
            default = default or (earlier if earlier and Setup(servers).knows(earlier) else None)
            servers = tuple(self._keep_usual_model(each, default) for each in servers)
        setup = Setup(servers, default, self._hours.value())
        close, show_error = self.outcomes()

        def finish(unkept: list[Server]) -> None:
            news_of(self._window).saved.emit()
            self.saved.emit(shown if shown and shown.model else None)
            close(None)
            if unkept:
                self._window.banner.say(
                    f"This system has no keyring, so the key for {unkept[0].title} lasts only "
                    f"until tot-gui closes. To keep it, set {variable_of(unkept[0].provider)}.",
                    "warning",
                )

        before = self._before
        self._window.jobs.start(
            lambda _: _save(before, setup, entries), finish, failed=show_error, owner=self
        )

    def _keep_usual_model(self, server: Server, default: ModelChoice | None) -> Server:
        usual = self._before.server_for(server.choice()).model
        if not (usual and server.model) or default == server.choice():
            return server
        return replace(
            server, model=usual, models=(*dict.fromkeys([*server.models, server.model]),)
        )

    def _lay_out(self) -> None:
        menu, starts = QMenu(self), []
        for preset in presets():
            menu.addAction(preset.name, partial(self._add, preset))
            if preset.name in ("Ollama", "OpenAI", "Anthropic"):
                starts.append(button(preset.name, partial(self._add, preset)))
        add = button("Add", lambda: None)
        add.setMenu(menu)
        self._pages.addWidget(empty_state("server-outline", "No server yet", _WELCOME, *starts))
        servers = column((self._list, 1), row(add, self._remove))
        self.body.addLayout(row(servers, (self._pages, 1), spacing=18), 1)
        cache = (label("Cache: reuse the reply to the very same call for"), self._hours)
        self.body.addSpacing(6)
        self.body.addLayout(row(*cache, None))
        self.resize(820, 560)
        starts[0].setFocus()

    def _go_to(self, choice: ModelChoice) -> None:
        """A server that only a session names is never filled in, lest a key be typed for it."""
        setup = self._before
        with suppress(InputError):
            if setup.knows(choice):
                self._list.setCurrentRow(at := setup.servers.index(setup.server_for(choice)))
                if self._is_picking and choice.model:
                    self._forms[at].show_model(choice.model)
            elif address_of(choice) and is_approved(choice, setup):
                self._add(Server("", choice.provider, choice.base_url, choice.model))

    def _add(self, server: Server) -> None:
        has_default = any(form.is_default.isChecked() for form in self._forms)
        has_default |= self._keeps_default and self._before.default is not None
        form = self._append(server)
        form.is_default.setChecked(not has_default)
        self._list.setCurrentRow(len(self._forms) - 1)
        form.setFocus()

    def _append(self, server: Server) -> ServerForm:
        form = ServerForm(self._window.jobs, server)
        with suppress(InputError):
            default = self._before.default
            form.is_default.setChecked(default is not None and server.serves(default))
        form.is_default.clicked.connect(partial(self._untick_others, form))
        if self._is_picking and form.is_default.isChecked():
            form.model_changed.connect(partial(self._tick_if_default, form))
        form.renamed.connect(self._show_titles)
        self._forms.append(form)
        self._pages.addWidget(form)
        self._list.addItem(form.title)
        return form

    def _remove_current(self) -> None:
        at = self._list.currentRow()
        form = self._forms.pop(at)
        form.stop()
        self._pages.removeWidget(form)
        form.deleteLater()
        self._list.takeItem(at)
        self._show_page()

    def _show_page(self) -> None:
        self._pages.setCurrentIndex(self._list.currentRow() + 1)
        self._remove.setEnabled(bool(self._forms))

    def _show_titles(self) -> None:
        for at, form in enumerate(self._forms):
            self._list.item(at).setText(form.title)

    def _tick_if_default(self, form: ServerForm, model: str) -> None:
        if self._keeps_default and (default := self._before.default):
            form.is_default.setChecked(model.strip() == default.model)

    def _untick_others(self, ticked: ServerForm, _: bool = False) -> None:
        self._keeps_default = False
        for form in self._forms:
            if form is not ticked:
                form.is_default.setChecked(False)

    def _stop_tests(self) -> None:
        for form in self._forms:
            form.stop()

    def _entries(self) -> list[_Entry]:
        """An error brings its server's page to the front."""
        entries: list[_Entry] = []
        for at, form in enumerate(self._forms):
            try:
                server = form.server()
                twin = next((e for e in entries if e.server.serves(server.choice())), None)
                if twin and server.address:
                    raise InputError(f"{twin.server.title} already has this address.")
                if form.is_default.isChecked() and not server.model:
                    raise InputError("No model is chosen.", "Test the connection to list them.")
                entries.append(_Entry(server, form.typed_key, form.forgets_key))
            except InputError:
                self._list.setCurrentRow(at)
                raise
        return entries


def open_settings(window: Window) -> None:
    """A session keeps its own model, so a change here is offered to it afterwards."""
    workspace = window.workspace

    def offer(choice: ModelChoice | None) -> None:
        settings = workspace.record and workspace.record.graph.settings
        if not (choice and settings and workspace.can_take_model and window.page_id == SEARCH):
            return
        if choice not in (settings.proposer, settings.scorer):
            switch = partial(workspace.configure, proposer=choice, scorer=None)
            use = {f"Use {shorten(choice.title, 40)}": switch}
            now = title_of(settings.proposer, readable_setup())
            window.banner.say(f"Saved. This session's model is still “{now}”.", "good", use)

    dialog = SettingsDialog(window)
    dialog.saved.connect(offer)
    dialog.open()


def _save(before: Setup, setup: Setup, entries: list[_Entry]) -> list[Server]:
    """Returns the servers whose keys could not be kept beyond this run."""
    save_setup(setup)
    kept = {entry.server.address for entry in entries if not entry.forgets_key}
    for server in (*before.servers, *setup.servers):
        with suppress(InputError):
            if server.address not in kept:
                forget_key(server.address)
    return [
        server
        for server, typed_key, _ in entries
        if typed_key and store_key(server.address, typed_key) == "memory"
    ]
