"""A journal that we wrote, as its past sessions."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.exports.journal import LATER
from tot_gui.files.traces.entries import Fields
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.text.markdown import Block, find_blocks, read_inline
from tot_gui.files.traces.text.own_exports import (
    NAME,
    ROOT,
    SCORE,
    read_fields,
    read_own,
    sketch_own_text,
)
from tot_gui.files.traces.text.sketch import split_lines
from tot_gui.files.traces.text.verdict import build
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.files.traces.values import as_score
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted, storable

_SIGNS = ("**Options considered:**", "**Paths explored:**", "**Decision:**")
_HEADING = re.compile(r"(\d{4}-\d\d-\d\d) ?(.*)")
_FIELD = re.compile(r"\*\*([A-Z][a-z ]++):\*\* ?(.*)")
_SCALE = re.compile(r"Scores run from (\S+) to (\S+), and (\S+) is best\.(?: Weights: (.*)\.)?")
_SHARE = re.compile(r" (\d++)%(?:, |$)")
_SCORED = rf"(?:score )?(?P<score>{SCORE})"
_OPTION = re.compile(rf"- \*\*(?P<id>{NAME})\*\* (?P<text>.*) \({_SCORED}(?:, (?P<caption>.*))?\)")
_DECISION = re.compile(rf"\*\*(?P<text>.*)\*\* \((?P<id>{NAME}), {_SCORED}\)")
_SUBJECT = re.compile(rf" ?That was (?:recorded before this winner\.$|the outcome of ({NAME}) “)")
_REFLECTION = re.compile(r"- ([^?]++\?) (.+)")
_OUTCOMES = {"worked": "Worked.", "partly": "Partly worked.", "failed": "Did not work."}


@dataclasses.dataclass
class _Entry:
    heading: str
    # The lines under each bold name, and under "" those before any. A name may come twice.
    fields: dict[str, list[list[str]]] = dataclasses.field(
        default_factory=lambda: defaultdict(list)
    )
    fences: dict[str, str] = dataclasses.field(default_factory=dict)  # by the name above

    def list_lines(self, *names: str) -> list[str]:
        return [line for name in names for lines in self.fields[name] for line in lines]


class Journal(TraceFormat):
    """A session for each entry, with its weights, outcome and lesson.

    An entry for a search of over 120 thoughts holds only the first options and the decision.
    """

    title = "a journal"

    def accepts(self, source: Source) -> bool:
        has_signs = source.json is None and all(sign in source.text for sign in _SIGNS)
        return has_signs and any(_find_entries(split_lines(source.text)))

    def read(self, source: Source) -> Iterator[Snapshot]:
        return (_read_entry(each, source) for each in _find_entries(split_lines(source.text)))


def _find_entries(lines: Sequence[str]) -> Iterator[_Entry]:
    sections: list[list[Block]] = [[]]
    for block in find_blocks(lines):
        sections += [[]] * (block.kind in ("h1", "h2"))
        sections[-1].append(block)
    for heading, *blocks in sections[1:]:
        entry, name = _Entry(heading.text), ""
        entry.fields[name].append([])
        for block in blocks:
            if block.kind == "code" and name not in ("Outcome", "Lesson"):
                entry.fences.setdefault(name, block.text)
                continue
            for line in (lines[at].rstrip() for at in block.lines):
                if field := _FIELD.match(line):
                    name, line = field.groups()
                    entry.fields[name].append([])
                entry.fields[name][-1].append(line)
        if entry.fields["Paths explored"] and any(map(_SCALE.match, _list_preamble(entry))):
            yield entry


def _list_preamble(entry: _Entry) -> list[str]:
    return entry.list_lines("", "Problem", "Simulated")


def _read_entry(entry: _Entry, source: Source) -> Snapshot:
    dated = _HEADING.match(entry.heading)
    title = _read_line(dated[2] if dated else entry.heading)
    sketch = sketch_own_text(entry.fences.get("Paths explored", "").split("\n"))
    document: Fields = read_own(sketch) if sketch else {"thoughts": [{"id": ROOT}], "winner": None}
    thoughts = {each["id"]: each for each in document["thoughts"]}
    thoughts[ROOT]["text"] = _read_line(next(iter(entry.list_lines("Problem")), "")) or title
    for option in filter(None, map(_OPTION.fullmatch, entry.list_lines("Options considered"))):
        _add_mentioned(thoughts, option.groupdict())
    if decision := _DECISION.match(next(iter(entry.list_lines("Decision")), "")):
        page = entry.fences.get("Decision", "").removesuffix("\n")
        winner = _add_mentioned(thoughts, decision.groupdict() | {"caption": ""})
        winner["text"], document["winner"] = storable(page) or winner["text"], winner["id"]
    told = []
    if not sketch and len(thoughts) > 1:
        told.append(
            f"The journal holds {counted(len(thoughts) - 1, 'thought')} of this search:"
            " its first options and its decision."
        )
    document |= _read_rubric(entry) | {
        "thoughts": list(thoughts.values()),
        "title": title,
        "simulated": bool(entry.fields["Simulated"]),
        "assumptions": told,
    }
    record = build(document, source, document["winner"], _read_time(dated[1]) if dated else 0)
    annotations = replace(record.annotations, **_read_review(entry, record))
    return dataclasses.replace(record, annotations=annotations)


def _read_line(line: str) -> str:
    return storable(read_inline(line))


def _read_time(date: str) -> float:
    try:
        return datetime.fromisoformat(f"{date}T12:00").timestamp()
    except (ValueError, OSError):
        raise InputError(f"An entry's date is {date}, and there is no such day.") from None


def _add_mentioned(thoughts: dict[str, Fields], said: Fields) -> Fields:
    """A list or a decision has more of a text than the tree, which a large search's entry lacks."""
    id_, text = said["id"], _read_line(said["text"])
    if known := thoughts.get(id_):
        start = known["text"].removesuffix("…")
        known["text"] = text if start != known["text"] and text.startswith(start) else known["text"]
        return known
    option = id_.rstrip("0123456789.:")
    parent = option if option in thoughts else ROOT
    is_direct = option == id_ or (parent == option and id_.removeprefix(option).isdigit())
    fields = read_fields(said | {"text": text, "caption": _read_line(said["caption"] or "")})
    thoughts[id_] = {"id": id_, "parents": [parent], "inferred": not is_direct, **fields}
    return thoughts[id_]


def _read_rubric(entry: _Entry) -> Fields:
    stated = next(filter(None, map(_SCALE.match, _list_preamble(entry))))
    low, high, best = map(as_score, stated.groups()[:3])
    shares = _SHARE.split(stated[4] or "")
    return {
        "scale": {"low": low, "high": high, "lower_is_better": best == low != high},
        "weights": dict(zip(map(_read_line, shares[::2]), map(float, shares[1::2]), strict=False)),
    }


def _read_review(entry: _Entry, record: Snapshot) -> dict[str, Any]:
    """A line that was filled in again, or by hand, comes with all that it has said."""
    reflections: dict[str, str] = {}
    said: dict[str, list[str]] = {"Outcome": [], "Lesson": []}
    for name, texts in said.items():
        for line in entry.list_lines(name):
            if found := _REFLECTION.fullmatch(line):
                reflections[_read_line(found[1])] = _read_line(found[2])
            elif line := line.replace(LATER, "").strip():
                texts.append(_read_line(line))
    outcome, subject = "", (record.winner or record.graph.root).id
    notes = said["Outcome"]
    for place, line in enumerate(notes):
        if kind := next((k for k, words in _OUTCOMES.items() if line.startswith(words)), ""):
            outcome, last = kind, place
    if outcome:
        notes[last] = notes[last].removeprefix(_OUTCOMES[outcome]).strip()
    if notes and (about := _SUBJECT.search(notes[-1])):
        subject = about[1] if about[1] in record.graph else ROOT
        notes[-1] = notes[-1][: about.start()] if subject == (about[1] or ROOT) else notes[-1]
    return {
        "outcome": outcome,
        "outcome_of": subject if notes else "",
        "outcome_note": "\n".join(filter(None, notes)),
        "lesson": "\n".join(said["Lesson"]),
        "reflections": reflections,
    }
