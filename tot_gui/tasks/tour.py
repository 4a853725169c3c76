"""The tour's ticket, coded by keywords. It needs no model, and each score can be checked by eye."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache

from msgspec import Struct, convert
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.paths import resource
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.task import Judge, Outcome, Step, Task
from tot_gui.thoughts.text import same_meaning_key
from tot_gui.thoughts.thought import Thought

SUBJECT, MESSAGE = "subject line", "message"

_POINTS, _MOST_POINTS = 5.0, 10.0
_BELOW = " > "


class _Ticket(Struct, frozen=True):
    title: str
    subject: str
    message: str
    expected: str
    settings: Settings
    codes: dict[str, list[str]]


@cache
def _load_ticket() -> _Ticket:
    return convert(tomllib.loads(resource("tour.toml").read_text("utf-8")), _Ticket)


def tour_problem() -> Problem:
    ticket = _load_ticket()
    root = Thought(ticket.message, title=f"Subject: {ticket.subject}")
    return Problem(root, ticket.settings, title=ticket.title, expected=ticket.expected)


class TourTask(Task):
    """A thought's `data` is its code, and its text is the evidence for its scores."""

    title = "Tour"
    makes_calls = False
    scores_by_model = False
    is_repeatable = True
    is_ticket = True
    reads_dead_ends = False

    def generate(self, step: Step, moves: Sequence[Move]) -> list[Outcome]:
        return [Outcome([_rate(step, code) for code in _list_codes(step, each)]) for each in moves]

    def score(self, step: Step, thoughts: Sequence[Thought]) -> Sequence[Thought]:
        return [_rate(step, each.data, each) if each.data else each for each in thoughts]

    def judge(self, graph: ThoughtGraph, expected: str | None) -> Judge | None:
        return _CodeJudge(same_meaning_key(expected)) if expected else None


class _CodeJudge(Struct):
    code: str

    def is_right(self, thought: Thought) -> bool:
        return same_meaning_key(thought.answer or "") == self.code

    def is_on_track(self, thought: Thought) -> bool:
        own = same_meaning_key(thought.data or "")
        return not thought.parents or f"{self.code} ".startswith(f"{own} ")


def _list_codes(step: Step, move: Move) -> list[str]:
    codes, parent = _load_ticket().codes, move.parents[0]
    if move.operation == "answer":
        return [code for code in codes if _BELOW in code]
    if move.operation != "generate":
        raise InputError("The tour only picks among its codes.", "Type the result.")
    above = parent.data if parent.parents else ""
    known = {child.data for child in step.graph.children(parent)}
    return [code for code in codes if code.rpartition(_BELOW)[0] == above and code not in known]


def _rate(step: Step, code: str, thought: Thought | None = None) -> Thought:
    root, keywords = step.graph.root, _load_ticket().codes[code]
    found = {
        part: [f"“{word}”" for word in keywords if re.search(rf"\b{word}\b", text, re.IGNORECASE)]
        for part, text in ((SUBJECT, root.title), (MESSAGE, root.text))
    }
    said = [f"{part.capitalize()}: {', '.join(words)}." for part, words in found.items() if words]
    team, _, name = code.rpartition(_BELOW)
    return replace(
        thought or Thought("", title=name, data=code, answer=code if team else None),
        text="\n".join(said) or f"No keyword of {name} is in the ticket.",
        criteria={part: min(_MOST_POINTS, _POINTS * len(words)) for part, words in found.items()},
        final=bool(team),
    )
