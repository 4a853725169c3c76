import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tot_gui.tasks.problem.starting import example_problem


@pytest.fixture
def ui(ui):
    def open_example(name, *keys):
        ui.create(example_problem(name))
        ui.press(*keys)

    def paste(text, grid):
        QApplication.clipboard().setText(text)
        QTest.keySequence(grid, QKeySequence.StandardKey.Paste)

    ui.open_example, ui.paste = open_example, paste
    return ui
