"""Past problems like a new one. They are only ever offered: opposites look alike too."""

from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import NamedTuple

from tot_gui.errors import TotError
from tot_gui.log.queries import Filter
from tot_gui.log.store import Log
from tot_gui.log.summaries import Summary
from tot_gui.registry import task_for
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import same_meaning_key

LEAST_LIKENESS = 0.85
_MOST_COMPARED = 500  # the newest
_MOST_WORDS = 200


class Similar(NamedTuple):
    summary: Summary
    why: str


def similar_sessions(
    log: Log, record: Snapshot, control: Control | None = None, most: int = 3
) -> list[Similar]:
    """The likest first, then those with the same template and a tag in common."""
    settings = record.graph.settings
    if not task_for(settings).is_open_problem:
        return []
    past = [
        each
        for each in log.sessions(Filter(task=settings.task), limit=_MOST_COMPARED)
        if each.id != record.id and each.thoughts
    ]
    likenesses = _likenesses(record.problem, [each.problem for each in past], control)
    found: list[Similar] = []
    for likeness, summary in sorted(zip(likenesses, past, strict=True), key=lambda e: -e[0]):
        if len(found) == most:
            break
        tag = next((tag for tag in summary.tags if tag in record.annotations.tags), None)
        if same_meaning_key(summary.problem) == same_meaning_key(record.problem):
            found.append(Similar(summary, "same words"))
        elif likeness > LEAST_LIKENESS:
            found.append(Similar(summary, f"{min(likeness, 0.99):.0%} alike"))
        elif tag and log.load(summary.id).graph.settings.template == settings.template:
            found.append(Similar(summary, f"same template, tagged {tag}"))
    return found


def _likenesses(text: str, others: Sequence[str], control: Control | None) -> list[float]:
    """By meaning once the embedding model is on this machine, and until then by words."""
    if not others:
        return []
    from tot_gui.providers.embeddings import embed, is_ready  # slow to import

    with suppress(TotError):
        if is_ready():
            vectors = embed([text, *others], control=control)
            return [float(each) for each in vectors[1:] @ vectors[0]]
    if control:
        control.check()
    return [SequenceMatcher(None, _words(text), _words(other), False).ratio() for other in others]


def _words(text: str) -> list[str]:
    return same_meaning_key(text).split()[:_MOST_WORDS]
