"""`tot compare`: ranks a table of options."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from tot_gui.cli.console import Console, with_console
from tot_gui.cli.search_options import parse_weights
from tot_gui.errors import InputError
from tot_gui.files.options.finding import find_tables
from tot_gui.files.options.matrix import Matrix, QuestionError, Way
from tot_gui.files.options.ranking import explanation, options_problem, warnings
from tot_gui.files.options.reader import read_matrix
from tot_gui.files.options.roles import ROLES, Choices, Layout, Role
from tot_gui.files.options.sheets import join_sheets
from tot_gui.files.tables.grid import Place
from tot_gui.search.caveats import caveats
from tot_gui.session.session import Session
from tot_gui.session.table_memory import apply_memory, recall_choices
from tot_gui.thoughts.text import counted

_REST = "rest"


@click.command()
@click.argument(
    "paths", metavar="TABLE...", type=click.Path(path_type=Path), nargs=-1, required=True
)
@click.option("--preset", help="balanced, quality, speed, safety, or a criterion to favour.")
@click.option("--weights", metavar="a=1,b=2", help="Criteria not named keep their weight.")
@click.option(
    "--criteria-in",
    type=click.Choice(["rows", "columns"]),
    help="Which way the table runs, if it is read the wrong way.",
)
@click.option("--lower", metavar="a,b", default="", help="Criteria in which less is better.")
@click.option("--higher", metavar="a,b", default="", help=f"In which more is better, or “{_REST}”.")
@click.option(
    "--scores",
    metavar="a,b",
    default="",
    help=f"Criteria that are scores and not measurements, or “{_REST}”.",
)
@click.option("--question", default="", help="What is being decided.")
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--table", "number", type=click.IntRange(1), help="Which of the file's tables.")
@click.option(
    "--role",
    "roles",
    metavar="WHERE=ROLE",
    multiple=True,
    help="What a row or column holds. WHERE is its line, letter or heading, and ROLE one of: "
    f"{', '.join(ROLES)}.",
)
@click.option("--raters", metavar="COLUMN", help="Says who rated each row, if that is not guessed.")
@click.option("--decimal-mark", type=click.Choice([".", ","]), help="For numbers such as 1.200.")
@with_console
def compare(
    console: Console,
    paths: tuple[Path, ...],
    preset: str | None,
    weights: str | None,
    criteria_in: str | None,
    lower: str,
    higher: str,
    scores: str,
    question: str,
    sheet: str | None,
    number: int | None,
    roles: tuple[str, ...],
    raters: str | None,
    decimal_mark: str | None,
) -> None:
    """Rank the options in a table.

    TABLE scores or measures options against criteria, laid out either way. How it was read is
    said on standard error. Anything unexplained stops it, and names the flag that answers.
    Several tables are the sheets of several raters.

    A cell may hold a score such as 7.5, 8/10, 80%, 5-8 or "4 (easy to debug)", a measurement such
    as $1,200, or a sign: pluses and minuses, Yes and No, High and Low, Good and Poor, or stars.
    Weights come from a row, a column, another table or headings such as "Speed (30%)". Directions
    come from "(lower is better)" in a heading, or a row or column of min and max.
    """
    given = parse_weights(weights) if weights else {}
    roles += (f"{raters}=raters",) * bool(raters)
    notes: list[str] = []

    def read(path: Path) -> Matrix:
        tables = find_tables(path, sheet)
        if number and number > len(tables.grids):
            raise InputError(f"{path.name} has {counted(len(tables.grids), 'table')} of options.")
        at = number - 1 if number else tables.best
        layout = tables.find_layout(at, Choices())
        memory = recall_choices(console.log, layout)
        choices = apply_memory(memory, layout)
        in_rows = criteria_in == "rows" if criteria_in else choices.criteria_in_rows
        if in_rows is None and not layout.is_clear:
            in_rows = _find_criteria(layout, [*given, *f"{lower},{higher},{scores}".split(",")])
        places = {**choices.roles, **dict(_parse_roles(roles, layout))}
        choices = Choices(in_rows, places, decimal_mark or choices.decimal_mark, choices.ways)
        matrix = read_matrix(layout if choices == Choices() else tables.find_layout(at, choices))
        notes.extend(tables.list_notes(at) + ["Read as you set it in the window."] * bool(memory))
        if tables.question and not number:
            return dataclasses.replace(matrix, questions=(tables.question,))
        return matrix

    matrix = read(paths[0]) if len(paths) == 1 else join_sheets(paths, read, sheet)
    try:
        matrix = _with_ways(matrix, {"lower": lower, "higher": higher, "score": scores})
        for name, weight in given.items():
            matrix = matrix.correct(matrix.position(name), weight=weight)
        problem = options_problem(matrix, question)
    except QuestionError as error:
        asked = (f"{each.text} For example: {each.flag}" for each in error.questions)
        raise InputError("\n".join(asked)) from None
    console.say(" ".join([*dict.fromkeys(notes), *explanation(matrix)]))
    for warning in warnings(matrix):
        console.say(f"Warning: {warning}")
    if preset:
        rubric = problem.settings.rubric.preset(preset)
        problem = replace(problem, settings=problem.settings.changed(rubric=rubric))
    record = Session.create(console.log, problem).record
    if console.as_json and (doubt := caveats(record.graph, record.winner)):
        console.say(f"Warning: {record.answer} is ahead. {doubt}")
    console.show_session(record)


def _find_criteria(layout: Layout, names: Sequence[str]) -> bool | None:
    """Criteria that the flags name show whether they are in rows."""
    axes = {axis for name in names for axis, _ in layout.find_named(name)}
    return axes == {"row"} if len(axes) == 1 else None


def _parse_roles(typed: Sequence[str], layout: Layout) -> Iterator[tuple[Place, Role]]:
    for each in typed:
        where, _, word = each.rpartition("=")
        role = next((own for own in ROLES if own == word.strip().lower()), None)
        if not (role and where):
            raise InputError(f"“{each}” is not WHERE=ROLE.", f"The roles are: {', '.join(ROLES)}.")
        for part in [where] if layout.find_named(where) else where.split(","):
            if not (places := layout.grid.find(part) or layout.find_named(part)):
                raise InputError(f"The table has no row or column “{part}”.")
            yield from ((place, role) for place in places)


def _with_ways(matrix: Matrix, typed: dict[Way, str]) -> Matrix:
    named = [
        (n.strip(), way) for way, names in typed.items() for n in names.split(",") if n.strip()
    ]
    chosen: dict[int, Way] = {}
    for name, way in sorted(named, key=lambda pair: pair[0] == _REST):
        if name == _REST:
            unknown = (at for at, each in enumerate(matrix.factors) if not each.way)
            chosen = dict.fromkeys(unknown, way) | chosen
        elif chosen.setdefault(matrix.position(name), way) != way:
            raise InputError(f"“{name}” is named after two of --lower, --higher and --scores.")
    for at, way in chosen.items():
        matrix = matrix.correct(at, way=matrix.factors[at].adapt_way(way))
    return matrix
