"""Reading what the user chose, off the UI thread. A fault leaves the rest usable."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.experiments.tickets.batch import TicketBatch
from tot_gui.experiments.tickets.results import Results, results_of
from tot_gui.experiments.tickets.sources import (
    Export,
    Sources,
    desk_of,
    example_sources,
    export_of,
    read_examples,
    read_tickets,
)
from tot_gui.experiments.tickets.verdicts import Verdict
from tot_gui.files.tables import Table, read_table
from tot_gui.files.ticket_columns import guess_labels, guess_text
from tot_gui.files.tickets import has_columns
from tot_gui.tasks.ticket.categories import CategoryTree
from tot_gui.tasks.ticket.desk import Desk
from tot_gui.thoughts.control import Control

Value = TypeVar("Value")


@dataclass(frozen=True)
class Loaded:
    sources: Sources = field(default_factory=Sources)
    table: Table | None = None
    examples: Table | None = None
    export: Export | None = None
    desk: Desk | None = None
    export_fault: str = ""  # why there is no export, or no desk
    desk_fault: str = ""


@dataclass(frozen=True)
class Coded:
    """A batch as it stands."""

    batch: TicketBatch
    tree: CategoryTree
    verdicts: dict[int, Verdict]
    results: Results

    @property
    def left(self) -> int:
        return len(self.batch.export.rows_with_text) - len(self.verdicts)


def load(sources: Sources, known: Loaded) -> Loaded:
    """Files that `known` has read are not read again."""
    was = known.sources
    is_same_table = (sources.tickets, sources.sheet) == (was.tickets, was.sheet)
    table, export_fault = known.table if is_same_table else None, ""
    if sources.tickets and not table:
        table, export_fault = _attempt(lambda: read_tickets(sources))
    is_same_examples = (
        (sources.examples, sources.examples_sheet) == (was.examples, was.examples_sheet)
        and not was.is_own_examples
        and not sources.is_own_examples
    )
    examples, desk_fault = known.examples if is_same_examples else None, ""
    if not examples:
        examples, desk_fault = _attempt(lambda: read_examples(sources, table))

    export = desk = None
    if table:
        export, export_fault = _attempt(lambda: export_of(sources, table))
    if not desk_fault and (examples or sources.listed):
        desk, desk_fault = _attempt(lambda: desk_of(sources, examples))
    for each in (export, desk):
        _ = each and each.digest  # slow for a large file, so not left to the UI thread
    return Loaded(sources, table, examples, export, desk, export_fault, desk_fault)


def load_tickets(path: Path, sheet: str, known: Loaded) -> Loaded:
    """The next export from the same system keeps the columns, examples and tree of the last."""
    name, table = str(path.resolve()), read_table(path, sheet or None)
    before = known.sources
    if before.is_own_examples and known.table:
        is_same_table = (name, table.sheet) == (before.tickets, known.table.sheet)
        before = replace(before, examples_sheet="" if is_same_table else known.table.sheet)
    is_own_desk = before.examples != example_sources().examples
    has_other_labels = not has_columns(table, before.labels) and guess_labels(table)
    if is_own_desk and before.labels and has_columns(table, before.text) and not has_other_labels:
        sources = replace(before, tickets=name, sheet=sheet)
    else:
        labels = guess_labels(table)
        sources = Sources(name, sheet, guess_text(table), labels, name if labels else "")
    return load(sources, Loaded(replace(sources, examples=""), table))


def load_examples(path: Path, sheet: str, known: Loaded) -> Loaded:
    table = read_table(path, sheet or None)
    sources = replace(known.sources, examples=str(path.resolve()), examples_sheet=sheet)
    if not has_columns(table, sources.labels):
        sources = replace(sources, labels=guess_labels(table), listed=(), levels=())
    return load(sources, Loaded(sources, known.table, table))


def standing(batch: TicketBatch | None, control: Control) -> Coded | None:
    desk = batch and batch.stored_desk()
    if not (batch and desk):
        return None
    verdicts = batch.verdicts(control)
    return Coded(batch, desk.tree, verdicts, results_of(batch.export, desk.tree, verdicts))


def _attempt(work: Callable[[], Value]) -> tuple[Value | None, str]:
    try:
        return work(), ""
    except InputError as error:
        return None, str(error)
