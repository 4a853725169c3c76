"""The tickets to pick from: the demo desk's, or those of a file that the user opened."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from tot_gui.errors import InputError
from tot_gui.log.summaries import Summary
from tot_gui.session.session import Session
from tot_gui.tasks.demo import desk
from tot_gui.tasks.demo.task import DEMO_TITLE, demo_problem
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.snapshot import DiagnosisKind, Status
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, named

_DEMO_DESK = "Demo desk (simulated)"
_RECENT_DEMO_SESSIONS = 300
_UNTOUCHED = ("circle-outline", "line")


@dataclass(frozen=True)
class TicketRow:
    name: str  # its key or row number
    text: str
    build: Callable[[Control], Problem]  # called off the UI thread
    gloss: str = ""
    session: int = 0  # the one that it already has
    mark: tuple[str, str] = _UNTOUCHED  # the icon and colour of that session's result


def list_tickets(window: Window, source: str, rows: Sequence[TicketRow]) -> "TicketsPanel":
    """List a file's tickets beside the canvas."""
    panel = window.search_page.docks["tickets"].widget()
    assert isinstance(panel, TicketsPanel)
    panel.add_source(source, rows)
    window.search_page.show_panel("tickets")
    return panel


def show_tickets(window: Window, source: str, rows: Sequence[TicketRow], first: int) -> None:
    list_tickets(window, source, rows).open_ticket(first)


class TicketsPanel(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._sources: dict[str, Sequence[TicketRow]] = {}
        self._listed: Sequence[TicketRow] = ()
        # By source and ticket name: the session's id, and the icon and colour of its result.
        self._sessions: dict[tuple[str, str], tuple[int, str, str]] = {}
        self._source = named(QComboBox(), "Source of tickets")
        self._source.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._filter = named(QLineEdit(), "Filter tickets")
        self._filter.setPlaceholderText("Filter")
        self._filter.setClearButtonEnabled(True)
        self._list = EntryList("Tickets", self._entry)
        self.setLayout(
            column(column(self._source, self._filter, margin=8, spacing=6), self._list, spacing=0)
        )
        self._source.currentIndexChanged.connect(self._relist)
        self._filter.textChanged.connect(self._relist)
        self._list.chosen.connect(self.open_ticket)
        window.workspace.changed.connect(self._follow_session)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_demo()

    def _list_demo(self) -> None:
        """Not before it is seen, as most starts never show it."""
        if self._sources:
            return
        demo = (
            TicketRow(str(each.number), each.text, partial(_demo, each.number), each.cue_words)
            for each in desk.tickets()
        )
        self._sources[_DEMO_DESK] = list(demo)
        self._source.addItem(_DEMO_DESK)
        log = self._window.workspace.log
        recent = partial(log.sessions, DEMO_TITLE, _RECENT_DEMO_SESSIONS)
        self._window.jobs.start(lambda _: recent(), self._recall)

    def add_source(self, source: str, rows: Sequence[TicketRow]) -> None:
        self._list_demo()
        self._sessions = {key: known for key, known in self._sessions.items() if key[0] != source}
        self._sessions |= {(source, t.name): (t.session, *t.mark) for t in rows if t.session}
        self._sources[source] = rows
        if self._source.findText(source) < 0:
            self._source.addItem(source)
        self._source.setCurrentText(source)
        self._filter.clear()
        self._relist()

    def _relist(self) -> None:
        wanted = self._filter.text().casefold()
        rows = self._sources[self._source.currentText()]
        self._listed = (
            [each for each in rows if wanted in f"{each.name} {each.text} {each.gloss}".casefold()]
            if wanted
            else rows
        )
        self._list.set_count(len(self._listed))
        self._follow_session()

    def _entry(self, at: int) -> Entry:
        ticket = self._listed[at]
        _, icon_name, colour = self._sessions.get(self._key(ticket), (0, *_UNTOUCHED))
        return Entry(ticket.name, ticket.gloss or ticket.text, icon_name, colour)

    def _key(self, ticket: TicketRow) -> tuple[str, str]:
        return self._source.currentText(), ticket.name

    def open_ticket(self, at: int) -> None:
        workspace, ticket = self._window.workspace, self._listed[at]
        key = self._key(ticket)
        known = self._sessions.get(key)

        def obtain(control: Control) -> Session:
            with suppress(InputError):  # deleted since
                if known:
                    return Session.open(workspace.log, known[0])
            return Session.create(workspace.log, ticket.build(control))

        def remember() -> None:
            if workspace.record:
                self._sessions[key] = (workspace.record.id, *_UNTOUCHED)
                self._follow_session()
            self._window.search_page.setFocus()

        self._window.banner.hide()
        workspace.switch(obtain, remember)

    def _recall(self, summaries: Sequence[Summary]) -> None:
        for each in summaries:
            if key := _demo_key(each.title):
                self._sessions.setdefault(key, (each.id, *_mark(each.status, each.diagnosis)))
        self._list.viewport().update()
        self._follow_session()

    def _follow_session(self) -> None:
        record = self._window.workspace.record
        if record is None:
            return
        opened_here = (key for key, known in self._sessions.items() if known[0] == record.id)
        key = next(opened_here, None) or _demo_key(record.title)
        diagnosis = record.diagnosis.kind if record.diagnosis else None
        known = (record.id, *_mark(record.status, diagnosis))
        if key and self._sessions.get(key) != known:
            self._sessions[key] = known
            self._list.viewport().update()
        is_listed = key is not None and key[0] == self._source.currentText()
        places = (at for at, each in enumerate(self._listed) if key and each.name == key[1])
        place = next(places, None) if is_listed else None
        if place != self._list.current:
            self._list.highlight(place)


def _demo(number: int, _: Control) -> Problem:
    return demo_problem(number)


def _demo_key(title: str) -> tuple[str, str] | None:
    before, _, number = title.rpartition(" ")
    return (_DEMO_DESK, number) if before == DEMO_TITLE else None


def _mark(status: Status, diagnosis: DiagnosisKind | None) -> tuple[str, str]:
    if diagnosis:
        return ("check-circle", "good") if diagnosis == "solved" else ("close-circle", "danger")
    if status == "finished":
        return "check-circle-outline", "dim_text"
    return "play-circle-outline", "accent"
