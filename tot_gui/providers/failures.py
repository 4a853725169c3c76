"""What each way of failing is called, and whether to try again."""

import re

from msgspec.structs import replace

from tot_gui.errors import ProviderError
from tot_gui.providers.error_responses import ErrorResponse
from tot_gui.thoughts.calls import Reply
from tot_gui.thoughts.text import shorten

_WRONG_KEY = re.compile(
    r"(invalid|incorrect|pass a valid)[ _]api[ _]key|api[ _]key[ _](invalid|not valid|expired)",
    re.I,
)
_SPENT = re.compile(r"insufficient_quota|billing_(hard_limit|not_active)|, limit: 0\b")
# Not "billing" or "quota": Groq and Gemini say those of a limit that passes in seconds.
_NO_CREDIT = re.compile(
    r"spend(ing)?[ _](limit|cap)|credit balance|insufficient[ _](balance|credit)|usage limits?"
    r"|credits are depleted|key limit exceeded",
    re.I,
)
_MODERATED = re.compile(r"moderation|flagged|content[ _](filter|policy|exists risk)", re.I)
_OVERFLOW = re.compile(
    r"context[ _](size|length|window|limit)|prompt is too long|too many tokens|request_too_large"
    r"|maximum model length|exceeds the maximum number of tokens",
    re.I,
)
_NO_SUCH_PATH = re.compile("Unexpected endpoint")  # LM Studio says it with status 200


class RetryError(Exception):
    """This attempt failed in a way that the next may not. `wait` is the seconds to wait."""

    def __init__(
        self,
        message: str,
        wait: float | None = None,
        *,
        reply: Reply | None = None,
        if_lasting: ProviderError | None = None,
    ) -> None:
        super().__init__(message)
        self.reply = replace(reply or Reply(), fault=message)  # what is logged and paid for
        self.wait = wait  # in seconds, when the server named a time
        self.if_lasting = if_lasting  # ends the step when attempts run out; else one call fails


class CutOffError(RetryError):
    """The reply ran out of tokens while the model thought. A higher cap may be had."""


class AdaptedError(RetryError):
    """Something was learnt from this attempt, so the next is a different request."""

    def __init__(self, reply: Reply, cap: int | None = None) -> None:
        super().__init__(reply.fault, reply=reply)
        self.cap = cap  # the most tokens that this request may ask for


def fail_call(error: ErrorResponse, reply: Reply, host: str, model: str) -> Reply:
    """Mark the reply as failed, or raise if the error calls for a retry or ends the step."""
    status, quote = error.status, _quote(error)
    if status == 401 or (status in (400, 403) and error.says(_WRONG_KEY)):
        # Servers quote part of a wrong key, so their words are left out.
        raise ProviderError(f"{host} did not accept the key.", "Check it in the model settings.")
    if _is_spent(error):
        raise ProviderError(
            f"The quota or credit at {host} is spent.{quote}",
            "Add credit or choose another model, then go on.",
        )
    if status in (402, 429, 503, 529):
        state = "is limiting the rate of requests" if status < 500 else "is loading or overloaded"
        hint = "Wait a little, or lower the limits in the model settings."
        message = f"{host} {state} ({status}).{quote}"
        lasting = ProviderError(f"{host} {state}.{quote}", hint)
        raise RetryError(message, error.wait, reply=reply, if_lasting=lasting)
    if message := _describe_prompt_error(error, host):
        return replace(reply, fault=message + quote)
    if status == 403:
        raise ProviderError(f"{host} does not allow this request.{quote}")
    if status in (404, 405) or error.says(_NO_SUCH_PATH):
        missing = f"no model “{model}”, or no API" if model else "no API"
        raise ProviderError(
            f"{host} has {missing} at this address.{quote}",
            "Check the model settings; most servers' addresses end in /v1.",
        )
    if 300 <= status < 400:
        raise ProviderError(
            f"{host} redirects to another address, which is never followed.",
            "Enter the final address in the model settings.",
        )
    if status in (200, 408, 409) or status >= 500:
        what = "failed while it answered" if status == 200 else f"failed ({status})"
        raise RetryError(f"{host} {what}.{quote}", error.wait, reply=reply)
    return replace(reply, fault=describe_rejection(error, host))


def describe_rejection(error: ErrorResponse, host: str) -> str:
    return f"{host} rejected the request ({error.status}).{_quote(error)}"


def _quote(error: ErrorResponse) -> str:
    return f" It said: {shorten(error.words, 300)}" if error.words.strip() else ""


def _is_spent(error: ErrorResponse) -> bool:
    """Codes count first, then a time to wait, and words last."""
    if error.status not in (400, 402, 403, 429):
        return False
    if error.says(_SPENT):
        return True
    return error.wait is None and (error.status == 402 or error.says(_NO_CREDIT))


def _describe_prompt_error(error: ErrorResponse, host: str) -> str:
    if error.status == 413 and "rate_limit_exceeded" in error.codes:
        return f"The prompt is larger than your plan at {host} allows in one minute."
    if error.status == 413 or error.says(_OVERFLOW):
        return (
            "The prompt does not fit in the model's context. "
            "Shorten the problem, or give the model a larger context."
        )
    if error.status < 500 and error.says(_MODERATED):
        return f"The content filter at {host} blocked the prompt."
    return ""


def describe_refusal(words: str) -> str:
    return f"The model refused to answer. {shorten(words, 240) or 'Try other wording.'}"


def describe_cut_off(cap: int, is_context_full: bool) -> str:
    if is_context_full:
        return "The reply was cut off, as the model's context is full. Give it a larger one."
    return (
        f"The reply was cut off at its limit of {cap:,} tokens. "
        "Try again, or allow extra reply tokens in the model settings."
    )


def describe_truncation(counted: int) -> str:
    return (
        f"The server silently dropped part of the prompt and read only {counted:,} tokens. "
        "Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), or shorten the problem."
    )
