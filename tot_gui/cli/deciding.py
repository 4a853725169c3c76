"""`tot decide`, and the start of any open problem from the command line."""

from typing import Any

import click
from msgspec.structs import replace

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.search_options import search_options, with_options
from tot_gui.cli.steering import run_with_remarks
from tot_gui.files.document import session_document
from tot_gui.files.exports import plan_report
from tot_gui.session.forecast import forecast, forecast_words
from tot_gui.session.session import Session
from tot_gui.session.similar import similar_sessions
from tot_gui.tasks.problem.starting import open_problem, ready
from tot_gui.tasks.problem.warnings import about_settings
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.text import shorten


def problem_from_options(
    console: Console, text: str, template: str | None, constraint: str, options: dict[str, Any]
) -> Problem:
    """An open problem that has a model. Warnings about its settings go to standard error."""
    problem = open_problem(text, template, constraint)
    problem = ready(replace(problem, settings=with_options(problem.settings, options)))
    for warning in about_settings(problem.settings):
        console.say(f"Warning: {warning}")
    return problem


def announce(console: Console, session: Session) -> None:
    """Before the first call: what the search should cost, and past problems like this one."""
    if session.graph.settings.is_simulated:
        return
    if usage := forecast(session.record):
        console.say(f"Expect {forecast_words(usage)}.")
    for summary, why in similar_sessions(console.log, session.record):
        console.say(f"Session {summary.id} is similar ({why}): {shorten(summary.problem, 80)}")


@click.command()
@click.argument("text", metavar="PROBLEM")
@click.option("--template", help="A name or a TOML file, in place of decision.")
@click.option("--constraint", default="", help="What any answer must respect.")
@click.option("--steps", type=click.IntRange(0), help="Stop after this many steps.")
@search_options
@with_console
def decide(
    console: Console,
    text: str,
    template: str | None,
    constraint: str,
    steps: int | None,
    **options: Any,
) -> None:
    """Search with the decision template, and print the plan."""
    problem = problem_from_options(console, text, template, constraint, options)
    session = Session.create(console.log, problem)
    announce(console, session)
    run_with_remarks(console, session, steps)
    record = session.record
    console.show(session_document(record), plan_report(record).rstrip())
