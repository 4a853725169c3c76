"""Export an image: every option beside a preview of the result."""

import dataclasses
import math
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from tot_gui import preferences
from tot_gui.drawing.lettering import note_letters
from tot_gui.drawing.missing_letters import describe_missing
from tot_gui.errors import TotError
from tot_gui.files.images import Fitted, Written, fit_format, thumbnail, write_sheet, write_steps
from tot_gui.files.images_options import (
    LARGEST_SCALE,
    LONGEST_CAPTION,
    SMALLEST_SCALE,
    WEB_PAGE,
    ImageOptions,
    diagnosis_caption,
)
from tot_gui.search.strategies import name_of
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import shorten
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.exporting.preview import Preview
from tot_gui.ui.exporting.subject import Choices, choices_as_on_canvas, copy_image, subject_of
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import button, choice, column, label, named, row

_FORMATS = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF", WEB_PAGE: "Web page"}
_PAGES = {
    "": "As large as it needs",
    "slide": "Slide, 16:9",
    "a4": "A4",
    "column": "One column, 85 mm",
}
_THEMES = {"light": "Light", "dark": "Dark", "transparent": "Transparent"}
_PRUNED = {"show": "Show all", "fold": "Fold when many", "hide": "Leave out"}
_SWITCHES = {
    "top_down": "Top-down",
    "full_text": "Full text",
    "title": "Title",
    "weights": "Weights",
    "legend": "Legend",
}
_PREVIEW_SIDE = 1800


class ImagePage(QWidget):
    changed = Signal()

    def __init__(self, window: Window, dialog: Dialog) -> None:
        super().__init__()
        self._dialog = dialog
        self._window, self._subject = window, subject_of(window)
        self._previewing = Latest(window.jobs, self)
        self._writing: Control | None = None
        self._make_controls(choices_as_on_canvas(window))
        self.preview, self._facts = Preview(), label("", "dim", wrap=True)
        self._note = label("", "warning", wrap=True)

        self._form = form = QFormLayout()
        boxes = (self._format, self._extent, self._theme, self._page, self._pruned)
        for field in (*boxes, self._scale):
            form.addRow(field.accessibleName(), field)
        switches = column(*self._switches.values(), self._each_step)
        if self._colour_by:
            switches.addWidget(self._is_coloured)
        options = column(form, switches, None, spacing=16)
        caption = row((self._caption, 1), spacing=4)
        if diagnosis := diagnosis_caption(self._subject.record):
            use = partial(self._caption.setText, diagnosis)
            caption.addWidget(button("Use the diagnosis", use, "link"))
        picture = column((self.preview, 1), caption, self._facts, self._note, spacing=4)
        self.setLayout(row((picture, 1), options, spacing=18))

        for box in boxes:
            box.currentIndexChanged.connect(self.refresh)
        for switch in (*self._switches.values(), self._each_step, self._is_coloured):
            switch.toggled.connect(self.refresh)
        self._scale.valueChanged.connect(self.refresh)
        self._caption.textChanged.connect(self.refresh)
        dialog.rejected.connect(lambda: self._writing and self._writing.stop())

    @property
    def can_copy(self) -> bool:
        return not (self._is_series or self._is_web)

    def save(self) -> None:
        ending = self._format.currentData()
        name = f"session-{self._subject.record.id}{ending}"
        filters = f"{_FORMATS[ending]} (*{ending})"
        ask_for_file(self._dialog, "Export image", filters, self._write, save_as=name)

    def _make_controls(self, choices: Choices) -> None:
        options, graph = choices.options, self._subject.record.graph
        self._top = next(iter(self._window.workspace.selection), options.subtree)
        extents = {"whole": "Whole graph", "best": "Best path", "view": "Current view"}
        if self._top:
            extents["subtree"] = shorten(f"Subtree of {name_of(graph, graph[self._top])}", 28)
        extent = "subtree" if options.subtree else "best" if options.best_path else "whole"
        self._extent = choice("Show", extents, extent)
        self._format = choice("Format", _FORMATS, choices.ending)
        self._page = choice("Page", _PAGES, options.page or "")
        self._caption = named(QLineEdit(), "Caption")
        self._caption.setPlaceholderText("Add a caption")
        self._caption.setMaxLength(LONGEST_CAPTION)
        self._theme = choice("Colours", _THEMES, options.theme)
        self._pruned = choice("Pruned", _PRUNED, options.pruned)
        self._scale = named(QDoubleSpinBox(suffix="×", singleStep=0.5), "Scale")
        self._scale.setRange(SMALLEST_SCALE, LARGEST_SCALE)
        self._scale.setValue(options.scale)
        self._switches = {name: QCheckBox(title) for name, title in _SWITCHES.items()}
        for name, switch in self._switches.items():
            switch.setChecked(getattr(options, name))
        self._colour_by = options.colour_by
        self._is_coloured = QCheckBox("Colour cards, as on the canvas")
        self._is_coloured.setChecked(True)
        self._each_step = QCheckBox("One image for each step")

    @property
    def _is_view(self) -> bool:
        return bool(self._extent.currentData() == "view") and not self._is_web

    @property
    def _is_web(self) -> bool:
        return bool(self._format.currentData() == WEB_PAGE)

    @property
    def _is_series(self) -> bool:
        return self._each_step.isChecked() and not (self._is_view or self._is_web)

    def _options(self) -> ImageOptions:
        extent = self._extent.currentData()
        page = None if self._is_view or self._is_web else self._page.currentData() or None
        switches = {name: switch.isChecked() for name, switch in self._switches.items()}
        switches["top_down"] &= not page  # a page chooses its own direction
        return ImageOptions(
            self._scale.value(),
            self._top if extent == "subtree" else None,
            extent == "best",
            self._theme.currentData(),
            self._pruned.currentData(),
            page=page,
            caption=self._caption.text(),
            colour_by=self._colour_by if self._is_coloured.isChecked() else (),
            **switches,
        )

    def refresh(self) -> None:
        subject, options, is_view = self._subject, self._options(), self._is_view
        ending, switches = self._format.currentData(), self._switches
        has_pages = not (is_view or self._is_web)
        self._form.setRowVisible(self._scale, ending == ".png")
        self._form.setRowVisible(self._pruned, not is_view)
        self._form.setRowVisible(self._page, has_pages)
        self._each_step.setVisible(has_pages)
        switches["full_text"].setVisible(not is_view)
        switches["top_down"].setVisible(not (is_view or options.page))
        self.changed.emit()

        def paint(control: Control) -> tuple[Fitted, QImage]:
            sheet = subject.sheet(options, ending, current_view=is_view)
            fitted = fit_format(sheet, ending, options.scale)
            control.check()
            with note_letters() as letters:
                image = thumbnail(fitted.sheet, _PREVIEW_SIDE)
            missing = "" if ending == WEB_PAGE else describe_missing(letters)
            return dataclasses.replace(fitted, note=f"{fitted.note} {missing}".strip()), image

        self._previewing.start(paint, self._show_preview, failed=self._dialog.show_error)

    def _show_preview(self, result: tuple[Fitted, QImage]) -> None:
        fitted, image = result
        size = fitted.sheet.size * fitted.scale
        facts = f"{math.ceil(size.width()):,} × {math.ceil(size.height()):,} pixels"
        if self._is_web:
            facts = "One file to pan, zoom and read, with each thought's whole text and data"
        elif self._format.currentData() != ".png":
            facts = "Sharp at any size, with text that can be selected and searched"
        if self._is_series:
            facts += ". The files are numbered, and this is the last."
        self.preview.show_image(image)
        self._facts.setText(facts)
        self._note.setText(fitted.note)
        self._note.setVisible(bool(fitted.note))

    def copy(self) -> None:
        copy_image(self._window, self._subject, self._options(), current_view=self._is_view)
        self._remember()
        self._dialog.accept()

    def _write(self, path: Path) -> None:
        subject, options = self._subject, self._options()
        is_view, is_series = self._is_view, self._is_series
        close, failed = self._dialog.outcomes()

        def write(control: Control) -> Written:
            if is_series:
                return write_steps(subject.record, path, options, control)
            sheet = subject.sheet(options, path.suffix.lower(), current_view=is_view)
            return write_sheet(sheet, path, options.scale)

        def done(written: Written) -> None:
            message = f"{written.summary} {written.note}"
            self._window.banner.say(message, "warning" if written.note else "good")
            self._remember()
            self._window.exported.emit()
            close(written)

        self._writing = self._window.jobs.start(
            write,
            done,
            progress=lambda progress: self._facts.setText(progress.message),
            failed=failed,
            owner=self,
        )

    def _remember(self) -> None:
        options = replace(self._options(), caption="")
        with suppress(TotError):  # the image itself is safe
            preferences.save("images", Choices(self._format.currentData(), options))
