"""The `tot` group. Each command is imported when it is asked for."""

import io
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

import click

from tot_gui import __version__
from tot_gui.diagnostics import describe_error, keep_recent_lines, logger, start_printing
from tot_gui.errors import TotError
from tot_gui.headless import explain_missing_packages
from tot_gui.plugins import load_plugins

_COMMANDS = {
    "run": "searching:run",
    "decide": "deciding:decide",
    "compare": "comparing:compare",
    "step": "steering:step",
    "pause": "programs:pause",
    "continue": "programs:continue_",
    "stop": "programs:stop",
    "break": "programs:break_",
    "undo": "steering:undo",
    "redo": "steering:redo",
    "backtrack": "steering:backtrack",
    "prune": "steering:prune",
    "revive": "steering:revive",
    "weights": "steering:weights",
    "branches": "steering:branches",
    "sessions": "listing:sessions",
    "score": "scoring:score",
    "rescore": "scoring:rescore",
    "postmortem": "postmortem:postmortem",
    "runs": "listing:runs",
    "fork": "listing:fork",
    "delete": "keeping:delete",
    "backup": "keeping:backup",
    "restore": "keeping:restore",
    "recover": "keeping:recover",
    "import": "importing:import_",
    "export": "exporting:export",
    "triage": "triage:triage",
    "confirm": "steering:confirm",
    "desks": "desks:desks",
    "bench": "bench:bench",
    "share": "programs:share",
    "mcp": "programs:mcp",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return cast(click.Command, resolve_name(f"tot_gui.cli.{_COMMANDS[cmd_name]}"))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with explain_missing_packages():
                return super().invoke(ctx)
        except TotError as error:
            logger.debug("The command failed: %s", describe_error(error))
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)


@click.group(cls=_Commands)
@click.version_option(__version__)
@click.option("--log", type=click.Path(path_type=Path), help="The SQLite log, as in each command.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON, as in each command.")
@click.option("--verbose", is_flag=True, help="Print diagnostic lines, as in each command.")
def tot(verbose: bool, **_: object) -> None:
    """Step, steer and review Tree of Thoughts searches without a window.

    It works on the same log as the window. With --json, standard output holds only JSON, and a
    command that acts on one session prints its document. Progress and errors go to standard error.

    The exit status is 0 when done, also with no answer, 1 when the work failed, 2 for bad input,
    and 3 when a result misses a bar that you set.

    TOT_HOME moves the data folder, TOT_LOG names the log, and TOT_PLUGINS lists plug-in files.
    """
    if verbose:
        start_printing()
    command = click.get_current_context().invoked_subcommand
    logger.debug("Started tot %s", command)
    if command == "mcp":
        return  # an agent's server reads no file but the log
    for plugin in load_plugins():
        if plugin.fault:
            click.echo(f"Warning: {plugin.complaint}", err=True)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    keep_recent_lines()
    try:
        tot(windows_expand_args=False)  # or %KEY% in a problem would put a key into a prompt
    except Exception as error:
        logger.debug("The command failed: %s", describe_error(error))
        click.echo(f"Unexpected error: {type(error).__name__}: {error}", err=True)
        sys.exit(1)
