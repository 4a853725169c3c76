"""The simulated model: it picks one option, swayed by the cue words in its prompt."""

import math
from collections.abc import Sequence
from itertools import accumulate

from tot_gui.tasks.demo.desk import Cue, cues
from tot_gui.tasks.demo.stream import draws, fnv1a
from tot_gui.thoughts.calls import Reply, Request

_LEADS = {
    "answer": "Talebe bir ariza kodu ata .",
    "propose": "Cozum yolunu bir adim uzat .",
    "select": "En umut verici yollari sec .",
    "final": "Kalan yollardan birini kod olarak yaz .",
}
_GAINS = {"area": 1.0, "misleading": 1.3, "symptom": 1.6, "degree": 0.9}
_BASE_EVIDENCE = 0.15
_TEMPERATURE = 0.6
_TOKEN_LENGTH = 5
_CONTEXT = 240
_FAILS_EVERY = 37


def request(purpose: str, options: Sequence[str], ticket: str, sample: int = 0) -> Request:
    prompt = f"{_LEADS[purpose]} secenekler : {' , '.join(options)} . Talep : {ticket}"
    return Request(purpose, prompt, sample=sample, data={"options": list(options)})


def tokens(text: str) -> list[str]:
    return [
        word[start : start + _TOKEN_LENGTH]
        for word in text.lower().replace(",", " , ").split()
        for start in range(0, len(word), _TOKEN_LENGTH)
    ]


def cues_in(text: str) -> list[Cue]:
    known = cues()
    return [known[token] for token in tokens(text) if token in known]


def answer(asked: Request) -> Reply:
    size = len(tokens(asked.prompt))
    if asked.number % _FAILS_EVERY == 0:
        return Reply(prompt_tokens=size, fault=f"Simulated failure: one call in {_FAILS_EVERY}.")
    if size > _CONTEXT:
        return Reply(prompt_tokens=size, fault=f"The prompt has more than {_CONTEXT} tokens.")
    choice = _choose(asked, sorted((asked.data or {})["options"]))
    return Reply(choice, size, len(tokens(choice)))


def _choose(asked: Request, options: list[str]) -> str:
    found = cues_in(asked.prompt)
    evidence = [
        _BASE_EVIDENCE + sum(_GAINS[cue.kind] for cue in found if cue.component in option.split())
        for option in options
    ]
    temperature = _TEMPERATURE if asked.temperature is None else asked.temperature
    if temperature < 0.01:  # any colder, and the exponentials overflow
        return options[evidence.index(max(evidence))]
    cumulative = list(accumulate(math.exp(amount / temperature) for amount in evidence))
    draw = next(draws(asked.seed ^ fnv1a(asked.prompt)))
    return next(
        option
        for option, weight in zip(options, cumulative, strict=True)
        if weight / cumulative[-1] > draw
    )
