"""Tasks whose input can be cut into parts, solved apart and merged.

A thought is either input (the root or a part) or a result. A result is checked against the
input that its ancestry covers, never against its parents, so their mistakes stay its own.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from typing import Any, ClassVar, Generic, TypeVar

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.tasks.asking import ask_and_read
from tot_gui.tasks.puzzles.puzzle import Puzzle, outcome_of
from tot_gui.thoughts.calls import Request
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move
from tot_gui.thoughts.task import Outcome, Step
from tot_gui.thoughts.text import counted
from tot_gui.thoughts.thought import Thought

Piece = TypeVar("Piece", bound=Hashable)
Item = TypeVar("Item")

_ROOM_TO_TALK = 256  # tokens, beyond those of the result


@dataclass(frozen=True)
class Share(Generic[Piece]):
    """The part of the input that a thought answers for."""

    problem: str
    pieces: Sequence[Piece]
    is_whole: bool


class Divisible(Puzzle, Generic[Piece]):
    graph_operations = ("split", "aggregate", "distill", "refine")
    piece_name: ClassVar[str]

    def pieces(self, text: str) -> list[Piece]:
        """Of the input or of a part. An `InputError` says what is wrong with the text."""
        raise NotImplementedError

    def written(self, pieces: Sequence[Piece]) -> str:
        raise NotImplementedError

    def divided(self, pieces: Sequence[Piece], count: int) -> list[Sequence[Piece]]:
        return in_runs(pieces, count)

    def read_result(self, share: Share[Piece], reply: str) -> str | None:
        """The text of the thought that a reply holds, or None if it is unreadable."""
        raise NotImplementedError

    def checked(self, step: Step, thought: Thought, share: Share[Piece]) -> Thought:
        """A result with all that can be said of it without a call."""
        raise NotImplementedError

    def critique(self, thought: Thought, share: Share[Piece]) -> str:
        raise NotImplementedError

    def result_tokens(self, share: Share[Piece]) -> int:
        """A generous bound on the length of a result."""
        raise NotImplementedError

    def result_schema(self, share: Share[Piece]) -> dict[str, Any] | None:
        """Where the server takes one, it keeps a small model from rambling."""
        return None

    def prompt_values(self, share: Share[Piece]) -> dict[str, object]:
        return {"input": self.written(share.pieces), "count": len(share.pieces)}

    def canonical(self, text: str) -> str:
        return self.written(self.pieces(text))

    def describe(self, problem: str) -> str:
        return counted(len(self.pieces(problem)), self.piece_name)

    def statement(self, step: Step, thought: Thought) -> str:
        return self.written(self.share(step.graph, thought).pieces)

    def share(self, graph: ThoughtGraph, *thoughts: Thought) -> Share[Piece]:
        whole = self.pieces(graph.root.text)
        pieces = [each for source in _sources(graph, thoughts) for each in self.pieces(source.text)]
        is_whole = Counter(pieces) == Counter(whole)
        return Share(graph.root.text, whole if is_whole else pieces, is_whole)

    def generate(self, step: Step, moves: Sequence[Move]) -> list[Outcome]:
        shares = [self.share(step.graph, *move.parents) for move in moves]
        batches = [self._requests(step, *each) for each in zip(moves, shares, strict=True)]
        readers = [
            partial(self.read_result, share)
            for share, batch in zip(shares, batches, strict=True)
            for _ in batch
        ]
        readings = iter(ask_and_read(step, [each for batch in batches for each in batch], readers))
        outcomes = []
        for move, share, batch in zip(moves, shares, batches, strict=True):
            if move.operation == "split":
                outcomes.append(Outcome(self._parts(share, move.count)))
                continue
            own = list(islice(readings, len(batch)))
            remark = self._critique(move, share) if _prompt_for(move) == "refine" else ""
            results = [Thought(x.value, calls=x.calls, remark=remark) for x in own if x.value]
            outcomes.append(outcome_of([self.checked(step, x, share) for x in results], own))
        return outcomes

    def adopt(self, step: Step, thought: Thought) -> Thought:
        if not is_input(thought):
            return self.checked(step, thought, self.share(step.graph, thought))
        try:
            self.pieces(thought.text)
        except InputError as error:
            return replace(thought, cut="invalid", remark=error.message.removesuffix("."))
        return thought

    def _parts(self, share: Share[Piece], count: int) -> list[Thought]:
        """Cutting needs no judgement, so it costs no call and loses nothing."""
        parts = self.divided(share.pieces, count)
        return [
            Thought(
                self.written(part),
                gloss=f"Part {place} of {len(parts)}, {counted(len(part), self.piece_name)}",
            )
            for place, part in enumerate(parts, 1)
        ]

    def _critique(self, move: Move, share: Share[Piece]) -> str:
        return f"{move.note} {self.critique(move.parents[0], share)}".strip()

    def _requests(self, step: Step, move: Move, share: Share[Piece]) -> list[Request]:
        if move.operation == "split":
            return []
        asked = _prompt_for(move)
        results = [] if asked in ("generate", "answer") else [each.text for each in move.parents]
        values = self.prompt_values(share) | {
            "results": self.separator.join(results),
            "note": self._critique(move, share) if asked == "refine" else move.note,
            "dead_ends": self.dead_ends_below(step, move.parents[0]),
        }
        data = {"problem": share.problem, "input": values["input"], "results": results}
        tokens = _ROOM_TO_TALK + self.result_tokens(share)
        request = self.request(step, asked, data, values, max_tokens=tokens)
        if asked != "answer":  # which is free to reason first
            request = replace(request, schema=self.result_schema(share))
        return [replace(request, sample=move.first_sample + each) for each in range(move.count)]


def is_input(thought: Thought) -> bool:
    return not thought.parents or thought.operation == "split"


def in_runs(items: Sequence[Item], count: int) -> list[Sequence[Item]]:
    """At most `count` runs, none empty, whose lengths differ by one at most."""
    count = max(1, min(count, len(items)))
    cuts = [len(items) * place // count for place in range(count + 1)]
    return [items[start:end] for start, end in pairwise(cuts)]


def _prompt_for(move: Move) -> str:
    """A step below a result corrects it, and whatever is asked of bare input is to solve it."""
    if any(map(is_input, move.parents)):
        return "answer" if move.operation == "answer" else "generate"
    return "refine" if len(move.parents) == 1 else move.operation


def _sources(graph: ThoughtGraph, thoughts: Sequence[Thought]) -> list[Thought]:
    """The nearest inputs above the thoughts, without those that another of them includes."""
    seen = {thought.id for thought in thoughts}
    waiting, found = list(thoughts), dict[str, Thought]()
    while waiting:
        thought = waiting.pop()
        if is_input(thought):
            found[thought.id] = thought
        else:
            waiting += [graph[parent] for parent in thought.parents if parent not in seen]
            seen.update(thought.parents)
    return [
        found[each]
        for each in sorted(found, key=graph.position)
        if not any(above.id in found for above in graph.path(found[each])[:-1])
    ]
