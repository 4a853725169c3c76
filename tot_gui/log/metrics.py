"""Figures over any set of sessions, as a whole and in the order they were made."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple, TypeVar, get_args

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.log.queries import Filter
from tot_gui.log.store import Log
from tot_gui.log.summaries import state_of
from tot_gui.log.text_index import folded
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.snapshot import DiagnosisKind

Item = TypeVar("Item")

_MOST_PERIODS = 24
# Diversity needs each session's text, so it is measured on an even sample.
_MOST_SESSIONS_READ, _MOST_THOUGHTS_READ, _MOST_PAIRS, _MOST_LETTERS = 120, 20_000, 100, 400


class _Row(NamedTuple):
    id: int
    created_at: float
    status: str
    task: str
    program: str | None
    diagnosis: str | None
    outcome: str
    thoughts: int
    depth: int
    dead_ends: int
    steps: int
    seconds: float | None
    calls: int
    tokens: int
    failed: int
    cost: float


class Period(NamedTuple):
    """Sessions that were made one after another."""

    start: float
    sessions: int
    figures: dict[str, float | None]  # None where there is nothing to measure


class Metrics(NamedTuple):
    whole: Period
    periods: list[Period]  # oldest first
    results: Counter[str]  # sessions by `queries.RESULT`
    outcomes_recorded: int


class Part(NamedTuple):
    """A run, or the sessions that are in none. Means over several would describe none of them."""

    title: str
    where: Filter
    newest: int
    sessions: int
    solved: int | None  # None where no right answer is known
    judged: int  # the sessions whose right answer is known
    thoughts: int
    tokens: int
    cost: float
    models: tuple[str, ...]


def parts_of(log: Log, where: Filter) -> list[Part]:
    """Of the sessions that pass the filter, the one with the newest session first."""
    parts = [
        Part(
            run.title,
            replace(where, batch=run.id),
            run.newest,
            run.sessions,
            *_count_results(run.results),
            run.thoughts,
            run.tokens,
            run.cost,
            run.models,
        )
        for run in log.runs(where)
    ]
    loose = replace(where, in_run=False)
    fields = ("id", "diagnosis", "model", "thoughts", "tokens", "cost")
    if not where.in_run and (rows := log.select(fields, loose)):
        ids, diagnoses, models, *sums = zip(*rows, strict=True)
        thoughts, tokens, cost = map(sum, sums)
        figures = (ids[0], len(ids), *_count_results(Counter(diagnoses)), thoughts, tokens, cost)
        parts.append(Part("Sessions in no run", loose, *figures, tuple(dict.fromkeys(models))))
    return sorted(parts, key=lambda part: -part.newest)


def _count_results(results: Mapping[str, int]) -> tuple[int | None, int]:
    """The sessions that are solved, and those whose right answer is known."""
    judged = sum(results.get(kind, 0) for kind in get_args(DiagnosisKind))
    return results.get("solved", 0) if judged else None, judged


def measure(log: Log, where: Filter, control: Control) -> Metrics | None:
    """None when no session passes the filter."""
    rows = [_Row(*each) for each in reversed(log.select(_Row._fields, where))]
    if not rows:
        return None
    distances: dict[int, float] = {}
    readable = [row for row in rows if 1 < row.thoughts <= _MOST_THOUGHTS_READ]
    for row in _evenly(readable, _MOST_SESSIONS_READ):
        control.check()
        with suppress(InputError):  # deleted meanwhile
            if (distance := diversity(log.load(row.id).graph)) is not None:
                distances[row.id] = distance
    count = min(_MOST_PERIODS, len(rows))
    edges = [len(rows) * part // count for part in range(count + 1)]
    return Metrics(
        _period(rows, distances),
        [_period(rows[start:end], distances) for start, end in pairwise(edges)],
        Counter(row.diagnosis or state_of(row.status, row.program, row.task) for row in rows),
        sum(bool(row.outcome) for row in rows),
    )


def diversity(graph: ThoughtGraph) -> float | None:
    """The mean distance between siblings: the share of letter triples that two do not share."""
    pairs = [
        (siblings[later - back], siblings[later])
        for siblings in map(graph.children, graph)
        for later in range(len(siblings))
        for back in range(1, min(later, 8) + 1)
    ]
    triples = (
        (_triples(one.text), _triples(other.text)) for one, other in _evenly(pairs, _MOST_PAIRS)
    )
    return _average(fmean, (1 - len(one & other) / len(one | other) for one, other in triples))


def _triples(text: str) -> set[str]:
    padded = f"  {folded(text[:_MOST_LETTERS])} "
    return {padded[at : at + 3] for at in range(len(padded) - 2)}


def _period(rows: Sequence[_Row], distances: dict[int, float]) -> Period:
    steps = sum(row.steps for row in rows)
    figures = {
        name: _average(fmean, (getattr(row, name) for row in rows))
        for name in ("thoughts", "depth", "calls", "tokens", "failed", "cost")
    } | {
        "backtracks": sum(row.dead_ends for row in rows) / steps if steps else None,
        "worked": _average(fmean, (row.outcome == "worked" for row in rows if row.outcome)),
        "seconds": _average(median, (row.seconds for row in rows)),
        "diversity": _average(fmean, (distances.get(row.id) for row in rows)),
    }
    return Period(rows[0].created_at, len(rows), figures)


def _average(kind: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return kind(known) if known else None


def _evenly(items: Sequence[Item], most: int) -> Sequence[Item]:
    if len(items) <= most:
        return items
    return [items[len(items) * part // most] for part in range(most)]
