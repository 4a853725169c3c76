"""Asks whether rows are threads, where the table cannot tell. It shows on every tab until then."""

from PySide6.QtWidgets import QFrame

from tot_gui.experiments.tickets.outcome import thread_doubt
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import button, label, row


class ThreadQuestion(QFrame):
    def __init__(self, state: TicketsState) -> None:
        super().__init__()
        self._state = state
        self.setProperty("tone", "warning")
        self._words = label(wrap=True)
        layout = row(
            (self._words, 1),
            button("Join them", lambda: state.change(group=state.loaded.possible_group), "link"),
            button("Keep them apart", lambda: state.change(group=None), "link"),
        )
        layout.setContentsMargins(14, 4, 6, 4)
        self.setLayout(layout)
        state.loaded_changed.connect(self._refresh)
        state.activity_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        name = self._state.loaded.possible_group
        self._words.setText(thread_doubt(name))
        self.setEnabled(not self._state.progress)
        self.setHidden(not name)
