"""Asks before sessions are deleted, and offers each other copy of them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox

from tot_gui.experiments.deleting import OtherCopy, delete_with, find_other_copies
from tot_gui.log import programs
from tot_gui.log.deleting import warning_about_programs
from tot_gui.log.summaries import Summary
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import counted, shorten
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.log.editing import newest_session
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label, plain_tip

_CONSEQUENCE = (
    "Thoughts, notes, prompts and cached replies are wiped from the log and its automatic backups, "
    "and Undo cannot bring them back. Files that you exported or backed up yourself stay."
)
_AS_EXAMPLES = " A ticket that was an example for other sessions goes with the last of those."


class DeleteDialog(Dialog):
    def __init__(self, window: Window, sessions: Sequence[Summary]) -> None:
        super().__init__(window, "Delete for good", "Delete")
        self._window, self._session_ids = window, {each.id for each in sessions}
        self._offers: dict[QCheckBox, OtherCopy] = {}
        what = counted(len(sessions), "session")
        if len(sessions) == 1:
            what = f"“{shorten(sessions[0].title, 80)}”"
        has_tickets = any(each.task == "ticket" for each in sessions)
        self.body.addWidget(label(f"Delete {what} for good?", "heading", wrap=True))
        self.body.addWidget(label(_CONSEQUENCE + _AS_EXAMPLES * has_tickets, "dim", wrap=True))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setFocus()  # Enter is safe
        self.setMinimumWidth(500)
        self.resize(500, 100)  # it grows to fit its text
        self.ok.setEnabled(False)
        log, ids = window.workspace.log, self._session_ids
        window.jobs.start(
            lambda _: (programs.alive(log.file, ids), find_other_copies(log, ids)),
            lambda found: self._offer(*found),
            failed=self._go_on_without_offers,
            owner=self,
        )

    def submit(self) -> None:
        window, workspace, ids = self._window, self._window.workspace, self._session_ids
        others = [copy for box, copy in self._offers.items() if box.isChecked()]
        done, failed = self.outcomes()
        wait, remarks = workspace.halt(ids), list[str]()

        def delete(control: Control) -> None:
            wait()
            remarks.append(delete_with(workspace.log, ids, others, control))

        def delete_and_move_on(control: Control) -> Session | None:
            delete(control)
            return newest_session(workspace.log)

        def finish(_: object = None) -> None:
            if others:
                workspace.log_replaced.emit()
            workspace.log_changed.emit()
            done(None)
            if remarks[0]:
                window.banner.say(f"Deleted. {remarks[0]}", "warning")

        if workspace.record and workspace.record.id in ids:
            workspace.switch(delete_and_move_on, finish, failed)
        else:
            workspace.jobs.start(delete, finish, failed=failed)

    def _offer(self, recorded: list[int], others: list[OtherCopy]) -> None:
        if recorded:
            self.body.addWidget(label(warning_about_programs(recorded), "warning", wrap=True))
        if others:
            self.body.addWidget(label("Also delete these other copies:"))
        for copy in others:
            box = QCheckBox(shorten(copy.description, 80).replace("&", "&&"))
            box.setToolTip(plain_tip(copy.description))
            self._offers[box] = copy
            self.body.addWidget(box)
        self.ok.setEnabled(True)

    def _go_on_without_offers(self, error: Exception) -> None:
        self.show_error(error)
        self.ok.setEnabled(True)
