"""From a graph to its scene: fold, size and place, keeping what an earlier scene allows."""

from dataclasses import replace

import numpy as np

from tot_gui.drawing.boxes import CARD, WAYPOINT, Boxes, make_boxes, wanted_boxes
from tot_gui.drawing.folding import apply_folds
from tot_gui.drawing.layout import Layers, arrange
from tot_gui.drawing.scene import Arrangement, Scene
from tot_gui.drawing.sizing import box_sizes, chip_sizes
from tot_gui.drawing.splicing import splice, spread
from tot_gui.drawing.standings import Standings, rows_of
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.rules import Floats, Mask

LARGE = 3000  # boxes; from here on, a change moves only the boxes that are in its way
_LEVEL_GAP, _WIDEST_LEVEL_GAP = 46.0, 150.0
_TIGHT = 0.55  # of the gaps, where cards are narrowed to fit a page
_BETWEEN_CHIPS, _ROOM_FOR_TAGS = 7.0, 16.0
_GAP_PER_RISE = 0.07  # steep edges need more room to be told apart


def build_scene(
    graph: ThoughtGraph, arrangement: Arrangement | None = None, before: Scene | None = None
) -> Scene:
    """`before`, an earlier scene of the same session, saves most of the work."""
    arrangement = arrangement or Arrangement()
    standings = Standings(graph)
    shown = apply_folds(standings, arrangement.folds)
    wanted = wanted_boxes(shown, rows_of(graph, arrangement.expanding))
    spliced = _spliced(before, graph, arrangement, wanted) if before else None
    if spliced:
        boxes = spliced[0]
    else:
        has_gaps = arrangement.folds.only is not None
        boxes = make_boxes(graph.columns, wanted, arrangement.most_merged, has_gaps=has_gaps)
    if arrangement.chips:
        length, breadth = chip_sizes(standings, boxes, arrangement.chips, arrangement.top_down)
    else:
        length, breadth = box_sizes(
            graph, boxes, arrangement.full_text, arrangement.widest, arrangement.top_down
        )
    if arrangement.top_down:
        length, breadth = breadth, length
    if before and boxes is before.boxes and before.has_sizes(length, breadth):
        return before.showing(standings, arrangement, shown)
    if spliced and len(boxes.targets) < len(boxes.kind):
        across = spread(*spliced, breadth)
    else:
        across = arrange(Layers(boxes.level, breadth, boxes.sources, boxes.targets))
        order = np.argsort(across + boxes.level * (np.ptp(across) + 1), kind="stable")
        boxes, across = boxes.reordered(order), across[order]
        length, breadth = length[order], breadth[order]
    if arrangement.chips:
        has_tag = rows_of(graph, arrangement.folds.pinned)[boxes.owner] & (not arrangement.top_down)
        across = _stack(boxes, breadth + _ROOM_FOR_TAGS * has_tag)
    levels = _place_levels(boxes, across, length, arrangement)
    return Scene(standings, arrangement, shown, boxes, across, breadth, length, *levels)


def between(before: Scene, after: Scene, progress: float) -> Scene:
    """On the way from one scene to the next: new boxes fade in and spread from their parents."""
    match = after.matches_in(before)
    start = np.where(match >= 0, before.across[match], np.nan)
    for source, target in zip(after.boxes.sources, after.boxes.targets, strict=True):
        if np.isnan(start[target]):
            start[target] = start[source]
    start = np.where(np.isnan(start), after.across, start)
    return replace(
        after,
        across=start + (after.across - start) * progress,
        opacity=np.where((match >= 0) | (after.boxes.kind == WAYPOINT), 1.0, progress**2),
        cache={},
    )


def _spliced(
    before: Scene, graph: ThoughtGraph, arrangement: Arrangement, wanted: Mask
) -> tuple[Boxes, Floats] | None:
    """None where a fresh layout is as cheap, or where the old one is no guide."""
    columns, old = graph.columns, before.columns
    if len(before) <= LARGE or _outline(before.arrangement) != _outline(arrangement):
        return None
    shared = columns.shared_with(old)
    if columns.merges.size or old.merges.size:
        had = wanted_boxes(before.shown, rows_of(before.graph, before.arrangement.expanding))
        is_same = shared == len(old) and np.array_equal(wanted, had)
        return (before.boxes, before.across) if is_same else None
    boxes = before.boxes
    if boxes.owner[0] != wanted[CARD].argmax() or boxes.owner[0] >= shared:
        return None
    if shared < min(len(old), len(columns)):  # rows after an undo have gone to other thoughts
        boxes = replace(boxes, owner=np.where(boxes.owner < shared, boxes.owner, len(columns)))
    return splice(boxes, before.across, wanted, columns.parent)


def _outline(each: Arrangement) -> tuple[object, ...]:
    return each.top_down, replace(each.folds, pinned=frozenset(), opened=frozenset())


def _stack(boxes: Boxes, breadth: Floats) -> Floats:
    """Each level in the least room, around one middle line."""
    taken = breadth + _BETWEEN_CHIPS
    totals = np.bincount(boxes.level, taken)
    across: Floats = np.cumsum(taken) - taken / 2 - (np.cumsum(totals) - totals / 2)[boxes.level]
    return across


def _place_levels(
    boxes: Boxes, across: Floats, length: Floats, arrangement: Arrangement
) -> tuple[Floats, Floats]:
    firsts = np.searchsorted(boxes.level, np.arange(boxes.level[-1] + 1))
    thickness = np.maximum.reduceat(length, firsts)
    gaps = np.zeros(len(firsts))
    if len(firsts) > 1:
        rise = np.abs(across[boxes.sources] - across[boxes.target_rows])
        steepest = np.maximum.reduceat(rise, np.searchsorted(boxes.targets, firsts[1:]))
        gaps[1:] = np.minimum(_LEVEL_GAP + _GAP_PER_RISE * steepest, _WIDEST_LEVEL_GAP).round()
    if arrangement.chips:
        gaps[1:] = arrangement.chips.level_gap
    elif arrangement.widest:
        gaps *= _TIGHT
    ends = np.cumsum(gaps + thickness)
    return ends - thickness, ends
