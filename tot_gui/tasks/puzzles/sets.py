"""The intersection and the union of two sets of numbers."""

import re
from collections.abc import Sequence
from decimal import Decimal

from tot_gui.errors import InputError
from tot_gui.tasks.puzzles.divisible import Share, in_runs
from tot_gui.tasks.puzzles.numbers import parse_numbers, read_numbers, write_numbers
from tot_gui.tasks.puzzles.sorting import NumberListTask

Member = tuple[str, Decimal]  # the name of its set, and the number

_NAMES = "AB"
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]*+)[\]})]")


class _SetTask(NumberListTask[Member]):
    input_hint = "Two sets of numbers, each in brackets or on a line of its own."
    columns = ("Set",)
    separator = "\n\n"

    def pieces(self, text: str) -> list[Member]:
        sets = _two_sets(text)
        if len(sets) != len(_NAMES):
            raise InputError(f"Two sets are needed, and this has {len(sets)}.", self.input_hint)
        return [
            (name, number)
            for name, listed in zip(_NAMES, sets, strict=True)
            for number in dict.fromkeys(parse_numbers(listed))
        ]

    def written(self, pieces: Sequence[Member]) -> str:
        return "\n".join(f"{name} = {write_numbers(_members(pieces, name))}" for name in _NAMES)

    def divided(self, pieces: Sequence[Member], count: int) -> list[Sequence[Member]]:
        """By ranges of value, so that no part needs anything from another."""
        ranges = map(set, in_runs(sorted({number for _, number in pieces}), count))
        return [[member for member in pieces if member[1] in values] for values in ranges]

    def entries(self, share: Share[Member], text: str) -> list[Decimal] | None:
        numbers = read_numbers(text)
        return None if numbers is None else sorted(numbers)


class IntersectTask(_SetTask):
    name = "intersect"
    title = "Set intersection"

    def truth(self, share: Share[Member]) -> list[Decimal]:
        return sorted(set(_members(share.pieces, "A")) & set(_members(share.pieces, "B")))


class UnionTask(_SetTask):
    name = "union"
    title = "Set union"

    def truth(self, share: Share[Member]) -> list[Decimal]:
        return sorted({number for _, number in share.pieces})


def _members(pieces: Sequence[Member], name: str) -> list[Decimal]:
    return [number for own, number in pieces if own == name]


def _two_sets(text: str) -> list[str]:
    """In brackets; else as paragraphs, as lines, or with a semicolon or a bar between them."""
    if bracketed := _BRACKETED.findall(text):
        outside = re.sub(r"[^\W\d]+ ?\d", "", _BRACKETED.sub(" ", text))  # "Set 1" is a label
        if stray := re.search(r"\d+", outside):
            raise InputError(f"{stray[0][:30]} is outside the brackets.", _SetTask.input_hint)
        return bracketed
    text = "\n".join(line.strip() for line in text.splitlines())
    ways = [[each for each in text.split(gap) if each.strip()] for gap in ("\n\n", "\n", ";", "|")]
    return next((way for way in ways if len(way) == len(_NAMES)), ways[1])
