"""Saving the open session's criteria, rules and prompts as the user's own template."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFormLayout, QLineEdit

from tot_gui.errors import InputError
from tot_gui.tasks.catalogue import without_defaults
from tot_gui.tasks.prompts import stored_prompts
from tot_gui.tasks.templates import own_template_path, save_template
from tot_gui.thoughts.template import Template
from tot_gui.thoughts.text import storable
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label, named

_WHAT_IS_SAVED = (
    "It holds the criteria, the search settings and the prompts. It never holds your problem, "
    "a model, an address or a key, so it is safe to share."
)


class SaveTemplateDialog(Dialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "Save as a template", "Save")
        self._window = window
        assert window.workspace.record is not None
        self._record = window.workspace.record
        self.name = named(QLineEdit(), "Name")
        self.name.setPlaceholderText("Such as: Vendor choice")
        self.name.textChanged.connect(self._warn_of_replacing)
        self.advice = named(QLineEdit(), "When to use it")
        self.advice.setPlaceholderText("One line, shown in New")
        self._replacing = label("You have a template of this name.", "warning")
        self._replacing.hide()
        form = QFormLayout()
        for field in (self.name, self.advice):
            form.addRow(field.accessibleName(), field)
        self.body.addLayout(form)
        self.body.addWidget(label(_WHAT_IS_SAVED, "small", wrap=True))
        self.body.addWidget(self._replacing)
        self.setMinimumWidth(500)
        self.name.setFocus()

    def submit(self) -> None:
        window, settings = self._window, self._record.graph.settings
        prompts = stored_prompts(settings, self._record.inputs.__getitem__)
        title, advice = (storable(field.text().strip()) for field in (self.name, self.advice))
        template = Template(title, advice, settings, without_defaults(prompts))
        done, failed = self.outcomes()

        def announce(path: Path) -> None:
            done(None)
            folder = QUrl.fromLocalFile(path.parent)
            window.banner.say(
                f"Saved as {path.name}. “{title}” is now among the templates in New.",
                "good",
                {"Show the folder": lambda: QDesktopServices.openUrl(folder)},
            )

        window.jobs.start(lambda _: save_template(template), announce, failed=failed)

    def _warn_of_replacing(self) -> None:
        try:
            exists = own_template_path(self.name.text()).exists()
        except (InputError, OSError):
            exists = False
        self._replacing.setVisible(exists)
        self.ok.setText("Replace" if exists else "Save")
