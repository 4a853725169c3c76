"""The configuration that connects a coding agent to this log."""

import json
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QPlainTextEdit

from tot_gui.drawing.typefaces import CODE, make_font
from tot_gui.shell_words import quote_word
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import choice, label, named, restyle, row

_FORMS = {"json": "JSON, as most agents take it", "toml": "TOML", "command": "The bare command"}
_READS_SHARED = (
    "With this, the agent can read only the sessions that an agent began, and those that you "
    "share: choose “Share with agents” in the Search menu or in the Log."
)
_READS_ALL = (
    "With this, the agent can read every session in this log, customers' tickets included, and "
    "may send them to its model's service."
)


def server_command(log: Path, share_all: bool) -> list[str]:
    """With whole paths, as an agent starts it with a PATH and a folder of its own.

    `-P` keeps that folder off the import path.
    """
    program = Path(sys.executable)
    is_built = getattr(sys, "frozen", False)
    tot = [str(program.with_stem("tot"))] if is_built else [str(program), "-P", "-m", "tot_gui.cli"]
    return [*tot, "mcp", "--log", str(log.absolute()), *["--share-all"] * share_all]


class AgentDialog(Dialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "Connect a coding agent", "Copy")
        self._window = window
        self._share_all = QCheckBox("Share every session (--share-all)")
        self._reach = label(wrap=True)
        self._form = choice("Form", _FORMS)
        self._text = named(QPlainTextEdit(readOnly=True), "Configuration")
        self._text.setFont(make_font(CODE))
        self._text.setTabChangesFocus(True)
        purpose = (
            "An agent that speaks MCP proposes and scores the thoughts, the rules here cut them, "
            "and you steer. It needs no API key, and opens no port."
        )
        steps = (
            "Add this to the agent's MCP servers. Then ask it, for example: “Use tot-gui to weigh "
            "the ways to fix this bug.”"
        )
        self.body.addWidget(label("Let your coding agent be the model", "heading"))
        self.body.addWidget(label(purpose, "dim", wrap=True))
        self.body.addLayout(row(self._form, None, self._share_all))
        self.body.addWidget(self._text, 1)
        self.body.addWidget(label(steps, "dim", wrap=True))
        self.body.addWidget(self._reach)
        self._share_all.toggled.connect(self._show)
        self._form.currentIndexChanged.connect(self._show)
        self._show()
        self.resize(640, 550)

    def submit(self) -> None:
        QApplication.clipboard().setText(self._text.toPlainText())
        self._window.banner.say(
            "Copied. When the agent starts a search, it is offered here.", "good"
        )
        self.accept()

    def _show(self) -> None:
        share_all = self._share_all.isChecked()
        self._reach.setText(_READS_ALL if share_all else _READS_SHARED)
        restyle(self._reach, "role", "warning" if share_all else "")
        command = server_command(self._window.workspace.log.path, share_all)
        program, *words = command
        server = {"command": program, "args": words}
        toml = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items())
        forms = {
            "json": json.dumps({"mcpServers": {"tot-gui": server}}, indent=2, ensure_ascii=False),
            "toml": "\n".join(["[mcp_servers.tot-gui]", *toml]),
            "command": " ".join(map(quote_word, command)),
        }
        self._text.setPlainText(forms[self._form.currentData()])
