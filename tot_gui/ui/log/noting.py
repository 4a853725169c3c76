"""What is said about sessions afterwards: names, tags, outcomes and lessons."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import (
    QButtonGroup,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
)

from tot_gui.log.summaries import Summary
from tot_gui.results import answer_in_full
from tot_gui.session.session import Session
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted, shorten
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.draft_store import DraftKey
from tot_gui.ui.form_draft import Field, FormDraft, describe_texts
from tot_gui.ui.log import words
from tot_gui.ui.log.editing import change_sessions
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label, named, row

QUESTIONS = ("Were there enough options?", "Was a tree needed?", "Did the scores hold up?")
_TAGS_HINT = "Separated by commas"


class RenameDialog(Dialog):
    def __init__(self, window: Window, record: Snapshot) -> None:
        super().__init__(window, "Rename and tag", "Save")
        self._workspace, self._session_id = window.workspace, record.id
        self._title = _field("Name", record.annotations.title, shorten(record.problem, 80))
        self._tags = _field("Tags", ", ".join(record.annotations.tags), _TAGS_HINT)
        self._title.selectAll()
        self.body.addLayout(_form([self._title, self._tags]))
        self._title.setFocus()
        self.setMinimumWidth(480)

    def submit(self) -> None:
        title, tags = self._title.text().strip(), _tags_in(self._tags.text())
        change_sessions(
            self._workspace,
            [self._session_id],
            lambda session: session.annotate(title=title, tags=tags),
            *self.outcomes(),
        )


class TagDialog(Dialog):
    """Tags that not all of the sessions have are left alone."""

    def __init__(self, window: Window, sessions: Sequence[Summary]) -> None:
        super().__init__(window, f"Tag {counted(len(sessions), 'session')}", "Save")
        self._workspace, self._session_ids = window.workspace, [each.id for each in sessions]
        self._common = [tag for tag in sessions[0].tags if all(tag in e.tags for e in sessions)]
        self._tags = _field("Tags on all", ", ".join(self._common), _TAGS_HINT)
        self.body.addLayout(_form([self._tags]))
        self._tags.setFocus()
        self.setMinimumWidth(480)

    def submit(self) -> None:
        wanted, common = _tags_in(self._tags.text()), self._common

        def retag(session: Session) -> None:
            own = [tag for tag in session.record.annotations.tags if tag not in common]
            session.annotate(tags=tuple(dict.fromkeys([*own, *wanted])))

        change_sessions(self._workspace, self._session_ids, retag, *self.outcomes())


class OutcomeDialog(Dialog):
    def __init__(self, window: Window, record: Snapshot) -> None:
        super().__init__(window, "Outcome and lesson", "Save")
        self._workspace, self._record = window.workspace, record
        notes = record.annotations
        self._outcomes = {"": "Not known yet"} | words.OUTCOMES
        self._choices = QButtonGroup(self)
        for place, (outcome, title) in enumerate(self._outcomes.items()):
            choice = QPushButton(title, autoDefault=False)
            choice.setCheckable(True)
            choice.setChecked(outcome == notes.outcome)
            self._choices.addButton(choice, place)
        self._note = _paragraph("What happened", notes.outcome_note)
        self._lesson = _paragraph("Lesson", notes.lesson)
        self._answers = [
            _field(question, notes.reflections.get(question, ""), "Optional")
            for question in QUESTIONS
        ]
        self.body.addWidget(label(shorten(record.title, 160), "heading", wrap=True))
        if answer := answer_in_full(record):
            self.body.addWidget(label(f"Answer: {shorten(answer, 160)}", "dim", wrap=True))
        self.body.addLayout(row(*self._choices.buttons(), spacing=6))
        for paragraph in (self._note, self._lesson):
            self.body.addWidget(label(paragraph.accessibleName()))
            self.body.addWidget(paragraph, 1)
        self.body.addLayout(_form(self._answers))
        fields = describe_texts(self._note, self._lesson, *self._answers)
        fields["Outcome"] = Field(self._read_outcome, self._choose, self._choices.idToggled)
        self.set_draft(FormDraft(window, DraftKey("outcome", record.id), fields))
        self._choices.buttons()[self._choices.checkedId()].setFocus()
        self.resize(560, 480)

    def _read_outcome(self) -> str:
        return list(self._outcomes)[self._choices.checkedId()]

    def _choose(self, outcome: str) -> None:
        self._choices.button(list(self._outcomes).index(outcome)).setChecked(True)

    def submit(self) -> None:
        answers = {each.accessibleName(): each.text().strip() for each in self._answers}
        reflections = self._record.annotations.reflections | answers
        fields = {
            "outcome": self._read_outcome(),
            "outcome_note": self._note.toPlainText().strip(),
            "lesson": self._lesson.toPlainText().strip(),
            "reflections": {question: text for question, text in reflections.items() if text},
        }
        change_sessions(
            self._workspace,
            [self._record.id],
            lambda session: session.annotate(**fields),
            *self.outcomes(),
        )


def _tags_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def _field(name: str, text: str, placeholder: str) -> QLineEdit:
    field = named(QLineEdit(text), name)
    field.setPlaceholderText(placeholder)
    return field


def _paragraph(name: str, text: str) -> QPlainTextEdit:
    field = named(QPlainTextEdit(text), name)
    field.setTabChangesFocus(True)
    field.setMinimumHeight(56)
    return field


def _form(fields: Iterable[QLineEdit]) -> QFormLayout:
    form = QFormLayout()
    for field in fields:
        form.addRow(field.accessibleName(), field)
    return form
