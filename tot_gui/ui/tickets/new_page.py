"""One typed ticket, in the New dialog."""

from PySide6.QtWidgets import QPlainTextEdit

from tot_gui.errors import InputError
from tot_gui.session.session import Session
from tot_gui.tasks.ticket.starting import Ticket
from tot_gui.thoughts.control import Control
from tot_gui.ui.shell.hooks import NewPage
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.tickets.forms import ExamplesForm, ScorerForm
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.tickets.tree_editor import TreeEditor
from tot_gui.ui.widgets import column, named, row


class TicketPage(NewPage):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._window, self._state = window, state
        self.text = named(QPlainTextEdit(state.typed), "Ticket")
        self.text.setPlaceholderText("Type or paste the ticket")
        self.text.setTabChangesFocus(True)
        left = column((self.text, 1), ExamplesForm(state), ScorerForm(window, state))
        self.setLayout(row((left, 3), (TreeEditor(window, state), 2), spacing=14))
        self.setFocusProxy(self.text)
        state.offer_example_desk()

    def problem(self) -> None:
        """It starts the session itself, so that a download shows progress and can be stopped."""
        window, state = self._window, self._state
        text = state.typed = self.text.toPlainText().strip()
        if not text:
            raise InputError("Type the ticket first.")
        if state.loaded.desk is None:
            raise InputError(state.loaded.desk_fault or "Choose examples, or give categories.")

        def create(control: Control) -> Session:
            return Session.create(window.workspace.log, state.problem(Ticket(text), control))

        window.show_page(SEARCH)
        window.workspace.switch(create, lambda: setattr(state, "typed", ""))
