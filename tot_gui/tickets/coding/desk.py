"""What tickets are coded against: the category tree and the examples, as session inputs."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import msgspec
from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.thoughts.problem import Input
from tot_gui.tickets.coding.categories import Category, CategoryTree, CodePath
from tot_gui.tickets.coding.masking import masked

CATEGORIES = "categories"
EXAMPLES = "examples"
CORRECTIONS = "corrections"

_REMEMBERED_DESKS = 4


class Example(Struct, frozen=True, array_like=True, gc=False):
    text: str
    label: CodePath
    kin: int = 0  # examples that share one may be one ticket, and are held out together


class _Listing(Struct):
    levels: tuple[str, ...]
    categories: list[Category]


class Desk:
    """Immutable. An example whose label the tree lacks is kept, but teaches nothing."""

    def __init__(
        self,
        tree: CategoryTree,
        examples: Sequence[Example] = (),
        corrections: Sequence[Example] = (),
    ) -> None:
        self.tree, self.examples, self.corrections = tree, examples, corrections

    @classmethod
    def of_examples(
        cls, examples: Sequence[Example], levels: Sequence[str], listed: Iterable[Category] = ()
    ) -> Self:
        labels = (example.label for example in examples)
        return cls(CategoryTree.of_labels(labels, levels, listed), examples)

    @cached_property
    def has_kin(self) -> bool:
        return any(each.kin for each in self.examples)

    @cached_property
    def inputs(self) -> dict[str, Input]:
        """Apart, so that an edited tree or one more correction stores no example again."""
        parts = {
            CATEGORIES: _Listing(self.tree.levels, self.tree.categories),
            EXAMPLES: _list_fields(self.examples),
            CORRECTIONS: _list_fields(self.corrections),
        }
        return {name: Input.of(msgspec.json.encode(part)) for name, part in parts.items() if part}

    @cached_property
    def masked_inputs(self) -> dict[str, Input]:
        """Kin are numbered afresh, as a mark is the checksum of what may be a phone number."""
        marks = dict.fromkeys([0, *(each.kin for each in (*self.examples, *self.corrections))])
        numbers = {mark: number for number, mark in enumerate(marks)}
        examples, corrections = (
            [Example(masked(each.text), each.label, numbers[each.kin]) for each in table]
            for table in (self.examples, self.corrections)
        )
        return Desk(self.tree, examples, corrections).inputs

    @cached_property
    def digest(self) -> str:
        return _digest({name: each.digest for name, each in self.inputs.items()})


def _list_fields(examples: Iterable[Example]) -> list[tuple[object, ...]]:
    """With no kin where there is none, as stored batches know their desk by these bytes."""
    return [(e.text, e.label, e.kin) if e.kin else (e.text, e.label) for e in examples]


_desks: dict[str, Desk] = {}
_lock = threading.Lock()


def stored_desk(digests: Mapping[str, str], load: Callable[[str], bytes]) -> Desk:
    """The desk among a session's inputs. A batch's sessions all share one."""
    key = _digest(digests)
    with _lock:
        desk = _desks.pop(key) if key in _desks else _decode(digests, load)
        _desks[key] = desk
        if len(_desks) > _REMEMBERED_DESKS:
            del _desks[next(iter(_desks))]
    return desk


def _decode(digests: Mapping[str, str], load: Callable[[str], bytes]) -> Desk:
    def examples(name: str) -> list[Example]:
        content = load(digests[name]) if name in digests else b"[]"
        return msgspec.json.decode(content, type=list[Example])

    try:
        listing = msgspec.json.decode(load(digests[CATEGORIES]), type=_Listing)
        tree = CategoryTree(listing.categories, listing.levels)
        return Desk(tree, examples(EXAMPLES), examples(CORRECTIONS))
    except KeyError:
        raise InputError(
            "This session has no category tree.", "Start a ticket from its examples or categories."
        ) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"This session's categories or examples are damaged: {error}.") from error


def _digest(digests: Mapping[str, str]) -> str:
    parts = " ".join(digests.get(name, "") for name in (CATEGORIES, EXAMPLES, CORRECTIONS))
    return hashlib.sha256(parts.encode()).hexdigest()
