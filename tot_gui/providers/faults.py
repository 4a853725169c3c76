"""What each way of failing is called, and whether to try again."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from tot_gui.errors import ProviderError
from tot_gui.thoughts.calls import Reply
from tot_gui.thoughts.text import shorten

_NO_CREDIT = re.compile(
    r"insufficient_quota|spend(ing)?[ _]limit|credit balance|billing|usage limits?", re.I
)
_OVERFLOW = re.compile(
    r"context[ _](size|length|window)|prompt is too long|too many tokens|request_too_large", re.I
)


class RetryError(Exception):
    """This attempt failed in a way that the next may not."""

    def __init__(
        self, reply: Reply, wait: float | None = None, if_lasting: ProviderError | None = None
    ) -> None:
        super().__init__(reply.fault)
        self.reply = reply
        self.wait = wait  # in seconds, when the server named a time
        self.if_lasting = if_lasting  # ends the step when attempts run out; else one call fails


class AdaptedError(RetryError):
    """A quirk was learnt from this attempt, so the next is a different request."""


def failure(status: int, said: str, headers: Mapping[str, str], host: str, model: str) -> Reply:
    """The failed reply for an HTTP error. Raises when it calls for a retry or ends the step."""
    quote = f" It said: {shorten(said, 240)}" if said.strip() else ""
    if status == 401:
        # Servers quote part of a wrong key, so their words are left out.
        raise ProviderError(f"{host} did not accept the key.", "Check it in the model settings.")
    if status == 402 or (status in (400, 403, 429) and _NO_CREDIT.search(said)):
        raise ProviderError(
            f"The quota or credit at {host} is spent.",
            "Add credit or choose another model, then go on.",
        )
    if status == 413 or (status != 429 and _OVERFLOW.search(said)):
        return Reply(
            fault="The prompt does not fit in the model's context. "
            f"Shorten the problem, or give the model a larger context.{quote}"
        )
    if status == 403:
        raise ProviderError(f"{host} does not allow this key to use the model.{quote}")
    if status in (404, 405):
        missing = f"no model “{model}”, or no API" if model else "no API"
        raise ProviderError(
            f"{host} has {missing} at this address.",
            "Check the model settings; most servers' addresses end in /v1.",
        )
    if 300 <= status < 400:
        raise ProviderError(
            f"{host} redirects to another address, which is never followed.",
            "Enter the final address in the model settings.",
        )
    if status in (429, 503, 529):
        state = "is limiting the rate of requests" if status == 429 else "is loading or overloaded"
        hint = "Wait a little, or lower the limits in the model settings."
        reply = Reply(fault=f"{host} {state} ({status}).{quote}")
        raise RetryError(reply, retry_after(headers), ProviderError(f"{host} {state}.", hint))
    if status in (408, 409) or status >= 500:
        raise RetryError(Reply(fault=f"{host} failed ({status}).{quote}"), retry_after(headers))
    return Reply(fault=f"{host} rejected the request ({status}).{quote}")


def unreachable(host: str) -> RetryError:
    message = f"Nothing answers at {host}."
    hint = "Start the server, or check its address in the model settings."
    return RetryError(Reply(fault=message), if_lasting=ProviderError(message, hint))


def refusal(words: str) -> str:
    return f"The model refused to answer. {shorten(words, 240) or 'Try other wording.'}"


def cut_off(cap: int) -> str:
    return (
        f"The reply was cut off at its limit of {cap:,} tokens. "
        "Try again, or allow extra reply tokens in the model settings."
    )


def truncated(counted: int) -> str:
    return (
        f"The server silently dropped part of the prompt and read only {counted:,} tokens. "
        "Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), or shorten the problem."
    )


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    text = headers.get("retry-after", "")
    try:
        seconds = float(text)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(text).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
