"""Exact arithmetic on what a model wrote. The text is parsed, and never run as code."""

import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple, Self

NUMBER = r"-?\d{1,18}(?:\.\d{1,18}|/\d{1,18})?"

_OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_LATEX = {r"\times": "*", r"\cdot": "*", r"\div": "/", r"\left": "", r"\right": ""}
_MARKUP = re.compile(r"\\[()\[\]]|[`$]|^\*\*|\*\*$")
_SIGNS = str.maketrans("×·÷−–≈[]", "**/--=()")
_TIMES = re.compile(r"(?<=[\d)]) ?[xX] ?(?=[\d(])")
_LONGEST_EXPRESSION = 200


class Term(NamedTuple):
    """A number in play, and how it was made from the puzzle's own."""

    value: Fraction
    expression: str

    def combined(self, sign: str, other: Self) -> "Term | None":
        """None for a division by zero."""
        if sign == "/" and not other.value:
            return None
        value = _OPERATIONS[sign](self.value, other.value)
        return Term(value, f"{self._as_operand()} {sign} {other._as_operand()}")

    def _as_operand(self) -> str:
        return f"({self.expression})" if " " in self.expression else self.expression


def plain_signs(line: str) -> str:
    """One line with typographic and LaTeX signs turned into ASCII, and single spaces."""
    for command, sign in _LATEX.items():
        line = line.replace(command, sign)
    return _TIMES.sub(" * ", " ".join(_MARKUP.sub("", line.strip()).translate(_SIGNS).split()))


def stands_for(printed: str, value: Fraction) -> bool:
    """A decimal may be rounded or cut short: 1.66 and 1.67 both stand for 5/3."""
    try:
        gap = abs(Fraction(printed) - value)
    except ZeroDivisionError:
        return False
    decimals = len(printed.partition(".")[2])
    return gap < Fraction(1, 10**decimals) if decimals else not gap


def evaluate(expression: str) -> tuple[Fraction, list[int]]:
    """The value and the numbers used. A `ValueError` says what is not plain arithmetic."""
    if len(expression) > _LONGEST_EXPRESSION:
        raise ValueError("too long")
    tokens = re.findall(r"[0-9]+|\S", expression)
    parser = _Parser(iter(tokens))
    value = parser.sum()
    if parser.token:
        raise ValueError(f"“{parser.token}” is out of place")
    return value, parser.numbers


class _Parser:
    def __init__(self, tokens: Iterator[str]) -> None:
        self._tokens = tokens
        self.token = next(tokens, "")
        self.numbers: list[int] = []

    def sum(self) -> Fraction:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._operand))

    def _chain(self, signs: tuple[str, str], operand: Callable[[], Fraction]) -> Fraction:
        value = operand()
        while self.token in signs:
            try:
                value = _OPERATIONS[self._take()](value, operand())
            except ZeroDivisionError:
                raise ValueError("it divides by zero") from None
        return value

    def _operand(self) -> Fraction:
        token = self._take()
        if token.isascii() and token.isdigit():
            self.numbers.append(int(token))
            return Fraction(token)
        if token != "(":
            raise ValueError("only + − × ÷ and brackets are allowed")
        value = self.sum()
        if self._take() != ")":
            raise ValueError("a bracket is left open")
        return value

    def _take(self) -> str:
        taken, self.token = self.token, next(self._tokens, "")
        return taken
