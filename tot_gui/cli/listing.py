"""Commands about the log as a whole."""

from collections.abc import Sequence

import click

from tot_gui.cli.console import Console, with_console
from tot_gui.files.document import summary_document
from tot_gui.log.summaries import Summary
from tot_gui.thoughts.text import shorten


@click.command()
@click.option("--search", default="", help="Only sessions that mention this.")
@with_console
def sessions(console: Console, search: str) -> None:
    """List the log, newest first."""
    show_summaries(console, console.log.sessions(search))


def show_summaries(console: Console, summaries: Sequence[Summary]) -> None:
    lines = [
        f"{each.id:>5}  {each.status:<8}  {each.thoughts:>5} thoughts  {shorten(each.title, 60)}"
        for each in summaries
    ]
    console.show([summary_document(each) for each in summaries], "\n".join(lines) or "No sessions.")
