"""From a table with its roles to options, criteria and weights."""

from collections.abc import Iterable, Sequence

import numpy as np

from tot_gui.errors import InputError
from tot_gui.files.options import headings, naming, signs
from tot_gui.files.options.factors import Entry, read_factors
from tot_gui.files.options.headings import is_a
from tot_gui.files.options.matrix import Matrix, Question
from tot_gui.files.options.questions import ask_for_roles, list_questions
from tot_gui.files.options.raters import fill_down
from tot_gui.files.options.roles import Layout
from tot_gui.files.options.totals import check_totals, read_result
from tot_gui.files.tables.grid import Axis
from tot_gui.files.tables.table import name_key
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.text import in_words

_SHAPE = "It needs headings, then a row for each option or criterion: its name, and its scores."
_RATINGS = "Rate in numbers, stars, + and -, Yes and No, High and Low, or Good and Poor."


def read_matrix(layout: Layout) -> Matrix:
    _check_shape(layout)
    return _Reader(layout).read()


def _check_shape(layout: Layout) -> None:
    name = layout.grid.name
    if len(layout.grid.cells) == 1:
        raise InputError(f"{name} has no options.", _SHAPE)
    if not (layout.find_rows("criterion") and layout.find_columns("option")):
        raise InputError(f"{name} has no scores.", f"{_SHAPE} {_RATINGS}")
    if "names" not in layout.list_roles("row"):
        raise InputError(
            f"The first row of {name} holds scores.", "Add a row that names the criteria."
        )
    corner = [
        layout.name("column", at)
        for at, r in enumerate(layout.list_roles("column"))
        if r == "names"
    ]
    if not corner or name_key(corner[0]) in load_template("options").settings.rubric.names:
        raise InputError(
            f"{name} has no column of names.",
            "Add a first column that names each option, or head that one “Option”.",
        )


class _Reader:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._texts = layout, layout.figures.texts
        self._down, self._across = layout.axes
        self._options = layout.find_columns("option")
        self._doubts: list[str] = []
        self._questions: list[Question] = []

    def read(self) -> Matrix:
        layout = self._layout
        rows = layout.find_rows("criterion")
        beside_options, beside_criteria = layout.find_rows("raters"), layout.find_columns("raters")
        across = self._texts[layout.find_rows("names")[0]].tolist()
        down = self._texts[:, layout.find_columns("names")[0]].tolist()
        options = self._name(across, self._options, self._across)
        names = self._name(down, rows, self._down)
        entries = self._mark_baseline(list(map(self._make_entry, rows, names)), options)
        raters, glosses = list[str](), self._list_glosses()
        totals = [read_result(layout, at) for at in layout.find_rows("total", "ranks")]
        if beside_options:
            raters = fill_down(self._texts[beside_options[0], self._options])
            totals = [each for each in totals if not each.is_rank]  # each rater has a first
        elif beside_criteria:
            entries, each_once = _join_entries(entries, self._texts[rows, beside_criteria[0]])
            raters = [rater for rater in each_once for _ in options]
            options, glosses, totals = options * len(each_once), glosses * len(each_once), []
        factors, in_headings, doubts = read_factors(entries)
        source = "the headings" if in_headings else layout.other_source
        for at in layout.find_columns("weights")[:1]:
            source = layout.describe(self._across, at)
        factors, totals = check_totals(layout, factors, totals)
        is_checked = any(each.is_worked_out for each in totals)
        self._tell_of_text(is_checked)
        self._questions[:0] = list_questions(layout, options, names, raters)
        matrix = Matrix(
            layout.grid.name,
            options,
            glosses,
            factors,
            layout.criteria_in_rows,
            source,
            tuple(totals),
            self._list_left_out(),
            () if is_checked else (*self._doubts, *doubts),
            tuple(self._questions),
            layout.figures.decimal_mark,
            raters,
        )
        for at, factor in enumerate(factors):
            if way := layout.choices.ways.get((self._down, factor.at)):
                matrix = matrix.correct(at, way=way)
        return matrix

    def _name(self, texts: Sequence[str], places: list[int], axis: Axis) -> list[str]:
        names = naming.spread_names(texts, places)
        if axis == self._across:
            names = naming.trim_names(names, is_paired=self._layout.across.count("points") > 1)
        return [
            " ".join((name or self._layout.name(axis, at)).split()).removeprefix("- ").rstrip(":")
            or self._layout.grid.describe(axis, at).capitalize()
            for name, at in zip(names, places, strict=True)
        ]

    def _make_entry(self, row: int, name: str) -> Entry:
        layout, texts = self._layout, self._texts[row]
        lines = layout.grid.lines
        weight, direction = (
            next(iter(texts[layout.find_columns(role)]), None) for role in ("weights", "directions")
        )
        if weight is None and layout.other_weights:
            weight = f"{layout.other_weights[row]:g}" if row in layout.other_weights else ""
        described = (
            texts[at]
            for at in layout.find_columns("notes")
            if name_key(layout.name(self._across, at)).startswith(("desc", "def"))
        )
        return Entry(
            row,
            name,
            texts[self._options].tolist(),
            [lines[row if layout.criteria_in_rows else at] for at in self._options],
            weight,
            direction,
            next(described, ""),
        )

    def _mark_baseline(self, entries: list[Entry], options: Sequence[str]) -> list[Entry]:
        """In a Pugh matrix, the option that the others are held against is often left empty."""
        rows = [list(each.cells) for each in entries]
        columns = enumerate(zip(*rows, strict=True))
        empty = [at for at, own in columns if not "".join(own).casefold().replace("datum", "")]
        values = self._layout.figures.values[np.ix_([e.at for e in entries], self._options)]
        if len(empty) != 1 or not (signs.has_pluses(rows) or (values < 0).any()):
            return entries
        self._doubts.append(f"{options[empty[0]]} has no signs, and is taken for the baseline.")
        for row in rows:
            row[empty[0]] = ""
            row[empty[0]] = "datum" if signs.is_rated(row) else "0"
        return [entry._replace(cells=row) for entry, row in zip(entries, rows, strict=True)]

    def _tell_of_text(self, is_checked: bool) -> None:
        layout = self._layout
        first = layout.find_rows("criterion")[0]  # text before that describes the options
        weights = layout.figures.has_value[:, layout.find_columns("weights")]
        notes = [
            (at, layout.name(self._down, at))
            for at in layout.find_rows("notes")
            if (at > first or layout.criteria_in_rows or weights[at].any())
            and len(set(self._texts[at, self._options])) > (len(self._options) > 1)
        ]
        unscored = [(at, name) for at, name in notes if name and not is_a(headings.NOTES, name)]
        if is_checked or not unscored:
            return
        said = f"Not scored, for want of figures or of signs: {in_words([n for _, n in unscored])}."
        open_ = [at for at, _ in unscored if (self._down, at) not in layout.choices.roles]
        if len(open_) > len(layout.find_rows("criterion")) or weights[open_].any():
            text = f"{said} Rate them, or leave them out."
            self._questions.append(ask_for_roles(layout, text, self._down, open_, "skip"))
        else:
            self._doubts.append(said)

    def _list_glosses(self) -> list[str]:
        notes = self._texts[np.ix_(self._layout.find_rows("notes"), self._options)]
        return [" · ".join(text for text in each if text.strip("-–—")) for each in notes.T]

    def _list_left_out(self) -> tuple[str, ...]:
        """The named rows and columns that have figures, and are not used."""
        layout, is_rating = self._layout, self._layout.figures.is_rating
        used = is_rating[:, self._options], is_rating[layout.find_rows("criterion")].T
        names = (
            layout.name(axis, at)
            for axis, values in zip(layout.axes, used, strict=True)
            for at, role in enumerate(layout.list_roles(axis))
            if role == "skip" and values[at].any()
        )
        return tuple(dict.fromkeys(filter(None, names)))


def _join_entries(
    entries: Sequence[Entry], written: Iterable[str]
) -> tuple[list[Entry], list[str]]:
    """One entry for each criterion, with every rater's cells in turn, and those raters."""
    by_rater: dict[str, dict[str, Entry]] = {}
    for entry, rater in zip(entries, fill_down(written), strict=True):
        own = by_rater.setdefault(rater, {})
        if own.setdefault(name_key(entry.heading), entry) is not entry:
            raise InputError(f"{rater} rates “{entry.heading}” twice, on line {entry.lines[0]}.")
    joined = []
    for key, first in {name_key(each.heading): each for each in entries[::-1]}.items():
        blank = first._replace(cells=[""] * len(first.cells))
        parts = [own.get(key, blank) for own in by_rater.values()]
        weights = {each.weight for each in parts if each.weight}
        joined.append(
            first._replace(
                cells=[cell for each in parts for cell in each.cells],
                lines=[line for each in parts for line in each.lines],
                weight=first.weight if len(weights) < 2 else "",
            )
        )
    return sorted(joined), list(by_rater)
