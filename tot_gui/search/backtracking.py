"""Giving up on a thought, and finding the next best place to go on from."""

from collections.abc import Iterable

from tot_gui.errors import InputError
from tot_gui.search.strategies import name_of
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import RULE_REASONS, Thought

_WORTH_A_TRY = {None, "not_picked", *RULE_REASONS}


def backtrack(draft: Draft, thought: Thought) -> str:
    if not thought.parents:
        raise InputError("There is nothing to backtrack from yet.", "Select a thought first.")
    if thought.dead_end:
        raise InputError(f"{name_of(draft, thought)} is a dead end already.")
    draft.update(thought, dead_end=True)
    ancestors = [each for each in reversed(draft.path(thought)) if draft.is_live(each)]
    summary = f"Backtrack from {name_of(draft, thought)}"

    nearest = (_best_untried(draft, draft.children(ancestor)) for ancestor in ancestors)
    alternative = next(filter(None, nearest), None) or _best_untried(draft, draft)
    if alternative is None:
        draft.move_cursor(focus=ancestors[0].id, resample=ancestors[0].id)
        return summary
    if alternative.cut:
        draft.update(alternative, cut=None, revived=True)
    draft.move_cursor(focus=alternative.id, resample=None)
    return f"{summary} to {name_of(draft, alternative)}"


def _best_untried(graph: ThoughtGraph, thoughts: Iterable[Thought]) -> Thought | None:
    return graph.best(
        thought
        for thought in thoughts
        if thought.cut in _WORTH_A_TRY
        and not (thought.dead_end or graph.is_expanded(thought) or graph.is_muted(thought))
    )
