"""On the canvas, exploring a ticket's tree changes nothing until the user says: use this code."""

from PySide6.QtWidgets import QFrame

from tot_gui.thoughts.thought import Thought
from tot_gui.tickets.coding.paths import confidence_of, confidence_text
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import ElidedLabel, button, named, restyle, row

_TIP = "Confirm it as the ticket's code. It becomes an example for later tickets"


class CodeStrip(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__()
        named(self, "The ticket's code")
        self._workspace = workspace = window.workspace
        self._words = ElidedLabel()
        self._use = named(button("Use this code", self._confirm, "link"), "Use this code", _TIP)
        layout = row((self._words, 1), self._use)
        layout.setContentsMargins(14, 2, 10, 2)
        self.setLayout(layout)
        self.hide()
        window.commands.add(
            Action(
                "tickets.confirm",
                "Use this code",
                "Thought",
                104,
                self._confirm,
                ("U",),
                "check",
                _TIP,
                lambda: self._code is not None and not self._is_confirmed(self._code),
            )
        )
        for signal in (workspace.changed, workspace.selection_changed, workspace.shown_changed):
            signal.connect(self._refresh)

    @property
    def _has_desk(self) -> bool:
        """The tour's ticket and the demo's have no categories of the user's."""
        record = self._workspace.record
        return bool(record and self._workspace.task.is_ticket and record.graph.settings.inputs)

    @property
    def _code(self) -> Thought | None:
        """The selected code, or else the winner."""
        record = self._workspace.record
        if not (record and self._has_desk) or self._workspace.moment:
            return None
        codes = (each for each in (*self._workspace.selected, record.winner) if each)
        return next((each for each in codes if each.answer is not None), None)

    def _is_confirmed(self, code: Thought) -> bool:
        record = self._workspace.record
        cursor = record.graph.cursor if record else None
        return bool(cursor and cursor.choice == code.id and not cursor.chosen_by_outcome)

    def _confirm(self) -> None:
        if code := self._code:
            self._workspace.do(lambda session, _: session.choose(code.id))

    def _refresh(self) -> None:
        """It stays while a ticket is open, as coming and going would move the canvas."""
        record, code = self._workspace.record, self._code
        self.setVisible(self._has_desk)
        is_confirmed = code is not None and self._is_confirmed(code)
        self._use.setEnabled(code is not None and not is_confirmed)
        graph = record.graph if record and code and not is_confirmed else None
        has_failed = graph and any(each.fault and graph.is_live(each) for each in graph)
        restyle(self, "tone", "good" if is_confirmed else "warning" if has_failed else "accent")
        if code is None:
            self._words.setText("Explore freely: nothing is learnt until you use a code.")
            return
        confidence = confidence_of(code)
        facts = [code.answer or "", "confirmed" if is_confirmed else "not confirmed"]
        facts += [] if confidence is None else [f"{confidence_text(confidence)} confident"]
        facts += ["a call failed, so another code may be better"] if has_failed else []
        self._words.setText(" · ".join(facts))
