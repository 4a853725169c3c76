"""Graph operations by hand: aggregate, distill, refine and split."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from tot_gui.errors import InputError, TotError
from tot_gui.search import engine, operations
from tot_gui.search.authors import USER
from tot_gui.search.refining import improvement, is_beyond_improving
from tot_gui.search.strategies import name_or_count
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move, Plan
from tot_gui.thoughts.task import Step, Task
from tot_gui.thoughts.text import in_words, storable
from tot_gui.thoughts.thought import Group, Operation, Thought

VERBS: dict[Operation, str] = {
    "aggregate": "Merge",
    "distill": "Distill",
    "refine": "Refine",
    "split": "Split",
}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Order:
    """What the user asks for. With nothing `typed`, the model does the work."""

    operation: Operation
    note: str = ""  # the critique, or an instruction
    count: int = 1  # parts of a split, or rounds of refinement at most
    typed: Sequence[Thought] = ()


def obstacle(operation: Operation, parents: Sequence[Thought]) -> str:
    """Why the operation cannot be done on these thoughts; empty when it can."""
    verb = VERBS[operation].lower()
    if operation in ("aggregate", "distill"):
        if len(parents) < 2:
            return f"Select two or more thoughts to {verb}."
    elif len(parents) != 1:
        return f"Select one thought to {verb}."
    if operation != "split" and not all(parent.parents for parent in parents):
        return f"Select thoughts to {verb}, not the problem itself."
    if any(parent.cut == "invalid" for parent in parents):
        return "The checker rejected this thought, so nothing can build on it. Edit it instead."
    return ""


def operate(draft: Draft, task: Task, step: Step, parents: Sequence[Thought], order: Order) -> str:
    """Parents that were out come back, as the result would otherwise be muted from the start."""
    ids = sorted({parent.id for parent in parents}, key=draft.position)
    parents = [draft[each] for each in ids]
    if why_not := obstacle(order.operation, parents):
        raise InputError(why_not)
    if order.operation == "split" and (len(order.typed) or order.count) < 2:
        raise InputError("A split needs two parts or more.")
    for parent in parents:
        if not draft.is_live(draft[parent.id]):
            operations.revive(draft, USER, parent)
    if order.typed:
        _take_typed(draft, task, step, _move(draft, parents, order), order.typed)
    else:
        _ask_model(draft, task, step, parents, order)
    return f"{VERBS[order.operation]} {names_of(draft, parents)}"


def names_of(graph: ThoughtGraph, thoughts: Sequence[Thought]) -> str:
    if 1 < len(thoughts) <= _MOST_NAMED:
        return in_words([*map(graph.label, thoughts)])
    return name_or_count(graph, thoughts)


def _take_typed(draft: Draft, task: Task, step: Step, move: Move, typed: Sequence[Thought]) -> None:
    operations.add(draft, USER, move, typed, partial(task.adopt, step))
    # The user is still at the form, and can put right what the checker cannot read.
    if refused := next((each for each in draft.added() if each.cut == "invalid"), None):
        raise InputError(f"The checker rejects this: {refused.remark}.")


def _ask_model(
    draft: Draft, task: Task, step: Step, parents: Sequence[Thought], order: Order
) -> None:
    if order.operation not in task.graph_operations:
        verb = VERBS[order.operation].lower()
        raise InputError(f"No model can {verb} thoughts in this session.", "Type the result.")
    for _ in range(order.count if order.operation == "refine" else 1):
        known = len(draft)
        plan = Plan("", (_move(draft, parents, order),))
        (outcome,) = engine.carry_out(plan, draft, task, step)
        if not draft.added():
            raise TotError(outcome.fault or "The model gave nothing new.")
        better = improvement(draft, parents[0], draft.thoughts[known:])
        if better is None or is_beyond_improving(draft, better):
            return
        parents = [better]


def _move(graph: ThoughtGraph, parents: Sequence[Thought], order: Order) -> Move:
    operation, note = order.operation, storable(order.note.strip())
    ids = tuple(parent.id for parent in parents)
    earlier = sum(child.parents == ids for child in graph.children(parents[0]))
    if operation == "split":
        return Move(tuple(parents), order.count, operation, note=note, sample=earlier)
    # The threshold and the vetoes apply, but the result needs no slot in the beam.
    group = Group(f"{operation} of {' '.join(ids)}", limited=False)
    return Move(tuple(parents), 1, operation, group, note=note, sample=earlier)
