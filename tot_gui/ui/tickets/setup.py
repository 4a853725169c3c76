"""The Set up tab: the file and its columns, the examples, the scorer and the tree."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from tot_gui.files.tickets import has_columns
from tot_gui.ui.shell.window import Window
from tot_gui.ui.table_preview import TablePreview
from tot_gui.ui.tickets.column_choice import ColumnChoice
from tot_gui.ui.tickets.forms import ExamplesForm, ScorerForm, form_of, narrow_box
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.tickets.tree_editor import TreeEditor
from tot_gui.ui.widgets import column, holder, label, row


class SetupTab(QSplitter):
    step_wanted = Signal(int)  # a row of the table

    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._state = state
        self.sheet = narrow_box("Sheet")
        self.text = ColumnChoice("Text columns", " + ", "Tick the columns that the scorer reads")
        self._fault = label(role="danger", wrap=True)
        self._form = form_of(("Sheet", self.sheet), ("Text in", self.text), ("", self._fault))
        self.preview = TablePreview()
        self.preview.pick_rows()
        inputs = _card(
            "What to read and learn from", holder(self._form), ExamplesForm(window, state)
        )
        choices = row((inputs, 1), (_card("Who scores", ScorerForm(window, state)), 1), spacing=12)
        self.addWidget(holder(column(choices, (self.preview, 1), margin=14, spacing=12)))
        self.addWidget(holder(column(TreeEditor(window, state), margin=14)))
        self.setChildrenCollapsible(False)
        self.setSizes([880, 400])
        self.setFocusProxy(self.preview.grid)

        self.text.changed.connect(lambda names: state.change(text=names))
        self.sheet.textActivated.connect(
            lambda sheet: state.open_tickets(Path(state.loaded.sources.tickets), sheet)
        )
        self.preview.grid.cellActivated.connect(lambda at, _: self.step_wanted.emit(at))
        state.loaded_changed.connect(self._refresh)
        window.theme_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        loaded = self._state.loaded
        sources, table = loaded.sources, loaded.table
        self.sheet.clear()
        if table:
            self.sheet.addItems(table.sheets)
            self.sheet.setCurrentText(table.sheet)
        self.text.show_columns(table.columns if table else (), sources.text)
        self._fault.setText(loaded.export_fault)
        self._form.setRowVisible(self.sheet, self.sheet.count() > 1)
        self._form.setRowVisible(self._fault, bool(loaded.export_fault))
        chosen = [
            name
            for name in (*sources.text, *sources.labels)
            if table and has_columns(table, [name])
        ]
        self.preview.show_table(table, chosen)
        header = self.preview.grid.horizontalHeader()
        # The chosen columns come first, as an export can have hundreds.
        order = dict.fromkeys(
            [*(table.index(name) for name in chosen if table), *range(header.count())]
        )
        for place, at in enumerate(each for each in order if each < header.count()):
            header.moveSection(header.visualIndex(at), place)


def _card(title: str, *parts: QWidget) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(label(title, "heading"), *parts, None, margin=12, spacing=6))
    return frame
