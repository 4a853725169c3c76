"""`tot triage`: codes every ticket of an export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.search_options import parse_weights, search_options, with_options
from tot_gui.errors import InputError, ProviderError
from tot_gui.experiments.tickets.batch import TicketBatch
from tot_gui.experiments.tickets.disclosure import disclosure
from tot_gui.experiments.tickets.results import Results, results_of
from tot_gui.experiments.tickets.sources import (
    Export,
    Sources,
    desk_of,
    example_text,
    export_of,
    read_examples,
    read_tickets,
)
from tot_gui.experiments.tickets.spreadsheet import code_columns, write_coded
from tot_gui.experiments.tickets.verdicts import with_corrections
from tot_gui.files.tables.writing import check_ending, check_place, check_room
from tot_gui.files.ticket_columns import guess_labels, guess_text
from tot_gui.files.tickets import column_names, path_joiner, read_categories
from tot_gui.providers.choices import approve, is_remote, require_choice
from tot_gui.tasks.ticket.categories import code_text
from tot_gui.tasks.ticket.desk import Desk
from tot_gui.tasks.ticket.starting import Method, ticket_settings, within_reach
from tot_gui.thoughts.settings import LOCAL, ModelChoice, Settings
from tot_gui.thoughts.text import counted

_FILE = click.Path(path_type=Path)
_CONFUSIONS = 10


@click.command()
@click.argument("path", metavar="TICKETS", type=_FILE)
@click.option("--text", metavar="COL", help="The column of text, or several with commas.")
@click.option("--labels", metavar="COL,COL", help="The examples' columns of codes, from the top.")
@click.option("--examples", type=_FILE, help="Labelled tickets. It may be TICKETS itself.")
@click.option("--categories", type=_FILE, help="An indented list, or a table of paths.")
@click.option("--out", type=_FILE, help="The coded table: csv, tsv or xlsx.")
@click.option("--sheet", default="", help="The sheet of a workbook.")
@click.option("--examples-sheet", default="", help="The sheet that holds the examples.")
@click.option("--weights", metavar="a=1,b=2", help="Criteria not named keep their weight.")
@click.option("--mask", is_flag=True, help="Hide e-mail, phone and card numbers from an LLM.")
@click.option("--notes", is_flag=True, help="Add tot_note, which marks “none of these”.")
@click.option("--corrections/--no-corrections", default=True, help="Learn from those in the log.")
@search_options
@with_console
def triage(
    console: Console,
    path: Path,
    text: str | None,
    labels: str | None,
    examples: Path | None,
    categories: Path | None,
    out: Path | None,
    sheet: str,
    examples_sheet: str,
    weights: str | None,
    mask: bool,
    notes: bool,
    corrections: bool,
    **options: Any,
) -> None:
    """Code every ticket of an export, by default with the local scorer.

    Each ticket becomes a session. After an interruption, the same command goes on from there.
    """
    examples = examples or (path if examples_sheet else None)
    if not (examples or categories):
        raise InputError(
            "There is nothing to code by.",
            "Give --examples, which may be the same file, or --categories.",
        )
    files = Sources(
        str(path.resolve()),
        sheet,
        examples=str(examples.resolve()) if examples else "",
        examples_sheet=examples_sheet,
    )
    if out:
        check_ending(out)
        check_place(out, path, examples, categories)
    sources, export, desk, joiner = _read(console, files, text, labels, categories)
    if out:
        check_room(out, [export.table.columns, *export.table.rows])
    settings = _settings(console, desk, options)
    method = Method(settings, parse_weights(weights) if weights else {}, mask)
    if is_remote(settings.proposer):
        console.say(disclosure(desk, method, [each.text for each in export.tickets if each.text]))
        if not mask:
            console.say("--mask would hide e-mail addresses, phone and card numbers.")
    elif mask and method.is_local:
        console.say("The local scorer sends nothing away, so nothing is masked.")

    log, control = console.log, console.control
    total = len(export.rows_with_text)
    batch = TicketBatch.latest(log, export, desk)
    if batch and batch.recipe.method == method and (done := len(batch.verdicts(control))) < total:
        console.say(f"Going on with batch {batch.id}, which has {done:,} of {total:,} tickets.")
    else:
        batch = TicketBatch.begin(log, sources, export, desk, method)
    if corrections:
        desk = with_corrections(desk, log, control)
        if desk.corrections:
            console.say(f"Using {counted(len(desk.corrections), 'correction')} from the log.")
    batch.run(desk, control)

    verdicts = batch.verdicts(control)
    if out:
        levels = code_columns(sources, desk.tree)
        write_coded(out, export, levels, verdicts, joiner=joiner, notes=notes)
    results = results_of(export, desk.tree, verdicts)
    console.show(_document(batch, results), _summary(batch, results, out))
    if failed := total - len(verdicts):
        raise ProviderError(
            f"{counted(failed, 'ticket')} got no code.", "The same command tries them again."
        )


def _read(
    console: Console, sources: Sources, text: str | None, labels: str | None, listing: Path | None
) -> tuple[Sources, Export, Desk, str]:
    table = read_tickets(sources)
    examples = read_examples(sources, table)
    for note in dict.fromkeys((*table.notes, *(examples.notes if examples else ()))):
        console.say(note)
    sources = replace(
        sources,
        text=column_names(text, table) if text else guess_text(table),
        labels=column_names(labels, examples or table) if labels else (),
    )
    if examples and not labels:
        sources = replace(sources, labels=guess_labels(examples))
        if not sources.labels:
            raise InputError(f"Which columns of {examples.name} hold the codes?", "Give --labels.")
        console.say(f"Taking the codes from {_quoted(sources.labels)}.")
    if not text:
        console.say(f"Taking the text from {_quoted(sources.text)}.")
    if listing:
        tree = read_categories(listing, sources.labels)
        sources = replace(sources, listed=tuple(tree.categories), levels=tree.levels)
    export, desk = export_of(sources, table), desk_of(sources, examples)
    if examples and (columns := example_text(sources, examples)) != sources.text:
        console.say(f"Taking the examples' text from {_quoted(columns)}.")
    return sources, export, desk, path_joiner(examples or table, sources.labels)


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)


def _settings(console: Console, desk: Desk, options: dict[str, Any]) -> Settings:
    named = with_options(Settings(proposer=ModelChoice(LOCAL)), options).proposer
    approve(named)
    choice, notice = within_reach(require_choice(named), console.control)
    if notice:
        console.say(notice)
    return with_options(ticket_settings(desk, choice), options).changed(proposer=choice)


def _document(batch: TicketBatch, results: Results) -> dict[str, Any]:
    export, choice = batch.export, batch.recipe.method.settings.proposer
    return {
        "batch": batch.id,
        "provider": choice.provider,
        "model": choice.model,
        "tickets": len(export.tickets),
        "coded": results.coded,
        "empty": len(export.tickets) - len(export.rows_with_text),
        "flagged": results.flagged,
        "labelled": results.labelled,
        "correct": [*results.right.values()][-1] if results.labelled else None,
        "accuracy": [*results.accuracy.values()][-1] if results.labelled else None,
        "accuracy_by_level": results.accuracy,
        "misses": {kind: len(rows) for kind, rows in results.misses.items()},
        "confusions": [
            {"label": code_text(label), "code": code_text(code), "tickets": len(rows)}
            for label, code, rows in results.confusions[:_CONFUSIONS]
        ],
    }


def _summary(batch: TicketBatch, results: Results, out: Path | None) -> str:
    lines = [
        f"Coded {results.coded:,} of {counted(len(batch.export.tickets), 'ticket')}, "
        f"and flagged {results.flagged:,} as perhaps none of these codes."
    ]
    lines += [
        f"Right down to {level}: {share:.1%} ({results.right[level]:,} of {results.labelled:,})"
        for level, share in results.accuracy.items()
    ]
    lines.append(f"Wrote {out}." if out else "The sessions are in the log. --out writes a table.")
    return "\n".join(lines)
