"""What is drawn on top of a graph without being part of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from tot_gui.drawing.shading import Shading
from tot_gui.thoughts.snapshot import Snapshot

_LOSSES = ("pruned", "lost_final_pick")
LOST_WORDS = "right answer lost here"


@dataclass(frozen=True)
class Marks:
    selected: tuple[str, ...] = ()
    tints: Mapping[str, str] = field(default_factory=dict)  # palette colour names, by thought
    would_be_cut: frozenset[int] = frozenset()  # by row, as there can be thousands
    comes_back: frozenset[int] = frozenset()
    kept_in_sight: Collection[str] = ()
    found: frozenset[str] = frozenset()
    lost: str | None = None  # where the right answer was lost
    wrong: str | None = None  # a winner that is known not to be the right answer
    noted: Collection[str] = ()
    bookmarked: Collection[str] = ()
    is_finished: bool = True  # until then, the winner is only ahead
    can_win: bool = True  # without that, there is no winner and no best path to show
    arriving: Collection[str] = ()  # brought by a step that is not finished
    progress: str = ""
    shading: Shading | None = None

    @cached_property
    def pinned(self) -> frozenset[str]:
        """The thoughts whose marks would be missed if they were folded away."""
        lost = [self.lost] if self.lost else []
        marked = (self.selected, self.tints, self.noted, self.bookmarked, self.kept_in_sight, lost)
        return frozenset().union(*marked)


def marks_of(record: Snapshot) -> Marks:
    notes, diagnosis = record.annotations, record.diagnosis
    winner = record.winner if diagnosis and diagnosis.is_a_miss else None
    return Marks(
        wrong=winner.id if winner else None,
        lost=diagnosis.thought if diagnosis and diagnosis.kind in _LOSSES else None,
        noted=notes.notes.keys() | notes.dead_end_reasons.keys(),
        bookmarked=notes.bookmarks,
        is_finished=record.status == "finished",
        can_win=not record.has_broken_off,
    )
