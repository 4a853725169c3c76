"""A session's events and its head. Undo moves the head and deletes nothing."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from threading import Lock

from tot_gui.thoughts.draft import Draft, Reversal, reversal_of
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.graph import ThoughtGraph

_REMEMBERED_GRAPHS = 3


class _RecentGraphs:
    """The last few folds and the way back from each event, shared by a session's histories."""

    def __init__(self) -> None:
        self.reversals: dict[int, Reversal] = {}
        self._graphs: dict[int, ThoughtGraph] = {}
        self._lock = Lock()

    def nearest(self, seq: int, newest: int) -> tuple[int, ThoughtGraph]:
        """Among the graphs up to `newest`. Number 0 is the empty one before the first event."""
        with self._lock:
            known = [entry for entry in self._graphs.items() if entry[0] <= newest]
        return min(known or [(0, ThoughtGraph())], key=lambda entry: abs(entry[0] - seq))

    def remember(self, seq: int, graph: ThoughtGraph) -> ThoughtGraph:
        with self._lock:
            self._graphs.pop(seq, None)
            self._graphs[seq] = graph
            if len(self._graphs) > _REMEMBERED_GRAPHS:
                del self._graphs[next(iter(self._graphs))]
        return graph


class History:
    """Immutable. `events` are all there ever were, undone ones too, numbered from 1."""

    def __init__(
        self,
        events: Sequence[Event],
        head: int | None = None,
        recent: _RecentGraphs | None = None,
        line: list[Event] | None = None,
    ) -> None:
        self.events = tuple(events)
        self.head = len(self.events) if head is None else head
        self._recent = recent or _RecentGraphs()
        self._line = line

    def __getitem__(self, seq: int) -> Event:
        return self.events[seq - 1]

    @property
    def next_seq(self) -> int:
        return len(self.events) + 1

    @cached_property
    def graph(self) -> ThoughtGraph:
        return self.graph_at(self.head)

    @property
    def line(self) -> list[Event]:
        """The timeline: from the start, through the head, to the last event that Redo reaches."""
        if self._line is None:
            self._line = self._walk_back(len(self.events))
        return self._line

    @property
    def undone(self) -> list[int]:
        """The events that do not lead to the head."""
        done = self.line_to(self.head)
        if len(done) == self.head:
            return list(range(self.head + 1, self.next_seq))
        return sorted(set(range(1, self.next_seq)).difference([event.seq for event in done]))

    @property
    def undoable(self) -> Event | None:
        return self[self.head] if self[self.head].previous else None

    @property
    def redoable(self) -> Event | None:
        if self.head == len(self.events):
            return None
        return next((event for event in self.line if event.previous == self.head), None)

    def is_on_line(self, seq: int) -> bool:
        place = self._place(seq)
        return place < len(self.line) and self.line[place].seq == seq

    def line_to(self, seq: int) -> list[Event]:
        return self.line[: self._place(seq) + 1] if self.is_on_line(seq) else self._walk_back(seq)

    def _place(self, seq: int) -> int:
        return bisect_left(self.line, seq, key=lambda event: event.seq)

    def _walk_back(self, seq: int) -> list[Event]:
        line = [self[seq]]
        while previous := line[-1].previous:
            line.append(self[previous])
        return line[::-1]

    def graph_at(self, seq: int) -> ThoughtGraph:
        """The graph just after an event, reached from the nearest graph still at hand."""
        start, graph = self._recent.nearest(seq, len(self.events))
        if start == seq:
            return self._recent.remember(seq, graph)
        draft, reversals = Draft(graph), self._recent.reversals
        goal, ahead = seq, []
        while start != goal:
            if start > goal:
                draft.revert(reversals[start])
                start = self[start].previous or 0
            else:
                ahead.append(self[goal])
                goal = self[goal].previous or 0
        for event in reversed(ahead):
            reversals[event.seq] = reversal_of(event, draft)
            draft.apply(event)
        return self._recent.remember(seq, draft.finish())

    def appended(self, event: Event, graph: ThoughtGraph) -> "History":
        before = self.graph_at(event.previous) if event.previous else ThoughtGraph()
        self._recent.reversals[event.seq] = reversal_of(event, before)
        self._recent.remember(event.seq, graph)
        line = [*self.line_to(event.previous), event] if event.previous else [event]
        return History((*self.events, event), event.seq, self._recent, line)

    def moved_to(self, seq: int) -> "History":
        return History(self.events, seq, self._recent, self._line)
