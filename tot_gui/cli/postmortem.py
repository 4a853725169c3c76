"""`tot postmortem`: where a run's searches lost their answers, and what to change."""

from pathlib import Path
from typing import Any

import click
from msgspec import UNSET

from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.cli.filter_options import filter_of, filter_options
from tot_gui.cli.search_options import make_option, parse_weights
from tot_gui.errors import InputError, TotError
from tot_gui.experiments.postmortem import findings, report
from tot_gui.experiments.postmortem.document import document
from tot_gui.experiments.postmortem.what_if import Change
from tot_gui.files.tables.writing import check_place
from tot_gui.log.queries import Filter
from tot_gui.thoughts.settings import SETTINGS


@click.command()
@click.argument("session_ids", metavar="[ID...]", type=SESSION_ID, nargs=-1)
@filter_options
@make_option(SETTINGS["keep"])
@make_option(SETTINGS["keep_ties"])
@make_option(SETTINGS["threshold"])
@click.option("--weights", metavar="a=1,b=2", help="Other weights.")
@click.option("--against", metavar="RUN", help="An earlier run, to pair with by problem.")
@click.option("--fail-if-worse", is_flag=True, help="Exit with 3 if more broke than were fixed.")
@click.option("--out", type=click.Path(path_type=Path), help="Write a report: .html or .md.")
@with_console
def postmortem(
    console: Console,
    session_ids: tuple[int, ...],
    keep: str | None,
    keep_ties: bool | None,
    threshold: float | None,
    weights: str | None,
    against: str | None,
    fail_if_worse: bool,
    out: Path | None,
    **filters: Any,
) -> None:
    """Sum up many sessions by level, and recommend a change. No call is made.

    With no ID and no filter, it takes the latest run, or the whole log if that has no runs.
    --keep, --keep-ties, --threshold and --weights ask what if, and change nothing.

    --fail-if-worse exits with 1 if no pair has a known answer, or some are unscored.
    """
    if fail_if_worse and against is None:
        raise InputError("--fail-if-worse needs a run to compare with.", "Add --against RUN.")
    log = console.log
    if out:
        report.check_ending(out)
        check_place(out, log.path)
    if missing := set(session_ids).difference(
        each for (each,) in log.select(["id"], Filter(ids=session_ids))
    ):
        raise InputError(f"There is no session {min(missing)} in {log.path}.")
    where = filter_of(log, ids=session_ids or None, **filters)
    earlier = None if against is None else log.batches.named(against)
    if where == Filter():
        title, where = findings.latest_run(log)
    else:
        title, where = findings.as_a_run(log, "the chosen sessions", where)
    found = findings.postmortem(log, title, where, console.control)

    change = Change(
        keep, keep_ties, UNSET if threshold is None else threshold, _weights(found, weights)
    )
    trial = report.Trial(change, found.what_if.effect(change)) if change != Change() else None
    pairing = findings.against(log, found, earlier, console.control) if earlier else None
    parts = report.sections(found, trial, pairing)
    if out:
        report.write_report(parts, out)
        console.say(f"Wrote {out}.")
    console.show(document(found, trial, pairing), report.as_text(parts))
    if fail_if_worse and pairing:
        if "broke" not in pairing.groups or "unscored" in pairing.groups:
            raise TotError(f"It cannot be told whether this run is worse. {pairing.sentence}")
        if pairing.is_worse:
            console.say(f"This run is worse than “{pairing.titles[0]}”. {pairing.sentence}")
            click.get_current_context().exit(3)


def _weights(found: findings.Postmortem, typed: str | None) -> dict[str, float]:
    rubric = found.settings.rubric
    return (
        {rubric.resolve(name): each for name, each in parse_weights(typed).items()} if typed else {}
    )
