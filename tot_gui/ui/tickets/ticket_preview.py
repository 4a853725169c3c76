"""A table of tickets by the roles of its columns, beside one ticket as the scorer reads it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from tot_gui.files.tables import Table
from tot_gui.files.tables.table import name_key
from tot_gui.thoughts.text import shorten
from tot_gui.tickets.batches.sources import Export, Sources
from tot_gui.tickets.coding.categories import code_text
from tot_gui.tickets.reading.rows import has_columns
from tot_gui.ui.file_preview import IN_DOUBT, LEFT_OUT, MOST_ROWS, FilePreview, MarkedFile, Role
from tot_gui.ui.tickets.fields import LONGEST_SHOWN, text_pane
from tot_gui.ui.widgets import ElidedLabel, column, holder

_TEXT, _THREAD, _UNUSED = Role("Text", "merge"), Role("Thread", "text"), Role("Not used")


class TicketPreview(FilePreview):
    columns_changed = Signal(object)  # the fields of the `Sources` that change, by name

    def __init__(self) -> None:
        name, code = ElidedLabel(role="heading"), ElidedLabel(role="good")
        text = text_pane("What the scorer reads")
        text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        text.setPlaceholderText("No text")
        super().__init__(holder(column(name, code, (text, 1), spacing=4)))
        self._name, self._code, self.text = name, code, text
        self._sources, self._doubt = Sources(), ""
        self._export: Export | None = None
        self.role_chosen.connect(self._assign)
        self.grid.selectionModel().currentChanged.connect(self._show_ticket)

    @property
    def current_row(self) -> int:
        return max(0, self.grid.currentIndex().row())

    def show_tickets(
        self, table: Table | None, sources: Sources, export: Export | None, doubt: str = ""
    ) -> None:
        """`doubt` is a column that may join threads."""
        self._sources, self._export, self._doubt = sources, export, doubt
        self.show_file(_mark_columns(table, sources, export, doubt) if table else None)
        advice = "Click the label above a column to say what it holds."
        self.tell(notes=[advice, *table.notes] if table else ())
        self._show_ticket()

    def _show_ticket(self) -> None:
        export = self._export
        ticket = export.tickets[export.leads[self.current_row]] if export else None
        self._name.setText(shorten(ticket.name, 80) if ticket else "No ticket")
        self._code.setText(shorten(code_text(ticket.label), 200) if ticket else "")
        self._code.setVisible(bool(self._code.text()))
        self.text.setPlainText(ticket.text[:LONGEST_SHOWN] if ticket else "")

    def _assign(self, _: str, at: int, key: str) -> None:
        """A column has one role."""
        name, before = self.file.names[at], self._sources
        text, labels = (
            [each for each in names if name_key(each) != name_key(name)]
            for names in (before.text, before.labels)
        )
        was_thread = name_key(name) in map(name_key, filter(None, (before.group, self._doubt)))
        group = name if key == "thread" else None if was_thread else before.group
        if key == "text":
            text.append(name)
        elif key.isdigit():
            labels.insert(int(key), name)
        after = {"text": tuple(text), "labels": tuple(labels), "group": group}
        if changes := {key: each for key, each in after.items() if each != getattr(before, key)}:
            self.columns_changed.emit(changes)


def _mark_columns(table: Table, sources: Sources, export: Export | None, doubt: str) -> MarkedFile:
    levels = [Role(f"Code, level {n + 1}", "good") for n in range(len(sources.labels) + 1)]
    held = [
        (doubt, Role("Thread?", IN_DOUBT)),
        (sources.group, _THREAD),
        *((name, _TEXT) for name in sources.text),
        *zip(sources.labels, levels, strict=False),
    ]
    columns = [_UNUSED] * len(table.columns)
    for name, role in held:
        if name and has_columns(table, [name]):
            columns[table.index(name)] = role
    shown, kinds = range(min(MOST_ROWS, len(table.rows))), (Role(""), Role("", LEFT_OUT))
    rows = [kinds[bool(export and not export.tickets[export.leads[at]].text)] for at in shown]
    offers = {"text": _TEXT, **{str(n): each for n, each in enumerate(levels)}}
    return MarkedFile(
        table.rows,
        [table.line_of(at) for at in shown],
        {"row": rows, "column": columns},
        {"column": offers | {"thread": _THREAD, "": _UNUSED}},
        table.columns,
    )
