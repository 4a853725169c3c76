"""How the simulated model errs on lists. The rates are made up, and fitted to no real model."""

from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random
from typing import TypeVar

Entry = TypeVar("Entry", bound=Hashable)

# The chance of a slip at each entry is the size of the input over this: 7% at 64, 14% at 128.
_ATTENTION = 900
_WORST_CHANCE = 0.5
# Merging and correcting copy more than they work out, so they slip less.
_DIFFICULTY = {"aggregate": 0.5, "distill": 0.5, "refine": 0.03}
_MENDED_SHARE = 0.65


def slip_chance(size: int, asked: str) -> float:
    return min(_WORST_CHANCE, size / _ATTENTION) * _DIFFICULTY.get(asked, 1.0)


def with_slips(entries: Sequence[Entry], size: int, asked: str, chance: Random) -> list[Entry]:
    """Some entries are dropped, doubled, or written a few places early."""
    risk = slip_chance(size, asked)
    written: list[Entry] = []
    for entry in entries:
        match chance.choice(("drop", "drop", "double", "early")) if chance.random() < risk else "":
            case "double":
                written += [entry, entry]
            case "early":
                written.insert(max(0, len(written) - chance.randint(1, 6)), entry)
            case "":
                written.append(entry)
    return written


def mended(entries: Sequence[Entry], truth: Sequence[Entry], chance: Random) -> list[Entry]:
    """With some of the missing and extra entries put right, in no particular order."""
    held, wanted = Counter(entries), Counter(truth)

    def noticed(flaws: Counter[Entry]) -> Counter[Entry]:
        return Counter(each for each in flaws.elements() if chance.random() < _MENDED_SHARE)

    return list((held + noticed(wanted - held) - noticed(held - wanted)).elements())
