"""JSON, JSON Lines and XML as plain values that are safe to store. Errors name the place."""

import json
import math
import re
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from tot_gui.errors import InputError
from tot_gui.thoughts.limits import MAX_NESTING, MAX_THOUGHTS, check_limit
from tot_gui.thoughts.text import storable

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_FENCE = re.compile(r"\s*```\w*(\r?\n|\r)")
_JSON_LINES = re.compile(r"\s*\{.*\}\s*[\r\n]\s*\{")
LINE_END = re.compile(r"\r{0,2}\n|\r")


def _unfenced(text: str) -> str:
    """JSON copied from a chat sits in a code block. Its lines keep their numbers."""
    if fence := _FENCE.match(text):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text


def parse_json(text: str) -> Any:
    text = _unfenced(text)
    try:
        return cleaned(json.loads(text, strict=False))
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


def is_json_lines(text: str) -> bool:
    """Whether the first line is a whole object, and another follows."""
    return _JSON_LINES.match(_unfenced(text)) is not None


def parse_line(line: str, number: int) -> Any:
    """One line of JSON Lines. None if it is blank."""
    if not (line := line.strip().lstrip("\ufeff").rstrip(",")):
        return None
    try:
        return cleaned(json.loads(line, strict=False))
    except json.JSONDecodeError as error:
        raise InputError(f"Line {number} is not JSON: {error.msg}.") from error
    except (RecursionError, ValueError):
        raise InputError(f"Line {number} is nested too deep, or has an endless number.") from None


def parse_lines(text: str) -> tuple[list[Any], bool]:
    """The values, and whether a last line that is still being written was left out."""
    *whole, last = LINE_END.split(_unfenced(text))
    values = [parse_line(line, number) for number, line in enumerate(whole, 1)]
    with suppress(InputError):
        values.append(parse_line(last, len(values) + 1))
    return [value for value in values if value is not None], len(values) == len(whole)


def cleaned(value: Any, room: int = MAX_NESTING) -> Any:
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
        return [cleaned(item, room - 1) for item in value]
    return {cleaned(key, room): cleaned(item, room - 1) for key, item in value.items()}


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


def parse_xml(text: str) -> Element:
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
        parser.Parse(text.replace("&nbsp;", "&#160;"), True)  # FreeMind writes it undeclared
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        is_cut = fault.startswith(("no element", "unclosed"))
        place = f"line {error.lineno}, column {error.offset + 1}"
        raise InputError(
            f"It is cut off at {place}." if is_cut else f"It is not XML at {place}: {fault}."
        ) from error
    return builder.close()
