"""Starting an open problem, and editing its template."""

from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    pass
