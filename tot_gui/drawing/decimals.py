"""Scores that are seen together have the same number of decimals."""

import math
from collections.abc import Iterable

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.text import format_score
from tot_gui.thoughts.thought import Thought

_MOST = 6  # past that, scores are written with an exponent
_MOST_COMPARED, _SAMPLE = 1000, 100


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


def count_decimals_of(graph: ThoughtGraph) -> int | None:
    step = len(graph) // _SAMPLE if len(graph) > _MOST_COMPARED else 1
    scores = graph.columns.merits(graph.settings.rubric, slice(None, None, step))
    return count_decimals(scores.tolist(), is_sample=step > 1)


def format_as_on_canvas(graph: ThoughtGraph, thought: Thought) -> str:
    """Empty when it has no score."""
    score = graph.score(thought)
    return "" if score is None else format_with(score, count_decimals_of(graph))


def format_with(score: float, decimals: int | None) -> str:
    """One that would round to zero, or is too long for a card, is written in its own way."""
    if decimals is None or abs(score) >= 1e9 or (score and not round(score, decimals)):
        return format_score(score)
    return f"{score + 0.0:.{decimals}f}"
