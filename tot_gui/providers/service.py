"""What the providers that speak HTTP share: the key, the connection and its failures."""

import os
import ssl
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Mapping
from functools import cache
from typing import Any, ClassVar, Self, TypeVar

import httpx2
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tot_gui.errors import ProviderError
from tot_gui.providers import faults
from tot_gui.providers.addresses import VARIABLE_PREFIXES, host_of, is_loopback, usual_address
from tot_gui.providers.choices import is_approved
from tot_gui.providers.keys import find_key, variable_of
from tot_gui.providers.quirks import Quirk, quirks_of
from tot_gui.providers.setup import load_setup
from tot_gui.providers.thinking import split_thinking
from tot_gui.providers.tokens import likely_tokens
from tot_gui.thoughts.calls import Reply, Request
from tot_gui.thoughts.limits import MAX_TEXT_LENGTH
from tot_gui.thoughts.settings import ModelChoice

Body = TypeVar("Body")

_CONNECT_SECONDS = 10
_SHORTEST_REAL_KEY = 8  # local servers take any word, and replies may well hold that word
# How an error names a parameter that the model does not take.
_COMPLAINTS: dict[Quirk, tuple[str, ...]] = {
    "no_schema": ("response_format", "schema", "output_config", "output format", "grammar"),
    "no_temperature": ("temperature",),
    "no_logprobs": ("logprobs",),
    "no_seed": ("seed",),
    "other_cap": ("'max_tokens' is not supported", "max_completion_tokens"),
}


class Answer(Struct, frozen=True):
    """A response in terms common to all services."""

    reply: Reply
    refusal: str | None = None
    is_cut_off: bool = False
    thought_unseen: bool = False  # it spent tokens on thinking that it does not show


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model] | None


class _FailedCallError(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Service(ABC):
    """Use it in `async with`. Given a `key`, it is being tried out in the settings."""

    sdk: ClassVar[Any]  # the two SDKs name their errors alike
    needs_key: ClassVar[bool] = True

    def __init__(self, choice: ModelChoice, key: str | None = None) -> None:
        setup = load_setup()
        server = setup.server_for(choice)
        self.choice, self.address = choice, server.address
        self.host = host_of(self.address)
        if key is None and not is_approved(choice, setup):
            raise ProviderError(
                f"This session names the server {self.address}, which you have not set up.",
                "Nothing was sent. Choose another model, or add that server in the model "
                "settings or with --base-url.",
            )
        if key is None:
            key = found.secret if (found := find_key(server)) else ""
        if self.needs_key and not key:
            raise ProviderError(
                f"There is no key for {self.host}.",
                f"Enter one in the model settings, or set {variable_of(choice.provider)}.",
            )
        self.key = key
        self.timeout = httpx2.Timeout(server.timeout, connect=_CONNECT_SECONDS)
        self.http = httpx2.AsyncClient(
            verify=_certificates(),
            follow_redirects=False,  # a redirect would carry the key to another address
            trust_env=not is_loopback(self.address),  # and so would a proxy
            limits=httpx2.Limits(max_connections=None),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.http.aclose()

    @abstractmethod
    async def ask(self, request: Request) -> Answer: ...

    @abstractmethod
    def list_request(self) -> Awaitable[Any]: ...

    async def models(self) -> list[str]:
        try:
            listed = await self.fetch(self.list_request(), _Models)
        except faults.RetryError as error:
            raise error.if_lasting or ProviderError(error.reply.fault) from None
        except _FailedCallError as error:
            raise ProviderError(error.reply.fault) from None
        return sorted({self.hidden(model.id) for model in listed.data or ()})

    async def complete(self, request: Request) -> Reply:
        quirks = quirks_of(self.choice)
        known = frozenset(quirks)
        try:
            answer = await self.ask(request)
        except _FailedCallError as error:
            complaint = error.reply.fault.lower()
            named = {q for q, words in _COMPLAINTS.items() if any(w in complaint for w in words)}
            if not named - known:
                return error.reply
            quirks |= named
            raise faults.AdaptedError(error.reply) from None
        reply = self._tidied(answer.reply, request)
        if answer.refusal is not None:
            return replace(reply, fault=faults.refusal(self.hidden(answer.refusal)))
        # A call for log-probabilities wants only the start of the reply.
        if answer.is_cut_off and not (request.logprobs and reply.text):
            reply = replace(reply, fault=reply.fault or faults.cut_off(request.max_tokens))
            if (reply.thinking or answer.thought_unseen) and "thinks" not in known:
                quirks.add("thinks")
                raise faults.AdaptedError(reply)
        return reply

    async def fetch(self, sending: Awaitable[Any], shape: type[Body]) -> Body:
        """Await an SDK's raw response. Its errors may quote the key, so none is chained."""
        try:
            content = (await sending).http_response.content
            return msgspec.json.decode(content.decode(errors="replace"), type=shape, strict=False)
        except self.sdk.APIStatusError as error:
            response = error.response
            raise self.failure(response.status_code, error.body, response.headers) from None
        except self.sdk.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise faults.unreachable(self.host) from None
            is_slow = isinstance(error, self.sdk.APITimeoutError)
            what = "did not answer in time" if is_slow else "dropped the connection"
            raise faults.RetryError(Reply(fault=f"{self.host} {what}.")) from None
        except (msgspec.DecodeError, RecursionError):
            raise ProviderError(
                f"What {self.host} sent is not an answer of this API.",
                "Check the address in the model settings; most end in /v1.",
            ) from None

    def failure(self, status: int, body: object, headers: Mapping[str, str]) -> Exception:
        said = self.hidden(_words_of(body), shortest=1)
        return _FailedCallError(faults.failure(status, said, headers, self.host, self.choice.model))

    def hidden(self, text: str, shortest: int = _SHORTEST_REAL_KEY) -> str:
        text = text.replace(self.key, "[key]") if len(self.key) >= shortest else text
        return text.encode(errors="replace").decode().replace("\0", "\ufffd")[:MAX_TEXT_LENGTH]

    def foreign_headers(self, family: str) -> list[str]:
        """Headers that an SDK takes from the environment, when they are meant for elsewhere."""
        if self.address == usual_address(family):
            return []
        lines = os.environ.get(f"{VARIABLE_PREFIXES[family]}_CUSTOM_HEADERS", "").splitlines()
        return [line.partition(":")[0].strip() for line in lines if ":" in line]

    def _tidied(self, reply: Reply, request: Request) -> Reply:
        """Thinking is kept apart, and a server that reports no usage gets an estimate."""
        text, thinking = split_thinking(self.hidden(reply.text))
        written = min(likely_tokens(reply.thinking + reply.text), request.max_tokens)
        return replace(
            reply,
            text=text,
            thinking="\n\n".join(filter(None, (self.hidden(reply.thinking), thinking))),
            prompt_tokens=reply.prompt_tokens or likely_tokens(request.prompt),
            completion_tokens=reply.completion_tokens or written,
        )


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than sending a step's calls, so it is done once."""
    return httpx2.create_ssl_context()


def _words_of(body: object) -> str:
    """An error's message and code, wherever this server puts them."""
    if not isinstance(body, dict):
        return str(body or "")
    if "error" in body and "message" not in body:
        return _words_of(body["error"])
    code = body.get("code") if isinstance(body.get("code"), str) else body.get("type")
    words = str(body.get("message") or body.get("detail") or "")
    return f"{words} ({code})" if code else words
