"""New, Open and the first start."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
