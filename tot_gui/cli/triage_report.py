"""What `tot triage` prints."""

from typing import Any

from tot_gui.session.budget import KINDS, describe_spending
from tot_gui.thoughts.text import counted
from tot_gui.tickets.batches.outcome import Outcome
from tot_gui.tickets.coding.categories import code_text

_CONFUSIONS = 10


def document_of(outcome: Outcome, desk: str, failed: int) -> dict[str, Any]:
    batch, results, measured = outcome.batch, outcome.results, outcome.reliability
    export, choice = batch.export, batch.recipe.method.settings.proposer
    cutoff = measured.cutoff(outcome.target) if measured and outcome.target else None
    return {
        "batch": batch.id or None,  # the run's number
        "desk": desk or None,
        "provider": choice.provider,
        "model": choice.model,
        "rows": len(export.leads),  # in the table
        "tickets": export.count,  # a thread counts once
        "coded": results.coded,
        "failed": failed,  # tickets with no code because calls failed
        "empty": export.count - len(export.rows_with_text),  # tickets with no text
        "flagged": results.flagged,  # as perhaps none of these codes
        "accepted": len(outcome.accepted),  # by --accept
        "cutoff": cutoff.confidence if cutoff else None,  # the least confidence accepted
        "labelled": results.labelled,  # tickets with a code in the file
        # Of those, how many got that whole code.
        "correct": [*results.right.values()][-1] if results.labelled else None,
        # The same as a share, from 0 to 1.
        "accuracy": [*results.accuracy.values()][-1] if results.labelled else None,
        # The accuracy of always guessing the commonest code.
        "baseline": results.commonest if results.labelled else None,
        "accuracy_by_level": results.accuracy,
        # `examples`, `accuracy` and `baseline` on examples that were held out.
        "held_out": (
            {
                "examples": measured.count,
                "accuracy": measured.accuracy,
                "baseline": measured.commonest,
            }
            if measured and measured.count
            else None
        ),
        "usage": {kind: getattr(outcome.used, kind) for kind in KINDS},
        "caveats": outcome.caveats,  # sentences to read before quoting the accuracy
        "misses": {kind: len(rows) for kind, rows in results.misses.items()},  # counts by diagnosis
        # The commonest mistakes, each with `label`, `code` and `tickets`.
        "confusions": [
            {"label": code_text(label), "code": code_text(code), "tickets": len(rows)}
            for label, code, rows in results.confusions[:_CONFUSIONS]
        ],
    }


def lines_of(outcome: Outcome) -> list[str]:
    results, measured = outcome.results, outcome.reliability
    lines = [
        f"Coded {results.coded:,} of {counted(outcome.batch.export.count, 'ticket')}, "
        f"and flagged {results.flagged:,} as perhaps none of these codes."
    ]
    lines += [
        f"Right down to {level}: {share:.1%} ({results.right[level]:,} of {results.labelled:,})"
        for level, share in results.accuracy.items()
    ]
    if results.labelled:
        lines += [f"Always guessing the commonest code: {results.commonest:.1%}"]
    elif measured and measured.count:
        lines += [
            f"Right on {counted(measured.count, 'held-out example')}: {measured.accuracy:.1%}",
            f"Always guessing the commonest code: {measured.commonest:.1%}",
        ]
    if measured and outcome.target:
        accepted = counted(len(outcome.accepted), "ticket")
        lines += [measured.summary(outcome.target), f"Accepted {accepted}."]
    if outcome.used.calls:
        spending = describe_spending(outcome.used, outcome.batch.recipe.limits)
        lines += [f"Used {' · '.join(spending)}."]
    return [*lines, *outcome.caveats]
