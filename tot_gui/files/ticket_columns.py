"""A first guess at which columns of an export hold the text, the codes and the key."""

import re
from collections import Counter

from tot_gui.files.tables import Table
from tot_gui.files.tables.table import name_key

_SAMPLE = 2_000
_KEY = re.compile(r"(.* )?(id|key|number|no\.?|ref|reference|#)")
_SUBJECT = re.compile(r"subject|summary|title|short description")
_BODY = re.compile(r"((ticket|issue|problem) )?(description|body|text|message|details|narrative)")
# The likeliest names for the top level first.
_LABELS = (
    re.compile(r"categor|product|domain|area|topic|class|code|level"),
    re.compile(r"issue|intent|problem|reason|component|queue|type|label|group|department"),
)
_FEW_ROWS = 30  # too few to tell by their values how columns nest
_NESTED = 0.85
_FILLED = 0.9  # of the rows that have the level above


def key_column(table: Table) -> int | None:
    rows = table.rows[:_SAMPLE]
    named = (at for at, name in enumerate(table.columns) if _KEY.fullmatch(name_key(name)))
    return next((at for at in named if len({row[at] for row in rows}) > 0.9 * len(rows)), None)


def guess_text(table: Table) -> tuple[str, ...]:
    """The wordiest column, after the subject if there is one.

    One that is named as the body wins, as an agent's notes are often longer and tell the code.
    """
    bodies = [n for n in table.columns if _BODY.fullmatch(name_key(n)) and any(_cells(table, n))]
    wordiest = max(
        bodies or table.columns, key=lambda name: sum(map(_words, {*_cells(table, name)}))
    )
    subjects = [name for name in table.columns if _SUBJECT.fullmatch(name_key(name))]
    return tuple(dict.fromkeys([*subjects[:1], wordiest]))


def guess_labels(table: Table) -> tuple[str, ...]:
    """The likeliest top level, and then each column that divides the one before."""
    text = guess_text(table)
    named = [
        name
        for pattern in _LABELS
        for name in table.columns
        if pattern.search(key := name_key(name))
        and not (name in text or _KEY.fullmatch(key) or key.startswith("tot "))
        and any(_cells(table, name))
    ]
    chain = named[:1]
    if len(table.rows) < _FEW_ROWS:
        return tuple(dict.fromkeys(named))[:2]
    while chain and (below := [name for name in named if _divides(table, chain[-1], name)]):
        # The finest division, unless one of the others lies between.
        direct = [a for a in below if not any(_divides(table, b, a) for b in below)]
        chain.append(max(direct, key=lambda name: len({*_cells(table, name)})))
    return tuple(chain)


def _cells(table: Table, name: str) -> list[str]:
    at = table.columns.index(name)
    return [row[at] for row in table.rows[:_SAMPLE]]


def _words(cell: str) -> int:
    return cell.count(" ") + len(cell) // 8


def _divides(table: Table, upper: str, lower: str) -> bool:
    both = zip(_cells(table, upper), _cells(table, lower), strict=True)
    labelled = [(parent, child) for parent, child in both if parent]
    pairs = Counter(pair for pair in labelled if pair[1])
    under_usual_parent = {child: count for (_, child), count in reversed(pairs.most_common())}
    return (
        len({parent for parent, _ in labelled}) < len(under_usual_parent)
        and pairs.total() >= _FILLED * len(labelled)
        and sum(under_usual_parent.values()) >= _NESTED * pairs.total()
    )
