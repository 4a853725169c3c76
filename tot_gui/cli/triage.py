"""`tot triage`: codes the tickets of an export."""

import dataclasses
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.search_options import parse_weights, search_options, take_limits, with_options
from tot_gui.cli.triage_report import document_of, lines_of
from tot_gui.cli.triage_setup import Given, read_setup
from tot_gui.errors import BudgetError, InputError
from tot_gui.files.images_options import IMAGE_ENDINGS
from tot_gui.files.tables.original import CopyError
from tot_gui.files.tables.writing import check_place
from tot_gui.providers.choices import is_remote, require_choice
from tot_gui.session.budget import OverBudgetError
from tot_gui.session.forecast import forecast_words
from tot_gui.thoughts.settings import LOCAL, Settings
from tot_gui.thoughts.text import counted
from tot_gui.tickets.batches.batch import TicketBatch
from tot_gui.tickets.batches.coded_columns import Extras
from tot_gui.tickets.batches.corrections import with_corrections
from tot_gui.tickets.batches.desks import SavedDesk, save_desk
from tot_gui.tickets.batches.disclosure import disclosure, forecast_batch
from tot_gui.tickets.batches.earlier_reviews import run_with_reviews
from tot_gui.tickets.batches.failures import CallsFailedError
from tot_gui.tickets.batches.outcome import SUGGESTED_GROUPS, Outcome, reliability_of
from tot_gui.tickets.batches.results import results_of
from tot_gui.tickets.batches.setup import Setup
from tot_gui.tickets.batches.spreadsheet import check_export, summary_of, write_coded
from tot_gui.tickets.coding.language import is_foreign
from tot_gui.tickets.coding.starting import Method, ticket_settings, within_reach

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("path", metavar="TICKETS", type=_FILE)
@click.option("--desk", metavar="NAME", help="Use and update a saved desk, or start one.")
@click.option("--text", metavar="COL", help="The column of text, or several with commas.")
@click.option("--labels", metavar="COL,COL", help="The examples' columns of codes, from the top.")
@click.option("--group", metavar="COL", help="Rows with one value here are one ticket.")
@click.option("--no-group", is_flag=True, help="Each row is a ticket, whatever is guessed.")
@click.option("--clean/--no-clean", default=None, help="Drop quoted mail, signatures and markup.")
@click.option("--uncoded/--all", default=None, help="Code only the tickets that have no code.")
@click.option("--examples", type=_FILE, help="Labelled tickets. It may be TICKETS itself.")
@click.option("--categories", type=_FILE, help="An indented list, or a table of paths.")
@click.option("--out", type=_FILE, help="The coded table: csv, tsv, or a copy of the workbook.")
@click.option("--fill", is_flag=True, help="Put accepted and reviewed codes in empty code cells.")
@click.option("--plain", is_flag=True, help="Write the table alone, not a copy of the workbook.")
@click.option("--final", is_flag=True, help="Add the final code, and where it came from.")
@click.option("--accept", type=float, metavar="0.95", help="Accept at this precision; 0 for none.")
@click.option("--chart", type=_FILE, help="Tickets by final code: png, svg or pdf.")
@click.option("--sheet", default="", help="The sheet of a workbook.")
@click.option("--examples-sheet", default="", help="The sheet that holds the examples.")
@click.option("--weights", metavar="a=1,b=2", help="Criteria not named keep their weight.")
@click.option(
    "--mask", is_flag=True, help="Hide e-mail, phone, card and account numbers from an LLM."
)
@click.option("--notes", is_flag=True, help="Add tot_note, which marks “none of these”.")
@click.option("--corrections/--no-corrections", default=None, help="Learn from confirmed codes.")
@search_options
@with_console
def triage(
    console: Console,
    out: Path | None,
    fill: bool,
    plain: bool,
    final: bool,
    accept: float | None,
    chart: Path | None,
    weights: str | None,
    mask: bool,
    notes: bool,
    corrections: bool | None,
    **options: Any,
) -> None:
    """Code the tickets of an export, by default with the local scorer.

    Its --model is fast, accurate, multilingual or keywords. Each ticket becomes a session.
    After an interruption, the same command goes on from there. --max-calls, --max-tokens and
    --max-cost limit the whole batch.

    It exits with 1 if failed calls leave tickets with no code, or the budget pauses it.
    """
    given = Given(*map(options.pop, Given._fields))
    limits = take_limits(options)
    _check_outputs(given, out, chart, accept)
    setup = read_setup(console, given)
    assert setup.export and setup.desk
    saved = _with_scorer(setup.saved, options, weights, mask)
    saved = replace(saved, target=saved.target if accept is None else accept)
    accept = _choose_target(console, setup, saved, is_given=accept is not None)
    extras = Extras(notes or bool(accept), bool(accept), final, fill=fill)
    workbook = None if plain else given.path
    if fill and not out:
        raise InputError("--fill writes into a copy of the table.", "Name that with --out.")
    if out:
        check_place(out, setup.sources.examples)
        check_export(out, setup.export.table, setup.sources, extras, workbook)
    method = _method(console, setup, saved, options)
    batch = _find_batch(console, setup, method)
    batch.set_limits(replace(batch.recipe.limits, **limits))
    pause = failure = None
    try:
        _run(console, setup, batch, learns=saved.learns if corrections is None else corrections)
    except OverBudgetError as error:
        pause = error
    except CallsFailedError as error:
        failure = error
    verdicts, tree = batch.verdicts(console.control), setup.desk.tree
    if saved.id and (verdicts or not failure):  # so that a wrong weight or model is not kept
        save_desk(console.log, saved)

    results = results_of(batch.export, tree, verdicts)
    outcome = Outcome(batch, tree, verdicts, results, doubts=setup.doubts, used=batch.sum_usage())
    if (accept or not results.labelled) and not setup.is_suggested:
        measured = reliability_of(batch, console.control)
        outcome = dataclasses.replace(outcome, reliability=measured, target=accept)
    if out:
        try:
            for note in write_coded(out, outcome, saved.joiner, extras, workbook):
                console.say(note)
        except CopyError as error:
            raise InputError(str(error), "--plain writes the table alone.") from error
    if chart:
        from tot_gui.files.charts import write_chart  # only images need Qt

        if note := write_chart(summary_of(outcome), chart):
            console.say(note)
    written = [f"Wrote {each}." for each in (out, chart) if each]
    closing = written or ["The sessions are in the log. --out writes a table."]
    failed = outcome.left if failure else len(batch.faults)
    document = document_of(outcome, saved.name, failed)
    console.show(document, "\n".join([*lines_of(outcome), *closing]))
    if pause:
        raise BudgetError(
            f"{pause.message} It has {counted(outcome.left, 'ticket')} left to code.",
            f"The same command with a higher --max-{pause.kind} goes on from here.",
        )
    if failure:
        raise CallsFailedError(str(failure), "The same command tries them again.")


def _check_outputs(
    given: Given, out: Path | None, chart: Path | None, accept: float | None
) -> None:
    if accept is not None and not 0 <= accept < 1:
        raise InputError(f"--accept is {accept:g}.", "Give a share between 0 and 1, such as 0.95.")
    if chart and chart.suffix.lower() not in IMAGE_ENDINGS:
        raise InputError(f"A chart cannot be saved as {chart.name}.", "Use .png, .svg or .pdf.")
    for path in filter(None, (out, chart)):
        check_place(path, given.path, given.examples, given.categories)


def _choose_target(console: Console, setup: Setup, saved: SavedDesk, *, is_given: bool) -> float:
    """The precision to accept at. A desk's own is passed over where nothing can be accepted."""
    cause = SUGGESTED_GROUPS if setup.is_suggested else ""
    cause = cause or "Only the local scorer has a confidence." * (saved.choice.provider != LOCAL)
    if saved.target and cause and is_given:
        raise InputError(f"Nothing can be accepted. {cause}", "Leave out --accept.")
    if saved.target and not (cause or is_given):
        console.say(f"Accepting at {saved.target:g}, as the desk does. --accept 0 accepts none.")
    return 0 if cause else saved.target


def _with_scorer(
    saved: SavedDesk, options: dict[str, Any], weights: str | None, mask: bool
) -> SavedDesk:
    saved = saved.with_choice(with_options(Settings(proposer=saved.choice), options).proposer)
    given = parse_weights(weights) if weights else {}
    return replace(saved, weights=saved.weights | given, mask=mask or saved.mask)


def _method(console: Console, setup: Setup, saved: SavedDesk, options: dict[str, Any]) -> Method:
    assert setup.export and setup.desk
    choice, notice = within_reach(require_choice(saved.choice), console.control)
    if notice:
        console.say(notice)
    settings = with_options(ticket_settings(setup.desk, choice), options).changed(proposer=choice)
    method = Method(settings, {} if notice else saved.weights, saved.mask)
    texts = [setup.export.tickets[row].text for row in setup.export.to_code]
    if is_remote(choice) or is_remote(settings.scorer or choice):
        console.say(disclosure(method, texts))
        console.say(f"Expect {forecast_words(forecast_batch(setup.desk, method, texts))}.")
        if not method.mask:
            console.say("--mask would hide e-mail, phone, card and account numbers.")
    elif method.mask and method.is_local:
        console.say("The local scorer sends nothing away, so nothing is masked.")
    if saved.reads_only_english and is_foreign(texts):
        console.say("These tickets do not seem to be in English. Try --model multilingual.")
    return method


def _find_batch(console: Console, setup: Setup, method: Method) -> TicketBatch:
    """The unfinished batch of these tickets and this method, or else a new one."""
    log, control, export, desk = console.log, console.control, setup.export, setup.desk
    assert export and desk
    total = len(export.to_code)
    batch = TicketBatch.latest(log, export, desk, setup.saved.id)
    if batch and batch.recipe.method == method and (done := len(batch.verdicts(control))) < total:
        console.say(f"Going on with batch {batch.id}, which has {done:,} of {total:,} tickets.")
        return batch
    return TicketBatch.begin(log, setup.sources, export, desk, method)


def _run(console: Console, setup: Setup, batch: TicketBatch, *, learns: bool) -> None:
    log, control, desk = console.log, console.control, setup.desk
    assert desk
    if setup.saved.id:
        setup.keep(log)
    if learns:
        desk = with_corrections(desk, log, control, setup.saved.id)
        if desk.corrections:
            console.say(f"Using {counted(len(desk.corrections), 'correction')} from the log.")
        run_with_reviews(batch, desk, control)
    else:
        batch.run(desk, control)
