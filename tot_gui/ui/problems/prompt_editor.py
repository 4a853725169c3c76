"""The one editor for what a model is asked."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tot_gui.errors import InputError
from tot_gui.registry import task_for
from tot_gui.tasks.catalogue import PromptKind, catalogue, check_prompt
from tot_gui.tasks.prompts import placeholders
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.text import storable
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.form_draft import Field
from tot_gui.ui.widgets import button, column, label, named, row


class PromptEditor(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kinds: Mapping[str, PromptKind] = {}
        self._before: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._names: list[str] = []
        self.list = EntryList("Prompts", self._make_entry, lines=1)
        self.list.setFixedWidth(150)
        self.text = named(QPlainTextEdit(), "Prompt text")
        self.text.setTabChangesFocus(True)
        self._about = label(role="heading", wrap=True)
        self._placeholders = label(role="small", wrap=True)
        self._revert = button("Undo my changes", self._take_back, "link")
        editor = column(
            row((self._about, 1), self._revert), (self.text, 1), self._placeholders, spacing=6
        )
        self.setLayout(row(self.list, (editor, 1), spacing=14))
        self.setFocusProxy(self.text)
        self.list.selectionModel().currentChanged.connect(lambda: self._show())
        self.text.textChanged.connect(self._keep)

    def show_prompts(self, prompts: Mapping[str, str], kinds: Mapping[str, PromptKind]) -> None:
        self._kinds, self._names = kinds, list(kinds)
        self._before = {name: prompts.get(name, kind.text) for name, kind in kinds.items()}
        self._texts = dict(self._before)
        self.list.set_count(len(self._names))
        self.list.setVisible(len(self._names) > 1)
        for part in (self.text, self._revert, self._placeholders):
            part.setVisible(bool(self._names))
        if self._names:
            self.list.highlight(0)
            self._show()
        else:
            self._about.setText("This template has no such prompt to edit.")

    @property
    def is_changed(self) -> bool:
        return self._texts != self._before

    def read(self) -> dict[str, str]:
        """A prompt that cannot be used is shown, and raises `InputError`."""
        texts = {name: storable(text) for name, text in self._texts.items()}
        # A blank prompt is the default one, or none where there is no default.
        prompts = {n: text if text.strip() else self._kinds[n].text for n, text in texts.items()}
        for at, name in enumerate(self._names):
            try:
                if prompts[name]:
                    check_prompt(name, prompts[name], self._kinds[name])
            except InputError:
                self.list.highlight(at)
                raise
        return {name: text for name, text in prompts.items() if text}

    def describe_fields(self) -> dict[str, Field]:
        """For a draft, so that a prompt outlives its dialog."""

        def make(name: str) -> Field:
            def restore(text: str) -> None:
                self._texts[name] = text
                self._show()

            return Field(lambda: self._texts.get(name, ""), restore, self.changed)

        return {f"Prompt {name}": make(name) for name in self._names}

    @property
    def _name(self) -> str:
        return self._names[self.list.current or 0]

    def _make_entry(self, at: int) -> Entry:
        name = self._names[at]
        is_changed = self._texts[name] != self._before[name]
        return Entry(name, icon="pencil-outline" if is_changed else "text-box-outline")

    def _show(self) -> None:
        kind = self._kinds[self._name]
        self._about.setText(kind.about or f"The “{self._name}” prompt")
        self.text.setPlaceholderText(kind.text or "Off. Write a prompt to turn it on.")
        meanings = catalogue().meanings if kind.about else {}
        notes = [
            f"{{{name}}}  {meanings.get(name, '')}{' (required)' if name in kind.needs else ''}"
            for name in kind.placeholders
        ]
        notes += ["The form of the reply is added for you."] if kind.about else []
        self._placeholders.setText("\n".join(notes))
        self.text.setPlainText(self._texts[self._name])

    def _keep(self) -> None:
        if self.text.document().isModified():
            self._texts[self._name] = self.text.toPlainText()
        self._revert.setEnabled(self._texts[self._name] != self._before[self._name])
        self.list.viewport().update()
        self.changed.emit()

    def _take_back(self) -> None:
        self._texts[self._name] = self._before[self._name]
        self._show()


def describe_prompts(settings: Settings, prompts: Mapping[str, str]) -> Mapping[str, PromptKind]:
    """Another task's prompts can use what they use now, and nothing more is known of them."""
    task = task_for(settings)
    if task.is_open_problem or not task.can_generate:
        return catalogue().prompts
    return {n: PromptKind("", (), tuple(sorted(placeholders(t))), t) for n, t in prompts.items()}
