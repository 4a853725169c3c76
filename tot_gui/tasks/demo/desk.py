"""The codes, their cue words and the tickets. The words are an experiment's constants."""

import tomllib
from functools import cache
from typing import NamedTuple

import msgspec

from tot_gui.errors import InputError
from tot_gui.paths import resource
from tot_gui.tasks.demo.stream import draws

FIRST_TICKET = 5001
TICKET_COUNT = 48
TICKET_SEED = 20260218
CODE_LENGTH = 3


class _Area(msgspec.Struct):
    word: str
    misleading: str
    symptoms: dict[str, str]


class _Wording(msgspec.Struct):
    text: str
    english: str


class _Desk(msgspec.Struct):
    areas: dict[str, _Area]
    degrees: dict[str, str]
    wordings: list[_Wording]
    english: dict[str, str]


class Cue(NamedTuple):
    word: str
    kind: str  # area, misleading, symptom or degree
    component: str  # the part of a code that it points to


class Ticket(NamedTuple):
    number: int
    text: str
    english: str
    code: str
    cue_words: str  # in English, as the tickets differ in nothing else


@cache
def _desk() -> _Desk:
    return msgspec.convert(tomllib.loads(resource("demo-desk.toml").read_text("utf-8")), _Desk)


def english(word: str) -> str:
    return _desk().english.get(word, word)


@cache
def cues() -> dict[str, Cue]:
    """By token: the first five characters of the word."""
    found = [Cue(word, "degree", degree) for degree, word in _desk().degrees.items()]
    for name, area in _desk().areas.items():
        found += [Cue(area.word, "area", name), Cue(area.misleading, "misleading", name)]
        found += [Cue(word, "symptom", symptom) for symptom, word in area.symptoms.items()]
    return {cue.word[:5]: cue for cue in found}


@cache
def codes() -> tuple[str, ...]:
    return tuple(
        f"{name} {symptom} {degree}"
        for name, area in _desk().areas.items()
        for symptom in area.symptoms
        for degree in _desk().degrees
    )


def extensions(path: str, length: int) -> list[str]:
    """The paths of `length` components that start with `path`, in table order."""
    start = path.split()
    matching = (code.split() for code in codes() if code.split()[: len(start)] == start)
    return list(dict.fromkeys(" ".join(code[:length]) for code in matching))


def tickets() -> list[Ticket]:
    return [ticket(FIRST_TICKET + offset) for offset in range(TICKET_COUNT)]


def ticket(number: int) -> Ticket:
    if not 0 <= number - FIRST_TICKET < TICKET_COUNT:
        last = FIRST_TICKET + TICKET_COUNT - 1
        raise InputError(
            f"There is no demo ticket {number}.", f"They run from {FIRST_TICKET} to {last}."
        )
    desk = _desk()
    stream = draws(TICKET_SEED + number - FIRST_TICKET)
    area_at, symptom_at, degree_at, decoy_offset, wording_at = (
        int(choices * next(stream)) for choices in (4, 4, 2, 3, 2)
    )
    areas = list(desk.areas.items())
    name, area = areas[area_at]
    symptom, symptom_word = list(area.symptoms.items())[symptom_at]
    degree, degree_word = list(desk.degrees.items())[degree_at]
    decoy = areas[(area_at + 1 + decoy_offset) % len(areas)][1]
    words = {"M": decoy.misleading, "A": area.word, "S": symptom_word, "D": degree_word}
    wording = desk.wordings[wording_at]
    return Ticket(
        number,
        wording.text.format_map(words),
        wording.english.format_map({slot: english(word) for slot, word in words.items()}),
        f"{name} {symptom} {degree}",
        ", ".join(map(english, words.values())),
    )
