"""What the user is asked about a table's rows and columns."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tot_gui.files.options.matrix import Question
from tot_gui.files.options.roles import Layout
from tot_gui.files.tables.grid import Axis
from tot_gui.files.tables.table import name_key
from tot_gui.thoughts.text import in_words


def list_questions(
    layout: Layout, options: Sequence[str], criteria: Sequence[str], raters: Sequence[str]
) -> Iterator[Question]:
    (down, across), columns = layout.axes, layout.find_columns("option")
    if not layout.is_clear:
        yield Question(
            "layout",
            f"Nothing says which way it runs. Are the options {in_words(options[:6])}?",
            f"--criteria-in {'rows' if layout.criteria_in_rows else 'columns'}",
        )
    for axis, role, likely in (
        (across, "option", "an option, the weights"),
        (down, "criterion", "a criterion, a total"),
    ):
        if places := [at for at, own in enumerate(layout.list_roles(axis)) if own == "doubt"]:
            listed = in_words([layout.describe(axis, at) for at in places[:6]])
            text = f"Nothing explains {listed}. Is that {likely}, or to be left out?"
            yield ask_for_roles(layout, text, axis, places, role)
    keys = list(map(name_key, options))
    if len({*keys} & {*map(name_key, criteria)}) > max(1, len(keys) / 2):
        text = f"This table compares {in_words(options[:6])} in pairs."
        yield Question("pairs", f"{text} Which rates the options on criteria?", "--table 2")
    rated = list(zip(keys, raters or [""] * len(keys), strict=True))
    (key, rater), times = Counter(rated).most_common(1)[0]
    if times > 1:
        text = f"“{options[keys.index(key)]}” is rated {times} times"
        text += f" by {rater}." if rater else ". If several people rated it, name their column."
        text += " Otherwise give each option a name of its own, or leave the repeats out."
        firsts = dict([*zip(rated, columns, strict=False)][::-1])
        repeats = sorted({*columns} - {*firsts.values()})
        question = ask_for_roles(layout, text, across, repeats, "skip")
        yield (
            question if rater else question._replace(flag=f"--raters COLUMN, or {question.flag}")
        )


def ask_for_roles(
    layout: Layout, text: str, axis: Axis, places: Sequence[int], role: str
) -> Question:
    where = ",".join(layout.grid.address(axis, at) for at in places[:20])
    return Question("roles", text, f"--role {where}={role}", [(axis, at) for at in places])
