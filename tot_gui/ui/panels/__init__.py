"""The inspector, the weights and the lists beside the canvas."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
