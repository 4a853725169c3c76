"""`tot score` and `tot rescore`: new scores for thoughts that are already there."""

from dataclasses import replace
from typing import Any

import click

from tot_gui.cli import search_options as shared
from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.errors import InputError, TotError
from tot_gui.experiments.rescoring.scorer import Scorer
from tot_gui.experiments.rescoring.trial import plan_trial
from tot_gui.log.queries import Filter
from tot_gui.session.budget import Limits
from tot_gui.session.forecast import forecast_words
from tot_gui.session.scoring import estimate_afresh, list_scored
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.settings import SETTINGS
from tot_gui.thoughts.text import counted

_SETTINGS = ("scoring", "samples", "seed", "temperature", "effort", "parallel", "cached")
_LIMITS = ("max_calls", "max_tokens", "max_cost")

_level = click.option("--level", type=click.IntRange(1), help="Only the thoughts of this level.")
_scorer_options = shared.stack(
    *shared.MODEL_OPTIONS,
    click.option("--scorer-model", help="Score with this model of the same server."),
    *(shared.make_option(SETTINGS[name]) for name in (*_SETTINGS, *_LIMITS)),
    shared.PRICE,
)


@click.command()
@click.argument("session_id", metavar="ID", type=SESSION_ID)
@click.argument("names", metavar="[THOUGHT...]", nargs=-1)
@_level
@click.option("--all", "takes_all", is_flag=True, help="Every scored thought, stale or not.")
@_scorer_options
@with_console
def score(
    console: Console,
    session_id: int,
    names: tuple[str, ...],
    level: int | None,
    takes_all: bool,
    **options: Any,
) -> None:
    """Score thoughts again in place, as one event that can be undone.

    By default, those whose scores are stale because the prompt, rubric or scorer has changed.

    It exits with 1 if a call fails and leaves a thought unscored.
    """
    session = console.session(session_id)
    named = [session.graph.named(name).id for name in names]
    session.configure(shared.with_options(session.graph.settings, options))
    graph = session.graph
    ids = named or [t.id for t in list_scored(graph, level) if takes_all or t.stale_score]
    if ids:
        usage = estimate_afresh(session.record, ids)
        console.say(f"Scoring {counted(len(ids), 'thought')}: {forecast_words(usage)}.")
        session.score(ids, console.control)
    else:
        console.say("No score is stale. Name some thoughts, or add --all.")
    console.show_session(session.record)
    if failed := [each for each in map(session.graph.__getitem__, ids) if each.fault]:
        raise TotError(f"{counted(len(failed), 'thought')} got no score: {failed[0].fault}")


@click.command()
@click.argument("session_ids", metavar="[ID...]", type=SESSION_ID, nargs=-1)
@click.option("--run", metavar="NAME", help="The sessions of this run.")
@click.option("--template", required=True, help="Whose scoring prompt and rubric to use.")
@_level
@click.option("--name", required=True, help="Of the new run. The same command resumes it.")
@click.option("--limit", type=click.IntRange(1), help="Try only a sample of so many sessions.")
@_scorer_options
@with_console
def rescore(
    console: Console,
    session_ids: tuple[int, ...],
    run: str | None,
    template: str,
    level: int | None,
    name: str,
    limit: int | None,
    **options: Any,
) -> None:
    """Try another scorer on recorded sessions. Nothing is proposed, and no original changes.

    Each session is forked into a new run, scored again, and its cuts are decided again. The
    limits are the whole run's. `tot postmortem --run NEW --against OLD` then compares.

    With --json it prints `run`, `sessions` as pairs of original and fork, `unscored` and `usage`.
    """
    if not (session_ids or run):
        raise InputError("Say which sessions to score again.", "Give their ids, or --run NAME.")
    log = console.log
    for each in session_ids:
        if not log.select(["id"], Filter(ids=(each,))):
            raise InputError(f"There is no session {each} in {log.path}.")
    where = Filter(ids=session_ids or None, batch=log.batches.named(run).id if run else None)
    limits, chosen = Limits(**shared.take_limits(options)), load_template(template)
    scorer = Scorer(shared.with_options(chosen.settings, options), chosen.prompts, level)
    trial = replace(plan_trial(log, name, where, scorer, limit), limits=limits)
    console.say(trial.disclose(console.control))
    outcome = trial.run(console.control)
    sessions = log.batches.sessions(outcome.batch)
    document = {
        "run": outcome.batch,
        "name": name,
        "sessions": [[trial.design.sources[row], fork] for row, fork in sessions.items()],
        "unscored": outcome.unscored,
        "usage": outcome.usage,
    }
    compare = f" Compare with: tot postmortem --run {outcome.batch} --against {where.batch}"
    console.show(document, outcome.sentence + compare * bool(run))
    if outcome.unscored:
        click.get_current_context().exit(1)
