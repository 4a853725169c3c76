"""Everything that steers a search. A change of settings is an event like any other."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from msgspec import Struct
from msgspec.structs import FieldInfo, asdict, fields

from tot_gui.errors import InputError
from tot_gui.thoughts.limits import MAX_BRANCHES, MAX_DEPTH, MAX_THRESHOLD
from tot_gui.thoughts.parameter import Parameter
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.stages import Stage

SIMULATOR = "simulator"
LOCAL = "local"

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
EFFORTS: tuple[Effort, ...] = get_args(Effort)


class ModelChoice(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Who thinks. It never holds a key."""

    provider: str = ""
    model: str = ""
    base_url: str = ""

    @property
    def title(self) -> str:
        return self.model or self.provider


def _declare(help: str, low: float = -math.inf, high: float = math.inf, **more: Any) -> Any:
    """The arguments of a `Parameter`, but for the name, type and default that its field gives."""
    return {"help": help, "low": low, "high": high, **more}


_on_toolbar = partial(_declare, place="Toolbar")
_in_weights = partial(_declare, place="Weights panel")
_in_budget = partial(_declare, low=0, place="Budget", words={None: "no limit"})

_SELECT = {"score": "By score", "model": "By the model's pick"}
_SCORING = {"rubric": "By rubric", "vote": "By sibling vote", "logprob": "By log-probability"}
_EFFORT = {None: "as in the model settings"}


class Settings(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Defaults are left out when stored, so changing one here would change old sessions.

    A field with a declaration gets a flag, a control and a row in the reference.
    """

    task: str = "problem"  # the name of a task or a plug-in's
    template: str = ""
    inputs: dict[str, str] = {}  # content digests by name: prompts, examples, categories
    levels: tuple[str, ...] = ()  # headings, from the root down
    # What may win: any thought, any leaf, one with a whole answer, or only a verified one.
    winner_rule: Literal["any", "leaf", "answer", "verified"] = "leaf"
    complete_at: int | None = None  # a program's last level, whose thoughts beat unfinished ones

    strategy: Annotated[str, _on_toolbar("How the next step chooses what to expand")] = "beam"
    branches: Annotated[int, _declare("Children per thought", 1, MAX_BRANCHES)] = 3
    depth: Annotated[int, _declare("The last level", 1, MAX_DEPTH)] = 3
    samples: Annotated[
        int,
        _declare("Answers to sample, or votes", 1, MAX_BRANCHES, label="Self-consistency samples"),
    ] = 5
    stages: tuple[Stage, ...] = ()  # for the graph strategy
    parameters: dict[str, bool | int | float | str] = {}  # those that the strategy declares

    rubric: Rubric = Rubric()  # the `criteria`, the `vetoes` and the `scale`
    threshold: Annotated[
        float | None,
        _in_weights("Cut thoughts that score worse than this", -MAX_THRESHOLD, MAX_THRESHOLD),
    ] = None
    keep: Annotated[
        int | None,
        _declare("How many of a group survive; 8/2/1 is by level", 1, metavar="N|N/N/N|all"),
    ] = None
    first_keeps: tuple[int, ...] = ()  # for levels 1, 2 and so on; `keep` is for the rest
    keep_half: Annotated[
        bool, _in_weights("Never keep over half of a group, rounded up", label="At most half")
    ] = False
    keep_ties: Annotated[bool, _in_weights("A tie at the cut-off survives")] = False
    select: Annotated[
        Literal["score", "model"],
        _declare("Who picks the survivors", label="Select survivors", words=_SELECT),
    ] = "score"
    scoring: Annotated[
        Literal["rubric", "vote", "logprob"],
        _declare("How the model scores an open problem's thoughts", words=_SCORING),
    ] = "rubric"

    proposer: ModelChoice = ModelChoice()
    scorer: ModelChoice | None = None  # None: the proposer scores too
    seed: Annotated[int, _declare("Sample n uses this seed plus n", 0, 2**62)] = 0
    temperature: Annotated[
        float | None, _declare("How much replies vary", 0, 2, words={None: "the model's own"})
    ] = None
    effort: Annotated[
        Effort | None, _declare("How long a model thinks", label="Reasoning effort", words=_EFFORT)
    ] = None
    parallel: Annotated[
        int,
        _declare(
            "How many calls go out together",
            1,
            256,
            label="Calls at once",
            flag="--parallel/--sequential",
        ),
    ] = 16
    cached: Annotated[
        bool,
        _declare(
            "Reuse exact replies for 24 hours",
            label="Reuse cached replies",
            flag="--cached/--no-cache",
        ),
    ] = True
    max_calls: Annotated[int | None, _in_budget("Pause before more calls than this in all")] = None
    # "auto" grows with a model's thinking. Offline providers have no token budget.
    max_tokens: Annotated[
        int | Literal["auto"] | None, _in_budget("Pause before more tokens than this in all")
    ] = "auto"
    max_cost: Annotated[float | None, _in_budget("Pause before it costs more than this")] = None

    def __post_init__(self) -> None:
        for name, default, check_range in _LIMITED:
            if (value := getattr(self, name)) is not default:
                check_range(value)
        if self.first_keeps and min(self.first_keeps) < 1:
            raise InputError(f"“keep” is {self.keep_text}, but each level must keep 1 or more.")

    @property
    def is_simulated(self) -> bool:
        return any(each and each.provider == SIMULATOR for each in (self.proposer, self.scorer))

    @property
    def keep_text(self) -> str:
        """Such as “3”, “8/2/1” or “all”."""
        return "/".join(map(str, (*self.first_keeps, self.keep or "all")))

    @property
    def has_keep(self) -> bool:
        return bool(self.keep or self.first_keeps)

    def keep_at(self, level: int) -> int | None:
        return self.first_keeps[level - 1] if 0 < level <= len(self.first_keeps) else self.keep

    def changed(self, **fields: Any) -> Self:
        """A checked copy with some fields replaced.

        `keep` may be by level, as “8/2/1” or a list. It means just that many, so it lifts “at most
        half” unless that is given too. Another strategy starts with its own parameters.
        """
        if "keep" in fields:
            *first, last = parse_keep(fields.pop("keep"))
            fields = {"first_keeps": tuple(first), "keep": last, "keep_half": False} | fields
        if fields.get("strategy", self.strategy) != self.strategy:
            fields.setdefault("parameters", {})
        return type(self)(**(asdict(self) | fields))

    def level_name(self, level: int) -> str:
        if level < len(self.levels):
            return self.levels[level]
        return f"Level {level}" if level else "Problem"


def parse_keep(given: str | int | Sequence[int | None] | None) -> list[int | None]:
    """A number for each level, with None for all. The last goes on, so it is not repeated."""
    keeps: list[int | None]
    if isinstance(given, str):
        if not _KEEP.fullmatch(text := "".join(given.lower().split())):
            raise InputError(
                f"“{given[:30]}” is not a number to keep.",
                "Write a number, “all”, or a number for each level, as in 8/2/1.",
            )
        keeps = [None if word == "all" else int(word) for word in text.split("/")]
    else:
        keeps = [*given] if isinstance(given, Sequence) else [given]
    while len(keeps) > 1 and keeps[-1] == keeps[-2]:
        keeps.pop()
    return keeps


_KEEP = re.compile(r"(-?[0-9]{1,18}/)*(-?[0-9]{1,18}|all)")


def _read_field(field: FieldInfo) -> Parameter[Any]:
    hint, declaration = get_args(field.type)
    parts = [each for part in get_args(hint) or [hint] for each in get_args(part) or [part]]
    kind = next((each for each in parts if each in (bool, int, float)), str)
    allowed = [None] * (type(None) in parts) + [each for each in parts if isinstance(each, str)]
    words = {each: each or "not set" for each in allowed} | declaration.get("words", {})
    return Parameter(field.name, field.default, field_type=kind, **declaration | {"words": words})


SETTINGS = {
    each.name: _read_field(each) for each in fields(Settings) if get_origin(each.type) is Annotated
}
_LIMITED = [
    (name, each.default, each.check_range)
    for name, each in SETTINGS.items()
    if each.choices or each.kind in (int, float)
]
