"""The brief, the journal, and the session as text for other tools."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from PySide6.QtCore import QStringListModel, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QPainter,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QTextEdit

from tot_gui import preferences
from tot_gui.drawing.lettering import note_letters
from tot_gui.drawing.missing_letters import describe_missing
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.typefaces import CODE, make_font
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.ui.dialogs import Dialog, ask_for_file
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import button, column, named, row

_BRIEF, _PLAN, _JOURNAL = ".pdf", "plan", ".md"
_KINDS = {
    _BRIEF: Entry("Brief", "A PDF, or copy it into mail", "file-document-outline"),
    _PLAN: Entry("Plan report", "Markdown, with an appendix", "language-markdown-outline"),
    _JOURNAL: Entry("Journal entry", "Added to a Markdown journal", "notebook-outline"),
    ".txt": Entry("Text tree", "For a message or a terminal", "file-tree-outline"),
    ".json": Entry("Whole session", "JSON with calls and undone steps", "code-json"),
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


def add_export_actions(window: Window) -> None:
    window.commands.add(
        Action(
            "export.text",
            "Export report or data…",
            "File",
            210,
            lambda: TextExportDialog(window).open(),
            ("Ctrl+Shift+E",),
            "file-export-outline",
            "A brief, a journal entry, a text tree, JSON, GraphML, DOT or Mermaid",
        ),
        Action(
            "export.plan",
            "Export the brief…",
            "File",
            211,
            lambda: TextExportDialog(window, "Export the brief", (_BRIEF, _PLAN)).open(),
            icon="file-document-outline",
        ),
        Action(
            "export.journal",
            "Add to the journal…",
            "File",
            212,
            lambda: _save(window, window.workspace.record, _JOURNAL),
            icon="notebook-outline",
        ),
    )


class TextExportDialog(Dialog):
    def __init__(
        self,
        window: Window,
        title: str = "Export report or data",
        kinds: Sequence[str] = (*_KINDS,),
    ) -> None:
        super().__init__(window, title, "Save…")
        self._offered = kinds
        self._window, self._record = window, window.workspace.record
        self._rendering = Latest(window.jobs, self)
        self._shown = _Rendered("")
        self.preview = named(QTextEdit(), "Preview")
        self.preview.setReadOnly(True)
        self.preview.setTabChangesFocus(True)
        self.preview.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.kinds = EntryList("Format", lambda at: _KINDS[kinds[at]])
        self.kinds.setFixedWidth(262)
        self.kinds.set_count(len(kinds))
        self._copy = button("Copy", self._copy_text)
        self.buttons.addButton(self._copy, self.buttons.ButtonRole.ActionRole)
        self._with_inputs = QCheckBox("Add the example tickets, which hold other customers' text")
        self._with_inputs.setToolTip("The local scorer needs them to go on with the session")
        self._with_inputs.toggled.connect(self._render)
        self.body.addLayout(row(self.kinds, (column((self.preview, 1), self._with_inputs), 1)))
        self.kinds.highlight(0)
        self.kinds.selectionModel().currentChanged.connect(self._render)
        self.kinds.setFocus()
        self.resize(min(1080, window.width() - 40), min(820, window.height() - 40))
        self._render()

    @property
    def _kind(self) -> str:
        return self._offered[self.kinds.current or 0]

    def submit(self) -> None:
        self.accept()
        _save(self._window, self._record, self._kind, self._with_inputs.isChecked())

    def _render(self) -> None:
        from tot_gui.files.stored_inputs import has_tables

        self._copy.setEnabled(False)
        if record := self._record:
            kind, with_inputs = self._kind, self._with_inputs.isChecked()
            self._with_inputs.setVisible(kind == ".json" and has_tables(record))
            render = partial(_render, record, kind, with_inputs, self.devicePixelRatioF())
            self._rendering.start(lambda _: render(), self._show)

    def _show(self, rendered: _Rendered) -> None:
        self._shown, text = rendered, rendered.text
        self._copy.setEnabled(True)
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

    def _copy_text(self) -> None:
        # Qt must make it: one made in Python can crash the exit while the clipboard holds it.
        maker = QStringListModel([""])
        copied = maker.mimeData([maker.index(0)])
        copied.clear()
        copied.setText(self._shown.text)
        if self._shown.html:
            copied.setHtml(self._shown.html)
        QApplication.clipboard().setMimeData(copied)
        self._window.banner.say(f"Copied: {_KINDS[self._kind].title}.", "good")
        self.accept()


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
    ending, title = ".md" if kind == _PLAN else kind, _KINDS[kind].title
    stem = "-".join(re.findall(r"\w+", record.title.lower()))[:50] or "session"
    name = stem + {_BRIEF: "-brief", _PLAN: "-plan"}.get(kind, "") + ending
    if kind == _JOURNAL:
        name = preferences.load("exports", _Exports).journal or JOURNAL
    write = partial(_write, window, record, kind, with_inputs)
    ask_for_file(window, title, f"{title} (*{ending})", write, name)
    if kind == _JOURNAL:  # it is added to, so there is nothing to warn of
        dialog = window.findChildren(QFileDialog)[-1]
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)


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
