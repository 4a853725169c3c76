"""Which field of a file is which of ours: guessed, remembered by the file's shape, or told."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.traces import field_names
from tot_gui.files.traces.links import links_of
from tot_gui.files.traces.node_sets import (
    EDGES,
    PATH,
    PLACE,
    TOP,
    NodeSet,
    children_field,
    node_sets,
    places_of_nodes,
)
from tot_gui.files.traces.winners import BY_SCORE, find_best, find_named, find_winner_field
from tot_gui.shell_words import quote_word
from tot_gui.thoughts.text import shorten

# As `--map` names them, and as the window does.
ROLES = {
    # A list, an object keyed by id, a nested root, parallel lists, or a SQLite table. `*.tree`
    # makes a session of each item's `tree`.
    "nodes": "Nodes",
    "id": "Id",  # `(place)` is a node's key or position
    # One id or several. `(edges)` reads the list `edges` or `links` beside the nodes. `(path)`
    # takes an id such as `1.2.3`, less its last step.
    "parents": "Parents",
    "children": "Children",  # nested nodes, or their ids
    "text": "Text",  # what the thought says
    "title": "Title",  # a short name for a long text
    "score": "Score",  # guessed only if it is named as one, such as `reward` or `loss`
    # Its id beside the nodes, or a mark on one. `(score)` lets the best score win.
    "winner": "Winner",
    "failed": "Failed",  # true for an attempt that crashed
    "pruned": "Pruned",  # true for a node that was cut
    "visits": "Visits",  # a Monte Carlo count
    "value": "Value",  # a Monte Carlo mean
    "order": "Order made",  # a time or a count, if the file is not in the order of making
    "language": "Language",  # of code, such as `python`
}


class FieldMap(Struct, frozen=True, omit_defaults=True):
    fields: dict[str, str] = {}
    lower_is_better: bool = False
    origin: str = "guessed"  # or "remembered", or "given"
    linked: float = 0.0  # of a guess: the share of the nodes that have a parent
    rivals: tuple[str, ...] = ()  # other fields that are named like a score, until one is chosen

    @property
    def has_links(self) -> bool:
        return "parents" in self.fields or "children" in self.fields

    def notes(self) -> list[str]:
        """What the user must be told. Only a guess is spelt out, as it may need correcting."""
        if self.origin == "remembered":
            return ["The fields are remembered from a file of this shape."]
        return [f"The fields are guessed: {self}."] if self.origin == "guessed" else []

    def __str__(self) -> str:
        """As `--map` takes it."""
        named = ((role, self.fields.get(role, TOP)) for role in ROLES)
        return ",".join(f"{role}={path}" for role, path in named if path != TOP)


Remembered = Mapping[str, FieldMap]  # by `hash_shape`


@dataclass(frozen=True)
class Choices:
    """What the user says about a file. It overrules what is guessed or remembered."""

    fields: Mapping[str, str] = field(default_factory=dict)  # the file's field for each of ours
    lower_is_better: bool | None = None
    rows: Mapping[int, bool] = field(default_factory=dict)  # is a table's line a thought?
    as_written: bool = False  # scores are compared whatever their units
    decimal_mark: str = ""  # of a table's scores
    base: FieldMap | None = None  # what the user was shown, and has changed by `fields`
    criteria: Mapping[str, bool] = field(default_factory=dict)  # metrics; is lower better?

    def add(self, later: "Choices") -> "Choices":
        """What was said of one score does not hold for another."""
        way = later.lower_is_better
        if way is None and "score" not in later.fields:
            way = self.lower_is_better
        fields, rows = {**self.fields, **later.fields}, {**self.rows, **later.rows}
        as_written = later.as_written or (self.as_written and "score" not in later.fields)
        mark = later.decimal_mark or self.decimal_mark
        return Choices(fields, way, rows, as_written, mark, self.base)

    def format_flags(self) -> str:
        """An answer to a question, as `tot import` takes it."""
        flags = [f"--map {quote_word(f'{role}={path}')}" for role, path in self.fields.items()]
        rows = (f"--{'keep' if kept else 'skip'}-line {n}" for n, kept in self.rows.items())
        flags += [f"--decimal-mark {self.decimal_mark}"] * bool(self.decimal_mark)
        if self.lower_is_better is not None:
            flags.append("--lower-is-better" if self.lower_is_better else "--higher-is-better")
        return " ".join([*flags, *rows, *["--as-written"] * self.as_written])


def parse_fields(text: str) -> dict[str, str]:
    """`id=idx,score=metrics.score`. An empty field takes a guess back."""
    fields = {}
    for part in filter(str.strip, re.split(r",(?=[^,]*=|\s*$)", text)):  # a name may hold a comma
        role, sign, path = (each.strip() for each in part.partition("="))
        role = "parents" if role.lower() == "parent" else role.lower()
        if not sign or role not in ROLES:
            raise InputError(
                f"“{shorten(part, 60)}” is not part of a mapping.",
                f"Write NAME=FIELD, where NAME is one of: {', '.join(ROLES)}.",
            )
        fields[role] = path
    return fields


def field_map(document: Any, choices: Choices, remembered: Remembered) -> FieldMap:
    given = dict(choices.fields)
    known = choices.base or remembered.get(hash_shape(document))
    if known and given.get("nodes", known.fields.get("nodes")) != known.fields.get("nodes"):
        known = None
    base = known or guess(document, given)
    fields = dict(base.fields)
    for role, other in (("parents", "children"), ("children", "parents")):
        if given.get(role):
            fields.pop(other, None)
    if given.get("winner") == "":
        given["winner"] = BY_SCORE
    fields = {role: path for role, path in (fields | given).items() if path}
    is_lower = choices.lower_is_better
    if is_lower is None:
        is_same = "score" in fields and fields["score"] == base.fields.get("score")
        sounds = field_names.sounds_lower_is_better(fields.get("score", ""))
        is_lower = base.lower_is_better if is_same else sounds
    origin = "given" if given or choices.base else "remembered" if known else "guessed"
    return FieldMap(fields, is_lower, origin, base.linked, () if "score" in given else base.rivals)


def guess(document: Any, given: Mapping[str, str]) -> FieldMap:
    """The place whose nodes have the most links. Fields that are `given` are not guessed."""
    best, most = FieldMap(), (-1.0, 0)
    for place in [given["nodes"]] if given.get("nodes") else places_of_nodes(document):
        children = given.get("children") or children_field(document, place)
        for nodes in islice(node_sets(document, place, children), 1):
            links, share = links_of(nodes, children)
            if (merit := (share * len(nodes.rows), len(nodes.rows))) > most:
                taken = [*links.values(), *given.values()]
                text = given.get("text") or field_names.text_field(nodes.rows, taken)
                others = field_names.other_fields(nodes.rows, [*taken, text])
                fields = {"nodes": place, **links, "text": text, **others}
                best, most = FieldMap({k: v for k, v in fields.items() if v}, linked=share), merit
                best = _add_score(best, nodes, given)
    return best


def _add_score(mapping: FieldMap, nodes: NodeSet, given: Mapping[str, str]) -> FieldMap:
    """A score is named as one. Where the file names a winner, that tells which, and which way."""
    fields = {**mapping.fields, **given}
    named, possible = field_names.find_score_fields(nodes.rows, list(fields.values()))
    if "score" in given:
        named, possible = [*filter(None, [given["score"]])], []
    rows = dict(zip(nodes.ids(fields.get("id", "")), nodes.rows, strict=True))
    winners = find_named(nodes.about, rows, find_winner_field(nodes.about, rows, fields))
    sounds_lower = field_names.sounds_lower_is_better

    def make(path: str, is_lower: bool, *rivals: str) -> FieldMap:
        fields = mapping.fields | {"score": path}
        return replace(mapping, fields=fields, lower_is_better=is_lower, rivals=rivals)

    for path in (named or possible) if len(winners) == 1 else ():
        if winners[0] in find_best(rows, path, sounds_lower(path)):
            return make(path, sounds_lower(path))
    if len(winners) == len(named) == 1 and len(rows) > 3:
        is_lower = not sounds_lower(named[0])
        if find_best(rows, named[0], is_lower) == winners:
            return make(named[0], is_lower)
    return make(named[0], sounds_lower(named[0]), *named[1:]) if named else mapping


def paths_on_offer(document: Any, mapping: FieldMap) -> list[str]:
    """The fields of the nodes, and what stands in for one."""
    place = mapping.fields.get("nodes", TOP)
    children = children_field(document, place)
    sets = list(node_sets(document, place, mapping.fields.get("children", children)))
    paths = [path for nodes in sets[:20] for path in field_names.paths_in(nodes.rows)]
    nested = [mapping.fields.get("children", children)] * any(each.nested for each in sets)
    edges = [EDGES] * any(each.edges for each in sets)
    return list(dict.fromkeys([*paths, *nested, *filter(None, [children]), *edges, PLACE, PATH]))


def hash_shape(document: Any) -> str:
    """Equal for files with the same field names, down to those of the first node."""

    def names(value: Any, room: int) -> Any:
        if not room or not value or not isinstance(value, dict | list):
            return None
        if isinstance(value, list):
            return names(value[0], min(room, 1))
        if len(value) > 1 and all(isinstance(each, dict) for each in value.values()):
            return names(next(iter(value.values())), 1)  # its keys are ids
        return [(key, names(value[key], room - 1)) for key in sorted(value)]

    return hashlib.sha256(repr(names(document, 3)).encode()).hexdigest()[:16]
