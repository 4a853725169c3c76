"""A table of text, with enough of its origin to point at a line in a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tot_gui.errors import InputError
from tot_gui.files.tables.cells import Cell
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.text import shorten

MAX_COLUMNS = 16_384  # columns in a table
MAX_CELLS = 50_000_000  # cells in a table, empty ones included


class Line(NamedTuple):
    """A row as the file has it."""

    number: int  # where it starts, counting from 1
    cells: Sequence[str]


class Dialect(NamedTuple):
    """How a text file was written."""

    separator: str = ","
    encoding: str = "utf-8"
    decimal_mark: str = "."
    is_declared: bool = False  # by a first line such as sep=;


class Summary(NamedTuple):
    """A workbook's second sheet. Its chart is of the first two columns."""

    title: str
    facts: Sequence[tuple[str, Cell]]
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    charted: int  # how many of the rows
    chart_title: str
    caveats: Sequence[str] = ()  # sentences to read before quoting the facts


class Additions(NamedTuple):
    """What is written into a table."""

    columns: Mapping[str, Sequence[Cell]]  # by heading; one that the table has is replaced
    fills: Mapping[tuple[int, str], Cell]  # for empty cells, by row and heading


class Written(NamedTuple):
    filled: int  # how many rows had a cell filled
    notes: Sequence[str] = ()  # sentences for the user


@dataclass(frozen=True)
class Table:
    """Every row has a cell for every column. Cells are trimmed, and an empty one is ""."""

    name: str  # the file's name
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    lines: Sequence[int] = ()  # where each row starts in the file
    notes: tuple[str, ...] = ()  # what the reader assumed or left out, as sentences
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all of a workbook's, to choose from
    originals: Sequence[tuple[str, ...]] = ()  # the rows untrimmed, with their cells' types
    dialect: Dialect | None = None  # None unless it is CSV or a relative
    heading_lines: Sequence[int] = (1,)  # the headings', then those of their repeats
    places: Sequence[int] = ()  # of each column in the file, counting from 0

    def index(self, column: str) -> int:
        """The position of a column, whatever its letter case and spacing."""
        keys = [name_key(name) for name in self.columns]
        if name_key(column) not in keys:
            raise InputError(
                f"{self.name} has no column named “{column}”.",
                f"Its columns are: {shorten(', '.join(self.columns), 600)}.",
            )
        return keys.index(name_key(column))

    def line_of(self, row_index: int) -> int:
        return self.lines[row_index] if self.lines else row_index + 2


def check_size(rows: int, columns: int) -> None:
    """Before short rows are padded, which can make a vast table of a small file."""
    check_limit("The number of columns", columns, MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"It has over {MAX_CELLS:,} cells, empty ones included, which is the limit.",
            "Export fewer rows or columns.",
        )


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spaces or underscores."""
    return " ".join(name.replace("_", " ").split()).casefold()
