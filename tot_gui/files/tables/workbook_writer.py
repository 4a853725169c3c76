"""Writes xlsx workbooks: a sheet of rows, and perhaps a summary with a chart."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from tot_gui.errors import InputError
from tot_gui.files.tables.cells import Cell, Fault, Typed
from tot_gui.files.tables.table import Summary

MAX_ROWS = 1_048_576  # rows in an exported workbook's sheet
SEAL = "tot-gui summary"

_CELL_LENGTH = 32_767
# XML cannot hold these, so xlsx spells them _x001B_, and protects text that looks like that.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BOLD = Font(name="Calibri", size=11, bold=True)
_TWO_LINES = 34  # points
_BAR_COLOUR = "2563D9"


def check_fit(rows: Sequence[Sequence[Cell]]) -> None:
    """Refuse what xlsx would cut short."""
    advice = "Save it as CSV."
    if len(rows) > MAX_ROWS:
        raise InputError(f"An xlsx sheet holds at most {MAX_ROWS:,} rows.", advice)
    for number, row in enumerate(rows, 1):
        longest = max((len(escape_text(cell)) for cell in row if isinstance(cell, str)), default=0)
        if longest > _CELL_LENGTH:
            raise InputError(
                f"A cell in row {number} has {longest:,} characters, "
                f"and xlsx holds at most {_CELL_LENGTH:,}.",
                advice,
            )


def write_workbook(path: Path, rows: Sequence[Sequence[Cell]], summary: Summary | None) -> None:
    check_fit(rows)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Table")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
    _fit_widths(sheet, rows[:100])
    for number, row in enumerate(rows):
        sheet.append([_cell(sheet, value, is_bold=number == 0) for value in row])
    if summary:
        add_summary(book.create_sheet("Summary"), summary)
    book.save(path)


def add_summary(sheet: Any, summary: Summary) -> None:
    _fit_widths(sheet, [*summary.facts, summary.columns, *summary.rows])
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    above = [[summary.title], *summary.facts, summary.caveats]
    sheet.oddFooter.right.text = make_seal([*above, summary.columns, *summary.rows])
    sheet.append([_cell(sheet, summary.title, is_bold=True)])
    for fact in summary.facts:
        sheet.append([_cell(sheet, value) for value in fact])
    for number, caveat in enumerate(summary.caveats, len(summary.facts) + 2):
        _add_paragraph(sheet, number, caveat, len(summary.columns))
    sheet.append([])
    headings = [_cell(sheet, name, is_bold=True) for name in summary.columns]
    for heading in headings[1:]:
        heading.alignment = Alignment(horizontal="right")
    sheet.append(headings)
    for row in summary.rows:
        sheet.append([_cell(sheet, value) for value in row])
    if summary.charted:
        corner = f"{get_column_letter(len(summary.columns) + 2)}2"
        top = len(summary.facts) + len(summary.caveats) + 3
        sheet.add_chart(_chart(sheet, summary, top), corner)


def make_seal(rows: Iterable[Sequence[Cell]]) -> str:
    """Make the footer by which a summary is known to be ours, and unchanged."""
    values = (cell.value if isinstance(cell, Typed) else cell for row in rows for cell in row)
    texts = (f"{each:.6g}" if isinstance(each, int | float) else str(each or "") for each in values)
    content = escape_text(" ".join(filter(None, texts))).encode()
    return f"{SEAL} {hashlib.sha256(content).hexdigest()[:8]}"


def _add_paragraph(sheet: Any, number: int, text: str, width: int) -> None:
    """A merged cell does not grow with its text, so it gets room for two lines."""
    cell = _cell(sheet, text, is_bold=True)
    cell.alignment = Alignment(wrap_text=True, vertical="center")
    sheet.merged_cells.add(f"A{number}:{get_column_letter(width)}{number}")
    sheet.row_dimensions[number].height = _TWO_LINES
    sheet.append([cell])


def _chart(sheet: Any, summary: Summary, top: int) -> BarChart:
    last = top + summary.charted
    chart = BarChart(barDir="bar", gapWidth=50, varyColors=False)
    chart.add_data(Reference(sheet, 2, top, 2, last), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, top + 1, 1, last))
    chart.series[0].graphicalProperties.solidFill = _BAR_COLOUR
    chart.title, chart.legend = summary.chart_title, None
    chart.title.overlay = False  # type: ignore[union-attr]
    chart.x_axis.scaling.orientation = "maxMin"  # the first row on top
    chart.y_axis.scaling.min = 0
    chart.x_axis.delete = chart.y_axis.delete = False  # or Excel shows no labels
    chart.width, chart.height = 20, 4 + summary.charted * 2 // 3
    return chart


def _fit_widths(sheet: Any, rows: Sequence[Sequence[Cell]]) -> None:
    columns = defaultdict(list)
    for row in rows:
        for at, cell in enumerate(row, 1):
            columns[at].append(cell)
    for at, cells in columns.items():
        sheet.column_dimensions[get_column_letter(at)].width = measure_width(cells)


def measure_width(cells: Iterable[Cell]) -> int:
    """A number or a date that lacks room shows as ####, so its format counts too."""
    width = 0
    for cell in cells:
        form = cell.number_format.split(";")[0] if isinstance(cell, Typed) else ""
        width = max(width, len(str(cell)), len(form) + 6 * ("mmmm" in form))
    return min(60, width + 4)


def _cell(sheet: Any, given: Cell, *, is_bold: bool = False) -> Any:
    value: Any = given.value if isinstance(given, Typed) else given
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, escape_text(value) or None)
        if value and not isinstance(given, Fault):
            cell.data_type = "s"  # openpyxl would take =… for a formula and #REF! for an error
    else:
        cell = WriteOnlyCell(sheet, value)
    if isinstance(given, Typed):
        cell.number_format = given.number_format
    if is_bold:
        cell.font = _BOLD
    return cell


def escape_text(text: str) -> str:
    return _ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
