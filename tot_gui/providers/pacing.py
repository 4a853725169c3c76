"""How fast one server is asked, across all of this program's sessions."""

import threading
import time
from collections import deque
from functools import cache

_MINUTE = 60.0


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._starts: deque[float] = deque()
        self._held_until = 0.0

    def hold(self, seconds: float) -> None:
        """The server asked for a pause, which holds for every request to it."""
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    def take_turn(self, per_minute: int) -> float:
        """0 when a request may start, which counts it. Else the seconds until it may."""
        with self._lock:
            now = time.monotonic()
            while self._starts and self._starts[0] <= now - _MINUTE:
                self._starts.popleft()
            if now < self._held_until:
                return self._held_until - now
            if per_minute and len(self._starts) >= per_minute:
                return self._starts[-per_minute] + _MINUTE - now
            self._starts.append(now)
            return 0.0


@cache
def pace_of(address: str) -> Pace:
    return Pace()
