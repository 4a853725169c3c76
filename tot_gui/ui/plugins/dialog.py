"""The plug-ins that are loaded, and adding one."""

from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox

from tot_gui.plugins import Plugin, add_plugin, load_plugins, plugin_folder
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import button, clear, column, empty_state, holder, label, row, scrolling

_WHERE_OFFERED = (
    "A task appears in New under “A checkable task”, a strategy in the toolbar, and a provider "
    "wherever a model is chosen."
)


class PluginsDialog(Dialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "Plug-ins", "Close")
        self._window = window
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).hide()
        self._list = column(spacing=12)
        removal = f"To remove one, delete its file from {plugin_folder()} and restart."
        add = button("Add a Python file…", self._ask_for_file)
        self.body.addWidget(label(_WHERE_OFFERED, wrap=True))
        self.body.addWidget(scrolling(holder(self._list)), 1)
        self.body.addWidget(label(removal, "dim", wrap=True))
        self.body.addLayout(row(add, None))
        self.resize(560, 400)
        self._refresh()

    def _refresh(self) -> None:
        self._window.jobs.start(lambda _: load_plugins(), self._show, owner=self)

    def _show(self, plugins: list[Plugin]) -> None:
        clear(self._list)
        for plugin in plugins:
            said = plugin.fault or f"Adds: {', '.join(plugin.added)}"
            detail = label(said, "danger" if plugin.fault else "dim", wrap=True)
            self._list.addLayout(column(label(plugin.name, "heading"), detail, spacing=2))
        if plugins:
            self._list.addStretch(1)
        else:
            advice = "A short Python file adds a task: see “Write a plug-in” in the manual."
            self._list.addWidget(empty_state("power-plug-outline", "No plug-ins", advice))
        self._window.workspace.shown_changed.emit()  # the toolbar lists the strategies anew

    def _ask_for_file(self) -> None:
        ask_for_file(self, "Add a plug-in", "Python files (*.py)", self._confirm)

    def _confirm(self, path: Path) -> None:
        consent = _Consent(self._window, self, path)
        consent.accepted.connect(self._refresh)
        consent.open()


class _Consent(Dialog):
    def __init__(self, window: Window, parent: Dialog, path: Path) -> None:
        super().__init__(parent, "Add a plug-in", "Run and add")
        self._jobs, self._path = window.jobs, path
        warning = (
            "It is a program. It will run now and at every start, and can do all that you can, "
            "such as read your files and keys. Add it only if you trust its author."
        )
        self.body.addWidget(label(f"Run {path.name}?", "heading", wrap=True))
        self.body.addWidget(label(warning, wrap=True))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setDefault(True)
        self.setMinimumWidth(440)

    def submit(self) -> None:
        done, failed = self.outcomes()
        self._jobs.start(lambda _: add_plugin(self._path), done, failed=failed)
