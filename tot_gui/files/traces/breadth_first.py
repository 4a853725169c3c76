"""The Tree of Thoughts paper's breadth-first logs, and its naive ones, which have no steps."""

import re
from collections import Counter
from typing import Any

from msgspec import Struct, field

from tot_gui.errors import InputError
from tot_gui.files.traces import game24
from tot_gui.files.traces.builder import Trace, check_count, scale_around
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.files.traces.values import Count, Score, has_keys, is_score, typed_without_nulls
from tot_gui.thoughts.calls import Usage
from tot_gui.thoughts.events import Cursor
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.thoughts.snapshot import Annotations, Snapshot
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Reason, Thought

# The only record of the model is the file's name, as in gpt-4_0.7_propose1….json.
_MODEL = re.compile(r"(.+?)_\d+\.\d+_")
_STRAY = "A candidate extends no kept text. A dotted line joins it to the problem."


class _Step(Struct):
    x: str
    ys: list[str]
    new_ys: list[str] = []
    values: list[Score | None] = []
    select_new_ys: list[str] = []


class _Usage(Struct):
    prompt_tokens: Count = 0
    completion_tokens: Count = 0
    cost: float = 0.0


class _Search(Struct):
    idx: int | str | None = None
    steps: list[_Step] = []
    ys: list[str] = []
    infos: list[Any] = []
    usage_so_far: _Usage = field(default_factory=_Usage)


class BreadthFirstLog(TraceFormat):
    """These and the `naive` logs are scored by their values or votes.

    A right answer wins, or else the first selected. Game of 24 is replayed in exact fractions, and
    can go on.
    """

    title = "Tree of Thoughts breadth-first logs"

    def accepts(self, source: Source) -> bool:
        first: Any = next(iter(_searches(source).values()), None)
        steps = first["steps"] if has_keys(first, "steps") else None
        has_steps = isinstance(steps, list) and (not steps or has_keys(steps[0], "new_ys"))
        return has_steps or has_keys(first, "idx", "ys")

    def read(self, source: Source) -> list[Snapshot]:
        check_count(_searches(source))
        if isinstance(source.json, list):
            searches = source.typed(list[_Search])
        else:
            searches = [typed_without_nulls(each, _Search) for each in _searches(source).values()]
        for search in searches:  # some forks end with a step that proposes nothing
            while len(search.steps) > 1 and not search.steps[-1].new_ys:
                search.steps.pop()
        records = []
        spent = _Usage()
        # These hold for the whole file, as a search that failed may have no high score and no step.
        steps = [step for search in searches for step in search.steps]
        rubric = Rubric(
            scale=scale_around(value for step in steps for value in step.values if value)
        )
        is_game = any(game24.is_game(step.x.strip(), step.new_ys) for step in steps)
        for (key, fields), search in zip(_searches(source).items(), searches, strict=True):
            name = str(key if search.idx is None else search.idx)
            data = {
                k: v for k, v in fields.items() if k not in (*_Search.__struct_fields__, "accs")
            }
            try:
                usage = _usage(spent, search.usage_so_far)
                records.append(_record(source, search, name, usage, rubric, is_game, data or None))
            except InputError as error:
                raise InputError(f"In problem {name}: {error.message}") from error
            spent = search.usage_so_far
        return records


def _searches(source: Source) -> dict[str, Any]:
    """A list of them, one alone, or an object that holds them by name."""
    if isinstance(source.json, list):
        return {str(number): each for number, each in enumerate(source.json, 1)}
    if source.has_keys("steps") or source.has_keys("idx", "ys"):
        return {"1": source.json}
    named = source.json.items() if isinstance(source.json, dict) else ()
    return {name: each for name, each in named if isinstance(each, dict)}  # not the run's time


def _usage(before: _Usage, now: _Usage) -> Usage:
    """The file's figures run on from problem to problem, unless the run was started again."""
    before = before if before.prompt_tokens <= now.prompt_tokens else _Usage()
    tokens = now.prompt_tokens + now.completion_tokens
    return Usage(
        tokens=max(0, tokens - before.prompt_tokens - before.completion_tokens),
        cost=max(0.0, round(now.cost - before.cost, 6)),
    )


def _record(
    source: Source,
    search: _Search,
    name: str,
    usage: Usage,
    rubric: Rubric,
    is_game: bool,
    data: Any,
) -> Snapshot:
    named = _MODEL.match(source.name)
    model = ModelChoice(model=named[1] if named else "")
    if not search.steps:
        trace = _samples(source, search, f"Problem {name}")
        settings = trace.fitted_settings(
            strategy="self-consistency", winner_rule="answer", proposer=model
        )
        return trace.record(settings, Annotations(), usage=usage)

    problem = search.steps[0].x.strip() or f"Problem {name}"
    is_game = is_game and game24.is_puzzle(problem)
    trace = Trace(source, Thought(problem, data=data))
    kept = {"": [trace.root.id]}
    for number, step in enumerate(search.steps, 1):
        try:
            kept = _add_level(trace, step, kept, zero_is_unscored=is_game)
        except InputError as error:
            raise InputError(f"Step {number - 1} is damaged. {error.message}") from error
        if number == len(search.steps) and is_game:
            game24.mark_answers(trace)
        elif number == len(search.steps):
            _mark_answers(trace, search, kept)
        trace.end_step(f"Level {number}")

    keep = max(len(step.select_new_ys) for step in search.steps) or None
    settings = trace.fitted_settings(winner_rule="answer", keep=keep, proposer=model, rubric=rubric)
    if is_game:
        settings, inputs = game24.as_our_task(problem, settings)
        annotations = Annotations(title=f"Puzzle {name}: {problem}")
        return trace.record(settings, annotations, usage=usage, inputs=inputs)
    annotations = Annotations(title=f"Problem {name}: {shorten(problem, 60)}")
    first = next((ids[0] for ids in kept.values()), None)
    return trace.record(settings, annotations, Cursor(chosen=first), usage)


def _add_level(
    trace: Trace, step: _Step, parents: dict[str, list[str]], zero_is_unscored: bool
) -> dict[str, list[str]]:
    """Returns the ids of the kept candidates, by their whole text, best first."""
    if len(step.values) != len(step.new_ys):
        raise InputError(f"It has {len(step.new_ys)} candidates and {len(step.values)} values.")
    if unknown := set(step.select_new_ys) - set(step.new_ys):
        raise InputError(f"It keeps “{shorten(min(unknown), 60)}”, which is no candidate.")
    for ids in parents.values():
        for parent in ids:
            trace.update(trace[parent], samples=1)  # even if a twin got the children

    kept: dict[str, list[str]] = {text: [] for text in step.select_new_ys}
    longest_first = sorted(parents, key=len, reverse=True)
    for whole, value, cut in zip(step.new_ys, step.values, _cuts(step), strict=True):
        start = next((each for each in longest_first if whole.startswith(each)), None)
        if start is None:  # some forks put in a stand-in when the model proposes nothing
            trace.assumptions.append(_STRAY)
        text = whole[len(start or "") :].strip()
        id_ = trace.add(
            Thought(
                text,
                parents=(trace.root.id if start is None else parents[start][0],),
                inferred=start is None,
                gloss="" if text else "a blank line",
                overall=None if zero_is_unscored and not value else value,
                cut=cut,
            )
        ).id
        if cut is None:
            kept[whole].append(id_)
    return kept


def _cuts(step: _Step) -> list[Reason | None]:
    slots = Counter(step.select_new_ys)
    values = [value or 0.0 for value in step.values]
    survives = []
    for text in step.new_ys:
        survives.append(slots[text] > 0)
        slots[text] -= 1
    cut_off = min((v for v, is_kept in zip(values, survives, strict=True) if is_kept), default=0.0)
    first = {text: place for place, text in reversed(list(enumerate(step.new_ys)))}

    def reason(place: int) -> Reason:
        if first[step.new_ys[place]] != place:
            return "duplicate"
        if values[place] == cut_off:
            return "tie"
        return "beam" if values[place] < cut_off else "not_picked"  # selection was by sampling

    return [None if is_kept else reason(place) for place, is_kept in enumerate(survives)]


def _mark_answers(trace: Trace, search: _Search, kept: dict[str, list[str]]) -> None:
    results = dict(zip(search.ys, search.infos, strict=False))
    for whole, ids in kept.items():
        info = results.get(whole)
        for id_ in ids:
            data = info if isinstance(info, dict) and info else None
            thought = trace[id_]
            trace.update(thought, answer=thought.text, verified=bool(_is_right(info)), data=data)
    if results and all(_is_right(info) is False for info in results.values()):
        trace.assumptions.append("The file marks every answer as wrong, the winner too.")


def _samples(source: Source, search: _Search, problem: str) -> Trace:
    """A naive log holds whole answers and their marks, but not the problem itself."""
    infos = [each if isinstance(each, dict) else {} for each in search.infos]
    infos += [{}] * (len(search.ys) - len(infos))
    knows_truth = bool(infos) and all(_is_right(info) is not None for info in infos)
    trace = Trace(source, Thought(problem, truth="on_track" if knows_truth else None))
    for text, info in zip(search.ys, infos, strict=False):
        rating = info.get("r") if "rs" in info else None
        trace.add(
            Thought(
                text.strip(),
                parents=(trace.root.id,),
                operation="answer",
                overall=float(rating) if is_score(rating) else None,
                answer=text.strip(),
                verified=bool(_is_right(info)),
                final=True,
                data=info or None,
            )
        )
    trace.end_step("Sample answers")
    return trace


def _is_right(info: Any) -> bool | None:
    """None where the mark is no verdict, such as the ratings of a passage."""
    if not isinstance(info, dict) or "rs" in info:
        return None
    mark = info.get("r_game", info.get("r"))
    return bool(mark) if mark in (0, 1) else None
