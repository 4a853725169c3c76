"""Hiding e-mail addresses, phone numbers and card numbers before a text is sent away."""

import re

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
# Digits in groups, as people write both cards and phones.
_NUMBER = re.compile(r"(?<![\w$€£])\+?\(?\d(?:[ \xa0.()/-]{0,3}\d){6,}(?!\d)")
_DATE_OR_AMOUNT = re.compile(r"\d{4}([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2\d{4}|\d+\.\d\d")
_SHORTEST_CARD = 14


def masked(text: str) -> str:
    """It errs towards hiding: any run of seven or more digits goes, unless a date or a price."""
    return _NUMBER.sub(_number_mask, _EMAIL.sub("[e-mail]", text))


def _number_mask(found: re.Match[str]) -> str:
    number = found[0]
    if _DATE_OR_AMOUNT.fullmatch(number):
        return number
    is_card = sum(map(str.isdigit, number)) >= _SHORTEST_CARD and not number.startswith("+")
    return "[card]" if is_card else "[phone]"
