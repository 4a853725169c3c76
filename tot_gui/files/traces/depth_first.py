"""The Tree of Thoughts paper's depth-first logs: for each crossword, its visits in order."""

import re
from typing import Any

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import Trace, check_count
from tot_gui.files.traces.entries import Fields, as_count, joined_data
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.files.traces.values import Count, has_keys, typed_without_nulls
from tot_gui.thoughts.events import Cursor
from tot_gui.thoughts.snapshot import Annotations, Snapshot
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought, Truth

_SIDE = 5
_SLOT = re.compile(rf"[hv][1-{_SIDE}](?=\. )")
_CHOSEN = "chosen step"


class _Visit(Struct):
    actions: list[str]
    count: dict[str, Count] = {}
    info: dict[str, Any] = {}

    @property
    def impossible(self) -> int:
        return self.count.get("impossible", 0)


class DepthFirstLog(TraceFormat):
    """It has no scores. The winner is the summary's chosen step, or else the deepest state kept."""

    title = "Tree of Thoughts depth-first logs"

    def accepts(self, source: Source) -> bool:
        searches = source.json if isinstance(source.json, list) else []
        first = next(filter(None, searches), None)
        return has_keys(first[0] if isinstance(first, list) else first, "actions")

    def read(self, source: Source) -> list[Snapshot]:
        is_single = source.first_has_keys("actions")
        rows = [source.typed(list[Fields])] if is_single else source.typed(list[list[Fields]])
        check_count(rows)
        # Some forks end each search with a summary.
        summaries = [each.pop() if each and "actions" not in each[-1] else {} for each in rows]
        searches = typed_without_nulls(rows, list[list[_Visit]])
        prunes = _prunes(source, searches)
        return [
            _record(source, f"Crossword {number}", *search, prunes)
            for number, search in enumerate(zip(searches, rows, summaries, strict=True), 1)
        ]


def _prunes(source: Source, searches: list[list[_Visit]]) -> bool:
    """A run that went on below a state rated impossible did not prune, whatever its name."""
    if "no_prune" in source.name.lower():
        return False
    for visits in searches:
        impossible: dict[tuple[str, ...], int] = {}
        for visit in visits:
            if impossible.get(tuple(visit.actions[:-1])):
                return False
            impossible[tuple(visit.actions)] = visit.impossible
    if "prune" not in source.name.lower():
        source.assumptions.append(
            "A state rated impossible is shown as pruned, as the search never went on from one."
        )
    return True


def _record(
    source: Source,
    name: str,
    visits: list[_Visit],
    rows: list[Fields],
    summary: Fields,
    prunes: bool,
) -> Snapshot:
    knows_truth = bool(visits) and all(_truth(visit) for visit in visits)
    root = Thought(name, truth="on_track" if knows_truth else None, data=summary or None)
    trace = Trace(source, root)
    ids: dict[tuple[str, ...], str] = {(): trace.root.id}
    made: dict[int, str] = {}  # by the place of the visit
    for place, (visit, row) in enumerate(zip(visits, rows, strict=True)):
        path = tuple(visit.actions)
        if not path:  # the empty board
            continue
        if path[:-1] not in ids:
            raise InputError(
                f"Visit {place + 1} of {name.lower()} has no parent: "
                f"no earlier visit made the moves “{', '.join(path[:-1])}”."
            )
        impossible = visit.impossible if prunes else 0
        others = {key: each for key, each in row.items() if key not in _Visit.__struct_fields__}
        ids[path] = made[place] = trace.add(
            Thought(
                path[-1],
                parents=(ids[path[:-1]],),
                gloss=" · ".join(f"{n} {rating}" for rating, n in visit.count.items() if n),
                cut="invalid" if impossible else None,
                remark=f"{impossible} rated impossible" if impossible else "",
                data=joined_data(visit.info or None, others),
                truth=_truth(visit),
            )
        ).id
        trace.end_step(f"Try {shorten(path[-1], 32)}")
    step = as_count(summary.get(_CHOSEN))
    chosen = _conclude(trace, None if step is None else made.get(step))
    settings = trace.fitted_settings(strategy="dfs", winner_rule="answer")
    return trace.record(settings, Annotations(), Cursor(chosen=chosen))


def _conclude(trace: Trace, named: str | None) -> str | None:
    """The state that the run names, or else the deepest that it kept, and the first of equals."""
    kept = max((each for each in trace if not each.cut), key=lambda each: each.level)
    chosen = trace[named] if named else kept
    deepest = max(trace, key=lambda each: each.level)
    if not named and deepest.cut:
        trace.assumptions.append(
            "The deepest state is pruned, so the deepest that was kept wins."
            " The paper's figures count the pruned one."
        )
    if not chosen.parents:
        return None
    moves = ", ".join(each.text for each in trace.path(chosen)[1:])
    trace.update(chosen, answer=moves, cut=None)
    trace.end_step("Take the run's choice" if named else "Take the deepest state", "choose")
    return chosen.id


def _truth(visit: _Visit) -> Truth | None:
    """A board is on track while the share of right letters equals the share that is filled."""
    share, slots = visit.info.get("r_letter"), [_SLOT.match(each) for each in visit.actions]
    if not isinstance(share, int | float) or not 0 <= share <= 1 or not all(slots):
        return None
    filled = {slot[0] for slot in slots if slot}
    rows = sum(slot.startswith("h") for slot in filled)
    columns = len(filled) - rows
    if round(share * _SIDE**2) < _SIDE * len(filled) - rows * columns:
        return "wrong"
    return "right" if share == 1 else "on_track"
