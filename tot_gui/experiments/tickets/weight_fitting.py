"""Tuning the sliders on labelled tickets, with the gain measured on tickets left out."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tot_gui.errors import InputError
from tot_gui.tasks.ticket.categories import CategoryTree
from tot_gui.tasks.ticket.desk import Desk
from tot_gui.tasks.ticket.local.lessons import FOLDS, fold_of
from tot_gui.tasks.ticket.local.scorer import READ_AHEAD, scorer_for
from tot_gui.tasks.ticket.starting import Method, Ticket
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.text import same_meaning_key

FEWEST_LABELS = 10
_MOST_SCORES = 500_000  # tickets × categories; more would add time and no precision
_STEPS = 20  # each weight is a multiple of 5%
_SMOOTHING = 0.08  # a lone lucky setting counts for less than a good neighbourhood


@dataclass(frozen=True)
class FittedWeights:
    weights: dict[str, float]  # tuned on all of the tickets
    tickets: int
    before: float  # the share of whole codes that are right with today's weights
    after: float  # the same, each ticket under weights that were tuned without it
    noise: float  # half the width of the gain's 95% interval

    @property
    def is_gain_shown(self) -> bool:
        return self.after - self.before > self.noise


def fit_weights(
    desk: Desk, method: Method, tickets: Sequence[Ticket], control: Control
) -> FittedWeights:
    tree = desk.tree
    taught = {same_meaning_key(each.text) for each in desk.corrections}
    usable = [t for t in tickets if t.text and t.label and same_meaning_key(t.text) not in taught]
    if len(usable) < FEWEST_LABELS:
        raise InputError(f"Fitting needs at least {FEWEST_LABELS} labelled tickets.")
    paths = [each.path for each in tree.categories]
    usable = random.Random(0).sample(usable, min(len(usable), _MOST_SCORES // len(paths)))

    scorer = scorer_for(desk, method.settings.proposer)
    rows, today = [], []
    for start in range(0, len(usable), READ_AHEAD):
        control.report(Progress("Scoring the labelled tickets", start, len(usable)))
        texts = [each.text for each in usable[start : start + READ_AHEAD]]
        for appraisal in scorer.appraise_all(texts, control):
            kinds, fitted = appraisal.fit.witnesses.kinds, appraisal.fit.weights.tolist()
            rows.append(appraisal.scores(paths))
            today.append(
                [method.weights.get(k, round(w, 2)) for k, w in zip(kinds, fitted, strict=True)]
            )
    if len(kinds) < 2:
        raise InputError("With keywords alone there is only one weight, so nothing to fit.")
    scores = np.array(rows)
    places = {path: at for at, path in enumerate(paths)}
    labels = np.array([places.get(tree.find_code(each.label) or (), -1) for each in usable])
    beam = _Beam(tree, method.settings.keep or len(paths))

    steps = itertools.product(range(_STEPS + 1), repeat=len(kinds))
    grid = np.array([each for each in steps if sum(each) == _STEPS]) / _STEPS
    hits = np.zeros((len(grid), len(usable)))
    for at, weights in enumerate(grid):
        control.report(Progress("Trying weights", at, len(grid)))
        hits[at] = beam.winners(scores @ weights) == labels
    nearness = np.exp(-(((grid[:, None] - grid) / _SMOOTHING) ** 2).sum(axis=2) / 2)
    smoothed = nearness @ hits / nearness.sum(axis=1, keepdims=True)

    folds = np.array([fold_of(each.text) for each in usable])
    tuned = np.array([smoothed[:, folds != fold].sum(axis=1).argmax() for fold in range(FOLDS)])
    after = hits[tuned[folds], np.arange(len(usable))]
    before = beam.winners(np.einsum("nck,nk->nc", scores, np.array(today))) == labels
    return FittedWeights(
        dict(zip(kinds, grid[smoothed.sum(axis=1).argmax()].tolist(), strict=True)),
        len(usable),
        float(before.mean()),
        float(after.mean()),
        float(1.96 * (after - before).std(ddof=1) / np.sqrt(len(usable))),
    )


class _Beam:
    """Beam search over many tickets at once. Columns are the tree's categories."""

    def __init__(self, tree: CategoryTree, keep: int) -> None:
        paths = [each.path for each in tree.categories]
        places = {path: at for at, path in enumerate(paths)}
        depths = np.array([len(path) for path in paths])
        self._keep = keep
        self._levels = [np.flatnonzero(depths == depth + 1) for depth in range(tree.depth)]
        self._parents = np.array([places.get(path[:-1], -1) for path in paths])
        self._is_code = np.array([tree.is_code(path) for path in paths])

    def winners(self, scores: NDArray[np.float64]) -> NDArray[np.intp]:
        kept = np.full_like(scores, -np.inf)
        for depth, level in enumerate(self._levels):
            is_reached = np.isfinite(kept[:, self._parents[level]]) if depth else True
            rivals = np.where(is_reached, scores[:, level], -np.inf)
            last = -min(self._keep, len(level))
            least = np.partition(rivals, last, axis=1)[:, [last]]
            kept[:, level] = np.where(rivals >= least, rivals, -np.inf)
        found: NDArray[np.intp] = np.where(self._is_code, kept, -np.inf).argmax(axis=1)
        return found
