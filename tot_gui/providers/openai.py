"""OpenAI, and the many servers that copy its chat API."""

import os
from functools import partial
from itertools import accumulate
from math import ceil, floor
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tot_gui.providers import failures
from tot_gui.providers.addresses import usual_address
from tot_gui.providers.answer import Answer, Tokens
from tot_gui.providers.error_responses import ErrorResponse
from tot_gui.providers.quirks import learnt_of
from tot_gui.providers.service import Service, read_headers, write_messages
from tot_gui.providers.thinking import split_thinking
from tot_gui.providers.tokens import was_truncated
from tot_gui.thoughts.calls import Request

_OPENAI_HOSTS = ("api.openai.com", ".openai.azure.com")
_ACCOUNT_HEADERS = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
_TOP_LOGPROBS = 10
_NARROWEST_WHOLE_SCALE = 4
# Reasons for finishing, as OpenAI, Mistral, DeepSeek, Gemini, GLM and vLLM give them.
_CUT_OFF = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_FILTERED = ("content_filter", "safety", "recit", "prohibited", "blocklist", "spii", "sensitive")
_BROKEN = ("error", "network_error", "insufficient_system_resource", "abort", "malformed", "other")


class _Part(Struct):
    text: str = ""
    thinking: "str | list[_Part]" = ""  # as Mistral sends it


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
    delta: _Message | None = None
    finish_reason: str | None = None
    error: Any = None
    logprobs: _Logprobs | None = None


class _Details(Struct):
    reasoning_tokens: Tokens = None
    cached_tokens: Tokens = None


class _Usage(Struct):
    prompt_tokens: Tokens = None
    completion_tokens: Tokens = None
    total_tokens: Tokens = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Completion(Struct):
    """A whole answer, or one event of a stream. Compatible servers leave out almost anything."""

    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None


class OpenAI(Service):
    variable_prefix = "OPENAI"
    default_address = "https://api.openai.com/v1"
    needs_key = True
    models_path = "models"
    parameter_names = (
        *Service.parameter_names,
        *("top_p", "stop", "frequency_penalty", "presence_penalty", "response_format"),
    )
    cap_names = ("max_completion_tokens", "max_tokens")  # the one to try first, and the other

    def make_headers(self) -> dict[str, str]:
        headers: dict[str, str] = {}
        if self.endpoint.address == usual_address("openai"):  # they may hold secrets
            account = {name: os.environ.get(each) for name, each in _ACCOUNT_HEADERS.items()}
            headers |= {name: value for name, value in account.items() if value}
            headers |= read_headers("OPENAI_CUSTOM_HEADERS")
        if self.endpoint.key:
            headers["authorization"] = f"Bearer {self.endpoint.key}"
        return headers

    async def ask(self, request: Request, answer: Answer) -> ErrorResponse | None:
        body = self._make_body(request)
        if answer.on_growth:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        take = partial(self._take, answer)
        return await self.connection.fetch("chat/completions", body, _Completion, take)

    def _take(self, answer: Answer, part: _Completion) -> None:
        answer.error = answer.error or part.error
        if part.usage:
            _take_usage(answer, part.usage)
        if not part.choices:
            return
        first = part.choices[0]
        _take_message(answer, first.delta or first.message or _Message())
        answer.has_ended |= not first.delta or bool(first.finish_reason)
        reason = (first.finish_reason or "").lower()
        answer.is_cut_off |= reason in _CUT_OFF
        if reason.startswith(_FILTERED):
            answer.refusal = answer.refusal or "A content filter stopped the reply."
        broken = reason.startswith(_BROKEN) and f"The reply ended with “{reason}”."
        answer.error = answer.error or first.error or broken
        if first.logprobs and first.logprobs.content:
            token = _first_of_answer(first.logprobs.content, answer.text.getvalue())
            answer.logprobs = {
                self.redact(each.token): each.logprob
                for each in token.top_logprobs or [token]
                if each.logprob is not None and -1e9 < each.logprob < 1
            }
        if answer.on_growth:
            answer.on_growth(answer)

    def _may_store(self) -> bool:
        """Whether the service may keep a call unless it is told not to."""
        return True

    def _make_body(self, request: Request) -> dict[str, Any]:
        quirks = learnt_of(self.choice).quirks
        parameters: dict[str, Any] = {
            **(request.parameters or {}),
            "model": self.choice.model,
            "messages": write_messages(request),
            self.cap_names["other_cap" in quirks]: request.max_tokens,
        }
        if self._may_store() and "no_store" not in quirks:
            parameters["store"] = False
        if request.effort:
            parameters["reasoning_effort"] = request.effort
        if "no_seed" not in quirks:
            parameters["seed"] = request.seed
        if request.temperature is not None:
            parameters["temperature"] = request.temperature
        if request.logprobs:
            parameters |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        if request.schema:
            described = {"name": "reply", "schema": _close_objects(request.schema), "strict": True}
            parameters["response_format"] = {"type": "json_schema", "json_schema": described}
        return parameters


class OpenAICompatible(OpenAI):
    """A `Provider` for OpenAI's chat API, which hides the key in replies. Set its attributes."""

    variable_prefix = "OPENAI_COMPATIBLE"
    default_address = ""
    needs_key = False
    cap_names = ("max_tokens", "max_completion_tokens")

    async def ask(self, request: Request, answer: Answer) -> ErrorResponse | None:
        error = await super().ask(
            replace(request, schema=_require_whole_scores(request.schema)), answer
        )
        if was_truncated(request.prompt, answer.prompt_tokens):
            answer.failure = failures.describe_truncation(answer.prompt_tokens)
        return error

    def _may_store(self) -> bool:
        # Gemini, Mistral and Cerebras refuse the field, and not always with a reason.
        return self.host.endswith(_OPENAI_HOSTS)


def _take_usage(answer: Answer, usage: _Usage) -> None:
    answer.prompt_tokens = usage.prompt_tokens or 0
    answer.cached_tokens = (usage.prompt_tokens_details or _Details()).cached_tokens or 0
    written = usage.completion_tokens or 0
    # Gemini and Grok count their thinking only in the total.
    beyond = (usage.total_tokens or 0) - answer.prompt_tokens if answer.prompt_tokens else 0
    answer.completion_tokens = max(written, beyond)
    details = usage.completion_tokens_details or _Details()
    answer.thought_unseen = beyond > written or bool(details.reasoning_tokens)


def _take_message(answer: Answer, message: _Message) -> None:
    answer.text.write(_text_of(message.content))
    answer.thinking.write(message.reasoning or message.reasoning_content or "")
    if isinstance(message.content, list):
        answer.thinking.writelines(_text_of(part.thinking) for part in message.content)
    if message.refusal:
        answer.refusal = (answer.refusal or "") + message.refusal


def _text_of(content: str | list[_Part] | None) -> str:
    return "".join(part.text for part in content) if isinstance(content, list) else content or ""


def _first_of_answer(tokens: list[_Token], content: str) -> _Token:
    """The first word after any thinking, whose tokens may be listed though its text is not."""
    said = split_thinking(content)[0]
    start = "".join(each.token for each in tokens).rfind(said) if said else -1
    ends = accumulate(len(each.token) for each in tokens)
    later = (each for each, end in zip(tokens, ends, strict=True) if end > start)
    return next((each for each in later if any(map(str.isalnum, each.token))), tokens[0])


def _close_objects(schema: Any) -> Any:
    """Strict output wants every object to require all of its properties and allow no other."""
    if isinstance(schema, list):
        return [_close_objects(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {name: _close_objects(value) for name, value in schema.items()}
    if schema.get("type") == "object" and "properties" in schema:
        closed |= {"required": list(schema["properties"]), "additionalProperties": False}
    return closed


def _require_whole_scores(schema: Any) -> Any:
    """The grammars of llama.cpp and Ollama keep only integers within their bounds."""
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "number" and {"minimum", "maximum"} <= schema.keys():
        low, high = ceil(schema["minimum"]), floor(schema["maximum"])
        if high - low >= _NARROWEST_WHOLE_SCALE:
            return {**schema, "type": "integer", "minimum": low, "maximum": high}
    return {name: _require_whole_scores(value) for name, value in schema.items()}
