"""The one preview for files: the file as it is, coloured by role, with the result beside it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from tot_gui.drawing.icons import draw_icon
from tot_gui.files.tables.grid import Axis
from tot_gui.thoughts.text import shorten
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import button, clear, column, label, named, plain_tip, row

_Index = QModelIndex | QPersistentModelIndex

MOST_ROWS, MOST_COLUMNS = 100_000, 1000
LEFT_OUT, IN_DOUBT = "faint_text", "warning"  # the colours of such roles

_WIDEST, _PADDING, _ARROW = 300, 7, 16
_MEASURED_ROWS, _FEW_COLUMNS = 20, 7
_Data = Qt.ItemDataRole


class Role(NamedTuple):
    title: str
    colour: str = ""  # a name in the palette; none for the usual role, which tints nothing


@dataclass(frozen=True)
class MarkedFile:
    cells: Sequence[Sequence[str]]  # with its headings, unless those are in `names`
    lines: Sequence[int]  # of each row in the file
    roles: Mapping[Axis, Sequence[Role]]  # of each row, and of each column
    offers: Mapping[Axis, Mapping[str, Role]]  # what the user may choose, by key
    names: Sequence[str] = ()  # of the columns, which stay in view above the rows
    keeps_order: bool = False  # of its columns, however many there are


_NO_FILE = MarkedFile((), (), {"row": (), "column": ()}, {})


class FilePreview(QWidget):
    role_chosen = Signal(str, int, str)  # the axis, the place on it, and the role's key

    def __init__(self, result: QWidget | None = None) -> None:
        super().__init__()
        self.grid = _Grid()
        self.grid.asked.connect(self._offer_roles)
        self.menu = QMenu(self)
        self.question, self.caption = label(wrap=True), label("", "dim", wrap=True)
        self._answers, self._asking = row(), QFrame()
        self._asking.setProperty("tone", "warning")
        self._asking.setLayout(column(self.question, self._answers, margin=8, spacing=4))
        panes = row((self.grid, 5), *([(result, 2)] if result else []), spacing=14)
        # Words go below, so that no tab moves when they come and go.
        self.setLayout(column((panes, 1), self._asking, self.caption, spacing=6))
        self.setFocusProxy(self.grid)
        self.tell()

    @property
    def file(self) -> MarkedFile:
        return self.grid.cells.file

    def tell(
        self,
        questions: Sequence[str] = (),
        notes: Sequence[str] = (),
        answers: Mapping[str, Callable[[], object]] | None = None,
    ) -> None:
        """Show what the user must settle, with a button for each answer, and what was assumed."""
        self.question.setText(" ".join(questions))
        self.caption.setText(" ".join(notes))
        if self._asking.isAncestorOf(self.focusWidget() or self):
            self.grid.setFocus()
        clear(self._answers)
        before: QWidget = self.grid
        for title, choose in (answers or {}).items():
            self._answers.addWidget(made := button(title, choose))
            self.setTabOrder(before, made)
            before = made
        self._answers.addStretch(1)
        self._asking.setVisible(bool(questions))
        self.caption.setVisible(bool(notes))

    def show_file(self, file: MarkedFile | None) -> None:
        """The same file under other roles keeps its cursor and its place."""
        self.menu.close()
        self.grid.show_file(file or _NO_FILE)

    def _offer_roles(self, places: Mapping[Axis, int], corner: QPoint) -> None:
        file = self.file
        places = {axis: at for axis, at in places.items() if file.offers.get(axis)}
        self.menu.clear()
        for axis, at in places.items():
            if len(places) > 1:
                self.menu.addSeparator()
                self.menu.addAction(f"This {axis} holds").setEnabled(False)
            for key, role in file.offers[axis].items():
                action = self.menu.addAction(role.title.replace("&", "&&"))
                action.setCheckable(True)
                action.setChecked(role == file.roles[axis][at])
                action.triggered.connect(partial(self._choose, axis, at, key))
        if places:
            self.menu.popup(corner)

    def _choose(self, axis: Axis, at: int, key: str, _: bool = False) -> None:
        self.role_chosen.emit(axis, at, key)


class _Cells(QAbstractTableModel):
    file = _NO_FILE

    def rowCount(self, _: _Index | None = None) -> int:
        return min(MOST_ROWS, len(self.file.roles["row"]))

    def columnCount(self, _: _Index | None = None) -> int:
        return min(MOST_COLUMNS, len(self.file.roles["column"]))

    def read(self, at: int, place: int) -> str:
        cells = self.file.cells[at] if at < len(self.file.cells) else ()
        return cells[place][:1000] if place < len(cells) else ""

    def data(self, index: _Index, role: int = _Data.DisplayRole) -> Any:
        at, place = index.row(), index.column()
        if role == _Data.DisplayRole:
            return shorten(self.read(at, place), 200)
        if role == _Data.ToolTipRole:
            return plain_tip(self.read(at, place))
        if role not in (_Data.ForegroundRole, _Data.BackgroundRole):
            return None
        colours = (self.file.roles["row"][at].colour, self.file.roles["column"][place].colour)
        first = (each for each in (IN_DOUBT, LEFT_OUT, *colours) if each and each in colours)
        colour = next(first, "")
        if role == _Data.ForegroundRole:
            return QColor(palette().faint_text) if colour == LEFT_OUT else None
        return QColor(palette().warning_wash) if colour == IN_DOUBT else _tint(colour, 0.08)

    def headerData(self, at: int, way: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        axis: Axis = "column" if way == Qt.Orientation.Horizontal else "row"
        if role != _Data.DisplayRole or not 0 <= at < len(self.file.roles[axis]):
            return None
        return f"{self.name(axis, at)} {self.file.roles[axis][at].title}".strip()

    def name(self, axis: Axis, at: int) -> str:
        names = self.file.names if axis == "column" else self.file.lines
        return shorten(str(names[at]), 100) if at < len(names) else ""


class _Grid(QTableView):
    asked = Signal(object, QPoint)  # for the roles of these places, in a menu at this point

    def __init__(self) -> None:
        super().__init__()
        named(self, "Preview of the file")
        self.setAccessibleDescription("Press Space to change the role of a row or a column.")
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.setItemDelegate(_Cursor(self))
        self.cells = _Cells(self)
        self._across, self._down = _Tabs("column", self.cells), _Tabs("row", self.cells)
        self.setHorizontalHeader(self._across)
        self.setVerticalHeader(self._down)
        self.setModel(self.cells)
        self._down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._down.setDefaultSectionSize(self.fontMetrics().height() + 10)
        self._across.sectionClicked.connect(lambda at: self._ask({"column": at}))
        self._down.sectionClicked.connect(lambda at: self._ask({"row": at}))

    def sizeHint(self) -> QSize:
        """Low, as a layout with wrapped text takes it for the least."""
        return QSize(400, 5 * self._down.defaultSectionSize())

    def show_file(self, file: MarkedFile) -> None:
        before, cells = self.cells.file, self.cells
        is_same = all(len(before.roles[axis]) == len(file.roles[axis]) for axis in file.roles)
        is_same = is_same and before.names == file.names
        if not is_same:
            cells.beginResetModel()
        cells.file = file
        if not is_same:
            cells.endResetModel()
            self._arrange_columns()
        measure, shown = self.fontMetrics().horizontalAdvance, range(cells.rowCount())
        for place in range(cells.columnCount()):
            texts = (shorten(cells.read(at, place), 60) for at in shown[:_MEASURED_ROWS])
            needed = max([self._across.measure(place), *(measure(x) + 2 * _PADDING for x in texts)])
            kept = self.columnWidth(place) if is_same else 0
            self.setColumnWidth(place, max(kept, min(_WIDEST, needed)))
        last_of_each = dict(zip(file.roles["row"], shown, strict=False)).values()
        self._down.setFixedWidth(max(map(self._down.measure, last_of_each), default=0))
        self._across.setFixedHeight(self._down.defaultSectionSize() * (2 if file.names else 1))
        self.updateGeometries()
        for each in (self, self._across, self._down):
            each.viewport().update()

    def _arrange_columns(self) -> None:
        """In a wide file, the columns that have a role come first."""
        file, order = self.cells.file, list(range(self.cells.columnCount()))
        if len(order) > _FEW_COLUMNS and not file.keeps_order:
            order.sort(key=lambda at: file.roles["column"][at].colour in ("", LEFT_OUT))
        for place, at in enumerate(order):
            self._across.moveSection(self._across.visualIndex(at), place)

    def reveal(self, axis: Axis, at: int) -> None:
        """Put the cursor in this row or column, and scroll to it."""
        now = self.currentIndex()
        place = (at, max(0, now.column())) if axis == "row" else (max(0, now.row()), at)
        self.setCurrentIndex(index := self.cells.index(*place))
        self.scrollTo(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._ask_about(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._ask_about(self.currentIndex())

    def _ask_about(self, cell: QModelIndex) -> None:
        if cell.isValid():
            self._ask({"column": cell.column(), "row": cell.row()})

    def _ask(self, places: Mapping[Axis, int]) -> None:
        at, place = places.get("row"), places.get("column")
        x = -self._down.width() if place is None else max(0, self.columnViewportPosition(place))
        y = 0 if at is None else self.rowViewportPosition(at) + self.rowHeight(at)
        self.asked.emit(places, self.viewport().mapToGlobal(QPoint(x, y)))


class _Cursor(QStyledItemDelegate):
    """Outlines the cell that the keyboard is in, and leaves its colour to be seen."""

    def __init__(self, grid: QTableView) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        super().paint(painter, option, index)
        if index == self._grid.currentIndex():
            painter.setPen(QColor(palette().accent if self._grid.hasFocus() else palette().line))
            painter.drawRect(option.rect.adjusted(0, 0, -1, -1))


class _Tabs(QHeaderView):
    """Each names a role in its colour, which the style sheet would paint over."""

    def __init__(self, axis: Axis, cells: _Cells) -> None:
        super().__init__(Qt.Orientation.Horizontal if axis == "column" else Qt.Orientation.Vertical)
        self._axis, self._cells = axis, cells
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def measure(self, at: int) -> int:
        """The width that a tab needs."""
        bold, file = self.font(), self._cells.file
        bold.setBold(True)
        name = QFontMetrics(bold).horizontalAdvance(self._cells.name(self._axis, at))
        title = self.fontMetrics().horizontalAdvance(file.roles[self._axis][at].title)
        title += _ARROW * bool(file.offers.get(self._axis))
        if self._axis == "column":
            return max(name, title) + 2 * _PADDING + 2
        return self._measure_lines() + (title and title + 2 * _PADDING + 2)

    def _measure_lines(self) -> int:
        last = self._cells.name("row", self._cells.rowCount() - 1)
        return self.fontMetrics().horizontalAdvance("0" * len(last)) + 2 * _PADDING

    def paintSection(self, painter: QPainter, rect: QRect, at: int) -> None:
        file, colours, middle = self._cells.file, palette(), Qt.AlignmentFlag.AlignVCenter
        role, name = file.roles[self._axis][at], self._cells.name(self._axis, at)
        tab, beside, font = QRect(rect), rect.adjusted(_PADDING, 0, -_PADDING, 0), self.font()
        if self._axis == "row":
            tab.setLeft(rect.left() + self._measure_lines())
        elif file.names:
            tab.setHeight(rect.height() // 2)
            beside.setTop(tab.bottom())
        painter.save()
        painter.fillRect(rect, QColor(colours.panel))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if role.title:
            ink = colours.named(role.colour or "dim_text")
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_tint(role.colour, 0.18) or QColor(colours.canvas))
            painter.drawRoundedRect(tab.adjusted(1, 2, -1, -2), 4, 4)
            painter.setFont(font)
            painter.setPen(QColor(ink))
            painter.drawText(tab.adjusted(_PADDING, 0, 0, 0), middle, role.title)
            if file.offers.get(self._axis):
                corner = QPoint(tab.right() - _ARROW - 2, tab.center().y() - _ARROW // 2 + 1)
                draw_icon(painter, "menu-down", QRect(corner, QSize(_ARROW, _ARROW)).toRectF(), ink)
        font.setBold(self._axis == "column")
        painter.setFont(font)
        painter.setPen(QColor(colours.text if self._axis == "column" else colours.faint_text))
        room = beside.width() + _PADDING
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(beside.adjusted(0, 0, _PADDING, 0), middle, name)
        painter.restore()


def _tint(colour: str, strength: float) -> QColor | None:
    if colour in ("", LEFT_OUT):
        return None
    tint = QColor(palette().named(colour))
    tint.setAlphaF(strength)
    return tint
