"""What the scorer learns from. The Tickets page and the New dialog both offer it."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget
from shiboken6 import isValid

from tot_gui.files.tables import TABLE_FILTER
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import counted
from tot_gui.tickets.batches.corrections import with_corrections
from tot_gui.tickets.batches.setup import Setup
from tot_gui.tickets.batches.sources import example_sources
from tot_gui.tickets.reading.rows import has_columns
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.column_choice import ColumnChoice
from tot_gui.ui.tickets.fields import ask_first, form_of, narrow_box
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import button, holder, label, named, restyle, row

_FORGET = "Forget the examples that this desk has kept from earlier files and groups?"

_Place = tuple[str, str]  # a path and a sheet


class ExamplesForm(QWidget):
    def __init__(self, window: Window, state: TicketsState, *, has_preview: bool = False) -> None:
        """With the tickets' preview in view, their own code columns are chosen there."""
        super().__init__()
        self._has_preview = has_preview
        self._state, self._log = state, window.workspace.log
        self._counting = Latest(window.jobs, self)
        self._choices: list[_Place] = []
        self.examples = narrow_box("Examples", "Tickets that already have their codes")
        self.labels = ColumnChoice(
            "Code columns", " > ", "Tick one column for each level, from the top down"
        )
        self._note = label(role="dim", wrap=True)
        browse = button(
            "Open…", lambda: ask_for_file(self, "Open examples", TABLE_FILTER, self._use)
        )
        named(browse, "Open examples", "Learn from another file")
        tip = "Each code that you confirmed, in Review or from its tree, is an example too"
        self.learning = named(QCheckBox(), "Learn from my corrections", tip)
        self.learning.clicked.connect(lambda is_on: state.set(learns=is_on))
        self._forget = button(
            "Forget…", lambda: ask_first(self, "Forget", _FORGET, state.forget_examples), "link"
        )
        self._form = form_of(
            ("Learn from", holder(row((self.examples, 1), browse))),
            ("Their codes", self.labels),
            ("", holder(row((self._note, 1), self._forget))),
            ("", self.learning),
        )
        self._form.setRowVisible(self.learning, False)
        self.setLayout(self._form)
        self.examples.activated.connect(self._choose)
        self.labels.changed.connect(lambda names: state.change(labels=names, listed=(), levels=()))
        state.loaded_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        loaded = self._state.loaded
        sources, table = loaded.sources, loaded.examples or loaded.table
        current, titles = _example_choices(loaded)
        self._choices = list(titles)
        self.examples.clear()
        self.examples.addItems(list(titles.values()))
        self.examples.setCurrentIndex(self._choices.index(current))
        # The desk's own stay in view when this export lacks them.
        absent = [name for name in sources.labels if not (table and has_columns(table, [name]))]
        self.labels.show_columns([*absent, *(table.columns if table else ())], sources.labels)
        is_elsewhere = absent or not (self._has_preview and table is loaded.table)
        self._form.setRowVisible(self.labels, bool(is_elsewhere))
        self._forget.setVisible(bool(loaded.kept))
        self._say(loaded.desk_fault or _account(loaded), is_fault=bool(loaded.desk_fault))
        self._count_corrections()

    def showEvent(self, event: QShowEvent) -> None:
        self._count_corrections()

    def _count_corrections(self) -> None:
        desk, log, desk_id = self._state.loaded.desk, self._log, self._state.saved.id

        def count(control: Control) -> int:
            return len(with_corrections(desk, log, control, desk_id).corrections) if desk else 0

        def show(found: int) -> None:
            self.learning.setText(f"Learn from my {counted(found, 'correction')} too")
            self.learning.setChecked(self._state.saved.learns)
            self._form.setRowVisible(self.learning, found > 0)

        self._counting.start(count, show)

    def _say(self, text: str, *, is_fault: bool) -> None:
        self._note.setText(text)
        restyle(self._note, "role", "danger" if is_fault else "dim")

    def _choose(self) -> None:
        path, sheet = self._choices[self.examples.currentIndex()]
        if not sheet and path in ("", self._state.loaded.sources.tickets):
            self._state.change(examples=path, examples_sheet="")
        else:
            self._use(Path(path), sheet)

    def _use(self, path: Path, sheet: str = "") -> None:
        self._state.open_examples(path, sheet, self._explain)

    def _explain(self, error: Exception) -> None:
        if isValid(self):  # the New dialog may have closed meanwhile
            self._refresh()
            self._say(str(error), is_fault=True)


def _example_choices(loaded: Setup) -> tuple[_Place, dict[_Place, str]]:
    """The one in use, and the title of each."""
    sources, table = loaded.sources, loaded.table
    examples = None if sources.is_own_examples else loaded.examples
    current = (sources.examples, examples.sheet if examples else "")
    titles = {current: Path(sources.examples).name}
    if table:
        titles[sources.tickets, ""] = "This table's coded rows"
    else:
        titles[example_sources().examples, ""] = "The example desk, a web shop"
    for path, book in ((sources.tickets, table), (sources.examples, examples)):
        for sheet in book.sheets if book and len(book.sheets) > 1 else ():
            if not (table and (path, sheet) == (sources.tickets, table.sheet)):
                titles[path, sheet] = f"{sheet}, in {Path(path).name}"
    titles["", ""] = "Only those that the desk has kept" if loaded.kept else "None: names alone"
    return current, titles


def _account(loaded: Setup) -> str:
    sources, desk = loaded.sources, loaded.desk
    if not (desk and desk.examples):
        return "Examples make the scorer far more accurate than names alone."
    said = f"{counted(len(desk.examples), 'example')} of {counted(len(desk.tree.codes), 'code')}"
    kept = sum(len(each.threads) for each in loaded.kept)
    origin = "from the groups that you named" if loaded.is_suggested else "kept from before"
    share = "all" if kept == len(desk.examples) else f"{kept:,} of them"
    parts = [f"{said}, {share} {origin}." if kept else f"{said}."]
    if loaded.fresh and sources.is_own_examples and not kept:
        parts.append("None is scored with its own label.")
    elif loaded.fresh and loaded.fresh.text != sources.text:
        parts.append(f"Their text is in “{', '.join(loaded.fresh.text)}”.")
    if loaded.examples_group:
        parts.append(f"Rows with one “{loaded.examples_group}” count as one.")
    return " ".join(parts)
