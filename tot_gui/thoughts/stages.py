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
    operation: Operation
    after: tuple[str, ...] = ()  # the stages whose results it takes; with none, the problem
    count: int | None = None  # parts or samples; None follows the session's `branches`
    keep: int = 1  # the results that go on, for each part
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


_RANGES = (
    ("count", 1, MAX_BRANCHES),
    ("keep", 1, MAX_BRANCHES),
    ("fan_in", 2, MAX_BRANCHES),
    ("rounds", 1, _MAX_ROUNDS),
)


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
