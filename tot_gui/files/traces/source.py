"""A file or folder to import, parsed when a format first looks into it."""

import copy
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from tot_gui.errors import InputError
from tot_gui.files.traces import database, syntax
from tot_gui.files.traces.field_map import Choices, Remembered
from tot_gui.files.traces.values import Shape, has_keys, typed_without_nulls
from tot_gui.text_files import decode
from tot_gui.thoughts.limits import MAX_FILE_BYTES, check_limit
from tot_gui.thoughts.text import storable

if TYPE_CHECKING:
    from tot_gui.files.tables import Table

LINES_ENDINGS = (".jsonl", ".ndjson")


class Source:
    """A file or folder to import, with its `path` and `name`. Each form is read on first use."""

    def __init__(
        self, path: Path, choices: Choices | None = None, remembered: Remembered | None = None
    ) -> None:
        self.path = path
        self.name = storable(path.name or path.resolve().name)
        self.choices = choices or Choices()
        self.remembered = remembered or {}
        self.assumptions: list[str] = []  # about the whole file
        self.fault: InputError | None = None  # why it is no JSON or XML, once that was tried

    @classmethod
    def from_text(cls, text: str, name: str, remembered: Remembered | None = None) -> "Source":
        """For text that is in no file, such as the clipboard's."""
        check_limit("Its size in characters", len(text), MAX_FILE_BYTES)
        source = cls(Path(os.devnull, name), remembered=remembered)
        source.text = text.removeprefix("\ufeff")
        return source

    @cached_property
    def text(self) -> str:
        """Decoded, whatever its encoding. It is empty for a folder or a database."""
        try:
            if self.path.is_dir() or self.is_database:
                return ""
            check_limit("Its size in bytes", self.path.stat().st_size, MAX_FILE_BYTES)
            return decode(self.path.read_bytes(), strict=False).text
        except OSError as error:
            raise InputError(f"{error.strerror}.") from error

    @cached_property
    def is_lines(self) -> bool:
        text = self.text
        is_one_line = text.lstrip().startswith("{") and "\n" not in text.strip()
        return syntax.is_json_lines(text) or (is_one_line and self.path.suffix in LINES_ENDINGS)

    @cached_property
    def json(self) -> Any:
        """None if it is no JSON. JSON Lines give a list."""
        if self._is_markup or not self.text.strip():
            return None
        try:
            if not self.is_lines:
                return syntax.parse_json(self.text)
            values, is_cut = syntax.parse_lines(self.text)
        except InputError as error:
            self.fault = error
            return None
        if is_cut:
            self.assumptions.append("The last line is not complete, and was left out.")
        return values

    @cached_property
    def xml(self) -> Element | None:
        """None if it is no XML. Tags carry no namespace prefix."""
        try:
            return syntax.parse_xml(self.text.lstrip()) if self._is_markup else None
        except InputError as error:
            self.fault = error
            return None

    @cached_property
    def is_table(self) -> bool:
        from tot_gui.files.tables import is_table

        if not is_table(self.path) or self.path.suffix.lower() in LINES_ENDINGS:
            return False
        return self.json is None and not self._is_markup and bool(self.text.strip())

    @cached_property
    def table(self) -> "Table | None":
        from tot_gui.files.tables import read_table

        return read_table(self.path) if self.is_table else None

    @cached_property
    def is_database(self) -> bool:
        return database.is_database(self.path)

    @cached_property
    def tables(self) -> database.Tables:
        """Of a SQLite file."""
        return database.read_tables(self.path)

    @cached_property
    def values(self) -> Any:
        """The JSON, or a table as a list of objects, or a database as such lists by name."""
        if self.is_database:
            return database.make_document(self.tables)
        if (table := self.table) is None:
            return self.json
        self.assumptions += table.notes
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    def with_choices(self, choices: Choices) -> "Source":
        """A copy that need not be parsed again."""
        other = copy.copy(self)
        other.choices = choices
        return other

    @cached_property
    def _is_markup(self) -> bool:
        return self.text.lstrip().startswith("<")

    def has_keys(self, *keys: str) -> bool:
        return has_keys(self.json, *keys)

    def first_has_keys(self, *keys: str) -> bool:
        return isinstance(self.json, list) and bool(self.json) and has_keys(self.json[0], *keys)

    def typed(self, shape: type[Shape]) -> Shape:
        return typed_without_nulls(self.json, shape)


def read_json(path: Path) -> Any:
    """A file that belongs to the one being imported. The error names it."""
    try:
        return syntax.parse_json(Source(path).text)
    except InputError as error:
        raise InputError(f"In {path.name}: {error.message}", error.hint) from error
