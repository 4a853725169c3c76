"""How firm a decision is: how often each finalist comes first, as weights and scores vary.

In each seeded draw, every weight is multiplied by a factor of its own, and every score falls
anywhere in its range or between its raters. Scores vary independently, and vetoes and the threshold
are not tried again. The score most worth finding out is the one whose draws go most with the
leader's winning.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.ratings import find_range
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.rules import Floats
from tot_gui.thoughts.thought import Span, Thought
from tot_gui.thoughts.winner import is_finalist, winner

DRAWS = 10_000
LEAST_FACTOR, MOST_FACTOR = 0.5, 1.5  # by which a weight is multiplied
LEAST_DOUBT = 0.05  # of the scale, to either side
FIRM = 0.7  # a leader that comes first less often is too close to call
MOST_FINALISTS = 500  # the best by score

_SURE = 0.95  # past this, no score is worth finding out
_KEPT_DRAWS = 64  # finalists whose draws wait for the next move of a slider


@dataclass(frozen=True)
class Robustness:
    first: dict[str, float]  # each finalist's share of first places by id, the likeliest first
    leader: str  # on scores, whatever the user chose
    worth_finding: tuple[str, str] | None  # the thought and criterion that sway the leader most

    @property
    def too_close(self) -> bool:
        return self.first[self.leader] < FIRM


def list_finalists(graph: ThoughtGraph) -> list[Thought]:
    """The best by score first. There are none without a winner that has scores by criterion."""
    ahead = winner(graph)
    if ahead is None or ahead.verified:
        return []
    able = [t for t in graph if is_finalist(graph, t, ahead) and graph.score(t) is not None]
    finalists = sorted(able, key=graph.rank)[:MOST_FINALISTS]
    return finalists if any(each.overall is None for each in finalists) else []


def measure_robustness(graph: ThoughtGraph) -> Robustness | None:
    return _measure(graph) if isinstance(graph, Draft) else _measure_once(graph)


@lru_cache(maxsize=2)  # the canvas, the grid and the result all ask about one graph
def _measure_once(graph: ThoughtGraph) -> Robustness | None:
    return _measure(graph)


def _measure(graph: ThoughtGraph) -> Robustness | None:
    if not (finalists := list_finalists(graph)):
        return None
    rubric = graph.settings.rubric
    spans = np.array([_list_spans(rubric, each) for each in finalists], np.float32)
    shares, sway = _draw(spans, (*rubric.shares.values(), 1.0))
    first = {finalists[at].id: float(shares[at]) for at in np.argsort(-shares, kind="stable")}
    row, column = divmod(int(sway[:, :-1].argmax()), len(rubric.criteria))
    worth_finding = (finalists[row].id, rubric.names[column]) if shares[0] < _SURE else None
    return Robustness(first, finalists[0].id, worth_finding)


def _list_spans(rubric: Rubric, thought: Thought) -> list[Span]:
    """For each criterion and then the overall score, from 0 to 1. NaN where there is none."""
    spans: Sequence[Span | None] = [*(find_range(thought, name) for name in rubric.names), None]
    if thought.overall is not None:
        spans = [*[None] * len(rubric.criteria), (thought.overall, thought.overall)]
    widened = []
    for span in spans:
        low, high = sorted(map(rubric.scale.fraction, span)) if span else (math.nan, math.nan)
        middle = (low + high) / 2
        low, high = min(low, middle - LEAST_DOUBT), max(high, middle + LEAST_DOUBT)
        widened.append((max(low, 0.0), min(high, 1.0)))
    return widened


def _draw(spans: NDArray[np.float32], weights: tuple[float, ...]) -> tuple[Floats, Floats]:
    """Each finalist's share of first places, and how much each score sways the first one's."""
    weighed = np.isfinite(spans[..., 0]) * np.array(weights, np.float32)
    middles, widths = np.nan_to_num(spans.mean(axis=2)), np.nan_to_num(np.ptp(spans, axis=2))
    factors = _draw_factors(len(weights))
    totals = (middles * weighed) @ factors
    for place, total in enumerate(totals):
        total += (widths[place] * weighed[place]) @ _draw_offsets(place, len(weights))
    best = (totals / (weighed @ factors)).argmax(axis=0)
    shares = np.bincount(best, minlength=len(spans)) / DRAWS
    lead = ((best == 0) - shares[0]).astype(np.float32)
    covariance = np.zeros_like(widths)
    for place in np.flatnonzero(shares).tolist():
        covariance[place] = _draw_offsets(place, len(weights)) @ lead
    return shares, np.abs(covariance) * (widths > 0)


@lru_cache(maxsize=1)
def _draw_factors(count: int) -> NDArray[np.float32]:
    """weight × draw."""
    factors = np.random.default_rng(0).uniform(LEAST_FACTOR, MOST_FACTOR, (count, DRAWS))
    return factors.astype(np.float32)


@lru_cache(maxsize=_KEPT_DRAWS)
def _draw_offsets(place: int, count: int) -> NDArray[np.float32]:
    """score × draw: how far from the middle of a range of width 1, times its weight's factor."""
    offsets = np.random.default_rng(place + 1).random((count, DRAWS), np.float32)
    offsets -= 0.5
    offsets *= _draw_factors(count)
    return offsets
