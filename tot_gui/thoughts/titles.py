"""What a thought is called: its given title, or the part of its text that sets it apart.

A derived title is never stored, as it may change when a sibling is added.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.languages import language_of
from tot_gui.thoughts.text import counted, shorten
from tot_gui.thoughts.thought import Thought

_LONGEST_SHORT, _MOST_SHORT_LINES = 280, 4  # a text within both is its own title
_SHORTEST_PAGE = 700
_SAMPLED = 30
_LONGEST_TITLE = 140
_MOST_READ = 100_000  # characters of one text
_RIVALS = 8  # siblings on each side; with a bound, a title costs the same in any graph
_SEEN_AT_A_GLANCE = 40  # characters

_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|(?<=[。！？])")
_MARKUP = re.compile(r"^(?:#{1,6} |[-*+>] |\d+[.)] )+|\*\*|`")
_COMMENT = re.compile(r'(?:#+ |//+|/\*+|-- |"""|;;+)\s*(.*?)\s*(?:\*/|""")?$')
_DEFINITION = re.compile(r"(?:async |pub |export )?(?:def|class|fn|func|function|theorem) ")
_CHATTER = re.compile(r"(?i)(?:sure|okay|ok|certainly|of course|alright|great)[,.!]|here(?:'s| is)")


def is_long(thought: Thought) -> bool:
    text = thought.text
    return len(text) > _LONGEST_SHORT or text.count("\n") >= _MOST_SHORT_LINES


def is_a_page(thought: Thought) -> bool:
    """Whether it takes more room to read than a side panel has."""
    return is_long(thought) and (len(thought.text) > _SHORTEST_PAGE or bool(language_of(thought)))


def has_pages(graph: ThoughtGraph) -> bool:
    """Whether many of its thoughts are, going by a sample."""
    sample = graph.thoughts[1 :: len(graph) // _SAMPLED + 1]
    return 3 * sum(map(is_a_page, sample)) > len(sample)


def title_of(graph: ThoughtGraph, thought: Thought) -> str:
    return thought.title or _gist(graph, thought)


def one_line_of(graph: ThoughtGraph, thought: Thought) -> str:
    """Where there is no room for a subtitle: a short text stays, after any name that it has."""
    if is_long(thought):
        return title_of(graph, thought)
    is_named = thought.title not in ("", thought.gloss, thought.text)
    return f"{thought.title}: {thought.text}" if is_named else thought.text


def subtitle_of(graph: ThoughtGraph, thought: Thought) -> str:
    """What goes beneath the title, if anything."""
    if thought.gloss and thought.gloss != thought.title:
        return thought.gloss
    if thought.title and thought.title != thought.text:
        return _gist(graph, thought)
    if not (is_long(thought) and language_of(thought)):
        return ""
    size = thought.text.strip().count("\n") + 1
    if thought.parents and language_of(parent := graph[thought.parents[0]]):
        return f"{_count_new(thought.text, parent.text):,} of {counted(size, 'line')} new"
    return counted(size, "line")


def _gist(graph: ThoughtGraph, thought: Thought) -> str:
    title, is_its_alone = _first_choice(graph, thought)
    if is_its_alone:
        return title
    siblings, place = graph.siblings_near(thought, _RIVALS), graph.position(thought.id)
    for elder in (each for each in reversed(siblings) if graph.position(each.id) < place):
        if _first_choice(graph, elder)[0] == title:
            return _shorten_title(_against(graph.label(elder), elder, thought, title))
    return title


def _shorten_title(text: str) -> str:
    """Between words, where it has any near its end."""
    line = shorten(text, _LONGEST_TITLE)
    return re.sub(r" \S{,24}…$", "…", line) if len(line) == _LONGEST_TITLE else line


def _first_choice(graph: ThoughtGraph, thought: Thought) -> tuple[str, bool]:
    """A title, and whether it needs no check against those of its siblings."""
    if not is_long(thought):
        return thought.text, True
    is_code = bool(language_of(thought))
    if not thought.parents:
        return _derive(thought.text, True, "", ())[0] if is_code else thought.text, True
    siblings = tuple(each.text for each in graph.siblings_near(thought, _RIVALS))
    return _derive(thought.text, is_code, graph[thought.parents[0]].text, siblings)


def _against(label: str, twin: Thought, thought: Thought, title: str) -> str:
    """What sets a thought apart from the sibling that has taken its title."""
    if twin.text == thought.text:
        return f"Repeats {label}: {title}"
    is_code = bool(language_of(thought))
    own, other = _pieces(thought.text, is_code), _pieces(twin.text, is_code)
    for word, one, without in (("with", own, other), ("without", other, own)):
        if piece := next((each for each in one if each not in without), ""):
            return f"Like {label}, {word}: {_bare(piece, is_code)}"
    return f"Much like {label}: {title}"


@lru_cache(4096)
def _derive(text: str, is_code: bool, parent: str, siblings: tuple[str, ...]) -> tuple[str, bool]:
    """Of the lines or sentences that the parent lacks, the one that the fewest siblings have."""
    own, inherited = _pieces(text, is_code), _pieces(parent, is_code)
    new = [piece for piece in own if piece not in inherited]
    if not new:
        if dropped := next((piece for piece in inherited if piece not in own), ""):
            return _shorten_title(f"Drops: {_bare(dropped, is_code)}"), False
        return "Same as its parent" if text == parent else "Much like its parent", False
    rivals = [_pieces(each, is_code) for each in siblings]
    reworded = {piece[:_SEEN_AT_A_GLANCE] for piece in inherited if piece not in own}
    best, least = new[0], (True, len(rivals) + 1, True)
    for piece in new:
        is_filler, is_dull = _faults(piece, is_code)
        is_dull |= piece[:_SEEN_AT_A_GLANCE] in reworded
        rank = is_filler, sum(piece in each for each in rivals), is_dull
        if rank < least:
            best, least = piece, rank
        if not any(least):
            break
    others = [each for pieces in rivals for each in pieces if each not in inherited]
    return _shorten_title(_from_difference(best, others, is_code)), not least[1]


@lru_cache(128)
def _pieces(text: str, is_code: bool) -> dict[str, None]:
    """The distinct lines of code, or sentences of prose, in order."""
    lines = text[:_MOST_READ].splitlines()
    return dict.fromkeys(filter(None, map(str.strip, lines if is_code else _sentences(lines))))


def _sentences(lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield from _SENTENCE_END.split(line)


@lru_cache(4096)
def _count_new(text: str, parent: str) -> int:
    inherited = _pieces(parent, True)
    return sum(line not in inherited for line in filter(None, map(str.strip, text.splitlines())))


def _faults(piece: str, is_code: bool) -> tuple[bool, bool]:
    """Whether it says nothing at all, and whether another piece might say more."""
    bare = _bare(piece, is_code)
    is_filler = piece.startswith("```") or not any(map(str.isalnum, bare))
    if is_code:
        is_remark = bare != piece and bare.count(" ") >= 2
        return is_filler, not (is_remark or _DEFINITION.match(piece))
    return is_filler or bool(_CHATTER.match(bare)), bare.endswith(":") or len(bare) < 12


def _bare(piece: str, is_code: bool) -> str:
    if not is_code:
        return _MARKUP.sub("", piece)
    comment = _COMMENT.match(piece[: 4 * _LONGEST_TITLE])
    return (comment[1].strip("-=*# ") or comment[1]) if comment else piece


def _from_difference(piece: str, others: list[str], is_code: bool) -> str:
    """Skip a long opening that it shares with a sibling's, or the two would look the same."""
    opening = piece[:_SEEN_AT_A_GLANCE]
    alike = (each for each in others if each.startswith(opening) and each != piece)
    shared = max((_shared_length(piece, each) for each in alike), default=0)
    if not _SEEN_AT_A_GLANCE <= shared < len(piece):
        return _bare(piece, is_code)
    start = piece.rfind(" ", max(0, shared - 30), shared - 8) + 1 or shared - 8
    return "…" + (piece[start:] if is_code else _MARKUP.sub("", piece[start:]))


def _shared_length(one: str, other: str) -> int:
    return bisect_left(range(len(one)), True, key=lambda at: not other.startswith(one[: at + 1]))


def name_with_options(graph: ThoughtGraph, thought: Thought) -> str:
    return " › ".join(shorten(each.text, 50) for each in graph.path(thought)[1:][-3:])
