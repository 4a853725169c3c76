"""A kind of problem: how its thoughts are made, scored and checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from msgspec import Struct, convert

from tot_gui.errors import InputError
from tot_gui.thoughts.calls import Reply, Request, Usage
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.settings import SIMULATOR, Settings
from tot_gui.thoughts.thought import Operation, Thought


@dataclass(frozen=True)
class Step:
    """All that a task may use. The right answer is not among it."""

    graph: ThoughtGraph
    # Puts requests to the model, all at once, and returns the replies in the same order.
    ask: Callable[[Sequence[Request]], list[Reply]]
    load: Callable[[str], bytes]  # a stored input, by its digest in `settings.inputs`
    dead_end_reasons: Mapping[str, str]  # by thought id
    control: Control

    @property
    def settings(self) -> Settings:
        return self.graph.settings

    @property
    def problem(self) -> str:
        return self.graph.root.text


class Outcome(Struct, frozen=True):
    """What one move yielded. Its thoughts need no id, parents, level or group."""

    thoughts: Sequence[Thought] = ()
    fault: str = ""  # shown on the parent, which can then be retried
    calls: tuple[int, ...] = ()  # the failed calls behind `fault`


class Pick(Struct, frozen=True):
    """A model's selection, best first."""

    thoughts: Sequence[Thought]
    calls: tuple[int, ...] = ()
    fallback: bool = False  # every call failed, so the first were taken


class Evidence(Struct, frozen=True):
    """What lies behind a score: a heading, and lines of text each with its strength."""

    heading: str
    lines: Sequence[tuple[str, str]]


class Judge(Protocol):
    """Knows the right answer, for diagnosis only."""

    def is_right(self, thought: Thought) -> bool:
        """Whether the thought is a right answer."""

    def is_on_track(self, thought: Thought) -> bool:
        """Whether the right answer can still be reached from the thought, or is the thought."""


class Task:
    """Made anew wherever it is needed, so it holds no state. Its attributes say what it can do."""

    title: ClassVar[str] = ""
    # False when thoughts can only be typed or imported.
    can_generate: ClassVar[bool] = True
    # False when it makes and scores thoughts in code, so that no model is asked for.
    makes_calls: ClassVar[bool] = True
    # False when code scores its thoughts, so that no prompt or model makes a score stale.
    scores_by_model: ClassVar[bool] = True
    # `generate` and `score` are quick and do nothing but ask, so they can run again on the
    # replies that have arrived, to show thoughts and scores one by one.
    is_repeatable: ClassVar[bool] = False
    # The problem, its criteria and its prompts are the user's own, as in a decision.
    is_open_ended: ClassVar[bool] = False
    # Its criteria and their weights are a matter of judgement, so a winner has chances.
    is_decision: ClassVar[bool] = False
    # False when the user judges by preference, so that no answer could be expected.
    has_right_answer: ClassVar[bool] = True
    # False when a thought that is only marked as on track may be the right answer itself.
    marks_right_answers: ClassVar[bool] = True
    # A thought reads only below its parent, as “Monthly” does below “Subscription”.
    nests_answers: ClassVar[bool] = False
    # It codes a help-desk ticket, so the list of tickets stays beside it.
    is_ticket: ClassVar[bool] = False
    # The names of its inputs that hold other people's text, which an export leaves out.
    private_inputs: ClassVar[tuple[str, ...]] = ()
    # The task that takes over when this one, which cannot generate, is given a model.
    with_model: ClassVar[str] = ""
    # It obeys the `scoring` setting: by rubric, by vote or by log-probability.
    has_scoring_choice: ClassVar[bool] = False
    # Its prompts carry the user's reasons for dead ends.
    reads_dead_ends: ClassVar[bool] = True
    # Selecting by the model's pick keeps as many as there are branches, unless keep is given.
    pick_keeps_branches: ClassVar[bool] = False
    # Those of split, aggregate, distill and refine that `generate` can carry out.
    graph_operations: ClassVar[tuple[Operation, ...]] = ()
    # The settings that a session starts with, as in the `settings` table of a template.
    defaults: ClassVar[dict[str, Any]] = {}
    # What to type as input. A task that says so is offered in New and by `tot run --task`.
    input_hint: ClassVar[str] = ""
    # The headings under which a table of many inputs holds one, each perhaps with a number.
    columns: ClassVar[tuple[str, ...]] = ()
    # What goes between the cells or the files that make one input.
    separator: ClassVar[str] = "\n"

    @property
    def example(self) -> str:
        """An input to try."""
        return ""

    @property
    def has_stand_in(self) -> bool:
        return type(self).simulate is not Task.simulate

    @property
    def is_instant(self) -> bool:
        """Whether a step is over at once, so that there is nothing to stop or to budget."""
        return self.is_repeatable and not self.makes_calls

    @property
    def is_open_problem(self) -> bool:
        """The user's own problem, which a model works on with the catalogue's prompts."""
        return self.is_open_ended and self.can_generate

    def offline_providers(self, first: Settings) -> list[str]:
        """Those that can work, with no service, on a session that began with these settings."""
        return [SIMULATOR] if self.has_stand_in else []

    def start(self, text: str) -> Problem:
        """The root and the settings for this input, or an `InputError` that says what is wrong."""
        return Problem(Thought(text.strip()), convert(self.defaults, Settings))

    def generate(self, step: Step, moves: Sequence[Move]) -> list[Outcome]:
        """One outcome per move. Thoughts that come back unscored go to `score`."""
        raise InputError("Nothing proposes thoughts in this session.", "Add them by hand.")

    def score(self, step: Step, thoughts: Sequence[Thought]) -> Sequence[Thought]:
        """New versions of the thoughts, scored, or with `fault` set."""
        return thoughts

    def select(self, step: Step, candidates: Sequence[Thought], keep: int) -> Pick:
        """Let the model choose which of more than `keep` candidates survive."""
        raise InputError("This task cannot select by the model's pick.", "Select by score.")

    def conclude(self, step: Step, finalists: Sequence[Thought]) -> Pick | None:
        """When selecting by the model's pick, let it name the winner too."""
        return None

    def adopt(self, step: Step, thought: Thought) -> Thought:
        """Parse and check a thought that the user typed or edited. Makes no call."""
        return thought

    def explain(self, step: Step, thought: Thought) -> list[Evidence]:
        """What lies behind the thought's score, worked out on demand. Makes no call."""
        return []

    def estimate(self, step: Step) -> Usage | None:
        """The calls and tokens that the rest of the search is expected to take."""
        return None

    def judge(self, graph: ThoughtGraph, expected: str | None) -> Judge | None:
        """None when the task cannot tell which thoughts are right."""
        return None

    def simulate(self, request: Request) -> Reply:
        """Stand in for a model, offline."""
        raise InputError("This task has no simulated model.", "Choose a real provider.")
