"""A table's own totals and ranks, and what they show of the scale of its scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tot_gui.files.options import arithmetic, cells
from tot_gui.files.options.figures import Numbers
from tot_gui.files.options.matrix import Factor, Result
from tot_gui.files.options.roles import Layout

_TOPS = (1, 3, 5, 10, 20, 25, 50, 100)


def read_result(layout: Layout, row: int) -> Result:
    """It stands under an option's points, or else under its ratings."""
    down, places = layout.axes[0], np.array(layout.find_columns("option"))
    values, points = layout.figures.values[row], layout.find_columns("points")[-len(places) :]
    if len(points) == len(places):
        places = np.where(np.isfinite(values[points]), points, places)
    return Result(
        layout.describe(down, row),
        (down, row),
        layout.grid.address(down, row),
        values[places],
        layout.figures.slack[row, places],
        is_rank=layout.down[row] == "ranks",
    )


def check_totals(
    layout: Layout, factors: tuple[Factor, ...], totals: Sequence[Result]
) -> tuple[tuple[Factor, ...], list[Result]]:
    """Cells that the table itself adds up are scores on one scale, whatever they look like."""
    values = layout.figures.values[np.ix_([f.at for f in factors], layout.find_columns("option"))]
    weights = np.array([each.weight or 0 for each in factors], float)
    checked = []
    for total in totals:
        weighted, plain = (
            not total.is_rank
            and arithmetic.fit_total(total.values, total.slack, values, by).is_near
            for by in (weights, None)
        )
        shares = None if weighted or not plain else _find_shares(layout, factors, values)
        if shares is not None:
            factors = tuple(map(_take_as_scores, factors, shares))
        elif weighted and not (all(map(_are_plain, factors)) and np.nanmax(np.abs(values)) >= 1):
            span = _find_span(float(np.nanmin(values)), float(np.nanmax(values)))
            factors = tuple(_take_as_scores(each, span) for each in factors)
        checked.append(total._replace(is_worked_out=weighted or shares is not None))
    return factors, checked


def _find_shares(
    layout: Layout, factors: Sequence[Factor], values: Numbers
) -> list[tuple[float, float]] | None:
    """The scale of each criterion, if its cells are points that include its weight."""
    columns = layout.find_columns("weights")
    typed = layout.figures.values[[each.at for each in factors]][:, columns[:1]]
    weights = typed if columns else np.array([[each.weight or np.nan] for each in factors])
    if not (weights > 0).all():
        return None
    ratios = values / weights
    is_share = 0.6 <= np.nanmax(ratios) <= 1
    is_product = (np.abs(ratios * 100 - np.round(ratios * 100)) < 0.01) & (ratios != values)
    steps = [np.nanmax(np.abs(ratios * k - np.round(ratios * k))) < 0.02 for k in (1, 100)]
    if not (is_share or (any(steps) and is_product.any())):
        return None
    low, high = _find_span(float(np.nanmin(ratios)), float(np.nanmax(ratios)))
    return [(low * each, high * each) for each in weights[:, 0].tolist()]


def _are_plain(factor: Factor) -> bool:
    are_scores = all(cells.is_blank(each) or cells.is_score(each) for each in factor.cells)
    return factor.way == "score" and (are_scores or bool(factor.signs))


def _find_span(least: float, most: float) -> tuple[float, float]:
    reach = max(-least, most)
    top = next((each for each in _TOPS if reach <= each), 10.0 ** np.ceil(np.log10(reach or 1)))
    return (-reach, reach) if least < 0 else (0, top)


def _take_as_scores(factor: Factor, span: tuple[float, float]) -> Factor:
    return replace(factor, way="score", span=span, signs=None)
