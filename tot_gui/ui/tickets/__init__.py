"""The user's own tickets: one at a time, or a whole export."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tot_gui.errors import EmbeddingModelError
from tot_gui.log.store import Log
from tot_gui.thoughts.problem import Problem
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Example, NewPage, Opener, Starter
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.code_strip import CodeStrip

if TYPE_CHECKING:
    from tot_gui.ui.tickets.page import TicketsPage
    from tot_gui.ui.tickets.state import TicketsState

TICKETS = "tickets"


def install(window: Window) -> None:
    """Nothing of the desk is imported or built until it is wanted."""

    @cache
    def state() -> "TicketsState":
        from tot_gui.ui.tickets.state import TicketsState

        return TicketsState(window)

    @cache
    def page() -> "TicketsPage":
        from tot_gui.ui.tickets.page import TicketsPage

        return TicketsPage(window, state())

    def new_page() -> NewPage:
        from tot_gui.ui.tickets.new_page import TicketPage

        return TicketPage(window, state())

    def show() -> QWidget:
        return window.show_page(TICKETS)

    def open_table(path: Path) -> None:
        show()
        state().open_tickets(path)

    def choose_model() -> None:
        show()
        page().tabs.setCurrentWidget(page().setup)
        page().setup.scorer.offer_models()

    def is_showing() -> bool:
        return window.page_id == TICKETS

    tip = "Give each ticket of a help-desk export a code"
    window.add_page(TICKETS, "Tickets", "inbox-full-outline", page, "Ctrl+2", tip)
    window.search_page.above_canvas.addWidget(CodeStrip(window))
    window.hooks.openers += [
        Opener(15, partial(_is_export, window.workspace.log), open_table),
        Opener(90, _is_table, open_table),
    ]
    window.hooks.remedies[EmbeddingModelError] = {"Choose another model": choose_model}
    window.hooks.starters.append(
        Starter(
            10,
            "A ticket",
            "ticket-outline",
            "Step one ticket through your categories. For a whole export, use File ▸ Open.",
            new_page,
        )
    )
    window.hooks.examples.append(
        Example(
            5,
            "A web shop's ticket, scored from examples",
            "A refund that sounds like damage. The inspector shows the evidence for each score.",
            _example_ticket,
        )
    )
    window.commands.add(
        Action(
            "tickets.export",
            "Export coded tickets…",
            "File",
            220,
            lambda: page().export(),
            ("Ctrl+E",),
            "table-arrow-right",
            enabled=lambda: is_showing() and bool(state().coded),
            anywhere=True,
        ),
        Action(
            "tickets.code",
            "Code all tickets",
            "Search",
            800,
            lambda: page().code_all(),
            ("F5",),
            "playlist-check",
            enabled=lambda: is_showing() and state().can_code,
            anywhere=True,
        ),
    )


def _is_table(path: Path) -> bool:
    from tot_gui.files.tables import is_table

    return is_table(path)


def _is_export(log: Log, path: Path) -> bool:
    """By its headings or its desk, even if its figures make it look like a table of options."""
    if not _is_table(path):
        return False
    from tot_gui.files.tables import read_table
    from tot_gui.tickets.batches.desks import saved_desks, suits
    from tot_gui.tickets.reading.columns import looks_like_tickets

    table, name = read_table(path), str(path.resolve())
    return looks_like_tickets(table) or any(suits(each, name, table) for each in saved_desks(log))


def _example_ticket() -> Problem:
    from tot_gui.tickets.batches.sources import example_problem

    return example_problem()
