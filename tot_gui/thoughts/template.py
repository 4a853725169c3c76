"""A named starting point: settings and prompts."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from tot_gui.thoughts.problem import Input, Problem
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Thought

PROMPTS = "prompts"


class Template(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    title: str
    description: str = ""
    settings: Settings = Settings()
    prompts: dict[str, str] = {}

    def problem(self, text: str) -> Problem:
        return Problem(Thought(text), self.settings, prompt_inputs(self.prompts))


def prompt_inputs(prompts: Mapping[str, str]) -> dict[str, Input]:
    """Prompts as a session stores them."""
    return {PROMPTS: Input.of(msgspec.json.encode(prompts))} if prompts else {}
