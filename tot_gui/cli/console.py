"""What every command shares: `--log`, `--json`, progress and printing a session."""

import functools
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import msgspec

from tot_gui.diagnostics import start_printing
from tot_gui.errors import LogError
from tot_gui.files.document import session_document
from tot_gui.files.text_tree import text_tree
from tot_gui.log import deleting
from tot_gui.log.store import Log
from tot_gui.paths import default_log
from tot_gui.results import answer_in_full
from tot_gui.search.caveats import caveats
from tot_gui.search.doubts import list_doubts
from tot_gui.session import stale_verdicts
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.wording import usage_facts

SESSION_ID = click.IntRange(1, 2**63 - 1)


class Console:
    def __init__(self, log_path: Path, as_json: bool) -> None:
        self.as_json = as_json
        self.control = Control(self._show_progress)
        self._log_path = log_path

    @cached_property
    def log(self) -> Log:
        log = click.get_current_context().with_resource(Log(self._log_path))
        stale_verdicts.refresh(log, self.control)
        if deleting.was_interrupted(log.file):
            with suppress(LogError):  # the command itself may still work
                deleting.finish(log.file, self.control)
        return log

    def session(self, session_id: int) -> Session:
        return Session.open(self.log, session_id)

    def show(self, document: object, text: str) -> None:
        """Print the result: `document` under `--json`, else `text`."""
        self._rewrite_status_line("")
        click.echo(msgspec.json.format(msgspec.json.encode(document)) if self.as_json else text)

    def show_session(self, record: Snapshot) -> None:
        if self.as_json:
            self.show(session_document(record), "")
        else:
            self.show(None, f"{text_tree(record)}\n\n{_closing_lines(record)}")

    def say(self, message: str) -> None:
        """A remark beside the result, on standard error."""
        self._rewrite_status_line("")
        click.echo(message, err=True)

    def _show_progress(self, progress: Progress) -> None:
        self._rewrite_status_line(progress.message)

    def _rewrite_status_line(self, text: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{text}", err=True, nl=False)


def with_console(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--log`, `--json` and `--verbose`, and a `Console` as its first argument."""

    @click.option("--log", type=click.Path(path_type=Path), help="The SQLite log, or TOT_LOG.")
    @click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
    @click.option("--verbose", is_flag=True, help="Print diagnostic lines on standard error.")
    @functools.wraps(function)
    def command(log: Path | None, as_json: bool, verbose: bool, **arguments: Any) -> None:
        if verbose:
            start_printing()
        before_command = click.get_current_context().find_root().params
        log = log or before_command.get("log") or default_log()
        function(Console(log, as_json or before_command.get("as_json", False)), **arguments)

    return command


def _closing_lines(record: Snapshot) -> str:
    facts = [f"Session {record.id}", record.status_in_full, *usage_facts(record.usage)]
    if record.graph.settings.is_simulated:
        facts.append("simulated")
    lines = [" · ".join(facts)]
    if record.program and record.program.error:
        lines.append(record.program.error)
    if record.hit:
        lines.append(f"At a breakpoint. {record.hit.sentence}")
    if (answer := answer_in_full(record)) is not None:
        lines.append(f"{'Answer' if record.status == 'finished' else 'Ahead'}: {answer}")
    if doubt := caveats(record.graph, record.winner):
        lines.append(doubt)
    if record.status == "finished" and not record.diagnosis:
        lines += list_doubts(record.graph)
    if record.diagnosis:
        lines.append(record.diagnosis.in_full)
    return "\n".join(lines)
