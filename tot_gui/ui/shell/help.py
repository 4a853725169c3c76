"""The shortcut sheet and the About box."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QVBoxLayout

from tot_gui import __version__
from tot_gui.paths import data_folder
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, label, row


def show_shortcuts(window: Window) -> None:
    groups = {name: [*lines] for name, lines in window.hooks.gestures.items()}
    for action, made in window.commands:
        if keys := made.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            groups.setdefault(action.menu, []).append((action.title.rstrip("…"), keys))
    layout = (("Search", "Thought"), (*window.hooks.gestures, "File", "Edit", "Help"), ("View",))
    columns = (column(*(_group(name, groups[name]) for name in names), None) for names in layout)
    dialog = _notice(window, "Keyboard shortcuts")
    dialog.body.addLayout(row(*columns, spacing=36))
    dialog.open()


def show_about(window: Window) -> None:
    dialog = _notice(window, "About tot-gui")
    dialog.body.addWidget(label(f"tot-gui {__version__}", "title"))
    dialog.body.addWidget(label("A debugger for Tree of Thoughts and Graph of Thoughts searches."))
    places = f"Log: {window.workspace.log.path}\nSettings, templates and plug-ins: {data_folder()}"
    dialog.body.addWidget(label(places, "dim", wrap=True))
    dialog.open()


def _notice(window: Window, title: str) -> Dialog:
    dialog = Dialog(window, title, "Close")
    dialog.buttons.button(QDialogButtonBox.StandardButton.Cancel).hide()
    return dialog


def _group(name: str, shortcuts: list[tuple[str, str]]) -> QVBoxLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(3)
    grid.setHorizontalSpacing(18)
    grid.setColumnMinimumWidth(0, 190)
    grid.setColumnStretch(1, 1)
    for line, (title, keys) in enumerate(shortcuts):
        grid.addWidget(label(title), line, 0)
        grid.addWidget(label(keys, "dim"), line, 1)
    return column(label(name.upper(), "caption"), grid, spacing=4)
