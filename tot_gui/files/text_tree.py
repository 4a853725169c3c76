"""The graph as indented text."""

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.text import format_score, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import winner
from tot_gui.thoughts.wording import cut_caption

_TEXT_LENGTH = 100
_DEEPEST_INDENT = 120


def text_tree(graph: ThoughtGraph) -> str:
    labels, best = graph.labels(), winner(graph)
    lines = []
    waiting = [(graph.root, "", "")]
    while waiting:
        thought, branch, indent = waiting.pop()
        lines.append(branch + _line(graph, thought, labels) + (" ★" if thought is best else ""))
        indent = indent[:_DEEPEST_INDENT]
        own = [child for child in graph.children(thought) if child.parents[0] == thought.id]
        for child in reversed(own):
            joint, rail = ("└─ ", "   ") if child is own[-1] else ("├─ ", "│  ")
            waiting.append((child, indent + joint, indent + rail))
    return "\n".join(lines)


def _line(graph: ThoughtGraph, thought: Thought, labels: dict[str, str]) -> str:
    text = "".join(c if c.isprintable() else "\ufffd" for c in shorten(thought.text, _TEXT_LENGTH))
    if not thought.parents:
        return text
    line = f"{labels[thought.id]}  {text}  [{format_score(graph.score(thought))}]"
    if len(thought.parents) > 1:
        line += f"  ← {' + '.join(labels[parent] or 'problem' for parent in thought.parents)}"
    if thought.verified:
        line += "  ✓ verified"
    return f"{line}  ✗ {caption}" if (caption := cut_caption(graph, thought)) else line
