"""New, Open and the first start."""

from functools import partial

from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Starter
from tot_gui.ui.shell.window import Window
from tot_gui.ui.starting.examples import ExamplesPage, add_examples
from tot_gui.ui.starting.new_dialog import NewDialog
from tot_gui.ui.starting.opening import FileOpening
from tot_gui.ui.starting.options_pages import TablePage, TypedOptionsPage, option_table_opener


def install(window: Window) -> None:
    window.hooks.starters += [
        Starter(
            0,
            "An example",
            "lightbulb-on-outline",
            "Each runs offline, and shows one thing that a search can do.",
            partial(ExamplesPage, window),
        ),
        Starter(
            30,
            "My own options",
            "format-list-checks",
            "Type the options and score them yourself, with no model. Worth it when there are "
            "real alternatives and a mistake is costly.",
            TypedOptionsPage,
        ),
        Starter(
            40,
            "A table of options",
            "table",
            "Rank a spreadsheet that has a column of names, then one column of scores from 0 to "
            "10 for each criterion.",
            partial(TablePage, window),
        ),
    ]
    window.hooks.openers.append(option_table_opener(window))
    add_examples(window)
    FileOpening(window)
    window.commands.add(
        Action(
            "file.new",
            "New…",
            "File",
            0,
            lambda: NewDialog(window).open(),
            ("Ctrl+N",),
            "plus-box-outline",
            "Start from a ticket, a problem, a table of options or an example",
            anywhere=True,
        ),
        Action("file.quit", "Quit", "File", 900, window.close, ("Ctrl+Q",), anywhere=True),
    )
