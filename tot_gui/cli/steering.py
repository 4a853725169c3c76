"""Commands that move or show one stored session."""

from typing import Any

import click

from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.cli.search_options import parse_weights, search_options, with_options
from tot_gui.errors import BudgetError, InputError
from tot_gui.registry import task_for
from tot_gui.search.backtracking import after_backtrack
from tot_gui.session.forecast import average_thinking, forecast, forecast_words
from tot_gui.session.program_control import step_and_wait
from tot_gui.session.session import Session
from tot_gui.tasks.problem.warnings import about_scores, about_siblings
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.winner import tip

_session_id = click.argument("session_id", metavar="ID", type=SESSION_ID)
_thoughts = click.argument("thoughts", metavar="THOUGHT...", nargs=-1, required=True)


def _ids(session: Session, names: tuple[str, ...]) -> list[str]:
    return [session.graph.named(name).id for name in names]


def run_with_remarks(console: Console, session: Session, steps: int | None) -> None:
    """Reaching the budget is no failure: the session waits, and is shown as it stands."""
    has_said = False

    def revise_estimate(snapshot: Snapshot) -> None:
        nonlocal has_said
        if (
            not has_said
            and (thinking := average_thinking(snapshot))
            and (ahead := forecast(snapshot))
        ):
            has_said = True
            thinks = f"The model thinks for about {thinking:,} tokens a call"
            console.say(f"{thinks}. Still to go: {forecast_words(ahead)}.")

    try:
        session.run(console.control, steps, revise_estimate)
    except BudgetError as pause:
        console.say(str(pause))
    for warning in filter(None, [about_scores(session.graph), *about_siblings(session.graph)]):
        console.say(f"Warning: {warning}")
    for fault in dict.fromkeys(thought.fault for thought in session.graph if thought.fault):
        console.say(f"A call failed. {fault}")


@click.command()
@_session_id
@click.option("--steps", type=click.IntRange(0), default=1, help="How many steps to take.")
@search_options
@with_console
def step(console: Console, session_id: int, steps: int, **options: Any) -> None:
    """Take one more step, perhaps with other settings.

    A program that records the session runs to its next checkpoint or its end.

    --provider, --model or --base-url sends every call to that model. To keep a separate scorer,
    give --scorer-model again.
    """
    session = console.session(session_id)
    session.configure(with_options(session.graph.settings, options))
    if session.record.live_program:
        for _ in range(steps):
            step_and_wait(session, console.control)
            if not session.record.live_program:
                break
        console.show_session(session.record)
        return
    if session.record.status in ("finished", "stuck"):
        console.say(f"Session {session_id} is {session.record.status}. Backtrack to go on.")
    run_with_remarks(console, session, steps)
    console.show_session(session.record)


@click.command()
@_session_id
@with_console
def undo(console: Console, session_id: int) -> None:
    """Go back one gesture."""
    session = console.session(session_id)
    session.undo()
    console.show_session(session.record)


@click.command()
@_session_id
@with_console
def redo(console: Console, session_id: int) -> None:
    """Go forward one gesture."""
    session = console.session(session_id)
    session.redo()
    console.show_session(session.record)


@click.command()
@_session_id
@click.argument("thought", required=False)
@click.option("--why", default="", help="The reason, which later prompts carry.")
@with_console
def backtrack(console: Console, session_id: int, thought: str | None, why: str) -> None:
    """Give up on a thought and open the best alternative.

    THOUGHT is an id, a label or a text. The default is the tip of the best path.
    """
    session = console.session(session_id)
    given_up = session.backtrack(thought and session.graph.named(thought).id, why)
    console.say(after_backtrack(session.graph, given_up))
    console.show_session(session.record)


@click.command()
@_session_id
@_thoughts
@with_console
def prune(console: Console, session_id: int, thoughts: tuple[str, ...]) -> None:
    """Cut thoughts by hand. Each is given by its id, label or text."""
    session = console.session(session_id)
    session.prune(_ids(session, thoughts))
    console.show_session(session.record)


@click.command()
@_session_id
@_thoughts
@with_console
def revive(console: Console, session_id: int, thoughts: tuple[str, ...]) -> None:
    """Bring thoughts back. Each is given by its id, label or text."""
    session = console.session(session_id)
    session.revive(_ids(session, thoughts))
    console.show_session(session.record)


@click.command()
@_session_id
@click.argument("thought", required=False)
@click.option("--off", is_flag=True, help="Take the choice back, and let the scores decide.")
@with_console
def confirm(console: Console, session_id: int, thought: str | None, off: bool) -> None:
    """Choose the winner, by default the one that is ahead. It stands until you take it back.

    THOUGHT is an id, a label or a text. For a ticket it may be a whole code, and later tickets
    learn from it.
    """
    session = console.session(session_id)
    if off and thought:
        raise InputError("--off takes no thought.")
    if off:
        session.choose(None)
    elif not (thought or session.record.winner):
        raise InputError("This session has no winner yet.", "Name the thought to choose.")
    elif task_for(settings := session.graph.settings).is_ticket and settings.inputs:
        from tot_gui.tickets.batches.verdicts import confirm_named  # slow to import

        confirm_named(session, thought)
    else:
        session.choose(session.graph.named(thought).id if thought else tip(session.graph).id)
    console.show_session(session.record)


@click.command()
@_session_id
@click.argument("changes", metavar="a=1,b=2")
@with_console
def weights(console: Console, session_id: int, changes: str) -> None:
    """Change weights and decide the cuts again.

    Criteria that are not named keep their weight.
    """
    session = console.session(session_id)
    session.set_weights(parse_weights(changes))
    console.show_session(session.record)


@click.command()
@click.argument("session_id", metavar="[ID]", type=SESSION_ID, required=False)
@with_console
def branches(console: Console, session_id: int | None) -> None:
    """Print a session's tree, by default the latest."""
    if session_id is None:
        latest = console.log.sessions(limit=1)
        if not latest:
            raise InputError("The log has no sessions yet.", "Try: tot run --ticket 5003")
        session_id = latest[0].id
    console.show_session(console.session(session_id).record)
