"""Importing, exporting as text, and the diagnosis."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
