"""Our text, DOT and Mermaid exports. Their form is known, so no thought's text is interpreted."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tot_gui.files.exports.diagrams import LINE_LENGTH, ROOT_HEADINGS
from tot_gui.files.text_tree import DEEPEST_LEVEL
from tot_gui.files.traces.entries import Fields
from tot_gui.files.traces.order import parents_first
from tot_gui.files.traces.text.sketch import Node, Sketch
from tot_gui.files.traces.values import as_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.wording import CUT_CAPTIONS

ROOT = "problem"  # as an export names it among the parents of a merge
NAME = r"[A-Z]++[\d.:]*+"
SCORE = r"unscored|-?[\d.]++(?:e-?\d++)?"
# No text holds two spaces in a row, so those part the fields.
_LINE = re.compile(
    rf"(?P<rails>[│ ]*+)[├└]─ (?P<name>{NAME})  (?P<text>(?>(?:\S++(?: \S++)*)?))"
    rf"  \[(?P<score>{SCORE})\](?:  ← (?P<parents>\S++(?>(?: \+ \S++)*)))?"
    rf"(?:  (?P<visits>[\d,]++) visits?(?:, value (?P<value>{SCORE}))?)?(?P<verified>  ✓ verified)?"
    r"(?:(?P<failed>  ✗ failed)?(?P<star> ★)?|  ✗ (?P<caption>.++))"
)
_HEADING = re.compile(rf"(?P<name>{NAME}) · (?P<score>{SCORE})(?P<verified> ✓)?(?P<star> ★)?")
_REASONS = {caption: reason for reason, caption in CUT_CAPTIONS.items()} | {
    "below": "threshold",
    "above": "threshold",
    "veto:": "veto",
    "invalid:": "invalid",
}


def sketch_own_text(lines: Sequence[str]) -> Sketch | None:
    """None unless it is a text export, which other lines may follow."""
    start = next((at for at, line in enumerate(lines) if line.strip()), 0)
    start -= bool(start and _LINE.fullmatch(lines[start]) and lines[start][0] in "├└")  # no problem
    sketch, above = Sketch(), [ROOT]
    sketch.add(ROOT, Node(lines[start]))
    for line in lines[start + 1 :]:
        if not (found := _LINE.fullmatch(line.rstrip())):
            if line.lstrip("│ ").startswith(("├", "└")):
                return None
            break
        name, level = found["name"], len(found["rails"]) // 3 + 1
        if name in sketch.nodes or level > len(above):
            return None
        parent = above[level - 1]
        if level >= DEEPEST_LEVEL and len(above) > DEEPEST_LEVEL:  # as earlier releases wrote it
            named = name.rpartition(".")[0]
            parent = named if named in sketch.nodes else above[-1]
        above[level:] = [name]
        sketch.add(name, Node(found[0], (found["parents"] or parent).split(" + ")))
    sketch.is_own_text = True
    return sketch if len(sketch.nodes) > 1 else None


def is_own(sketch: Sketch) -> bool:
    if sketch.is_own_text:
        return True
    headings = (node.label.partition("\n")[0] for node in sketch.nodes.values())
    return next(headings, "") in ROOT_HEADINGS and all(map(_HEADING.fullmatch, headings))


def read_own(sketch: Sketch) -> Fields:
    """A list of thoughts. It has the winner that is starred, or none."""
    (root, top), *rest = sketch.nodes.items()
    heading, *lines = top.label.split("\n")
    thoughts: list[Fields] = [
        {"id": root, "text": top.label if sketch.is_own_text else _unwrap(lines)}
    ]
    winner, captions = None, []
    for id_, node in rest:
        said = _split_line(node.label) if sketch.is_own_text else _split_card(node.label)
        entry = {"id": id_, "parents": node.parents, "inferred": node.is_dotted}
        thoughts.append(entry | read_fields(said))
        captions.append(said["caption"] or "")
        winner = id_ if said["star"] else winner
    return {
        "thoughts": _keep_order(thoughts) if sketch.is_own_text else thoughts,
        "winner": winner,
        "scale": {"lower_is_better": _is_lower_better(thoughts[1:], captions)},
        "simulated": not sketch.is_own_text and heading == ROOT_HEADINGS[True],
    }


def read_fields(said: Fields) -> Fields:
    """Of one thought, from its `text`, `score` and `caption` as written."""
    caption = said["caption"] or ""
    word, _, rest = caption.partition(" ")
    is_out = caption not in ("", "failed", "dead end")
    return {
        "text": said["text"],
        "score": as_score(said["score"]),
        "verified": bool(said.get("verified")),
        "failed": bool(said.get("failed")) or caption == "failed",
        "state": "dead_end" if caption == "dead end" else "pruned" if is_out else None,
        "reason": _REASONS.get(caption) or _REASONS.get(word),
        "remark": rest if word == "invalid:" else "",
        "visits": said.get("visits") and said["visits"].replace(",", ""),
        "value": said.get("value"),
    }


def _split_line(line: str) -> Fields:
    found = _LINE.fullmatch(line)
    assert found is not None
    return found.groupdict()


def _split_card(label: str) -> Fields:
    heading, *lines = label.split("\n")
    found = _HEADING.fullmatch(heading)
    assert found is not None
    caption = lines.pop()[2:] if lines and lines[-1].startswith("✗ ") else ""
    return found.groupdict() | {"text": _unwrap(lines), "caption": caption}


def _unwrap(lines: Sequence[str]) -> str:
    """A line may end inside a word: at a hyphen, or if the word is longer than a line."""
    pieces = list(lines[:1])
    for above, line in pairwise(lines):
        before, after = above.rpartition(" ")[2], line.partition(" ")[0]
        is_long = len(above) == LINE_LENGTH and len(before + after) > LINE_LENGTH
        is_hyphenated = before[-1:] == "-" and before[-2:-1].isalpha() and after[:1].isalpha()
        pieces += ["" if is_long or is_hyphenated else " ", line]
    return " ".join("".join(pieces).split())


def _keep_order(thoughts: Sequence[Fields]) -> list[Fields]:
    """A merge waits for its parents, and its younger siblings for it, so each keeps its label."""
    youngest: dict[str, list[str]] = {}
    stubs = []
    for entry in thoughts:
        parents = entry.get("parents", [])
        elder = youngest.get(first := next(iter(parents), ""), [])
        stubs.append(Thought("", entry["id"], (*parents, *elder)))
        youngest[first] = [entry["id"]]
    by_id = {entry["id"]: entry for entry in thoughts}
    return [by_id[each.id] for each in parents_first(stubs)]


def _is_lower_better(thoughts: Sequence[Fields], captions: Iterable[str]) -> bool:
    """An export does not say, but a threshold shows it, and so do thoughts that were outscored."""
    if sides := {each.partition(" ")[0] for each in captions} & {"above", "below"}:
        return sides == {"above"}
    scored = [each for each in thoughts if each["score"] is not None]
    kept = {each["parents"][0]: each["score"] for each in scored if not each["state"]}
    cut = (each for each in scored if each["reason"] == "beam" and each["parents"][0] in kept)
    gaps = [each["score"] - kept[each["parents"][0]] for each in cut]
    return sum(gap > 0 for gap in gaps) > sum(gap < 0 for gap in gaps)
