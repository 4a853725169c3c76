"""One session at a glance, without opening it: its facts beside its tree."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from tot_gui.errors import InputError
from tot_gui.log.summaries import state_of
from tot_gui.log.text_index import folded, words_of
from tot_gui.results import answer_in_full
from tot_gui.search.caveats import qualify_outcome
from tot_gui.session.assessment import assessed
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import is_a_page, title_of
from tot_gui.thoughts.wording import usage_facts
from tot_gui.ui.log import words
from tot_gui.ui.log.record_view import RecordView
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import clear, column, holder, label, row, scrolling

_LONGEST_FACT = 500


class _Loaded(NamedTuple):
    record: Snapshot
    search: str
    found: list[str]  # the thoughts that match the search best


class Preview(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._loaded: _Loaded | None = None
        self._loading = Latest(window.jobs, self)
        self.tree = RecordView(window, "Preview of the tree")
        self._facts = column(spacing=3)
        self._facts.setContentsMargins(16, 6, 14, 12)
        facts = scrolling(holder(self._facts))
        facts.setFixedWidth(340)
        self.setLayout(row(facts, (self.tree, 1), spacing=0))

    def show_session(self, session_id: int | None, search: str) -> None:
        log, before = self._window.workspace.log, self._loaded

        def load(_: Control) -> _Loaded | None:
            if session_id is None:
                return None
            if before and before.record.id == session_id and log.is_current(before.record):
                record = before.record
            else:
                record = assessed(log.load(session_id))
            return _Loaded(record, search, _mentioning(record, search))

        self._loading.start(load, self._take, failed=self._fail)

    def thought_to_open(self, session_id: int) -> str | None:
        """The one picked in the preview, or else the first that the search found."""
        if self._loaded is None or self._loaded.record.id != session_id:
            return None
        return next(iter([*self.tree.marks.selected, *self._loaded.found]), None)

    def _fail(self, error: Exception) -> None:
        self._take(None)
        if not isinstance(error, InputError):  # deleted meanwhile, as the list will soon show
            self._window.report(error)

    def _take(self, loaded: _Loaded | None) -> None:
        if loaded == self._loaded:
            return
        self._loaded = loaded
        self.tree.show_record(loaded and loaded.record)
        clear(self._facts)
        if loaded is None:
            return
        self.tree.set_marks(found=frozenset(loaded.found))
        record = loaded.record
        self._facts.addWidget(label(shorten(record.title, 160), "heading", wrap=True))
        self._facts.addWidget(label(_byline(record), "small", wrap=True))
        for caption, text in _facts(loaded).items():
            if text:
                self._facts.addSpacing(7)
                self._facts.addWidget(label(caption.upper(), "caption", wrap=True))
                self._facts.addWidget(label(shorten(text, _LONGEST_FACT), wrap=True))
        self._facts.addStretch(1)


def _mentioning(record: Snapshot, search: str) -> list[str]:
    wanted, notes = words_of(search), record.annotations
    if not wanted:
        return []
    said = {
        each.id: folded(
            f"{each.text}\n{each.gloss}\n{notes.notes.get(each.id, '')}"
            f"\n{notes.dead_end_reasons.get(each.id, '')}\n{each.title}\n"
            + "\n".join((each.user_rationale or {}).values())
        )
        for each in record.graph.thoughts[1:]
    }
    # The words of "10 / 5" are in most thoughts, so only the closest matches count.
    closeness = {
        key: (" ".join(wanted) in text) + sum(word in text for word in wanted)
        for key, text in said.items()
    }
    best = max(closeness.values(), default=0)
    return [key for key in said if best and closeness[key] == best]


def _byline(record: Snapshot) -> str:
    simulated = ["simulated"] if record.graph.settings.is_simulated else []
    program = record.program.state if record.program else None
    state = state_of(record.status, program, record.graph.settings.task)
    status = record.status_in_full if state == record.status else words.RESULTS[state].lower()
    facts = [f"Session {record.id}", status, *usage_facts(record.usage), *simulated]
    return " · ".join(facts)


def _titled(record: Snapshot, thought: Thought) -> str:
    """A program goes by its title, and a text that has a title comes after it."""
    title = title_of(record.graph, thought)
    is_enough = not thought.title or title == thought.text or is_a_page(thought)
    return title if is_enough else f"{title} ({thought.text})"


def _facts(loaded: _Loaded) -> dict[str, str | None]:
    record, notes, diagnosis = loaded.record, loaded.record.annotations, loaded.record.diagnosis
    first_found = record.graph[loaded.found[0]].text if loaded.found else None
    root, winner = record.graph.root, record.winner
    answer = answer_in_full(record)
    answer = _titled(record, winner) if winner and answer == winner.text else answer
    outcome = (
        words.OUTCOMES.get(notes.outcome),
        qualify_outcome(record).rstrip("."),
        notes.outcome_note,
    )
    return {
        f"Found in {counted(len(loaded.found), 'thought')}": first_found,
        "Answer" if record.status == "finished" else "Ahead": answer,
        "Diagnosis": diagnosis.in_full if diagnosis else None,
        "Outcome": ". ".join(filter(None, outcome)),
        "Lesson": notes.lesson,
        **notes.reflections,
        "Problem": None if record.problem == record.title else _titled(record, root),
        "From": notes.origin.replace("_", "_\u200b"),  # so that a long file name wraps
        "Assumed": " ".join(notes.assumptions),
    }
