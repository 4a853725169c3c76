"""Decision tables typed as lines of CSV."""

import openpyxl

from tot_gui.files.options.layout import find_layout
from tot_gui.files.options.ranking import options_problem
from tot_gui.files.options.reader import read_matrix
from tot_gui.files.options.roles import Choices
from tot_gui.files.tables.delimited import read_delimited
from tot_gui.files.tables.grid import make_grid


def read_rows(*lines, **choices):
    grid = make_grid("t.csv", "", read_delimited("\n".join(lines) + "\n")[0])
    return read_matrix(find_layout(grid, Choices(**choices)))


def ranked(matrix):
    problem = options_problem(matrix)
    return {each.text: problem.settings.rubric.score(each) for each in problem.options}


def save_workbook(path, **sheets):
    """Each sheet is lines of CSV with | between them."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.split("|"):
            cells = line.split(",")
            sheet.append([float(c) if c.replace(".", "").isdecimal() else c or None for c in cells])
    book.save(path)
    return path
