"""Reading what a model wrote. Each reader gives None for a reply that it cannot be sure of."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tot_gui.providers.thinking import split_thinking
from tot_gui.thoughts.limits import MAX_NESTING

_JSON_START = re.compile(r"""\{\s*["'}]|\[\s*["{\[\d\]]""")
_FENCED = re.compile(r"```\w*\n(.*?)(?:```)?", re.DOTALL)
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+(?:"|\\?\Z)|[{}\[\]]', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+")|,\s*+(?=[}\]])', re.DOTALL)

# Atomic groups, not possessive ones: before Python 3.11.5 those keep a part that failed to match.
_NUMBER = r"[-−]?(?:\d++(?>(?:[.,]\d++)?)|\.\d++)"
# A range, a percentage or an exponent is no single score.
_UNQUALIFIED = r"(?!\w|[.,]\d| ?%| ?[-–] ?\d| (?:to|or) \d)"
_RATING = rf"(?P<number>{_NUMBER}){_UNQUALIFIED}(?>(?: ?(?:/|out of) ?(?P<out_of>{_NUMBER}))?)"
# "2 days of work" is a count, where "2 because it is slow" is a score.
_NO_UNIT = r"(?(out_of)|(?! (?!(?:because|since|as|for|overall|points|on|given|due|but)\b)[a-z]))"
_SCALE = re.compile(r"[(\[] ?(?:\d{1,3} ?(?:[-–]|to) ?|out of |/)\d{1,3} ?[)\]] ?(?=[:=]|is )")
_SCORE_FORMS = tuple(
    re.compile(form, re.IGNORECASE | re.MULTILINE)
    for form in (
        rf"\b(?:final|overall|total)(?: score| rating)? ?(?:[:=]|is|of)\s?{_RATING}",
        rf"\b(?:score|rating|grade) ?[:=]\s?{_RATING}",
        rf"\b(?:score|rating|grade) (?:is |of |would be )?(?:an? )?{_RATING}",
        rf"\b(?:give|gave|rate|score)s? (?:it|this|that)(?: [a-z]+)?? (?:an? |at )?{_RATING}"
        + _NO_UNIT,
        rf"(?<![\w.,/–-])(?={_NUMBER} ?(?:/|out of) ?\d){_RATING}",
        rf"\A{_RATING}(?:\.?$| [-–—(])",
    )
)

_CHOICE = r"[\[(#]?(?:(?:choice|option|candidate|number) ?#?)?(?P<number>-?\d++)" + _UNQUALIFIED
_VOTE_FORMS = tuple(
    re.compile(form, re.IGNORECASE | re.MULTILINE)
    for form in (
        r"\b(?:best|most promising)(?: choice| option| candidate| one)? ?(?:is:?|[:=]|would be)"
        rf"\s?{_CHOICE}",
        rf"\b(?:vote|answer|winner|choice|pick) ?(?:is:?|[:=])\s?{_CHOICE}",
        rf"\b(?:I|I'd|I would) (?:choose|pick|select|prefer|recommend|vote for) {_CHOICE}",
        rf"\b(?=choice|option|candidate){_CHOICE} is (?:the )?(?:best|most promising)",
        rf"\A{_CHOICE}[\])]?\.?$",
    )
)

_ITEM = re.compile(
    r"(?P<indent>\s*+)(?:#++ )?(?:\*\*)?"
    r"(?:(?P<number>\(?\d{1,4}[.)]|(?:option|idea|step|thought|part) \d{1,4}[.:)])|[-*+•–])"
    r"(?:\*\*)?(?:\s++|$)(?P<text>.*)",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"(?:(?:I['’]m |I am )?sorry\b|I apologi[sz]e|as an AI\b|(?:unfortunately,? )?"
    r"I(?: can['’]?t| cannot| can not| won['’]t| will not| must decline|(?:['’]m| am) "
    r"(?:unable|not able)))",
    re.IGNORECASE,
)
_TEXT_KEYS = ("text", "thought", "idea", "option", "answer", "title", "description")


def read_json(text: str | None) -> dict[str, Any] | list[Any] | None:
    """The last whole JSON object in the reply or, with none, the last array."""
    values = list(_json_values(split_thinking(text)[0]))
    objects = [value for value in values if isinstance(value, dict)]
    return (objects or values)[-1] if values else None


def read_score(text: str | None, low: float = 0, high: float = 10) -> float | None:
    """The score on the scale that was asked for. It is never rescaled or clamped."""
    fields = read_fields(text)
    for key in ("score", "rating", "overall"):
        if key in fields:
            return as_score(fields[key], low, high)
    found = _last_match(_SCORE_FORMS, _SCALE.sub("", prose(text)))
    return _rating(found, low, high)


def as_score(value: object, low: float = 0, high: float = 10) -> float | None:
    """A JSON number, or a text that begins with one, such as "7/10, as it is cheap"."""
    if isinstance(value, str):
        return _rating(re.match(_RATING + _NO_UNIT, value.strip()), low, high)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if low <= value <= high else None


def read_vote(text: str | None, choices: int) -> int | None:
    """The number of the choice, from 1."""
    fields = read_fields(text)
    key = next((key for key in ("best", "choice", "vote", "answer") if key in fields), None)
    found = _last_match(_VOTE_FORMS, prose(text) if key is None else str(fields[key]))
    vote = float(found["number"]) if found else 0
    return int(vote) if 1 <= vote <= choices else None


def read_thoughts(text: str | None) -> list[str] | None:
    """The items of a list, in JSON or in text, without the chatter around it."""
    answer = split_thinking(text)[0]
    listed = _listed_thoughts(answer.splitlines())
    if not listed or _JSON_START.match(answer):
        listed = _json_thoughts(read_json(answer))
    thoughts = [" ".join(item.split()) for item in listed if any(map(str.isalnum, item))]
    return None if all(map(is_refusal, thoughts)) else thoughts


def read_text(text: str | None) -> str | None:
    """One piece of free text, whether or not it comes in the JSON that was asked for."""
    answer = split_thinking(text)[0]
    answer = fenced[1].strip() if (fenced := _FENCED.fullmatch(answer)) else answer
    found = _text_in(read_fields(answer))
    if found is None and not _JSON_START.match(answer):
        found = answer
    is_text = isinstance(found, str) and any(map(str.isalnum, found)) and not is_refusal(found)
    return str(found).strip() if is_text else None


def is_refusal(text: str) -> bool:
    return bool(_REFUSAL.match(text.strip()))


def read_fields(text: str | None) -> dict[str, Any]:
    """The reply's JSON object with its keys in lower case; empty when it has none."""
    found = read_json(text)
    return lower_keys(found) if isinstance(found, dict) else {}


def lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().casefold(): value for key, value in fields.items()}


def plain_answer(text: str | None) -> str:
    """The reply without thinking, Markdown emphasis, blank lines or repeated spaces."""
    lines = re.sub(r"[*`]|__", "", split_thinking(text)[0]).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def prose(text: str | None) -> str:
    """The plain answer outside its JSON, whose strings may quote any number."""
    answer = plain_answer(text)
    if not (start := re.search(r'\{\s*"', answer)):
        return answer
    after = answer.rpartition("}")[2] if read_json(answer) else ""
    return f"{answer[: start.start()]}\n{after}".strip()


def _last_match(forms: Iterable[re.Pattern[str]], text: str) -> re.Match[str] | None:
    """The surest form that occurs decides, and a model's last word is its verdict."""
    for form in forms:
        if found := list(form.finditer(text)):
            return found[-1]
    return None


def _rating(found: re.Match[str] | None, low: float, high: float) -> float | None:
    if not found or (found["out_of"] and _number(found["out_of"]) != high):
        return None
    score = _number(found["number"])
    return score if low <= score <= high else None


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def _json_values(text: str) -> Iterator[dict[str, Any] | list[Any]]:
    """Only outermost values: a whole object inside one that was cut short is no answer."""
    position = 0
    while start := _JSON_START.search(text, position):
        depth = 0
        for token in _JSON_TOKEN.finditer(text, start.start()):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if not 0 < depth <= MAX_NESTING:
                break
        if depth:
            return
        position = token.end()
        mended = _TRAILING_COMMA.sub(lambda found: found[1] or "", text[start.start() : position])
        try:
            yield json.loads(mended, strict=False)
        except ValueError:
            continue


def _json_thoughts(found: dict[str, Any] | list[Any] | None) -> list[str]:
    if isinstance(found, dict):
        found = next((value for value in found.values() if isinstance(value, list)), None)
    items = (_text_in(lower_keys(each)) if isinstance(each, dict) else each for each in found or ())
    return [_without_marker(item) for item in items if isinstance(item, str)]


def _text_in(fields: dict[str, Any]) -> object:
    return next((fields[key] for key in _TEXT_KEYS if key in fields), None)


def _without_marker(text: str) -> str:
    found = _ITEM.fullmatch(text)
    return found["text"] if found else text


def _listed_thoughts(lines: list[str]) -> list[str]:
    """Wrapped lines and sub-items join their item. Unindented text after a gap is chatter."""
    items: list[list[str]] = []
    first: re.Match[str] | None = None
    is_open = follows_gap = False
    for line in lines:
        marked = _ITEM.fullmatch(line)
        first = first or marked
        if marked and first and _is_peer(marked, first):
            items.append([marked["text"]])
            is_open = True
        elif line.strip() and is_open:
            is_open = not line.lstrip().startswith("```") and bool(
                marked or line[0].isspace() or not (follows_gap or _is_closed(items[-1][-1]))
            )
            if is_open:
                items[-1].append(marked["text"] if marked else line)
        follows_gap = not line.strip()
    return [" ".join(item).replace("**", "") for item in items]


def _is_peer(item: re.Match[str], first: re.Match[str]) -> bool:
    is_same_kind = bool(item["number"]) == bool(first["number"])
    return is_same_kind and len(item["indent"]) <= len(first["indent"]) + 1


def _is_closed(line: str) -> bool:
    return line.rstrip().endswith((".", "!", "?"))
