"""Merging documents. Nothing can check the result exactly, so a model scores it."""

import json
import re
from collections.abc import Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.providers.reading import read_text
from tot_gui.providers.verdicts import read_verdict
from tot_gui.tasks.asking import ask_and_read
from tot_gui.tasks.briefing import object_schema, text_schema
from tot_gui.tasks.puzzles.divisible import Divisible, Share, is_input
from tot_gui.tasks.puzzles.keywords import sentences
from tot_gui.tasks.puzzles.slips import mended, with_slips
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.task import Step
from tot_gui.thoughts.text import counted, same_meaning_key, storable
from tot_gui.thoughts.thought import Thought

MAX_CHARACTERS = 200_000  # characters in the documents to merge

_RULE = re.compile(r"^[ \t]*+(?:-{3,}+|={3,}+)[ \t]*+$", re.MULTILINE)
_MERGED = re.compile(r"<merged>((?:(?!</?merged>).)*)(</merged>)?", re.IGNORECASE | re.DOTALL)
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
_CHARACTERS_PER_TOKEN = 3
_TOKENS_A_CRITERION = 128
# A sentence is harder to carry over than a number.
_SENTENCE_SIZE = 6


class MergeDocumentsTask(Divisible[str]):
    name = "merge-docs"
    title = "Merging documents"
    input_hint = "Two or more documents, with a line of three hyphens between them."
    columns = ("Document",)
    separator = "\n\n---\n\n"
    piece_name = "document"

    def canonical(self, text: str) -> str:
        if len(self.pieces(text)) < 2:
            raise InputError("There is only one document.", self.input_hint)
        return super().canonical(text)

    def pieces(self, text: str) -> list[str]:
        check_limit("The length of the documents", len(text), MAX_CHARACTERS)
        documents = _RULE.split("\n".join(text.splitlines()))
        if found := [each.strip() for each in documents if each.strip()]:
            return found
        raise InputError("There is no document.", self.input_hint)

    def written(self, pieces: Sequence[str]) -> str:
        return self.separator.join(pieces)

    def read_result(self, share: Share[str], reply: str) -> str | None:
        return read_merged(reply)

    def checked(self, step: Step, thought: Thought, share: Share[str]) -> Thought:
        gloss = f"From {counted(len(share.pieces), self.piece_name)}"
        return replace(thought, gloss=gloss, answer=thought.text if share.is_whole else None)

    def critique(self, thought: Thought, share: Share[str]) -> str:
        return " ".join((thought.rationale or {}).values())

    def result_tokens(self, share: Share[str]) -> int:
        return sum(map(len, share.pieces)) // _CHARACTERS_PER_TOKEN

    def score(self, step: Step, thoughts: Sequence[Thought]) -> Sequence[Thought]:
        rubric = step.settings.rubric
        low, high = rubric.scale.low, rubric.scale.high
        results = [thought for thought in thoughts if not is_input(thought)]
        score = {"type": "number", "minimum": low, "maximum": high}
        entry = object_schema({"reason": text_schema(200), "score": score})
        schema = object_schema(dict.fromkeys(rubric.names, entry))
        tokens = _TOKENS_A_CRITERION * (1 + len(rubric.names))
        criteria = "\n".join(f"- {each.name}: {each.description}" for each in rubric.criteria)
        form = {name: {"reason": "one sentence", "score": "a number"} for name in rubric.names}
        requests = []
        for thought in results:
            shown = {"input": self.statement(step, thought), "result": thought.text}
            values = shown | {"criteria": criteria, "form": json.dumps(form)}
            data = shown | {"criteria": rubric.names}
            request = self.request(step, "score", data, values, role="scorer", max_tokens=tokens)
            requests.append(replace(request, schema=schema))
        readings = ask_and_read(step, requests, lambda x: read_verdict(x, rubric.names, low, high))
        scored = {}
        for thought, reading in zip(results, readings, strict=True):
            thought = replace(thought, calls=thought.calls + reading.calls, fault=reading.fault)
            if verdict := reading.value:
                reasons = {name: storable(why) for name, why in verdict.reasons.items()}
                thought = replace(
                    thought, criteria=verdict.criteria, overall=verdict.overall, rationale=reasons
                )
            scored[thought.id] = thought
        return [scored.get(thought.id, thought) for thought in thoughts]

    def pretend(self, data: dict[str, Any], chance: Random) -> str:
        """It understands nothing: to it, two sentences say the same only if they read the same."""
        sources = _statements(data["input"])
        if data["asked"] == "score":
            return _pretended_verdict(sources, _statements(data["result"]), data["criteria"])
        given = _statements("\n".join(data["results"]))
        wording = {same_meaning_key(each): each for each in [*given, *sources]}
        wanted = list(dict.fromkeys(map(same_meaning_key, sources)))
        held = list(map(same_meaning_key, given))
        if data["asked"] == "refine":
            places = {key: place for place, key in enumerate(wanted)}
            kept = sorted(
                mended(held, wanted, chance), key=lambda key: places.get(key, len(places))
            )
        else:
            kept = list(dict.fromkeys(held)) or wanted
        kept = with_slips(kept, _SENTENCE_SIZE * len(sources), data["asked"], chance) or kept
        return "<merged>\n" + "\n".join(wording[key] for key in kept) + "\n</merged>"


def read_merged(reply: str) -> str | None:
    """What the last pair of tags holds or, with no tags, the whole reply."""
    tagged = _MERGED.findall(reply)
    if tagged and not tagged[-1][1]:
        return None  # the token limit cut it short
    text = tagged[-1][0].strip() if tagged else read_text(reply) or ""
    return storable(text) if any(map(str.isalnum, text)) else None


def _statements(text: str) -> list[str]:
    lines = _RULE.sub("", text).splitlines()
    return [each for line in lines for each in sentences(_LIST_MARK.sub("", line))]


def _pretended_verdict(sources: list[str], result: list[str], criteria: list[str]) -> str:
    wanted, held = set(map(same_meaning_key, sources)), set(map(same_meaning_key, result))
    lost, repeats = len(wanted - held), len(result) - len(held)
    verdicts = [
        (1 - lost / max(1, len(wanted)), f"{counted(lost, 'sentence')} of the sources left out."),
        (1 - repeats / max(1, len(result)), f"{counted(repeats, 'sentence')} repeated."),
    ]
    return json.dumps(
        {
            name: {"reason": verdicts[place % 2][1], "score": round(10 * verdicts[place % 2][0], 1)}
            for place, name in enumerate(criteria)
        }
    )
