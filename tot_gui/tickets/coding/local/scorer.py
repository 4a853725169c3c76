"""Scores every category of a desk for a ticket, on 0 to 10."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tot_gui.errors import ProviderError
from tot_gui.providers import embeddings
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.tickets.coding.categories import CategoryTree, CodePath
from tot_gui.tickets.coding.desk import Desk
from tot_gui.tickets.coding.local import saved_fits
from tot_gui.tickets.coding.local.evidence import POWER, Fit, blended, confidences, probabilities
from tot_gui.tickets.coding.local.lessons import NO_FOLD, lessons_of, to_learn
from tot_gui.tickets.coding.local.reliability import Reliability
from tot_gui.tickets.coding.local.terms import terms_of
from tot_gui.tickets.coding.threads import ticket_key

KEYWORDS_ONLY = "keywords"  # as the model's name: use no embedding model
READ_AHEAD = 256

_FEWEST_FOR_CONFIDENCE = 30  # held-out examples
MAX_CODES = 2_000  # codes for the local scorer
_REMEMBERED_SCORERS = 2
_WAIT_SECONDS = 0.1


@dataclass(frozen=True)
class Appraisal:
    """What the evidence says of one ticket."""

    tree: CategoryTree
    fit: Fit
    is_held_out: bool  # the ticket is among the examples, so this fit has not seen it
    is_unfamiliar: bool
    vector: embeddings.Vectors
    running_totals: NDArray[np.float64]  # kind × (code + 1), of the codes' probabilities
    confidences: NDArray[np.float64]  # by code

    def scores(self, paths: Sequence[CodePath]) -> NDArray[np.float64]:
        """path × kind. A parent has the probability of all its codes, so levels compare."""
        spans = [self.tree.spans[path] for path in paths]
        totals = self.running_totals
        shares = totals[:, [s.stop for s in spans]] - totals[:, [s.start for s in spans]]
        scores: NDArray[np.float64] = 10 * shares.T.clip(0, 1) ** POWER
        return scores.round(2)

    def confidence(self, path: CodePath) -> float | None:
        """The chance that a whole code is right. None with too few examples to know."""
        if not self.tree.is_code(path) or self.fit.reliability.count < _FEWEST_FOR_CONFIDENCE:
            return None
        return float(self.confidences[self.tree.spans[path].start])


class Scorer:
    """A ticket that is among the examples is scored by a fit that never saw its fold."""

    def __init__(self, desk: Desk, model: str) -> None:
        check_limit("The number of codes for the local scorer", len(desk.tree.codes), MAX_CODES)
        self.desk, self.model = desk, model
        self.lessons = lessons_of(desk)
        self._folds = {ticket_key(e.text): e.fold for e in self.lessons if e.fold != NO_FOLD}
        self._fits: dict[int, Fit] = {}
        self._fitting = threading.Lock()
        self._appraisals: dict[str, Appraisal] = {}

    def appraise(self, text: str, control: Control) -> Appraisal:
        return self._appraisals.get(text) or self.appraise_all([text], control)[0]

    def appraise_all(self, texts: Sequence[str], control: Control) -> list[Appraisal]:
        """Much faster than one by one, for up to `READ_AHEAD`. The latest are remembered."""
        by_fold: dict[int, list[str]] = {}
        for text in dict.fromkeys(texts):
            by_fold.setdefault(self._fold_of(text), []).append(text)
        found: dict[str, Appraisal] = {}
        for fold, some in by_fold.items():
            found |= zip(some, self._appraise(some, fold, control), strict=True)
        self._appraisals = dict(list((self._appraisals | found).items())[-2 * READ_AHEAD :])
        return [found[text] for text in texts]

    def fit_for(self, text: str, control: Control) -> Fit:
        return self._fit(self._fold_of(text), control)

    def reliability(self, control: Control) -> Reliability:
        """How the examples fared when they were held out."""
        return self._fit(NO_FOLD, control).reliability

    def _fold_of(self, text: str) -> int:
        return self._folds.get(ticket_key(text), NO_FOLD)

    def _appraise(self, texts: list[str], fold: int, control: Control) -> list[Appraisal]:
        fit = self._fit(fold, control)
        vectors = self._embed(texts, control)
        strengths = fit.witnesses.strengths([terms_of(text) for text in texts], vectors)
        unfamiliar = fit.witnesses.familiarity(strengths) < fit.unfamiliar_below
        shares = probabilities(strengths, fit.sharpness)
        chances = confidences(blended(shares, fit.weights), fit.boldness)
        totals = np.pad(shares.cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
        return [
            Appraisal(self.desk.tree, fit, fold != NO_FOLD, bool(flag), vector, total, chance)
            for flag, vector, total, chance in zip(
                unfamiliar, vectors, totals, chances, strict=True
            )
        ]

    def _embed(
        self, texts: Sequence[str], control: Control, *, on_disk: bool = False
    ) -> embeddings.Vectors:
        if self.model == KEYWORDS_ONLY:
            return np.zeros((len(texts), 0), np.float32)
        # A session may come from someone else's file, which must not choose what is downloaded.
        if self.model != embeddings.DEFAULT_MODEL and not embeddings.is_ready(self.model):
            raise ProviderError(
                f"The embedding model {self.model} is not on this machine.",
                "Start a new ticket with that model to fetch it.",
            )
        return embeddings.embed(texts, self.model, control, on_disk=on_disk)

    def _fit(self, fold: int, control: Control) -> Fit:
        if fold not in self._fits:
            while not self._fitting.acquire(timeout=_WAIT_SECONDS):
                control.check()
            try:
                self._fits[fold] = self._fits.get(fold) or self._load_or_fit(fold, control)
            finally:
                self._fitting.release()
        return self._fits[fold]

    def _load_or_fit(self, fold: int, control: Control) -> Fit:
        key = f"{self.desk.digest} {self.model} {fold}"
        if saved := saved_fits.load(key):
            return saved
        control.report(Progress("Learning from the examples"))
        from tot_gui.tickets.coding.local.fitting import fit  # slow to import

        chosen = np.array(to_learn(self.lessons, fold))
        vectors = self._embed([self.lessons[at].text for at in chosen], control, on_disk=True)
        tree, uncorrected = self.desk.tree, None
        if self.desk.corrections:
            uncorrected = Scorer(Desk(tree, self.desk.examples), self.model)._fit(fold, control)
        fitted = fit(tree, self.lessons, chosen, vectors, control, uncorrected)
        saved_fits.save(key, fitted)
        return fitted


_scorers: dict[tuple[str, str], Scorer] = {}
_lock = threading.Lock()


def scorer_for(desk: Desk, choice: ModelChoice) -> Scorer:
    key = (desk.digest, embeddings.source_of(choice.model))
    with _lock:
        scorer = _scorers.pop(key) if key in _scorers else Scorer(desk, key[1])
        _scorers[key] = scorer
        if len(_scorers) > _REMEMBERED_SCORERS:
            del _scorers[next(iter(_scorers))]
    return scorer
