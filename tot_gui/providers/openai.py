"""OpenAI, and the many servers that copy its chat API."""

from collections.abc import Awaitable
from math import ceil, floor
from typing import Annotated, Any, ClassVar

import openai
from msgspec import Meta, Struct
from msgspec.structs import replace

from tot_gui.providers import faults
from tot_gui.providers.addresses import usual_address
from tot_gui.providers.quirks import quirks_of
from tot_gui.providers.service import Answer, Service
from tot_gui.providers.tokens import was_truncated
from tot_gui.thoughts.calls import Reply, Request
from tot_gui.thoughts.settings import ModelChoice

_TOP_LOGPROBS = 10
_NARROWEST_WHOLE_SCALE = 4
_Tokens = Annotated[int, Meta(ge=0, le=10**9)] | None


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Token(Struct):
    token: str = ""
    logprob: float | None = None
    top_logprobs: "list[_Token] | None" = None


class _Logprobs(Struct):
    content: list[_Token] | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Details(Struct):
    reasoning_tokens: _Tokens = None


class _Usage(Struct):
    prompt_tokens: _Tokens = None
    completion_tokens: _Tokens = None
    completion_tokens_details: _Details | None = None


class _Completion(Struct):
    """Read by us and not by the SDK, because compatible servers leave out almost anything."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class OpenAI(Service):
    sdk: ClassVar[Any] = openai
    cap_names = ("max_completion_tokens", "max_tokens")  # the one to try first, and the other

    def __init__(self, choice: ModelChoice, key: str | None = None) -> None:
        super().__init__(choice, key)
        omitted = self.foreign_headers("openai")
        if self.address != usual_address("openai"):
            omitted += ["OpenAI-Organization", "OpenAI-Project"]
        self._headers: dict[str, Any] = dict.fromkeys(omitted, openai.omit)
        self._headers["Authorization"] = f"Bearer {self.key}" if self.key else openai.omit
        self._client = openai.AsyncOpenAI(
            api_key=self.key or "unused",  # left empty, the SDK would take the environment's
            base_url=self.address,
            max_retries=0,
            timeout=self.timeout,
            http_client=self.http,
        )

    def list_request(self) -> Awaitable[Any]:
        return self._client.models.with_raw_response.list(extra_headers=self._headers)

    async def ask(self, request: Request) -> Answer:
        create = self._client.chat.completions.with_raw_response.create
        sending = create(**self._parameters(request), extra_headers=self._headers)
        completion = await self.fetch(sending, _Completion)
        if not completion.choices:
            error = completion.error or "The answer holds no reply."
            code = error.get("code") if isinstance(error, dict) else None
            raise self.failure(code if isinstance(code, int) else 400, error, {})
        first, usage = completion.choices[0], completion.usage or _Usage()
        message = first.message or _Message()
        content = message.content or ""
        return Answer(
            Reply(
                content if isinstance(content, str) else "".join(part.text for part in content),
                usage.prompt_tokens or 0,
                usage.completion_tokens or 0,
                thinking=message.reasoning or message.reasoning_content or "",
                logprobs=self._first_tokens(first.logprobs),
            ),
            message.refusal or ("" if first.finish_reason == "content_filter" else None),
            first.finish_reason == "length",
            bool((usage.completion_tokens_details or _Details()).reasoning_tokens),
        )

    def _parameters(self, request: Request) -> dict[str, Any]:
        quirks = quirks_of(self.choice)
        parameters: dict[str, Any] = {
            "model": self.choice.model,
            "messages": [{"role": "user", "content": request.prompt}],
            self.cap_names["other_cap" in quirks]: request.max_tokens,
        }
        if "no_seed" not in quirks:
            parameters["seed"] = request.seed
        if request.temperature is not None:
            parameters["temperature"] = request.temperature
        if request.logprobs:
            parameters |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        if request.schema:
            described = {"name": "reply", "schema": _closed(request.schema), "strict": True}
            parameters["response_format"] = {"type": "json_schema", "json_schema": described}
        return parameters

    def _first_tokens(self, logprobs: _Logprobs | None) -> dict[str, float] | None:
        if not (logprobs and logprobs.content):
            return None
        first = logprobs.content[0]
        return {
            self.hidden(each.token): each.logprob
            for each in first.top_logprobs or [first]
            if each.logprob is not None and -1e9 < each.logprob < 1
        }


class OpenAICompatible(OpenAI):
    needs_key = False
    cap_names = ("max_tokens", "max_completion_tokens")

    async def ask(self, request: Request) -> Answer:
        answer = await super().ask(replace(request, schema=_whole_scores(request.schema)))
        counted = answer.reply.prompt_tokens
        if was_truncated(request.prompt, counted):
            return Answer(replace(answer.reply, fault=faults.truncated(counted)))
        return answer


def _closed(schema: Any) -> Any:
    """Strict output wants every object to require all of its properties and allow no other."""
    if isinstance(schema, list):
        return [_closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {name: _closed(value) for name, value in schema.items()}
    if schema.get("type") == "object" and "properties" in schema:
        closed |= {"required": list(schema["properties"]), "additionalProperties": False}
    return closed


def _whole_scores(schema: Any) -> Any:
    """The grammars of llama.cpp and Ollama keep only integers within their bounds."""
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "number" and {"minimum", "maximum"} <= schema.keys():
        low, high = ceil(schema["minimum"]), floor(schema["maximum"])
        if high - low >= _NARROWEST_WHOLE_SCALE:
            return {**schema, "type": "integer", "minimum": low, "maximum": high}
    return {name: _whole_scores(value) for name, value in schema.items()}
