"""The theme, the command palette, help and the remembered layout."""

from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.appearance import Appearance
from tot_gui.ui.shell.command_palette import CommandPalette
from tot_gui.ui.shell.help import show_about, show_shortcuts
from tot_gui.ui.shell.key_guard import KeyGuard
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    Appearance(window)
    KeyGuard(window)
    window.commands.add(
        Action(
            "help.palette",
            "Command palette…",
            "Help",
            0,
            lambda: CommandPalette(window).open(),
            ("Ctrl+K",),
            "console-line",
            anywhere=True,
        ),
        Action(
            "help.shortcuts",
            "Keyboard shortcuts",
            "Help",
            1,
            lambda: show_shortcuts(window),
            ("Ctrl+/",),
            "keyboard-outline",
            anywhere=True,
        ),
        Action(
            "help.about", "About tot-gui", "Help", 100, lambda: show_about(window), anywhere=True
        ),
        Action("view.canvas", "Go to the canvas", "View", 50, window.search_page.setFocus, ("F6",)),
    )
