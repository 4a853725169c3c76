"""Anthropic's messages API, which takes no temperature or seed and has no log-probabilities."""

from collections.abc import Awaitable
from typing import Annotated, Any, ClassVar

import anthropic
from msgspec import Meta, Struct

from tot_gui.providers.service import Answer, Service
from tot_gui.thoughts.calls import Reply, Request
from tot_gui.thoughts.settings import ModelChoice

_MODELS_PER_PAGE = 1000
_Tokens = Annotated[int, Meta(ge=0, le=10**9)] | None


class _Block(Struct):
    type: str
    text: str = ""
    thinking: str = ""


class _Usage(Struct):
    input_tokens: _Tokens = None
    cache_creation_input_tokens: _Tokens = None
    cache_read_input_tokens: _Tokens = None
    output_tokens: _Tokens = None


class _Message(Struct):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


class Anthropic(Service):
    sdk: ClassVar[Any] = anthropic

    def __init__(self, choice: ModelChoice, key: str | None = None) -> None:
        super().__init__(choice, key)
        omitted = dict.fromkeys(self.foreign_headers("anthropic"), anthropic.omit)
        self._headers: dict[str, Any] = {**omitted, "X-Api-Key": self.key}
        self._client = anthropic.AsyncAnthropic(
            api_key=self.key,
            base_url=self.address,
            max_retries=0,
            timeout=self.timeout,
            http_client=self.http,
        )

    def list_request(self) -> Awaitable[Any]:
        models = self._client.models.with_raw_response
        return models.list(limit=_MODELS_PER_PAGE, extra_headers=self._headers)

    async def ask(self, request: Request) -> Answer:
        parameters: dict[str, Any] = {
            "model": self.choice.model,
            "messages": [{"role": "user", "content": request.prompt}],
            "max_tokens": request.max_tokens,
            "timeout": self.timeout,  # without it, the SDK insists on streaming long replies
        }
        if request.schema:
            schema = anthropic.transform_schema(request.schema)
            parameters["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        create = self._client.messages.with_raw_response.create
        message = await self.fetch(create(**parameters, extra_headers=self._headers), _Message)
        usage = message.usage or _Usage()
        read = (
            usage.input_tokens,
            usage.cache_creation_input_tokens,
            usage.cache_read_input_tokens,
        )
        text = "".join(block.text for block in message.content if block.type == "text")
        return Answer(
            Reply(
                text,
                sum(count or 0 for count in read),
                usage.output_tokens or 0,
                thinking="\n\n".join(block.thinking for block in message.content if block.thinking),
            ),
            text if message.stop_reason == "refusal" else None,
            message.stop_reason in ("max_tokens", "model_context_window_exceeded"),
            any("thinking" in block.type for block in message.content),
        )
