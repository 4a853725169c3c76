"""Sessions and runs as rows, fetched a page at a time off the UI thread."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from tot_gui.log.batches import Batch
from tot_gui.log.queries import NEWEST_FIRST, Filter, Order
from tot_gui.log.runs import Listing, Run
from tot_gui.log.store import Log
from tot_gui.log.summaries import Summary
from tot_gui.thoughts.text import shorten
from tot_gui.ui.log import words
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.workspace import Workspace
from tot_gui.ui.terms import explain_terms
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_PAGE, _EVERYTHING = 100, 2**62


Row = Summary | Run
_Shares = dict[tuple[type, int], int]  # how many of a row's sessions are shared, where any are


class Column(NamedTuple):
    title: str
    field: str  # to sort by
    width: int  # 0 shares what room is left
    text: Callable[[Summary], str]
    of_run: Callable[[Run], str] = lambda _: ""
    is_number: bool = False


def _number(field: str, width: int) -> Column:
    def text(row: Row) -> str:
        return f"{getattr(row, field):,}"

    return Column(field.capitalize(), field, width, text, text, is_number=True)


def _started(row: Row) -> str:
    return words.when(row.created_at)


COLUMNS = (
    Column("Session", "title", 0, lambda each: each.title, lambda run: run.title),
    Column("Answer", "answer", 0, words.answer, words.size),
    Column("Result", "status", 150, words.result, words.result),
    Column("Task", "task", 84, lambda each: each.task, lambda run: ", ".join(run.tasks)),
    Column("Model", "model", 96, lambda each: each.model, lambda run: ", ".join(run.models)),
    Column("Outcome", "outcome", 104, lambda each: words.OUTCOMES.get(each.outcome, "")),
    Column("Tags", "tags", 90, lambda each: ", ".join(each.tags)),
    Column("Started", "created_at", 104, _started, _started),
    _number("thoughts", 86),
    _number("tokens", 86),
    Column("#", "id", 56, lambda each: str(each.id), is_number=True),
)


class SessionRows(QAbstractTableModel):
    loaded = Signal()

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self.where = Filter()
        self._workspace = workspace
        self._originals: dict[int, int] = {}
        self._shares: _Shares = {}
        self._has_more = False
        self._open_run: int | None = None
        self._order, self._limit = NEWEST_FIRST, _PAGE
        self._fetching = Latest(workspace.jobs, self)
        self._working: set[int] = set()
        workspace.activity_changed.connect(self._note_work)

    def set_filter(self, where: Filter) -> None:
        self.where, self._limit = where, _PAGE
        self.refresh()

    def refresh(self) -> None:
        log, record = self._workspace.log, self._workspace.record
        where, limit, order = self.where, self._limit, self._order

        def fetch(_: object) -> tuple[Listing, _Shares, Batch | None]:
            listing = log.listing(where, limit, order)
            shares = _count_shared(log, where, listing.rows)
            return listing, shares, log.batches.of_session(record.id if record else 0)

        self._fetching.start(fetch, self._take)

    def fetch_all(self, then: Callable[[], object]) -> None:
        self._limit = _EVERYTHING
        self.loaded.connect(lambda: then(), Qt.ConnectionType.SingleShotConnection)
        self.refresh()

    def row_of(self, session_id: int) -> int | None:
        """Its own row or, for the open session, that of its run."""
        places = {_key(each): at for at, each in enumerate(self.rows)}
        record = self._workspace.record
        run = self._open_run if record and record.id == session_id else None
        return places.get((Summary, session_id), places.get((Run, run or 0)))

    def title(self, row: Row) -> str:
        """A share and a fork come first, where a narrow column cannot cut them off."""
        title = row.title
        if isinstance(row, Summary) and row.id in self._originals:
            title = f"Fork of #{self._originals[row.id]} · {title.removesuffix(' (fork)')}"
        if shared := self._shares.get(_key(row)):
            is_partly = isinstance(row, Run) and shared < row.sessions
            return f"{shared:,} shared · {title}" if is_partly else f"Shared · {title}"
        return title

    def has_shared(self, row: Row) -> bool:
        return _key(row) in self._shares

    def mark(self, row: Row) -> tuple[str, str]:
        return ("progress-clock", "accent") if self._is_working(row) else words.mark(row)

    def result(self, row: Row) -> str:
        return "Working…" if self._is_working(row) else words.result(row)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        field = COLUMNS[column].field.replace("created_at", "id")  # the same order, and indexed
        wanted = Order(field, order == Qt.SortOrder.DescendingOrder)
        if wanted != self._order:
            self._order = wanted
            self.set_filter(self.where)

    def canFetchMore(self, parent: Index) -> bool:
        return not parent.isValid() and self._has_more

    def fetchMore(self, parent: Index) -> None:
        if self.canFetchMore(parent):
            self._limit, self._has_more = self._limit * 2, False
            self.refresh()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.TextAlignmentRole:
            return _alignment(COLUMNS[section])
        if role == _Role.ToolTipRole:
            return explain_terms(COLUMNS[section].title)
        return COLUMNS[section].title if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = self.rows[index.row()], COLUMNS[index.column()]
        if role == _Role.DisplayRole:
            return shorten(self.text(row, column), 200)
        if role == _Role.TextAlignmentRole:
            return _alignment(column)
        if role == _Role.DecorationRole and not index.column():
            return icon(*self.mark(row))
        if role == _Role.AccessibleDescriptionRole:
            return self.result(row)
        if role == _Role.ToolTipRole and column.field == "status":
            return explain_terms(self.result(row)) or plain_tip(self.result(row))
        if role == _Role.ToolTipRole and (index.column() or isinstance(row, Run)):
            return plain_tip(shorten(self.text(row, column), 400))
        if role == _Role.ToolTipRole and isinstance(row, Summary):
            return plain_tip(f"Session {row.id}\n{shorten(row.problem, 400)}")
        return None

    def text(self, row: Row, column: Column) -> str:
        if column is COLUMNS[0]:
            return self.title(row)
        if column.field == "status":
            return self.result(row)
        return column.of_run(row) if isinstance(row, Run) else column.text(row)

    def _is_working(self, row: Row) -> bool:
        return isinstance(row, Summary) and row.id in self._working

    def _note_work(self) -> None:
        before, self._working = self._working, self._workspace.working
        if before != self._working and self.rows:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.rows) - 1, len(COLUMNS) - 1)
            )

    def _take(self, found: tuple[Listing, _Shares, Batch | None]) -> None:
        """Not a reset, so that views keep their selection and their place."""
        (rows, self._originals, self._has_more), shares, run = found
        self._open_run = run.id if run else None
        if rows != self.rows or shares != self._shares:
            self.layoutAboutToBeChanged.emit()
            places = {_key(each): at for at, each in enumerate(rows)}
            held = self.persistentIndexList()
            moved = [places.get(_key(self.rows[index.row()])) for index in held]
            self.rows, self._shares = rows, shares
            self.changePersistentIndexList(
                held,
                [
                    _TOP if at is None else self.index(at, index.column())
                    for index, at in zip(held, moved, strict=True)
                ],
            )
            self.layoutChanged.emit()
        self.loaded.emit()


def _count_shared(log: Log, where: Filter, rows: list[Row]) -> _Shares:
    listed = tuple(each.id for each in rows if isinstance(each, Summary))
    shares: _Shares = {
        (Summary, each): 1 for (each,) in log.select(["id"], Filter(ids=listed, shared=True))
    }
    runs = log.runs(replace(where, shared=True)) if len(listed) < len(rows) else []
    return shares | {_key(run): run.sessions for run in runs}


def _key(row: Row) -> tuple[type, int]:
    return type(row), row.id


def _alignment(column: Column) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column.is_number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
