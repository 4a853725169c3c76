"""Laying a graph out for a page: the direction, the cards' width and the folds that let it fit."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from tot_gui.drawing.priorities import Priorities
from tot_gui.drawing.scene import Arrangement
from tot_gui.drawing.sheet import Sheet
from tot_gui.drawing.sizing import Chips

# The most that a card may take, and what such a card is worth beside a whole one.
_WIDTHS = {None: 1.0, 200: 0.9, 164: 0.75, 134: 0.45}
_WORTH_WITHOUT_STUBS = 0.6
# Where those leave no room for what is needed: widths and rows, from the most readable.
_CHIPS = [(220, 3), (164, 3), (300, 1), (128, 4), (128, 3), (200, 1), (104, 4), (104, 3)]
_CHIPS += [(80, 4), (134, 1), (80, 3), (80, 2)]
_LEVEL_GAPS = (46.0, 30.0, 19.0)
_MOST_EXTRAS = 150
_MOST_SQUEEZED_IN = 40
_MOST_LEVELS = 24
_CLOSEST, _FURTHEST, _ZOOM_STEP = 1.7, 0.1, 1.05


def fit_page(
    priorities: Priorities, wanted: Arrangement, make: Callable[[Arrangement], Sheet]
) -> Sheet:
    """As much as fits at the zoom of the sheets that `make` gives, which have the page."""
    shapes, depth = list(_shapes(wanted, make)), priorities.depth
    chips = [] if wanted.full_text else list(_chip_shapes(wanted, make))
    # Cards say less before anything that is needed is folded.
    for need in priorities.list_needs(_MOST_EXTRAS) if depth <= _MOST_LEVELS else ():
        roomy = [each for each in shapes if each.fits(need)]
        if roomy := roomy or list(islice((each for each in chips if each.fits(need)), 1)):
            return _enlarged(_fill(roomy, need, priorities))
    # The essential paths are too long, so levels in their middle are folded too.
    choices = [priorities.essentials(levels) for levels in range(min(depth, _MOST_LEVELS) + 1)]
    plain = (each for each in shapes if not each.arrangement.folds.has_stubs)
    longest = ((each, each.last_that_fits(choices)) for each in plain)
    shape, rows = max(longest, key=lambda at: (at[0].fits(at[1]), at[0].worth * len(at[1])))
    if shape.fits(with_rival := [*rows, *priorities.rivals[-1:]]):
        rows = with_rival
    return _shrunk(shape.sheet(rows))


@dataclass(frozen=True)
class _Shape:
    arrangement: Arrangement
    worth: float
    make: Callable[[Arrangement], Sheet]

    def sheet(self, rows: Iterable[int]) -> Sheet:
        folds = replace(self.arrangement.folds, only=frozenset(rows))
        return self.make(replace(self.arrangement, folds=folds))

    def fits(self, rows: Iterable[int]) -> bool:
        return self.sheet(rows).fits

    def last_that_fits(self, growing: Sequence[list[int]]) -> list[int]:
        """Or else the first."""
        if self.fits(growing[-1]):  # it may where a smaller does not, as it needs no note
            return growing[-1]
        return growing[bisect_left(growing[1:-1], True, key=lambda rows: not self.fits(rows))]


def _fill(shapes: list[_Shape], need: list[int], priorities: Priorities) -> Sheet:
    """What is needed and as much else as fits, in the shape that shows the most."""
    extras = [row for row in priorities.extras(_MOST_EXTRAS) if row not in need]
    choices = [need + extras[:count] for count in range(len(extras) + 1)]
    fullest = ((each, each.last_that_fits(choices)) for each in shapes)
    shape, rows = max(fullest, key=lambda found: found[0].worth * len(found[1]))
    for row in extras[len(rows) - len(need) :][:_MOST_SQUEEZED_IN]:
        if priorities.parent_of(row) in rows and shape.fits([*rows, row]):
            rows = [*rows, row]
    return shape.sheet(rows)


def _chip_shapes(wanted: Arrangement, make: Callable[[Arrangement], Sheet]) -> Iterator[_Shape]:
    bare = replace(wanted, folds=replace(wanted.folds, has_stubs=False))
    directions = (True,) if wanted.top_down else (False, True)
    for size, gap, top_down in product(_CHIPS, _LEVEL_GAPS, directions):
        yield _Shape(replace(bare, top_down=top_down, chips=Chips(*size, gap)), 1, make)


def _shapes(wanted: Arrangement, make: Callable[[Arrangement], Sheet]) -> Iterator[_Shape]:
    directions = (True,) if wanted.top_down else (False, True)
    for width, has_stubs, top_down in product(_WIDTHS, (True, False), directions):
        folds = replace(wanted.folds, has_stubs=has_stubs)
        worth = _WIDTHS[width] * (1 if has_stubs else _WORTH_WITHOUT_STUBS)
        yield _Shape(replace(wanted, top_down=top_down, widest=width, folds=folds), worth, make)


def _enlarged(sheet: Sheet) -> Sheet:
    while (larger := replace(sheet, zoom=sheet.zoom * _ZOOM_STEP)).fits and larger.zoom < _CLOSEST:
        sheet = larger
    return sheet


def _shrunk(sheet: Sheet) -> Sheet:
    while not sheet.fits and sheet.zoom > _FURTHEST:
        sheet = replace(sheet, zoom=sheet.zoom / _ZOOM_STEP)
    return sheet
