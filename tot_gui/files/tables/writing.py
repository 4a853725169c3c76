"""Writes tables that a spreadsheet opens as they are: no text ever becomes a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tot_gui.errors import InputError
from tot_gui.files.tables.escaping import escaped
from tot_gui.paths import replacing

Cell = str | float | None

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_XLSX_CELL_LENGTH = 32_767
_XLSX_ROWS = 1_048_576
# XML cannot hold these, so xlsx spells them _x001B_, and protects text that looks like that.
_XLSX_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in (*_SEPARATORS, ".xlsx"):
        raise InputError(
            f"A table cannot be saved as {path.name}.", "End the name in .csv, .tsv or .xlsx."
        )


def check_place(path: Path, *inputs: str | Path | None) -> None:
    """Before long work, so that a slip in the name costs neither the work nor an input."""
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists() and any(
        each and Path(each).exists() and path.samefile(each) for each in inputs
    ):
        raise InputError(f"{path.name} is one of the inputs.", "Give the result another name.")


def check_room(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """Whether the format can hold these rows, headings included."""
    if path.suffix.lower() == ".xlsx":
        _for_workbook(list(rows))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """The ending chooses CSV, TSV or xlsx. Only cells given as numbers are stored as numbers."""
    check_ending(path)
    ending = path.suffix.lower()
    with replacing(path) as scratch:
        if ending == ".xlsx":
            _write_workbook(scratch, [columns, *rows])
        else:
            _write_delimited(scratch, [columns, *rows], _SEPARATORS[ending])


def _write_delimited(path: Path, rows: Sequence[Sequence[Cell]], separator: str) -> None:
    # Without the byte order mark, Excel takes UTF-8 for the local code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def _write_workbook(path: Path, rows: Sequence[Sequence[Cell]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    rows = _for_workbook(rows)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Table")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(rows[0]))}{len(rows)}"
    for position, column in enumerate(zip(*rows[:100], strict=False), 1):
        longest = max(len(str(cell)) for cell in column)
        sheet.column_dimensions[get_column_letter(position)].width = min(60, longest + 3)
    for number, row in enumerate(rows):
        cells = [WriteOnlyCell(sheet, None if value == "" else value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # openpyxl would take =… for a formula and #REF! for an error
            if number == 0:
                cell.font = Font(bold=True)
        sheet.append(cells)
    book.save(path)


def _for_workbook(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """Refuse what xlsx would cut short."""
    advice = "Save it as CSV."
    if len(rows) > _XLSX_ROWS:
        raise InputError(f"An xlsx sheet holds at most {_XLSX_ROWS:,} rows.", advice)

    def stored(cell: Cell, number: int) -> Cell:
        if not isinstance(cell, str):
            return cell
        cell = _XLSX_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)
        if len(cell) > _XLSX_CELL_LENGTH:
            raise InputError(
                f"A cell in row {number} has {len(cell):,} characters, "
                f"and xlsx holds at most {_XLSX_CELL_LENGTH:,}.",
                advice,
            )
        return cell

    return [[stored(cell, number) for cell in row] for number, row in enumerate(rows, 1)]
