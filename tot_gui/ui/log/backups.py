"""Backing up the log and restoring it, from the File menu."""

import time
from pathlib import Path

from tot_gui.log.restoring import restore
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.log.editing import newest_session
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label

LOG_FILES = "Logs (*.db);;All files (*)"


def actions(window: Window) -> list[Action]:
    def ask_where() -> None:
        name = f"tot-backup-{time.strftime('%Y-%m-%d')}.db"
        ask_for_file(window, "Back up the log", LOG_FILES, back_up, name)

    def back_up(target: Path) -> None:
        window.jobs.start(
            lambda _: window.workspace.log.file.back_up(target),
            lambda _: window.banner.say(f"The whole log is backed up in {target}.", "good"),
        )

    def ask_which() -> None:
        ask_for_file(window, "Restore", LOG_FILES, lambda path: _RestoreDialog(window, path).open())

    return [
        Action(
            "log.back_up",
            "Back up the log…",
            "File",
            700,
            ask_where,
            icon="database-export-outline",
            anywhere=True,
        ),
        Action(
            "log.restore",
            "Restore a backup…",
            "File",
            701,
            ask_which,
            icon="backup-restore",
            anywhere=True,
        ),
    ]


def write_anew(window: Window) -> None:
    log = window.workspace.log
    window.jobs.start(
        lambda _: log.file.write_anew(),
        lambda _: window.banner.say(
            f"Every session is in {log.path} again. You can go on.", "good"
        ),
    )


class _RestoreDialog(Dialog):
    def __init__(self, window: Window, backup: Path) -> None:
        super().__init__(window, "Restore a backup", "Restore")
        self._window, self._backup = window, backup
        advice = "What the log holds now is first copied to a file beside it, so nothing is lost."
        self.body.addWidget(label(f"Replace the log by {backup.name}?", "heading", wrap=True))
        self.body.addWidget(label(advice, "dim", wrap=True))
        self.resize(460, 130)

    def submit(self) -> None:
        window, backup, log = self._window, self._backup, self._window.workspace.log
        done, failed = self.outcomes()
        kept: list[Path] = []
        wait = window.workspace.halt()

        def work(_: Control) -> Session | None:
            wait()
            kept.append(restore(log.file, backup))
            return newest_session(log)

        def finish() -> None:
            done(None)
            window.workspace.log_changed.emit()
            window.banner.say(f"Restored {backup.name}. The log as it was is {kept[0]}.", "good")

        window.workspace.switch(work, finish, failed)
