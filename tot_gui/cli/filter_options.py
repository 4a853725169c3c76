"""The options that choose sessions from the log."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, get_args

import click

from tot_gui.log.queries import Filter
from tot_gui.log.store import Log
from tot_gui.thoughts.snapshot import DiagnosisKind, Status

_DAY = click.DateTime(["%Y-%m-%d"])
_OPTIONS = (
    click.option(
        "--search", default="", help='Words or "a phrase" in problems, thoughts or notes.'
    ),
    click.option(
        "--run", help="An import, batch, experiment or set of recordings: name or number."
    ),
    click.option("--since", type=_DAY, help="Started on this day or later."),
    click.option("--until", type=_DAY, help="Started on this day or earlier."),
    click.option("--task", help="Such as problem, ticket or game24."),
    click.option("--model", help="The model's name, or simulator, local or manual."),
    click.option(
        "--status",
        type=click.Choice([*get_args(Status), "ended"]),
        help="How the search stands. Another program's history with no winner has ended.",
    ),
    click.option(
        "--diagnosis",
        type=click.Choice(get_args(DiagnosisKind)),
        help="What became of the right answer.",
    ),
    click.option(
        "--outcome",
        type=click.Choice(["worked", "partly", "failed", "none"]),
        help="As you recorded it.",
    ),
    click.option("--tag", help="A tag that you gave."),
)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def filter_of(
    log: Log,
    run: str | None,
    since: datetime | None,
    until: datetime | None,
    outcome: str | None,
    **fields: Any,
) -> Filter:
    return Filter(
        batch=None if run is None else log.batches.named(run).id,
        since=_unix_time(since) if since else None,
        until=_unix_time(until.replace(hour=23, minute=59, second=59)) + 1 if until else None,
        outcome="" if outcome == "none" else outcome,
        **fields,
    )


def _unix_time(local: datetime) -> float:
    """The system's own conversion fails for very early and very late years."""
    return min(max(local, datetime(1971, 1, 1)), datetime(2999, 1, 1)).timestamp()
