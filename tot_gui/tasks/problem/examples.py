"""Worked examples: a problem, and a script of the thoughts and scores that a model might give."""

import tomllib
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from tot_gui.paths import resource
from tot_gui.thoughts.text import same_meaning_key


class Line(Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    scores: tuple[tuple[float, str], ...]  # with its reason, for each criterion in order
    check: str = ""


class Script(Struct, frozen=True, forbid_unknown_fields=True):
    place: int
    title: str
    description: str
    hint: str  # what to try once the search has ended
    template: str
    problem: str
    # By key: B1a is a child of B1, and B+C merges B and C.
    thoughts: dict[str, Line]
    constraint: str = ""
    settings: dict[str, Any] = {}  # where the example departs from its template

    @property
    def statement(self) -> str:
        return with_constraint(self.problem, self.constraint)

    def key_of(self, text: str) -> str | None:
        """The root's is empty, and a text that is not in the script has none."""
        keys = {same_meaning_key(line.text): key for key, line in self.thoughts.items()}
        return (keys | {same_meaning_key(self.statement): ""}).get(same_meaning_key(text))

    def children(self, key: str) -> list[Line]:
        return [line for own, line in self.thoughts.items() if own[:-1] == key and "+" not in own]


def with_constraint(text: str, constraint: str) -> str:
    """The constraint is part of the statement, so that every prompt and report carries it."""
    text, constraint = text.strip(), constraint.strip()
    return f"{text}\nConstraint: {constraint}" if text and constraint else text


@cache
def scripts() -> dict[str, Script]:
    """By name, in the order in which they are offered."""
    found = {
        path.stem: msgspec.convert(tomllib.loads(path.read_text("utf-8")), Script)
        for path in resource("examples", "problems").glob("*.toml")
    }
    return dict(sorted(found.items(), key=lambda item: item[1].place))


def script_for(statement: str) -> Script | None:
    wanted = same_meaning_key(statement)
    return next((s for s in scripts().values() if same_meaning_key(s.statement) == wanted), None)
