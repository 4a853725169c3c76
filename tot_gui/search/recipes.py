"""Chain, self-consistency, tree and graph: four settings of the one engine."""

from dataclasses import dataclass
from typing import Any

from tot_gui.errors import InputError
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Thought


@dataclass(frozen=True)
class Recipe:
    title: str
    advice: str
    changes: dict[str, Any]  # to the task's own settings


RECIPES = {
    "chain": Recipe(
        "Chain",
        "One line of thought with no alternatives. The cheapest, and enough for routine work.",
        {"strategy": "beam", "branches": 1, "keep": 1},
    ),
    "self-consistency": Recipe(
        "Self-consistency",
        "Several whole answers, and the commonest wins. It pays when answers are short.",
        {"strategy": "self-consistency"},
    ),
    "tree": Recipe(
        "Tree",
        "Tries several steps and keeps the best. It pays when there are real alternatives and a "
        "mistake is costly.",
        {"strategy": "beam"},
    ),
    "graph": Recipe(
        "Graph",
        "Follows a plan that merges thoughts. It pays when parts can be solved apart and merged.",
        {"strategy": "graph"},
    ),
}


def with_recipe(settings: Settings, name: str) -> Settings:
    if name not in RECIPES:
        raise InputError(
            f"There is no recipe named “{name}”.", f"Choose one of: {', '.join(RECIPES)}."
        )
    return settings.changed(**RECIPES[name].changes)


def closest_attempt(graph: ThoughtGraph) -> Thought | None:
    """The best whole answer still alive, even one that is not good enough to win."""
    return graph.best(each for each in graph if each.answer is not None and graph.is_live(each))
