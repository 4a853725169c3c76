"""Importing, and how a search ended."""

from tot_gui.ui.shell.window import Window
from tot_gui.ui.traces.diagnosing import add_diagnosis_actions
from tot_gui.ui.traces.importing import add_import_actions
from tot_gui.ui.traces.result_strip import ResultStrip


def install(window: Window) -> None:
    add_import_actions(window)
    add_diagnosis_actions(window)
    window.search_page.above_canvas.addWidget(ResultStrip(window))
