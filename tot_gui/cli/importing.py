"""`tot import`."""

import time
from pathlib import Path

import click

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.listing import show_summaries
from tot_gui.log.summaries import summarise
from tot_gui.session.importing import account_of, import_trace


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@with_console
def import_(console: Console, file: Path) -> None:
    """Read another program's trace, or an exported session.

    The format is told from the content: Tree of Thoughts logs, graph-of-thoughts output, LLM
    Reasoners tree logs, GraphML, a session document, or a plain list of thoughts.
    """
    records = import_trace(console.log, file, console.control)
    show_summaries(console, [summarise(record, time.time()) for record in records])
    if not console.as_json:
        console.say(account_of(records))
