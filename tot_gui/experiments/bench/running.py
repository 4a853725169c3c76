"""Runs an experiment's sessions through the ordinary engine, one after another."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, nullcontext

from msgspec.structs import replace

from tot_gui.errors import BudgetError
from tot_gui.experiments.bench import storage
from tot_gui.experiments.bench.design import Experiment, Trial
from tot_gui.experiments.pace import Pace
from tot_gui.log.store import Log
from tot_gui.search.engine import task_of
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import LOCAL, SIMULATOR

_COMMIT_SECONDS = 0.1
_YIELD_SECONDS = 0.01  # SQLite has no queue of writers, so others need a gap to get in
_PUBLISH_SECONDS = 1.5
_SAVE_SECONDS = 10.0


def carry_on(
    log: Log,
    experiment: Experiment,
    control: Control | None = None,
    publish: Callable[[Experiment], object] | None = None,
) -> Experiment:
    """Run what is left. However it ends, the trials so far are stored and go to `publish`."""
    runner = _Runner(log, experiment, control or Control())
    published = saved = time.monotonic()
    try:
        while not runner.experiment.is_complete:
            runner.run_some()
            now = time.monotonic()
            if publish and now - published > _PUBLISH_SECONDS:
                publish(runner.experiment)
                published = now
            if now - saved > _SAVE_SECONDS:
                runner.save()
                saved = now
    finally:
        if publish:
            publish(runner.experiment)
        runner.save()
    return runner.experiment


class _Runner:
    def __init__(self, log: Log, experiment: Experiment, control: Control) -> None:
        self.experiment = experiment
        self._log, self._control = log, control
        self._design = design = experiment.design
        self._sessions = log.batches.sessions(experiment.id)
        self._problems = storage.stored_problems(log, design, self._sessions)
        settings = self._problems[0].settings
        self._is_offline = settings.proposer.provider in (SIMULATOR, LOCAL) and not settings.scorer
        self._pace, self._done_before = Pace(design.total, "session"), len(experiment.trials)
        self._calls: Counter[tuple[int, int]] = Counter()
        for row, trial in enumerate(experiment.trials):
            run, _, arrangement = design.place_of(row)
            self._calls[run, arrangement] += trial.calls

    def run_some(self) -> None:
        """Offline sessions share a commit. A reply that was paid for is committed as it comes."""
        trials = list(self.experiment.trials)
        self._control.report(self._pace.progress(len(trials)))
        # The first session may have to fetch and fit a scorer, which must not keep the log locked.
        is_quick = self._is_offline and len(trials) > self._done_before
        deadline = time.monotonic() + _COMMIT_SECONDS * is_quick
        with self._log.transaction() if is_quick else nullcontext():
            trials.append(self._try(len(trials)))
            while len(trials) < self._design.total and time.monotonic() < deadline:
                trials.append(self._try(len(trials)))
        self.experiment = replace(self.experiment, trials=trials)
        time.sleep(_YIELD_SECONDS)

    def save(self) -> None:
        """Another window or program may have carried the same experiment further."""
        with self._log.transaction():
            stored = storage.load(self._log, self.experiment.id)
            if len(stored.trials) < len(self.experiment.trials):
                storage.save(self._log, self.experiment)

    def _try(self, row: int) -> Trial:
        run, at, arrangement = self._design.place_of(row)
        if row in self._sessions:
            session = Session.open(self._log, self._sessions[row])
        else:
            counter = self._calls[run, arrangement] if self._design.demo_tickets else 0
            problem = replace(self._problems[at], calls_before=counter)
            session = storage.add_session(self._log, self.experiment, row, problem)
        with closing(session):
            trial = _run(session, self._control.silenced())
        self._calls[run, arrangement] += trial.calls
        return trial


def _run(session: Session, control: Control) -> Trial:
    over_budget = False
    try:
        session.run(control)
    except BudgetError:
        over_budget = True
    record = session.record
    judge = task_of(record.graph).judge(record.graph, record.annotations.expected)
    right = bool(judge and record.winner and judge.is_right(record.winner))
    usage = record.usage
    return Trial(record.id, right, usage.calls, usage.tokens, usage.failed, over_budget)
