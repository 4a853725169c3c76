"""Which files and columns the tickets and their desk come from."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from tot_gui import preferences
from tot_gui.errors import InputError, TotError
from tot_gui.files.tables import Table, read_table
from tot_gui.files.ticket_columns import guess_text
from tot_gui.files.tickets import examples_of, has_columns, tickets_of
from tot_gui.paths import resource
from tot_gui.providers import embeddings
from tot_gui.tasks.ticket.categories import Category, CategoryTree
from tot_gui.tasks.ticket.desk import Desk
from tot_gui.tasks.ticket.local.scorer import KEYWORDS_ONLY
from tot_gui.tasks.ticket.starting import Method, Ticket, ticket_problems, ticket_settings
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import LOCAL, ModelChoice

_PREFERENCES = "tickets"


class Sources(Struct, frozen=True):
    tickets: str = ""  # a path
    sheet: str = ""
    text: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # columns of the examples, and perhaps of the tickets
    examples: str = ""  # a path, which may be that of the tickets
    listed: tuple[Category, ...] = ()  # a tree that was loaded or edited, in place of the labels'
    levels: tuple[str, ...] = ()  # that tree's
    examples_sheet: str = ""

    @property
    def is_own_examples(self) -> bool:
        """The examples are the coded rows of the tickets' table."""
        is_same_sheet = self.examples_sheet in ("", self.sheet)
        return bool(self.examples) and self.examples == self.tickets and is_same_sheet


@dataclass(frozen=True, eq=False)
class Export:
    """A table of tickets."""

    table: Table
    tickets: Sequence[Ticket]  # one for each row

    @cached_property
    def rows_with_text(self) -> list[int]:
        return [row for row, ticket in enumerate(self.tickets) if ticket.text]

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for ticket in self.tickets:
            digest.update(msgspec.json.encode((ticket.text, ticket.label)))
        return digest.hexdigest()


def example_sources() -> Sources:
    """A small made-up help desk."""
    return Sources(
        str(resource("examples", "desk-tickets.csv")),
        text=("Description",),
        labels=("Area", "Problem"),
        examples=str(resource("examples", "desk-examples.csv")),
    )


def last_sources() -> Sources:
    """What the window had open last."""
    return preferences.load(_PREFERENCES, Sources)


def remember(sources: Sources) -> None:
    with suppress(TotError):  # only a convenience for the next start
        preferences.save(_PREFERENCES, sources)


def read_tickets(sources: Sources) -> Table:
    return read_table(Path(sources.tickets), sources.sheet or None)


def read_examples(sources: Sources, tickets: Table | None = None) -> Table | None:
    if sources.is_own_examples:
        return tickets or read_tickets(sources)
    return (
        read_table(Path(sources.examples), sources.examples_sheet or None)
        if sources.examples
        else None
    )


def export_of(sources: Sources, table: Table) -> Export:
    if not sources.text:
        raise InputError("Choose the column that holds the tickets' text.")
    export = Export(table, tickets_of(table, sources.text, sources.labels))
    if not export.rows_with_text:
        raise InputError(f"No row of {table.name} has any text in “{', '.join(sources.text)}”.")
    return export


def example_text(sources: Sources, examples: Table) -> tuple[str, ...]:
    """The tickets' text columns or, where the examples name theirs otherwise, a guess."""
    shared = tuple(name for name in sources.text if has_columns(examples, [name]))
    return shared or guess_text(examples)


def desk_of(sources: Sources, table: Table | None) -> Desk:
    """`table` holds the examples, if there are any."""
    if table and not sources.labels:
        raise InputError(f"Choose the columns of {table.name} that hold the codes.")
    examples = examples_of(table, example_text(sources, table), sources.labels) if table else []
    if not sources.listed:
        return Desk.of_examples(examples, sources.labels)
    tree = CategoryTree(sources.listed, sources.levels or sources.labels)
    known = filter(None, map(tree.find, dict.fromkeys(each.label for each in examples)))
    return Desk(CategoryTree.of_labels(known, tree.levels, tree.categories), examples)


def example_problem() -> Problem:
    """It downloads nothing: without the embedding model, it goes by keywords."""
    sources = example_sources()
    desk = desk_of(sources, read_examples(sources))
    choice = ModelChoice(LOCAL, "" if embeddings.is_ready() else KEYWORDS_ONLY)
    tickets = export_of(sources, read_tickets(sources)).tickets
    return ticket_problems(desk, Method(ticket_settings(desk, choice)), tickets[:1], Control())[0]
