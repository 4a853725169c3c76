"""The Export dialog: the formats on the left, and the chosen one's preview on the right."""

from PySide6.QtWidgets import QStackedWidget

from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.exporting.image_page import ImagePage
from tot_gui.ui.exporting.text_page import KINDS, TextPage
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import button, row

_ENTRIES = (Entry("Image", "PNG, SVG, PDF or web page", "image-outline"), *KINDS.values())


class ExportDialog(Dialog):
    def __init__(self, window: Window, first: str) -> None:
        super().__init__(window, "Export", "Export…")
        self._copy = button("Copy", lambda: self.page.copy())
        self.buttons.addButton(self._copy, self.buttons.ButtonRole.ActionRole)
        self._image, self._text = ImagePage(window, self), TextPage(window, self)
        self._stack = QStackedWidget()
        for page in (self._image, self._text):
            self._stack.addWidget(page)
            page.changed.connect(lambda: self._copy.setEnabled(self.page.can_copy))
        self.kinds = EntryList("What to export", _ENTRIES.__getitem__)
        self.kinds.setFixedWidth(250)
        self.kinds.set_count(len(_ENTRIES))
        self.body.addLayout(row(self.kinds, (self._stack, 1), spacing=12))
        self.kinds.selectionModel().currentChanged.connect(self._show_page)
        self.kinds.highlight([each.title for each in _ENTRIES].index(first))
        self.kinds.setFocus()
        self.resize(min(1280, window.width() - 40), min(820, window.height() - 40))

    @property
    def page(self) -> ImagePage | TextPage:
        return self._text if self.kinds.current else self._image

    def submit(self) -> None:
        self.page.save()

    def _show_page(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.show_error(None)
        if at := self.kinds.current:
            self._text.show_kind([*KINDS][at - 1])
        else:
            self._image.refresh()
