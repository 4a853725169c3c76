"""Starting a decision from a table: by the New dialog, or by opening the file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFormLayout

from tot_gui.files.options.finding import find_tables, looks_like_options
from tot_gui.files.options.ranking import options_problem
from tot_gui.files.tables.reading import GRID_FILTER, is_page, is_table
from tot_gui.session.table_memory import remember_choices
from tot_gui.thoughts.problem import Problem
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.shell.hooks import NewPage
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.starting.new_dialog import TABLE_PLACE, NewDialog
from tot_gui.ui.starting.options_preview import OptionsPreview
from tot_gui.ui.starting.table_reading import Reading, start_reading
from tot_gui.ui.starting.typed_page import question_field
from tot_gui.ui.widgets import ElidedLabel, button, choice, column, label, row

_PREVIEW_SIZE = (1280, 700)


def accepts(path: Path) -> bool:
    return (is_table(path) or is_page(path)) and looks_like_options(path)


def open_table(window: Window, path: Path) -> None:
    """A table that leaves no doubt is ranked at once. Any other goes to the preview."""

    def preview(reading: Reading) -> None:
        dialog = NewDialog(window, TABLE_PLACE)
        if isinstance(dialog.page, TablePage):
            dialog.page.show_reading(reading)
            dialog.page.view.setFocus()
        dialog.open()

    def arrive(reading: Reading) -> None:
        window.show_page(SEARCH)
        offers = {"Read it another way…": partial(preview, reading)}
        window.banner.say(" ".join(reading.explain()), offers=offers)

    def start(reading: Reading) -> None:
        if reading.problem and not reading.list_doubts():
            window.workspace.create(reading.problem, partial(arrive, reading))
        else:
            preview(reading)

    window.jobs.start(lambda _: start_reading(window.workspace.log, find_tables(path)), start)


class TablePage(NewPage):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._jobs, self._log = window.jobs, window.workspace.log
        self.question = question_field()
        self._file = ElidedLabel("No file chosen", "dim")
        self._tables = choice("Which table", {})
        self._tables.activated.connect(self._choose_table)
        self._error = label(role="danger", wrap=True)
        self.view = OptionsPreview(window.jobs)
        self.view.table_chosen.connect(self._choose_table)
        choose = button(
            "Choose a file…", lambda: ask_for_file(self, "Open options", GRID_FILTER, self.read)
        )
        form = QFormLayout()
        form.addRow("Question", self.question)
        form.addRow("Table", row(choose, (self._file, 1), self._tables))
        self.setLayout(column(form, self._error, (self.view, 1000), None))
        self.setFocusProxy(self.question)
        for unneeded in (self._tables, self._error, self.view):
            unneeded.hide()

    def problem(self) -> Callable[[], Problem]:
        wanted, question = self.view.require_reading(), self.question.text()

        def build() -> Problem:
            reading = wanted.redo()
            if reading.error:
                raise reading.error
            assert reading.matrix
            remember_choices(self._log, reading.guessed, reading.choices)
            return options_problem(reading.matrix, question)

        return build

    def read(self, path: Path) -> None:
        self._file.setText(path.name)
        self._start(lambda: start_reading(self._log, find_tables(path)))

    def show_reading(self, reading: Reading) -> None:
        tables = reading.tables
        self._file.setText(reading.layout.grid.name)
        self._tables.clear()
        self._tables.addItems([f"{n + 1}: {tables.describe(n)}" for n in range(len(tables.grids))])
        self._tables.setCurrentIndex(reading.at)
        self._tables.setVisible(len(tables.grids) > 1)
        self._error.hide()
        self.view.show_reading(reading)
        if self.view.isHidden():
            self.view.show()
            room = self.screen().availableSize() * 0.95
            self.window().resize(
                room.boundedTo(QSize(*_PREVIEW_SIZE)).expandedTo(self.window().size())
            )

    def _choose_table(self, at: int) -> None:
        self._start(partial(start_reading, self._log, self.view.require_reading().tables, at))

    def _start(self, read: Callable[[], Reading]) -> None:
        def explain(error: Exception) -> None:
            self.view.hide()
            self._tables.hide()
            self._error.setText(str(error))
            self._error.show()

        self._jobs.start(lambda _: read(), self.show_reading, failed=explain, owner=self)
