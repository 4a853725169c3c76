"""A strip over the canvas that offers past problems like the one just begun."""

from functools import partial

from PySide6.QtWidgets import QFrame

from tot_gui.session.fork import fork
from tot_gui.session.similar import Similar, similar_sessions
from tot_gui.thoughts.text import shorten
from tot_gui.ui.models.naming import age_of
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    clear,
    column,
    icon_button,
    label,
    plain_tip,
    row,
)

_ADVICE = "Read before you reuse: a problem and its opposite look alike."


class SimilarStrip(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._looking = Latest(window.jobs, self)
        self._seen = self._workspace.record
        self._rows = column(spacing=0)
        dismiss = icon_button("close", "Dismiss similar problems", self.hide)
        heading = row(label("Asked before", "heading"), (ElidedLabel(_ADVICE, "dim"), 1), dismiss)
        layout = column(heading, self._rows, spacing=0)
        layout.setContentsMargins(12, 4, 6, 6)
        self.setLayout(layout)
        self.setProperty("tone", "accent")
        self.hide()
        self._workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        """It looks when a problem is new or newly tagged, and gives way at the next step."""
        before, record = self._seen, self._workspace.record
        self._seen = record
        is_same = before is not None and record is not None and before.id == record.id
        if before and record and is_same:
            should_look = before.annotations.tags != record.annotations.tags
            if not should_look and len(before.graph) == len(record.graph):
                return
        else:
            should_look = record is not None and len(record.graph) == 1
        self._looking.cancel()
        self.hide()
        if record and should_look and not record.graph.settings.is_simulated:
            self._looking.start(partial(similar_sessions, self._workspace.log, record), self._offer)

    def _offer(self, found: list[Similar]) -> None:
        clear(self._rows)
        for summary, why in found:
            text = ElidedLabel(shorten(summary.problem, 200))
            answer = f"\n\nAnswer: {shorten(summary.answer, 400)}" if summary.answer else ""
            text.setToolTip(plain_tip(shorten(summary.problem, 800) + answer))
            self._rows.addLayout(
                row(
                    (text, 1),
                    label(f"{why} · {age_of(summary.created_at)} ago", "dim"),
                    button("Open", partial(self._window.open_session, summary.id), "link"),
                    button("Fork", partial(self._fork, summary.id), "link"),
                    spacing=6,
                )
            )
        self.setVisible(bool(found))

    def _fork(self, session_id: int) -> None:
        log = self._workspace.log
        self._workspace.switch(lambda _: fork(log, log.load(session_id)))
