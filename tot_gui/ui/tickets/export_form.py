"""How the export is read: its sheet, its cleaning, and which tickets to code."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from tot_gui.thoughts.text import counted
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.cleaning_preview import CleaningPreview
from tot_gui.ui.tickets.fields import form_of, narrow_box, refill
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import button, holder, label, named, row


class ExportForm(QWidget):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._state = state
        self.sheet = narrow_box("Sheet")
        self.which = narrow_box("Tickets to code")
        tip = "Leave out markup, headers, quoted replies, signatures and repeated boilerplate"
        self.cleaning = named(QCheckBox("Drop quotes and signatures"), "Clean the mail", tip)
        self._preview = button("Preview…", lambda: CleaningPreview(window, state).open(), "link")
        self._fault = label(role="danger", wrap=True)
        self._form = form_of(
            ("Sheet", self.sheet),
            ("To code", self.which),
            ("", holder(row(self.cleaning, self._preview, None))),
            ("", self._fault),
        )
        self.setLayout(self._form)
        self.sheet.textActivated.connect(
            lambda sheet: state.open_tickets(Path(state.loaded.sources.tickets), sheet)
        )
        self.which.activated.connect(lambda: state.change(uncoded=bool(self.which.currentData())))
        self.cleaning.clicked.connect(lambda is_on: state.change(cleans=is_on, boilerplate=None))
        state.loaded_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        loaded = self._state.loaded
        sources, table, export = loaded.sources, loaded.table, loaded.export
        self.sheet.clear()
        if table:
            self.sheet.addItems(table.sheets)
            self.sheet.setCurrentText(table.sheet)
        every, uncoded = (len(export.rows_with_text), len(export.uncoded)) if export else (0, 0)
        which = {
            "": f"All {counted(every, 'ticket')}, to check their codes too",
            "uncoded": f"Only the {uncoded:,} with no code",
        }
        refill(self.which, which, "uncoded" * sources.uncoded)
        self.cleaning.setChecked(sources.cleans)
        self._preview.setVisible(export is not None)
        self._fault.setText(loaded.export_fault)
        self._form.setRowVisible(self.sheet, self.sheet.count() > 1)
        self._form.setRowVisible(self.which, uncoded < every and bool(uncoded or sources.uncoded))
        self._form.setRowVisible(self._fault, bool(loaded.export_fault))
