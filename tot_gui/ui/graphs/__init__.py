"""Graph operations by hand, and starting a checkable task."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
