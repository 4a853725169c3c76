"""Tables of one file that rate the same options on the same criteria, as raters' sheets do."""

from collections.abc import Mapping, Sequence

import numpy as np

from tot_gui.files.options import cells
from tot_gui.files.options.arithmetic import find_ratio
from tot_gui.files.options.figures import Numbers
from tot_gui.files.options.headings import read_heading
from tot_gui.files.options.matrix import Matrix
from tot_gui.files.options.raters import make_path_key
from tot_gui.files.options.roles import Layout
from tot_gui.files.tables.grid import Grid, make_grid
from tot_gui.files.tables.table import Line, name_key

Opinion = Mapping[tuple[str, str], str]  # the filled cells, by option and criterion

_ROUNDING = 0.051  # of a figure that is shown with one decimal


def read_opinion(matrix: Matrix) -> Opinion:
    return {
        (make_path_key(option), name_key(factor.name)): cell
        for factor in matrix.factors
        for option, cell in zip(matrix.options, factor.cells, strict=True)
        if cell and (factor.signs or not cells.is_blank(cell))
    }


def find_raters(opinions: Sequence[Opinion]) -> list[int]:
    """Find the first and those beside it with ratings of their own, or none if it is alone.

    Points that were worked out from the first say no more. Nor does a copy, unless others differ.
    """
    first = opinions[0]
    if not any(_differs(first, each) for each in opinions):
        return []
    return [at for at, each in enumerate(opinions) if each == first or _differs(first, each)]


def find_summary(opinions: Sequence[Opinion]) -> int | None:
    """Find the one that is the mean or the sum of the rest."""
    sums = (
        at for at, e in enumerate(opinions) if _sums_up(e, [*opinions[:at], *opinions[at + 1 :]])
    )
    return next(sums, None)


def has_nameless_ratings(grid: Grid, matrix: Matrix) -> bool:
    """Whether it has the matrix's criteria, and a line of bare figures for each of its options."""
    criteria = {name_key(each.name) for each in matrix.factors}
    for lines in (grid.cells, list(zip(*grid.cells, strict=True))):
        filled = [[cell for cell in line if cell] for line in lines]
        bare = [e for e in filled if len(e) >= len(criteria) and all(map(cells.is_figure, e))]
        headings = ({name_key(read_heading(cell).name) for cell in each} for each in filled)
        if len(bare) == len(matrix.options) and any(criteria <= each for each in headings):
            return True
    return False


def stack_opinions(tables: Mapping[str, tuple[Layout, Matrix]]) -> Grid:
    """Make one table, with a column of raters, of each rater's own."""
    options: dict[str, str] = {}
    headings: dict[str, str] = {}  # as first written, with any scale and direction
    for layout, matrix in tables.values():
        for name in matrix.options:
            options.setdefault(make_path_key(name), name)
        for factor in matrix.factors:
            heading = layout.name(matrix.criteria_axis, factor.at)
            headings.setdefault(name_key(factor.name), heading)
    weights = {
        name_key(factor.name): factor.weight
        for _, matrix in tables.values()
        for factor in matrix.factors
        if matrix.weights_from
    }
    rows = [["Rater", "Criterion", "Weight" * bool(weights), *options.values()]]
    for rater, (_, matrix) in tables.items():
        for factor in matrix.factors:
            key = name_key(factor.name)
            weight = factor.weight if matrix.weights_from else weights.get(key)
            own = {
                make_path_key(option): cell + f" ({remark})" * bool(remark)
                for option, cell, remark in zip(
                    matrix.options, factor.cells, factor.remarks, strict=True
                )
            }
            typed = "" if weight is None else f"{weight:g}"
            rows.append([rater, headings[key], typed, *(own.get(each, "") for each in options)])
    return make_grid(matrix.name, "", (Line(*each) for each in enumerate(rows, 1)))


def _differs(first: Opinion, other: Opinion) -> bool:
    """Whether it rates mostly what `first` does, and not in proportion."""
    for side in (0, 1):
        ours, theirs = ({key[side] for key in each} for each in (first, other))
        if 2 * len(ours & theirs) <= len(theirs):
            return False
    by_criterion: dict[str, list[tuple[str, str]]] = {}
    for key in other:
        by_criterion.setdefault(key[1], []).append(key)
    return not all(
        all(first.get(key) == other[key] for key in keys)
        or find_ratio(_read(first, keys), _read(other, keys), np.full(len(keys), _ROUNDING))
        for keys in by_criterion.values()
        if any(key in first for key in keys)
    )


def _sums_up(whole: Opinion, parts: Sequence[Opinion]) -> bool:
    if len(parts) < 2:
        return False
    keys = [key for key in whole if any(key in each for each in parts)]
    values = np.array([_read(each, keys) for each in parts])
    sums, counts = np.nansum(values, axis=0), np.isfinite(values).sum(axis=0)
    ways = sums, sums / np.maximum(1, counts)
    return bool(keys) and any(np.allclose(_read(whole, keys), x, atol=_ROUNDING) for x in ways)


def _read(opinion: Opinion, keys: Sequence[tuple[str, str]]) -> Numbers:
    return np.array([cells.number_in(opinion.get(key, "")) for key in keys], float)
