"""Commands for a session that a program or an agent records, and for breakpoints."""

from typing import Any

import click
from msgspec.structs import asdict

from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.errors import InputError
from tot_gui.log import sharing
from tot_gui.log.queries import Filter
from tot_gui.session.program_control import Order, tell
from tot_gui.thoughts.limits import MAX_DEPTH
from tot_gui.thoughts.snapshot import Breakpoints


def _order(order: Order, explanation: str) -> click.Command:
    @click.command(order, help=explanation)
    @click.argument("session_id", metavar="ID", type=SESSION_ID)
    @with_console
    def command(console: Console, session_id: int) -> None:
        session = console.session(session_id)
        tell(session, order)
        console.show_session(session.record)

    return command


pause = _order("pause", "Hold a session's program at its next checkpoint.")
continue_ = _order("continue", "Let a session's program run.")
stop = _order("stop", "Ask a session's program to end, at its next checkpoint.")


@click.command("break")
@click.argument("session_id", metavar="ID", type=SESSION_ID)
@click.option("--level", type=click.IntRange(1, MAX_DEPTH), help="On reaching this level.")
@click.option("--score", type=float, help="When a thought scores at least this well.")
@click.option("--failure", is_flag=True, help="When an attempt or a call fails.")
@click.option("--loss", is_flag=True, help="Before the right answer is lost to a cut.")
@with_console
def break_(console: Console, session_id: int, **wanted: Any) -> None:
    """Say when a run or a program is to wait. With no option, clear the breakpoints."""
    session, breakpoints = console.session(session_id), Breakpoints(**wanted)
    session.annotate(breakpoints=breakpoints)
    titles = ", ".join(breakpoints.titles) or "none"
    console.show(asdict(breakpoints), f"Breakpoints of session {session_id}: {titles}.")


@click.command()
@click.argument("session_ids", metavar="ID...", type=SESSION_ID, nargs=-1, required=True)
@click.option("--off", is_flag=True, help="Stop sharing them.")
@with_console
def share(console: Console, session_ids: tuple[int, ...], off: bool) -> None:
    """Let coding agents read these sessions through `tot mcp`.

    With --json it prints `shared` or `unshared`, and `by_agent`.
    """
    log = console.log
    found = {each for (each,) in log.select(["id"], Filter(ids=session_ids))}
    if missing := set(session_ids) - found:
        raise InputError(
            f"There is no session {min(missing)} in {log.path}.", "Nothing was changed."
        )
    by_agent = sharing.set_shared(log.file, found, not off)
    console.show(
        {"unshared" if off else "shared": sorted(found.difference(by_agent)), "by_agent": by_agent},
        sharing.describe_change(len(found), len(by_agent), not off),
    )


@click.command()
@click.option("--share-all", is_flag=True, help="Let the agent read every session in the log.")
@with_console
def mcp(console: Console, share_all: bool) -> None:
    """Serve a coding agent over standard input and output, with the Model Context Protocol.

    The agent reads only the sessions that an agent began, and those that you share.
    """
    from tot_gui.cli.mcp_server import serve  # slow to import, and `tot --help` needs none of it

    serve(console.log, share_all)
