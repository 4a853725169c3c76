"""A tree as its syntax gives it, before anything is made of its labels."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tot_gui.errors import InputError
from tot_gui.files.traces.entries import unused_id
from tot_gui.files.traces.syntax import LINE_END
from tot_gui.thoughts.limits import MAX_NESTING, MAX_THOUGHTS, check_limit
from tot_gui.thoughts.text import counted

_TAG = re.compile(
    r"</?(?:[abipsu]|em|strong|small|span|div|font|code|mark|kbd|sub|sup|center)(?: [^<>]*+)?>"
)
_UNSEEN = re.compile(r"\x1b\[[\d;]*+[mK]|\0")
_GOING_BACK = re.compile(r"back ?track", re.IGNORECASE)


@dataclass(slots=True)
class Node:
    label: str
    parents: list[str] = field(default_factory=list)
    marks: tuple[str, ...] = ()  # what its classes, attributes or icons say, as “score: 7”
    edge: str = ""  # the label of the line that leads to it
    note: str = ""
    is_dotted: bool = False


class Link(NamedTuple):
    parent: str
    child: str
    label: str = ""
    is_dotted: bool = False


@dataclass
class Sketch:
    title: str = ""
    nodes: dict[str, Node] = field(default_factory=dict)
    has_names: bool = False  # the ids are the file's own
    is_own_text: bool = False  # each label is a line of our text export
    remarks: list[str] = field(default_factory=list)  # lines beside it, which may name its winner
    assumptions: list[str] = field(default_factory=list)
    _open: list[tuple[float, str]] = field(default_factory=list)

    @property
    def has_levels(self) -> bool:
        """Whether it is more than a list under one heading."""
        return len({(*node.parents,) for node in self.nodes.values()}) > 2

    def nest(self, indent: float, node: Node) -> Node:
        """Add a node below the latest one that is indented less."""
        while self._open and self._open[-1][0] >= indent:
            self._open.pop()
        check_nesting(len(self._open))
        node.parents = [id_ for _, id_ in self._open[-1:]]
        self._open.append((indent, id_ := f"n{len(self.nodes)}"))
        self.add(id_, node)
        return node

    def add(self, id_: str, node: Node) -> Node:
        """Returns the node that has this id, which is an earlier one if there is any."""
        check_limit("The number of thoughts", len(self.nodes) + 1, MAX_THOUGHTS)
        return self.nodes.setdefault(id_, node)

    def connect(self, links: Iterable[Link], *, is_directed: bool = True) -> None:
        """Give a diagram's nodes their parents, and leave out what is no part of the tree."""
        every = list({(each.parent, each.child): each for each in links}.values())
        held = {each.child for each in every if not _is_aside(each)} | {next(iter(self.nodes), "")}
        kept = [x for x in every if x.parent != x.child and not (_is_aside(x) and x.child in held)]
        if left := len(every) - len(kept):
            self.assumptions.append(f"Left out: {counted(left, 'line')} back or across the tree.")
        tails, heads = {each.parent for each in kept}, {each.child for each in kept}
        if not is_directed:
            kept = _lead_away(kept)
        elif len(tails) == len(kept) > len(heads) and len(heads - tails) == 1:
            self.assumptions.append("Its arrows all lead to one node, which is taken as the root.")
            kept = [each._replace(parent=each.child, child=each.parent) for each in kept]
        for link in kept:
            child = self.nodes[link.child]
            child.parents.append(link.parent)
            child.edge = "\n".join(filter(None, [child.edge, link.label]))
            child.is_dotted = link.is_dotted
        linked = tails | heads or set(list(self.nodes)[:1])
        if loose := [id_ for id_ in self.nodes if id_ not in linked]:
            self.assumptions.append(f"Left out: {counted(len(loose), 'node')} with no line.")
            self.nodes = {id_: node for id_, node in self.nodes.items() if id_ in linked}

    def join_tops(self, problem: str) -> str:
        """Returns the root's id. Several tops are put below a new root."""
        tops = [id_ for id_, node in self.nodes.items() if not node.parents]
        if len(tops) == 1:
            return tops[0]
        root = unused_id(set(self.nodes))
        for top in tops:
            self.nodes[top].parents = [root]
        self.nodes = {root: Node(self.title or problem), **self.nodes}
        return root


def _is_aside(link: Link) -> bool:
    return link.is_dotted or bool(_GOING_BACK.search(link.label))


def _lead_away(links: list[Link]) -> list[Link]:
    """From the first node, for lines that have no direction."""
    import networkx as nx  # slow to import

    graph: nx.Graph[str] = nx.Graph([link[:2] for link in links])
    reached: dict[str, int] = {}
    for start in graph:
        for id_ in nx.bfs_tree(graph, start) if start not in reached else ():
            reached[id_] = len(reached)
    return [
        x if reached[x.parent] < reached[x.child] else x._replace(parent=x.child, child=x.parent)
        for x in links
    ]


def add_links(links: list[Link], parents: list[str], children: list[str], like: Link) -> None:
    """From each of some nodes to each of others, which a short line can make very many."""
    check_limit("The number of links", len(links) + len(parents) * len(children), MAX_THOUGHTS)
    links += (Link(parent, child, *like[2:]) for parent in parents for child in children)


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"It is nested more than {MAX_NESTING} deep.")


def split_lines(text: str) -> list[str]:
    """Without a terminal's colours, or the hard spaces of a copy from a web page."""
    return LINE_END.split(_UNSEEN.sub("", text).replace("\xa0", " "))


def drop_tags(text: str) -> str:
    """Only HTML's own, as “List<String>” is text."""
    return _TAG.sub("", text)


def measure_indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def make_syntax_error(syntax: str, text: str, position: int, first_line: int) -> InputError:
    line = first_line + text.count("\n", 0, position)
    if not text[position:].strip():
        return InputError(f"Its {syntax} is cut off at line {line}.", "Copy it again.")
    return InputError(f"Its {syntax} cannot be read at line {line}.")
