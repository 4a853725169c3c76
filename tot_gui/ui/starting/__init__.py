"""New, Open and the first start."""

from functools import partial

from tot_gui.ui.late import late
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Opener, Starter
from tot_gui.ui.shell.window import Window
from tot_gui.ui.starting.examples import ExamplesPage, add_examples
from tot_gui.ui.starting.new_dialog import OPTIONS_PLACE, TABLE_PLACE, TRACE_PLACE, NewDialog
from tot_gui.ui.starting.opening import FileOpening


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
            OPTIONS_PLACE,
            "A decision",
            "format-list-checks",
            "Type the options and score them yourself, with no model. Worth it when there are "
            "real alternatives and a mistake is costly.",
            partial(late("starting.typed_page:TypedOptionsPage"), window),
        ),
        Starter(
            TABLE_PLACE,
            "A table of options",
            "table",
            "Rank a spreadsheet that scores or measures options against criteria. It may run "
            "either way, and have weights and totals.",
            partial(late("starting.table_page:TablePage"), window),
        ),
        Starter(
            TRACE_PLACE,
            "A search to debug",
            "bug-outline",
            "Open what another program recorded, to see what it kept, what it cut, and where the "
            "right answer was lost.",
            partial(late("starting.trace_page:TracePage"), window),
        ),
    ]
    accepts, open_table = (
        late(f"starting.table_page:{each}") for each in ("accepts", "open_table")
    )
    window.hooks.openers.append(Opener(20, accepts, partial(open_table, window)))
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
