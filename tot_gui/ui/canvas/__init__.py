"""The canvas, its outline and what is only about viewing."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
