"""A named starting point: settings and prompts."""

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
        inputs = {PROMPTS: Input.of(msgspec.json.encode(self.prompts))} if self.prompts else {}
        return Problem(Thought(text), self.settings, inputs)
