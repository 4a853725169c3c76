"""The user's own tickets: one at a time, or a whole export."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
