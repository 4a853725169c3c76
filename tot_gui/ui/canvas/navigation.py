"""Where the arrow keys lead."""

import numpy as np
from PySide6.QtCore import Qt

from tot_gui.drawing.boxes import CARD
from tot_gui.drawing.scene import Scene

_Key = Qt.Key
# As (x, y).
ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}


def neighbour(scene: Scene, thought_id: str | None, key: Qt.Key) -> str | None:
    """The parent, the best child, or the next card on the level. With no start, the first card."""
    box = scene.card(thought_id) if thought_id else None
    if thought_id is None or box is None:
        return scene.owner(0).id
    along, across = ARROWS[key][:: -1 if scene.arrangement.top_down else 1]
    graph, thought = scene.graph, scene.graph[thought_id]
    if along < 0:
        return next((each for each in thought.parents if scene.card(each) is not None), None)
    if along > 0:
        children = [each for each in graph.children(thought) if scene.card(each.id) is not None]
        on_path = [
            each for each in children if scene.standings.on_best_path[graph.position(each.id)]
        ]
        best = graph.best(on_path or list(filter(graph.is_live, children)) or children)
        return best.id if best else None
    boxes = scene.boxes
    first, last = np.searchsorted(boxes.level, boxes.level[box] + np.arange(2)).tolist()
    others = range(box + 1, last) if across > 0 else range(box - 1, first - 1, -1)
    return next((scene.owner(each).id for each in others if boxes.kind[each] == CARD), None)
