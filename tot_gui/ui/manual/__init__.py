"""The manual, read from the installed files in a window of its own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    window.commands.add(
        Action(
            "manual",
            "Manual",
            "Help",
            -1,
            lambda: show_manual(window),
            ("F1",),
            "book-open-variant",
            anywhere=True,
        )
    )


def show_manual(window: Window, page: str = "", anchor: str = "") -> None:
    """Open `page`, a path below docs/, at a heading's anchor. Without one, where it was left."""
    from tot_gui.ui.manual.viewer import ManualViewer

    made = (each for each in QApplication.topLevelWidgets() if isinstance(each, ManualViewer))
    viewer = next(made, None) or ManualViewer(window)
    viewer.setWindowState(viewer.windowState() & ~Qt.WindowState.WindowMinimized)
    viewer.show()
    viewer.raise_()
    viewer.activateWindow()
    if page or not viewer.browser.page_name:
        viewer.open_page(page, anchor)
