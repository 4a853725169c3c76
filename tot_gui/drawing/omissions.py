"""In words: what a picture leaves out for want of room."""

import numpy as np

from tot_gui.drawing.scene import Scene
from tot_gui.thoughts.text import counted


def omissions_of(scene: Scene) -> str:
    return " ".join(filter(None, (_folded(scene), _thinned(scene))))


def _folded(scene: Scene) -> str:
    hidden, columns = scene.shown.crowded_out, scene.columns
    if hidden is None or not hidden.any():
        return ""
    count, out = np.count_nonzero(hidden), np.count_nonzero(hidden & ~columns.is_live)
    total = np.count_nonzero((hidden | scene.shown.thoughts)[1:])
    words = f"Folded to fit: {count:,} of {counted(int(total), 'thought')}"
    if out:
        words += f", {'all' if out == count else f'{out:,}'} of them pruned"
        words += "" if out == count else f" and {count - out:,} kept"
    on_path = int(np.count_nonzero(hidden & scene.standings.on_best_path))
    return f"{words}. That includes {on_path:,} of the best path." if on_path else f"{words}."


def _thinned(scene: Scene) -> str:
    left_out = scene.boxes.links_left_out
    if not left_out:
        return ""
    return f"Large merges show only their first parents: {left_out:,} links are left out."
