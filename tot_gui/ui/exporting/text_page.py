"""The brief, the journal, and the session as text for other tools."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from PySide6.QtCore import QStringListModel, Qt, QUrl, Signal
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QPainter,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QApplication, QCheckBox, QTextEdit, QWidget

from tot_gui import preferences
from tot_gui.drawing.lettering import note_letters
from tot_gui.drawing.missing_letters import describe_missing
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.typefaces import CODE, make_font
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import file_stem
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.entry_list import Entry
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, named

_BRIEF, _PLAN, _JOURNAL = ".pdf", "plan", ".md"
KINDS = {
    _BRIEF: Entry("Brief", "A PDF, or copy it into mail", "file-document-outline"),
    _PLAN: Entry("Plan report", "Markdown, with an appendix", "language-markdown-outline"),
    _JOURNAL: Entry("Journal entry", "Added to a Markdown file", "notebook-outline"),
    ".txt": Entry("Text tree", "For a message or a terminal", "file-tree-outline"),
    ".json": Entry("Whole session", "JSON, with every call", "code-json"),
    ".graphml": Entry("GraphML", "For Gephi, yEd or networkx", "graph-outline"),
    ".dot": Entry("DOT", "For Graphviz", "sitemap-outline"),
    ".mmd": Entry("Mermaid", "For wikis and pull requests", "chart-timeline-variant"),
}
_LONGEST_PREVIEW = 20_000
_PAGE_WIDTH = 730


class _Rendered(NamedTuple):
    text: str
    html: str = ""
    pages: Sequence[QImage] = ()


class _Exports(Struct):
    journal: str = ""


class TextPage(QWidget):
    changed = Signal()

    def __init__(self, window: Window, dialog: Dialog) -> None:
        super().__init__()
        self._window, self._dialog, self._record = window, dialog, window.workspace.record
        self._kind = _BRIEF
        self.can_copy = False
        self._rendering = Latest(window.jobs, self)
        self._shown = _Rendered("")
        self.preview = named(QTextEdit(), "Preview")
        self.preview.setReadOnly(True)
        self.preview.setTabChangesFocus(True)
        self.preview.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self._with_inputs = QCheckBox("Add the example tickets, which hold other customers' text")
        self._with_inputs.setToolTip("The local scorer needs them to go on with the session")
        self._with_inputs.toggled.connect(self._render)
        self.setLayout(column((self.preview, 1), self._with_inputs))

    def show_kind(self, kind: str) -> None:
        self._kind = kind
        self._render()

    def save(self) -> None:
        self._dialog.accept()
        _save(self._window, self._record, self._kind, self._with_inputs.isChecked())

    def _render(self) -> None:
        from tot_gui.files.stored_inputs import has_tables

        self.can_copy = False
        self.changed.emit()
        if record := self._record:
            kind, with_inputs = self._kind, self._with_inputs.isChecked()
            self._with_inputs.setVisible(kind == ".json" and has_tables(record))
            render = partial(_render, record, kind, with_inputs, self.devicePixelRatioF())
            self._rendering.start(lambda _: render(), self._show)

    def _show(self, rendered: _Rendered) -> None:
        self._shown, text = rendered, rendered.text
        self.can_copy = True
        self.changed.emit()
        if len(text) > _LONGEST_PREVIEW:
            text = f"{text[:_LONGEST_PREVIEW]}\n\n… and more, which is saved and copied too."
        document = self.preview.document()
        document.clear()
        self.preview.setAccessibleDescription(text if rendered.pages else "")
        if rendered.pages:
            self._show_pages(rendered.pages)
        elif self._kind in (_PLAN, _JOURNAL):
            self.preview.setLineWrapMode(QTextEdit.LineWrapMode.WidgetWidth)
            document.setDefaultFont(self.font())
            features = QTextDocument.MarkdownFeature
            document.setMarkdown(text, features.MarkdownDialectGitHub | features.MarkdownNoHTML)
        else:
            self.preview.setLineWrapMode(QTextEdit.LineWrapMode.NoWrap)
            document.setDefaultFont(make_font(CODE))
            document.setPlainText(text)
        self.preview.moveCursor(QTextCursor.MoveOperation.Start)
        self.preview.verticalScrollBar().setValue(0)  # a page is one line, taller than the view

    def _show_pages(self, pages: Sequence[QImage]) -> None:
        self.preview.setLineWrapMode(QTextEdit.LineWrapMode.WidgetWidth)
        cursor, gap = self.preview.textCursor(), QTextBlockFormat()
        gap.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        gap.setBottomMargin(10)
        cursor.setBlockFormat(gap)
        for page in pages:
            if not cursor.atStart():
                cursor.insertBlock()
            cursor.insertImage(page)

    def copy(self) -> None:
        # Qt must make it: one made in Python can crash the exit while the clipboard holds it.
        maker = QStringListModel([""])
        copied = maker.mimeData([maker.index(0)])
        copied.clear()
        copied.setText(self._shown.text)
        if self._shown.html:
            copied.setHtml(self._shown.html)
        QApplication.clipboard().setMimeData(copied)
        self._window.banner.say(f"Copied: {KINDS[self._kind].title}.", "good")
        self._dialog.accept()


def _render(record: Snapshot, kind: str, with_inputs: bool, pixel_ratio: float) -> _Rendered:
    from tot_gui.files.exports import as_text, plan_report

    if kind == _BRIEF:
        return _render_brief(record, pixel_ratio)
    if kind == _PLAN:
        return _Rendered(plan_report(record))
    return _Rendered(as_text(record, kind, with_inputs=with_inputs))


def _render_brief(record: Snapshot, pixel_ratio: float) -> _Rendered:
    from tot_gui.files.exports.brief import build_brief
    from tot_gui.files.exports.rich_text import write_plain_text
    from tot_gui.files.images import render
    from tot_gui.files.images_brief import lay_out_brief, write_rich_text

    brief = build_brief(record)
    pages = [render(p, pixel_ratio * _PAGE_WIDTH / p.size.width()) for p in lay_out_brief(brief)]
    for page in pages:
        with QPainter(page) as painter:
            painter.setPen(LIGHT.line)
            painter.drawRect(page.rect().adjusted(0, 0, -1, -1))
        page.setDevicePixelRatio(pixel_ratio)
    return _Rendered(write_plain_text(brief), write_rich_text(brief), pages)


def _save(window: Window, record: Snapshot | None, kind: str, with_inputs: bool = False) -> None:
    from tot_gui.files.exports import JOURNAL

    if record is None:
        return
    ending, title = ".md" if kind == _PLAN else kind, KINDS[kind].title
    stem = file_stem(record.title) or "session"
    name = stem + {_BRIEF: "-brief", _PLAN: "-plan"}.get(kind, "") + ending
    if kind == _JOURNAL:
        name = preferences.load("exports", _Exports).journal or JOURNAL
    write = partial(_write, window, record, kind, with_inputs)
    ask_for_file(window, title, f"{title} (*{ending})", write, name, appends=kind == _JOURNAL)


def _write(window: Window, record: Snapshot, kind: str, with_inputs: bool, path: Path) -> None:
    from tot_gui.files.exports import write_text

    def report(result: tuple[list[Path], str]) -> None:
        paths, note = result
        if kind == _JOURNAL:
            preferences.save("exports", _Exports(str(path)))
        names = " and ".join([str(paths[0]), *(each.name for each in paths[1:])])
        folder = QUrl.fromLocalFile(str(path.parent))
        window.banner.say(
            f"The entry is in {names}." if kind == _JOURNAL else f"Wrote {names}. {note}".strip(),
            "warning" if note else "good",
            {"Show folder": lambda: QDesktopServices.openUrl(folder)},
        )

    def write() -> tuple[list[Path], str]:
        with note_letters() as letters:
            paths = write_text(record, path, plan=kind in (_BRIEF, _PLAN), with_inputs=with_inputs)
        return paths, describe_missing(letters)

    window.jobs.start(lambda _: write(), report)
