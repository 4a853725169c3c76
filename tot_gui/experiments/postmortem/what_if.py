"""Many sessions decided again under other settings, quickly enough to follow a slider."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import UNSET, Struct, UnsetType

from tot_gui.experiments.postmortem.case import Case
from tot_gui.search.replay import Replay
from tot_gui.search.reweighing import list_rules
from tot_gui.thoughts import columns as column
from tot_gui.thoughts.columns import Columns
from tot_gui.thoughts.limits import MAX_THRESHOLD
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.rules import Ints, Mask, is_complete
from tot_gui.thoughts.settings import Settings

_MOST_THRESHOLDS = 100


class Change(Struct, frozen=True):
    """What is not given stays as each session had it."""

    keep: str | None = None  # as in “8/2/1”
    keep_ties: bool | None = None
    threshold: float | UnsetType | None = UNSET  # None is no threshold
    weights: dict[str, float] = {}  # for the sessions that have these criteria

    @property
    def title(self) -> str:
        parts = [f"keep {self.keep}"] if self.keep else []
        if self.keep_ties is not None:
            parts.append("ties kept" if self.keep_ties else "ties cut")
        if self.threshold is not UNSET:
            parts.append(
                "no threshold" if self.threshold is None else f"threshold {self.threshold:g}"
            )
        parts += (f"{name} weighs {weight:.3g}" for name, weight in self.weights.items())
        return ", ".join(parts)

    def applied_to(self, settings: Settings) -> Settings:
        fields: dict[str, Any] = {"keep": self.keep, "keep_ties": self.keep_ties}
        fields = {name: value for name, value in fields.items() if value is not None}
        if self.threshold is not UNSET:
            fields["threshold"] = self.threshold
        if self.weights and self.weights.keys() <= set(settings.rubric.names):
            fields["rubric"] = settings.rubric.with_weights(self.weights)
        return settings.changed(**fields)


@dataclass(frozen=True)
class Effect:
    """Sessions by id. Only those with a diagnosis can be lost, or `saved`: won or reopened."""

    won: list[int]  # unsolved before, and now a recorded right answer wins
    reopened: list[int]  # unsolved before, and now a thought on track is kept, but never expanded
    at_risk: list[int]  # solved before, and now only such a thought is left
    lost: list[int]  # solved before, and now nothing on track is left to win
    new_winner: list[int]  # another thought wins, or none
    uncertain: list[int]  # a thought that was never expanded comes back
    unexplored: int  # how many of those thoughts
    expanded_before: int  # thoughts expanded in the record
    expanded: int  # and after the change, with none counted below an unexplored one

    @property
    def saved(self) -> list[int]:
        return sorted(self.won + self.reopened)


class WhatIf:
    def __init__(self, cases: Sequence[Case]) -> None:
        alike: defaultdict[str, list[Case]] = defaultdict(list)
        for case in cases:
            alike[repr(list_rules(case.settings))].append(case)
        self._cohorts = [_Cohort(each) for each in alike.values()]
        self.has_criteria = any(cohort.has_criteria for cohort in self._cohorts)
        largest = max(self._cohorts, key=lambda cohort: len(cohort.merits))
        self.thresholds = largest.thresholds()

    def effect(self, change: Change) -> Effect:
        parts = [cohort.effect(change) for cohort in self._cohorts]
        ids = ("won", "reopened", "at_risk", "lost", "new_winner", "uncertain")
        fields: dict[str, Any] = {
            name: sorted(each for part in parts for each in getattr(part, name)) for name in ids
        }
        for name in ("unexplored", "expanded_before", "expanded"):
            fields[name] = sum(getattr(part, name) for part in parts)
        return Effect(**fields)


class _Cohort:
    """Sessions that were cut by the same rules, replayed as one graph."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._settings = cases[0].settings
        self._ids = np.array([case.id for case in cases])
        self._replay = replay = Replay.joined([case.replay for case in cases])
        sizes = [len(case.can_win) for case in cases]
        self._session = np.repeat(np.arange(len(cases)), sizes)
        truths = [case.truth if case.diagnosis else None for case in cases]
        unknown = [np.zeros(size, bool) for size in sizes]
        pairs = list(zip(truths, unknown, strict=True))
        self._right = np.concatenate([truth.right if truth else none for truth, none in pairs])
        self._on_track = np.concatenate(
            [truth.on_track if truth else none for truth, none in pairs]
        )
        self._was_solved = np.array([case.diagnosis == "solved" for case in cases])
        recorded = replay.recorded
        self._can_win = np.concatenate([case.can_win for case in cases])
        self._can_win &= ~recorded.having(column.DEAD_END)
        complete = [is_complete(case.settings, case.replay.recorded.level) for case in cases]
        self._priority = np.where(recorded.having(column.VERIFIED), 2, np.concatenate(complete))
        for case, start in zip(cases, np.cumsum([0, *sizes]), strict=False):
            if case.chosen is not None:
                self._can_win[start + case.chosen] = True
                self._priority[start + case.chosen] = 3
        self._is_expanded = np.concatenate([case.replay.recorded.is_expanded for case in cases])
        self._is_expanded &= recorded.level > 0
        self.has_criteria = bool((np.isnan(recorded.overall) & ~np.isnan(recorded.criteria)).any())
        merits = recorded.merits(self._settings.rubric)
        self.merits = merits[np.isfinite(merits)]
        self._winners_before = self._winners(replay.contest, self._settings.rubric)
        self._expanded_before = int((self._is_expanded & replay.contest.is_live).sum())

    def effect(self, change: Change) -> Effect:
        settings = change.applied_to(self._settings)
        after = self._replay.under(settings)
        winners = self._winners(after.columns, settings.rubric)
        is_solved, was_solved = (winners >= 0) & self._right[winners], self._was_solved
        is_open = self._has(after.unexplored & self._on_track) & ~is_solved
        unexplored = int(after.unexplored.sum())
        return Effect(
            self._ids[is_solved & ~was_solved].tolist(),
            self._ids[is_open & ~was_solved].tolist(),
            self._ids[is_open & was_solved].tolist(),
            self._ids[was_solved & ~is_solved & ~is_open].tolist(),
            self._ids[winners != self._winners_before].tolist(),
            self._ids[self._has(after.unexplored)].tolist(),
            unexplored,
            self._expanded_before,
            int((self._is_expanded & after.columns.is_live).sum()) + unexplored,
        )

    def thresholds(self) -> list[float]:
        """Those worth trying, the most lenient first: scores that occur, whatever their spread."""
        distinct = np.unique(self.merits).tolist()
        scale = self._settings.rubric.scale
        some = distinct[:: 1 + len(distinct) // _MOST_THRESHOLDS]
        return [scale.merit(each) for each in some if abs(each) <= MAX_THRESHOLD]

    def _has(self, rows: Mask) -> Mask:
        found = np.zeros(len(self._ids), bool)
        found[self._session[rows]] = True
        return found

    def _winners(self, columns: Columns, rubric: Rubric) -> Ints:
        """By session, the row that `winner` would name, or -1."""
        rows = np.flatnonzero(self._can_win & columns.is_live)
        ranked = columns.sort(rows, rubric, -self._priority[rows])
        sessions, best = np.unique(self._session[ranked], return_index=True)
        winners = np.full(len(self._ids), -1)
        winners[sessions] = ranked[best]
        return winners
