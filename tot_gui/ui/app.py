"""`tot-gui`: starts the window."""

import sys

from PySide6.QtWidgets import QApplication

from tot_gui.log.store import Log
from tot_gui.paths import default_log
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.ui.features import build_window


def main() -> None:
    app = QApplication(sys.argv)
    with Log(default_log()) as log:
        window = build_window(log)
        window.resize(1600, 900)
        window.show()
        window.workspace.create(demo_problem(5003))
        app.exec()
