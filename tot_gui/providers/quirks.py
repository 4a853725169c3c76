"""What a model turned out not to take, remembered until the program ends."""

from collections import defaultdict
from typing import Literal

from msgspec.structs import replace

from tot_gui.thoughts.calls import Request
from tot_gui.thoughts.settings import ModelChoice

Quirk = Literal["no_schema", "no_temperature", "no_logprobs", "no_seed", "other_cap", "thinks"]

THINKING_ROOM = 4096

_known: defaultdict[ModelChoice, set[Quirk]] = defaultdict(set)


def quirks_of(choice: ModelChoice) -> set[Quirk]:
    """Add to the set to have it remembered."""
    return _known[choice]


def adapted(request: Request, choice: ModelChoice) -> Request:
    quirks = quirks_of(choice)
    return replace(
        request,
        schema=None if "no_schema" in quirks else request.schema,
        temperature=None if "no_temperature" in quirks else request.temperature,
        logprobs=request.logprobs and "no_logprobs" not in quirks,
        max_tokens=request.max_tokens + (THINKING_ROOM if "thinks" in quirks else 0),
    )
