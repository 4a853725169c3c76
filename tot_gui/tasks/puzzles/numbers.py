"""Lists of numbers, as people type them and as models write them. Nothing is evaluated."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Context, Decimal

from tot_gui.errors import InputError
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.numbers import DECIMAL, read_number
from tot_gui.thoughts.text import shorten

MAX_NUMBERS = 2_000  # numbers in a list to sort, or in a set

_EXACT = Context(prec=100)  # as many digits as a number may have
_NUMBER = re.compile(rf"[-+]?{DECIMAL}")
_LONGEST = 38  # characters of one number, written out
_ACCOUNTANTS_MINUS = re.compile(r"\([0-9.]++\)")
_BETWEEN = re.compile(r"""[\s,;|、\[\](){}"'`]+""")
_LABEL = re.compile(r"\A\s*(?:[^\W\d][^\n:=\[{(]{0,60}[:=]|[^\W\d][^\d\n]{0,60}\n)")
_BRACKETED = re.compile(r"[\[{]([^\[\]{}]*+)[\]}]")
_TIGHT_COMMA = re.compile(r"\d,\d")
_OTHER_GAP = re.compile(r"\d(?:[ \t]++|[ \t]*+;[ \t]*+)-?\d")
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3},\d{3}(?!\d)")
_COMMA_INSIDE = re.compile(r"""["']?-?\d++(?:,\d++|(?:,\d{3})+(?:\.\d++)?)["']?""")


def parse_numbers(text: str) -> list[Decimal]:
    """The user's list, perhaps under a heading. All else that is no number is refused."""
    text = _LABEL.sub("", _plain(text), 1)
    _refuse_unclear_commas(text)
    words = _words(text)
    check_limit("The count of numbers", len(words), MAX_NUMBERS)
    if len(words) > 1 and (bracketed := _ACCOUNTANTS_MINUS.search(text)):
        raise InputError(
            f"“{shorten(bracketed[0], 30)}” could be negative.", "Use a minus sign, or no brackets."
        )
    numbers = {word: _read_entry(word) for word in words}
    if stray := next((word for word, number in numbers.items() if number is None), None):
        raise InputError(
            f"“{shorten(stray, 30)}” is not a number.", "Separate numbers with commas or spaces."
        )
    return [number for word in words if (number := numbers[word]) is not None]


def read_numbers(reply: str) -> list[Decimal] | None:
    """A model's last list: in brackets or, failing that, alone on a line."""
    text = _plain(reply).replace("*", "")
    lines = [_LABEL.sub("", line, 1) for line in text.splitlines()]
    if lines and all(_NUMBER.fullmatch(line.strip(" ,")) for line in lines if line.strip()):
        lines = [" ".join(lines)]
    # A bracket that never closes is a list that the token limit cut short.
    bare = [line for line in lines if line.strip() and not {"[", "{"} & set(line)]
    is_cut_short = max(map(text.rfind, "[{")) > max(map(text.rfind, "]}"))
    for candidate in () if is_cut_short else reversed([*bare, *_BRACKETED.findall(text)]):
        words = _words(candidate)
        numbers = [x for word in words[: 2 * MAX_NUMBERS] if (x := _read_entry(word)) is not None]
        if len(numbers) == len(words) and (words or not candidate.strip()):
            return numbers
    return None


def write_numbers(numbers: Iterable[Decimal]) -> str:
    return f"[{', '.join(f'{number:f}' for number in numbers)}]"


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return text.replace("−", "-").replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _words(text: str) -> list[str]:
    return [word for word in _BETWEEN.split(text.strip().removesuffix(".")) if word]


def _read_entry(word: str) -> Decimal | None:
    """One spelling of each value, so that 2.50, +2.5 and 2.5 are one entry."""
    number = _NUMBER.fullmatch(word) and read_number(word, ".")
    spelt = f"{number.amount.normalize(_EXACT):f}" if number else ""
    return Decimal(spelt) or Decimal(0) if 0 < len(spelt) <= _LONGEST else None


def _refuse_unclear_commas(text: str) -> None:
    """A comma between digits separates numbers, unless something else already does."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    is_column = len(lines) > 1 and all(
        _COMMA_INSIDE.fullmatch(line) or _NUMBER.fullmatch(line) for line in lines
    )
    for line in lines:
        is_mixed = _OTHER_GAP.search(line) or (", " in line and _THOUSANDS.search(line))
        if _TIGHT_COMMA.search(line) and (is_column or is_mixed):
            word = next(word for word in re.split(r"[\s;]+", line) if _TIGHT_COMMA.search(word))
            raise InputError(
                f"“{shorten(word.strip(','), 30)}” could be one number or several.",
                "Write decimals with a point, and thousands with no separator.",
            )
