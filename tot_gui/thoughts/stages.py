"""A plan of graph operations, as a template gives it."""

from functools import lru_cache

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.thoughts.limits import MAX_BRANCHES, check_limit
from tot_gui.thoughts.thought import Operation

_MAX_STAGES = 1_000
_MAX_ROUNDS = 100


class Stage(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    operation: Operation  # one of split, generate, answer, aggregate, distill and refine
    after: tuple[str, ...] = ()  # the stages whose results it takes; with none, the problem
    count: int | None = None  # parts or samples; None follows the session's `branches`
    keep: int | None = None  # the results that go on, for each part; None follows the session
    fan_in: int | None = None  # aggregate and distill: inputs at a time; None takes all
    rounds: int = 1  # refine: at most this many, and only while the score rises
    note: str = ""  # an instruction for the prompt

    def __post_init__(self) -> None:
        for field, low, high in _RANGES:
            value = getattr(self, field)
            if value is not None and not low <= value <= high:
                raise InputError(
                    f"“{field}” of the stage “{self.name}” is {value}.",
                    f"It must be from {low} to {high:,}.",
                )
        if not self.name.strip():
            raise InputError("Every stage of a plan needs a name.")
        if self.operation in ("aggregate", "distill", "refine") and not self.after:
            raise InputError(
                f"The stage “{self.name}” has nothing to {self.operation}.",
                "Name an earlier stage in its `after`.",
            )

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]


_RANGES = (
    ("count", 1, MAX_BRANCHES),
    ("keep", 1, MAX_BRANCHES),
    ("fan_in", 2, MAX_BRANCHES),
    ("rounds", 1, _MAX_ROUNDS),
)

_DEFAULT_PLAN = (
    Stage("ideas", "generate"),
    Stage("hybrid", "aggregate", ("ideas",), count=1),
    Stage("refine", "refine", ("hybrid",), count=1, rounds=2),
)


def stages_of(given: tuple[Stage, ...]) -> tuple[Stage, ...]:
    """For a template with no plan: propose, merge the survivors, and refine the result."""
    return given or _DEFAULT_PLAN


@lru_cache(maxsize=32)
def headings(stages: tuple[Stage, ...]) -> dict[int, str]:
    """By level, the name of the first stage that fills it."""
    ends: dict[str, int] = {}
    names: dict[int, str] = {}
    for stage in stages:
        start = max((ends.get(earlier, 0) for earlier in stage.after), default=0)
        rounds = stage.rounds if stage.operation == "refine" else 1
        for turn in range(1, rounds + 1):
            names.setdefault(start + turn, f"{stage.title} {turn}" if turn > 1 else stage.title)
        ends[stage.name] = start + rounds
    return names


@lru_cache(maxsize=32)
def in_order(stages: tuple[Stage, ...]) -> tuple[Stage, ...]:
    """Each after those it needs, and otherwise as listed. Refuses a plan that is no DAG."""
    import networkx as nx  # slow to import, and most sessions have no plan

    check_limit("The number of stages", len(stages), _MAX_STAGES)
    places = {stage.name: place for place, stage in enumerate(stages)}
    plan: nx.DiGraph[str] = nx.DiGraph()
    for place, stage in enumerate(stages):
        if places[stage.name] != place:
            raise InputError(f"Two stages of the plan are named “{stage.name}”.")
        plan.add_node(stage.name)
        for earlier in stage.after:
            if earlier not in places:
                raise InputError(
                    f"The stage “{stage.name}” comes after “{earlier}”, which is not in the plan.",
                    f"The stages are: {', '.join(places)}.",
                )
            plan.add_edge(earlier, stage.name)
    if not nx.is_directed_acyclic_graph(plan):
        loop = [edge[0] for edge in nx.find_cycle(plan)]
        raise InputError(
            f"The plan goes in a circle: {' → '.join([*loop, loop[0]])}.",
            "To repeat a refinement, give it `rounds`.",
        )
    names = nx.lexicographical_topological_sort(plan, key=places.__getitem__)
    return tuple(stages[places[name]] for name in names)
