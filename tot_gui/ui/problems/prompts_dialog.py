"""Editing what the model is asked."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tot_gui.errors import InputError
from tot_gui.registry import task_for
from tot_gui.session.session import Session
from tot_gui.tasks.catalogue import PromptKind, catalogue, check_prompt
from tot_gui.tasks.prompts import placeholders, stored_prompts
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.template import prompt_inputs
from tot_gui.thoughts.text import storable
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import button, column, label, named, row


class PromptsDialog(Dialog):
    """`apply` closes the dialog, or has it show an error."""

    def __init__(
        self,
        parent: QWidget,
        prompts: Mapping[str, str],
        kinds: Mapping[str, PromptKind],
        apply: Callable[[dict[str, str], Dialog], object],
    ) -> None:
        super().__init__(parent, "Prompts", "Apply")
        self._apply, self._kinds = apply, kinds
        self._before = {name: prompts.get(name, kind.text) for name, kind in kinds.items()}
        self._texts = dict(self._before)
        self._names = list(kinds)
        self.list = EntryList("Prompts", self._entry, lines=1)
        self.list.set_count(len(self._names))
        self.list.setFixedWidth(170)
        self.text = named(QPlainTextEdit(), "Prompt text")
        self.text.setTabChangesFocus(True)
        self._about = label(role="heading", wrap=True)
        self._placeholders = label(role="small", wrap=True)
        self._revert = button("Undo my changes", self._take_back, "link")
        editor = column(
            row((self._about, 1), self._revert), (self.text, 1), self._placeholders, spacing=6
        )
        self.body.addLayout(row(self.list, (editor, 1), spacing=14))
        self.list.selectionModel().currentChanged.connect(lambda: self._show())
        self.text.textChanged.connect(self._keep)
        self.list.highlight(0)
        self.resize(860, 580)

    @property
    def _name(self) -> str:
        return self._names[self.list.current or 0]

    def submit(self) -> None:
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
        self._apply({name: text for name, text in prompts.items() if text}, self)

    def _entry(self, at: int) -> Entry:
        name = self._names[at]
        is_changed = self._texts[name] != self._before[name]
        return Entry(name, icon="pencil-outline" if is_changed else "text-box-outline")

    def _show(self) -> None:
        kind = self._kinds[self._name]
        self._about.setText(kind.about or self._name)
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

    def _take_back(self) -> None:
        self._texts[self._name] = self._before[self._name]
        self._show()


def edit_prompts(window: Window) -> None:
    record = window.workspace.record
    assert record is not None
    prompts = stored_prompts(record.graph.settings, record.inputs.__getitem__)
    # Another task's prompts can use what they use now, and nothing more is known of them.
    kinds = (
        catalogue().prompts
        if task_for(record.graph.settings).is_open_problem
        else {n: PromptKind("", (), tuple(sorted(placeholders(t))), t) for n, t in prompts.items()}
    )

    def apply(edited: dict[str, str], dialog: Dialog) -> None:
        def change(session: Session, _: Control) -> None:
            if edited != prompts:
                session.configure(session.graph.settings, prompt_inputs(edited))

        window.workspace.do(change, *dialog.outcomes())

    PromptsDialog(window, prompts, kinds, apply).open()
