"""Which thoughts matter most, for a picture that has no room for all."""

from functools import cached_property

import numpy as np

from tot_gui.drawing.folding import Folds, apply_folds
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.standings import Standings, rows_of
from tot_gui.thoughts.rules import Mask


class Priorities:
    """Thoughts are given by row. Only those that `folds` leaves on show are considered."""

    def __init__(self, standings: Standings, marks: Marks, folds: Folds) -> None:
        self._standings, self._marks = standings, marks
        self._graph = graph = standings.graph
        self._columns = graph.columns
        self._allowed = allowed = apply_folds(standings, folds).thoughts
        tip = graph.position(standings.tip.id)
        if not allowed[tip]:
            tip = self._columns.best_row(allowed, graph.settings.rubric) or 0
        lost = np.flatnonzero(rows_of(graph, [marks.lost] if marks.lost else []) & allowed)
        self._lost: list[int] = lost.tolist()
        self._ends: list[int] = [int(allowed.argmax()), tip, *lost.tolist()]

    @property
    def depth(self) -> int:
        return len(self._levels)

    def essentials(self, levels: int) -> list[int]:
        """The best path and the way to the lost answer, on so many levels. Their ends stay."""
        is_kept = np.isin(self._columns.level, self._levels[:levels])
        return sorted({*self._ends, *np.flatnonzero(self._on_spine & is_kept).tolist()})

    def list_needs(self, most: int) -> list[list[int]]:
        """What a picture should hold, from the most that is needed to the least.

        With the essential paths: all that was kept, all that beat the lost answer, the last of
        those, and nothing more. Each comes with the way to it.
        """
        rivals, has_slots = self.rivals, self._graph.settings.has_keep
        kept = np.flatnonzero(self._columns.is_live & self._allowed & has_slots)
        needs: list[list[int]] = []
        for rows in ([*rivals, *kept[: most + 1].tolist()], rivals, rivals[-1:], []):
            is_taken = self._on_spine.copy()
            for row in rows:
                self._climb(row, is_taken)
            need = np.flatnonzero(is_taken).tolist()
            if len(need) <= most and need not in needs:
                needs.append(need)
        return needs

    @cached_property
    def rivals(self) -> list[int]:
        """Those that took the slots which the lost answer competed for, from the best."""
        columns = self._columns
        if not self._lost or self._graph.thoughts[self._lost[0]].cut not in ("beam", "tie"):
            return []
        beat_it = (columns.group == columns.group[self._lost[0]]) & (columns.cut == 0)
        beat_it &= columns.level == columns.level[self._lost[0]]
        rows = np.flatnonzero(beat_it & self._allowed)
        found: list[int] = columns.sort(rows, self._graph.settings.rubric).tolist()
        return found

    def extras(self, most: int) -> list[int]:
        """The others, from the most telling, each after its parent."""
        columns, graph, spine = self._columns, self._graph, self._on_spine
        is_rival = spine[columns.parent]
        went_on = columns.has_children | columns.is_live
        order = np.lexsort(
            (
                -columns.merits(graph.settings.rubric),
                ~is_rival,
                ~(went_on | is_rival),
                ~(went_on & is_rival),
                ~rows_of(graph, self._marks.pinned),
                ~self._standings.on_best_path,
            )
        )
        found: list[int] = []
        is_taken = spine.copy()
        for row in order[(self._allowed & ~spine)[order]][:most].tolist():
            found += self._climb(row, is_taken)[::-1]
        return found[:most]

    def parent_of(self, row: int) -> int:
        """The first that is on show. The top thought is its own."""
        parents = map(self._graph.position, self._graph.thoughts[row].parents)
        return next((each for each in parents if self._allowed[each]), row)

    @cached_property
    def _on_spine(self) -> Mask:
        spine = np.zeros(len(self._columns), bool)
        for end in self._ends:
            self._climb(end, spine)
        return spine

    @cached_property
    def _levels(self) -> list[int]:
        """Those of the essential paths, from the nearest to one of their ends."""
        level = self._columns.level
        levels = np.unique(level[self._on_spine])
        distance = np.abs(levels[:, None] - level[self._ends]).min(axis=1)
        found: list[int] = levels[np.lexsort((-levels, distance))].tolist()
        return found

    def _climb(self, row: int, is_taken: Mask) -> list[int]:
        """Takes a thought and its first parents, up to one that is taken already."""
        climbed = []
        while self._allowed[row] and not is_taken[row]:
            is_taken[row] = True
            climbed.append(row)
            row = self.parent_of(row)
        return climbed
