"""Stepping and steering the open session."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
