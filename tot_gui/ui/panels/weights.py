"""Weights, threshold and keep. Dragging previews the cuts, and letting go commits them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLabel, QWidget

from tot_gui.drawing.marks import marks_of
from tot_gui.errors import InputError
from tot_gui.registry import strategy_for, task_for
from tot_gui.results import robustness_for
from tot_gui.search.diagnosis import diagnose
from tot_gui.search.judges import judge_for
from tot_gui.search.reweighing import Preview, preview
from tot_gui.thoughts.rubric import Rubric, Scale
from tot_gui.thoughts.settings import SETTINGS, Settings
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import format_score, shorten
from tot_gui.thoughts.winner import winner
from tot_gui.ui.panels.outlook import Outlook
from tot_gui.ui.panels.slider import SettingSlider
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import (
    ElidedLabel,
    Fold,
    clear,
    column,
    holder,
    icon_button,
    label,
    named,
    plain_tip,
    row,
    show_at_once,
)

Change = Callable[[Settings], Settings]

_CUSTOM = "custom"
_THRESHOLD_STEPS = 100
_LONGEST_KEEP = 12
_OUTLOOK_LINES, _GAP = 3, 6
_ABOUT = (
    "No criteria, so nothing to weigh.",
    "One criterion makes the score.",
    "How much each criterion counts in a score.",
)


class _Row(NamedTuple):
    title: QLabel
    slider: SettingSlider
    figure: QLabel


class WeightsPanel(QWidget):
    height_wanted = Signal(int)

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._workspace = workspace = window.workspace
        self._previewing = Latest(window.jobs, self)
        self._weights: dict[str, _Row] = {}
        self._presets: dict[str, Rubric] = {}

        self._preset = named(QComboBox(), "Preset", "Give one criterion half of the weight")
        self._preset.activated.connect(self._apply_preset)
        self._about = ElidedLabel(role="small")
        self._edit = icon_button(
            "playlist-edit", "Edit the criteria", lambda: window.commands["search.rubric"].trigger()
        )
        self._ties = self._make_check_box("keep_ties")
        self._half = self._make_check_box("keep_half")
        self._grid, rules = _make_grid(), _make_grid()
        self._keep = self._add_row(rules, 0, "keep", SETTINGS["keep"].help, self._keep_change)
        self._threshold = self._add_row(
            rules, 1, "threshold", SETTINGS["threshold"].help, self._threshold_change
        )
        self._rules = holder(column(rules, row(self._ties, self._half, None, spacing=14)))
        self._fold = Fold("Pruning", self._rules)
        named(self._fold, "Pruning", "The rules that cut thoughts, so that the search can go on")
        self._outlook = Outlook(window)
        self._outlook.found.connect(self._mark_tipping_points)
        heading = row((self._preset, 1), (self._about, 1), self._edit, spacing=4)
        self._rows = (heading, self._grid, row(self._fold, None), column(self._rules))
        layout = column(*self._rows, self._outlook, None, spacing=_GAP)
        layout.setContentsMargins(12, 4, 12, 6)
        self.setLayout(layout)
        self._measuring = QTimer(self, singleShot=True, interval=0)
        self._measuring.timeout.connect(self._ask_for_height)
        self._fold.toggled.connect(lambda: self._measuring.start())
        self._build(Rubric())
        workspace.opened.connect(self._suit_session)
        workspace.shown_changed.connect(self._refresh)
        workspace.failed.connect(self._refresh)
        self._refresh()

    def _suit_session(self) -> None:
        """The rules are folded away for a ticket and a typed decision, which seldom need them."""
        task, graph = self._workspace.task, self._workspace.shown
        settings = graph.settings if graph else Settings()
        has_rules = settings.has_keep or settings.threshold is not None
        is_typed = task.is_decision and not (task.can_generate or has_rules)
        self._fold.setChecked(settings.is_simulated or not (task.is_ticket or is_typed))
        self._measuring.start()

    def _ask_for_height(self) -> None:
        """With room for what a drag would cut, so that no slider moves under the pointer."""
        above = sum(each.sizeHint().height() + _GAP for each in self._rows if not each.isEmpty())
        self.height_wanted.emit(above + _OUTLOOK_LINES * self.fontMetrics().lineSpacing() + _GAP)

    def _build(self, rubric: Rubric) -> None:
        clear(self._grid)
        self._described = [(each.name, each.description) for each in rubric.criteria]
        self._weights = {
            name: self._add_row(self._grid, line, name, tip, partial(self._weight_change, name))
            for line, (name, tip) in enumerate(self._described)
        }
        show_at_once(self._grid)
        sliders = (each.slider for each in self._weights.values())
        rules = (self._fold, self._keep.slider, self._threshold.slider, self._ties, self._half)
        for first, second in pairwise([self._preset, *sliders, *rules]):
            QWidget.setTabOrder(first, second)
        self._measuring.start()

    def _add_row(
        self, grid: QGridLayout, line: int, name: str, tip: str, change: Callable[[int], Change]
    ) -> _Row:
        title = label(shorten(name, 16))
        title.setToolTip(plain_tip(f"{name}\n{tip}".strip()))
        slider, figure = SettingSlider(f"{name} slider", tip), label()
        slider.valueChanged.connect(lambda value: self._preview(change(value)))
        slider.rested.connect(lambda: self._commit(change(slider.value())))
        grid.addWidget(title, line, 0)
        grid.addWidget(slider, line, 1)
        grid.addWidget(figure, line, 2, Qt.AlignmentFlag.AlignRight)
        return _Row(title, slider, figure)

    def _make_check_box(self, field: str) -> QCheckBox:
        title = SETTINGS[field].title
        box = named(QCheckBox(title), title, SETTINGS[field].help)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.clicked.connect(lambda checked: self._workspace.configure(**{field: checked}))
        return box

    def _weight_change(self, name: str, percent: int) -> Change:
        return lambda settings: settings.changed(
            rubric=settings.rubric.with_share(name, percent / 100)
        )

    def _threshold_change(self, position: int) -> Change:
        return lambda settings: settings.changed(
            threshold=_threshold_at(settings.rubric.scale, position)
        )

    def _keep_change(self, position: int) -> Change:
        keep = None if position == self._keep.slider.maximum() else position + 1
        return lambda settings: settings.changed(keep=keep)

    def _apply_preset(self) -> None:
        if rubric := self._presets.get(self._preset.currentText()):
            self._commit(lambda settings: settings.changed(rubric=rubric))

    def _preview(self, change: Change) -> None:
        if (snapshot := self._workspace.record) is None:
            return
        try:
            settings = change(snapshot.graph.settings)
        except InputError as error:
            self._outlook.setText(error.message)
            return

        def show(result: Preview) -> None:
            if self._workspace.record is snapshot:
                self._workspace.show_preview(result)

        self._show_figures(settings)
        self._previewing.start(lambda _: _make_preview(snapshot, settings), show)

    def _commit(self, change: Change) -> None:
        def settle(error: object) -> None:
            self._workspace.show_preview(None)
            if isinstance(error, Exception):
                self._workspace.failed.emit(error)

        self._previewing.cancel()
        self._workspace.do(
            lambda session, _: session.configure(change(session.graph.settings)), settle, settle
        )

    def _refresh(self) -> None:
        snapshot, graph = self._workspace.record, self._workspace.shown
        self.setEnabled(snapshot is not None and self._workspace.moment is None)
        if snapshot is None or graph is None or self._workspace.preview:
            return
        settings = graph.settings
        rubric = settings.rubric
        if [(each.name, each.description) for each in rubric.criteria] != self._described:
            self._build(rubric)
        strictness = 0 if settings.threshold is None else rubric.scale.fraction(settings.threshold)
        self._threshold.slider.place(round(strictness * _THRESHOLD_STEPS), _THRESHOLD_STEPS)
        all_kept = max(_LONGEST_KEEP, settings.keep or 0)
        self._keep.slider.place(settings.keep - 1 if settings.keep else all_kept, all_kept)
        uses_keep = strategy_for(settings).uses_keep
        for control in (*self._keep, self._ties, self._half):
            control.setVisible(uses_keep)
        self._fold.setText(f"Pruning: {_describe_rules(settings, uses_keep)}")
        self._ties.setChecked(settings.keep_ties)
        self._half.setChecked(settings.keep_half)
        self._show_figures(settings)
        self._show_presets(_balanced(snapshot, rubric), rubric)

    def _show_figures(self, settings: Settings) -> None:
        for name, share in settings.rubric.shares.items():
            _, slider, figure = self._weights[name]
            slider.place(round(100 * share))
            slider.setEnabled(len(self._weights) > 1)
            figure.setText(f"{share:.0%}")
        threshold = settings.threshold
        self._threshold.figure.setText("off" if threshold is None else format_score(threshold))
        self._keep.figure.setText(settings.keep_text)

    def _show_presets(self, balanced: Rubric, rubric: Rubric) -> None:
        self._presets = balanced.presets()
        matching = (name for name, each in self._presets.items() if _same_shares(each, rubric))
        current = next(matching, _CUSTOM)
        names = list(dict.fromkeys([*self._presets, current]))
        # Only if they differ, as the list may be open while a program writes.
        if names != [self._preset.itemText(at) for at in range(self._preset.count())]:
            self._preset.clear()
            self._preset.addItems(names)
        self._preset.setCurrentText(current)
        self._preset.setVisible(len(rubric.criteria) > 2)  # of two, a slider is quicker
        self._about.setVisible(self._preset.isHidden())
        self._about.setText(_ABOUT[min(2, len(rubric.criteria))])
        self._edit.setVisible(not self._workspace.is_touring)

    def _mark_tipping_points(self, percents: dict[str, int]) -> None:
        for name, (_, slider, _) in self._weights.items():
            slider.mark(percents[name] / 100 if name in percents else None)


def _make_grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    grid.setColumnMinimumWidth(0, 70)
    grid.setColumnStretch(1, 1)
    grid.setColumnMinimumWidth(2, 34)
    return grid


def _describe_rules(settings: Settings, uses_keep: bool) -> str:
    rules = [f"keep the best {settings.keep_text}"] if uses_keep and settings.has_keep else []
    if settings.threshold is not None:
        rules.append(f"threshold {format_score(settings.threshold)}")
    return ", ".join(rules) or "none"


def _make_preview(snapshot: Snapshot, settings: Settings) -> Preview:
    made = preview(snapshot.start_draft(), settings)
    robustness_for(made.graph)  # its draws are remembered, so the UI thread does not wait for them
    leader = winner(made.graph) if snapshot.diagnosis else None
    if leader is None or (snapshot.winner and leader.id == snapshot.winner.id):
        return replace(made, wrong=marks_of(snapshot).wrong)
    judge = judge_for(made.graph, snapshot.annotations.expected, task_for(settings))
    is_wrong = judge and diagnose(made.graph, judge, leader).is_a_miss
    return replace(made, wrong=leader.id if is_wrong else None)


def _balanced(snapshot: Snapshot, rubric: Rubric) -> Rubric:
    """Today's rubric, with the weights that these criteria first had."""
    for event in snapshot.history.line:
        if event.settings and event.settings.rubric.names == rubric.names:
            first = event.settings.rubric.criteria
            return rubric.with_weights({each.name: each.weight for each in first})
    return rubric


def _same_shares(first: Rubric, second: Rubric) -> bool:
    return all(abs(share - second.shares[name]) < 1e-9 for name, share in first.shares.items())


def _threshold_at(scale: Scale, position: int) -> float | None:
    """Further right is stricter on any scale, and the left end is off."""
    if position == 0:
        return None
    distance = (scale.high - scale.low) * position / _THRESHOLD_STEPS
    return round(scale.high - distance if scale.lower_is_better else scale.low + distance, 6)
