"""The JSON that TreeQuest's `render` writes."""

import ast
import json
import re
import warnings
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.files.traces.description import describe
from tot_gui.files.traces.entries import Fields, joined_data
from tot_gui.files.traces.field_names import text_field, value_at, without
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.syntax import cleaned
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import Score, as_score, has_keys

_READ = ("id", "parent_id", "score", "state_repr", "algo_metrics")
_ADDRESS = re.compile(r"<[\w.<>]+ object at 0x\w+>")
_NO_CONTENT = "The file has only the addresses of its states. Give render() a state_formatter."


class _Node(Struct):
    id: int
    score: Score | None = None
    state_repr: str = ""
    algo_metrics: dict[str, Any] = {}


class _Edge(Struct):
    source: int
    target: int


class _Tree(Struct):
    nodes: list[_Node]
    edges: list[_Edge]
    trials: list[dict[str, Any]]


class TreeQuest(TraceFormat):
    """Nodes with their scores, visits and means. The best score at any level wins."""

    title = "TreeQuest's JSON"

    def accepts(self, source: Source) -> bool:
        return source.has_keys("nodes", "edges", "trials", "metadata")

    def read(self, source: Source) -> list[Search]:
        tree = source.typed(_Tree)
        # Not `parent_id`, which the writer may be told to leave out.
        parents = {edge.target: edge.source for edge in tree.edges}
        states = [_state(node.state_repr) for node in tree.nodes]
        path = text_field([each for each in states if isinstance(each, dict)])
        entries = [
            _entry(node, row, parents.get(node.id), state, path)
            for node, row, state in zip(tree.nodes, source.json["nodes"], states, strict=True)
        ]
        entries.sort(key=lambda each: each["id"])  # they are numbered as they are added
        made = {str(row.get("trial_id")) for row in source.json["nodes"]}
        others = [trial for trial in tree.trials if str(trial.get("trial_id")) not in made]
        for root in (each for each in entries if not each["parents"]):
            root.update(text=PurePath(source.name).stem, score=None)
            about = {"metadata": source.json["metadata"], "trials with no node": others}
            root["data"] = joined_data(root["data"], {k: v for k, v in about.items() if v})
        told = [_NO_CONTENT] * any(_ADDRESS.fullmatch(each.state_repr) for each in tree.nodes)
        return [{"thoughts": entries, "winner_rule": "any", "assumptions": told}]


def _entry(node: _Node, row: Fields, parent: int | None, state: Any, path: str) -> Fields:
    """`path` leads to the text within a state."""
    if isinstance(text := value_at(state, path), str):
        rest = without(state, path)
    else:
        text, rest = (state, {}) if isinstance(state, str) else (describe(state), {"state": state})
    metrics = {key: _shown(each) for key, each in node.algo_metrics.items()}
    own = {key: each for key, each in row.items() if key not in _READ and each not in (None, {})}
    return {
        "id": node.id,
        "parents": [] if parent is None else [parent],
        "text": text or f"Node {node.id}",
        "score": node.score,
        "visits": as_score(metrics.pop("visits", None)),
        "value": as_score(metrics.pop("mean", None)),
        "data": joined_data(rest or None, own | metrics),
    }


def _state(text: str) -> Any:
    """A dataclass is written as JSON, and anything else as Python prints it."""
    faults = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, InputError)
    with suppress(*faults):
        return cleaned(json.loads(text))
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        return cleaned(json.loads(json.dumps(ast.literal_eval(text))))
    return text


def _shown(metric: Any) -> Any:
    shown = metric["display_value"] if has_keys(metric, "display_value") else metric
    return shown if (number := as_score(shown)) is None else number
