"""What a strategy asks for in one step."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from msgspec import Struct

from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.parameter import Parameter
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Group, Operation, Thought

# Level by level, down one path, through the stages of a plan, or to whole answers with no search.
Course = Literal["levels", "dive", "stages", "outright"]


class Move(Struct, frozen=True):
    """Make up to `count` new thoughts from these parents."""

    parents: tuple[Thought, ...]
    count: int
    operation: Operation = "generate"
    group: Group | None = None  # where the new thoughts compete; with none, all survive
    stage: str = ""
    note: str = ""  # a critique or an instruction for the prompt
    sample: int | None = None  # where its samples start, if not at the parent's count

    @property
    def first_sample(self) -> int:
        """Number this move's samples from here, so that sampling more gives new ones."""
        return self.parents[0].samples if self.sample is None else self.sample


class Plan(Struct, frozen=True):
    """What a strategy asks for in one step."""

    summary: str  # for the timeline
    moves: tuple[Move, ...]
    dead_ends: tuple[Thought, ...] = ()  # given up before the moves are made
    stages: tuple[str, ...] = ()  # done once the moves are made
    by_majority: bool = False  # equal answers are votes, and the commonest survives
    state: dict[str, Any] | None = None  # JSON: the strategy's new state; None leaves it as it is


def level_group(level: int, limited: bool = True) -> Group:
    return Group(f"level {level}", limited)


# For the inspector: a sentence, and a table whose first row is the headings.
Explanation = tuple[str, Sequence[Sequence[str]]]


class Strategy(ABC):
    """Made anew for each use: all that it knows is in the graph, and in `graph.cursor.state`."""

    title: ClassVar[str]
    advice: ClassVar[str] = ""  # a line on when to choose it
    parameters: ClassVar[tuple[Parameter[Any], ...]] = ()
    # False when all that pass the threshold and the vetoes survive, whatever keep is.
    uses_keep: ClassVar[bool] = True
    course: ClassVar[Course | None] = None  # for forecasts and the bench

    @abstractmethod
    def plan(self, graph: ThoughtGraph) -> Plan | None:
        """The next step, or None when the search is over."""

    def after_scoring(
        self, draft: Draft, plan: Plan, new: Sequence[Thought]
    ) -> dict[str, Any] | None:
        """Ends every step, once its new thoughts are scored and cut.

        It may change thoughts with `draft.update`, and returns the new state, or None.
        """
        return None

    def after_steering(self, draft: Draft) -> None:
        """The user has changed scores, weights or cuts: update what was worked out from them."""
        return

    def can_go_on(self, graph: ThoughtGraph) -> bool:
        """Asked after every change. Override it where that is quicker than making the plan."""
        return self.plan(graph) is not None

    def moves_from(self, graph: ThoughtGraph, parent: Thought) -> tuple[Move, ...]:
        """What expanding a thought means, also when the user asks for it out of turn."""
        return (Move((parent,), graph.settings.branches, group=self.group_below(parent)),)

    def group_below(self, parent: Thought) -> Group:
        """Where a thought's children compete, also when the user adds or asks for them."""
        return level_group(parent.level + 1, self.uses_keep)

    def level_name(self, settings: Settings, level: int) -> str:
        return settings.level_name(level)

    def answers_asked(self, settings: Settings) -> int:
        """How many whole answers it asks for, if its course is outright."""
        return settings.samples

    def expansions_left(self, graph: ThoughtGraph) -> int | None:
        """At most how many thoughts it will still expand, if it counts them. For forecasts."""
        return None

    def describe(self, graph: ThoughtGraph) -> dict[str, str]:
        """Its state in words, by heading, for the strip above the canvas."""
        state = graph.cursor.state
        return {
            name: each if isinstance(each, str) else json.dumps(each, ensure_ascii=False)
            for name, each in state.items()
        }

    def trail(self, graph: ThoughtGraph) -> Sequence[str]:
        """The ids of the thoughts that the last step went through, for the canvas to mark."""
        return ()

    def explain(self, graph: ThoughtGraph, thought: Thought) -> list[Explanation]:
        """Why it went to the thought, or did not."""
        return []
