"""A person carries each prompt to any chat, and its reply back."""

import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from tot_gui.errors import StoppedError
from tot_gui.providers.thinking import split_thinking
from tot_gui.text_files import decode
from tot_gui.thoughts.calls import Reply, Request
from tot_gui.thoughts.provider import Provider
from tot_gui.thoughts.text import storable

_END = "."


async def ask_in_terminal(request: Request) -> str:
    print(
        f"\n──── Call {request.number} ({request.purpose}): give this prompt to any chat ────\n"
        f"{request.prompt}\n"
        f"──── Paste the reply, then a line with only “{_END}” ────",
        file=sys.stderr,
        flush=True,
    )
    with _interruptible():
        # As bytes, since Windows would read a pipe in the system's old code page.
        lines = list(takewhile(lambda line: line.strip() != _END.encode(), sys.stdin.buffer))
    text = decode(b"".join(lines), strict=False).text.replace("\r\n", "\n")
    if not text.strip():
        raise StoppedError("No reply was pasted.", "The replies so far are saved.")
    return text


class Manual(Provider):
    title, icon = "Copy and paste", "content-paste"
    description = "You carry each prompt to any chat and paste its reply. It needs no key."
    is_manual = is_free = True
    is_remote = has_logprobs = False
    parameter_names = ()
    # The window puts its dialog here. Either raises `StoppedError` when the person gives up.
    ask_user: Callable[[Request], Awaitable[str]] = ask_in_terminal

    async def complete(self, request: Request) -> Reply:
        text, thinking = split_thinking(storable(await Manual.ask_user(request)))
        return Reply(text, thinking=thinking)


@contextmanager
def _interruptible() -> Iterator[None]:
    """asyncio turns Ctrl+C into a cancellation, which a blocking read would never notice."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise StoppedError from None
    finally:
        signal.signal(signal.SIGINT, before)
