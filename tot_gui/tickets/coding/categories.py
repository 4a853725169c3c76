"""The category tree. A code is the path to a leaf."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.thoughts.limits import MAX_NESTING, check_limit
from tot_gui.thoughts.text import same_meaning_key

# Names from the top down. An empty name is a level that the label leaves blank.
CodePath = tuple[str, ...]

SEPARATOR = " > "
MAX_CATEGORIES = 20_000  # categories in a desk's tree


class Category(Struct, frozen=True, omit_defaults=True):
    path: CodePath
    description: str = ""
    formerly: tuple[CodePath, ...] = ()  # labels that still mean it, after a rename or a move


def trimmed(names: Iterable[str]) -> CodePath:
    """A label as a path: each name on one line, and no blank levels at the end."""
    path = [" ".join(name.split()) for name in names]
    while path and not path[-1]:
        path.pop()
    return tuple(path)


def path_key(path: Iterable[str]) -> CodePath:
    """Equal for paths that differ only in letter case or width, spacing or a closing full stop."""
    return tuple(same_meaning_key(unicodedata.normalize("NFKC", name)) or name for name in path)


@lru_cache(maxsize=MAX_CATEGORIES)
def code_text(path: CodePath) -> str:
    return SEPARATOR.join(trimmed(path))


@lru_cache(maxsize=MAX_CATEGORIES)
def text_key(text: str) -> CodePath:
    """The `path_key` of what `code_text` wrote."""
    return path_key(trimmed(text.split(">")))


class CategoryTree:
    """Immutable. Parents are implied, and the first spelling of a name is the one shown."""

    def __init__(self, categories: Iterable[Category], levels: Sequence[str] = ()) -> None:
        self._by_key: dict[CodePath, Category] = {(): Category(())}
        self._children: dict[CodePath, list[CodePath]] = {(): []}
        for category in categories:
            self._add(category)
        if not self._children[()]:
            raise InputError("There are no categories.", "Give labelled examples or a list.")
        self.categories = [self._by_key[path_key(path)] for path in self._below(())]
        self.codes = [each.path for each in self.categories if not self._children[each.path]]
        self.depth = max(map(len, self.codes))
        self.levels = tuple(
            levels[at] if at < len(levels) else _level_name(at) for at in range(self.depth)
        )
        self.spans = self._spans()
        self._former = {path_key(old): c.path for c in self.categories for old in c.formerly}
        self._by_text = {text_key(code_text(c.path)): c.path for c in reversed(self.categories)}

    @classmethod
    def of_labels(
        cls, labels: Iterable[CodePath], levels: Sequence[str], listed: Iterable[Category] = ()
    ) -> Self:
        """The listed categories, and a code for each label.

        A label that stops above the leaves, such as an issue with no sub-issue, gets a blank leaf.
        """
        distinct = list(dict.fromkeys(labels))
        tree = cls([*listed, *map(Category, distinct)], levels)
        ends = (tree._lowest_blank(tree.find(label) or ()) for label in distinct)
        blanks = [Category((*end, "")) for end in ends if not tree.is_code(end)]
        return cls([*tree.categories, *blanks], levels)

    def children(self, path: CodePath) -> Sequence[CodePath]:
        return self._children[path]

    def is_code(self, path: CodePath) -> bool:
        return not self._children[path]

    def codes_below(self, path: CodePath) -> list[CodePath]:
        return self.codes[self.spans[path]]

    def description(self, path: CodePath) -> str:
        return self._by_key[path_key(path)].description

    def name(self, path: CodePath) -> str:
        return path[-1] or f"(no {self.levels[len(path) - 1]})"

    def find(self, label: CodePath) -> CodePath | None:
        """The category that a label means, as the tree spells it."""
        key = path_key(label)
        return self._by_key[key].path if key in self._by_key else self._former.get(key)

    def find_code(self, label: CodePath) -> CodePath | None:
        found = self.find(label)
        code = self._lowest_blank(found) if found else None
        return code if code and self.is_code(code) else None

    def find_text(self, text: str) -> CodePath | None:
        """The category that is written as in `code_text`."""
        return self._by_text.get(text_key(text)) or self.find(trimmed(text.split(">"))) or None

    def _lowest_blank(self, path: CodePath) -> CodePath:
        while (*path, "") in self._children:
            path = (*path, "")
        return path

    def _add(self, category: Category) -> None:
        check_limit("The depth of the category tree", len(category.path), MAX_NESTING)
        key = path_key(category.path)
        parent: CodePath = ()
        for depth, name in enumerate(category.path, 1):
            if key[:depth] not in self._by_key:
                path = (*parent, name)
                self._by_key[key[:depth]] = Category(path)
                self._children[path] = []
                self._children[parent].append(path)
            parent = self._by_key[key[:depth]].path
        check_limit("The number of categories", len(self._by_key) - 1, MAX_CATEGORIES)
        known = self._by_key[key]
        self._by_key[key] = replace(
            known,
            description=known.description or category.description,
            formerly=tuple(dict.fromkeys(known.formerly + category.formerly)),
        )

    def _below(self, path: CodePath) -> Iterable[CodePath]:
        for child in self._children[path]:
            yield child
            yield from self._below(child)

    def _spans(self) -> dict[CodePath, slice]:
        """Codes are in tree order, so those below any category are one run of them."""
        spans: dict[CodePath, slice] = {}
        for at, code in enumerate(self.codes):
            for depth in range(len(code) + 1):
                start = spans[code[:depth]].start if code[:depth] in spans else at
                spans[code[:depth]] = slice(start, at + 1)
        return spans


def _level_name(at: int) -> str:
    return ("Category", "Subcategory")[at] if at < 2 else f"Level {at + 1}"
