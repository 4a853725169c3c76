"""What a new session starts from."""

import hashlib
from typing import Self

from msgspec import Struct

from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Thought


class Input(Struct, frozen=True):
    """Content that is stored once, however many sessions use it."""

    digest: str
    content: bytes

    @classmethod
    def of(cls, content: bytes) -> Self:
        return cls(hashlib.sha256(content).hexdigest(), content)


class Problem(Struct, frozen=True):
    """What a session starts from."""

    root: Thought
    settings: Settings
    inputs: dict[str, Input] = {}  # by name; their digests go into the settings
    options: tuple[Thought, ...] = ()  # known from the start: below the root, or an earlier one
    title: str = ""
    expected: str | None = None  # the right answer, which only diagnosis sees
    calls_before: int = 0  # where the call counter starts, when it runs on through a batch


# Stands for a private input in a session that was exported without it. No task stores it.
LEFT_OUT = Input.of(b"[]")
