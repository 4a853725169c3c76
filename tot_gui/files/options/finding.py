"""Finds the decision tables in a file, among its titles, legends and other sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tot_gui.errors import InputError
from tot_gui.files.options import cells, headings
from tot_gui.files.options.figures import read_figures
from tot_gui.files.options.headings import is_a
from tot_gui.files.options.layout import find_layout
from tot_gui.files.options.matrix import Matrix, Question
from tot_gui.files.options.opinions import (
    find_raters,
    find_summary,
    has_nameless_ratings,
    read_opinion,
    stack_opinions,
)
from tot_gui.files.options.ranking import find_leaders
from tot_gui.files.options.reader import read_matrix
from tot_gui.files.options.roles import Choices, Layout
from tot_gui.files.tables import Grid, read_grids
from tot_gui.files.tables.table import name_key
from tot_gui.thoughts.limits import MAX_THOUGHTS, check_limit
from tot_gui.thoughts.text import in_words

_MOST_TABLES = 40
_SAMPLE = 200


class _Tried(NamedTuple):
    grid: Grid
    matrix: Matrix | None

    @property
    def evidence(self) -> tuple[bool, int, bool, bool]:
        """That it is the file's decision table."""
        if not (matrix := self.matrix):
            return False, -1, False, False
        is_whole = len(matrix.options) > 1 and len(matrix.factors) > 1 and not matrix.is_pairwise
        signs = 2 * bool(matrix.weights_from) + 2 * matrix.is_checked + bool(matrix.totals)
        return is_whole, signs, all(each.way for each in matrix.factors), not matrix.questions


@dataclass(frozen=True)
class Tables:
    """The tables of one file."""

    grids: Sequence[Grid]  # those that rate options, or else any
    best: int  # the likeliest to be meant
    every: Sequence[Grid]
    question: Question | None = None  # if another is as likely, and has another winner
    joined: int | None = None  # the one that was made of several, with each as a rater

    def find_layout(self, at: int, choices: Choices) -> Layout:
        others = [] if at == self.joined else _list_others(self.grids[at], self.every)
        return find_layout(self.grids[at], choices, others)

    def list_notes(self, at: int) -> list[str]:
        count = len(self.grids)
        where = f"Read table {at + 1} of {count}: {self.describe(at)}."
        return [*self.grids[at].notes, *[where] * (count > 1)]

    def describe(self, at: int) -> str:
        if at == self.joined:
            return "all raters together"
        grid = self.grids[at]
        is_alone = grid.sheet and sum(each.sheet == grid.sheet for each in self.grids) == 1
        lines = "" if is_alone else f"lines {grid.lines[0]}–{grid.lines[-1]}"
        return ", ".join(filter(None, (grid.sheet, lines)))


def find_tables(path: Path, sheet: str | None = None) -> Tables:
    sheets = read_grids(path, sheet)
    for each in sheets:
        check_limit("The number of options", len(each.cells) - 1, MAX_THOUGHTS)
    pieces = [_split(each) for each in sheets]
    every = [grid for each in pieces for grid in each]
    if len(every) == 1:
        return Tables(every, 0, every)
    tried: list[_Tried] = []
    for whole, grids in zip(sheets, pieces, strict=True):
        own = [_try(each, every) for each in grids[: max(0, _MOST_TABLES - len(tried))]]
        # Sections with headings of their own are one table, if one total covers them.
        if len(own) > 1 and (joined := _try(whole, every)).matrix and joined.matrix.is_checked:
            most = max(len(each.matrix.factors) if each.matrix else 0 for each in own)
            own = [joined] if len(joined.matrix.factors) > most else own
        tried += own
    listed = [each for each in tried if each.evidence[0]] or [e for e in tried if e.matrix] or tried
    best = max(listed, key=lambda each: each.evidence)
    alike = _list_raters(best, tried)
    listed += [each for each in alike if each not in listed]  # one who left much blank
    tables = Tables([each.grid for each in listed], listed.index(best), every)
    if raters := {listed.index(each): each.matrix for each in alike if each.matrix}:
        if (found := find_summary([*map(read_opinion, raters.values())])) is not None:
            summary = raters.pop(at := list(raters)[found])
            if _list_weights(summary) == _list_weights(best.matrix):
                return replace(tables, best=at)
        return _ask_about_raters(tables, raters)
    if doubt := _doubt_choice(best, tried):
        text = f"{doubt} Is the decision made in {tables.describe(tables.best)}?"
        return replace(tables, question=Question("table", text, f"--table {tables.best + 1}"))
    return tables


def _list_raters(best: _Tried, tried: Sequence[_Tried]) -> list[_Tried]:
    """Find the tables that give their own ratings to what the likeliest rates, with that first."""
    if not (first := best.matrix) or first.is_pairwise:
        return []
    # Scores beside measurements were worked out from those.
    alike = [(best, first)] + [
        (each, each.matrix)
        for each in tried
        if each.matrix and each is not best and _is_scored(each.matrix) == _is_scored(first)
    ]
    return [alike[at][0] for at in find_raters([read_opinion(each) for _, each in alike])]


def _list_weights(matrix: Matrix | None) -> dict[str, float | None]:
    return {name_key(each.name): each.weight for each in matrix.factors} if matrix else {}


def _is_scored(matrix: Matrix) -> bool:
    """Goes by most of its cells, as a mistyped one leaves every criterion's direction in doubt."""
    votes = [
        bool(each.signs or (not each.is_measured and (each.way or cells.is_score(cell))))
        for each in matrix.factors
        for cell in filter(None, each.cells)
    ]
    return 4 * sum(votes) >= 3 * len(votes)


def _ask_about_raters(tables: Tables, raters: Mapping[int, Matrix]) -> Tables:
    """They may as well be years or scenarios, so they are not joined unasked."""
    names = {at: tables.describe(at) for at in raters}
    text = f"{in_words([*names.values()])} rate the same options differently."
    text += f" Is the decision made in {names[tables.best]} alone"
    flag = f"--table {tables.best + 1}"
    grid = stack_opinions(
        {names[at]: (tables.find_layout(at, Choices()), each) for at, each in raters.items()}
    )
    joined = _try(grid, ()).matrix
    if not (joined and _is_true_to(joined, [*raters.values()])):
        return replace(tables, question=Question("table", f"{text}?", flag))
    count = len(tables.grids)
    flag += f", or --table {count + 1} for the raters' mean"
    question = Question("table", f"{text}, or is each a rater?", flag)
    return replace(tables, grids=[*tables.grids, grid], question=question, joined=count)


def _is_true_to(joined: Matrix, raters: Sequence[Matrix]) -> bool:
    """Whether joining kept each direction and scale, and made no option of another spelling."""
    kept = {(name_key(each.name), each.way, each.top, each.span) for each in joined.factors}
    own = {(name_key(e.name), e.way, e.top, e.span) for each in raters for e in each.factors}
    return (
        bool(joined.raters)
        and own <= kept
        and not any(each.raters or each.questions for each in raters)
        and len({*joined.options}) == max(len(each.options) for each in raters)
    )


def _doubt_choice(best: _Tried, tried: Sequence[_Tried]) -> str:
    """Say why the likeliest table may be only a step on the way to the decision."""
    if not (matrix := best.matrix):
        return ""
    others = [each for each in tried if each is not best and each.matrix]
    beside = [each for each in others if each.grid.sheet == best.grid.sheet]
    if beside and not (matrix.is_checked or matrix.weights_from):
        return "There are several tables of figures, and no weights or totals to go by."
    if not matrix.is_checked and any(each.matrix and each.matrix.is_pairwise for each in beside):
        return "Other tables compare in pairs, and there are no totals to go by."
    for grid in (each.grid for each in tried if each.grid.sheet != best.grid.sheet):
        if has_nameless_ratings(grid, matrix):
            return f"The sheet {grid.sheet} has figures for the same criteria, and names no option."
    rivals = [each for each in others if each.evidence == best.evidence]
    leaders = {*map(name_key, find_leaders(matrix))}
    for other in filter(None, (e.matrix for e in rivals + beside * (not matrix.is_checked))):
        if {*map(name_key, other.options)} == {*map(name_key, matrix.options)}:
            theirs = find_leaders(other)
            if leaders and theirs and leaders.isdisjoint(map(name_key, theirs)):
                return f"Another table rates the same options, and puts {theirs[0]} first."
    return ""


def looks_like_options(path: Path) -> bool:
    """Whether a table's ratings outnumber its other cells, as a ticket export's do not."""
    tops = (each.take_rows(range(min(_SAMPLE, len(each.cells)))) for each in read_grids(path))
    return any(_is_mostly_ratings(grid) for each in tops for grid in _split(each))


def _is_mostly_ratings(grid: Grid) -> bool:
    layout = find_layout(grid, Choices())
    rows, columns = layout.find_rows("criterion"), layout.find_columns("option")
    if len(rows) * len(columns) < 2:  # nothing to compare
        return False
    if layout.is_clear and (layout.criteria_in_rows or layout.find_columns("weights")):
        corner = (layout.name("column", at) for at in layout.find_columns("names"))
        if layout.find_columns("weights") or any(is_a(headings.CRITERIA, c) for c in corner):
            return True
    figures = layout.figures if layout.criteria_in_rows else layout.figures.turn()
    body = np.flatnonzero(figures.is_rating.any(axis=1))
    filled = [[cell for cell in column if cell] for column in figures.texts[body].T]
    is_wordy = any(len(" ".join(each).split()) > 5 * len(each) > 0 for each in filled)
    is_short = len(grid.cells) < _SAMPLE and not is_wordy
    texts = (figures.is_text[body].sum(axis=0) > figures.is_rating[body].sum(axis=0)).sum()
    scores = sum(
        2
        * sum(
            cells.is_score(c) or (is_short and cells.is_figure(c) and not cells.is_date(c))
            for c in each
        )
        > len(each)
        for each, role in zip(filled, layout.list_roles("column"), strict=True)
        if role != "skip"
    )
    if is_short and texts <= 1 + len(filled) / 4:  # a ticket's priority is a sign too
        scores = max(scores, len(filled) - texts - 1) + (len(filled) - texts == 2 and texts == 1)
    return bool(2 * scores > len(filled) - 1 or (scores and texts <= 1))


def _split(sheet: Grid) -> list[Grid]:
    """A table starts at headings that stand apart from the figures above them."""
    figures = read_figures(sheet.cells)
    rated = figures.is_rating.sum(axis=1)
    words, filled = figures.is_text.sum(axis=1), (figures.texts != "").sum(axis=1)
    gaps = np.diff(sheet.lines, prepend=0)
    usual = np.median(gaps[1:]) if len(gaps) > 1 else 1
    starts, headings_at, ratings = [0], None, 0
    for at in range(len(gaps)):
        is_heading = words[at] > max(1, rated[at]) and rated[at + 1 : at + 4].any()
        is_apart = is_heading and ratings > 1 and (gaps[at] > usual or filled[at - 1] == 1)
        if is_apart and (headings_at is None or not _goes_on(sheet, headings_at, at)):
            starts.append(at)
            headings_at, ratings = None, 0
        if is_heading and headings_at is None:
            headings_at = at
        ratings += bool(rated[at])
    tables = []
    for start, stop in pairwise([*starts, len(gaps)]):
        # A footer, or the next table's title, is a lone cell under a blank row.
        tail = takewhile(lambda at: filled[at] == 1 and words[at], range(stop - 1, start + 1, -1))
        end = min((at for at in tail if gaps[at] > usual), default=stop)
        tables.append(sheet if end - start == len(gaps) else sheet.take_rows(range(start, end)))
    return tables


def _goes_on(sheet: Grid, first: int, again: int) -> bool:
    """Paged reports repeat their headings, over rows with new names."""
    seen = {next(filter(None, row)) for row in sheet.cells[first:again]}
    is_new = next(filter(None, sheet.cells[again + 1])) not in seen
    return sheet.cells[first] == sheet.cells[again] and is_new


def _list_others(grid: Grid, every: Sequence[Grid]) -> list[Grid]:
    def is_apart(other: Grid) -> bool:
        return other.sheet != grid.sheet or not grid.lines[0] <= other.lines[0] <= grid.lines[-1]

    return list(filter(is_apart, every))[:_MOST_TABLES]


def _try(grid: Grid, every: Sequence[Grid]) -> _Tried:
    try:
        return _Tried(grid, read_matrix(find_layout(grid, Choices(), _list_others(grid, every))))
    except InputError:
        return _Tried(grid, None)
