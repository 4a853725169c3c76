"""Graphs to draw, and what must hold for every picture of one."""

import random

import numpy as np

from tot_gui.drawing.boxes import CARD, WAYPOINT
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.history import History
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.snapshot import Diagnosis, Snapshot
from tot_gui.thoughts.thought import Group, Thought

TITLES = (
    "Answer with the shortest proof that covers every one of the remaining cases",
    "Factor the polynomial",
    "Check the boundary cases",
    "Differentiate both sides",
    "Try a counterexample",
    "Simplify",
    "Reconsider the assumptions",
)


def grown(graph, seed, count, merges=0.0, seq=2):
    """The graph with random thoughts added and a few cuts changed."""
    chance, draft = random.Random(seed), Draft(graph, seq)
    if not len(draft):
        draft.add(Thought("Problem"))
    for _ in range(count):
        recent = draft.thoughts[-chance.choice((4, 40, 4000)) :]
        parents = chance.sample(recent, min(len(recent), 3 if chance.random() < merges else 1))
        thought = Thought("word " * chance.randint(1, 30), overall=chance.randint(0, 10))
        draft.add(thought, parents=tuple(each.id for each in parents))
    for thought in chance.sample(draft.thoughts[1:], (len(draft) - 1) // 3):
        if not draft.has_children(thought):
            draft.update(thought, cut=None if thought.cut else "beam")
    return draft.finish()


def searched(seed, levels, children, keep):
    """A finished beam search whose winner is wrong, as it lost the right answer halfway."""
    chance, draft = random.Random(seed), Draft()
    draft.add(Thought(TITLES[0]))
    kept, cuts = draft.thoughts[:1], []
    for level in range(1, levels + 1):
        first = len(draft)
        for parent in kept:
            for _ in range(children):
                thought = Thought(
                    chance.choice(TITLES),
                    overall=round(chance.uniform(1, 10), chance.choice((0, 1, 2, 2, 2))),
                    group=Group(f"level {level}"),
                    stale=chance.random() < 0.3,
                    by_user=chance.random() < 0.3,
                )
                draft.add(thought, parents=(parent.id,))
        ranked = sorted(draft.thoughts[first:], key=lambda each: -each.overall)
        kept = ranked[:keep]
        cuts += ranked[keep : keep + 1]
        for thought in ranked[keep:]:
            draft.update(thought, cut="beam")
    lost = cuts[len(cuts) // 2]
    start = Event(1, None, "start", "Start", 0, tuple(draft.finish()), (), Settings(keep=keep))
    diagnosis = Diagnosis("pruned", "", lost.id, lost.level)
    return Snapshot(History([start]), status="finished", diagnosis=diagnosis)


def from_links(links, **fields):
    """`links` gives each thought's parents as a string of one-letter ids. The root is “r”."""
    draft = Draft()
    draft.add(Thought("r", "r"))
    for name, parents in links.items():
        draft.add(Thought(name, name, tuple(parents), **fields.get(name, {})))
    return draft.finish()


def cards(scene):
    return {scene.owner(box).id for box in np.flatnonzero(scene.boxes.kind == CARD)}


def assert_tidy(scene):
    """No overlap. Edges join neighbouring levels and so bend where there is no card."""
    boxes, spans = scene.boxes, scene.box_spans
    assert (np.diff(boxes.level) >= 0).all()
    assert (spans.low[1:] > spans.high[:-1])[np.diff(boxes.level) == 0].all()
    assert (scene.level_start[1:] > scene.level_end[:-1]).all()
    assert (scene.length <= (scene.level_end - scene.level_start)[boxes.level] + 1e-6).all()
    assert (boxes.level[boxes.targets] - boxes.level[boxes.sources] == 1).all()


def drawn_links(scene):
    """The (parent, child) ids that edges join, through any waypoints."""
    boxes = scene.boxes
    return {
        (scene.owner(source).id, scene.owner(target).id)
        for source, target in zip(boxes.sources, boxes.targets, strict=True)
        if boxes.kind[source] == CARD and boxes.kind[target] in (CARD, WAYPOINT)
    }
