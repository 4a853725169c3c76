"""A table of options: a name column, then a column of scores for each criterion."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.tables import Table
from tot_gui.files.tables.table import name_key
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.limits import MAX_THOUGHTS, check_limit
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import DECIMALS, Criterion, Rubric
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought

_TOP = 10
_UNSCORED = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "tbd", "unknown"}
_NUMBER = r"(\d{1,9}(?:[.,]\d*)?|[.,]\d+)"
_SCORE = re.compile(rf"\+?{_NUMBER}\s*(?:(%)|(?:/|out of|of)\s*{_NUMBER})?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[-. ][^\W\d]{3}|[^\W\d]{3}-\d\d")
_STATED_SCALE = re.compile(r"\s*[(\[]\s*(?:[01]\s*(?:-|–|to)|/|out of)\s*10\s*[)\]]$")


def parse_score(text: str) -> float | None:
    """Reads 7.5, 7,5, 8/10, 4 out of 5 and 80%. An empty cell is None, never 0."""
    typed = unicodedata.normalize("NFKC", text).strip().casefold()
    if typed in _UNSCORED:
        return None
    if found := _SCORE.fullmatch(typed):
        number, percent, out_of = found.groups()
        top = 100 if percent else float((out_of or str(_TOP)).replace(",", "."))
        score = float(number.replace(",", "."))
        if top and score <= top:
            return round(score * _TOP / top, DECIMALS)
    hint = "Write a number from 0 to 10, such as 7.5 or 8/10, or leave it empty."
    if _DATE.fullmatch(typed):
        hint = f"A spreadsheet may have turned a score such as 8/10 into a date. {hint}"
    raise InputError(f"“{shorten(text, 40)}” is not a score.", hint)


def looks_like_options(table: Table) -> bool:
    """Whether most columns beside the names hold scores, as those of a ticket export do not."""
    name, scored = _roles(table)
    mostly_scores = [at for at in scored if _share_of_scores(table, at) > 0.5]
    return len(mostly_scores) > (len(table.columns) - name - 1) / 2 or (
        len(mostly_scores) > 1 and len(mostly_scores) == len(table.columns) - name - 2
    )


def options_problem(table: Table, question: str = "") -> Problem:
    """Columns of text, such as notes, become each option's subtitle."""
    name, scored = _roles(table)
    if not table.rows or not scored:
        raise InputError(
            f"{table.name} has no {'scores' if table.rows else 'options'}.",
            "It needs headings, then a row for each option: its name, and scores from 0 to 10.",
        )
    if all(_is_score(table.columns[at]) for at in scored):
        raise InputError(
            f"The first row of {table.name} holds scores.", "Add a row that names the criteria."
        )
    check_limit("The number of options", len(table.rows), MAX_THOUGHTS)
    template = load_template("options")
    rubric = _rubric(template.settings.rubric, [table.columns[at] for at in scored])
    criteria = dict(zip(rubric.names, scored, strict=True))
    problem = template.problem(question.strip() or f"Compare {PurePath(table.name).stem}")
    return replace(
        problem,
        settings=problem.settings.changed(rubric=rubric),
        options=tuple(_option(table, index, name, criteria) for index in range(len(table.rows))),
    )


def _roles(table: Table) -> tuple[int, list[int]]:
    """The position of the names, past any row numbers, and those of the criteria."""
    kinds = [_holds_numbers(table, at) for at in range(len(table.columns))]
    name = kinds.index(False) if False in kinds[:2] else 0
    return name, [at for at in range(name + 1, len(kinds)) if kinds[at]]


def _holds_numbers(table: Table, at: int) -> bool:
    """One number is enough, so that a mistyped score is reported and not passed over."""
    cells = [row[at] for row in table.rows if row[at].casefold() not in _UNSCORED]
    return not cells or any(
        _SCORE.fullmatch(cell.lstrip("-−")) or _DATE.fullmatch(cell) or _is_score(cell)
        for cell in cells
    )


def _is_score(cell: str) -> bool:
    try:
        return parse_score(cell) is not None
    except InputError:
        return False


def _share_of_scores(table: Table, at: int) -> float:
    cells = [row[at] for row in table.rows[:200] if row[at]]
    return sum(map(_is_score, cells)) / len(cells) if cells else 0.0


def _rubric(default: Rubric, headings: Sequence[str]) -> Rubric:
    """The default weights if every column is a default criterion, else equal weights."""
    known = {name_key(criterion.name): criterion for criterion in default.criteria}
    names = [_STATED_SCALE.sub("", heading) or heading for heading in headings]
    criteria = [known.get(name_key(name), Criterion(name, 1.0)) for name in names]
    if not all(name_key(name) in known for name in names):
        criteria = [replace(criterion, weight=1.0) for criterion in criteria]
    return Rubric(tuple(criteria))


def _option(table: Table, index: int, name: int, criteria: dict[str, int]) -> Thought:
    row, place = table.rows[index], f"{table.name}, line {table.line_of(index)}"
    if not row[name]:
        raise InputError(f"{place}: the option has no name.", f"Fill in “{table.columns[name]}”.")
    scores = {}
    for criterion, at in criteria.items():
        try:
            score = parse_score(row[at])
        except InputError as error:
            raise InputError(f"{place}, {criterion}: {error.message}", error.hint) from None
        if score is not None:
            scores[criterion] = score
    notes = (cell for at, cell in enumerate(row) if at > name and at not in criteria.values())
    return Thought(row[name], gloss=" · ".join(filter(None, notes)), criteria=scores)
