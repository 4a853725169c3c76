"""Small helpers for text that users and models wrote."""

import re
from collections.abc import Sequence

from tot_gui.thoughts.limits import MAX_TEXT_LENGTH, check_limit
from tot_gui.thoughts.precision import DIGITS

# Neither SQLite nor JSON can hold a lone surrogate, and NUL ends a string in SQL.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    if len(text) <= MAX_TEXT_LENGTH and text.isprintable():  # most are, and this is quick
        return text
    check_limit("The length of a text", len(text), MAX_TEXT_LENGTH)
    return _UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    head = text.lstrip()[: length * 4]
    line = " ".join(head.split())
    is_whole = len(line) <= length and len(head) == len(text.lstrip())
    return line if is_whole else line[: length - 1].rstrip() + "…"


def same_meaning_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or a closing full stop."""
    return " ".join(text.casefold().split()).rstrip(".!。")


def file_stem(title: str) -> str:
    """A name to suggest for a file. It is empty if the title has no letter or digit."""
    return "-".join(re.findall(r"\w+", title.lower()))[:50]


def in_words(names: Sequence[str], most: int = 8) -> str:
    """As in “a, b and c”. Those past the `most` are only counted."""
    shown = [shorten(name, 40) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_score(score: float | None, extra_digits: int = 0) -> str:
    """Three significant digits below 1, two decimals up to a million, and whole numbers above.

    From a billion on, a card has no room for those, and it is seven digits and an exponent.
    """
    if score is None:
        return "unscored"
    size = abs(score)
    if 1 <= size < 1e9:
        shown = f"{score:.{(2 if size < 1e6 else 0) + extra_digits}f}"
        return shown.rstrip("0").rstrip(".") if "." in shown else shown
    digits = (3 if size < 1 else 7) + extra_digits
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{score + 0.0:.{digits}g}")


def format_apart(first: float | None, second: float | None) -> tuple[str, str]:
    """Two scores, with as many digits as it takes to see that they differ."""
    for extra in range(DIGITS):
        shown = format_score(first, extra), format_score(second, extra)
        if first == second or shown[0] != shown[1]:
            break
    return shown
