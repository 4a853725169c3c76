"""All about one thought: the selected one, or else the tip of the best path."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tot_gui.drawing.decimals import format_as_on_canvas
from tot_gui.drawing.marks import marks_of
from tot_gui.errors import InputError
from tot_gui.registry import level_name, strategy_for
from tot_gui.results import is_close_call
from tot_gui.search.engine import task_of
from tot_gui.session.session import Session
from tot_gui.session.writer import reading_step
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.losers import why_lost
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.task import Evidence
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import is_a_page, title_of
from tot_gui.thoughts.winner import may_win, tip
from tot_gui.thoughts.wording import verdict
from tot_gui.ui.late import late
from tot_gui.ui.panels import sections
from tot_gui.ui.panels.choices import choices, reasons_for
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.text_block import TextBlock
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    clear,
    column,
    holder,
    icon_button,
    label,
    restyle,
    row,
    show_at_once,
)

_NOT_STORED = "Just proposed. It is kept or cut when the step is finished."
_AFTER_THE_CANVAS_MS = 80  # a large graph's new frame comes first
_LONGEST_TITLE = 600


class Inspector(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._workspace = workspace = window.workspace
        self._thought: Thought | None = None
        self._explained: tuple[int, Thought] | None = None
        self._on_its_session = workspace.binding()
        self._shown_details: object = None
        self._explaining = Latest(window.jobs, self)

        self._name = ElidedLabel(role="heading")
        self._score = label(role="figure")
        self._title = label(wrap=True, role="lead")
        self._text = TextBlock("Thought text", "lead", tallest=220)
        self._reason = TextBlock("Why it is a dead end")
        self._reason.setPlaceholderText("Why is it a dead end?")
        self._note = TextBlock("Note")
        self._note.setPlaceholderText("Add a note")
        self._editors = (self._text, self._reason, self._note)
        self._details, self._evidence, self._calls = column(), column(), column(spacing=2)
        self._pencil = icon_button("pencil-outline", "Edit text and scores", self._edit)
        heading = row((self._name, 1), self._score, self._pencil, spacing=4)
        self._content = holder(
            column(
                column(heading, self._title, self._text, spacing=0),
                self._details,
                self._reason,
                self._evidence,
                self._calls,
                self._note,
                spacing=10,
            )
        )
        layout = column(self._content, None)
        layout.setContentsMargins(12, 0, 12, 10)
        self.setLayout(layout)

        self._text.committed.connect(self._keep_text)
        self._note.committed.connect(lambda text: self._annotate(Session.note, text))
        self._reason.committed.connect(lambda text: self._annotate(Session.explain_dead_end, text))
        window.closing.connect(self._commit_edits)
        workspace.opened.connect(self._leave_session)
        # One gesture sends several signals, and should cause one refresh.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        for signal in (workspace.changed, workspace.shown_changed, workspace.selection_changed):
            signal.connect(self._refresh_soon)
        self._content.hide()

    def _refresh_soon(self) -> None:
        graph = self._workspace.shown
        self._soon.start(_AFTER_THE_CANVAS_MS if graph and graph.is_large else 0)

    def _refresh(self) -> None:
        record, graph = self._workspace.record, self._workspace.shown
        self._content.setVisible(record is not None)
        if record is None or graph is None:
            return
        thought = self._subject(record, graph)
        if self._thought and thought.id != self._thought.id:
            self._commit_edits()
        self._thought = thought

        self._name.setText(self._heading(record, graph, thought))
        self._score.setText(format_as_on_canvas(graph, thought))
        is_page = is_a_page(thought)  # the reading pane has room for it
        title = title_of(graph, thought) if is_page or thought.title != thought.text else ""
        self._title.setText(shorten(title, _LONGEST_TITLE))
        self._title.setVisible(is_page or bool(thought.title and title))
        self._text.setVisible(not is_page)
        restyle(self._text, "beneath", "false" if self._title.isHidden() else "true")
        is_editable = self._workspace.is_editable(thought)
        is_sketched = not (is_editable or self._workspace.moment)
        self._text.show_text("" if is_page else thought.text, editable=is_editable)
        note = record.annotations.notes.get(thought.id, "")
        is_picked = bool(thought.parents or self._workspace.selection)
        self._pencil.setVisible(is_picked)
        self._note.setVisible(not is_sketched and (is_picked or bool(note)))
        self._note.show_text(note, editable=True)
        reason = record.annotations.dead_end_reasons.get(thought.id, "")
        self._reason.show_text(reason, editable=True)
        self._reason.setVisible(thought.dead_end)

        self._show_details(record, graph, thought, is_sketched)
        if is_sketched:
            self._explained = None
            self._explaining.cancel()
            clear(self._evidence)
            clear(self._calls)
        elif self._explained != (record.id, thought) and thought.id in record.graph:
            self._explained = (record.id, thought)
            self._show_sources(record, thought)

    def _show_details(
        self, record: Snapshot, graph: ThoughtGraph, thought: Thought, is_sketched: bool
    ) -> None:
        """Only if they differ, as a program may write many times a second under the pointer."""
        remarks = list(sections.remarks(graph, thought))
        reasons = [] if is_sketched else reasons_for(graph, thought)
        said = thought.parents and (
            _NOT_STORED if is_sketched else _standing(record, graph, thought)
        )
        details = (thought, graph.settings, is_sketched, remarks, reasons, said)
        if details == self._shown_details:
            return
        self._shown_details = details
        clear(self._details)
        if is_a_page(thought):
            self._details.addLayout(row(self._link("Read it all", "Text"), None))
        for text, role in remarks:
            self._details.addWidget(label(text, role, wrap=True))
        if thought.fault and not is_sketched:
            self._details.addLayout(row(button("Retry", self._retry), None))
        self._details.addLayout(choices(reasons))
        if said:
            self._details.addWidget(sections.callout(said))
            self._details.addLayout(sections.criteria(graph, thought))
        data = None if self._workspace.can_generate else thought.data  # else it is the task's own
        self._details.addLayout(sections.facts(thought, data))
        if data is not None:
            self._details.addLayout(row(self._link("Show its data", "Data"), None))
        show_at_once(self._details)

    def _link(self, words: str, view: str) -> QWidget:
        return button(words, lambda: self._window.hooks.read(view), "link")

    def _subject(self, record: Snapshot, graph: ThoughtGraph) -> Thought:
        if selected := self._workspace.selected:
            return selected[-1]
        is_typing = any(each.document().isModified() for each in self._editors)
        if (self._workspace.preview or is_typing) and self._thought and self._thought.id in graph:
            return graph[self._thought.id]  # stay put, though another thought takes the lead
        graph = record.graph if self._workspace.sketch and not self._workspace.moment else graph
        if last := self._last_step(record, graph):
            return graph[last]
        return record.winner if record.winner and graph is record.graph else tip(graph)

    def _heading(self, record: Snapshot, graph: ThoughtGraph, thought: Thought) -> str:
        level = level_name(graph.settings, thought.level)
        if not thought.parents:
            return level
        if self._workspace.preview:
            return f"{graph.label(thought)} · {level}"
        if record.status == "finished" and record.winner is thought:
            rank = "Ahead" if is_close_call(graph) else "Winner"
            return f"{graph.label(thought)} · {'Wrong answer' if marks_of(record).wrong else rank}"
        if self._workspace.selection or record.has_broken_off:
            return f"{graph.label(thought)} · {level}"
        unasked = level if graph.score(thought) is None else "Best so far"
        unasked = "Last taken" if self._last_step(record, graph) else unasked
        return f"{graph.label(thought)} · {unasked}"

    def _last_step(self, record: Snapshot, graph: ThoughtGraph) -> str | None:
        """Where the strategy's last step ended, while the search is being stepped or replayed."""
        trail = strategy_for(graph.settings).trail(graph)
        is_going = record.status in ("open", "stopped") or self._workspace.moment
        return trail[-1] if trail and is_going and trail[-1] in graph else None

    def _show_sources(self, record: Snapshot, thought: Thought) -> None:
        def explain(control: Control) -> list[Evidence]:
            return task_of(record.graph).explain(reading_step(record, control), thought)

        def show(found: list[Evidence]) -> None:
            for evidence in found:
                self._evidence.addLayout(sections.evidence(evidence))

        clear(self._evidence)
        self._explaining.start(
            explain,
            show,
            failed=lambda error: self._evidence.addWidget(label(str(error), "small", wrap=True)),
        )
        clear(self._calls)
        try_again = partial(late("models.try_dialog:open_try"), self._window, record)
        sections.fill_calls(self._calls, record.calls_behind(thought), try_again)

    def _commit_edits(self) -> None:
        for block in self._editors:
            block.commit()

    def _leave_session(self) -> None:
        """What was being typed belongs to the session that was open."""
        with self._on_its_session():
            self._commit_edits()
        self._on_its_session = self._workspace.binding()

    def _keep_text(self, text: str) -> None:
        def retype(session: Session, thought_id: str) -> None:
            with session.at_head():  # with the scores that a program has given it meanwhile
                if thought_id not in session.graph:
                    gone = "The thought that you were editing has been undone."
                    raise InputError(gone, f"Redo brings it back. You had typed: {text}")
                session.edit(thought_id, replace(session.graph[thought_id], text=text.strip()))

        if thought := self._thought:
            self._workspace.do(lambda session, _: retype(session, thought.id))
            self._window.search_page.setFocus()

    def _annotate(self, command: Callable[[Session, str, str], None], text: str) -> None:
        if thought := self._thought:
            self._workspace.do(lambda session, _: command(session, thought.id, text))

    def _edit(self) -> None:
        if self._thought:
            self._workspace.select([self._thought.id])
            self._window.commands["thought.edit"].trigger()

    def _retry(self) -> None:
        if (thought := self._thought) and self._workspace.is_editable(thought):
            self._window.banner.hide()
            self._workspace.do(lambda session, control: session.retry([thought.id], control))


def _standing(record: Snapshot, graph: ThoughtGraph, thought: Thought) -> str:
    """Once a search is decided, a rival that no rule cut has lost all the same."""
    winner = record.winner if record.status == "finished" and graph is record.graph else None
    is_rival = may_win(graph, thought) and not (thought.verified or thought.revived)
    if winner and is_rival and all(each.id != thought.id for each in graph.path(winner)):
        return f"Not chosen: {why_lost(record, thought)}."
    return verdict(graph, thought)
