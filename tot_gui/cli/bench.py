"""`tot bench`: compares arrangements of a search."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tot_gui.cli.bench_options import (
    Choices,
    experiment_options,
    result_options,
    resume_options,
    table_options,
)
from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.cli.search_options import take_limits, with_options
from tot_gui.errors import BudgetError, InputError, TotError
from tot_gui.experiments.bench import exports, report, storage
from tot_gui.experiments.bench.arrangements import published_arrangements
from tot_gui.experiments.bench.design import USUAL_RUNS, Design, Experiment, spaced_seeds
from tot_gui.experiments.bench.own_problems import add_problem
from tot_gui.experiments.bench.proposals import DEMO_SEED, Proposal, demo_seeds, disclosure, propose
from tot_gui.experiments.bench.results import Results, baseline_named, list_rows_below, results_of
from tot_gui.experiments.bench.running import carry_on
from tot_gui.experiments.bench.sets import ProblemSet, demo_set, task_set, ticket_set
from tot_gui.files.tables import read_table
from tot_gui.files.task_inputs import Columns, find_columns
from tot_gui.providers.choices import is_remote
from tot_gui.session.budget import OverBudgetError
from tot_gui.tasks.puzzles.starting import task_named
from tot_gui.thoughts.task import Task
from tot_gui.thoughts.text import counted

_BELOW_THE_BAR = 3  # the exit status
_FILE = click.Path(path_type=Path)
_LIMIT = click.option("--limit", type=click.IntRange(1), help="Use a fixed sample of this many.")


@click.group()
def bench() -> None:
    """Measure accuracy against cost for several arrangements.

    Values with commas between them make a row for every combination. A single call and
    self-consistency are added as baselines. The --max options limit the whole experiment, and an
    unfinished one exits with 1.
    """


@bench.command()
@click.option("--ticket", "tickets", type=int, multiple=True, help="Only this demo ticket.")
@experiment_options
@with_console
def demo(console: Console, tickets: tuple[int, ...], **options: Any) -> None:
    """The demo desk's eight published arrangements, or a grid.

    Without --runs there are two, on the seed and the next one, as in the published table.
    """
    chosen = Choices(options | {"select": options["select"] or "model"})
    by_model = chosen.common["select"] == "model"
    arrangements = chosen.grid(keep_follows_branches=by_model).arrangements()
    proposal = propose(
        demo_set(chosen.model, tickets),
        arrangements if chosen.has_grid else published_arrangements(),
        demo_seeds(DEMO_SEED if options["seed"] is None else options["seed"], options["runs"]),
        chosen.common,
        chosen.models,
        options["name"],
    )
    _start(console, proposal.limit_to(chosen.limits), options)


@bench.command()
@click.argument("path", metavar="FILE", type=_FILE)
@click.option("--task", "task_name", default="", help="Unless it is that of the templates.")
@click.option("--problem-column", metavar="COL", help="If it is not named problem.")
@click.option("--expected-column", metavar="COL", help="If it is not named expected.")
@table_options
@_LIMIT
@experiment_options
@with_console
def problems(
    console: Console,
    path: Path,
    task_name: str,
    problem_column: str | None,
    expected_column: str | None,
    **options: Any,
) -> None:
    """A table of your own problems, with expected answers or a checker.

    \b
    tot bench problems sums.csv --template old,mended --model NAME --base-url URL
    tot bench problems sums.csv --template mended --no-baselines --fail-below 0.9
    """
    columns = None
    if problem_column or expected_column:
        found = find_columns(Task(), read_table(path))
        problem = (problem_column,) if problem_column else found.problem
        columns = Columns(problem, expected_column or found.expected)
    _start_table(console, task_name, path, columns, options)


@bench.command()
@click.argument("task_name", metavar="NAME")
@click.argument("path", metavar="[INPUTS]", type=_FILE, required=False)
@table_options
@_LIMIT
@experiment_options
@with_console
def task(console: Console, task_name: str, path: Path | None, **options: Any) -> None:
    """A checkable task such as game24, on a table of INPUTS or on its own examples."""
    task_named(task_name)  # refuses an empty name too
    _start_table(console, task_name, path, None, options)


@bench.command()
@click.argument("session_id", metavar="ID", type=SESSION_ID)
@click.argument("path", metavar="FILE", type=_FILE)
@click.option("--expected", metavar="TEXT", help="Name the session's right answer first.")
@with_console
def add(console: Console, session_id: int, path: Path, expected: str | None) -> None:
    """Add a session's problem and its right answer to a table of problems."""
    session = console.session(session_id)
    if expected:
        session.annotate(expected=expected)
    said = add_problem(console.log, session.record, path)
    console.show({"file": str(path), "message": said}, said)


@bench.command()
@click.argument("path", metavar="TICKETS", type=_FILE)
@click.option("--text", metavar="COL", required=True, help="The column of text, or several.")
@click.option("--labels", metavar="COL,COL", required=True, help="The codes, from the top level.")
@click.option("--examples", type=_FILE, help="Labelled tickets; TICKETS itself unless given.")
@click.option("--mask", is_flag=True, help="Hide e-mail, phone, card and account numbers.")
@_LIMIT
@experiment_options
@with_console
def tickets(
    console: Console,
    path: Path,
    text: str,
    labels: str,
    examples: Path | None,
    mask: bool,
    limit: int | None,
    **options: Any,
) -> None:
    """A table of labelled tickets, by default with the local scorer."""
    chosen = Choices(options, path, examples)
    cases = ticket_set(
        path, text, labels, examples, chosen.model, limit, mask=mask, control=console.control
    )
    _start_grid(console, cases, chosen, options)


@bench.command("list")
@with_console
def list_(console: Console) -> None:
    """List the experiments in the log, newest first."""
    found = [storage.experiment_of(batch) for batch in storage.stored(console.log)]
    lines = [f"{each.id:>4}  {each.design.title} · {report.caption(each)}" for each in found]
    entries = [
        {"id": each.id, "title": each.design.title, "complete": each.is_complete} for each in found
    ]
    console.show(entries, "\n".join(lines) or "The log has no experiment.")


@bench.command()
@click.argument("experiment_id", metavar="ID", type=SESSION_ID)
@result_options
@with_console
def show(console: Console, experiment_id: int, **options: Any) -> None:
    """Print a stored experiment's results."""
    experiment = storage.load(console.log, experiment_id)
    _check_result_options(experiment.design, options)
    _apply_bar(console, _show(console, experiment, options), options["fail_below"])


@bench.command()
@click.argument("experiment_id", metavar="ID", type=SESSION_ID)
@resume_options
@with_console
def resume(console: Console, experiment_id: int, **options: Any) -> None:
    """Finish an experiment that was stopped. A limit that is not given stays as it was."""
    experiment = storage.load(console.log, experiment_id)
    _check_result_options(experiment.design, options)
    limits = replace(experiment.limits, **take_limits(options))
    with_options(storage.load_settings(console.log, experiment_id), {"price": options["price"]})
    _finish(console, storage.set_limits(console.log, experiment_id, limits), options)


def _start_table(
    console: Console, name: str, path: Path | None, columns: Columns | None, options: dict[str, Any]
) -> None:
    chosen = Choices(options, path)
    cases = task_set(
        name,
        path,
        chosen.model,
        options["limit"],
        templates=options["template"],
        checker=options["checker"],
        columns=columns,
    )
    for note in cases.notes:
        console.say(note)
    _start_grid(console, cases, chosen, options)


def _start_grid(
    console: Console, cases: ProblemSet, chosen: Choices, options: dict[str, Any]
) -> None:
    seeds = spaced_seeds(options["seed"] or 0, options["runs"] or USUAL_RUNS)
    arrangements = chosen.grid(has_templates=bool(cases.templates)).arrangements()
    proposal = propose(cases, arrangements, seeds, chosen.common, chosen.models, options["name"])
    _start(console, proposal.limit_to(chosen.limits), options)


def _start(console: Console, proposal: Proposal, options: dict[str, Any]) -> None:
    _check_result_options(proposal.design, options)
    if any(map(is_remote, proposal.models)):
        console.say(disclosure(proposal))
    _finish(console, storage.begin(console.log, proposal), options)


def _check_result_options(design: Design, options: dict[str, Any]) -> None:
    baseline_named(design, options["baseline"])
    if options["fail_below"] is not None and all(each.is_baseline for each in design.arrangements):
        raise InputError("--fail-below could never fail, as every row is a baseline.")


def _finish(console: Console, experiment: Experiment, options: dict[str, Any]) -> None:
    console.say(f"Experiment {experiment.id}: {counted(experiment.design.total, 'session')}.")
    try:
        experiment = carry_on(console.log, experiment, console.control)
    except OverBudgetError as pause:
        _show(console, storage.load(console.log, experiment.id), options)
        hint = f"To go on: tot bench resume {experiment.id} with a higher --max-{pause.kind}."
        raise BudgetError(pause.message, hint) from None
    except BaseException:
        console.say(f"To go on from here: tot bench resume {experiment.id}")
        raise
    _apply_bar(console, _show(console, experiment, options), options["fail_below"])


def _show(console: Console, experiment: Experiment, options: dict[str, Any]) -> Results:
    results = results_of(experiment, baseline_named(experiment.design, options["baseline"]))
    heading = f"{experiment.design.title} · {report.caption(experiment)}"
    closing = [report.finding(results), *report.notes(results)]
    parts = [heading, _table(results), "\n".join(filter(None, closing))] if results.rows else []
    console.show(exports.document(results), "\n\n".join(parts or [heading]))
    if options["out"]:
        exports.write_results(results, options["out"])
    return results


def _apply_bar(console: Console, results: Results, accuracy: float | None) -> None:
    if accuracy is None:
        return
    if not results.experiment.is_complete:
        hint = f"To finish it: tot bench resume {results.experiment.id}"
        raise TotError("The experiment is unfinished, so it neither passes nor fails.", hint)
    below = list_rows_below(results, accuracy)
    for row in below:
        right = f"{row.overall.correct:,} of {row.overall.total:,}"
        console.say(f"Below {accuracy * 100:g}%: “{row.arrangement.name}” has {right} right.")
    if below:
        click.get_current_context().exit(_BELOW_THE_BAR)


def _table(results: Results) -> str:
    columns = report.columns_of(results)
    cells = [[each.title, *map(each.text, results.rows)] for each in columns]
    widths = [max(map(len, column)) for column in cells]
    groups, start = [], 0
    for title, span in report.groups_of(columns):
        room = sum(widths[start : start + span]) + 2 * (span - 1)
        widths[start] += max(0, len(title) + 2 - room)
        groups.append(f"{title} ".ljust(max(room, len(title) + 2), "─" if title else " "))
        start += span
    padded = [
        [text.rjust(width) if each.is_number else text.ljust(width) for text in column]
        for each, column, width in zip(columns, cells, widths, strict=True)
    ]
    return "\n".join("  ".join(line).rstrip() for line in (groups, *zip(*padded, strict=True)))
