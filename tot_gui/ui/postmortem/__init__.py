"""The post-mortem of a run, or of any sessions. `ui.log.links.show_postmortem` opens it."""

from PySide6.QtWidgets import QWidget

from tot_gui.ui.log.links import POSTMORTEM_PAGE
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    def make() -> QWidget:
        from tot_gui.ui.postmortem.page import PostmortemPage

        return PostmortemPage(window)

    def add() -> None:
        tip = "See where a run of searches lost its answers, and what to change"
        window.add_page(
            POSTMORTEM_PAGE, "Post-mortem", "stethoscope", make, "Ctrl+4", tip, on_demand=True
        )

    window.built.connect(add)  # after the Log, so that its button moves no other
