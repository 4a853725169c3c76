"""Small helpers for text that users and models wrote."""

import re

from tot_gui.thoughts.limits import MAX_TEXT_LENGTH, check_limit

# Neither SQLite nor JSON can hold a lone surrogate, and NUL ends a string in SQL.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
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


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_score(score: float | None) -> str:
    """At most two decimals, except that a tiny score never reads as zero."""
    if score is None:
        return "unscored"
    return f"{score:.1g}" if 0 < abs(score) < 0.005 else f"{score:.2f}".rstrip("0").rstrip(".")
