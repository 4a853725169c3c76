"""How tickets and codes are written in the page's lists."""

from functools import partial
from itertools import starmap

from tot_gui.tickets.batches.outcome import Outcome
from tot_gui.tickets.batches.revisions import is_revised
from tot_gui.tickets.batches.verdicts import Verdict
from tot_gui.tickets.coding.categories import CodePath, code_text
from tot_gui.tickets.coding.paths import confidence_text
from tot_gui.ui.entry_list import Entry
from tot_gui.ui.panels.tickets import TicketRow, list_tickets
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.tickets.state import TicketsState


def brief(code: CodePath) -> str:
    """The last name first, as a long path is cut short at its end."""
    if len(code) < 2:
        return code_text(code) or "No code"
    return f"{code[-1]} ({code_text(code[:-1])})"


def sureness(confidence: float | None, score: float | None) -> str:
    """A language model gives only a score."""
    if confidence is None:
        return "" if score is None else f"score {score:.2f}"
    return f"{confidence_text(confidence)} sure"


def ticket_entry(coded: Outcome, row: int) -> Entry:
    ticket, verdict = coded.batch.export.tickets[row], coded.verdicts.get(row)
    if verdict is None:
        title = f"{ticket.name} · {brief(coded.renamed(ticket.label))}"
        return Entry(title, ticket.text, "file-check-outline", aside="had a code")
    title = f"{ticket.name} · {brief(coded.renamed(verdict.code))}"
    aside = "" if verdict.is_reviewed else sureness(verdict.confidence, verdict.score)
    return Entry(title, ticket.text, *_mark(verdict), "learnt" if is_revised(verdict) else aside)


def review_entry(coded: Outcome, row: int) -> Entry:
    """With the code that the ticket would be exported with."""
    final = coded.finals.get(row)
    if final and final.source == "existing":
        ticket = coded.batch.export.tickets[row]
        title = f"{ticket.name} · {brief(final.code)}"
        return Entry(title, ticket.text, "file-check-outline", aside="in the file")
    return ticket_entry(coded, row)


def open_tree(window: Window, state: TicketsState, coded: Outcome, row: int) -> None:
    """At the thought where the right code was lost, if it was, with the batch listed beside it."""
    workspace, export = window.workspace, coded.batch.export

    def listed(at: int, verdict: Verdict) -> TicketRow:
        ticket = export.tickets[at]
        build = partial(state.problem, ticket)
        return TicketRow(
            ticket.name, ticket.text, build, session=verdict.session, mark=_mark(verdict)
        )

    def arrive() -> None:
        window.show_page(SEARCH)
        list_tickets(window, export.table.name, list(starmap(listed, coded.verdicts.items())))
        if workspace.record and (diagnosis := workspace.record.diagnosis):
            workspace.reveal(diagnosis.thought)

    workspace.open(coded.verdicts[row].session, arrive)


def _mark(verdict: Verdict) -> tuple[str, str]:
    if verdict.is_reviewed:
        return "account-check-outline", "accent"
    if is_revised(verdict):
        return "school-outline", "dim_text"
    if verdict.fits_none:
        return "help-circle-outline", "warning"
    if verdict.diagnosis == "solved":
        return "check-circle", "good"
    return ("close-circle", "danger") if verdict.diagnosis else ("circle-outline", "line")
