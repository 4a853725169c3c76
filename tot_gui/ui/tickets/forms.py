"""The choices that the Tickets page and the New dialog both offer: examples, and the scorer."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QFormLayout, QWidget
from shiboken6 import isValid

from tot_gui.experiments.tickets.sources import example_sources, example_text
from tot_gui.experiments.tickets.verdicts import with_corrections
from tot_gui.files.tables import TABLE_FILTER
from tot_gui.tasks.ticket.local.scorer import KEYWORDS_ONLY
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.thoughts.text import counted
from tot_gui.ui.models.picker import ModelPicker
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.column_choice import ColumnChoice
from tot_gui.ui.tickets.loading import Loaded
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import ask_for_file, button, holder, label, named, restyle, row

MASK = "Mask e-mail addresses, phone and card numbers"

_BROWSE = "?"
_LABEL_WIDTH = 74

_Place = tuple[str, str]  # a path and a sheet


def form_of(*rows: tuple[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        heading = label(title, "dim")
        heading.setMinimumWidth(_LABEL_WIDTH)
        heading.setBuddy(field)
        form.addRow(heading, field)
    return form


def narrow_box(name: str, tip: str = "") -> QComboBox:
    box = named(QComboBox(), name, tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    return box


class ExamplesForm(QWidget):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._state, self._log = state, window.workspace.log
        self._counting = Latest(window.jobs, self)
        self._choices: list[_Place] = []
        self.examples = narrow_box("Examples", "Tickets that already have their codes")
        self.labels = ColumnChoice(
            "Code columns", " > ", "Tick one column for each level, from the top down"
        )
        self._note = label(role="dim", wrap=True)
        browse = button(
            "Open…", lambda: ask_for_file(self, "Open examples", TABLE_FILTER, self._use)
        )
        named(browse, "Open examples", "Learn from another file")
        tip = "Each code that you reached by backtracking, or settled in Review, is an example too"
        self.learning = named(QCheckBox(), "Learn from my corrections", tip)
        self.learning.clicked.connect(lambda is_on: setattr(state, "learns", is_on))
        self._form = form_of(
            ("Examples", holder(row((self.examples, 1), browse))),
            ("Codes in", self.labels),
            ("", self._note),
            ("", self.learning),
        )
        self._form.setRowVisible(self.learning, False)
        self.setLayout(self._form)
        self.examples.activated.connect(self._choose)
        self.labels.changed.connect(lambda names: state.change(labels=names, listed=(), levels=()))
        state.loaded_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        loaded = self._state.loaded
        sources, table = loaded.sources, loaded.examples or loaded.table
        current, titles = _example_choices(loaded)
        self._choices = list(titles)
        self.examples.clear()
        self.examples.addItems(list(titles.values()))
        self.examples.setCurrentIndex(self._choices.index(current))
        self.labels.show_columns(table.columns if table else (), sources.labels)
        self._say(loaded.desk_fault or _account(loaded), is_fault=bool(loaded.desk_fault))
        self._count_corrections()

    def showEvent(self, event: QShowEvent) -> None:
        self._count_corrections()

    def _count_corrections(self) -> None:
        desk, log = self._state.loaded.desk, self._log

        def count(control: Control) -> int:
            return len(with_corrections(desk, log, control).corrections) if desk else 0

        def show(found: int) -> None:
            self.learning.setText(f"Learn from my {counted(found, 'correction')} too")
            self.learning.setChecked(self._state.learns)
            self._form.setRowVisible(self.learning, found > 0)

        self._counting.start(count, show)

    def _say(self, text: str, *, is_fault: bool) -> None:
        self._note.setText(text)
        restyle(self._note, "role", "danger" if is_fault else "dim")

    def _choose(self) -> None:
        path, sheet = self._choices[self.examples.currentIndex()]
        if not sheet and path in ("", self._state.loaded.sources.tickets):
            self._state.change(examples=path, examples_sheet="")
        else:
            self._use(Path(path), sheet)

    def _use(self, path: Path, sheet: str = "") -> None:
        self._state.open_examples(path, sheet, self._explain)

    def _explain(self, error: Exception) -> None:
        if isValid(self):  # the New dialog may have closed meanwhile
            self._refresh()
            self._say(str(error), is_fault=True)


def _example_choices(loaded: Loaded) -> tuple[_Place, dict[_Place, str]]:
    """The one in use, and the title of each."""
    sources, table = loaded.sources, loaded.table
    examples = None if sources.is_own_examples else loaded.examples
    current = (sources.examples, examples.sheet if examples else "")
    titles = {current: Path(sources.examples).name}
    if table:
        titles[sources.tickets, ""] = "This table's coded rows"
    else:
        titles[example_sources().examples, ""] = "The example desk, a web shop"
    for path, book in ((sources.tickets, table), (sources.examples, examples)):
        for sheet in book.sheets if book and len(book.sheets) > 1 else ():
            if not (table and (path, sheet) == (sources.tickets, table.sheet)):
                titles[path, sheet] = f"{sheet}, in {Path(path).name}"
    titles["", ""] = "None: names alone"
    return current, titles


def _account(loaded: Loaded) -> str:
    sources, desk = loaded.sources, loaded.desk
    if not (desk and loaded.examples):
        return "Examples make the scorer far more accurate than names alone."
    parts = [
        f"{counted(len(desk.examples), 'example')} of {counted(len(desk.tree.codes), 'code')}."
    ]
    if sources.is_own_examples:
        parts.append("No ticket is scored with its own label.")
    elif (columns := example_text(sources, loaded.examples)) != sources.text:
        parts.append(f"Their text is in “{', '.join(columns)}”.")
    return " ".join(parts)


class ScorerForm(QWidget):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._state = state
        self.picker = ModelPicker(window, [LOCAL], "Scorer")
        self.embeddings = narrow_box(
            "Embedding model", "Meaning needs a model of 23 MB, which is downloaded once"
        )
        self.masking = QCheckBox(MASK)
        self._weights = label(role="dim", wrap=True)
        self._tuned = QWidget()
        reset = button("Reset", lambda: state.set_weights({}), "link")
        self._tuned.setLayout(row((self._weights, 1), reset))
        self._form = form_of(
            ("Model", self.picker),
            ("Evidence", self.embeddings),
            ("Weights", self._tuned),
            ("", self.masking),
        )
        self.setLayout(self._form)
        self.picker.changed.connect(lambda: self._set(self.picker.choice()))
        self.masking.clicked.connect(lambda: self._set(state.choice))
        self.embeddings.activated.connect(self._choose_embeddings)
        state.method_changed.connect(self._refresh)
        self._refresh()

    def _set(self, choice: ModelChoice) -> None:
        self._state.set_method(choice, self.masking.isChecked())

    def _refresh(self) -> None:
        state = self._state
        is_local = state.choice.provider == LOCAL
        with QSignalBlocker(self.picker):
            self.picker.set_choice(ModelChoice(LOCAL) if is_local else state.choice)
        model = state.choice.model if is_local else ""
        titles = {
            model: f"Meaning by {Path(model).name}, and keywords",
            "": "Meaning and keywords",
            KEYWORDS_ONLY: "Keywords alone (no download)",
            _BROWSE: "Another embedding model, from a folder…",
        }
        self.embeddings.clear()
        for key, title in titles.items():
            self.embeddings.addItem(title, key)
        self.embeddings.setCurrentIndex(self.embeddings.findData(model))
        self.masking.setChecked(state.mask)
        self._weights.setText(weights_text(state.weights))
        self._form.setRowVisible(self.embeddings, is_local)
        self._form.setRowVisible(self._tuned, bool(state.weights))
        self._form.setRowVisible(self.masking, not is_local)

    def _choose_embeddings(self) -> None:
        wanted = self.embeddings.currentData()
        if wanted != _BROWSE:
            self._set(ModelChoice(LOCAL, wanted))
            return
        self._refresh()
        dialog = QFileDialog(self, "Choose a folder with tokenizer.json and model.onnx")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda folder: self._set(ModelChoice(LOCAL, folder)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def weights_text(weights: dict[str, float]) -> str:
    total = sum(weights.values()) or 1
    return ", ".join(f"{name} {weight / total:.0%}" for name, weight in weights.items())
