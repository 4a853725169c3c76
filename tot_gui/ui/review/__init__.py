"""The log browser, replay, comparing and the dashboard."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
