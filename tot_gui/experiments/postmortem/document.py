"""A post-mortem as JSON."""

from typing import Any

from tot_gui.experiments.postmortem.findings import Postmortem
from tot_gui.experiments.postmortem.levels import Level
from tot_gui.experiments.postmortem.pairing import Pairing
from tot_gui.experiments.postmortem.recommendation import Recommendation
from tot_gui.experiments.postmortem.report import Trial
from tot_gui.experiments.postmortem.what_if import Effect
from tot_gui.experiments.postmortem.wording import caveats


def document(found: Postmortem, trial: Trial | None, pairing: Pairing | None) -> dict[str, Any]:
    return {
        "title": found.title,
        "sessions": len(found.cases),
        # Sessions by diagnosis.
        "diagnoses": {kind: len(ids) for kind, ids in found.diagnoses.items()},
        "levels": [_level(level, found.knows_answers) for level in found.levels],
        # Each one's `separation`, and a `finding`: tells, misleads, nothing or unclear.
        "criteria": [
            vars(each) | {"separation": round(each.separation, 3)} for each in found.criteria
        ],
        "recommendation": _recommendation(found.recommendation),
        # The effect of --keep, --keep-ties, --threshold and --weights.
        "what_if": trial and _effect(trial.effect),
        # Pairs of session ids under `fixed`, `broke` and so on, and each level's separation before
        # and after.
        "against": pairing and _pairing(pairing),
        "notes": [each.text for each in caveats(found)],
    }


def _recommendation(advice: Recommendation) -> dict[str, Any]:
    """`keep`, as in "8/2/1", and `weights` are each null unless they are recommended."""
    change = {"keep": advice.change.keep, "weights": advice.change.weights or None}
    estimate, agreement = advice.estimate, advice.agreement
    return {
        "sentence": advice.sentence,
        **(change if estimate else dict.fromkeys(change)),
        # The forecast: `sessions`, `solved_before`, `solved`, its `margin`, `expanded_before` and
        # `expanded`.
        "estimate": estimate and {name: round(each, 1) for name, each in vars(estimate).items()},
        # A `keep` or `weights` that is only worth trying.
        "trial": change if advice.has_change and not estimate else None,
        # How far the weights agree with your own choices, before and after the trial's.
        "agreement": agreement and {"before": agreement[0], "after": agreement[1]},
    }


def _level(level: Level, knows_answers: bool) -> dict[str, Any]:
    """The fields that need a right answer are null where none is known."""
    of_answers = {
        "offered": len(level.offered),  # sessions with a thought on track
        "held": len(level.held),  # sessions that kept one
        "lost": len(level.lost),  # sessions diagnosed here as pruned or never proposed
        # Sessions that would keep one, for keep 1 to 10.
        "held_by_keep": [len(ids) for ids in level.held_by_keep],
        "held_with_ties": len(level.held_with_ties),  # the same at their own keep, with ties kept
        # Of the pairs of rivals with only one on track, the share that the scorer put in order. A
        # tie counts half.
        "separation": level.separation and round(level.separation, 3),
        # Spent in sessions that were lost at a level above.
        "tokens_after_loss": round(level.tokens_after_loss),
        "cost_after_loss": round(level.cost_after_loss, 6),  # the same in money
    }
    return {
        "level": level.level,
        "thoughts": level.thoughts,
        **(of_answers if knows_answers else dict.fromkeys(of_answers)),
        "tie_at_cut": len(level.tie_at_cut),  # sessions whose last kept and first cut thoughts tie
        "flat": len(level.flat),  # sessions that gave several thoughts all one score
        "repeats": level.repeats,  # thoughts with the text of an earlier one in their session
        "tokens": round(level.tokens),  # of the calls that made or scored the level
        "cost": round(level.cost, 6),
    }


def _effect(effect: Effect) -> dict[str, Any]:
    return {"saved": effect.saved, **vars(effect)}


def _pairing(pairing: Pairing) -> dict[str, Any]:
    return {
        "title": pairing.titles[0],
        "pairs": len(pairing.pairs),
        "unpaired": pairing.unpaired,
        **{
            name: [[pair.before.id, pair.after.id] for pair in pairs]
            for name, pairs in pairing.groups.items()
        },
        "levels": [each._asdict() for each in pairing.levels],
        "costs": pairing.costs,
    }
