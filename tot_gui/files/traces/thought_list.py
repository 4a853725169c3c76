"""A plain list of thoughts, in JSON or JSON Lines: the least that a program can write."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tot_gui.errors import InputError
from tot_gui.files.traces.entries import FIELDS, Fields
from tot_gui.files.traces.field_map import hash_shape
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.mapped import mapping_of
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import has_keys
from tot_gui.thoughts.snapshot import Program
from tot_gui.thoughts.text import shorten

END, ERROR = "end", "error"  # how a line says that the program has finished, or has failed


class ThoughtList(TraceFormat):
    """Thoughts with `id`, `parents` and `text`, in any order, in JSON or JSON Lines.

    A thought may also have `score`, `criteria`, `state`, `reason`, `pruned`, and the fields that a
    session document lists. Any other field goes into its `data`. The document may have `title`,
    `problem`, `winner`, `winner_rule` (`leaf` or `any`), `answer`, `expected`, `weights`, `scale`,
    `usage` and `assumptions`. With no `winner`, the best leaf wins.
    """

    title = "a list of thoughts"

    def accepts(self, source: Source) -> bool:
        if source.has_keys("thoughts"):
            entries = source.json["thoughts"]
        elif source.is_lines:
            entries = [line for line in source.json or () if has_keys(line, "id")]
            if not (entries and "text" in entries[0]):
                return False
        elif source.first_has_keys("id", "text"):
            entries = source.json
        else:
            return False
        is_remembered = hash_shape(source.json) in source.remembered
        return not (is_remembered or _has_other_names(entries, source))

    def read(self, source: Source) -> list[Search]:
        if source.is_lines and not source.has_keys("thoughts"):
            document = _document_of_lines(source.json)
            if not (error := document.pop(ERROR, None)):
                return [document]
            failure = Program("failed", shorten(str(error), 2000))
            return [replace(record_of(document, source), program=failure)]
        return [{"thoughts": source.json} if isinstance(source.json, list) else source.json]


def _has_other_names(entries: Any, source: Source) -> bool:
    """Whether a mapping finds links or scores that this format would miss, as in `parent_id`."""
    rows = [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
    names = {name for row in rows for name in row}
    needs = ({"id"}, {"text"}, {"parents", "parent"}, {"score", "criteria"})
    if isinstance(entries, list) and (names <= FIELDS or all(names & each for each in needs)):
        return False
    fields = mapping_of(source).fields
    found = {fields.get(role, "id") for role in ("id", "parents", "children", "text", "score")}
    return bool(fields.keys() & {"parents", "children"}) and not found <= FIELDS


def _document_of_lines(lines: Iterable[Any]) -> Fields:
    """A later line with the same id updates a thought. A line with no id describes the search."""
    thoughts: dict[str, Fields] = {}
    document: Fields = {}
    for line in lines:
        check_line(line)
        if "id" in line:
            thoughts[str(line["id"])] = updated(thoughts.get(str(line["id"]), {}), line)
        else:
            document |= line
    document.pop(END, None)
    return document | {"thoughts": list(thoughts.values())}


def check_line(line: Any) -> None:
    if not isinstance(line, dict):
        raise InputError("A line is not a JSON object.", "Write one object a line.")
    if "id" not in line and "text" in line:
        raise InputError("A line has a text but no id.")


def updated(before: Fields, line: Fields) -> Fields:
    """Criteria and data are merged, so that a line need hold only what is new."""
    merged = {
        name: before[name] | line[name]
        for name in ("criteria", "data")
        if isinstance(before.get(name), dict) and isinstance(line.get(name), dict)
    }
    is_revived = "state" in line and "reason" not in line
    return before | ({"reason": None} if is_revived else {}) | line | merged
