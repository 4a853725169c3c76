"""Commands that start a search."""

from typing import Any

import click
from msgspec.structs import replace

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.search_options import search_options, with_options
from tot_gui.cli.steering import run_and_show
from tot_gui.session.session import Session
from tot_gui.tasks.demo.task import demo_problem


@click.command()
@click.option("--ticket", type=int, required=True, help="A demo ticket, from 5001 to 5048.")
@click.option("--steps", type=click.IntRange(0), help="Stop after this many steps.")
@search_options
@with_console
def run(console: Console, ticket: int, steps: int | None, **options: Any) -> None:
    """Search to the end, or for --steps."""
    problem = demo_problem(ticket)
    problem = replace(problem, settings=with_options(problem.settings, options))
    run_and_show(console, Session.create(console.log, problem), steps)
