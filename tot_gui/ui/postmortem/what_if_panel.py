"""Sliders that decide a whole run again. Nothing is stored, and no call is made."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QLabel

from tot_gui.errors import InputError
from tot_gui.experiments.postmortem import wording
from tot_gui.experiments.postmortem.checking import MOST_LEVELS
from tot_gui.experiments.postmortem.findings import Postmortem
from tot_gui.experiments.postmortem.report import Trial
from tot_gui.experiments.postmortem.what_if import Change
from tot_gui.thoughts.settings import SETTINGS, Settings
from tot_gui.thoughts.text import format_score, shorten
from tot_gui.ui.panels.slider import SettingSlider
from tot_gui.ui.postmortem.figures import FigureLink
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import button, clear, column, holder, keep_room, label, named, row

_LONGEST_KEEP = 12

Slider = tuple[SettingSlider, QLabel]


class WhatIfPanel(QFrame):
    answered = Signal()

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._window = window
        self._replaying = Latest(window.jobs, self)
        self._change = Change()
        self.trial: Trial | None = None  # None while nothing is changed
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(6)
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnMinimumWidth(2, 40)
        ties = SETTINGS["keep_ties"]
        self._ties = named(QCheckBox(ties.title), "What if ties were kept", ties.help)
        self._ties.clicked.connect(lambda is_on: self.ask(replace(self._change, keep_ties=is_on)))
        self._reset = button("Reset", lambda: self.ask(Change()), "link")
        keep_room(self._reset)
        self._lines: list[FigureLink] = []
        self._results = column(spacing=4)
        self._effects = holder(self._results)
        self._hint = label("Move a slider to see what it would have changed.", "dim", wrap=True)
        about = "The recorded thoughts are cut again. Nothing is stored, and no call is made."
        head = row(label("What if", "heading"), None, self._reset)
        parts = (head, label(about, "small", wrap=True), self._grid, self._ties)
        self.setLayout(column(*parts, self._hint, self._effects, None, margin=14, spacing=10))

    def show_postmortem(self, found: Postmortem) -> None:
        self._found, self._own = found, found.settings
        clear(self._grid)
        clear(self._results)
        self._lines = []
        self._seen = [level.usual_keep for level in found.levels[:MOST_LEVELS]]
        self._most = max([_LONGEST_KEEP, *self._seen])
        self._keeps = [
            self._add(
                at - 1,
                f"Keep at level {at}{'+' * (at == len(self._seen) < len(found.levels))}",
                self._move_keep,
            )
            for at in range(1, len(self._seen) + 1)
        ]
        self._threshold = None
        if found.what_if.thresholds:
            self._threshold = self._add(len(self._keeps), "Threshold", self._move_threshold)
        names = self._own.rubric.names if found.what_if.has_criteria else []
        self._weights = {
            name: self._add(at, name, partial(self._move_weight, name))
            for at, name in enumerate(names if len(names) > 1 else (), len(self._keeps) + 1)
        }
        self.ask(Change())

    def ask(self, change: Change) -> None:
        self._change, found = change, self._found
        self._place(change.applied_to(self._own))
        self._reset.setVisible(change != Change())
        self._replaying.start(lambda _: Trial(change, found.what_if.effect(change)), self._show)

    def _add(self, line: int, name: str, moved: Callable[[int], None]) -> Slider:
        slider, figure = SettingSlider(f"What if: {name}", ""), label()
        slider.setPageStep(1)
        slider.valueChanged.connect(moved)
        self._grid.addWidget(add_meanings(label(shorten(name, 18), "dim")), line, 0)
        self._grid.addWidget(slider, line, 1)
        self._grid.addWidget(figure, line, 2, Qt.AlignmentFlag.AlignRight)
        return slider, figure

    def _move_keep(self, _: int) -> None:
        keeps = [slider.value() + 1 for slider, _ in self._keeps]
        self.ask(replace(self._change, keep=Settings().changed(keep=keeps).keep_text))

    def _move_threshold(self, position: int) -> None:
        """The positions are the scores that occur, from the most lenient to the strictest."""
        threshold = self._found.what_if.thresholds[position - 1] if position else None
        self.ask(replace(self._change, threshold=threshold))

    def _move_weight(self, name: str, percent: int) -> None:
        rubric = self._change.applied_to(self._own).rubric
        try:
            weights = rubric.with_share(name, percent / 100).shares
        except InputError:  # every weight would be 0
            return
        self.ask(replace(self._change, weights=weights))

    def _place(self, settings: Settings) -> None:
        for level, (slider, figure) in enumerate(self._keeps, 1):
            keep = settings.keep_at(level) or self._seen[level - 1]
            slider.place(keep - 1, max(self._most, keep) - 1)
            figure.setText(str(keep))
        for name, (slider, figure) in self._weights.items():
            slider.place(round(100 * settings.rubric.shares[name]))
            figure.setText(f"{settings.rubric.shares[name]:.0%}")
        self._ties.setChecked(settings.keep_ties)
        if not self._threshold:
            return
        (slider, figure), threshold = self._threshold, settings.threshold
        thresholds, merit = self._found.what_if.thresholds, settings.rubric.scale.merit
        passed = (
            0 if threshold is None else sum(merit(each) <= merit(threshold) for each in thresholds)
        )
        slider.place(passed, len(thresholds))
        figure.setText("off" if threshold is None else format_score(threshold))

    def _show(self, trial: Trial) -> None:
        self.trial = None if trial.change == Change() else trial
        figures = [*wording.effects(self._found, trial.effect), wording.limit(trial.effect)]
        while len(self._lines) < len(figures):
            self._lines.append(FigureLink(self._window, wrap=len(self._lines) == len(figures) - 1))
            self._results.addSpacing(6 * (len(self._lines) == len(figures)))
            self._results.addWidget(self._lines[-1])
        for line, figure in zip(self._lines, figures, strict=True):
            line.show_figure(figure)
        self._hint.setVisible(self.trial is None)
        self._effects.setVisible(self.trial is not None)
        self.answered.emit()
