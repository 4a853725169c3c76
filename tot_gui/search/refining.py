"""When refinement goes on, in a plan and by hand alike."""

from collections.abc import Sequence

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.thought import Thought


def is_beyond_improving(graph: ThoughtGraph, thought: Thought) -> bool:
    score = graph.score(thought)
    is_perfect = score is not None and graph.settings.rubric.scale.fraction(score) == 1
    return thought.verified or is_perfect


def improvement(
    graph: ThoughtGraph, thought: Thought, versions: Sequence[Thought]
) -> Thought | None:
    """The new version to go on from: one that scores higher, or that the user brought back."""
    return graph.best(
        version
        for version in versions
        if graph.is_live(version)
        and (version.revived or version.verified or graph.merit(version) > graph.merit(thought))
    )
