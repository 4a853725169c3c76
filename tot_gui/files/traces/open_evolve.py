"""OpenEvolve's checkpoint: a folder with `metadata.json`, and a file for each program."""

import re
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median
from typing import Any

import networkx
from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.files.traces.entries import Fields, below_problem, drop_missing_links
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.metrics import make_criteria
from tot_gui.files.traces.source import Source, read_json
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import as_score, is_score, typed_without_nulls
from tot_gui.thoughts.calls import Call, Reply, make_request
from tot_gui.thoughts.messages import Message
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.thoughts.text import counted, shorten, storable

_BEST = "best_program_info.json"
_FITNESS = "combined_score"
# All that its evaluator reports of a program that it could not run.
_CRASH_METRICS = {"error", "timeout", "stage1_passed"}
_PLACES = ("checkpoint_*", "checkpoints/checkpoint_*", "openevolve_output/checkpoints/checkpoint_*")


class _Program(Struct):
    id: str
    code: str
    language: str = "python"
    changes_description: str = ""
    parent_id: str | None = None
    timestamp: float = 0.0
    iteration_found: int = 0
    metrics: dict[str, Any] = {}


class OpenEvolve(TraceFormat):
    """The checkpoint that was written last. Logged prompts become calls.

    The score is `combined_score`, or else the mean of the metrics. The winner is the program in
    `best/`, or else `best_program_id`. A program whose parent was evicted hangs from the problem.
    As a criterion, a metric is scaled from 0 for the run's worst to 10 for its best.
    """

    title = "an OpenEvolve run or checkpoint"
    reads_folders = True
    has_metrics = True

    def accepts(self, source: Source) -> bool:
        return bool(_checkpoints(source.path))

    def read(self, source: Source) -> list[Search]:
        checkpoints = _checkpoints(source.path)
        folder, told = _find_latest(checkpoints), []
        if len(checkpoints) > 1:
            told.append(f"Of {len(checkpoints)} checkpoints, {folder.name} was read.")
        metadata = _read_object(folder / "metadata.json")
        found = [_program(path) for path in sorted((folder / "programs").glob("[!.]*.json"))]
        if not found:
            raise InputError(f"{folder.name} has no programs.")
        found.sort(key=lambda each: (each[0].timestamp, each[0].iteration_found))
        programs = found[_count_stale([each for each, _ in found], metadata) :]
        if stale := len(found) - len(programs):
            told.append(f"Left out, as an earlier run made them: {counted(stale, 'program')}.")

        winner = metadata.get("best_program_id")
        is_whole_run = source.path in folder.parents
        if final := _read_final_best(folder) if is_whole_run else None:
            winner, reached = final[0].id, as_score(metadata.get("last_iteration")) or 0
            is_new = all(each.id != winner for each, _ in programs)
            if is_new and final[0].iteration_found < reached:  # or the checkpoint would have it
                programs, metadata, folder = [final], {}, folder.resolve().parents[1] / "best"
                told = ["The last run wrote no checkpoint, so only its best program is shown."]
            elif is_new:
                programs.append(final)
                told.append(f"The best program was found after {folder.name}, and is from best/.")
        features = metadata.get("feature_stats")  # by the name of each feature dimension
        features = features if isinstance(features, dict) else {}
        entries = [_entry(program, fields, winner, features) for program, fields in programs]
        if source.choices.criteria:
            winner = None
            told += make_criteria(entries, source.choices.criteria)
        elif all(each["id"] != winner for each in entries):
            winner = None
            told.append(
                "The run's best program is not named or not there, so the best score wins."
                if any(each["score"] is not None for each in entries)
                else "No program has a score, so nothing wins."
            )
        scored = [each for each in entries if each["score"] is not None]
        if means := sum(_FITNESS not in each["data"].get("metrics", {}) for each in scored):
            told.append(
                f"With no {_FITNESS}, the score of {counted(means, 'program')} is the mean of its"
                " metrics other than feature dimensions, as in OpenEvolve."
            )
        told += drop_missing_links(entries)
        title = _title(folder)
        thoughts = below_problem(entries, _task(fields for _, fields in programs) or title)
        thoughts[0]["data"] = metadata
        about_it = {"title": title, "winner": winner, "winner_rule": "any", "assumptions": told}
        return [record_of({"thoughts": thoughts, **about_it}, source, _list_calls(programs))]


def _checkpoints(path: Path) -> list[Path]:
    """By number. Its `metadata.json` stands for a checkpoint, as file dialogs open no folder."""
    if path.name in ("metadata.json", "programs"):
        found = [path.parent]
    else:
        found = [path, *(each for place in _PLACES for each in path.glob(place))]
    return sorted(
        (each for each in found if _is_checkpoint(each)),
        key=lambda each: [int(digits) for digits in re.findall(r"\d{1,9}", each.name)],
    )


def _is_checkpoint(folder: Path) -> bool:
    is_named = folder.name.startswith("checkpoint") or (folder / "metadata.json").is_file()
    return is_named and (folder / "programs").is_dir()


def _find_latest(checkpoints: list[Path]) -> Path:
    """A second run in one folder counts from 0 again, so the highest number may be the first's."""
    times = [_read_time(each / _BEST, "saved_at") for each in checkpoints]
    if not all(times):
        times = [_read_time_of_best(each) for each in checkpoints]
    return checkpoints[max(range(len(times)), key=lambda at: (times[at], at)) if all(times) else -1]


def _read_time_of_best(checkpoint: Path) -> float:
    with suppress(InputError):  # only the checkpoint that is imported must be whole
        best = _read_object(checkpoint / "metadata.json").get("best_program_id")
        return _read_time(checkpoint / "programs" / Path(f"{best}.json").name, "timestamp")
    return 0.0


def _read_time(path: Path, field: str) -> float:
    with suppress(InputError):
        return as_score(_read_object(path).get(field)) or 0.0
    return 0.0


def _read_object(path: Path) -> Fields:
    fields = read_json(path) if path.exists() else {}
    if not isinstance(fields, dict):
        raise InputError(f"Its {path.name} is not an object.")
    return fields


def _count_stale(programs: list[_Program], metadata: Fields) -> int:
    """How many of the oldest are an earlier run's. A checkpoint is written over, never emptied."""
    islands = metadata.get("islands")
    lists = [metadata.get("archive"), *(islands if isinstance(islands, list) else ())]
    listed = [str(id_) for each in lists if isinstance(each, list) for id_ in each]
    family = networkx.Graph((each.id, each.parent_id or each.id) for each in programs)
    networkx.add_path(family, [best := str(metadata.get("best_program_id")), *listed])
    family.add_node(best)
    related = networkx.node_connected_component(family, best)
    start = next((at for at, each in enumerate(programs) if each.id in related), 0)
    if not start or programs[start - 1].timestamp == programs[start].timestamp:
        return 0
    # Those before it may also be this run's first, whose children were evicted.
    has_own_seed = not programs[start].parent_id
    counts_again = max(each.iteration_found for each in programs[:start]) > median(
        each.iteration_found for each in programs[start:]
    )
    return start if has_own_seed or counts_again else 0


def _read_final_best(checkpoint: Path) -> tuple[_Program, Fields] | None:
    """The program in `best/`, unless it is older than the checkpoint and so an earlier run's."""
    folder = checkpoint.resolve().parent.parent / "best"
    about = _read_object(folder / _BEST)
    written = _read_time(checkpoint / _BEST, "saved_at") or _read_time_of_best(checkpoint)
    if "id" not in about or (as_score(about.get("saved_at")) or written) < written:
        return None
    code = next((Source(each).text for each in sorted(folder.glob("best_program.*"))), "")
    fields = {"code": code or f"Program {about['id']}", **about}
    return typed_without_nulls(
        fields | {"iteration_found": about.get("iteration")}, _Program
    ), fields


def _program(path: Path) -> tuple[_Program, Fields]:
    fields = read_json(path)
    try:
        return typed_without_nulls(fields, _Program), fields
    except InputError as error:
        raise InputError(f"In {path.name}: {error.message}") from error


def _entry(program: _Program, fields: Fields, winner: Any, features: Collection[str]) -> Fields:
    metrics = program.metrics
    # A number named "error" may be a measure of the result.
    error = metrics.get("error")
    crashed = metrics.get("timeout") is True or (bool(error) and isinstance(error, str))
    crashed = crashed or (metrics.keys() <= _CRASH_METRICS and error == 0)
    failed = crashed and program.id != winner
    return {
        "id": program.id,
        "parents": [program.parent_id] if program.parent_id else [],
        "text": program.code,
        "title": shorten(program.changes_description, 100),
        "language": program.language,
        "score": None if failed else _fitness(metrics, features),
        "failed": failed,
        "data": {key: fields[key] for key in fields if key not in ("id", "code", "language")},
    }


def _fitness(metrics: Fields, features: Collection[str]) -> float | None:
    if _FITNESS in metrics:
        return as_score(metrics[_FITNESS])
    numbers = {k: each for k, each in metrics.items() if is_score(each) and type(each) is not bool}
    counting = [each for name, each in numbers.items() if name not in features]
    return fmean(counting or numbers.values()) if numbers else None


def _title(folder: Path) -> str:
    names = folder.resolve().parts
    generic = ("checkpoints", "openevolve_output")
    run = next((name for name in reversed(names[1:-1]) if name not in generic), "OpenEvolve")
    return f"{run}: {names[-1]}"


def _list_calls(programs: Iterable[tuple[_Program, Fields]]) -> list[tuple[str, Call]]:
    """A run that logs its prompts has them by template, with no model and no counts."""
    calls: list[tuple[str, Call]] = []
    for program, fields in programs:
        prompts = fields.get("prompts")
        for template, prompt in prompts.items() if isinstance(prompts, dict) else ():
            if not (isinstance(prompt, dict) and isinstance(prompt.get("user"), str)):
                continue
            texts = {role: prompt.get(role) for role in ("system", "user")}
            messages = [Message(role, storable(str(text))) for role, text in texts.items() if text]
            request = make_request(storable(template), messages)
            replies = prompt.get("responses")
            for text in replies if isinstance(replies, list) else ():
                reply = Reply(storable(str(text or "")), call=len(calls) + 1)
                calls.append(
                    (program.id, Call(reply.call, ModelChoice(), request, reply, time.time()))
                )
    return calls


def _task(programs: Iterable[Fields]) -> str:
    """The system prompt states the problem."""
    for fields in programs:
        prompts = fields.get("prompts")
        for prompt in prompts.values() if isinstance(prompts, dict) else ():
            if isinstance(prompt, dict) and isinstance(prompt.get("system"), str):
                return str(prompt["system"])
    return ""
