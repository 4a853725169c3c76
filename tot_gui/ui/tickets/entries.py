"""How tickets and codes are written in the page's lists."""

from tot_gui.tasks.ticket.categories import CodePath, code_text
from tot_gui.ui.entry_list import Entry
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.tickets.loading import Coded


def brief(code: CodePath) -> str:
    """The last name first, as a long path is cut short at its end."""
    if len(code) < 2:
        return code_text(code) or "No code"
    return f"{code[-1]} ({code_text(code[:-1])})"


def ticket_entry(coded: Coded, row: int, aside: str = "") -> Entry:
    ticket, verdict = coded.batch.export.tickets[row], coded.verdicts[row]
    if verdict.is_reviewed:
        mark = ("account-check-outline", "accent")
    elif verdict.fits_none:
        mark = ("help-circle-outline", "warning")
    elif verdict.diagnosis == "solved":
        mark = ("check-circle", "good")
    else:
        mark = ("close-circle", "danger") if verdict.diagnosis else ("circle-outline", "line")
    return Entry(f"{ticket.name} · {brief(verdict.code)}", ticket.text, *mark, aside)


def open_tree(window: Window, session: int) -> None:
    """At the thought where the right code was lost, if it was."""
    workspace = window.workspace

    def arrive() -> None:
        window.show_page(SEARCH)
        if workspace.record and (diagnosis := workspace.record.diagnosis):
            workspace.reveal(diagnosis.thought)

    workspace.open(session, arrive)
