"""What to change in a run. What its record cannot bear out is only offered as a trial.

`forecast` plays each session to its end under a change, `checking` chooses the keeps and takes off
what that choice flatters, and `weighing` chooses the weights. A change is only a trial when the
evidence is thin, the search is no beam, no checker judged the cut thoughts, or scores alone do not
explain how the sessions ended.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from tot_gui.experiments.postmortem.case import Case
from tot_gui.experiments.postmortem.checking import Check, Estimate
from tot_gui.experiments.postmortem.levels import levels_of
from tot_gui.experiments.postmortem.weighing import pair_by_choices, pair_by_truth
from tot_gui.experiments.postmortem.what_if import Change
from tot_gui.registry import strategy_for
from tot_gui.search.strategies import Beam
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.rules import Mask
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.text import counted, in_words, shorten

FEWEST_PROBLEMS = 20
_MOST_PROBLEMS = 600
_MOST_UNEXPLAINED = 0.03  # of the sessions
_WORTH_ORDERING = 0.02  # of the pairs
_MOST_NAMED = 4


@dataclass(frozen=True)
class Recommendation:
    headline: str
    reason: str
    change: Change = field(default_factory=Change)
    estimate: Estimate | None = None  # with none, the change is a trial, and nothing is claimed
    agreement: tuple[float, float] | None = None  # with the user's choices, now and after

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.reason}"

    @property
    def has_change(self) -> bool:
        return self.change != Change()


def recommend(cases: Sequence[Case], own: Settings, control: Control) -> Recommendation:
    """The sessions are of one arrangement, which has the settings `own`."""
    if any(case.rescored for case in cases):
        reason = "Nothing was searched again, so a thought that is kept now has an unknown end."
        return Recommendation("This run tries a scorer on recorded thoughts.", reason)
    judged = [case for case in cases if case.truth and case.diagnosis]
    # By problem, so that a sample keeps the repeats of one together.
    problems = list(dict.fromkeys(case.problem for case in judged))
    if not judged:
        reason = "None of these sessions has ended with a known right answer."
        return Recommendation("No recommendation.", reason)
    if (count := len(problems)) < FEWEST_PROBLEMS:
        return Recommendation(
            "Too little to go on.",
            f"It takes {FEWEST_PROBLEMS} problems with a known right answer, "
            f"and there {'is' if count == 1 else 'are'} {count}.",
        )
    sample = set(problems[:: math.ceil(count / _MOST_PROBLEMS)])
    judged = [case for case in judged if case.problem in sample]
    strategy, own = strategy_for(own), _add_seen_keep(judged, own)
    if not (isinstance(strategy, Beam) and strategy.uses_keep):
        return _offer_unchecked(judged, own, None, "Only a beam can be forecast")
    usable = [case for case in judged if case.knows_its_cuts and case.is_solved is not None]
    # A checker's silence depends on how a session went, so the rest are no fair sample.
    if len(usable) < (1 - _MOST_UNEXPLAINED) * len(judged):
        doubt = "No checker says where the cut thoughts led"
        return _offer_unchecked(judged, own, _double_keep(own), doubt)
    return _choose_and_check(usable, own, control)


def fit_choices(cases: Sequence[Case], own: Settings) -> Recommendation | None:
    """The sessions have the same criteria. None when the user has ranked nothing in them."""
    pairs = pair_by_choices(cases, own.rubric)
    if not pairs:
        return None
    weights = pairs.choose_weights()
    now, best = map(pairs.measure_agreement, (pairs.rubric.shares, weights))
    evidence = counted(round(pairs.counts_for.sum()), "choice")
    if best <= now:
        return Recommendation("No change of weights.", f"None agree better with your {evidence}.")
    change = Change(weights=weights)
    return Recommendation(
        f"Worth a trial: {_describe(change, own)}.",
        f"These agree best with your {evidence}.",
        change,
        agreement=(now, best),
    )


def _choose_and_check(cases: Sequence[Case], own: Settings, control: Control) -> Recommendation:
    check, pairs = Check(cases, own, control), pair_by_truth(cases, own.rubric)

    def choose_weights(sessions: Mask) -> Change:
        weights = pairs.among(sessions).choose_weights()
        return Change(weights={} if weights == own.rubric.shares else weights)

    def choose_both(sessions: Mask) -> Change:
        return Change(check.choose_keep(sessions).keep, weights=choose_weights(sessions).weights)

    found = [check.choose_and_check(each) for each in (check.choose_keep, choose_weights)]
    found = [(change, each) for change, each in found if each.is_promising and change != Change()]
    # A user may take up just one of the two, so each must hold alone as well.
    if len(found) == 2 and all(estimate.holds for _, estimate in found):
        found.append(check.choose_and_check(choose_both))
    if not found and check.lacks_lenders and any(case.diagnosis == "pruned" for case in cases):
        doubt = "Too few thoughts like the cut ones were expanded"
        return _offer_unchecked(cases, own, _double_keep(own), doubt)
    if not found:
        tried = "keep or weights" if pairs else "keep"
        reason = "None that was tried promises to solve more, or as many for less."
        return Recommendation(f"No change of {tried}.", reason)
    change, estimate = max(found, key=lambda each: (each[1].holds, each[1].worth))
    if check.unexplained > _MOST_UNEXPLAINED:
        return _offer_trial(change, own, "Scores alone do not explain how these sessions ended")
    if not estimate.holds:
        return _offer_trial(change, own, "The evidence is thin")
    words = _describe(change, own)
    headline = f"{words[0].upper()}{words[1:]}."
    return Recommendation(headline, _describe_promise(estimate), change, estimate)


def _offer_unchecked(
    cases: Sequence[Case], own: Settings, wider: str | None, doubt: str
) -> Recommendation:
    """With no forecast: weights that rank the known thoughts better, or else a wider keep."""
    if all(case.is_solved for case in cases):
        return Recommendation("No recommendation.", "Every one of these sessions is solved.")
    if pairs := pair_by_truth(cases, own.rubric):
        weights = pairs.choose_weights()
        now, best = map(pairs.measure_agreement, (own.rubric.shares, weights))
        if best >= now + _WORTH_ORDERING:
            return _offer_trial(Change(weights=weights), own, doubt)
    if wider:
        return _offer_trial(Change(keep=wider), own, doubt)
    return Recommendation("No recommendation.", f"{doubt}.")


def _offer_trial(change: Change, own: Settings, doubt: str) -> Recommendation:
    reason = f"{doubt}, so only a new run can tell whether it helps."
    return Recommendation(f"Worth a trial: {_describe(change, own)}.", reason, change)


def _double_keep(own: Settings) -> str | None:
    if own.keep is None:
        return None
    keeps = [2 * each for each in (*own.first_keeps, own.keep)]
    return own.changed(keep=keeps).keep_text


def _add_seen_keep(cases: Sequence[Case], own: Settings) -> Settings:
    """The keep that was seen, where a program cut thoughts and stated none."""
    if own.has_keep or own.keep_half or not any(case.replay.is_observed.any() for case in cases):
        return own
    return own.changed(keep=[level.usual_keep for level in levels_of(cases)])


def _describe(change: Change, own: Settings) -> str:
    parts = ["select by score"] * (own.select == "model")
    if change.keep:
        first, *later = change.keep.split("/")
        parts.append(f"keep {first}" + f" at level 1, then {in_words(later)}" * bool(later))
    shares = [f"{shorten(name, 24)} {each:.0%}" for name, each in change.weights.items() if each]
    if len(shares) > _MOST_NAMED:
        parts.append("change the weights")
    elif shares:
        parts.append(f"weigh {in_words(shares)}")
    return ", and ".join(parts)


def _describe_promise(estimate: Estimate) -> str:
    solves = "about as many problems" + " or more" * (estimate.gain > 0)
    solves = "more problems" if estimate.solves_more else solves
    times = round(estimate.expanded / max(1, estimate.expanded_before), 1)
    work = f", for {times:g} times the work" if times > 1 else ", for about the same work"
    return f"That should solve {solves}{', with less work' if estimate.is_cheaper else work}."
