"""A problem in the user's own words, searched with a language model."""

import re
from collections.abc import Sequence

from tot_gui.tasks.briefing import Briefing
from tot_gui.tasks.judging import score_thoughts, select_by_model
from tot_gui.tasks.problem import simulator
from tot_gui.tasks.problem.checks import with_checks
from tot_gui.tasks.problem.estimating import expected_usage
from tot_gui.tasks.problem.proposing import make_thoughts
from tot_gui.thoughts.calls import Reply, Request, Usage
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move
from tot_gui.thoughts.task import Judge, Outcome, Pick, Step, Task
from tot_gui.thoughts.text import same_meaning_key
from tot_gui.thoughts.thought import Thought


class ProblemTask(Task):
    title = "Open problem"

    def generate(self, step: Step, moves: Sequence[Move]) -> list[Outcome]:
        return make_thoughts(Briefing(step), moves)

    def score(self, step: Step, thoughts: Sequence[Thought]) -> Sequence[Thought]:
        return with_checks(Briefing(step), score_thoughts(step, thoughts))

    def select(self, step: Step, candidates: Sequence[Thought], keep: int) -> Pick:
        return select_by_model(step, candidates, keep)

    def conclude(self, step: Step, finalists: Sequence[Thought]) -> Pick | None:
        return select_by_model(step, finalists, 1) if len(finalists) > 1 else None

    def estimate(self, step: Step) -> Usage | None:
        return expected_usage(step)

    def judge(self, graph: ThoughtGraph, expected: str | None) -> Judge | None:
        return _TextJudge(graph, expected) if expected and expected.strip() else None

    def simulate(self, request: Request) -> Reply:
        return simulator.answer(request)


class _TextJudge:
    """A thought is right when it, or a thought that it develops, says the expected words."""

    def __init__(self, graph: ThoughtGraph, expected: str) -> None:
        wanted = same_meaning_key(expected)
        texts = {each.id: same_meaning_key(each.text) for each in graph if each.parents}
        named = [graph[id_] for id_, text in texts.items() if text == wanted] or [
            graph[id_] for id_, text in texts.items() if _has_phrase(text, wanted)
        ]
        self._right = {each.id for one in named for each in (one, *graph.descendants(one))}
        self._leading = {graph.root.id, *(link.id for one in named for link in graph.path(one))}

    def is_right(self, thought: Thought) -> bool:
        return thought.id in self._right

    def is_on_track(self, thought: Thought) -> bool:
        return thought.id in self._right or thought.id in self._leading


def _has_phrase(text: str, phrase: str) -> bool:
    return re.search(rf"(?<![a-z0-9]){re.escape(phrase)}(?![a-z0-9])", text) is not None
