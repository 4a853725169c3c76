"""What an experiment is to try, and what each try gave. No text of a problem is kept here."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tot_gui.experiments.bench.arrangements import Arrangement
from tot_gui.session.budget import NO_LIMITS, Limits
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import ModelChoice, Settings
from tot_gui.thoughts.template import PROMPTS, Template, prompt_inputs

USUAL_RUNS = 2
MAX_RUNS = 1_000  # runs of an experiment
MAX_SESSIONS = 200_000  # sessions in an experiment
_SEED_SPACING = 1_000  # sample n uses seed + n, so neighbouring seeds share samples


class Design(Struct, frozen=True):
    title: str
    model: str
    is_simulated: bool
    noun: str  # what one problem is called
    size: int  # how many problems
    arrangements: Sequence[Arrangement]
    seeds: Sequence[int]
    common: dict[str, Any] = {}  # settings that every arrangement gets
    demo_tickets: Sequence[int] = ()
    templates: dict[str, Template] = {}  # as they were at the start; the default has no name
    checker: str = ""
    baseline: int = 0  # the row that the others are compared with, unless the user says

    @property
    def total(self) -> int:
        return len(self.seeds) * self.size * len(self.arrangements)

    def place_of(self, row: int) -> tuple[int, int, int]:
        """Run, problem and arrangement. In this order, an unfinished experiment is still paired."""
        rest, arrangement = divmod(row, len(self.arrangements))
        return *divmod(rest, self.size), arrangement

    def settings_of(self, own: Settings, run: int, arrangement: int) -> Settings:
        # A cache hit is free, which would flatter whichever arrangement came second.
        fixed = {"seed": self.seeds[run], "cached": False}
        chosen = self.arrangements[arrangement]
        models = {
            "proposer": chosen.proposer or own.proposer,
            "scorer": chosen.scorer or own.scorer,
        }
        base = self.templates[chosen.template].settings if self.templates else own
        changes: dict[str, Any] = self.common | chosen.changes | models | fixed
        if "parameters" in changes and self.templates and changes["strategy"] == base.strategy:
            changes["parameters"] = base.parameters | changes["parameters"]
        if weights := changes.pop("weights", None):
            changes["rubric"] = base.rubric.with_weights(weights)
        return base.changed(**changes)

    def arrange(self, problem: Problem, run: int, arrangement: int) -> Problem:
        """The problem with an arrangement's settings, models and prompts."""
        inputs = problem.inputs
        if self.templates:
            prompts = self.templates[self.arrangements[arrangement].template].prompts
            inputs = {name: each for name, each in inputs.items() if name != PROMPTS}
            inputs |= prompt_inputs(prompts)
        settings = self.settings_of(problem.settings, run, arrangement)
        return replace(problem, settings=settings, inputs=inputs)

    def list_models(self, own: Settings) -> list[ModelChoice]:
        """All that it calls, for problems with these settings."""
        every = (self.settings_of(own, 0, at) for at in range(len(self.arrangements)))
        models = (model for each in every for model in (each.proposer, each.scorer) if model)
        return [*dict.fromkeys(models)]


class Trial(Struct, frozen=True, array_like=True, gc=False):
    """One session's result as it ended. Steering the session afterwards does not change it."""

    session: int
    right: bool
    calls: int
    tokens: int
    failed: int
    over_budget: bool = False
    undetermined: bool = False  # nothing can tell whether its answer is right


class Experiment(Struct, frozen=True):
    design: Design
    trials: Sequence[Trial] = ()  # by row
    id: int = 0  # of its batch in the log
    limits: Limits = NO_LIMITS  # on all of its sessions together, however often it is resumed

    @property
    def is_complete(self) -> bool:
        return len(self.trials) == self.design.total


def spaced_seeds(first: int, runs: int) -> list[int]:
    check_limit("The number of runs", runs, MAX_RUNS)
    return [first + run * _SEED_SPACING for run in range(runs)]
