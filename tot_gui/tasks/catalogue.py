"""The prompts that open problems use: their defaults, placeholders and reply forms."""

import tomllib
from collections.abc import Mapping
from functools import cache

import msgspec
from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.paths import resource
from tot_gui.tasks.prompts import placeholders


class PromptKind(Struct, frozen=True):
    about: str
    needs: tuple[str, ...]  # placeholders that it makes no sense without
    takes: tuple[str, ...]  # the others
    text: str = ""

    @property
    def placeholders(self) -> tuple[str, ...]:
        return (*self.needs, *self.takes)


class Catalogue(Struct, frozen=True):
    prompts: dict[str, PromptKind]
    meanings: dict[str, str]  # of the placeholders
    forms: dict[str, str]
    parts: dict[str, str]


@cache
def catalogue() -> Catalogue:
    text = resource("prompts", "problem.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Catalogue)


def with_defaults(prompts: Mapping[str, str]) -> dict[str, str]:
    defaults = {name: kind.text for name, kind in catalogue().prompts.items() if kind.text}
    return {**defaults, **prompts}


def without_defaults(prompts: Mapping[str, str]) -> dict[str, str]:
    defaults = with_defaults({})
    return {name: text for name, text in prompts.items() if text != defaults.get(name)}


def check_prompts(prompts: Mapping[str, str]) -> None:
    kinds = catalogue().prompts
    for name, text in prompts.items():
        if name not in kinds:
            raise InputError(
                f"There is no prompt named “{name}”.", f"The prompts are: {', '.join(kinds)}."
            )
        check_prompt(name, text, kinds[name])


def check_prompt(name: str, text: str, kind: PromptKind) -> None:
    """Braces around any other word are the prompt's own text."""
    known = {each for other in catalogue().prompts.values() for each in other.placeholders}
    used = placeholders(text)
    hint = f"Its placeholders are: {braced(kind.placeholders)}."
    if missing := tuple(each for each in kind.needs if each not in used):
        raise InputError(f"The “{name}” prompt must contain {braced(missing)}.", hint)
    if misplaced := tuple(sorted((used & known).difference(kind.placeholders))):
        raise InputError(f"The “{name}” prompt cannot use {braced(misplaced)}.", hint)


def braced(names: tuple[str, ...]) -> str:
    return ", ".join(f"{{{name}}}" for name in names)
