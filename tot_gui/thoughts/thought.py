"""One node of a search."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Struct

ROOT = "root"

_Value = TypeVar("_Value")
# Marks a field that outputs list by its name, and their readers take back. An int is a count.
Listed = Annotated[_Value, "listed"]

State = Literal["open", "expanded", "pruned", "dead_end"]
Reason = Literal["threshold", "beam", "tie", "veto", "duplicate", "invalid", "not_picked", "user"]
# `generate` takes one step from its parent; `answer` solves the whole problem in one go.
Operation = Literal["generate", "answer", "split", "aggregate", "distill", "refine"]
# A root that is on track says that the source gives the truth about the whole search.
Truth = Literal["right", "on_track", "wrong"]
Span = tuple[float, float]  # the low and the high end of a score, equal unless it is a range

# Cuts that follow from the scores, and so are decided again when the weights change.
RULE_REASONS: frozenset[Reason] = frozenset({"threshold", "beam", "tie", "veto"})


class Group(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The thoughts that compete with each other: a level, or one thought's children."""

    name: str
    limited: bool = True  # False: all that pass the threshold and the vetoes survive
    keep: int | None = None  # a number of slots of its own, in place of the session's


class Thought(Struct, frozen=True, omit_defaults=True, gc=False):
    """Immutable: a change makes a new version. `Draft.add` gives it its id and level."""

    text: str
    id: str = ""
    parents: tuple[str, ...] = ()
    level: int = 0
    # One of generate, answer, split, aggregate, distill and refine.
    operation: Listed[Operation] = "generate"
    gloss: str = ""  # a translation or subtitle
    title: Listed[str] = ""  # given by its maker, to stand for a long text
    language: Listed[str] = ""  # of code, such as "python"; empty for prose
    data: Listed[Any] = None  # JSON: the task's own state, or what else a program or file says

    criteria: dict[str, float] = {}  # its scores by criterion
    # Low and high ends by rater and criterion, or None for plain scores. The user's name is empty.
    ratings: Listed[dict[str, dict[str, Span]] | None] = None
    overall: float | None = None  # a typed, voted or imported score, which weights leave alone
    rationale: dict[str, str] | None = None  # the scorer's reasons, by criterion or "overall"
    user_rationale: dict[str, str] | None = None  # the user's reasons
    visits: Listed[int | None] = None  # Monte Carlo search: the iterations that passed through it
    value: Listed[float | None] = None  # Monte Carlo search: the mean reward of its visits

    answer: str | None = None  # set when the thought answers the whole problem
    verified: Listed[bool] = False  # an exact checker accepted the answer
    final: bool = False  # there is nothing below it to expand
    failed: Listed[bool] = False  # an attempt that crashed: it cannot win, and mutes nothing
    truth: Truth | None = None  # what another program's checker said of it

    group: Group | None = None  # with none, the rules never touch its cut
    cut: Reason | None = None  # why it was pruned
    remark: Listed[str] = ""  # why it is invalid, the critique it answers, the fallback taken
    dead_end: bool = False
    revived: bool = False  # by the user: it survives the rules and uses no slot
    takes_slot: bool = False  # but it does use the slot of the dead end that it replaces
    rank: int = 0  # the order in which a model picked it
    stage: str = ""  # the stage of a plan of operations that made it
    samples: int = 0  # children asked for so far, so that sampling more uses new seeds

    calls: tuple[int, ...] = ()  # the ids of the calls behind it
    fault: str = ""  # why the last call to score or expand it failed
    fallback: bool = False  # taken because every call failed
    by_user: bool = False
    stale: Listed[bool] = False  # an ancestor's text was edited after it was made
    stale_score: Listed[bool] = False  # the prompt, rubric or scorer changed after it was scored
    inferred: Listed[bool] = False  # an importer had to work out its parents

    @property
    def dismissed(self) -> bool:
        return self.cut is not None or self.dead_end
