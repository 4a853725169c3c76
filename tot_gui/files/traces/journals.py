"""The `journal.json` of AIDE, and those that AI Scientist writes for each stage of a run."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec import Struct, field

from tot_gui.errors import InputError
from tot_gui.files.traces.entries import Fields, Id, below_problem, drop_missing_links
from tot_gui.files.traces.source import Source, read_json
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import as_score, has_keys, list_objects, typed_without_nulls
from tot_gui.thoughts.text import shorten

_NAME = "journal.json"
_FOLDERS = (".", "stage_*", "logs", "logs/*", "logs/*/*")
_CHOICE, _BEST_CODE = "best_node_id.txt", "best_solution_"
_HEADING = re.compile(r"^(?:#+ .*|\*\*[^*\n]*\*\*:?)$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")


class _Metric(Struct):
    value: Any = None
    maximize: bool | None = None


class _Node(Struct):
    id: Id
    code: str = ""
    plan: str = ""
    parent: Any = None
    parent_id: Id | None = None
    metric: _Metric | float = field(default_factory=_Metric)
    is_buggy: bool = False
    is_seed_node: bool = False


class _Journal(Struct):
    nodes: list[_Node]
    node2parent: dict[str, Id] = {}


class Journals(TraceFormat):
    """A `journal.json`, or a run's folder. Each stage is a session.

    The score is the metric, or the mean of several. The winner is the node that the run names, or
    else the best. A buggy node is a failed attempt.
    """

    title = "the journals of AIDE or AI Scientist"
    reads_folders = True

    def accepts(self, source: Source) -> bool:
        if source.path.is_dir():
            return bool(_journals_in(source.path))
        nodes = source.json["nodes"] if source.has_keys("nodes") else None
        first = nodes[0] if isinstance(nodes, list) and nodes else None
        return has_keys(first, "code", "is_buggy") or source.has_keys("nodes", "node2parent")

    def read(self, source: Source) -> list[Search]:
        if not source.path.is_dir():
            return [_search(source.json, source.path, source)]
        found = [(read_json(path), path) for path in _journals_in(source.path)]
        # A stage that has only just begun has an empty journal.
        return [_search(*each, source) for each in found if each[0] and each[0] != {"nodes": []}]


def _journals_in(folder: Path) -> list[Path]:
    return [path for place in _FOLDERS for path in sorted(folder.glob(f"{place}/{_NAME}"))]


def _search(document: Any, path: Path, source: Source) -> Fields:
    journal = typed_without_nulls(document, _Journal)
    if not journal.nodes:
        raise InputError("It has no nodes.")
    rows = document["nodes"]
    entries = [_entry(node, row, journal) for node, row in zip(journal.nodes, rows, strict=True)]
    told = drop_missing_links(entries)
    scored = [
        node.metric
        for node, entry in zip(journal.nodes, entries, strict=True)
        if entry["score"] is not None and isinstance(node.metric, _Metric)
    ]
    if any(isinstance(metric.value, dict) for metric in scored):
        told.append("A score is the mean of all of a node's metrics, as in AI Scientist.")
    ways = [way for metric in scored if (way := _is_lower_better(metric)) is not None]
    is_lower = sum(ways) * 2 > len(ways)
    is_unclear = bool(scored) and len(set(ways)) != 1 and source.choices.lower_is_better is None
    if any(node.is_seed_node for node in journal.nodes):
        told.append("Reruns with another seed do not compete, so their metric is only data.")
    chosen = _choice(path, entries)
    winner = chosen["id"] if chosen and not chosen["failed"] else None
    if is_unclear:
        told.append(
            f"The nodes {'disagree on' if ways else 'do not say'} whether low or high is better."
            f" Scores are shown as if {'low' if is_lower else 'high'} were"
            + ("." if winner else ", and no winner is named.")
        )
    elif winner is None and scored and chosen:
        told.append("The node that the run saved as its best is buggy, so the best score wins.")
    elif winner is None and scored and "is_buggy_plots" in rows[0]:
        told.append(f"The run's choice is in {_CHOICE}, which is missing, so the best score wins.")
    folders = (each.name for each in path.resolve().parents if each.name != "logs")
    thoughts = below_problem(entries, next(folders) if path.name == _NAME else path.stem)
    thoughts[0]["data"] = {
        key: value for key, value in document.items() if key not in ("nodes", "node2parent")
    } or None
    return {
        "thoughts": thoughts,
        "scale": {"lower_is_better": is_lower},
        "winner": winner,
        "winner_rule": "answer" if is_unclear and not winner else "any",
        "assumptions": told,
    }


def _entry(node: _Node, row: Fields, journal: _Journal) -> Fields:
    named = node.parent.get("id") if isinstance(node.parent, dict) else node.parent
    parent = journal.node2parent.get(str(node.id), named if named else node.parent_id)
    value = node.metric.value if isinstance(node.metric, _Metric) else node.metric
    return {
        "id": str(node.id),
        "parents": [] if parent is None else [str(parent)],
        "text": node.code or node.plan,
        "title": _first_sentence(node.plan),
        "language": "python" if node.code else "",
        "score": None if node.is_buggy or node.is_seed_node else _mean(value),
        "failed": node.is_buggy,
        "visits": row.get("visits"),
        "data": {key: each for key, each in row.items() if key not in ("id", "code", "visits")},
    }


def _first_sentence(plan: str) -> str:
    """Not a heading, as a model gives all of its plans the same one."""
    text = _HEADING.sub("", plan).strip() or plan.strip("# \n")
    return shorten(_SENTENCE_END.split(text, 1)[0], 140)


def _mean(value: Any) -> float | None:
    if not isinstance(value, dict):
        return as_score(value)
    values: Sequence[Any] = list(value.values())
    if "metric_names" in value:
        values = [
            result.get("final_value")
            for metric in list_objects(value["metric_names"])
            for result in list_objects(metric.get("data"))
        ]
    numbers = [number for each in values if (number := as_score(each)) is not None]
    return fmean(numbers) if numbers else None


def _is_lower_better(metric: _Metric) -> bool | None:
    """Of several metrics the first decides, as it does in the run."""
    named = list_objects(metric.value.get("metric_names")) if isinstance(metric.value, dict) else []
    if named and "lower_is_better" in named[0]:
        return bool(named[0]["lower_is_better"])
    return None if metric.maximize is None else not metric.maximize


def _choice(journal: Path, entries: list[Fields]) -> Fields | None:
    """AI Scientist has a model pick the best node, and keeps its id and code beside the journal."""
    path = journal.with_name(_CHOICE)
    saved = [each.stem.removeprefix(_BEST_CODE) for each in journal.parent.glob(f"{_BEST_CODE}*")]
    ids = [Source(path).text.strip()] if path.is_file() else saved
    # Early versions never delete an earlier best, and nothing tells which is the last.
    return next((each for each in entries if [each["id"]] == ids), None)
