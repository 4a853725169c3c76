"""A simulated player. It makes legal moves, and judges them by rules of thumb, never by solving."""

from fractions import Fraction
from itertools import product
from random import Random

from tot_gui.tasks.puzzles.game24.rules import TARGET, Position

_WAVERING = 3.0  # how far, in points of score, its sense of a move varies between calls


def promise(position: Position) -> float:
    """From 0 to 10. It is blind to some wins with three numbers left, such as 3 × 7 + 3."""
    values = position.values
    if position.fault or len(values) == 1:
        return 10.0 if position.solution else 0.0
    if len(values) == 2:
        return 10.0 if TARGET in _results(*values) else 1.0
    if _has_factor_pair(values) or _adds_up(values):
        return 9.0
    handy = sum(value.denominator == 1 and 0 < value <= TARGET for value in values)
    return round(2 + 4 * handy / len(values), 1)


def propose(position: Position, count: int, chance: Random) -> dict[str, Position]:
    """The moves that look best at a glance: all of them, if `count` allows."""
    ranked = sorted(
        position.moves().items(),
        key=lambda move: -promise(move[1]) + chance.uniform(-_WAVERING, _WAVERING),
    )
    return dict(ranked[:count])


def play_out(position: Position, chance: Random) -> str:
    """One expression, from taking the first move that comes to mind each time."""
    while len(position.terms) > 1:
        (position,) = propose(position, 1, chance).values()
    return position.terms[0].expression


def _results(a: Fraction, b: Fraction) -> set[Fraction]:
    return {a + b, a - b, b - a, a * b, *([a / b] if b else []), *([b / a] if a else [])}


def _has_factor_pair(values: tuple[Fraction, ...]) -> bool:
    """Whether one number times, or divided by, one move on two others is 24."""
    return len(values) == 3 and any(
        value and {TARGET / value, value / TARGET} & _results(*values[:at], *values[at + 1 :])
        for at, value in enumerate(values)
    )


def _adds_up(values: tuple[Fraction, ...]) -> bool:
    return any(sum(signed) == TARGET for signed in product(*((v, -v) for v in values)))
