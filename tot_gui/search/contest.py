"""One group's cuts, kept up to date at a cost that follows the change and not the group."""

import math
from bisect import bisect_left
from collections.abc import Container, Iterable, Mapping, Sequence

from msgspec.structs import replace

from tot_gui.thoughts import rules
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import Rank
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Group, Thought

_SORTED_AFRESH_FROM = 1_000  # changes
_END: Rank = (math.inf,)


class Ranking:
    """Ids, kept in order as their ranks change."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.ranks: list[Rank] = []
        self._known: dict[str, Rank] = {}

    def update(self, ranks: Mapping[str, Rank | None]) -> None:
        """None takes an id out."""
        if len(ranks) >= _SORTED_AFRESH_FROM or not self._known:
            self._known = {id_: rank for id_, rank in {**self._known, **ranks}.items() if rank}
            self.ids = sorted(self._known, key=self._known.__getitem__)
            self.ranks = [self._known[each] for each in self.ids]
            return
        for thought_id, new in ranks.items():
            if old := self._known.pop(thought_id, None):
                place = bisect_left(self.ranks, old)
                del self.ranks[place], self.ids[place]
            if new:
                self._known[thought_id], place = new, bisect_left(self.ranks, new)
                self.ranks.insert(place, new)
                self.ids.insert(place, thought_id)


class Contest:
    """It holds for as long as the settings that decide cuts stay the same."""

    def __init__(self, group: Group, level: int) -> None:
        self.group, self.level = group, level
        self._passing = Ranking()
        self._cut_off = (_END, _END)  # where the slots end, and where the tie for the last does

    def decide(
        self, draft: Draft, changed: Sequence[Thought], protected: Container[str]
    ) -> list[Thought]:
        """`changed` has all that may have joined, left, moved, or gained or lost protection.

        Returns the thoughts that it has cut or brought back.
        """
        settings, rubric = draft.settings, draft.settings.rubric
        cuts: dict[str, int] = {}
        moved: dict[str, Rank | None] = {}
        for thought in changed:
            moved[thought.id] = None
            if (
                thought.group == self.group
                and rules.competes(thought)
                and not draft.is_muted(thought)
            ):
                merit = draft.merit(thought)
                is_vetoed = bool(rubric.vetoes and rubric.veto_against(thought))
                cuts[thought.id], needs_slot = rules.cut_on_merit(settings, merit, is_vetoed)
                if needs_slot:
                    moved[thought.id] = rules.rank_for_slot(merit, draft.position(thought.id))
        self._passing.update(moved)
        cuts |= self._fill_slots(settings, filter(None, moved.values()))

        versions, flipped = [], []
        for thought_id, number in cuts.items():
            thought = draft[thought_id]
            cut = None if thought.revived or thought_id in protected else rules.CUTS[number]
            if cut != thought.cut:
                versions.append(replace(thought, cut=cut))
                flipped += [] if cut and thought.cut else [thought]
        draft.put_all(versions)
        return flipped

    def _fill_slots(self, settings: Settings, moved: Iterable[Rank]) -> dict[str, int]:
        """The cuts of those that moved, and of those that the cut-off has passed over."""
        ids, ranks, before = self._passing.ids, self._passing.ranks, self._cut_off
        kept = rules.count_slots(settings, rules.limit_of(self.group), self.level, len(ids))
        last = ranks[kept - 1] if kept < len(ids) else _END
        self._cut_off = last, (math.nextafter(last[0], math.inf),)
        found = {bisect_left(ranks, each) for each in moved}
        for ends in zip(before, self._cut_off, strict=True):
            start, stop = sorted(bisect_left(ranks, each) for each in ends)
            found.update(range(start, min(stop + 1, len(ids))))
        return {
            ids[at]: rules.cut_for_slot(settings, at >= kept, -ranks[at][0], -last[0])
            for at in found
        }
