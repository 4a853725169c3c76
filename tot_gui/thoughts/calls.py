"""What is asked of a model, and what comes back."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from tot_gui.thoughts.messages import Message, join_messages
from tot_gui.thoughts.settings import Effort, ModelChoice

STOPPED = "Stopped before the reply came."  # stored as the fault of such a call


class Request(Struct, frozen=True, omit_defaults=True):
    """One prompt for a model."""

    purpose: str  # propose, score, select, repair and so on, for people to read
    prompt: str
    role: Literal["proposer", "scorer"] = "proposer"
    sample: int = 0  # tells repeats of one prompt apart, in the seed and in the cache
    max_tokens: int = 512
    schema: dict[str, Any] | None = None  # JSON schema of the reply, where the server takes one
    logprobs: bool = False  # ask for the likeliest first tokens
    data: dict[str, Any] | None = None  # for an offline stand-in; never sent anywhere
    # A function that says why a reply's text cannot be read, or returns "". It is never stored.
    check: Any = None
    # Set when the step is planned, so that the order of arrival changes nothing.
    number: int = 0
    seed: int = 0
    temperature: float | None = None
    effort: Effort | None = None
    # Only a program's call and a try have these, and neither is cached.
    messages: tuple[Message, ...] = ()  # if there are any, `prompt` is all of them as one text
    parameters: dict[str, Any] | None = None  # by their names in the service's API

    def list_messages(self) -> tuple[Message, ...]:
        return self.messages or (Message("user", self.prompt),)


def make_request(purpose: str, messages: Sequence[Message], **fields: Any) -> Request:
    is_plain = [each.role for each in messages] == ["user"]
    kept = () if is_plain else tuple(messages)
    return Request(purpose, join_messages(messages), messages=kept, **fields)


class Reply(Struct, frozen=True, omit_defaults=True):
    """A model's answer to a `Request`."""

    text: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    fault: str = ""  # why the call failed; its text must then not be used
    unreadable: bool = False  # `fault` came from `Request.check`, so a repair may help
    thinking: str = ""
    logprobs: dict[str, float] | None = None  # of the likeliest first tokens
    call: int = 0  # the id under which the runner logged it
    cached_tokens: int = 0  # those of the prompt that the service had in its own cache

    @property
    def has_failed(self) -> bool:
        """A call that the user stopped has no usable reply, but it did not fail."""
        return self.fault not in ("", STOPPED)


# Stands in for a reply that is on its way. Its `call` is 0, as is that of a half-written reply.
AWAITED = Reply(fault="The reply has not arrived yet.")


class Call(Struct, frozen=True, omit_defaults=True):
    """One attempt at a request, or one cache hit. Calls are outside undo."""

    id: int  # shared by the attempts at one request
    model: ModelChoice
    request: Request
    reply: Reply
    at: float
    seconds: float = 0.0
    attempt: int = 1
    cost: float = 0.0
    key: str = ""  # equal for calls that ask one model the very same thing
    cached_from: float | None = None  # on a cache hit, when the reply was first received

    def list_parameters(self) -> dict[str, Any]:
        """A program's call has only those that the program gave."""
        request = self.request
        ours = {
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
            "seed": request.seed,
            "reasoning_effort": request.effort,
            "logprobs": request.logprobs or None,
            "schema": request.schema,
        }
        named = (ours if self.model.provider else {}) | (request.parameters or {})
        return {name: value for name, value in named.items() if value is not None}


class Usage(Struct, frozen=True):
    """What calls have used, or are expected to."""

    calls: int = 0
    tokens: int = 0
    failed: int = 0
    cached: int = 0
    cost: float = 0.0

    def plus(self, calls: Iterable[Call]) -> "Usage":
        every = list(calls)
        sent = [call for call in every if call.cached_from is None]
        return Usage(
            self.calls + len(sent),
            self.tokens + sum(c.reply.prompt_tokens + c.reply.completion_tokens for c in sent),
            self.failed + sum(call.reply.has_failed for call in sent),
            self.cached + len(every) - len(sent),
            self.cost + sum(call.cost for call in sent),
        )
