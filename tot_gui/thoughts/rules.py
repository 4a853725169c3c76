"""The rule book: what is protected, what competes, how thoughts rank, and what the frontier is.

Nothing else states these. A rule about one thought is a plain function, whose answer a graph's
columns keep as a flag. A rule about numbers takes one thought's floats or many thoughts' arrays.
"""

import math
from collections.abc import Container, Iterable
from typing import Any, Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from tot_gui.thoughts.events import Cursor
from tot_gui.thoughts.limits import MAX_THOUGHTS
from tot_gui.thoughts.precision import significant
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import RULE_REASONS, Group, Reason, Thought

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
SmallInts = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

# A cut as a number is its place in this.
CUTS: tuple[Reason | None, ...] = (None, *get_args(Reason))
_THRESHOLD, _VETO, _BEAM, _TIE = map(CUTS.index, ("threshold", "veto", "beam", "tie"))
# A group's limit is its own number of slots, or one of these.
NO_GROUP, UNLIMITED, SESSIONS_KEEP = -2, -1, 0


class Graph(Protocol):
    cursor: Cursor

    def __getitem__(self, thought_id: str) -> Thought: ...
    def is_live(self, thought: Thought) -> bool: ...
    def has_children(self, thought: Thought) -> bool: ...


# What is protected.


def is_held_out(thought: Thought) -> bool:
    """Whether it is out by somebody's word, so that no score brings it back."""
    if thought.cut is None:
        return thought.dead_end
    return thought.dead_end or thought.group is None or thought.cut not in RULE_REASONS


def is_anchor(thought: Thought, cursor: Cursor | None = None) -> bool:
    """No rule cuts a verified answer or the user's choice, or anything that leads to one."""
    is_chosen = cursor is not None and cursor.choice == thought.id
    return (thought.verified or is_chosen) and not is_held_out(thought)


def find_protected(graph: Graph, anchors: Iterable[str], known: Container[str] = ()) -> set[str]:
    """The ids of the anchors and of all that fed them, but for those that are `known` to be."""
    found: set[str] = set()
    waiting = list(anchors)
    while waiting:
        if (each := waiting.pop()) not in found and each not in known:
            found.add(each)
            waiting += graph[each].parents
    return found


# What competes.


def competes(thought: Thought) -> bool:
    """Whether the rules decide its cut, as long as nothing above it is out.

    What the user revived stays, and uses a slot only if a backtrack gave it a dead end's.
    """
    is_aside = thought.failed or (thought.revived and not thought.takes_slot)
    return thought.group is not None and not (is_aside or is_held_out(thought))


def cut_on_merit(settings: Settings, merit: Any, is_vetoed: Any) -> tuple[Any, Any]:
    """The cut that a thought earns by itself, and whether it needs a slot instead.

    An unscored thought needs none, and only a veto cuts it.
    """
    cut, is_scored = is_vetoed * _VETO, merit > -math.inf
    if settings.threshold is not None:
        floor = settings.rubric.scale.merit(significant(settings.threshold))
        cut = cut + (is_scored & (merit < floor) & (cut == 0)) * _THRESHOLD
    return cut, is_scored & (cut == 0)


def limit_of(group: Group | None) -> int:
    if group is None:
        return NO_GROUP
    if group.keep:
        return min(group.keep, MAX_THOUGHTS)
    return SESSIONS_KEEP if group.limited else UNLIMITED


def count_slots(settings: Settings, limit: int, level: int, passing: int) -> int:
    """How many survive in a group, whose level is that of its shallowest member."""
    if limit != SESSIONS_KEEP:
        return passing if limit == UNLIMITED else min(limit, passing)
    most = (passing + 1) // 2 if settings.keep_half else passing
    return min(most, settings.keep_at(level) or most)


def cut_for_slot(settings: Settings, is_past_slots: Any, merit: Any, last_kept: Any) -> Any:
    """`last_kept` is the merit of the thought that took the last slot."""
    tie = 0 if settings.keep_ties else _TIE
    return is_past_slots * ((merit < last_kept) * _BEAM + (merit == last_kept) * tie)


# How thoughts rank.


def rank_for_slot(merit: Any, position: Any) -> tuple[Any, ...]:
    """Smallest first. A tie at the cut-off is shown as one, and the older thought survives it."""
    return -merit, position


def rank(
    is_verified: Any, has_failed: Any, merit: Any, criteria: Iterable[Any], position: Any
) -> tuple[Any, ...]:
    """For the winner and on the frontier. Smallest first.

    Verified answers lead and failed attempts trail. Between them the score decides, then each
    criterion in the rubric's order, and then age.
    """
    return 2 * has_failed - 1 * is_verified, -merit, *(-each for each in criteria), position


def is_complete(settings: Settings, level: Any) -> Any:
    """Whether a thought has the depth that its program declared. It beats any that has not."""
    return level >= (settings.complete_at or math.inf)


# What the frontier is.


def is_on_frontier(graph: Graph, thought: Thought) -> bool:
    """Whether a program or an agent may go on from it."""
    return not (thought.final or graph.has_children(thought)) and graph.is_live(thought)


def is_untried(thought: Thought) -> bool:
    """Whether our own strategies have yet to expand it, if it is live and above their depth.

    They know when they have asked for children and got none, which a program does not say.
    """
    return not (thought.final or thought.samples or thought.verified)
