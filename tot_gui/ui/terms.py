"""What the words of the pages mean, for the tooltip of whatever uses one."""

import re
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from tot_gui.ui.widgets import plain_tip

Widget = TypeVar("Widget", bound=QWidget)

_MEANINGS = {
    "arrangement": "One way to solve the problems, such as a single call or a tree of one shape.",
    "at risk": "Only a thought that was never expanded can still lead to the right answer.",
    "back on track": "A thought that leads to the right answer would have been kept.",
    "baseline": "The arrangement that the others are measured against.",
    "diagnosis": "Whether the right answer won and, if not, where the search lost it.",
    "ended": "Another program's history, in which nothing was scored to win.",
    "expanded": "A thought is expanded when the search asks for its next steps.",
    "flat": "The scorer gave several rivals all one score.",
    "fork": "A copy of a session that goes on with other weights, prompts or models.",
    "held-out": "Examples that were scored without their own codes, as new tickets are.",
    "in bulk": "Taken with no review, as the scorer is sure enough of them.",
    "keep": "How many thoughts survive a level. The rest are pruned.",
    "last pick": "A right answer survived to the end, but another scored higher.",
    "never proposed": "No thought at some level led to the right answer.",
    "none of these": "The ticket is unlike the examples, and may fit no category.",
    "outcome": "Whether the answer worked in practice, as you recorded it.",
    "post-mortem": "Looks over many sessions for where they lose answers, and what to change.",
    "precision": "The share of the accepted codes that are right.",
    "pruned": "Cut from the search, so that nothing more grows from it.",
    "run": "Sessions that were made or imported together.",
    "scorer": "What rates each thought: a language model, or likeness to your examples.",
    "seed": "The number that fixes a run's random choices, so that it can be repeated.",
    "self-consistency": "Several separate answers, of which the commonest wins.",
    "separation": "How often a right thought outscores a wrong rival: 1 is always, 0.5 is chance.",
    "stuck": "Nothing is left open, and nothing won.",
    "task": "The kind of problem, such as a ticket, a decision or an imported trace.",
    "thoughts": "The steps and options in a search's tree.",
    "threshold": "A thought that scores worse than this is pruned.",
    "tie": "The last thought kept and the first one pruned have the same score.",
    "tokens": "The pieces of words that a model reads and writes, and is paid by.",
    "undetermined": "The session does not show where the right answer was lost.",
}
_TERMS = re.compile(rf"\b({'|'.join(_MEANINGS)})s?\b", re.IGNORECASE)


def explain_terms(text: str, *more: str) -> str:
    """A tooltip with a line for each term in the text, and then any more lines."""
    terms = dict.fromkeys(map(str.lower, _TERMS.findall(text)))
    lines = [f"{each.capitalize()}: {_MEANINGS[each]}" for each in terms if each in _MEANINGS]
    return plain_tip("\n".join(filter(None, [*lines, *more])))


def add_meanings(widget: Widget, text: str = "") -> Widget:
    """Explain the terms in `text`, or else in what the widget says."""
    widget.setToolTip(explain_terms(text or widget.property("text")))
    return widget
