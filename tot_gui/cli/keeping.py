"""Commands that delete from the log, back it up and bring it back."""

from pathlib import Path

import click

from tot_gui.cli.console import SESSION_ID, Console, with_console
from tot_gui.errors import InputError
from tot_gui.experiments.deleting import delete_with, find_other_copies
from tot_gui.files.text_tree import printable
from tot_gui.log import backups, programs, recovery, restoring
from tot_gui.log.database import LogFile
from tot_gui.log.deleting import warning_about_programs
from tot_gui.log.faults import DamagedLogError
from tot_gui.log.queries import Filter
from tot_gui.thoughts.text import counted

_FILE = click.Path(dir_okay=False, path_type=Path)
_yes = click.option("--yes", is_flag=True, help="Do not ask first.")


@click.command()
@click.argument("session_ids", metavar="ID...", type=SESSION_ID, nargs=-1, required=True)
@_yes
@click.option("--copies", is_flag=True, help="Also delete the other copies that it lists.")
@with_console
def delete(console: Console, session_ids: tuple[int, ...], yes: bool, copies: bool) -> None:
    """Delete sessions for good, with their calls and cached replies.

    With --json it prints `deleted`.
    """
    found = sorted(each for (each,) in console.log.select(["id"], Filter(ids=session_ids)))
    if missing := set(session_ids).difference(found):
        raise InputError(
            f"There is no session {min(missing)} in {console.log.path}.", "Nothing was deleted."
        )
    if warning := warning_about_programs(programs.alive(console.log.file, found)):
        console.say(warning)
    if not yes:
        click.confirm(f"Delete {counted(len(found), 'session')} for good?", abort=True, err=True)
    agreed = []
    for each in find_other_copies(console.log, found):
        what = printable(each.description)
        if copies or (not yes and click.confirm(f"Also delete {what}?", err=True)):
            console.say(f"Also deleting {what}.")
            agreed.append(each)
        elif yes:
            console.say(f"Keeping {what}. With --copies, they go too.")
    if remark := delete_with(console.log, found, agreed, console.control):
        console.say(remark)
    console.show({"deleted": found}, f"Deleted {counted(len(found), 'session')}.")


@click.command()
@click.argument("file", type=_FILE)
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@with_console
def backup(console: Console, file: Path, force: bool) -> None:
    """Write sessions, desks, reviews and templates to one file, even while the log is in use.

    With --json it prints `backup`, the file.
    """
    backups.back_up(console.log.file, file, console.control, replace=force)
    console.show({"backup": str(file)}, f"Backed up the log and your templates to {file}.")


@click.command()
@click.argument("file", type=_FILE)
@_yes
@with_console
def restore(console: Console, file: Path, yes: bool) -> None:
    """Replace the log by a backup. What it held is kept in a file beside it.

    With --json it prints `kept`, that file.
    """
    if not yes:
        click.confirm(f"Replace the log by {file}?", abort=True, err=True)
    kept, remarks = restoring.restore(_open_or_damaged(console), file)
    for remark in remarks:
        console.say(remark)
    console.show({"kept": str(kept)}, f"Restored {file}. The log as it was is now {kept}.")


@click.command()
@_yes
@with_console
def recover(console: Console, yes: bool) -> None:
    """Rebuild a damaged log from all that it and its newest automatic backup still hold.

    With --json it prints `kept`, the damaged file; `current`, a count of sessions; and the ids of
    those that are `older` or `lost`.
    """
    if not yes:
        click.confirm("Rebuild the log? The file is kept beside it.", abort=True, err=True)
    found = recovery.recover(_open_or_damaged(console), console.control)
    console.show(found._asdict() | {"kept": str(found.kept)}, found.summary)


def _open_or_damaged(console: Console) -> LogFile | Path:
    try:
        return console.log.file
    except DamagedLogError as error:
        return error.path
