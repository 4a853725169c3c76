"""The trace format of trees as text."""

import dataclasses
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import check_count
from tot_gui.files.traces.questions import Question, UnsettledError
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.text.mind_maps import read_mind_map
from tot_gui.files.traces.text.page import Page, read_page
from tot_gui.files.traces.text.reading import read_sketch
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted

# Their cells may hold a tree, as a ticket with a pasted listing does.
_TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson")
_PAGES: WeakKeyDictionary[Source, Page] = WeakKeyDictionary()


def find_page(source: Source) -> Page:
    """The trees in a source, which is searched once."""
    if source not in _PAGES:
        if source.path.suffix.lower() in _TABLE_ENDINGS or source.json is not None:
            _PAGES[source] = Page()
        elif source.xml is not None and (sketch := read_mind_map(source.xml)):
            _PAGES[source] = Page([sketch])
        else:
            _PAGES[source] = read_page(source.text)
    return _PAGES[source]


class DoubtError(UnsettledError):
    """It carries its question, for the window to ask."""

    question: Question


class TextTree(TraceFormat):
    """Box-drawing lines, a Markdown or indented outline, Mermaid, DOT, OPML or FreeMind.

    Each tree in a page becomes a session. A drawing that spreads from the top down is not read, and
    colours mean nothing. The winner is the thought that the tree names, or the best one below that,
    or else the best that has no score below it. With a model, the search can go on.
    """

    title = "a tree as text"

    def accepts(self, source: Source) -> bool:
        page = find_page(source)
        return bool(page.sketches or page.errors)

    def read(self, source: Source) -> Iterator[Snapshot]:
        """One answer cannot settle several trees, so of those a doubtful one gets no winner."""
        if source.choices.fields.keys() - {"score", "winner"}:
            raise InputError("A tree as text has no fields.", "Map only score or winner.")
        page = find_page(source)
        sketches, errors = page.sketches, list(page.errors)
        check_count(sketches)
        readings = []
        for sketch in sketches:
            try:
                readings.append(read_sketch(sketch, source))
            except InputError as error:
                errors.append(error)
        if not readings:
            raise errors[0]
        told = [f"Left out: {counted(len(errors), 'diagram')}. {x.message}" for x in errors[:1]]
        for record, question in readings:
            if question and len(readings) == 1:
                asked = question.make_error()
                doubt = DoubtError(asked.message, asked.hint)
                doubt.question = question
                raise doubt
            more = [*told, f"Nothing wins, as this is open: {question.text}"] if question else told
            notes = replace(
                record.annotations, assumptions=(*record.annotations.assumptions, *more)
            )
            yield dataclasses.replace(record, annotations=notes)
