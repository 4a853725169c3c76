"""The manual's window: a list of pages or of what a search found, beside the page."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget
from shiboken6 import isValid

from tot_gui.markup.manual import Manual, make_address
from tot_gui.paths import manual_folder
from tot_gui.ui.manual.browser import Browser
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import column, holder, icon_button, label, named, row

_SIZE = QSize(1040, 760)
_LIST_WIDTH = 260
_ADDRESS = Qt.ItemDataRole.UserRole


class ManualViewer(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()  # with a parent, it would stay in front, and a dialog would lock it
        self._manual = Manual(manual_folder())
        self.browser = Browser(self._manual)
        self._search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search")
        self._list = named(QListWidget(), "Pages")
        self._list.setWordWrap(True)
        self._list.setProperty("role", "bare")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing = label("No section has all of these words.", "dim", wrap=True)
        back = icon_button("arrow-left", "Back", self.browser.backward)
        back.setEnabled(False)
        side = holder(
            column(row(back, self._search, spacing=4), self._nothing, self._list, margin=8)
        )
        side.setFixedWidth(_LIST_WIDTH)
        self.setLayout(row(side, (self.browser, 1), spacing=0))
        self.resize(_SIZE.boundedTo(window.screen().availableSize() * 0.92))

        self.browser.backwardAvailable.connect(back.setEnabled)
        self.browser.historyChanged.connect(self._mark_page)
        self._search.textChanged.connect(self._fill_list)
        self._search.returnPressed.connect(self._open_next)
        self._list.currentItemChanged.connect(self._open_item)
        self._list.itemClicked.connect(self._open_item)
        window.theme_changed.connect(self.browser.redraw)
        window.closing.connect(lambda: self._leave())  # this closure also keeps it alive
        keys = QKeySequence.StandardKey
        QShortcut(keys.Back, self, self.browser.backward)
        QShortcut(keys.Forward, self, self.browser.forward)
        QShortcut(
            keys.Find, self, lambda: self._search.setFocus(Qt.FocusReason.ShortcutFocusReason)
        )
        QShortcut(keys.Cancel, self, self.close)
        self._fill_list()
        self._search.setFocus()

    def open_page(self, name: str, anchor: str = "") -> None:
        self._search.clear()
        name = name if name in self._manual.pages else next(iter(self._manual.pages))
        self.browser.follow(QUrl(make_address(name, anchor)))

    def _leave(self) -> None:
        if isValid(self):
            self.close()
            self.deleteLater()

    def _fill_list(self) -> None:
        words, pages = self._search.text().split(), self._manual.pages
        self._list.blockSignals(True)
        self._list.clear()
        if words:
            for each in self._manual.search(words):
                title = " › ".join(dict.fromkeys((pages[each.page].title, each.heading)))
                self._add_item(title, make_address(each.page, each.anchor))
        else:
            for name, page in pages.items():
                self._add_item(page.title, make_address(name))
        self._list.blockSignals(False)
        self._nothing.setVisible(not self._list.count())
        self.browser.highlight(words)
        self._mark_page()

    def _add_item(self, title: str, address: str) -> None:
        QListWidgetItem(title, self._list).setData(_ADDRESS, address)

    def _open_item(self, item: QListWidgetItem | None) -> None:
        if item:
            self.browser.follow(QUrl(item.data(_ADDRESS)))

    def _open_next(self) -> None:
        self._list.setCurrentRow((self._list.currentRow() + 1) % max(1, self._list.count()))

    def _mark_page(self) -> None:
        if not (name := self.browser.page_name):
            return
        self.setWindowTitle(f"{self._manual.pages[name].title} – Manual")
        if not self._search.text().strip():
            self._list.blockSignals(True)
            self._list.setCurrentRow([*self._manual.pages].index(name))
            self._list.blockSignals(False)
