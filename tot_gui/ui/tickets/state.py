"""What the Tickets page and the New dialog share: the files, the desk, the scorer, the batch."""

from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from tot_gui.errors import InputError
from tot_gui.experiments.tickets.batch import TicketBatch, recipe_of
from tot_gui.experiments.tickets.sources import Sources, example_sources, last_sources, remember
from tot_gui.experiments.tickets.verdicts import with_corrections
from tot_gui.log.batches import Batch
from tot_gui.providers.choices import require_choice
from tot_gui.tasks.ticket.desk import Desk
from tot_gui.tasks.ticket.starting import (
    Method,
    Ticket,
    ticket_problems,
    ticket_settings,
    within_reach,
)
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets import loading
from tot_gui.ui.tickets.loading import Coded, Loaded

_REFRESH_MS = 700


class TicketsState(QObject):
    """Its values are immutable and replaced whole, so workers may read them."""

    loaded_changed = Signal()
    opened = Signal()  # another file of tickets; follows `loaded_changed`
    method_changed = Signal()
    coded_changed = Signal()
    activity_changed = Signal()  # `progress`
    finished = Signal()  # a batch ran to its end

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._log = window, window.workspace.log
        self.loaded = Loaded()
        self.choice = ModelChoice(LOCAL)
        self.weights: dict[str, float] = {}
        self.mask = False
        self.learns = True  # from the corrections in the log
        self.coded: Coded | None = None
        self.progress: Progress | None = None  # set while a batch runs, or the scorer gets ready
        self._batch: TicketBatch | None = None
        self._running: Control | None = None
        self._loads: deque[Callable[[], object]] = deque()  # each builds on the one before
        self._refreshing = Latest(window.jobs, self)
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._soon.timeout.connect(self.refresh)
        for signal in (self.loaded_changed, self.coded_changed, self.activity_changed):
            signal.connect(window.commands.refresh)
        self._load(lambda known: loading.load(last_sources(), known))

    @property
    def can_code(self) -> bool:
        return bool(self.loaded.export and self.loaded.desk and not self.progress)

    @property
    def resumable(self) -> TicketBatch | None:
        """The unfinished batch, unless the desk or the scorer has been changed since."""
        coded = self.coded
        return coded.batch if coded and coded.left and self.is_batch_current else None

    @property
    def is_batch_current(self) -> bool:
        if not (self.coded and self.loaded.desk):
            return False
        recipe = self.coded.batch.recipe
        method = recipe.method
        return (
            recipe.desk == self.loaded.desk.digest
            and (method.settings.proposer, method.weights) == (self.choice, self.weights)
            and (method.is_local or method.mask == self.mask)
        )

    def change(self, **fields: Any) -> None:
        """Replace fields of the `Sources`."""
        self._load(lambda known: loading.load(replace(known.sources, **fields), known))

    def use(self, sources: Sources) -> None:
        self._load(lambda _: loading.load(sources, Loaded()))

    def offer_example_desk(self) -> None:
        """To someone who has nothing of their own yet."""
        example = replace(example_sources(), tickets="")
        self._load(lambda known: loading.load(example, known) if known == Loaded() else known)

    def open_tickets(self, path: Path, sheet: str = "") -> None:
        if self.progress:
            self._window.report(InputError("A batch is running.", "Stop it, then open the file."))
        else:
            self._load(lambda known: loading.load_tickets(path, sheet, known))

    def open_examples(self, path: Path, sheet: str, failed: Callable[[Exception], object]) -> None:
        self._load(partial(loading.load_examples, path, sheet), failed=failed)

    def open_batch(self, stored: Batch) -> None:
        def work(_: Loaded) -> Loaded:
            recipe = recipe_of(stored)
            loaded = loading.load(recipe.sources, Loaded())
            if not loaded.export or loaded.export.digest != recipe.tickets:
                raise InputError(
                    f"{recipe.sources.tickets} has moved or changed since that batch.",
                    "Open the same tickets from where they are now. The Log has its sessions.",
                )
            return loaded

        self._load(work, stored)

    def set_method(self, choice: ModelChoice, mask: bool) -> None:
        if choice != self.choice:
            self.weights = {}  # they belong to one scorer's criteria
        self.choice, self.mask = choice, mask
        self.method_changed.emit()

    def set_weights(self, weights: dict[str, float]) -> None:
        self.weights = weights
        self.method_changed.emit()

    def method(self, desk: Desk, choice: ModelChoice) -> Method:
        weights = self.weights if choice == self.choice else {}
        return Method(ticket_settings(desk, choice), weights, self.mask)

    def problem(self, ticket: Ticket, control: Control) -> Problem:
        """Off the UI thread."""
        desk, method = self._ready(control)
        return ticket_problems(self.taught(desk, control), method, [ticket], control)[0]

    def taught(self, desk: Desk, control: Control) -> Desk:
        return with_corrections(desk, self._log, control) if self.learns else desk

    def run(self, resumed: TicketBatch | None) -> None:
        loaded, log, previous = self.loaded, self._log, self._batch

        def work(control: Control) -> None:
            desk, method = self._ready(control)
            assert loaded.export
            batch = resumed or TicketBatch.begin(log, loaded.sources, loaded.export, desk, method)
            self._window.jobs.post(partial(setattr, self, "_batch", batch))
            batch.run(self.taught(desk, control), control)

        def end(has_finished: bool) -> None:
            if not (self._batch and self._batch.id):  # it stored nothing
                self._batch = previous
            self._window.workspace.log_changed.emit()
            self.refresh(self.finished.emit if has_finished else None)

        self._start(work, end)

    def prepare(self, ticket: Ticket, then: Callable[[], object]) -> None:
        """Download and learn what the ticket needs, with the progress on this page."""
        self._start(partial(self.problem, ticket), lambda is_ready: is_ready and then())

    def _start(self, work: Callable[[Control], object], end: Callable[[bool], object]) -> None:
        def settle(outcome: object) -> None:
            self._running = None
            self._advance(None)
            if isinstance(outcome, Exception):
                self._window.jobs.report(outcome)
            end(not isinstance(outcome, Exception))

        self._advance(Progress("Getting ready"))
        self._running = self._window.jobs.start(work, settle, progress=self._advance, failed=settle)

    def stop(self) -> None:
        if self._running:
            self._running.stop()

    def refresh(self, then: Callable[[], object] | None = None) -> None:
        """Look at the batch's sessions again."""

        def take(coded: Coded | None) -> None:
            self.coded = coded
            self.coded_changed.emit()
            if then:
                then()

        self._soon.stop()
        self._refreshing.start(partial(loading.standing, self._batch), take)

    def _ready(self, control: Control) -> tuple[Desk, Method]:
        desk = self.loaded.desk
        if desk is None:
            raise InputError(self.loaded.desk_fault or "Choose examples or categories first.")
        choice, notice = within_reach(require_choice(self.choice), control)
        if notice:
            self._window.jobs.post(partial(self.set_method, choice, self.mask))
            self._window.jobs.post(partial(self._window.banner.say, notice, "warning"))
        return desk, self.method(desk, choice)

    def _advance(self, progress: Progress | None) -> None:
        self.progress = progress
        self.activity_changed.emit()
        if progress and not self._soon.isActive():
            self._soon.start()

    def _load(
        self,
        read: Callable[[Loaded], Loaded],
        stored: Batch | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        def work(_: Control) -> tuple[Loaded, TicketBatch | None]:
            loaded = read(self.loaded)
            remember(loaded.sources)
            if not loaded.export:
                return loaded, None
            if stored:
                return loaded, TicketBatch(self._log, stored.id, recipe_of(stored), loaded.export)
            return loaded, TicketBatch.latest(self._log, loaded.export)

        def take(found: tuple[Loaded, TicketBatch | None]) -> None:
            before, (self.loaded, batch) = self.loaded, found
            is_another = self.loaded.table is not before.table
            if not self.progress and (is_another or not self._is_about_the_same(batch)):
                self._batch, self.coded = batch, None
                if is_another:
                    self._take_method(batch)
                self.coded_changed.emit()
                self.refresh()
            self.loaded_changed.emit()
            if is_another:
                self.opened.emit()

        def settle(callback: Callable[[Any], object], outcome: object) -> None:
            try:
                callback(outcome)
            finally:
                self._loads.popleft()
                if self._loads:
                    self._loads[0]()

        jobs = self._window.jobs
        on_failure = partial(settle, failed or jobs.report)
        self._loads.append(partial(jobs.start, work, partial(settle, take), failed=on_failure))
        if len(self._loads) == 1:
            self._loads[0]()

    def _is_about_the_same(self, batch: TicketBatch | None) -> bool:
        return bool(batch and self._batch and batch.export.digest == self._batch.export.digest)

    def _take_method(self, batch: TicketBatch | None) -> None:
        if batch:
            method = batch.recipe.method
            self.choice, self.mask = method.settings.proposer, method.mask
            self.weights = method.weights
            self.method_changed.emit()
