"""`record` and `span_processor`, which `tot_gui` exports."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tot_gui.errors import InputError
from tot_gui.log.store import Log
from tot_gui.paths import default_log
from tot_gui.session.recorder import arguments as checked
from tot_gui.session.recorder import lifetime
from tot_gui.session.recorder.recording import Id, Recording
from tot_gui.thoughts.limits import MAX_DEPTH
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Criterion, Rubric, Scale
from tot_gui.thoughts.settings import ModelChoice, Settings
from tot_gui.thoughts.text import storable
from tot_gui.thoughts.thought import Thought

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import SpanProcessor


def record(
    problem: str,
    *,
    title: str = "",
    model: str = "",
    expected: str | None = None,
    lower_is_better: bool = False,
    log: str | os.PathLike[str] | None = None,
    key: Id | None = None,
    run: str | None = None,
    weights: Mapping[str, float] | None = None,
    keep: int | None = None,
    threshold: float | None = None,
    depth: int | None = None,
    winner: Literal["leaf", "any"] = "leaf",
    paused: bool = False,
) -> Recording:
    """Start a session in the log, by default the one that the window opens.

    `weights` says how criteria make a score. Without it the first criteria weigh the same, and one
    that comes later starts at 0. With `keep` or `threshold`, each checkpoint cuts. A thought at
    level `depth` is complete: it leaves the frontier, and beats any that is not. Only a leaf wins,
    unless `winner` is "any".

    `expected` is the right answer, if you know it, and gets the search a diagnosis. `paused` waits
    at the first checkpoint. `run` gathers the sessions that give one name. `key` opens the session
    of that key again, from any process, with its own settings.
    """
    if winner not in ("leaf", "any"):
        raise InputError(f"“winner” must be “leaf” or “any”, not {winner!r}.")
    if log and not isinstance(log, str | os.PathLike):
        raise InputError(f"“log” must be a path, not {log!r}.")
    if depth is not None and not 1 <= (depth := checked.count("depth", depth)) <= MAX_DEPTH:
        raise InputError(f"“depth” is {depth}, but must be from 1 to {MAX_DEPTH:,}.")
    shares = {} if weights is None else checked.named("weights", weights, checked.amount)
    settings = Settings(
        task="recorded",
        winner_rule=winner,
        complete_at=depth,
        rubric=Rubric(
            tuple(Criterion(*each) for each in shares.items()),
            scale=Scale(0.0, 1.0, checked.flag("lower_is_better", lower_is_better)),
        ),
        keep=None if keep is None else checked.count("keep", keep),
        threshold=checked.score("threshold", threshold),
        proposer=ModelChoice(model=checked.text("model", model)),
    )
    start = Problem(
        Thought(checked.text("problem", problem)),
        settings,
        title=checked.text("title", title),
        expected=None if expected is None else storable(str(expected)),
    )
    entry = (
        "" if key is None else checked.identifier("key", key),
        "" if run is None else checked.text("run", run).strip(),
        checked.flag("paused", paused),
    )
    opened = Log(Path(log or default_log()).absolute())
    try:
        return Recording(lifetime.enter(opened, start, *entry))
    except BaseException:
        opened.close()
        raise


def span_processor() -> "SpanProcessor":
    """For your OpenTelemetry tracer provider. It logs the model calls within `calls_for`."""
    try:
        from tot_gui.session.recorder.span_processor import PROCESSOR
    except ModuleNotFoundError as error:
        raise InputError(
            "A span processor needs OpenTelemetry's SDK.", "Install opentelemetry-sdk."
        ) from error
    return PROCESSOR
