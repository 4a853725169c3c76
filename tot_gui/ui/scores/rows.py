"""The score grid's cells. An entry shows at once, and is stored behind the user's typing."""

from collections.abc import Sequence
from secrets import randbelow
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal

from tot_gui.errors import InputError
from tot_gui.registry import task_for
from tot_gui.results import robustness_for
from tot_gui.search.doubts import format_chance, list_disagreements, list_raters
from tot_gui.search.engine import after_steering
from tot_gui.session.score_grid import HEADINGS, NAME, OVERALL, Entry, enter, list_weights
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.outline import list_in_outline
from tot_gui.thoughts.ratings import (
    OWN,
    describe_ratings,
    format_span,
    list_ratings,
    spell_rating,
)
from tot_gui.thoughts.robustness import Robustness
from tot_gui.thoughts.text import format_score, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import title_of
from tot_gui.thoughts.wording import cut_caption, reasons_of
from tot_gui.ui.entry_list import Index
from tot_gui.ui.shell.workspace import Workspace
from tot_gui.ui.widgets import plain_tip

CHANCE = -2  # as a column

_MOST_ROWS = 2_000
_MOST_DISPUTED, _DISSENT = 5, 0.2  # cells, whose raters are this share of the scale apart
_TOP = QModelIndex()
_Role = Qt.ItemDataRole


class Row(NamedTuple):
    id: str
    parent: str = ""  # only if the row is blank, and its id that of the thought to come


class Rows(QAbstractTableModel):
    """The first row holds the headings. After the criteria comes a column for one more."""

    changed = Signal()
    refused = Signal(str)  # why; empty once an entry is taken

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.graph = ThoughtGraph()
        self.rows: list[Row] = []
        self.columns: list[int] = []
        self.raters: list[str] = []
        self.rater: str | None = None  # whose scores are shown. None: the mean of all
        self.chances: Robustness | None = None
        self.disputed: set[tuple[str, str]] = set()  # thoughts and criteria
        self.mistyped: dict[tuple[str, int], str] = {}  # kept in their cells, to be mended
        self._below = ""  # the thought with a blank row below it, besides the root
        self._blank_ids: dict[str, str] = {}  # by parent
        self._unstored = 0
        self._session_id = 0
        self._shape = (0, 0)

    def refresh(self) -> None:
        snapshot, graph = self._workspace.record, self._workspace.stored
        if (snapshot.id if snapshot else 0) != self._session_id:
            self._session_id, self._unstored = snapshot.id if snapshot else 0, 0
            self.rater, self.mistyped, self._below = None, {}, ""
            self.refused.emit("")
        if not self._unstored:
            self._show(graph or ThoughtGraph())

    def open_row(self, parent: str) -> int:
        """Show a blank row below this thought, and say which it is."""
        self._below = parent
        self._show(self.graph)
        return next(at for at, each in enumerate(self.rows) if each.parent == parent)

    def choose_rater(self, rater: str | None) -> None:
        self.rater = rater
        self._show(self.graph)

    def make_row(self, parent: str) -> Row:
        return Row(f"t0-{randbelow(10**12)}", parent)

    def take(self, entries: Sequence[Entry]) -> None:
        """As one event. If one of them cannot be taken, none is."""
        rater, session_id, draft = self.rater or OWN, self._session_id, Draft(self.graph)
        try:
            enter(draft, entries, rater)
        except InputError as error:
            if len(entries) == 1 and entries[0].text:
                self.mistyped[entries[0].row, entries[0].column] = entries[0].text
            self._show(self.graph)
            self.refused.emit(str(error))
            return
        for each in entries:
            self.mistyped.pop((each.row, each.column), None)
        if not self.mistyped:
            self.refused.emit("")

        def settle(outcome: object) -> None:
            if isinstance(outcome, Exception):
                self._workspace.failed.emit(outcome)
            if session_id == self._session_id:
                self._unstored = max(0, self._unstored - 1)
                self.refresh()

        if len(draft) > len(self.graph):  # the next is likely to be its sibling
            self._below = draft.thoughts[-1].parents[0]
        after_steering(draft)
        self._unstored += 1
        self._show(draft.finish())
        self._workspace.do(lambda session, _: session.enter(entries, rater), settle, settle)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.is_editable(index) else flags

    def is_editable(self, index: Index) -> bool:
        if not index.isValid() or self._workspace.moment or self._workspace.preview:
            return False
        row, column = self.locate(index)
        if row.id == HEADINGS:
            return column > NAME
        if column == NAME:
            return not ((thought := self.find_thought(index)) and "\n" in thought.text)
        return column != CHANCE and column <= len(self.graph.settings.rubric.criteria)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self._describe(index)
        if role == _Role.EditRole:
            return self._describe_to_edit(index)
        return plain_tip(self._explain(index)) if role == _Role.ToolTipRole else None

    def locate(self, index: Index) -> tuple[Row, int]:
        return self.rows[index.row()], self.columns[index.column()]

    def find_thought(self, index: Index) -> Thought | None:
        row = self.rows[index.row()]
        return None if row.parent or row.id == HEADINGS else self.graph[row.id]

    def find_criterion(self, index: Index) -> str | None:
        names, column = self.graph.settings.rubric.names, self.columns[index.column()]
        return names[column - 1] if 0 < column <= len(names) else None

    def _show(self, graph: ThoughtGraph) -> None:
        """With no reset, which would close the cell that is being typed in."""
        self.graph, self.rows = graph, self._list_rows(graph)
        self.chances = robustness_for(graph) if len(graph) > 2 else None  # one has no rival
        if not self._workspace.preview:  # which changes no rating
            self._compare_raters(graph)
        count, has_chances = (
            len(graph.settings.rubric.criteria),
            task_for(graph.settings).is_decision,
        )
        self.columns = [*range(count + 2), OVERALL, *[CHANCE] * has_chances]
        self._resize(len(self.rows), len(self.columns))
        self.changed.emit()

    def _compare_raters(self, graph: ThoughtGraph) -> None:
        self.raters = [] if graph.is_large else list_raters(graph)
        scale, found = graph.settings.rubric.scale, list_disagreements(graph) if self.raters else []
        wide = (e for e in found[:_MOST_DISPUTED] if e.gap >= _DISSENT * (scale.high - scale.low))
        self.disputed = {(each.thought.id, each.criterion) for each in wide}
        self.rater = self.rater if self.rater in self.raters else None

    def _resize(self, height: int, width: int) -> None:
        old_height, old_width = self._shape
        if height != old_height:
            begin = self.beginInsertRows if height > old_height else self.beginRemoveRows
            begin(_TOP, min(height, old_height), max(height, old_height) - 1)
            self._shape = height, old_width
            self.endInsertRows() if height > old_height else self.endRemoveRows()
        if width != old_width:
            begin = self.beginInsertColumns if width > old_width else self.beginRemoveColumns
            begin(_TOP, min(width, old_width), max(width, old_width) - 1)
            self._shape = height, width
            self.endInsertColumns() if width > old_width else self.endRemoveColumns()

    def _list_rows(self, graph: ThoughtGraph) -> list[Row]:
        """Of a large graph, only the way to the open row, and its siblings."""
        if not len(graph):
            return []
        parent = graph[self._below if self._below in graph else graph.root.id]
        if graph.is_large:
            thoughts = [*graph.path(parent)[1:], *graph.own_children(parent)][:_MOST_ROWS]
            return [Row(HEADINGS), *(Row(t.id) for t in thoughts), self._make_blank(parent.id)]
        thoughts = list_in_outline(graph)
        rows = [Row(each.id) for each in thoughts]
        if last := parent if parent.parents else None:
            while children := graph.own_children(last):
                last = children[-1]
            rows.insert(rows.index(Row(last.id)) + 1, self._make_blank(parent.id))
        return [Row(HEADINGS), *rows, self._make_blank(graph.root.id)]

    def _make_blank(self, parent: str) -> Row:
        if parent not in self._blank_ids or self._blank_ids[parent] in self.graph:
            self._blank_ids[parent] = self.make_row(parent).id
        return Row(self._blank_ids[parent], parent)

    def _describe(self, index: Index) -> str:
        (row, column), graph = self.locate(index), self.graph
        thought, criterion = self.find_thought(index), self.find_criterion(index)
        if (row.id, column) in self.mistyped:
            return self.mistyped[row.id, column]
        if row.id == HEADINGS:
            names = "Option" if task_for(graph.settings).is_decision else "Thought"
            return criterion or {NAME: names, OVERALL: "Score", CHANCE: "Chance"}.get(column, "")
        if thought is None:
            return ""
        if criterion:
            given = list_ratings(thought, criterion)
            if self.rater is None and self.raters and criterion in thought.criteria:
                decimals = 1 if graph.settings.rubric.scale.high > 1 else 2
                return f"{thought.criteria[criterion]:.{decimals}f}"
            span = next(iter(given.values()), None) if self.rater is None else given.get(self.rater)
            return format_span(span) if span else ""
        if column == OVERALL and (score := graph.score(thought)) is not None:
            return (
                f"{score:.2f}"
                if 1 <= graph.settings.rubric.scale.high < 1e6
                else format_score(score)
            )
        if column == CHANCE and self.chances and thought.id in self.chances.first:
            return format_chance(self.chances.first[thought.id])
        return shorten(title_of(graph, thought), 200) if column == NAME else ""

    def _describe_to_edit(self, index: Index) -> str:
        row, column = self.locate(index)
        thought, criterion = self.find_thought(index), self.find_criterion(index)
        if (row.id, column) in self.mistyped or not (thought or criterion):
            return self.mistyped.get((row.id, column), "")
        if thought is None:
            weight = list_weights(self.graph.settings.rubric)[criterion or ""]
            return f"{criterion} {100 * weight:.3g}%" if row.id == HEADINGS else ""
        if criterion:
            return spell_rating(thought, criterion, self.rater or OWN)
        if column == OVERALL:
            return "" if thought.overall is None else f"{thought.overall:.12g}"
        return thought.text if column == NAME else ""

    def _explain(self, index: Index) -> str:
        row, column = self.locate(index)
        thought, criterion = self.find_thought(index), self.find_criterion(index)
        if row.id == HEADINGS and criterion:
            meaning = self.graph.settings.rubric.criteria[column - 1].description
            return f"{criterion}\n{meaning}".strip()
        if row.id == HEADINGS:
            return _TIPS.get(column, "Add a criterion, as in “price 30%”")
        if thought and criterion:
            reason = reasons_of(thought).get(criterion, "")
            return f"{describe_ratings(thought, criterion)}\n{reason}".strip()
        if thought and column == NAME:
            return f"{shorten(thought.text, 400)}\n{cut_caption(self.graph, thought)}".strip()
        return ""


_TIPS = {
    NAME: "",
    OVERALL: "The weighted mean. A score typed here takes its place",
    CHANCE: "How often it comes first, as the weights and scores vary",
}
