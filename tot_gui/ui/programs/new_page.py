"""The New dialog's page for a search in the user's own code: the example, to read and to start."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QPlainTextEdit

from tot_gui.drawing.typefaces import CODE, make_font
from tot_gui.paths import resource
from tot_gui.ui.shell.hooks import NewPage
from tot_gui.ui.widgets import button, choice, column, label, named, row

_EXAMPLES = {
    "plain_loop": "A plain loop",
    "treequest_search": "TreeQuest",
    "langgraph_search": "LangGraph",
}


class ProgramPage(NewPage):
    def __init__(self, start: Callable[[], object], connect_agent: Callable[[], object]) -> None:
        super().__init__()
        self._start = start
        self._example = choice("Example", _EXAMPLES)
        self._code = named(QPlainTextEdit(readOnly=True), "The example's code")
        self._code.setFont(make_font(CODE))
        self._code.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._code.setTabChangesFocus(True)
        copy = button("Copy", lambda: QApplication.clipboard().setText(self._code.toPlainText()))
        agent = button("Connect a coding agent…", connect_agent, "link")
        note = label("Start runs the plain loop in a process of its own, for you to step.", "dim")
        self.setLayout(column(row(self._example, copy, None, agent), (self._code, 1), note))
        self._example.currentIndexChanged.connect(self._show)
        self._show()

    def problem(self) -> None:
        self._start()

    def _show(self) -> None:
        path = resource("examples", "programs", f"{self._example.currentData()}.py")
        self._code.setPlainText(path.read_text("utf-8"))
