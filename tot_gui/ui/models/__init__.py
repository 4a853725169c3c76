"""Choosing and setting up providers, and budgets."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
