"""Starting a decision from a table: by the New dialog, or by opening the file."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout

from tot_gui.errors import InputError
from tot_gui.files.options import (
    Matrix,
    explanation,
    looks_like_options,
    options_problem,
    read_matrix,
    warnings,
)
from tot_gui.files.tables import TABLE_FILTER, Table, is_table, read_table
from tot_gui.thoughts.problem import Problem
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.shell.hooks import NewPage
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.starting.matrix_view import MatrixView
from tot_gui.ui.starting.new_dialog import TABLE_PLACE, NewDialog
from tot_gui.ui.starting.typed_page import question_field
from tot_gui.ui.widgets import ElidedLabel, button, choice, column, label, row


def accepts(path: Path) -> bool:
    return is_table(path) and looks_like_options(read_table(path))


def open_table(window: Window, path: Path) -> None:
    """A table that leaves no doubt is ranked at once. Any other goes to the preview."""

    def read(_: object) -> tuple[Problem, str] | None:
        table = read_table(path)
        with suppress(InputError):  # the preview says why
            matrix = read_matrix(table)
            problem = options_problem(matrix)
            if not warnings(matrix, problem):
                return problem, " ".join([*table.notes, *explanation(matrix)])
        return None

    def preview() -> None:
        dialog = NewDialog(window, TABLE_PLACE)
        if isinstance(dialog.page, TablePage):
            dialog.page.read(path)
        dialog.page.setFocus()
        dialog.open()

    def arrive(said: str) -> None:
        window.show_page(SEARCH)
        window.banner.say(said, offers={"Read it another way…": preview})

    def start(found: tuple[Problem, str] | None) -> None:
        if found:
            window.workspace.create(found[0], partial(arrive, found[1]))
        else:
            preview()

    window.jobs.start(read, start)


class TablePage(NewPage):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._jobs = window.jobs
        self._path = Path()
        self.question = question_field()
        self._file = ElidedLabel("No file chosen", "dim")
        self._sheets = choice("Sheet", {})
        self._sheets.activated.connect(lambda: self.read(self._path, self._sheets.currentText()))
        self._fault = label(role="danger", wrap=True)
        self.view = MatrixView()
        choose = button(
            "Choose a file…", lambda: ask_for_file(self, "Open options", TABLE_FILTER, self.read)
        )
        form = QFormLayout()
        form.addRow("Question", self.question)
        form.addRow("Table", row(choose, (self._file, 1), self._sheets))
        self.setLayout(column(form, self._fault, (self.view, 1000), None))
        self.setFocusProxy(self.question)
        for unneeded in (self._sheets, self._fault, self.view):
            unneeded.hide()

    def problem(self) -> Callable[[], Problem]:
        if self.view.isHidden():
            raise InputError("Choose a table first.")
        return partial(options_problem, self.view.corrected(), self.question.text())

    def read(self, path: Path, sheet: str | None = None) -> None:
        def show(table: Table, matrix: Matrix) -> None:
            self._fault.hide()
            self.view.show_table(table, matrix)
            self.view.show()

        def explain(error: Exception) -> None:
            self.view.hide()
            self._fault.setText(str(error))
            self._fault.show()

        def interpret(table: Table) -> None:
            self._sheets.clear()
            self._sheets.addItems(table.sheets)
            self._sheets.setCurrentText(table.sheet)
            self._sheets.setVisible(len(table.sheets) > 1)
            self._jobs.start(
                lambda _: read_matrix(table), partial(show, table), failed=explain, owner=self
            )

        self._path = path
        self._file.setText(path.name)
        self._jobs.start(lambda _: read_table(path, sheet), interpret, failed=explain, owner=self)
