"""Scores, measurements and weights as people type them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from tot_gui.errors import InputError
from tot_gui.thoughts.precision import significant
from tot_gui.thoughts.text import shorten

TOP = 10
_LONGEST_FIGURE = 40
_BLANKS = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "tbd", "unknown"}
_NUMBER = r"((?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d\d?)?)"
_SCORE = re.compile(rf"\+?{_NUMBER}\s*(?:(%)|(?:/|out of|of)\s*{_NUMBER}|pts?|points?|stars?)?")
_STARS = re.compile(
    r"(?=.)(?P<full>[★⭐* ]*)(?P<half>1⁄2|⯪)?(?P<empty>[☆✩ ]*)"
    r"|(?P<count>[0-5](?:[.,]\d+)?) ?(?:[★⭐]|stars?)"
)
_WEIGHT = re.compile(rf"[x×]?\s*{_NUMBER}\s*[%x×]?")
_WEIGHT_WORDS = {"low": 1.0, "medium": 2.0, "med": 2.0, "high": 3.0, "critical": 4.0}
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d\d?[-. ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"|\d\d?[-.][^\W\d]{3}|[^\W\d]{3}-\d\d"
)
# A number with perhaps a sign, a currency or a unit: −3, $1,200, 7 kg.
_MEASURED = re.compile(
    r"[~≈]?\s*(?P<sign>[-−–+]?)(?P<before>[$€£¥₹]|usd|eur|gbp|chf)?\s*"
    r"(?P<number>\d(?:[\d.,' ]*\d)?(?:e[+-]?\d\d?)?|[.,]\d+)\s*(?P<after>[^\d\s]{0,9})"
)
_NEARLY_A_FIGURE = re.compile(r"[^\w]{0,3}\d[\d.,' ]*[^\d\s]{0,4}")
_REMARKED = re.compile(r"(.{1,16}?)(?:\s*\((.+)\)|\s+[-–—]\s+(\D.*))", re.DOTALL)
_DECORATION = re.compile(r"\*\*|__|`|[\ufe0f✅🏆]")


class Measurement(NamedTuple):
    value: float
    unit: str


def undecorated(text: str) -> str:
    """Without the bold marks and trophies of a table that was written for reading."""
    if not text.strip("*"):  # stars
        return text
    return _DECORATION.sub("", text).strip() or text.replace("\ufe0f", "")


def split_remark(text: str) -> tuple[str, str]:
    """“4 (easy to debug)” is a figure and the reason for it."""
    found = _REMARKED.fullmatch(text)
    if found and (_is_bare_figure(found[1]) or is_blank(found[1])):
        return found[1], found[2] or found[3]
    return text, ""


def parse_score(text: str, top: float = TOP) -> float | None:
    """Reads 7.5, 7,5, 8/10, 4 out of 5, 80% and ★★★☆☆, as out of 10. Empty is None, never 0."""
    if is_blank(text):
        return None
    if found := _score_and_top(text):
        score, out_of = found[0], top if found[1] is None else found[1]
        if out_of and score <= out_of:
            return significant(score * TOP / out_of)
    hint = f"Write a number from 0 to {top:g}, such as 7.5 or 8/10, or leave it empty."
    if is_date(text):
        hint = f"A spreadsheet may have turned a score such as 8/10 into a date. {hint}"
    raise InputError(f"“{shorten(text, 40)}” is not a score.", hint)


def states_its_scale(text: str) -> bool:
    """As 8/10 and stars do. A percentage may as well be a measurement."""
    found = _score_and_top(text)
    return bool(found and "%" not in text and found[1])


def is_stars(text: str) -> bool:
    return bool(_STARS.fullmatch(_plain(text)))


def parse_measurement(text: str, decimal_mark: str = ".") -> Measurement | None:
    if is_blank(text):
        return None
    found = _MEASURED.fullmatch(_plain(text))
    digits = ungrouped(found["number"], decimal_mark) if found else ""
    if not found or is_date(text) or not re.fullmatch(r"\d*[.,]?\d+(e[+-]?\d+)?", digits):
        raise InputError(
            f"“{shorten(text, 40)}” is not a number.", "Write one number, or leave it empty."
        )
    value = _value(digits) * (-1 if found["sign"] not in ("", "+") else 1)
    return Measurement(
        value, (found["before"] or "") + found["after"].removesuffix("s") or found["after"]
    )


def ungrouped(number: str, decimal_mark: str) -> str:
    """Without the marks between its thousands."""
    grouping = re.escape("," if decimal_mark == "." else ".")
    return re.sub(rf"[{grouping}' ](?=\d{{3}}(?!\d)|\d\d,\d{{3}})", "", number)


def decimal_mark(cells: Sequence[str]) -> str:
    """A point, unless some number can only be read with a comma, as 0,125 and 1.200,50 can."""
    only_comma = re.compile(r",(\d\d?|\d{4,})(?![\d,])|(?<![\d.,])0,\d|\.\d{3}\.\d{3}")
    return "," if any(map(only_comma.search, cells)) else "."


def parse_weight(text: str) -> float:
    typed = _plain(split_remark(text)[0])
    if found := _WEIGHT.fullmatch(typed):
        return _value(found[1]) / (100 if "%" in typed else 1)
    if typed in _WEIGHT_WORDS:
        return _WEIGHT_WORDS[typed]
    raise InputError(f"“{shorten(text, 40)}” is not a weight.", "Write a number, or 30%.")


def is_blank(text: str) -> bool:
    return _plain(text) in _BLANKS


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(_plain(text)))


def is_score(text: str, top: float = TOP) -> bool:
    try:
        return parse_score(text, top) is not None
    except InputError:
        return False


def is_figure(text: str) -> bool:
    """Whether it was meant as a number, even if it is no usable one."""
    return _is_bare_figure(split_remark(text)[0])


def number_in(text: str) -> float | None:
    """The number that a cell starts with, whatever its scale or unit."""
    found = re.match(rf"[~≈$€£]?([-−]?)\+?{_NUMBER}", _plain(text))
    return _value(found[2]) * (-1 if found[1] else 1) if found else None


def _is_bare_figure(text: str) -> bool:
    typed = _plain(text)
    return len(typed) <= _LONGEST_FIGURE and any(
        each.fullmatch(typed) for each in (_SCORE, _STARS, _MEASURED, _NEARLY_A_FIGURE, _DATE)
    )


def _score_and_top(text: str) -> tuple[float, float | None] | None:
    typed = _plain(text)
    if stars := _STARS.fullmatch(typed):
        if stars["count"]:
            return _value(stars["count"]), 5
        full, empty = (len(stars[part].replace(" ", "")) for part in ("full", "empty"))
        half = bool(stars["half"])
        return full + half / 2, max(5, full + half + empty)
    if found := _SCORE.fullmatch(typed):
        number, percent, out_of = found.groups()
        return _value(number), 100 if percent else _value(out_of) if out_of else None
    return None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:60]).strip().casefold()


def _value(number: str) -> float:
    return float(number.replace(",", "."))
