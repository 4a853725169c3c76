"""Starting a decision with no model: from typed options, or from a table of them."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QFormLayout, QLineEdit

from tot_gui.errors import InputError
from tot_gui.files.options import looks_like_options, options_problem
from tot_gui.files.tables import TABLE_FILTER, Table, is_table, read_table
from tot_gui.tasks.problem.starting import problem_templates
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Criterion, Rubric
from tot_gui.thoughts.template import Template
from tot_gui.ui.shell.hooks import NewPage, Opener
from tot_gui.ui.shell.window import Window
from tot_gui.ui.steering.option_grid import OptionGrid
from tot_gui.ui.steering.score_fields import scale_advice
from tot_gui.ui.table_preview import TablePreview
from tot_gui.ui.widgets import ElidedLabel, ask_for_file, button, choice, column, label, named, row


def option_table_opener(window: Window) -> Opener:
    return Opener(
        20,
        lambda path: is_table(path) and looks_like_options(read_table(path)),
        lambda path: window.jobs.start(lambda _: options_problem(read_table(path)), window.start),
    )


def _question_field() -> QLineEdit:
    field = named(QLineEdit(), "Question")
    field.setPlaceholderText("What are you deciding?")
    return field


class TypedOptionsPage(NewPage):
    def __init__(self) -> None:
        super().__init__()
        self._template = load_template("options")
        rubric = self._template.settings.rubric
        self.question = _question_field()
        self.criteria = named(QLineEdit(", ".join(rubric.names)), "Criteria", "Separated by commas")
        usable = {n: each for n, each in problem_templates().items() if isinstance(each, Template)}
        self._rubrics = {"": rubric} | {n: each.settings.rubric for n, each in usable.items()}
        titles = {"": "From a template…"} | {name: each.title for name, each in usable.items()}
        self.saved = choice("Criteria from a template", titles)
        self.saved.setFixedWidth(170)
        self.grid = OptionGrid(rubric, "Option")
        self.criteria.textChanged.connect(self._show_columns)
        self.saved.currentIndexChanged.connect(self._take_saved)
        form = QFormLayout()
        form.addRow("Question", self.question)
        form.addRow("Criteria", row((self.criteria, 1), self.saved))
        advice = f"{scale_advice(rubric)} For sub-options, select an option later and press A."
        self.setLayout(column(form, (self.grid, 1), label(advice, "small", wrap=True)))
        self.setFocusProxy(self.question)

    def problem(self) -> Callable[[], Problem]:
        problem = replace(
            self._template.problem(self.question.text()),
            settings=self._template.settings.changed(rubric=self._rubric()),
            options=tuple(self.grid.thoughts()),
        )
        return lambda: problem

    def _take_saved(self) -> None:
        self.criteria.setText(", ".join(self._rubrics[self.saved.currentData()].names))
        self._show_columns()

    def _show_columns(self) -> None:
        self.grid.set_rubric(self._rubric())

    def _rubric(self) -> Rubric:
        """The template's weights and vetoes while the names are its own, else equal weights."""
        default = self._rubrics[self.saved.currentData()]
        typed = (name.strip() for name in self.criteria.text().split(","))
        names = list({name.casefold(): name for name in typed if name}.values())
        if ", ".join(names) == ", ".join(default.names):
            return default
        described = {each.name: each.description for each in default.criteria}
        return Rubric(tuple(Criterion(name, 1.0, described.get(name, "")) for name in names))


class TablePage(NewPage):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._jobs = window.jobs
        self._table: Table | None = None
        self.question = _question_field()
        self._file = ElidedLabel("No file chosen", "dim")
        self._fault = label(role="danger", wrap=True)
        self._fault.hide()
        self._preview = TablePreview()
        choose = button(
            "Choose a file…", lambda: ask_for_file(self, "Open options", TABLE_FILTER, self._read)
        )
        form = QFormLayout()
        form.addRow("Question", self.question)
        form.addRow("Table", row(choose, (self._file, 1)))
        self.setLayout(column(form, self._fault, (self._preview, 1)))

    def problem(self) -> Callable[[], Problem]:
        table, question = self._table, self.question.text()
        if table is None:
            raise InputError("Choose a table first.")
        return lambda: options_problem(table, question)

    def _read(self, path: Path) -> None:
        def show(table: Table) -> None:
            self._table = table
            self._file.setText(path.name)
            self._fault.hide()
            self._preview.show_table(table)

        def explain(error: Exception) -> None:
            self._fault.setText(str(error))
            self._fault.show()

        self._jobs.start(lambda _: read_table(path), show, failed=explain, owner=self)
