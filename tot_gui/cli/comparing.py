"""`tot compare`: ranks a table of options."""

from pathlib import Path

import click
from msgspec.structs import replace

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.search_options import parse_weights
from tot_gui.files.options import options_problem
from tot_gui.files.tables import read_table
from tot_gui.session.session import Session


@click.command()
@click.argument("path", metavar="TABLE", type=click.Path(path_type=Path))
@click.option("--preset", help="balanced, quality, speed, safety, or a criterion to favour.")
@click.option("--weights", metavar="a=1,b=2", help="Criteria not named keep their weight.")
@click.option("--question", default="", help="What is being decided.")
@click.option("--sheet", help="The sheet of a workbook.")
@with_console
def compare(
    console: Console,
    path: Path,
    preset: str | None,
    weights: str | None,
    question: str,
    sheet: str | None,
) -> None:
    """Rank the options in a table.

    TABLE has a column of names, then a column of scores from 0 to 10 for each criterion.
    """
    table = read_table(path, sheet)
    for note in table.notes:
        console.say(note)
    problem = options_problem(table, question)
    rubric = problem.settings.rubric
    if weights:
        rubric = rubric.with_weights(parse_weights(weights))
    if preset:
        rubric = rubric.preset(preset)
    problem = replace(problem, settings=problem.settings.changed(rubric=rubric))
    console.show_session(Session.create(console.log, problem).record)
