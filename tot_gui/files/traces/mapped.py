"""Any other tree in JSON, JSON Lines or a table, read through a mapping of its fields."""

import json
from collections.abc import Iterator
from functools import reduce
from pathlib import PurePath
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tot_gui.errors import InputError
from tot_gui.files.tables.table import Table
from tot_gui.files.traces.builder import check_count
from tot_gui.files.traces.database import Tables
from tot_gui.files.traces.description import describe
from tot_gui.files.traces.entries import Fields, as_flag, below_problem, drop_missing_links
from tot_gui.files.traces.field_map import Choices, FieldMap, field_map, paths_on_offer
from tot_gui.files.traces.field_names import (
    SAMPLE,
    find_score_fields,
    moment_in,
    number_in,
    read_cell,
    value_at,
    without,
)
from tot_gui.files.traces.links import parents_named, parents_of, split_path
from tot_gui.files.traces.node_sets import (
    EDGES,
    PATH,
    PLACE,
    TOP,
    NodeSet,
    as_id,
    find_searches,
    node_sets,
)
from tot_gui.files.traces.questions import (
    Question,
    check_mark,
    check_rivals,
    check_units,
    check_winner,
)
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.stray_rows import sort_rows
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import as_score
from tot_gui.files.traces.winners import BY_SCORE, find_named, find_winner_field
from tot_gui.thoughts.numbers import find_decimal_mark
from tot_gui.thoughts.text import counted, in_words, shorten

_PROBLEM_NAMES = ("problem", "question", "task", "query", "goal")
_ALL_OUT = "Every node that has a score failed or was pruned, so nothing wins."

_mappings: WeakKeyDictionary[Source, FieldMap] = WeakKeyDictionary()


class Reading(NamedTuple):
    number: int  # of the search in its file, from 0
    search: Fields
    questions: list[Question]  # while there are any, it has no winner
    left_out: list[int]  # rows of a table
    winner_field: str  # that names the winner, if any does


class MappedTree(TraceFormat):
    """Nodes whose fields are guessed, or named by a mapping.

    The winner is the one that the file names, or else the best at any level. A table is a tree if
    it has a column of ids and most rows name a parent.
    """

    title = "any tree in JSON, JSON Lines or a table"

    def accepts(self, source: Source) -> bool:
        mapping = mapping_of(source)
        return mapping.has_links or mapping.origin == "remembered"

    def read(self, source: Source) -> list[Search]:
        searches: list[Search] = []
        for reading in read_mapped(source):
            if reading.questions:
                raise reading.questions[0].make_error()
            searches.append(reading.search)
        return searches


class Database(MappedTree):
    """Any table, read through a mapping, such as ShinkaEvolve's `programs`.

    A table named `edges` or `links` can hold the links, and one of `key` and `value` can name the
    winner. The file is read from a private copy, so its run may go on. Views, virtual tables and
    computed columns are left out.
    """

    title = "a table of a SQLite database"

    def accepts(self, source: Source) -> bool:
        return source.is_database

    def read(self, source: Source) -> list[Search]:
        if not super().accepts(source):
            raise _refuse_tables(source.tables)
        return super().read(source)


def _refuse_tables(tables: Tables) -> InputError:
    filled = in_words([f"“{name}”" for name, rows in tables.items() if rows])
    empty = in_words([f"“{name}”" for name, rows in tables.items() if not rows])
    if not filled:
        return InputError("It is a SQLite database with no rows.")
    lack = f"with no rows in {empty}, and no other" if empty else "and no"
    return InputError(
        f"It is a SQLite database, {lack} row names a parent.",
        "If one of its tables is a tree, name it and its fields with --map nodes=TABLE,…"
        f" or in File ▸ Import any tree. It has rows in {filled}.",
    )


def read_mapped(source: Source) -> Iterator[Reading]:
    document, mapping = source.values, mapping_of(source)
    if document is None:
        raise source.fault or InputError("It is no JSON, JSON Lines or table.")
    place = mapping.fields.get("nodes", TOP)
    check_count(find_searches(document, place))
    sets = list(node_sets(document, place, mapping.fields.get("children", "")))
    if not sets:
        raise InputError(f"It has no nodes{'' if place == TOP else f' at “{place}”'}.")
    for role, path in source.choices.fields.items():
        rows = (row for nodes in sets for row in (nodes.about, *nodes.rows))
        if not path or role == "nodes" or any(value_at(row, path) is not None for row in rows):
            continue
        if path not in (offered := paths_on_offer(document, mapping)) and path != BY_SCORE:
            raise InputError(
                f"No node has the field “{path}”.",
                f"Its fields are: {shorten(', '.join(offered), 600)}.",
            )
    stem = PurePath(source.name).stem
    for number, nodes in enumerate(sets):
        name = f"{stem} {number + 1}" if len(sets) > 1 else stem
        yield _read_search(nodes, mapping, number, name, source)


def mapping_of(source: Source) -> FieldMap:
    if source not in _mappings:  # a guess takes seconds in a large file, and is asked for often
        values, choices, remembered = source.values, source.choices, source.remembered
        _mappings[source] = FieldMap() if values is None else field_map(values, choices, remembered)
    return _mappings[source]


def entry_of_line(row: Fields, place: int, mapping: FieldMap, known: set[str]) -> Fields:
    """One line of a growing file, with only the fields that it has."""
    fields = mapping.fields
    id_ = str(place) if fields.get("id", PLACE) == PLACE else as_id(value_at(row, fields["id"]))
    if not id_:
        return {}
    named = parents_named(id_, row, fields.get("parents", ""), known)
    entry = _entry(id_, row, [each for each in named if each != id_], fields, None)
    if id_ in known and value_at(row, fields.get("text", "")) is None:
        del entry["text"]
    return {name: each for name, each in entry.items() if each not in (None, "", [])}


def _read_search(
    nodes: NodeSet, mapping: FieldMap, number: int, name: str, source: Source
) -> Reading:
    fields = mapping.fields
    told = mapping.notes()
    mark, shown, left_out, questions = None, "", list[int](), list[Question]()
    if table := source.table:
        shown = _find_mark(table, fields.get("score", ""), source.choices)
        mark = shown or "."
        left_out, notes, questions = sort_rows(table, nodes, fields, source.choices.rows)
        told += notes
        nodes = nodes.drop_rows({*left_out, *(at for each in questions for at in each.rows)})
    elif source.choices.rows:
        raise InputError("It is not a table, so no line can be kept or skipped.")
    ids = nodes.ids(fields.get("id", ""))
    if "" in ids:
        raise InputError(f"Node number {ids.index('') + 1} has no “{fields['id']}”.")
    rows: dict[str, Fields] = {}
    for id_, row in zip(ids, nodes.rows, strict=True):
        if id_ in rows and not source.is_lines:
            raise InputError(f"Two nodes have the {fields['id']} “{id_}”.", "Map another id.")
        rows[id_] = rows.get(id_, {}) | row
    if len(rows) < len(ids):
        told.append("A later line with the same id was taken to update the earlier one.")
    parents = parents_of(nodes, ids, rows, fields)
    for _, child, about in nodes.edges if fields.get("parents") == EDGES else ():
        if about and child in rows:
            rows[child].setdefault("edge", about)
    entries = [_entry(id_, row, parents[id_], fields, mark) for id_, row in rows.items()]
    if "order" in fields:
        times = {id_: moment_in(value_at(row, fields["order"])) for id_, row in rows.items()}
        entries.sort(key=lambda each: times[each["id"]] or 0.0)
        if sum(time is None for time in times.values()) > 1:  # the root may have none
            told.append(f"Nodes with no number or ISO date in “{fields['order']}” come first.")
    told += drop_missing_links(entries) + _score_notes(nodes, entries, mapping, source)
    if "value" in fields:
        told.append(f"“{fields['value']}” is shown as the mean of a node's rewards.")
    winner_field = find_winner_field(nodes.about, rows, fields)
    named = find_named(nodes.about, rows, winner_field)
    winner = named[0] if len(named) == 1 and named[0] in rows else None
    if winner is None and any(each["score"] is not None for each in entries):
        live = {
            x["id"]: rows[x["id"]] for x in entries if not x["failed"] and x["state"] != "pruned"
        }
        why = "As you chose," if winner_field == BY_SCORE else "The file names no winner, so"
        can_win = any(x["score"] is not None and x["id"] in live for x in entries)
        told.append(f"{why} the best score at any level wins." if can_win else _ALL_OUT)
        questions += check_rivals(live, mapping, mark or ".")
        if table and table.dialect and not shown:
            questions += check_mark(live, mapping, table.dialect.separator)
        if not source.choices.as_written:
            questions += check_units(live, mapping, mark or ".")
        questions += check_winner(live, mapping, mark or ".", winner_field, named)

    tops = [each for each in entries if not each["parents"]]
    if len(tops) > 1 or any(_is_attempt(each, winner) for each in tops):
        stated = (nodes.about.get(each) for each in _PROBLEM_NAMES)
        entries = below_problem(
            entries, next((x for x in stated if x and isinstance(x, str)), name)
        )
        tops = entries[:1]
    for top in tops if nodes.about and not source.is_database else ():  # its other tables stay out
        top["data"] = {**(top.get("data") or {}), "search": nodes.about}
    search = {
        "thoughts": entries,
        "scale": {"lower_is_better": mapping.lower_is_better},
        "winner": winner,
        "winner_rule": "any",
        "assumptions": told,
    }
    return Reading(number, search, questions, left_out, winner_field if named else "")


def _is_attempt(top: Fields, winner: str | None) -> bool:
    """Rather than the problem. A score of 0 is a mere default, unless the node is a program."""
    is_scored = top["score"] or (top["score"] is not None and top["language"])
    return bool(is_scored or top["inferred"] or top["id"] == winner)


def _find_mark(table: Table, score: str, choices: Choices) -> str:
    """The decimal mark that the user gave, or that the scores or else the other numbers show."""
    places = [at for at, name in enumerate(table.columns) if name == score]
    numbers = (cell for row in table.rows[:SAMPLE] for cell in row if read_cell(cell, ""))
    return (
        choices.decimal_mark
        or find_decimal_mark(row[at] for at in places for row in table.rows)
        or find_decimal_mark(numbers)
    )


def _entry(id_: str, row: Fields, parents: list[str], fields: Fields, mark: str | None) -> Fields:
    """`mark` is the decimal mark of a table, and None for JSON."""
    given = {role: value_at(row, path) for role, path in fields.items() if role != "nodes"}
    text = given.get("text")
    read = {
        "text": text if text is None or isinstance(text, str) else _as_text(text, fields["text"]),
        "title": describe(given.get("title")),
        "language": describe(given.get("language")),
        "failed": as_flag(given.get("failed")),
        "pruned": as_flag(given.get("pruned")),
        **{role: number_in(given.get(role), mark or ".") for role in ("score", "visits", "value")},
    }
    # A value that could not be read stays among the data.
    used = [
        fields[role] for role in fields if role in ("id", "parents") or read.get(role) is not None
    ]
    data = reduce(without, used, row)
    if mark:
        data = {key: _cell(cell) for key, cell in data.items() if cell != ""}
    is_pruned = read.pop("pruned")
    name = split_path(id_)[1] if fields.get("parents") == PATH else ""
    text = read["text"] or read["title"] or name or f"Node {id_}"
    return read | {
        "id": id_,
        "parents": parents,
        "text": text,
        "state": None if is_pruned is None else "pruned" if is_pruned else "open",
        "inferred": False,
        "data": data or None,
    }


def _as_text(value: Any, path: str) -> str:
    if isinstance(value, int | float):
        return f"{path} {value}"
    if isinstance(value, dict) and all(isinstance(each, str) for each in value.values()):
        return "\n\n".join(each if len(value) == 1 else f"{k}: {each}" for k, each in value.items())
    return json.dumps(value, ensure_ascii=False)


def _cell(cell: Any) -> Any:
    """A number, so that it can be plotted, unless that would change it, as for 007."""
    number = as_score(cell) if isinstance(cell, str) else None
    if number is None:
        return cell
    return int(number) if str(int(number)) == cell else number if "." in cell else cell


def _score_notes(
    nodes: NodeSet, entries: list[Fields], mapping: FieldMap, source: Source
) -> list[str]:
    if "score" not in mapping.fields:
        taken = list(mapping.fields.values())
        possible = find_score_fields(nodes.rows, taken)[1] if mapping.origin == "guessed" else []
        why = f": nothing in the file shows that “{possible[0]}” is one" if possible else ""
        return [f"No field was taken as the score{why}."]
    path, told = mapping.fields["score"], []
    left = (value_at(each["data"], path) for each in entries)
    if unread := [each for each in left if each not in (None, "")]:
        example = shorten(describe(unread[0]), 30)
        told.append(
            f"No number was read from {counted(len(unread), 'score')}, such as “{example}”."
        )
    if source.choices.lower_is_better is None:
        way = "lower" if mapping.lower_is_better else "higher"
        told.append(f"A {way} “{path}” is taken as better.")
    return told
