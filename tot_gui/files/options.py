"""A table of options: a name column, then a column of scores for each criterion."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.options_scores import is_blank, is_figure, is_score, parse_score, parse_weight
from tot_gui.files.tables import Table
from tot_gui.files.tables.table import name_key
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.limits import MAX_THOUGHTS, check_limit
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Criterion, Rubric
from tot_gui.thoughts.thought import Thought

__all__ = ["looks_like_options", "options_problem", "parse_score"]

_NAMES = re.compile(r"(option|name|alternative|choice|candidate)s?|option name")
_NOTES = re.compile(r"(note|comment|remark|description)s?")
_ROW_NUMBERS = re.compile(r"#|id|no\.?|nr\.?|column 1|unnamed: 0")
# Worked out by the spreadsheet from the other cells.
_TOTALS = re.compile(r"(weighted |grand )?(total|sum|average|mean)( score)?:?|weighted score|rank")
_WEIGHTS = re.compile(r"weight(s|ing)?:?")
_STATED_SCALE = re.compile(r"\s*[(\[]\s*(?:[01]\s*(?:-|–|to)|/|out of)\s*10\s*[)\]]$")


def looks_like_options(table: Table) -> bool:
    """Whether scores outnumber the other columns, as they do not in a ticket export."""
    _, scored, notes = _roles(table)
    scores = sum(_mostly_scores(table, at) for at in scored)
    return scores > len(scored) - scores + len(notes) or (bool(scores) and not notes)


def options_problem(table: Table, question: str = "") -> Problem:
    """Columns of text become each option's subtitle. A row named Weight sets the weights."""
    name, scored, notes = _roles(table)
    _check_shape(table, scored)
    template = load_template("options")
    if name_key(table.columns[name]) in template.settings.rubric.names:
        raise InputError(
            f"{table.name} has no column of names: “{table.columns[name]}” is a criterion.",
            "Add a first column that names each option.",
        )
    rubric = _rubric(template.settings.rubric, [table.columns[at] for at in scored])
    criteria = dict(zip(rubric.names, scored, strict=True))
    options = []
    for index, row in enumerate(table.rows):
        if _WEIGHTS.fullmatch(name_key(row[name])):
            rubric = rubric.with_weights(_figures(table, index, criteria, parse_weight))
        elif not row[name]:
            raise InputError(
                f"{_place(table, index)}: the option has no name.",
                f"Fill in “{table.columns[name]}”, or delete the row.",
            )
        elif not _TOTALS.fullmatch(name_key(row[name])):
            scores = _figures(table, index, criteria, parse_score)
            gloss = " · ".join(row[at] for at in notes if row[at])
            options.append(Thought(row[name], gloss=gloss, criteria=scores))
    if not options:
        raise InputError(f"{table.name} has no options.", "Add a row for each.")
    problem = template.problem(question.strip() or f"Compare {PurePath(table.name).stem}")
    settings = problem.settings.changed(rubric=rubric)
    return replace(problem, settings=settings, options=tuple(options))


def _roles(table: Table) -> tuple[int, list[int], list[int]]:
    """The positions of the names, of the criteria and of the notes."""
    keys = [name_key(heading) for heading in table.columns]
    cells = [[row[at] for row in table.rows if not is_blank(row[at])] for at in range(len(keys))]
    # One figure makes a criterion, so that mistyped scores are reported and not passed over.
    texts = [at for at, column in enumerate(cells) if column and not any(map(is_figure, column))]
    headed = [at for at, key in enumerate(keys) if _NAMES.fullmatch(key)]
    unheaded = [at for at in texts if not _NOTES.fullmatch(keys[at])]
    starts_with_names = not all(map(is_figure, cells[0]))
    name = (headed or [0] * starts_with_names or unheaded or [0])[0]
    rest = [
        at
        for at, key in enumerate(keys)
        if at != name and not _TOTALS.fullmatch(key) and not _ROW_NUMBERS.fullmatch(key)
    ]
    notes = [at for at in rest if at in texts or _NOTES.fullmatch(keys[at])]
    return name, [at for at in rest if at not in notes], notes


def _mostly_scores(table: Table, at: int) -> bool:
    cells = [row[at] for row in table.rows[:200] if not is_blank(row[at])]
    return sum(map(is_score, cells)) > len(cells) / 2


def _check_shape(table: Table, scored: Sequence[int]) -> None:
    check_limit("The number of options", len(table.rows), MAX_THOUGHTS)
    if scored and all(is_score(table.columns[at].split(" (")[0]) for at in scored):
        raise InputError(
            f"The first row of {table.name} holds scores.", "Add a row that names the criteria."
        )
    if not table.rows or not scored:
        raise InputError(
            f"{table.name} has no {'scores' if table.rows else 'options'}.",
            "It needs headings, then a row for each option: its name, and scores from 0 to 10.",
        )


def _rubric(default: Rubric, headings: Sequence[str]) -> Rubric:
    """The default weights if every column is a default criterion, else equal weights."""
    known = {name_key(criterion.name): criterion for criterion in default.criteria}
    names = [_STATED_SCALE.sub("", heading) or heading for heading in headings]
    criteria = [known.get(name_key(name), Criterion(name, 1.0)) for name in names]
    if not all(name_key(name) in known for name in names):
        criteria = [replace(criterion, weight=1.0) for criterion in criteria]
    return Rubric(tuple(criteria))


def _figures(
    table: Table, index: int, criteria: Mapping[str, int], parse: Callable[[str], float | None]
) -> dict[str, float]:
    figures = {}
    for name, at in criteria.items():
        try:
            figure = parse(table.rows[index][at])
        except InputError as error:
            message = f"{_place(table, index)}, {name}: {error.message}"
            raise InputError(message, error.hint) from None
        if figure is not None:
            figures[name] = figure
    return figures


def _place(table: Table, index: int) -> str:
    return f"{table.name}, line {table.line_of(index)}"
