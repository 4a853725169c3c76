"""Turns what an importer finds into events, so that a trace replays like any session."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any

from msgspec.structs import replace

from tot_gui.files.traces.source import Source
from tot_gui.thoughts.calls import Usage
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.events import Cursor, Event
from tot_gui.thoughts.history import History
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Rubric, Scale
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.snapshot import Annotations, Snapshot
from tot_gui.thoughts.thought import ROOT, Thought

MAX_SEARCHES = 100_000  # searches in an imported file


class Trace(Draft):
    """A draft that keeps its events. Thoughts get no group, so the file's cuts always hold."""

    def __init__(self, source: Source, root: Thought, at: float = 0) -> None:
        super().__init__()
        self.source = source
        self.assumptions: list[str] = []
        self._at = at or time.time()  # of every event, as no format says how long its steps took
        self._events: list[Event] = []
        self._scores: set[float] = set()
        self.add(root)
        self.end_step("Start", "start")

    def end_step(self, summary: str, kind: str = "step") -> None:
        """Everything since the last step becomes one event of the timeline."""
        versions = (*self.added(), *(now for _, now in self.changed()))
        self._scores.update(each.overall for each in versions if each.overall is not None)
        self._events.append(replace(self.event(kind, summary, self.seq - 1 or None), at=self._at))
        self.begin(self.seq + 1)

    def rewritten(self, change: Callable[[Thought], Thought]) -> "Trace":
        """A copy with every version of every thought changed, for what shows only at the end."""
        copy = Trace(self.source, change(self.root), self._at)
        copy.assumptions = self.assumptions
        for event in self._events[1:]:
            copy.apply(event)
            touched = [*(each.id for each in event.added), *event.changed_ids()]
            copy.put_all([change(copy[each]) for each in touched])
            copy.end_step(event.summary, event.kind)
        return copy

    def fitted_settings(self, *, lower_is_better: bool = False, **fields: Any) -> Settings:
        """For a task that we do not have, on a scale that just holds every score there was."""
        rubric = Rubric(scale=scale_around(self._scores, lower_is_better))
        depth = max(thought.level for thought in self) or 1
        return Settings(task="imported", depth=depth, rubric=rubric).changed(**fields)

    def record(
        self,
        settings: Settings,
        annotations: Annotations,
        cursor: Cursor | None = None,
        usage: Usage | None = None,
        inputs: Mapping[str, bytes] | None = None,
    ) -> Snapshot:
        if (told := self.source.choices.lower_is_better) is not None:
            scale = replace(settings.rubric.scale, lower_is_better=told)
            settings = settings.changed(rubric=replace(settings.rubric, scale=scale))
        events = self._events
        events[0] = replace(events[0], settings=settings)
        events[-1] = replace(events[-1], cursor=cursor)
        assumptions = tuple(dict.fromkeys([*self.source.assumptions, *self.assumptions]))
        return Snapshot(
            History(events),
            replace(annotations, origin=self.source.name, assumptions=assumptions),
            usage=usage or Usage(),
            inputs=inputs or {},
        )

    def make_id(self, number: int) -> str:
        return f"n{len(self)}" if len(self) else ROOT


def continuing(ours: Problem, settings: Settings) -> tuple[Settings, dict[str, bytes]]:
    """The settings and inputs for a search of a task that we have: they take in its prompts."""
    digests = {name: each.digest for name, each in ours.inputs.items()}
    contents = {each.digest: each.content for each in ours.inputs.values()}
    return settings.changed(inputs=digests), contents


def check_count(searches: Sized) -> None:
    check_limit("The number of searches", len(searches), MAX_SEARCHES)


def scale_around(scores: Iterable[float], lower_is_better: bool = False) -> Scale:
    ends = [0.0, *scores]
    low, high = float(math.floor(min(ends))), float(math.ceil(max(ends)))
    return Scale(low, high, lower_is_better) if high > low else Scale(0.0, 10.0, lower_is_better)
