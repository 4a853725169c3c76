"""A source of replies, and what it declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Self

from tot_gui.errors import ProviderError
from tot_gui.thoughts.calls import Reply, Request
from tot_gui.thoughts.settings import ModelChoice

# Takes all that is written so far, or a function that is called when someone looks at it.
Show = Callable[[Reply | Callable[[], Reply]], None]


@dataclass(frozen=True)
class Endpoint:
    """An address that the user has set up, and the key that belongs to it."""

    address: str = ""
    key: str = field(default="", repr=False)
    timeout: float | None = None  # seconds to wait for a reply


class Provider:
    """It is made for one batch of requests, and used in `async with`."""

    title: ClassVar[str] = ""
    icon: ClassVar[str] = "server-outline"
    has_logprobs: ClassVar[bool] = True
    # Those of a logged call that it passes on, when the call is tried again.
    parameter_names: ClassVar[tuple[str, ...]] = (
        "temperature", "max_tokens", "seed", "reasoning_effort", "logprobs", "schema",
    )  # fmt: skip
    # A limit on money needs no price for it.
    is_free: ClassVar[bool] = False
    # A person answers: one call at a time, with no cache and no limit on tokens.
    is_manual: ClassVar[bool] = False
    # The task does the work itself, so only tasks that name it offer it.
    is_offline: ClassVar[bool] = False

    # With a prefix it is a server, which reads PREFIX_API_KEY and PREFIX_BASE_URL.
    variable_prefix: ClassVar[str] = ""
    default_address: ClassVar[str] = ""
    needs_key: ClassVar[bool] = False

    # Where prompts go, if it is no server. For a server, the address tells.
    is_remote: ClassVar[bool] = True
    description: ClassVar[str] = ""

    def __init__(self, choice: ModelChoice, endpoint: Endpoint | None = None) -> None:
        """Only a server is given an endpoint."""
        self.choice, self.endpoint = choice, endpoint or Endpoint()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        """Close any connection."""

    async def complete(self, request: Request) -> Reply:
        """Set `fault` if this call failed, or raise `RetryError` or `ProviderError`."""
        raise NotImplementedError

    async def stream(self, request: Request, show: Show) -> Reply:
        """As `complete`, but call `show` whenever the reply grows."""
        return await self.complete(request)

    async def list_models(self) -> list[str]:
        """Answers Test connection."""
        raise ProviderError("This provider cannot list its models.", "Type the model's name.")
