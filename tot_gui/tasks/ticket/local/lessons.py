"""What the scorer learns from: examples, corrections, and the categories' own names."""

import re
import zlib
from typing import Literal, NamedTuple

from tot_gui.tasks.ticket.categories import CategoryTree, CodePath, trimmed
from tot_gui.tasks.ticket.desk import Desk
from tot_gui.thoughts.text import same_meaning_key

FOLDS = 5
NO_FOLD = -1


class Lesson(NamedTuple):
    code: int  # its place among the tree's codes
    text: str
    source: Literal["example", "correction", "name"]
    fold: int = NO_FOLD  # only examples are ever held out


def fold_of(text: str) -> int:
    """From the text alone, so that copies of an example are held out together."""
    return zlib.crc32(same_meaning_key(text).encode(errors="replace")) % FOLDS


def lessons_of(desk: Desk) -> list[Lesson]:
    """Sorted by code. A correction overrules an example with the same text."""
    tree = desk.tree
    labels = {each.label for each in (*desk.examples, *desk.corrections)}
    found = {label: tree.find_code(label) for label in labels}
    places = {label: tree.spans[code].start for label, code in found.items() if code}
    corrected = {same_meaning_key(each.text) for each in desk.corrections}
    lessons = [
        Lesson(places[each.label], each.text, "example", fold_of(each.text))
        for each in desk.examples
        if each.label in places and same_meaning_key(each.text) not in corrected
    ]
    lessons += [
        Lesson(places[each.label], each.text, "correction")
        for each in desk.corrections
        if each.label in places
    ]
    lessons += [Lesson(at, _wording(tree, code), "name") for at, code in enumerate(tree.codes)]
    return sorted(lessons, key=lambda lesson: lesson.code)


def _wording(tree: CategoryTree, code: CodePath) -> str:
    names = ": ".join(re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", name) for name in trimmed(code))
    descriptions = (tree.description(code[:depth]) for depth in range(len(code), 0, -1))
    return ". ".join(filter(None, (names, *descriptions)))
