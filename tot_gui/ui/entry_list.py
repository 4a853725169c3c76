"""A list of two-line entries that asks only for those in view, so its length costs nothing."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QMetaMethod,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tot_gui.thoughts.text import shorten
from tot_gui.ui.theme import icon, palette
from tot_gui.ui.widgets import named, plain_tip

Index = QModelIndex | QPersistentModelIndex

_PADDING = 7
_ICON = 16


class Entry(NamedTuple):
    title: str
    detail: str = ""
    icon: str = ""
    colour: str = "dim_text"
    aside: str = ""  # at the right of the title


class EntryList(QListView):
    chosen = Signal(int)  # by a click or by Enter

    def __init__(self, name: str, entry_at: Callable[[int], Entry], lines: int = 2) -> None:
        super().__init__()
        named(self, name)
        self._entries, self._lines = _Entries(self, entry_at), lines
        self.setModel(self._entries)
        self.setItemDelegate(_EntryPainter(self, entry_at, lines))
        self.setProperty("role", "bare")
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    @property
    def current(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def height_for(self, count: int) -> int:
        """At which that many entries show with no scrolling."""
        return count * (self.fontMetrics().height() * self._lines + 2 * _PADDING) + 4

    def set_count(self, count: int) -> None:
        self._entries.beginResetModel()
        self._entries.count = count
        self._entries.endResetModel()

    def highlight(self, at: int | None) -> None:
        self.setCurrentIndex(QModelIndex() if at is None else self._entries.index(at))
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self.current is None:
            super().keyPressEvent(event)
        elif self.isSignalConnected(QMetaMethod.fromSignal(self.chosen)):
            self.chosen.emit(self.current)
        else:
            event.ignore()  # so that it reaches a dialog's default button


class _Entries(QAbstractListModel):
    def __init__(self, view: QListView, entry_at: Callable[[int], Entry]) -> None:
        super().__init__(view)
        self.count = 0
        self._entry_at = entry_at

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._entry_at(index.row()).title
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return shorten(self._entry_at(index.row()).detail, 400)
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(shorten(self._entry_at(index.row()).detail, 400))
        return None


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, entry_at: Callable[[int], Entry], lines: int) -> None:
        super().__init__(view)
        self._entry_at, self._lines = entry_at, lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(60, option.fontMetrics.height() * self._lines + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours = self._entry_at(index.row()), palette()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        if is_selected or option.state & QStyle.StateFlag.State_MouseOver:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(colours.accent if has_focus else Qt.GlobalColor.transparent))
            painter.setBrush(QColor(colours.accent_wash if is_selected else colours.hover))
            painter.drawRoundedRect(option.rect.adjusted(4, 1, -4, -1), 6, 6)
        height = option.fontMetrics.height()
        line = option.rect.adjusted(12, _PADDING, -12, 0)
        line.setHeight(height)
        if entry.icon:
            box = QRect(line.left(), line.top() + (height - _ICON) // 2, _ICON, _ICON)
            icon(entry.icon, entry.colour).paint(painter, box)
        line.setLeft(line.left() + _ICON + 8)

        def write(text: str, area: QRect, font: QFont, colour: str) -> None:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            elide = Qt.TextElideMode.ElideRight
            fitted = QFontMetrics(font).elidedText(shorten(text, 200), elide, area.width())
            painter.drawText(area, Qt.TextFlag.TextSingleLine, fitted)

        aside = option.fontMetrics.horizontalAdvance(entry.aside) + 2 if entry.aside else 0
        title_font = QFont(option.font)
        title_font.setWeight(QFont.Weight.Medium)
        write(entry.title, line.adjusted(0, 0, -aside - 6, 0), title_font, colours.text)
        write(
            entry.aside, line.adjusted(line.width() - aside, 0, 0, 0), option.font, colours.dim_text
        )
        if self._lines > 1:
            write(entry.detail, line.translated(0, height), option.font, colours.dim_text)
        painter.restore()
