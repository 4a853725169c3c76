"""Puts scores of any scale, and measurements, on the one from 0 to 10."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log
from statistics import median
from typing import NamedTuple, TypeVar

from tot_gui.errors import InputError
from tot_gui.files.options import cells, signs
from tot_gui.files.options.cells import TOP
from tot_gui.files.options.matrix import Factor, Matrix, Question, QuestionError
from tot_gui.files.options.signs import EMPTY, Signs
from tot_gui.shell_words import quote_word
from tot_gui.thoughts.numbers import find_decimal_mark
from tot_gui.thoughts.text import format_score, in_words

Value = TypeVar("Value")

_FEWEST_TO_TELL = 6  # scores, that a table with none above 5 is out of 5
_SMALL_WHOLE = re.compile(r"[-−+]?[0-3]")


class Scaled(NamedTuple):
    scores: list[float | None]
    note: str = ""  # what was done, with {} for the names of the criteria
    top: float = TOP
    highs: Sequence[float | None] = ()  # of the ranges, whose low ends are then the scores


def signed_range(factors: Sequence[Factor]) -> int:
    """2 for a table that rates its options from −2 to +2 against a baseline. Else 0."""
    filled = [cell for each in factors for cell in each.cells if not cells.is_blank(cell)]
    if not all(map(_SMALL_WHOLE.fullmatch, filled)) or not any(c[0] in "-−" for c in filled):
        return 0
    return max(int(cell[-1]) for cell in filled)


def scaled(matrix: Matrix) -> list[Scaled]:
    """For each criterion. Raises if the user has yet to say which way one is better."""
    _check_ways(matrix)
    ends = [list(map(cells.split_range, each.cells)) for each in matrix.factors]
    if all(low == high for own in ends for low, high in own):
        return _scale_figures(matrix)
    # The high ends are scaled with the rest, as if they were further options.
    factors = tuple(
        replace(
            factor,
            cells=[*(low for low, _ in own), *(high * (high != low) for low, high in own)],
            lines=[*factor.lines] * 2,
        )
        for factor, own in zip(matrix.factors, ends, strict=True)
    )
    count, raters = len(matrix.options), [*matrix.raters] * 2
    doubled = replace(matrix, options=[*matrix.options] * 2, raters=raters, factors=factors)
    return [
        each._replace(
            scores=each.scores[:count],
            highs=[x if cell else None for x, cell in zip(each.scores, factor.cells, strict=True)][
                count:
            ],
        )
        for each, factor in zip(_scale_figures(doubled), factors, strict=True)
    ]


def _scale_figures(matrix: Matrix) -> list[Scaled]:
    rated = [each for each in matrix.factors if not (each.is_measured or each.signs or each.span)]
    reach = signed_range(rated)
    filled = [cell for each in rated for cell in each.cells if not cells.is_blank(cell)]
    bare = [cell for cell in filled if not ("%" in cell or cells.states_its_scale(cell))]
    numbers = [float(cells.number_in(cell) or 0) for cell in bare]
    usual = 100 if sum(n > TOP for n in numbers) > sum(0 < n <= TOP for n in numbers) else TOP
    if len(bare) == len(filled) >= _FEWEST_TO_TELL and 3 < max(numbers) <= 5:
        usual = 5
    tops = {each.top or usual for each in rated}
    # Scores that share one small scale stay as typed, so that the totals are the table's own.
    is_alike = len(rated) == len(matrix.factors) and len(bare) == len(filled) and len(tops) == 1
    as_typed = is_alike and max(tops) <= TOP
    return [
        _by_signs(each, each.signs)
        if each.signs
        else _measured(matrix, each)
        if each.is_measured
        else _spanned(matrix, each, each.span or (-reach, reach))
        if reach or each.span
        else _rated(matrix, each, each.top or usual, as_typed)
        for each in matrix.factors
    ]


def _check_ways(matrix: Matrix) -> None:
    unknown = [each for each in matrix.factors if not each.way]
    if not unknown:
        return

    def ask(cause: str) -> QuestionError:
        text = f"{cause} Say which way is better for {in_words([each.name for each in unknown])}."
        flag = f"--lower {quote_word(unknown[0].name)} --higher rest"
        places = [(matrix.criteria_axis, each.at) for each in unknown]
        return QuestionError([Question("way", text, flag, places)])

    in_figures = [each for each in unknown if not each.signs]
    if not in_figures:
        first = unknown[0]
        cause = f"{matrix.name} does not say whether “{first.high_end}” is good for {first.name}."
        raise ask(cause)
    misfit = None
    for factor in in_figures:
        try:
            _parsed(matrix, factor, cells.parse_score)
        except InputError as error:
            misfit = misfit or error
            filled = [cell for cell in factor.cells if not cells.is_blank(cell)]
            is_a_slip = 2 * sum(map(cells.is_score, filled)) > len(filled)
            if is_a_slip or any(cells.is_date(c) or not cells.is_figure(c) for c in filled):
                raise ask(f"{error} Or are these measurements?") from None
    cause = (
        f"{misfit.message.removesuffix('.')} from 0 to {TOP}. These look like measurements."
        if misfit
        else f"{matrix.name} holds measurements."
    )
    raise ask(cause)


def _rated(matrix: Matrix, factor: Factor, top: float, as_typed: bool) -> Scaled:
    scores = _parsed(matrix, factor, lambda cell: cells.parse_score(cell, top))
    notes = [] if as_typed or top == TOP else [f"are out of {top:g}, and are scaled to {TOP}"]
    if any(map(cells.is_stars, factor.cells)):
        notes.append("count stars out of 5, unless more are drawn")
    if factor.way == "reversed":
        low = 0 if 0 in scores or top > TOP else 1
        scores = [
            None if each is None else min(TOP, TOP + low * TOP / top - each) for each in scores
        ]
        notes.append(f"are turned round, so that {low} counts as {top:g}")
    shrink = top / TOP if as_typed else 1
    if as_typed and top != TOP and not factor.top:
        notes.insert(0, f"are taken to be out of {top:g}")
    scores = [None if each is None else round(each * shrink, 9) for each in scores]
    return Scaled(
        scores, f"The scores for {{}} {', and '.join(notes)}." if notes else "", TOP * shrink
    )


def _by_signs(factor: Factor, read: Signs) -> Scaled:
    if factor.way == "reversed":
        read = read._replace(scores={cell: TOP - high for cell, high in read.scores.items()})
    meanings = (
        f"{cell if cell == EMPTY else f'“{cell}”'} is {format_score(score)}"
        for cell, score in read.scores.items()
    )
    return Scaled(list(map(read.score, factor.cells)), f"For {{}}, {', '.join(meanings)}.")


def _spanned(matrix: Matrix, factor: Factor, span: tuple[float, float]) -> Scaled:
    worst, best = span[::-1] if factor.way == "reversed" else span

    def parse(cell: str) -> float | None:
        number = cells.number_in(cell, matrix.decimal_mark or ".")
        value = signs.count_sign(cell) if number is None else float(number)
        is_gap = value is None or (cells.is_blank(cell) and min(span) >= 0)
        return cells.parse_score(cell) if is_gap else value

    values = _parsed(matrix, factor, parse)
    scores = [
        None if each is None else round(TOP * (each - worst) / (best - worst), 9) for each in values
    ]
    form = "+g" if min(span) < 0 else "g"
    return Scaled(scores, f"For {{}}, {worst:{form}} counts as 0 and {best:{form}} as {TOP}.")


def _measured(matrix: Matrix, factor: Factor) -> Scaled:
    mark = find_decimal_mark(factor.cells) or matrix.decimal_mark or _guess_mark(matrix, factor)
    found = _parsed(matrix, factor, lambda cell: cells.parse_measurement(cell, mark))
    units = {x.unit.removesuffix("s") or x.unit for x in found if x and x.amount}
    # A unit may be left off some cells, but 900 beside 1.2k is a slip.
    if len(units - {""}) > 1 or (len(units) > 1 and units & {"k", "m"}):
        raise InputError(
            f"{matrix.name}, {factor.name}: the measurements are not all in one unit.",
            f"They are {in_words(factor.cells)}. Write them alike.",
        )
    sign = -1 if factor.way == "lower" else 1
    merits = [None if each is None else sign * float(each.amount) for each in found]
    known = [each for each in merits if each is not None] or [0.0]
    worst, span = min(known), max(known) - min(known)
    scores = [
        None if each is None else round(TOP * (each - worst) / span, 6) if span else float(TOP)
        for each in merits
    ]
    best, last = ("least", "most") if factor.way == "lower" else ("most", "least")
    note = f"For {{}}, the {best} scores {TOP} and the {last} 0."
    for cell, each in zip(factor.cells, found, strict=True):
        if each and (unsettled := cells.parse_measurement(cell, "")) and unsettled.rival:
            return Scaled(scores, f"{note} “{cell}” is read as {float(each.amount):g}.")
    return Scaled(scores, note)


def _guess_mark(matrix: Matrix, factor: Factor) -> str:
    """A point, unless that puts 1.200 farther from its neighbours than a comma would."""
    found = _parsed(matrix, factor, lambda cell: cells.parse_measurement(cell, ""))
    plain = [abs(each.amount) for each in found if each and each.amount and not each.rival]
    for cell, each in zip(factor.cells, found, strict=True):
        if plain and each and each.rival:
            usual, other = (each.amount, each.rival) if "." in cell else (each.rival, each.amount)
            near, far = (abs(log(abs(number) / median(plain))) for number in (other, usual))
            if near < far:
                text = f"In {factor.name}, “{cell}” could be {each.amount:f} or {each.rival:f}."
                text += " Which is the decimal mark?"
                raise QuestionError([Question("mark", text, "--decimal-mark ,")])
    return "."


def _parsed(matrix: Matrix, factor: Factor, parse: Callable[[str], Value]) -> list[Value]:
    values = []
    for at, cell in enumerate(factor.cells):
        try:
            values.append(parse(cell))
        except InputError as error:
            source = f"The scores of {matrix.raters[at]}" if matrix.raters else matrix.name
            where = matrix.options[at] if matrix.criteria_in_rows else factor.name
            raise InputError(
                f"{source}, line {factor.lines[at]}, {where}: {error.message}", error.hint
            ) from None
    return values
