"""LLM Reasoners tree logs. Each snapshot of the tree becomes one event."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import Trace
from tot_gui.files.traces.description import describe
from tot_gui.files.traces.entries import as_count
from tot_gui.files.traces.order import parents_first
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.files.traces.values import as_score, has_keys
from tot_gui.thoughts.snapshot import Annotations, Snapshot
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought

Id = int | str

_NO_STATE = "no state in the file"
# A program chooses its own fields, for the node or for the edge. These are the examples'.
_SCORES = ("Q", "reward", "score")
_VISITS = ("# visited", "visits", "N")


class _Node(Struct):
    id: Id
    data: Any = None


class _Edge(Struct):
    id: Id
    source: Id
    target: Id
    data: Any = None


class _Snapshot(Struct):
    nodes: dict[str, _Node] | list[_Node]
    edges: dict[str, _Edge] | list[_Edge] = []

    def all_nodes(self) -> list[_Node]:
        return list(self.nodes.values()) if isinstance(self.nodes, dict) else self.nodes

    def all_edges(self) -> list[_Edge]:
        return list(self.edges.values()) if isinstance(self.edges, dict) else self.edges


class _TreeLog(Struct):
    logs: list[_Snapshot]


class ReasonersLog(TraceFormat):
    """Each snapshot is an event. The score is `Q`, or else `reward`.

    The log does not say which states are terminal, so nothing wins unless there is only one path.
    """

    title = "LLM Reasoners tree logs"

    def accepts(self, source: Source) -> bool:
        logs = source.json["logs"] if source.has_keys("logs") else None
        return isinstance(logs, list) and (not logs or has_keys(logs[0], "nodes"))

    def read(self, source: Source) -> list[Snapshot]:
        snapshots = source.typed(_TreeLog).logs
        trace = None
        for number, snapshot in enumerate(snapshots, 1):
            try:
                thoughts = parents_first(_thoughts(snapshot))
                if thoughts:
                    trace = trace or Trace(source, thoughts[0])
                    _bring_up_to_date(trace, thoughts)
                    trace.end_step(f"Snapshot {number}")
            except InputError as error:
                raise InputError(f"In snapshot {number}: {error.message}") from error
        if trace is None:
            raise InputError("It has no nodes.")
        title = PurePath(source.name).stem
        if trace.root.gloss != _NO_STATE:
            title += f": {shorten(trace.root.text, 60)}"
        _conclude(trace)
        return [trace.record(trace.fitted_settings(winner_rule="answer"), Annotations(title=title))]


def _bring_up_to_date(trace: Trace, thoughts: Sequence[Thought]) -> None:
    for thought in thoughts:
        if thought.id not in trace:
            if not thought.parents:
                root = trace.root.id
                raise InputError(f"Node {thought.id} has no parent, but the root is {root}.")
            trace.add(thought)
        elif trace[thought.id].parents != thought.parents:
            raise InputError(f"Node {thought.id} has another parent than before.")
        else:
            fields = ("text", "gloss", "overall", "visits", "value", "data")
            trace.update(thought, **{name: getattr(thought, name) for name in fields})


def _thoughts(snapshot: _Snapshot) -> list[Thought]:
    states = {str(node.id): node.data for node in snapshot.all_nodes()}
    arriving: dict[str, list[_Edge]] = {node: [] for node in states}
    for edge in snapshot.all_edges():
        if str(edge.target) not in arriving:
            raise InputError(f"Edge {edge.id} leads to node {edge.target}, which does not exist.")
        arriving[str(edge.target)].append(edge)
    # The library numbers its nodes as it makes them, but lists them depth first.
    nodes = sorted(snapshot.all_nodes(), key=lambda node: as_score(node.id) or 0)
    return [_thought(node, arriving[str(node.id)], states) for node in nodes]


def _thought(node: _Node, edges: list[_Edge], states: dict[str, Any]) -> Thought:
    parents = tuple(dict.fromkeys(str(edge.source) for edge in edges))
    step = _fields(edges[0].data, "action") if edges else {}
    state = describe(_words(node.data), _words(states.get(parents[0])) if parents else None)
    action = describe(step.get("action"))
    data = _fields(node.data, "state") | step
    gloss = "" if node.data else _NO_STATE
    if action:
        gloss = "" if state == action else shorten(state, 200)
    return Thought(
        action or state or f"Node {node.id}",
        str(node.id),
        parents,
        gloss=gloss,
        overall=_number(data, _SCORES),
        visits=as_count(_number(data, _VISITS)),
        value=as_score(data.get("Q")),
        data=data or None,
    )


def _number(data: dict[str, Any], names: Sequence[str]) -> float | None:
    return next((n for name in names if (n := as_score(data.get(name))) is not None), None)


def _words(state: Any) -> Any:
    """The texts of a state, if it has any, without its counters and screenshots."""
    if not isinstance(state, dict):
        return state
    state = {name: each for name, each in state.items() if not str(each).startswith("data:image")}
    texts = {}
    for name, value in state.items():
        parts = value if isinstance(value, list) and name.isdigit() else [value]  # a named tuple
        words = [each for each in parts if isinstance(each, str) and each != "N/A"]
        if text := "\n".join(words):
            texts[name] = text
    return texts or state


def _fields(data: Any, name: str) -> dict[str, Any]:
    return data if isinstance(data, dict) else {} if data is None else {name: data}


def _conclude(trace: Trace) -> None:
    """`selected_edge` marks an iteration's path or the greediest edge, and never the result.

    That depends on which states are terminal and on how rewards add up, which the log omits.
    """
    ends = [each for each in trace if each.parents and not trace.has_children(each)]
    if len(ends) == 1 and ends[0].gloss != _NO_STATE:
        trace.update(ends[0], answer=ends[0].text)
        trace.end_step("Take the only path", "choose")
    else:
        trace.assumptions.append(
            "No winner is named, as this log does not say which path the search returned."
            " If you know it, make it the winner."
        )
