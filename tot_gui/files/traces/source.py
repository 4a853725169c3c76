"""A trace file, parsed into plain values that are safe to store."""

import codecs
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeGuard, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from tot_gui.errors import InputError
from tot_gui.thoughts.limits import (
    MAX_FILE_BYTES,
    MAX_NESTING,
    MAX_SCORE,
    MAX_THOUGHTS,
    check_limit,
)
from tot_gui.thoughts.text import storable

Shape = TypeVar("Shape")
Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
Score = Annotated[float, msgspec.Meta(ge=-MAX_SCORE, le=MAX_SCORE)]

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_FENCE = re.compile(r"\s*```\w*\r?\n")
_GLANCE = 65_536
_JSON_LINES = re.compile(r"\s*\{.*\}\s*\n\s*\{")
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_TRACE_KEY = re.compile(r'"(?:steps|idx|thoughts|actions|parents?)"\s*:')
_TRACE_START = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<graphml|<\?xml.*<graphml)', re.DOTALL)


@dataclass(frozen=True)
class Source:
    name: str
    json: Any = None
    xml: Element | None = None  # tags carry no namespace prefix

    def has_keys(self, *keys: str) -> bool:
        return has_keys(self.json, *keys)

    def first_has_keys(self, *keys: str) -> bool:
        return isinstance(self.json, list) and bool(self.json) and has_keys(self.json[0], *keys)

    def typed(self, shape: type[Shape]) -> Shape:
        """The JSON as this type. Other programs write null for a field that they leave out."""
        try:
            return typed(self.json, shape)
        except InputError as error:
            if "got `null`" not in error.message:
                raise
        return typed(_without_nulls(self.json), shape)


def typed(value: Any, shape: type[Shape]) -> Shape:
    """The error gives the path of the first value that does not fit."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}.".replace(" - at ", " at ")) from error


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [*map(_without_nulls, value)] if isinstance(value, list) else value


def has_keys(value: object, *keys: str) -> bool:
    return isinstance(value, dict) and all(key in value for key in keys)


def is_score(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and abs(value) <= MAX_SCORE


def as_score(value: object) -> float | None:
    """A number, even one written as text; None for anything else."""
    try:
        number = float(value) if isinstance(value, str) else value
    except ValueError:
        return None
    return float(number) if is_score(number) else None


def is_trace(path: Path) -> bool:
    """Whether the file is meant as a trace, even a damaged one, and not as a table in JSON."""
    try:
        with path.open("rb") as file:
            content = file.read(_GLANCE)
    except OSError:
        return False
    start, ending = content.decode(json.detect_encoding(content), "ignore"), path.suffix.lower()
    is_table = _LIST_OF_OBJECTS.match(start) and not _TRACE_KEY.search(start)
    if is_table or ending in (".jsonl", ".ndjson") or _JSON_LINES.match(start):
        return False
    return ending in (".json", ".graphml") or bool(_TRACE_START.match(start))


def read_source(path: Path) -> Source:
    try:
        check_limit("Its size in bytes", path.stat().st_size, MAX_FILE_BYTES)
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error
    text = _decoded(content)
    name = storable(path.name)
    if not text.strip():
        raise InputError("It is empty.")
    if text.lstrip().startswith("<"):
        return Source(name, xml=_parse_xml(text.lstrip()))
    return Source(name, json=_parse_json(_unfenced(text)))


def _decoded(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    try:
        # Not final: half a character at the end is a cut-off file, which the parser reports.
        return codecs.getincrementaldecoder(encoding)().decode(content)
    except UnicodeError:
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def _unfenced(text: str) -> str:
    """JSON copied from a chat sits in a code block. Its lines keep their numbers."""
    if fence := _FENCE.match(text):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text


def _parse_json(text: str) -> Any:
    try:
        return _cleaned(json.loads(text, strict=False), MAX_NESTING)
    except json.JSONDecodeError as error:
        is_at_end = text[: error.pos].strip() and re.fullmatch(r"[\w.+-]*\s*", text[error.pos :])
        if error.msg.startswith("Unterminated") or (is_at_end and error.msg != "Extra data"):
            raise InputError(
                f"It is cut off at {_place(text, len(text))}.",
                "Copy it again, or wait until the program that writes it has finished.",
            ) from error
        raise InputError(f"It is not JSON at {_place(text, error.pos)}: {error.msg}.") from error
    except RecursionError:
        raise _too_deep(_place(text, _too_deep_at(text))) from None
    except ValueError as error:
        raise InputError("It holds a number with thousands of digits.") from error


def _cleaned(value: Any, room: int) -> Any:
    """NaN and infinity, which Python writes, become null, and text becomes storable."""
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else storable(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if not isinstance(value, list | dict):
        return value
    if not room:
        raise RecursionError
    check_limit("The number of thoughts or other items in a list", len(value), MAX_THOUGHTS)
    if isinstance(value, list):
        return [_cleaned(item, room - 1) for item in value]
    return {_cleaned(key, room): _cleaned(item, room - 1) for key, item in value.items()}


def _too_deep_at(text: str) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_NESTING:
            return token.start()
    return 0


def _too_deep(place: str) -> InputError:
    return InputError(f"It is nested more than {MAX_NESTING} deep at {place}.")


def _place(text: str, position: int) -> str:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return f"line {line}, column {column}"


def _parse_xml(text: str) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise _too_deep(f"line {parser.CurrentLineNumber}")
        builder.start(tag.rpartition(":")[2], attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2])

    def refuse_entity(*_: object) -> None:
        raise InputError(f"It declares an XML entity at line {parser.CurrentLineNumber}.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entity  # entities can name other files, or grow without end
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        is_cut = fault.startswith(("no element", "unclosed"))
        place = f"line {error.lineno}, column {error.offset + 1}"
        raise InputError(
            f"It is cut off at {place}." if is_cut else f"It is not XML at {place}: {fault}."
        ) from error
    return builder.close()
