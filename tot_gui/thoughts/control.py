"""How long work reports its progress and learns that it should stop."""

import threading
from collections.abc import Callable

from msgspec import Struct

from tot_gui.errors import StoppedError
from tot_gui.thoughts.calls import Usage


class Progress(Struct, frozen=True):
    message: str  # whole, such as "7 of 15 calls"
    done: int = 0
    total: int = 0  # 0 when unknown
    expanding: tuple[str, ...] = ()  # thoughts whose children are on their way
    usage: Usage | None = None


class Control:
    """`stop` may be called from any thread; `on_progress` is called on the working one."""

    def __init__(self, on_progress: Callable[[Progress], None] | None = None) -> None:
        self._on_progress = on_progress
        self._stopped = threading.Event()

    @property
    def stopped(self) -> bool:
        return self._stopped.is_set()

    def stop(self) -> None:
        self._stopped.set()

    def silenced(self) -> "Control":
        """For a part of the work: it stops with the whole, and its own progress goes unheard."""
        part = Control()
        part._stopped = self._stopped
        return part

    def check(self) -> None:
        if self.stopped:
            raise StoppedError

    def report(self, progress: Progress) -> None:
        self.check()
        if self._on_progress:
            self._on_progress(progress)
