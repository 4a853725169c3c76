"""A session's calls and what they cost. Each is in the log before anyone sees its reply."""

from collections.abc import Sequence

from tot_gui.log.store import Log
from tot_gui.thoughts.calls import Call
from tot_gui.thoughts.record import SessionRecord


class Ledger:
    def __init__(self, log: Log, record: SessionRecord) -> None:
        self.log = log
        self.session_id = record.id
        self.calls = list(record.calls)
        self.usage = record.usage
        self._last_id = max((call.id for call in self.calls), default=0)

    def reserve_ids(self, count: int) -> range:
        """Ids are given out in slot order, before any call is made."""
        self._last_id += count
        return range(self._last_id - count + 1, self._last_id + 1)

    def enter(self, calls: Sequence[Call]) -> None:
        self.log.add_calls(self.session_id, calls)
        self.calls += calls
        self.usage = self.usage.plus(calls)
