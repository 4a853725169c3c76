"""Changing the weights, threshold or keep, and seeing first what that would do."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import asdict

from tot_gui.search.authors import USER
from tot_gui.search.engine import after_steering
from tot_gui.search.operations import choose
from tot_gui.search.pruning import decide, decide_columns, mark_anchors
from tot_gui.search.replay import Replay, was_cut_elsewhere
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.recut import recut
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.rules import NO_GROUP, Ints
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import tip

_FIELD_NAMES = {"rubric": "weights", "inputs": "prompts", "proposer": "model"}


@dataclass(frozen=True)
class Preview:
    graph: ThoughtGraph
    cut: Ints  # the positions of the thoughts that would be cut
    restored: Ints
    # Set for a replay of cuts that were made elsewhere: how many come back unexpanded.
    unexplored: int | None = None
    wrong: str | None = None  # its winner, if that is known not to be the right answer


@dataclass(frozen=True)
class TippingPoint:
    percent: int  # of the weight
    leader: Thought  # who is ahead at just that share; the root if every thought is cut


def list_rules(settings: Settings) -> tuple[object, ...]:
    """All of the settings that ranks and cuts depend on."""
    rubric, keep = settings.rubric, (settings.first_keeps, settings.keep, settings.keep_half)
    scoring = rubric.criteria, rubric.vetoes, rubric.scale.lower_is_better
    return *scoring, *keep, settings.keep_ties, settings.threshold


def changes_cuts(before: Settings, after: Settings) -> bool:
    return list_rules(before) != list_rules(after)


def describe_change(before: Settings, after: Settings) -> str:
    """For the timeline, such as "Change weights, keep 2"."""
    parts = []
    old, new = _described(before), _described(after)
    for name, value in new.items():
        if value != old.get(name):
            shown = _FIELD_NAMES.get(name, name.replace("_", " "))
            if name == "rubric" and _unweighted(before.rubric) != _unweighted(after.rubric):
                shown = "criteria"
            is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
            parts.append(f"{shown} to {value}" if is_plain else shown)
    return f"Change {', '.join(parts)}"


def _described(settings: Settings) -> dict[str, object]:
    fields = asdict(settings) | {"keep": settings.keep_text}
    del fields["first_keeps"], fields["parameters"]
    return fields | settings.parameters


def _unweighted(rubric: Rubric) -> Rubric:
    return rubric.with_weights(dict.fromkeys(rubric.names, 1))


def configure(draft: Draft, settings: Settings) -> None:
    before, draft.settings = draft.settings, settings
    if changes_cuts(before, settings):
        decide(draft)
    if settings.strategy != before.strategy:
        draft.move_cursor(state={})


def preview(graph: ThoughtGraph, settings: Settings) -> Preview:
    unexplored = None
    if is_only_replayed(graph) and graph.settings.rubric.names == settings.rubric.names:
        replayed = Replay.of(graph).under(settings)
        after = recut(graph, settings, replayed.columns.cut)
        unexplored = int(replayed.unexplored.sum())
    else:
        after = _under(graph, settings)
    was_cut, is_cut = graph.columns.cut > 0, after.columns.cut > 0
    cut, restored = np.flatnonzero(is_cut & ~was_cut), np.flatnonzero(was_cut & ~is_cut)
    return Preview(after, cut, restored, unexplored)


def is_only_replayed(graph: ThoughtGraph) -> bool:
    """Whether another program made all the cuts, so that other rules can only be previewed."""
    is_loose = len(graph) > 1 and (graph.columns.slots == NO_GROUP).all()
    return bool(is_loose and graph.settings.select == "score" and was_cut_elsewhere(graph))


def _under(graph: ThoughtGraph, settings: Settings) -> ThoughtGraph:
    before = graph.settings
    is_quick = graph.is_large and before.rubric.names == settings.rubric.names
    if is_quick and changes_cuts(before, settings):
        cuts = decide_columns(graph.columns, settings, mark_anchors(graph))
        if cuts is not None:
            return recut(graph, settings, cuts)
    draft = Draft(graph)
    configure(draft, settings)
    after_steering(draft)
    return draft.finish()


def leave_to_scores(graph: ThoughtGraph) -> ThoughtGraph:
    """The graph as it would be if nobody had chosen a winner."""
    if graph.cursor.chosen is None:
        return graph
    draft = Draft(graph)
    choose(draft, USER, None)
    return draft.finish()


def find_tipping_point(
    graph: ThoughtGraph, criterion: str, control: Control
) -> TippingPoint | None:
    """The whole percentage, nearest to today's, at which another thought leads on scores.

    Each is tried as a slider would set it, so what is returned comes true.
    """
    graph, rubric = leave_to_scores(graph), graph.settings.rubric
    today, leader = 100 * rubric.shares[criterion], tip(graph).id
    others = set(range(101)) - {round(today)} if len(rubric.criteria) > 1 else ()
    for percent in sorted(others, key=lambda each: (abs(each - today), each)):
        control.check()
        settings = graph.settings.changed(rubric=rubric.with_share(criterion, percent / 100))
        if (ahead := tip(_under(graph, settings))).id != leader:
            return TippingPoint(percent, ahead)
    return None
