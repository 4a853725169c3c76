"""GraphML, ours or any tool's. An edge runs from a parent to its child."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import check_count
from tot_gui.files.traces.entries import Fields, as_flag
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.syntax import parse_json
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.values import as_score
from tot_gui.thoughts.fields import NESTED
from tot_gui.thoughts.text import counted

CRITERION, WEIGHT, SCALE = "criterion:", "weight:", "scale:"

Keys = dict[str, Element]


class GraphML(TraceFormat):
    """Edges run from parent to child, and the best leaf wins.

    The text is `text`, `thought`, `label`, `name`, `content`, `description` or a yEd label. The
    score is `score`, `value` or `reward`. Undirected edges point away from the first node.
    """

    title = "GraphML"

    def accepts(self, source: Source) -> bool:
        return source.xml is not None and source.xml.tag == "graphml"

    def read(self, source: Source) -> list[Search]:
        assert source.xml is not None
        keys = {key.get("id", ""): key for key in source.xml.findall("key")}
        graphs = source.xml.findall("graph")
        if not graphs:
            raise InputError("It has no graph.")
        check_count(graphs)
        return [_document(graph, keys) for graph in graphs]


# Not networkx's reader: it invents a node for a dangling edge, and merges repeated ids.
def _document(element: Element, keys: Keys) -> Fields:
    import networkx as nx  # slow to import

    from tot_gui.files.traces.node_link import document_of

    edges = list(element.iter("edge"))
    is_directed = element.get("edgedefault") != "undirected" or any(
        edge.get("directed") == "true" for edge in edges
    )
    graph: nx.Graph[str] = nx.DiGraph() if is_directed else nx.Graph()
    for node in element.iter("node"):
        if (id_ := node.get("id", "")) in graph:
            raise InputError(f"Two thoughts have the id “{id_}”.")
        graph.add_nodes_from([(id_, _node_fields(_attributes(node, keys)))])
    for edge in edges:
        parent, child = edge.get("source", ""), edge.get("target", "")
        if missing := [end for end in (parent, child) if end not in graph]:
            raise InputError(f"The edge “{parent}” → “{child}” names no node “{missing[0]}”.")
        graph.add_edges_from([(parent, child, _attributes(edge, keys))])
    groups = {
        node.get("id", "")
        for node in element.iter("node")
        if node.find("graph") is not None or node.get("yfiles.foldertype")
    }
    boxes = groups.intersection(nx.isolates(graph))
    graph.remove_nodes_from(boxes)

    about = _attributes(element, keys)
    is_lower = bool(as_flag(about.pop("lower_is_better", None)))
    scale = _take_prefixed(about, SCALE) | {"lower_is_better": is_lower}
    graph.graph.update(weights=_take_prefixed(about, WEIGHT), scale=scale)
    graph.graph.update(about, simulated=bool(as_flag(about.get("simulated"))))
    document = document_of(graph)
    if boxes:
        document["assumptions"].append(
            f"Left out: {counted(len(boxes), 'box', 'boxes')} of a group."
        )
    return document


def _node_fields(fields: Fields) -> Fields:
    for name in NESTED if "muted" in fields else ():  # our export writes them as JSON
        if isinstance(fields.get(name), str):
            with suppress(InputError):
                fields[name] = parse_json(fields[name])
    criteria = _take_prefixed(fields, CRITERION)
    return fields | {"criteria": criteria} if criteria else fields


def _attributes(element: Element, keys: Keys) -> Fields:
    found = {
        key.get("attr.name", key_id): _typed(default, key)
        for key_id, key in keys.items()
        if key.get("for", "all") in (element.tag, "all")
        and (default := key.findtext("default") or "").strip()
    }
    for data in element.findall("data"):
        key = keys.get(data.get("key", ""), data)
        if drawn := "\n".join(dict.fromkeys(filter(None, _drawn_labels(data)))):
            found["label"] = drawn
        elif not len(data) and (data.text or key.get("attr.name") == "text"):
            found[key.get("attr.name", data.get("key", ""))] = _typed(data.text or "", key)
    return found


def _drawn_labels(data: Element) -> Iterator[str]:
    """As yEd writes them, and as yEd Live and yFiles do."""
    for part in data.iter():
        if part.tag in ("NodeLabel", "EdgeLabel", "Label.Text"):
            yield (part.text or "").strip()
        elif part.tag == "Label":
            yield part.get("Text", "").removeprefix("{}").strip()


def _typed(text: str, key: Element) -> Any:
    kind = key.get("attr.type")
    if kind == "boolean":
        return bool(as_flag(text))
    if kind in ("int", "long"):
        with suppress(ValueError):
            return int(text)
    number = as_score(text) if kind in ("float", "double") else None
    return text if number is None else number


def _take_prefixed(fields: Fields, prefix: str) -> dict[str, Any]:
    names = [name for name in fields if name.startswith(prefix)]
    return {
        name.removeprefix(prefix): number
        for name in names
        if (number := as_score(fields.pop(name))) is not None
    }
