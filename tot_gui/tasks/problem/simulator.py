"""The stand-in for a model: it replies from a worked example's script, and invents nothing."""

import json
import math
from collections.abc import Callable
from functools import cache
from statistics import fmean

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.tasks.problem.examples import Line, Script, script_for
from tot_gui.tasks.templates import shipped_template
from tot_gui.thoughts.calls import Reply, Request

_CHARACTERS_PER_TOKEN = 4
_WAY_ON = "Type it yourself, or choose a real model."


class _NotScriptedError(Exception):
    pass


class _Question(Struct, frozen=True):
    problem: str = ""
    thoughts: list[str] = []
    criteria: list[str] = []
    count: int = 1


def require_script(statement: str) -> Script:
    if script := script_for(statement):
        return script
    raise InputError(
        "The simulator only replays the worked examples, so your own problem needs a model.",
        "Set one up in the window under Search ▸ Model settings, or give --provider and --model "
        "(for Ollama: --base-url http://localhost:11434/v1 --model NAME).",
    )


def answer(request: Request) -> Reply:
    question = _Question(**(request.data or {}))
    script = require_script(question.problem)
    asked = len(request.prompt) // _CHARACTERS_PER_TOKEN
    try:
        if request.logprobs:
            chance = _mean(_line(script, question.thoughts[0])) / 10
            odds = {"Yes": math.log(chance), "No": math.log(1 - chance)}
            return Reply(max(odds, key=odds.__getitem__), asked, 1, logprobs=odds)
        if request.purpose not in _REPLIES:
            raise _NotScriptedError(f"has no reply to “{request.purpose}”")
        text = json.dumps(_REPLIES[request.purpose](script, question), ensure_ascii=False)
    except _NotScriptedError as gap:
        return Reply(fault=f"This example is scripted, and its script {gap}. {_WAY_ON}")
    return Reply(text, asked, len(text) // _CHARACTERS_PER_TOKEN)


def _propose(script: Script, question: _Question) -> object:
    parent, *existing = map(script.key_of, question.thoughts)
    scripted = [] if parent is None else script.children(parent)
    lines = [line for line in scripted if script.key_of(line.text) not in existing]
    if not lines:
        raise _NotScriptedError("has no further thought here")
    texts = [f"{line.text} Check: {line.check}" if line.check else line.text for line in lines]
    return {"thoughts": texts[: question.count]}


def _score(script: Script, question: _Question) -> object:
    scripted = _criteria(script.template)
    scores = dict(zip(scripted, _line(script, question.thoughts[0]).scores, strict=True))
    if len(question.criteria) == len(scripted):  # a new name in an old place is a renaming
        pairs = zip(scripted, question.criteria, strict=True)
        scores = {new: scores[old] for old, new in pairs if old not in question.criteria} | scores
    if missing := [name for name in question.criteria if name not in scores]:
        raise _NotScriptedError(f"has no score for “{missing[0]}”")
    return {
        name: {"reason": scores[name][1], "score": scores[name][0]} for name in question.criteria
    }


def _ranked(script: Script, question: _Question) -> list[int]:
    means = [_mean(_line(script, text)) for text in question.thoughts]
    return sorted(range(1, len(means) + 1), key=lambda number: -means[number - 1])


def _merge(script: Script, question: _Question) -> object:
    keys = sorted(script.key_of(text) or "?" for text in question.thoughts)
    if hybrid := script.thoughts.get("+".join(keys)):
        return {"text": hybrid.text}
    raise _NotScriptedError("has no merge of these thoughts")


def _line(script: Script, text: str) -> Line:
    if key := script.key_of(text):
        return script.thoughts[key]
    raise _NotScriptedError("has no score for this thought")


def _mean(line: Line) -> float:
    return fmean(score for score, _ in line.scores)


@cache
def _criteria(template: str) -> list[str]:
    return shipped_template(template).settings.rubric.names


_REPLIES: dict[str, Callable[[Script, _Question], object]] = {
    "propose": _propose,
    "score": _score,
    "vote": lambda script, question: {"best": _ranked(script, question)[0]},
    "select": lambda script, question: {"best": _ranked(script, question)[: question.count]},
    "answer": lambda script, _: {"answer": max(script.children(""), key=_mean).text},
    "aggregate": _merge,
    "hybrid": _merge,
}
