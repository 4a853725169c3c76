"""Saving the coded table, and its chart as an image."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QPixmap
from PySide6.QtWidgets import QCheckBox, QLabel, QRadioButton

from tot_gui.errors import InputError, TotError
from tot_gui.files.charts import chart_of, write_chart
from tot_gui.files.images import render
from tot_gui.files.tables.original import CopyError
from tot_gui.files.tables.writing import check_place
from tot_gui.log.waiting import BRIEFLY
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import counted, shorten
from tot_gui.tickets.batches.coded_columns import Extras, make_fills
from tot_gui.tickets.batches.outcome import Outcome
from tot_gui.tickets.batches.sources import example_sources
from tot_gui.tickets.batches.spreadsheet import summary_of, write_coded
from tot_gui.tickets.reading.rows import has_columns
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import column, label, named

_TALLEST = 590  # pixels of the chart's preview, which must fit a small screen
_WORKBOOK, _WITH_MACROS = "Excel workbook (*.xlsx)", "Excel workbook with macros (*.xlsm)"
_TEXT = "CSV (*.csv);;Tab-separated (*.tsv)"
_IMAGES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"
_LAST_CHOICE = "ticket export"
_USUAL = Extras(notes=False, confidence=False, scorer=False, session=False)
_COLUMNS = {
    "final": "The final code, and where it came from",
    "notes": "A note, such as “perhaps none of these”",
    "scorer": "The scorer's code, and whether it differs from yours",
    "confidence": "The scorer's confidence",
    "session": "The score, and the session that shows why",
}


def export_table(window: Window, state: TicketsState) -> None:
    def look(control: Control) -> tuple[Outcome, Extras, int | None]:
        coded, fillable = _require_outcome(state, control), None
        table = coded.batch.export.table
        if has_columns(table, coded.batch.recipe.sources.labels):
            fillable = len({row for row, _ in make_fills(coded, table, state.saved.joiner)})
        last = window.workspace.log.items.get("draft", _LAST_CHOICE, Extras)
        return coded, last or _USUAL, fillable

    window.jobs.start(look, lambda found: ExportDialog(window, state, *found).open())


class ExportDialog(Dialog):
    """`fillable` counts the rows that would be filled, or is None if there are no code columns."""

    def __init__(
        self,
        window: Window,
        state: TicketsState,
        coded: Outcome,
        last: Extras,
        fillable: int | None,
    ) -> None:
        super().__init__(window, "Export the coded tickets", "Export…")
        self._window, self._state, table = window, state, coded.batch.export.table
        self._copy = QRadioButton(f"A copy of {shorten(table.name, 50)}".replace("&", "&&"))
        if table.sheets:
            self._copy.setChecked(True)
            whole = _explain("Every sheet, formula and chart stays. What is hidden stays hidden.")
            bare = _explain("Values only. Its hidden rows and columns show.")
            alone = QRadioButton("The table alone, as a new workbook, CSV or TSV")
            self.body.addLayout(
                column(label("Write", "heading"), self._copy, whole, alone, bare, spacing=5)
            )
        self._boxes = {name: QCheckBox(title) for name, title in _COLUMNS.items()}
        self.body.addLayout(
            column(label("Add columns", "heading"), *self._boxes.values(), spacing=5)
        )
        if fillable is not None:
            self._boxes["fill"] = QCheckBox("Fill the empty cells with accepted and reviewed codes")
            effect = (
                f"That fills {counted(fillable, 'row')}. A code or a formula is never replaced."
                if fillable
                else "No empty cell has such a code yet. Accept or review some under Review."
            )
            names = shorten(", ".join(coded.batch.recipe.sources.labels), 50)
            heading = label(f"Your own columns: {names}", "heading")
            self.body.addLayout(column(heading, self._boxes["fill"], _explain(effect), spacing=5))
        for name, box in self._boxes.items():
            box.setChecked(getattr(last, name))
        self.body.setSpacing(16)
        self.body.addStretch()
        self.setMinimumWidth(520)
        self.ok.setFocus()

    def submit(self) -> None:
        extras = Extras(**{name: box.isChecked() for name, box in self._boxes.items()})
        if not (extras.final or extras.scorer or extras.fill):
            raise InputError("No code would be written.", "Tick the final code or the scorer's.")
        window, state, source = self._window, self._state, Path(self._state.loaded.sources.tickets)
        workbook, filters, name = None, f"{_WORKBOOK};;{_TEXT}", "coded.xlsx"
        if self._copy.isChecked():
            workbook, filters = source, _WORKBOOK
            if source.suffix.lower() == ".xlsm":
                filters, name = f"{_WITH_MACROS};;{_WORKBOOK}", "coded.xlsm"
        self.accept()
        write = partial(_write, window, state, extras, workbook)
        ask_for_file(window, "Export the coded tickets", filters, write, _beside(state, name))


def _explain(text: str) -> QLabel:
    """Make a remark that lines up with the title of the box above it."""
    remark = label(text, "dim", wrap=True)
    remark.setIndent(22)
    return remark


def _require_outcome(state: TicketsState, control: Control) -> Outcome:
    if not (coded := state.outcome(control)):
        raise InputError("The batch's sessions have been deleted.", "Code them again.")
    return coded


def _write(
    window: Window, state: TicketsState, extras: Extras, workbook: Path | None, path: Path
) -> None:
    loaded, log = state.loaded, window.workspace.log

    def work(control: Control) -> tuple[Outcome, list[str]]:
        check_place(path, loaded.sources.tickets, loaded.sources.examples, workbook)
        coded = _require_outcome(state, control)
        with suppress(TotError), log.file.writing(BRIEFLY):  # only a convenience for next time
            log.items.put("draft", _LAST_CHOICE, extras)
        return coded, write_coded(path, coded, loaded.saved.joiner, extras, workbook)

    def tell(result: tuple[Outcome, list[str]]) -> None:
        coded, notes = result
        folder, export = QUrl.fromLocalFile(str(path.parent)), coded.batch.export
        offers = {
            "Save the chart…": lambda: ChartDialog(window, state, coded).open(),
            "Show the folder": lambda: QDesktopServices.openUrl(folder),
        }
        done = sum(bool(each.code) for each in coded.finals.values())
        news = (
            f"Wrote {counted(len(export.leads), 'row')} to {path}.",
            f"{done:,} of {counted(export.count, 'ticket')} have a final code.",
        )
        window.banner.say(" ".join((*news, *notes)), "good", offers)

    def offer_other_ways(error: Exception) -> None:
        if not isinstance(error, CopyError):
            window.jobs.report(error)
            return
        again = partial(_write, window, state, extras)
        ask = partial(ask_for_file, window)
        offers = {
            "Export the table alone…": lambda: ask(
                "Export the table alone",
                f"{_WORKBOOK};;{_TEXT}",
                partial(again, None),
                str(path.with_suffix(".xlsx")),
            ),
            "Find the workbook…": lambda: ask(
                "Find the workbook that was coded",
                "Workbooks (*.xlsx *.xlsm)",
                lambda found: again(found, path),
            ),
        }
        window.banner.say(f"{error} Nothing was written.", "warning", offers)

    window.banner.say(f"Writing {path.name}…")
    window.jobs.start(work, tell, failed=offer_other_ways)


class ChartDialog(Dialog):
    def __init__(self, window: Window, state: TicketsState, coded: Outcome) -> None:
        super().__init__(window, "Tickets by final code", "Save as an image…")
        self._window, self._state, self._summary = window, state, summary_of(coded)
        ratio = self.devicePixelRatioF()
        chart = chart_of(self._summary)
        picture = QPixmap.fromImage(render(chart, ratio * min(1, _TALLEST / chart.size.height())))
        picture.setDevicePixelRatio(ratio)
        self.body.addWidget(named(QLabel(pixmap=picture), self._summary.chart_title))

    def submit(self) -> None:
        window, summary = self._window, self._summary

        def write(path: Path) -> None:
            window.jobs.start(
                lambda _: write_chart(summary, path),
                lambda note: window.banner.say(
                    f"Wrote {path}. {note}".strip(), "warning" if note else "good"
                ),
            )

        self.accept()
        ask_for_file(window, "Save the chart", _IMAGES, write, _beside(self._state, "chart.png"))


def _beside(state: TicketsState, ending: str) -> str:
    tickets = Path(state.loaded.sources.tickets)
    name = f"{tickets.stem}-{ending}"
    return name if str(tickets) == example_sources().tickets else str(tickets.with_name(name))
