"""Commands that list and fork sessions."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import click

from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.cli.filter_options import filter_of, filter_options
from tot_gui.files.document import summary_document
from tot_gui.files.text_tree import printable
from tot_gui.log.summaries import Summary
from tot_gui.session import fork as forking
from tot_gui.thoughts.text import shorten


@click.command()
@filter_options
@click.option("--limit", type=click.IntRange(1, 2**62), help="Only the newest so many.")
@with_console
def sessions(console: Console, limit: int | None, **filters: Any) -> None:
    """List the log, newest first.

    With --json each has `id`, `title`, `problem`, `status`, `program`, `answer`, `diagnosis`, and
    the counts `thoughts` and `pruned`.
    """
    show_summaries(console, console.log.sessions(filter_of(console.log, **filters), limit))


@click.command()
@filter_options
@with_console
def runs(console: Console, **filters: Any) -> None:
    """List imports, batches, experiments and named sets of recordings, newest first.

    With --json each has `id`, `name`, `kind`, `sessions`, `results`, `tokens` and `cost`.
    """
    found = console.log.runs(filter_of(console.log, **filters))
    lines = [
        f"{each.id:>5}  {datetime.fromtimestamp(each.created_at):%Y-%m-%d %H:%M}  {each.kind:<10}"
        f"  {each.sessions:>6} sessions  {printable(shorten(each.title, 50))}"
        for each in found
    ]
    fields = ("id", "kind", "sessions", "results", "tokens", "cost")
    documents = [{"name": run.title} | {f: getattr(run, f) for f in fields} for run in found]
    console.show(documents, "\n".join(lines) or "No runs.")


@click.command()
@click.argument("session_id", metavar="ID", type=SESSION_ID)
@click.option("--at", "seq", type=int, help="The event to start from. The default is now.")
@with_console
def fork(console: Console, session_id: int, seq: int | None) -> None:
    """Copy a session, as it was at any moment, into a new one."""
    console.show_session(forking.fork(console.log, console.log.load(session_id), seq).record)


def show_summaries(console: Console, summaries: Sequence[Summary]) -> None:
    lines = [
        f"{each.id:>5}  {datetime.fromtimestamp(each.created_at):%Y-%m-%d %H:%M}"
        f"  {each.state:<8}  {(each.diagnosis or '').replace('_', ' '):<15}"
        f"  {each.thoughts:>5} thoughts  {shorten(each.title, 50)}"
        for each in summaries
    ]
    console.show([summary_document(each) for each in summaries], "\n".join(lines) or "No sessions.")
