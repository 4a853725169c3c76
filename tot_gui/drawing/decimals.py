"""Scores that are seen together have the same number of decimals."""

import math
from collections.abc import Iterable

from tot_gui.thoughts.text import format_score

_MOST = 6  # past that, scores are written with an exponent


def count_decimals(scores: Iterable[float], *, is_sample: bool = False) -> int | None:
    """As many as any of them needs, up to the precision of a middling one."""
    sizes = sorted(abs(each) for each in scores if each and math.isfinite(each))
    middle = sizes[len(sizes) // 2] if sizes else 1
    most = 2 if middle > 1 else 3 - math.ceil(math.log10(middle))
    most = 0 if middle >= 1e6 else most
    if most > _MOST:
        return None
    if is_sample:  # those that were passed over may need them all
        return most
    return max((len(f"{each:.{most}f}".partition(".")[2].rstrip("0")) for each in sizes), default=0)


def format_with(score: float, decimals: int | None) -> str:
    """One that would round to zero, or is too long for a card, is written in its own way."""
    if decimals is None or abs(score) >= 1e9 or (score and not round(score, decimals)):
        return format_score(score)
    return f"{score + 0.0:.{decimals}f}"
