"""Colleagues' score sheets. Their options and criteria are known, so they are read by name."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tot_gui.errors import InputError
from tot_gui.files.options import cells, headings
from tot_gui.files.options.figures import Figures
from tot_gui.files.options.headings import is_a, read_heading
from tot_gui.files.options.matrix import Factor, Matrix
from tot_gui.files.options.opinions import Opinion, find_raters
from tot_gui.files.options.raters import fill_down, make_path_key, read_with_raters
from tot_gui.files.tables import Grid, read_grids
from tot_gui.files.tables.table import name_key
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.text import in_words, shorten

NAME_LABEL = "Your name:"

_MOST_CELLS = 200_000
_BESIDES = (headings.TOTALS, headings.RANKS, headings.WEIGHTS, headings.ROW_NUMBERS, headings.NOTES)


class Cell(NamedTuple):
    text: str
    line: int


Cells = dict[tuple[str, str], Cell]  # by option and criterion


@dataclass(frozen=True)
class Sheet:
    name: str  # the file's
    ratings: dict[str, Cells]  # by rater
    others: list[str]  # the options and criteria that it rates, and the decision lacks
    missing: list[str]  # those of the decision that it does not name
    is_ours: bool  # it was a blank sheet
    tabs: Sequence[str] = ()  # if several of the workbook's sheets have ratings of their own

    def check_names(self, *, may_lack: bool) -> None:
        if self.tabs:
            raise InputError(
                f"{self.name} has different scores on the sheets {in_words(self.tabs)}.",
                "Save each rater's sheet as a file, or open the workbook alone to join them.",
            )
        parts = [f"rates {in_words(self.others)}, which the decision lacks"] * bool(self.others)
        if parts or (self.missing and not may_lack):
            parts += [f"does not name {in_words(self.missing)}"] * bool(self.missing)
            raise InputError(
                f"{self.name} {', and '.join(parts)}.",
                "Give every sheet the same options and criteria, spelt alike.",
            )


def read_sheet(
    path: Path, options: Sequence[str], tops: Mapping[str, float | None], sheet: str | None = None
) -> Sheet | None:
    """`tops` has each criterion's scale. None if the file names no option, or no criterion."""
    grids = read_grids(path, sheet)
    cell_count = sum(len(each.cells) * len(each.columns) for each in grids)
    check_limit(f"The number of cells in {path.name}", cell_count, _MOST_CELLS)
    matches = []
    for grid in grids:
        read = read_with_raters(grid.cells)
        ways = (_Match(grid, *read, is_turned, options, tops) for is_turned in (False, True))
        matches.append(max(ways, key=lambda each: each.size))
    matches.sort(key=lambda each: (not each.opinion, -each.size))
    if not matches[0].size:
        return None
    tabs = [matches[at].tab for at in find_raters([each.opinion for each in matches])]
    return replace(matches[0].read(path.stem), tabs=tabs)


class _Match:
    """Supposes that each row is an option."""

    def __init__(
        self,
        grid: Grid,
        figures: Figures,
        rater_column: int | None,
        is_turned: bool,
        options: Sequence[str],
        tops: Mapping[str, float | None],
    ) -> None:
        self._grid, self._file, self._is_turned = grid, figures, is_turned
        self._options, self._tops = options, tops
        self._figures = figures.turn() if is_turned else figures
        self._rater_column = rater_column
        texts, distinct = self._figures.texts, {*figures.texts.flat}
        by_key = {name_key(name): name for name in tops}
        criteria = {
            t: by_key.get(name_key(t)) or by_key.get(name_key(read_heading(t).name))
            for t in distinct
        }
        self._top = max(range(len(texts)), key=lambda at: len({*map(criteria.get, texts[at])}))
        self.columns = {at: name for at, t in enumerate(texts[self._top]) if (name := criteria[t])}
        by_key = {make_path_key(name): name for name in options}
        named = {each: by_key.get(make_path_key(each)) for each in distinct}
        self._left = max(range(texts.shape[1]), key=lambda at: len({*map(named.get, texts[:, at])}))
        self._names = texts[:, self._left].tolist()
        self.rows = {at: name for at, t in enumerate(self._names) if (name := named[t])}
        self.tab, self.size = grid.sheet, len(self.rows) * len(self.columns)
        self.opinion: Opinion = {
            (option, criterion): texts[row, column]
            for row, option in self.rows.items()
            for column, criterion in self.columns.items()
            if self._figures.is_rating[row, column]
        }

    def read(self, file_stem: str) -> Sheet:
        texts, own_name = self._figures.texts, self._find_own_name()
        raters = [own_name or file_stem] * len(self._file.texts)
        if self._rater_column is not None:
            raters = fill_down(self._file.texts[:, self._rater_column])
        ratings: dict[str, Cells] = {}
        for column, criterion in self.columns.items():
            top = read_heading(texts[self._top, column]).top
            for row, option in self.rows.items():
                at, text = column if self._is_turned else row, texts[row, column]
                if cells.is_blank(text):
                    continue
                if top and top != (self._tops[criterion] or cells.TOP):
                    text = cells.state_scale(text, top)
                cell = Cell(text, self._grid.lines[at])
                if ratings.setdefault(raters[at], {}).setdefault((option, criterion), cell) != cell:
                    raise InputError(
                        f"{self._grid.name} rates {shorten(option, 40)} twice on {criterion}.",
                        "If it has several raters, head their column “Rater”.",
                    )
        found = {*self.rows.values(), *self.columns.values()}
        missing = [name for name in (*self._options, *self._tops) if name not in found]
        return Sheet(self._grid.name, ratings, self._list_others(), missing, own_name is not None)

    def _find_own_name(self) -> str | None:
        """None unless the sheet asks for it."""
        for label, *rest in self._file.texts[:6].tolist():
            if label.casefold().startswith(NAME_LABEL.casefold()):
                return shorten(label[len(NAME_LABEL) :].strip() or next(filter(None, rest), ""), 40)
        return None

    def _list_others(self) -> list[str]:
        texts, is_rating = self._figures.texts, self._figures.is_rating
        rows = np.flatnonzero(is_rating[:, list(self.columns)].any(axis=1))
        columns = np.flatnonzero(is_rating[list(self.rows)].any(axis=0))
        names = [
            *(self._names[at] for at in rows if at > self._top and at not in self.rows),
            *(
                read_heading(texts[self._top, at]).name
                for at in columns
                if at not in self.columns and at != self._left
            ),
        ]
        kinds = (*_BESIDES, headings.RATERS)
        return [n for n in dict.fromkeys(names) if n and not any(is_a(k, n) for k in kinds)]


def join_sheets(paths: Sequence[Path], read: Callable[[Path], Matrix], sheet: str | None) -> Matrix:
    """The files that can be read alone, as a sparse one may not, give the names and weights."""
    if len({each.resolve() for each in paths}) < len(paths):
        raise InputError("A file is named twice, so its rater would count double.")
    readings = []
    for path in paths:
        with suppress(InputError):
            readings.append(read(path))
    readings = readings or [read(paths[0])]
    fullest = max(readings, key=lambda each: len({*each.options}) * len(each.factors))
    keys = {*map(make_path_key, fullest.options)}
    alike = [fullest, *(e for e in readings if keys.intersection(map(make_path_key, e.options)))]
    options = {make_path_key(name): name for each in alike[::-1] for name in each.options}
    ordered = [
        options[key] for key in dict.fromkeys(make_path_key(n) for e in alike for n in e.options)
    ]
    factors = _list_factors(alike)
    rated: dict[str, Cells] = {}
    for path in paths:
        found = read_sheet(path, ordered, {each.name: each.top for each in factors}, sheet)
        if found is None:
            raise InputError(
                f"{path.name} does not rate {in_words(ordered)} "
                f"on {in_words([each.name for each in factors])}."
            )
        found.check_names(may_lack=False)
        if not found.ratings:
            raise InputError(f"{path.name} has no scores.", "Leave it out.")
        for rater, own in found.ratings.items():
            if rated.setdefault(rater, own) is not own:
                rated[f"{rater} ({len(rated) + 1})"] = own
    places = [(rater, option) for rater in rated for option in ordered]

    def fill(factor: Factor) -> Factor:
        texts, lines = zip(
            *(rated[rater].get((option, factor.name), Cell("", 0)) for rater, option in places),
            strict=True,
        )
        figures, remarks = zip(*map(cells.split_remark, texts), strict=True)
        return replace(factor, cells=figures, remarks=remarks, lines=lines)

    glosses = dict(zip(fullest.options, fullest.glosses, strict=True))
    return replace(
        fullest,
        options=[option for _, option in places],
        raters=[rater for rater, _ in places],
        glosses=[glosses.get(option, "") for _, option in places],
        factors=tuple(map(fill, factors)),
        totals=(),
        left_out=(),
    )


def _list_factors(readings: Sequence[Matrix]) -> list[Factor]:
    """A weight on which the sheets disagree is left for the user to give."""
    factors: dict[str, Factor] = {}
    for reading in sorted(readings, key=lambda each: not each.weights_from):
        for factor in reading.factors:
            first = factors.setdefault(name_key(factor.name), factor)
            if reading.weights_from and factor.weight != first.weight:
                factors[name_key(factor.name)] = replace(first, weight=None)
    return list(factors.values())
