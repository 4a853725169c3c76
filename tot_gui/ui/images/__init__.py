"""Exporting and copying the graph as an image."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
