"""The canvas, its outline and what is only about viewing."""

from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    window.search_page.set_canvas(Canvas(window))
