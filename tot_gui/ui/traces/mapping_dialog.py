"""Shows how any tree's file was read, beside the tree that it gives, and takes corrections."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem

from tot_gui.errors import InputError, TotError
from tot_gui.files.traces.field_map import Choices, FieldMap
from tot_gui.files.traces.glance import Glance
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.mapped import Reading, mapping_of, read_mapped
from tot_gui.files.traces.node_sets import TOP, places_of_nodes
from tot_gui.files.traces.source import Source
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted, format_score, shorten
from tot_gui.thoughts.titles import title_of
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.file_preview import FilePreview, MarkedFile
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import palette
from tot_gui.ui.traces.field_roles import KEEP, mark_fields, reassign
from tot_gui.ui.widgets import choice, column, holder, label, named, row

_SHOWN = 200
_WIDEST_INDENT = 120  # so that a deep tree leaves room for its texts
_WAYS = {"higher": "Higher is better", "lower": "Lower is better"}
_ADVICE = "Click the label above a field to say what it is. That is remembered for such files."


class _Trial(NamedTuple):
    mapping: FieldMap
    places: list[str]
    file: MarkedFile
    searches: int
    reading: Reading | None  # the first that has a question, or else the first
    outcome: Snapshot | InputError


class MappingDialog(Dialog):
    def __init__(self, window: Window, glance: Glance, then: Callable[[Glance], object]) -> None:
        super().__init__(window, f"Import {shorten(glance.source.name, 60)}", "Import")
        self._glance, self._then = glance, then
        self._reading = Latest(window.jobs, self)
        self._choices, self._mapping, self._fields = Choices(), FieldMap(), dict[str, str]()
        self._place = named(QComboBox(), "Where the nodes are")
        self._place.activated.connect(
            lambda: self._read(Choices({"nodes": self._place.currentData()}))
        )
        self._way = choice("Which way is better", _WAYS)
        self._way.activated.connect(
            lambda: self._change(Choices(lower_is_better=self._way.currentData() == "lower"))
        )
        for box in (self._place, self._way):
            box.hide()
        self.tree = named(QTreeWidget(), "Preview of the tree")
        self.tree.setHeaderLabels(["Thought", "Score"])
        self.tree.setUniformRowHeights(True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.summary = label("Reading…", wrap=True)
        self.preview = FilePreview(holder(column(self.summary, self._way, (self.tree, 1))))
        self.preview.role_chosen.connect(self._assign)
        self.body.addLayout(row((label(_ADVICE, "dim"), 1), self._place))
        self.body.addWidget(self.preview, 1)
        self.resize(1120, 600)
        self.preview.setFocus()
        self._read(self._choices)

    def submit(self) -> None:
        self.accept()
        choices = replace(self._choices, lower_is_better=self._mapping.lower_is_better)
        source = self._glance.source.with_choices(choices)
        self._then(replace(self._glance, source=source, is_mapped=True))

    def _assign(self, axis: str, at: int, key: str) -> None:
        file = self.preview.file
        if axis == "row":
            self._change(Choices(rows={file.lines[at]: key == KEEP}))
        else:
            self._change(Choices(reassign(self._fields, file.names[at], key)))

    def _change(self, change: Choices) -> None:
        self._read(self._choices.add(change))

    def _read(self, choices: Choices) -> None:
        self._choices, source = choices, self._glance.source
        if choices != source.choices:
            source = source.with_choices(choices)
        self.ok.setEnabled(False)
        self._reading.start(lambda _: _try_reading(source), self._show, failed=self._refuse)

    def _refuse(self, error: Exception) -> None:
        self.tree.clear()
        self.summary.setText("No tree.")
        self.preview.tell()
        self.show_error(error if isinstance(error, TotError) else TotError(repr(error)))

    def _show(self, trial: _Trial) -> None:
        mapping, reading, record = trial.mapping, trial.reading, trial.outcome
        self._mapping, self._fields = mapping, dict(mapping.fields)
        self._choices = replace(self._choices, base=self._choices.base or mapping)
        place = mapping.fields.get("nodes", TOP)
        self._place.clear()
        for each in dict.fromkeys([*trial.places, place]):
            where = "the whole file" if each == TOP else shorten(each, 50)
            self._place.addItem(f"Nodes in {where}", each)
        self._place.setCurrentIndex(self._place.findData(place))
        self._place.setVisible(self._place.count() > 1)
        self._way.setCurrentIndex(int(mapping.lower_is_better))
        self._way.setVisible("score" in mapping.fields)
        self.preview.show_file(trial.file)
        if isinstance(record, InputError) or reading is None:
            self._refuse(record if isinstance(record, InputError) else InputError("It is empty."))
            return
        self._fields.setdefault("winner", reading.winner_field)
        self._show_tree(record, has_winner=not reading.questions)
        self.summary.setText(_summarise(trial, reading, record))
        self.show_error(None)
        self.ok.setEnabled(not reading.questions)
        # The tabs and the box already show the fields and the direction.
        notes = [x for x in record.annotations.assumptions if x not in mapping.notes()]
        self.preview.tell(notes=notes)
        for question in reading.questions[:1]:
            answers = {title: partial(self._change, x) for title, x in question.answers.items()}
            self.preview.tell([question.text], answers=answers)
            for at in question.rows:
                self.preview.grid.reveal("row", at)

    def _show_tree(self, record: Snapshot, *, has_winner: bool) -> None:
        graph = record.graph
        self.tree.clear()
        depth = min(graph.settings.depth, _SHOWN)
        self.tree.setIndentation(max(1, min(14, _WIDEST_INDENT // depth)))
        items: dict[str, QTreeWidgetItem] = {}
        for thought in islice(graph, _SHOWN):
            score = "failed" if thought.failed else format_score(graph.score(thought))
            star = "★ " * (has_winner and thought is record.winner)
            cells = [star + shorten(title_of(graph, thought), 120), score * bool(thought.parents)]
            above = items[thought.parents[0]] if thought.parents else self.tree.invisibleRootItem()
            items[thought.id] = item = QTreeWidgetItem(above, cells)
            if thought.failed or not graph.is_live(thought):
                item.setForeground(0, QColor(palette().dim_text))
        self.tree.expandAll()


def _try_reading(source: Source) -> _Trial:
    """Off the UI thread. A file that gives no tree is still shown, to be corrected."""
    mapping, readings, reading = mapping_of(source), list[Reading](), None
    outcome: Snapshot | InputError
    try:
        readings = list(read_mapped(source))
        reading = next((each for each in readings if each.questions), readings[0])
        outcome = record_of(reading.search, source)
        outcome.winner  # noqa: B018 (worked out here)
    except InputError as error:
        outcome = error
    file = mark_fields(source, mapping, reading)
    return _Trial(mapping, places_of_nodes(source.values), file, len(readings), reading, outcome)


def _summarise(trial: _Trial, reading: Reading, record: Snapshot) -> str:
    graph, winner = record.graph, record.winner
    lead = f"Search {reading.number + 1:,} of {trial.searches:,}: " * (trial.searches > 1)
    size = f"{counted(len(graph) - 1, 'thought')} in {counted(graph.settings.depth, 'level')}"
    if reading.questions:
        return f"{lead}{size}. Nothing wins until the question is answered."
    if winner is None:
        return f"{lead}{size}. Nothing wins."
    is_named = winner.id == reading.search["winner"]
    why = f", as “{shorten(reading.winner_field, 30)}” says" * is_named
    return f"{lead}{size}. “{shorten(title_of(graph, winner), 40)}” wins{why}."
