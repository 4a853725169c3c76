"""The score grid, and below it how firm the decision is and where its raters differ."""

from functools import partial

from PySide6.QtCore import QModelIndex, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from tot_gui.files.options.blank_sheet import describe_scale
from tot_gui.registry import task_for
from tot_gui.search import doubts
from tot_gui.session.score_grid import list_weights
from tot_gui.thoughts.ratings import name_rater
from tot_gui.thoughts.text import shorten
from tot_gui.ui.scores import sheets
from tot_gui.ui.scores.grid import ScoreGrid
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import button, column, label, named, restyle, row

_FIRST_HEADING = "Type each criterion as a heading, with its weight: price 30%. Tab moves on."
_CELLS = "A range such as “5-8” says that you are unsure. A reason can follow in brackets."


class ScoresPanel(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._workspace = workspace = window.workspace
        self.grid = ScoreGrid(workspace)
        self._rows = self.grid.rows
        self.raters = named(QComboBox(), "Whose scores", "What you type goes to the one shown")
        self.raters.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._sub = button("Add a sub-option", self._add_below, "link")
        self._choose = button("Choose", self._flip_choice, "link")
        self._send = button("Blank sheet…", partial(sheets.save_blank, window), "link")
        named(self._send, "Blank sheet…", "A workbook for colleagues, with none of your scores")
        self._take = button("Add replies…", partial(sheets.ask_for_sheets, window), "link")
        named(self._take, "Add replies…", "Or drop their sheets on the window")
        self.error, self._hint = label(role="danger", wrap=True), label(role="small", wrap=True)
        self.firmness, self.findings = label(wrap=True), label(role="dim", wrap=True)
        self._assumptions = label(doubts.ASSUMPTIONS, "small", wrap=True)
        self._explain = button("Assumptions", self._flip_assumptions, "link")
        tools = row(self._sub, self._choose, None, self.raters, self._send, self._take, spacing=2)
        tools.setContentsMargins(4, 2, 4, 4)
        said = column(
            self.error,
            row((self.firmness, 1), self._explain),
            self._assumptions,
            self.findings,
            self._hint,
            spacing=4,
        )
        said.setContentsMargins(12, 6, 12, 2)
        self.setLayout(column((self.grid, 1), said, tools, spacing=0))
        self._hint.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.error.hide()
        self._assumptions.hide()
        self._rows.changed.connect(self._show_findings)
        self._rows.refused.connect(self._complain)
        self.raters.activated.connect(lambda: self._rows.choose_rater(self.raters.currentData()))
        self.grid.selectionModel().currentChanged.connect(self._select)
        workspace.shown_changed.connect(self._refresh)
        workspace.opened.connect(self.grid.start)
        workspace.selection_changed.connect(self._follow_selection)
        window.closing.connect(self.grid.finish_typing)
        self.grid.start()

    def minimumSizeHint(self) -> QSize:
        """The panels on the left are narrow while it is behind their tabs."""
        return QSize()

    def showEvent(self, event: QShowEvent) -> None:
        self._rows.refresh()

    def _refresh(self) -> None:
        if not self.visibleRegion().isEmpty():
            self._rows.refresh()

    def _select(self, index: QModelIndex) -> None:
        if index.isValid() and self.grid.hasFocus() and (thought := self._rows.find_thought(index)):
            self._workspace.select([thought.id])
        self._show_tools()

    def _follow_selection(self) -> None:
        if len(self._workspace.selection) == 1 and not self.grid.hasFocus():
            self.grid.highlight(self._workspace.selection[0])

    def _add_below(self) -> None:
        if thought := self._rows.find_thought(self.grid.currentIndex()):
            self.grid.open_row(thought.id)
            self.grid.setFocus()

    def _flip_choice(self) -> None:
        if thought := self._rows.find_thought(self.grid.currentIndex()):
            chosen = None if self._rows.graph.cursor.choice == thought.id else thought.id
            self._workspace.do(lambda session, _: session.choose(chosen))

    def _flip_assumptions(self) -> None:
        self._assumptions.setVisible(self._assumptions.isHidden())

    def _complain(self, why: str) -> None:
        self.error.setText(why)
        self.error.setVisible(bool(why))

    def _show_findings(self) -> None:
        graph, chances = self._rows.graph, self._rows.chances
        rubric, firmness, findings = graph.settings.rubric, "", list[str]()
        if chances:
            firmness = doubts.describe_firmness(graph, chances)
            findings = [
                doubts.describe_worth_finding(graph, chances),
                doubts.describe_disagreements(graph),
                doubts.describe_favourites(graph),
            ]
        restyle(self.firmness, "role", "warning" if chances and chances.too_close else "")
        total = sum(list_weights(rubric).values())
        hint = "" if firmness else f"{describe_scale(rubric.scale)} {_CELLS}"
        if round(total, 2) != 1:
            hint = f"The weights add up to {total:.0%}, so each counts in proportion. {hint}"
        for each, text in (
            (self.firmness, firmness),
            (self.findings, "\n".join(filter(None, findings))),
            (self._hint, hint if rubric.criteria else _FIRST_HEADING),
        ):
            each.setText(text)
            each.setVisible(bool(text))
        self._show_tools()

    def _show_tools(self) -> None:
        rows, index = self._rows, self.grid.currentIndex()
        is_decision = task_for(rows.graph.settings).is_decision
        is_ready = is_decision and len(rows.graph) > 1 and bool(rows.graph.settings.rubric.criteria)
        thought = rows.find_thought(index) if 0 <= index.row() < len(rows.rows) else None
        for each in (self._sub, self._choose):
            each.setVisible(is_decision and len(rows.graph) > 1)
            each.setEnabled(thought is not None)
        is_chosen = thought and rows.graph.cursor.choice == thought.id
        self._choose.setText("Take back" if is_chosen else "Choose")
        self._explain.setVisible(bool(self.firmness.text()))
        if self._explain.isHidden():
            self._assumptions.hide()
        self._send.setVisible(is_ready)
        self._take.setVisible(is_ready)
        self.raters.setVisible(bool(rows.raters))
        shown = [None, *rows.raters]
        if shown != [self.raters.itemData(at) for at in range(self.raters.count())]:
            self.raters.clear()
            for rater in shown:
                title = "Everyone" if rater is None else shorten(name_rater(rater), 16)
                self.raters.addItem(title, rater)
        self.raters.setCurrentIndex(shown.index(rows.rater))
