"""The open session as the window sees it: what is shown, selected and under way."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from tot_gui.log.store import Log
from tot_gui.registry import NO_TASK, task_for
from tot_gui.search.reweighing import Preview
from tot_gui.session.session import Session
from tot_gui.tasks.tour import TourTask
from tot_gui.thoughts.control import Control, Sketch
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.snapshot import Program, Snapshot
from tot_gui.thoughts.task import Task
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.shell.dispatcher import Dispatcher
from tot_gui.ui.shell.jobs import Jobs, Latest


class Workspace(Dispatcher):
    """The UI thread only ever holds immutable records."""

    opened = Signal()  # another session; `shown_changed` and `changed` follow
    changed = Signal()  # `record` is new
    shown_changed = Signal()  # `shown` is new, or `preview` or `moment` is
    selection_changed = Signal()
    revealed = Signal(str)  # bring this thought into view

    def __init__(self, parent: QObject, log: Log) -> None:
        super().__init__(parent, log)
        self.record: Snapshot | None = None
        self.shown: ThoughtGraph | None = None  # the record's graph, a sketch, preview or moment
        self.preview: Preview | None = None
        self.sketch: Sketch | None = None  # of a step that is under way, or that ended early
        self.moment: int | None = None  # the event being looked at, when it is not the head
        self.selection: tuple[str, ...] = ()
        self.jobs = Jobs(self, workers=4)  # for all that is not a command on the open session
        self.jobs.failed.connect(self.failed)
        self._scrubbing = Latest(self.jobs, self)

    @property
    def task(self) -> Task:
        """What the open session declares that it can do. With none open, that is nothing."""
        return task_for(self.record.graph.settings) if self.record else NO_TASK

    @property
    def can_generate(self) -> bool:
        """False when thoughts can only be typed, as when the session's plug-in is gone."""
        return self.task.can_generate

    @property
    def can_take_model(self) -> bool:
        task = self.task
        return bool(task.with_model or task.can_generate) and task.makes_calls

    @property
    def is_stepped(self) -> bool:
        """Whether a strategy or a program grows the tree, and not just the user."""
        return self.can_generate or bool(self.record and self.record.program)

    @property
    def is_touring(self) -> bool:
        return isinstance(self.task, TourTask)

    @property
    def has_history(self) -> bool:
        return self.record is not None and len(self.record.history.events) > 1

    @property
    def program(self) -> Program | None:
        """The program that is recording the open session now."""
        return self.record.live_program if self.record else None

    @property
    def selected(self) -> list[Thought]:
        return [self.shown[each] for each in self.selection] if self.shown else []

    def create(self, problem: Problem, then: Callable[[], object] | None = None) -> None:
        self.switch(lambda _: Session.create(self.log, problem), then)

    def open(self, session_id: int, then: Callable[[], object] | None = None) -> None:
        self.switch(lambda _: Session.open(self.log, session_id), then)

    def configure(
        self,
        then: Callable[[None], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        /,
        **fields: Any,
    ) -> None:
        def change(session: Session, _: Control) -> None:
            session.configure(session.graph.settings.changed(**fields))

        self.do(change, then, failed)

    def annotate(self, **fields: Any) -> None:
        self.do(lambda session, _: session.annotate(**fields))

    def select(self, thought_ids: Iterable[str]) -> None:
        selection = tuple(each for each in thought_ids if self.shown and each in self.shown)
        if selection != self.selection and not self._is_acting_elsewhere:
            self.selection = selection
            self.selection_changed.emit()

    def reveal(self, thought_id: str) -> None:
        self.select([thought_id])
        if self.selection and not self._is_acting_elsewhere:
            self.revealed.emit(thought_id)

    def show_preview(self, preview: Preview | None) -> None:
        if self.record and (preview or self.preview):
            self._show(preview.graph if preview else self._present, preview=preview)

    def show_moment(self, seq: int | None) -> None:
        """Look at the graph as it was after an event. Nothing is changed."""
        record = self.record
        self._scrubbing.cancel()
        if record and seq and seq != record.history.head:
            history = record.history
            self._scrubbing.start(lambda _: history.graph_at(seq), partial(self._show, moment=seq))
        elif record and self.moment:
            self._show(self._present)

    def show_sketch(self, sketch: Sketch | None) -> None:
        if sketch is not self.sketch:
            self.sketch = sketch
            if not (self.preview or self.moment):
                self._show(self._present)

    def is_editable(self, thought: Thought) -> bool:
        """A past moment is only to look at, and so is a thought that is not stored yet."""
        return self.moment is None and not (self.sketch and thought.id in self.sketch.new)

    @property
    def can_edit(self) -> bool:
        return self.moment is None and all(map(self.is_editable, self.selected))

    @property
    def stored(self) -> ThoughtGraph | None:
        """What is shown, without the thoughts of an unfinished step."""
        return self.record.graph if self.record and self.sketch else self.shown

    @property
    def _present(self) -> ThoughtGraph | None:
        latest = self.sketch or self.record
        return latest.graph if latest else None

    def close(self) -> None:
        super().close()
        self.jobs.close()

    def _take(self, record: Snapshot | None, *, is_own: bool = True) -> None:
        before, self.record = self.record, record
        if record is before:
            return
        if not (before and record and record.graph is before.graph):
            self.sketch = None
        if before is None or record is None or record.id != before.id:
            self.shown, self.selection = record.graph if record else None, ()
            self.preview = self.moment = None
            self.opened.emit()
            self.selection_changed.emit()
        # Another writer's change does not end a look at the past, or at a preview.
        elif record.graph is before.graph or (not is_own and (self.moment or self.preview)):
            self.changed.emit()
            self.log_changed.emit()
            return
        self._scrubbing.cancel()
        self._show(record.graph if record else None)
        self.changed.emit()
        self.log_changed.emit()

    def _show(
        self, graph: ThoughtGraph | None, preview: Preview | None = None, moment: int | None = None
    ) -> None:
        self.shown, self.preview, self.moment = graph, preview, moment
        before = self.selection
        self.selection = tuple(each for each in before if graph and each in graph)
        self.shown_changed.emit()
        if self.selection != before:
            self.selection_changed.emit()
