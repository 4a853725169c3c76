"""Counting keywords in a text: those that its first line lists, or else countries."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from tot_gui.errors import InputError
from tot_gui.paths import resource
from tot_gui.providers.reading import plain_answer, read_json
from tot_gui.tasks.briefing import object_schema, text_schema
from tot_gui.tasks.puzzles.divisible import Share
from tot_gui.tasks.puzzles.list_tasks import ListTask
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.text import storable

MAX_CHARACTERS = 100_000  # characters in a text whose keywords are counted
MAX_KEYWORDS = 500  # keywords to count

_LONGEST_KEYWORD = 80
_TOKENS_A_NAME = 30

_HEADER = re.compile(r"\A\s*keywords? ?:([^\r\n]*)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])")
_TALLY = re.compile(r"""(?:[-•] |\d+[.)] )?["']?([^:=]{1,80}?)["']? ?[:=] ?(\d{1,9})\.?""")
# Scripts without spaces have no word boundaries to respect.
_LETTER = r"[^\W\u3040-\u9fff]"


class KeywordsTask(ListTask[str, str]):
    name = "keywords"
    title = "Keyword counting"
    input_hint = (
        "A text. Countries are counted, unless its first line reads like “Keywords: tea, coffee”."
    )
    columns = ("Text",)
    piece_name = "sentence"

    def canonical(self, text: str) -> str:
        keywords, body = _keywords(text), self.written(self.pieces(text))
        return f"Keywords: {', '.join(keywords)}\n{body}" if keywords else body

    def pieces(self, text: str) -> list[str]:
        check_limit("The length of the text", len(text), MAX_CHARACTERS)
        if found := sentences(_HEADER.sub("", text)):
            return found
        raise InputError("There is no text to count in.", self.input_hint)

    def written(self, pieces: Sequence[str]) -> str:
        return " ".join(pieces)

    def prompt_values(self, share: Share[str]) -> dict[str, object]:
        keywords = ", ".join(_keywords(share.problem))
        wanted = f"each of these keywords ({keywords})" if keywords else "each country's name"
        return super().prompt_values(share) | {"keywords": wanted}

    def result_tokens(self, share: Share[str]) -> int:
        return _TOKENS_A_NAME * self._most_names(share)

    def result_schema(self, share: Share[str]) -> dict[str, Any]:
        count = {"type": "integer", "minimum": 0, "maximum": len(self.written(share.pieces))}
        tally = object_schema({"name": text_schema(_LONGEST_KEYWORD), "count": count})
        most = self._most_names(share)
        return object_schema({"counts": {"type": "array", "items": tally, "maxItems": most}})

    def truth(self, share: Share[str]) -> list[str]:
        spellings, pattern = _finder(_keywords(share.problem))
        found = pattern.findall(self.written(share.pieces))
        return sorted(spellings.get(each.casefold(), each) for each in found)

    def entries(self, share: Share[str], text: str) -> list[str] | None:
        """One entry for each time that a keyword is said to occur."""
        counts = read_counts(text)
        if counts is None:
            return None
        spellings = _finder(_keywords(share.problem))[0]
        names = counts.elements()
        return sorted(spellings.get(name.casefold(), name) for name in names)

    def listed(self, entries: Sequence[str]) -> str:
        return json.dumps(Counter(entries), ensure_ascii=False)

    def combined(self, lists: Iterable[Sequence[str]]) -> list[str]:
        return sorted(chain(*lists))

    def _most_names(self, share: Share[str]) -> int:
        return len(_keywords(share.problem)) or min(len(_countries()), 4 * len(share.pieces) + 8)


def sentences(text: str) -> list[str]:
    return [each.strip() for each in _SENTENCE_END.split(" ".join(text.split())) if each.strip()]


def read_counts(reply: str) -> Counter[str] | None:
    """From JSON that maps or pairs names with counts, or from lines such as "Peru: 2"."""
    pairs = _json_pairs(read_json(reply))
    if pairs is None:
        is_cut_short = reply.count("{") > reply.count("}")
        items = [] if is_cut_short else re.split(r"[\n,;{}]", plain_answer(reply))
        tallies = filter(None, (_TALLY.fullmatch(item.strip()) for item in items))
        pairs = [(tally[1], tally[2]) for tally in tallies]
        if not pairs:
            return None
    counts = Counter[str]()
    for name, count in pairs:
        if not (isinstance(name, str) and re.fullmatch(r"[0-9]{1,6}", str(count))):
            return None
        counts[storable(" ".join(name.split()))] += int(count)
    return counts if counts.total() <= MAX_CHARACTERS else None


def _json_pairs(found: object) -> list[tuple[Any, Any]] | None:
    if isinstance(found, dict) and [*map(type, found.values())] in ([dict], [list]):
        (found,) = found.values()  # as in {"counts": …}
    if isinstance(found, list) and all(isinstance(each, dict) for each in found):
        return [(each.get("name"), each.get("count")) for each in found]
    return list(found.items()) if isinstance(found, dict) else None


def _keywords(problem: str) -> tuple[str, ...]:
    header = _HEADER.match(problem)
    typed = [" ".join(each.split()) for each in re.split("[,;，、]", header[1] if header else "")]
    check_limit("The number of keywords", len(typed), MAX_KEYWORDS)
    check_limit("The length of a keyword", max(map(len, typed)), _LONGEST_KEYWORD)
    keywords = tuple({each.casefold(): each for each in typed if each}.values())
    if header and not keywords:
        raise InputError("The line of keywords is empty.", KeywordsTask.input_hint)
    return keywords


@lru_cache(maxsize=16)
def _finder(keywords: tuple[str, ...]) -> tuple[dict[str, str], re.Pattern[str]]:
    """Letter case counts only for countries: china and turkey are other things."""
    names = keywords or _countries()
    # The longest first, so that South Sudan is not also Sudan.
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    flags = re.IGNORECASE if keywords else re.NOFLAG
    pattern = re.compile(f"(?<!{_LETTER})(?:{choices})(?!{_LETTER})", flags)
    return {name.casefold(): name for name in names}, pattern


@cache
def _countries() -> list[str]:
    return resource("countries.txt").read_text("utf-8").splitlines()
