"""How the words in and around a tree name one of its thoughts."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tot_gui.files.traces.text.labels import Label, read_label
from tot_gui.files.traces.text.sketch import Node
from tot_gui.thoughts.text import same_meaning_key

_LONGEST_STATEMENT = 400
_STATEMENT = re.compile(
    r"\W*+(?:(?P<plain>(?:the |overall |final )?winner|winning \w++"
    r"|(?:best|chosen|selected|optimal) (?:path|leaf|branch|option|thought|node|approach|solution))"
    r"|best|chosen|selected|(?:final )?(?:decision|answer|choice)|recommend(?:ed|ation))"
    r"(?: ?[:=：]| is\b| [-–—→]) *+(?P<what>\S.*)",
    re.IGNORECASE,
)
_KIND = r"(?:branch|option|thought|path|node|approach|idea|hypothesis|candidate|leaf|step)"
_CODE = r"(?-i:[A-Z]{1,2}\d[\d.a-z]*|[A-Z](?:\.\d[\d.]*)?|\d[\d.]*[a-zA-Z]?\d*)"
_TAG_END = r"\]:?|[:.)](?=\s)|:| [-–—]|$|(?<=\d)(?= )"
_TAG = re.compile(rf"\[?(?:{_KIND} )?({_CODE})(?:{_TAG_END})\s*", re.IGNORECASE)
_MENTION = re.compile(rf"(?:{_KIND} )?({_CODE})(?!\w)", re.IGNORECASE)
_ARROW = re.compile("→|->|=>|⇒|›| > ")


class Statement(NamedTuple):
    what: str
    is_plain: bool  # a “Recommendation” may well be about something else


def find_statement(line: str) -> Statement | None:
    """A line such as “Winning leaf: A1”."""
    found = _STATEMENT.match(line[:_LONGEST_STATEMENT].replace("**", "").replace("`", ""))
    return found and Statement(found["what"].strip(), bool(found["plain"]))


def read_tag(text: str) -> tuple[str, str]:
    """The “A1” of “Branch A1: Shrink them”, and the rest."""
    found = _TAG.match(text[:40])
    return (found[1].rstrip("."), text[found.end() :].strip()) if found else ("", text)


class Names:
    """Finds the thought that a statement means, by its tag, id or text."""

    def __init__(self, nodes: Mapping[str, Node], labels: Mapping[str, Label], has_ids: bool):
        self._nodes, self._labels, self._has_ids = nodes, labels, has_ids
        self._ids: dict[str, set[str]] = defaultdict(set)

    def find(self, statement: Statement, besides: str = "") -> str | None:
        """Of a path, its end. None unless just one thought fits."""
        if not self._ids:
            self._index()
        whole = read_label(statement.what).text or statement.what
        for said in (whole, _ARROW.split(whole)[-1].strip()):
            said = said.strip("\"“”' ")
            is_path = bool(_ARROW.search(said))
            mention = None if is_path else _MENTION.match(said)
            is_article = said.startswith(("A ", "I ")) and said[2:3].islower()
            keys = [said] if is_path else [said, re.split(r" \(| [-–—] |[:,] ", said)[0]]
            for key in [*keys, *([mention[1]] if mention and not is_article else [])]:
                found = self._ids.get(same_meaning_key(key), set())
                if len(found) <= 2 and len(found := found - {besides}) == 1:
                    return found.pop()
        return None

    def _index(self) -> None:
        for id_, node in self._nodes.items():
            text = self._labels[id_].text
            tag, rest = read_tag(text)
            lead = re.split(r"\n| \(| [-–—] |: ", rest)[0]
            for key in (text, rest, lead, tag, id_ * self._has_ids) if node.parents else ():
                if key:
                    self._ids[same_meaning_key(key)].add(id_)
