"""The theme, the command palette, help and the remembered layout."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
