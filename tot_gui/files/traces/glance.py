"""What the window must know of a file before it imports it."""

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path

from tot_gui.errors import InputError
from tot_gui.files.tables.reading import is_page, is_table
from tot_gui.files.traces.database import is_database
from tot_gui.files.traces.field_map import Remembered
from tot_gui.files.traces.formats import format_of
from tot_gui.files.traces.gepa import Gepa
from tot_gui.files.traces.mapped import MappedTree, mapping_of
from tot_gui.files.traces.node_sets import PLACE, TOP
from tot_gui.files.traces.source import LINES_ENDINGS, Source
from tot_gui.files.traces.span_files import PRINTED_SPAN
from tot_gui.files.traces.strangers import is_meant_as_data
from tot_gui.files.traces.syntax import is_json_lines
from tot_gui.files.traces.text.formats import find_page
from tot_gui.files.traces.text.journal import Journal
from tot_gui.files.traces.text.page import has_judgements
from tot_gui.files.traces.thought_list import END, ERROR, ThoughtList
from tot_gui.registry import BUILT_IN_TRACE_FORMATS, TRACE_FORMATS

_RECENT_SECONDS = 600  # a model may think for minutes between two lines
_GLANCE = 65_536
_LIST_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_TRACE_KEY = re.compile(r'"(?:steps|idx|thoughts|actions|parents?|problem)"\s*:')
_TRACE_START = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<graphml|<\?xml.*<graphml)', re.DOTALL)
_LINK_WORD = re.compile("parent|child|prev|pred|pid|path", re.IGNORECASE)
_LARGEST_WORKBOOK = 1_000_000
_MOSTLY = 0.7  # a help desk's export links some tickets to a parent, and a tree nearly all nodes
# A plain list of `messages` is not among them, as a help desk's export may have one too.
_HISTORY_KEY = re.compile(
    r'"(?:mapping|configurable)"\s*:\s*\{|"(?:childrenIds|chat_messages|messagesTree|parentUuid|leafUuid'
    r'|parentMessageId|resourceSpans|resource_spans|span(?:Id|ID)|(?:parent_)?checkpoint_id)"\s*:'
)


@dataclass(frozen=True)
class Glance:
    source: Source
    needs_fields: bool = False  # its mapping is only a guess, or there is none
    is_mapped: bool = False
    may_grow: bool = False  # JSON Lines with no last line
    is_growing: bool = False  # and written to just now
    has_metrics: bool = False  # that can become criteria


def glance_at(source: Source, asks_for_fields: bool = False) -> Glance:
    path = source.path
    try:
        reader = None if asks_for_fields else format_of(source)
        is_mapped = isinstance(reader, MappedTree | None) and not path.is_dir()
        mapping = mapping_of(source) if is_mapped else None
        is_recent = path.exists() and time.time() - path.stat().st_mtime < _RECENT_SECONDS
    except (InputError, OSError):
        return Glance(source)  # the import will name the fault
    if reader and reader.has_metrics:
        return Glance(source, has_metrics=True)
    if mapping is None:
        lines = source.json if isinstance(reader, ThoughtList) and source.is_lines else []
        last = (each for each in lines if isinstance(each, dict) and "id" not in each)
        is_ended = any(each.get(END) or each.get(ERROR) for each in last)
        may_grow = bool(lines) and not is_ended and path.exists()
        return Glance(source, may_grow=may_grow, is_growing=may_grow and is_recent)
    needs_fields = bool(mapping.fields) and (asks_for_fields or mapping.origin == "guessed")
    may_grow = (
        source.is_lines and mapping.fields.get("nodes") == TOP and "parents" in mapping.fields
    )
    return Glance(source, needs_fields, True, may_grow and path.exists())


def is_trace(path: Path, remembered: Remembered | None = None) -> bool:
    """Whether it is meant as a trace, even a damaged one, and not as tickets or options."""
    source = Source(path, remembered=remembered)
    plugins = (name for name in TRACE_FORMATS.names() if name not in BUILT_IN_TRACE_FORMATS)
    if path.is_dir() or any(TRACE_FORMATS[name]().accepts(source) for name in plugins):
        return True
    try:
        with path.open("rb") as file:
            content = file.read(_GLANCE)
    except OSError:
        return False
    start, ending = content.decode(json.detect_encoding(content), "ignore"), path.suffix.lower()
    if _is_run_or_history(path, start):
        return True
    is_lines = ending in LINES_ENDINGS or is_json_lines(start)
    if not is_lines and not _LIST_OF_OBJECTS.match(start):
        if ending in (".json", ".graphml") or _TRACE_START.match(start):
            return True
    elif _TRACE_KEY.search(start) and (not is_lines or _is_list_of_thoughts(source)):
        return True
    elif not is_lines and all(f'"{key}"' in start for key in ("id", "text", "score")):
        return True  # a list of thoughts with no parents
    is_workbook = content.startswith(b"PK") and path.stat().st_size < _LARGEST_WORKBOOK
    return bool(is_workbook or _LINK_WORD.search(start)) and _is_tree(source)


def is_text_tree(path: Path, *, may_be_part: bool = False) -> bool:
    """Whether it is a journal or a tree as text, or with `may_be_part`, a page that holds one.

    A text file may be tickets, with a list or a folder's listing in some of them.
    """
    source = Source(path)
    if is_table(path) and path.suffix.lower() != ".txt":
        return False
    if Journal().accepts(source):
        return True
    page = find_page(source)
    if is_table(path):
        trees = [each for each in page.sketches if page.is_drawn or each.has_levels]
        return bool(trees) and (page.share >= _MOSTLY or any(map(has_judgements, trees)))
    is_damaged = bool(source.fault) and is_meant_as_data(source)
    return (may_be_part or not is_page(path)) and bool(page.sketches or page.errors or is_damaged)


def _is_run_or_history(path: Path, start: str) -> bool:
    is_json = start.lstrip().startswith(("[", "{"))
    is_printed = PRINTED_SPAN.search(start) is not None
    has_key = is_json and _HISTORY_KEY.search(start) is not None
    return has_key or is_printed or is_database(path) or Gepa().accepts(Source(path))


def _is_list_of_thoughts(source: Source) -> bool:
    rows = [each for each in source.json or () if isinstance(each, dict)]
    is_header = bool(rows) and "problem" in rows[0] and "id" not in rows[0]
    is_marked = is_header or any("parents" in row or "parent" in row for row in rows)
    reader = format_of(source)
    is_known = reader is not None and not isinstance(reader, MappedTree)
    return is_known and (is_marked or not any("text" in row for row in rows))


def _is_tree(source: Source) -> bool:
    try:
        mapping = mapping_of(source)
    except InputError:
        return False
    if mapping.origin == "remembered":
        return True
    has_ids = mapping.fields.get("id", PLACE) != PLACE or not source.is_table
    is_scored = "score" in mapping.fields and mapping.linked >= 0.5
    return mapping.has_links and has_ids and (mapping.linked >= _MOSTLY or is_scored)
