"""Where the camera goes when the scene changes, or a thought is asked for."""

import numpy as np
from PySide6.QtCore import QRectF

from tot_gui.drawing.boxes import PLACEHOLDER, WAYPOINT
from tot_gui.drawing.camera import SMALLEST_PRINT, Camera, fitted
from tot_gui.drawing.frame import shows_dots
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.sizing import MOST_MEASURED
from tot_gui.drawing.squeezing import squeezed
from tot_gui.thoughts.titles import has_pages

_READABLE = 0.9
_ROOM_FOR_WORDS = 88  # pixels
_MOST_CONSIDERED = 100


def first_look(scene: Scene, area: QRectF, selected: tuple[str, ...]) -> Camera:
    """All of it or, where a little scrolling buys readable text, the part that matters most."""
    camera = fitted(scene.bounds, area)
    least = SMALLEST_PRINT if has_pages(scene.graph) else 0  # a title needs a whole card
    if len(scene) > MOST_MEASURED or (_is_legible(scene, camera) and camera.zoom >= least):
        return camera
    while not _is_legible(scene, camera) or camera.zoom < least:
        camera = camera.zoomed(camera.zoom * 1.1, area.center(), scene.bounds, area)
    box = scene.card(selected[-1] if selected else scene.standings.tip.id)
    rect = scene.rect(box or 0)
    # From the start if that shows it, since a cut under the headings looks like a fault.
    start = camera.placing(scene.bounds.topLeft(), area.topLeft())
    centred = camera.placing(rect.center(), area.center())
    is_in_view = area.adjusted(-1, -1, 1, 1).contains(start.rect_to_pixels(rect))
    return (start if is_in_view else centred).including(scene.bounds, area)


def fit_if_legible(before: Scene, after: Scene, camera: Camera, area: QRectF) -> Camera | None:
    """A fitted view stays fitted, unless that would cost it its text."""
    whole = fitted(after.bounds, area)
    return whole if not _is_legible(before, camera) or _is_legible(after, whole) else None


def keeping_place(
    before: Scene, after: Scene, camera: Camera, area: QRectF, selected: tuple[str, ...]
) -> Camera:
    """Holds still the selected card if it is in view, else the box nearest the middle."""
    seen = camera.rect_to_scene(area)
    chosen = [box for box in map(before.card, selected) if box is not None]
    candidates = before.box_spans.sample(*before.reach(seen), _MOST_CONSIDERED).tolist()
    candidates += [box for box in chosen if seen.intersects(before.rect(box))]
    matches = before.matches_in(after, np.array(candidates, np.int64)).tolist()
    now_at = {box: match for box, match in zip(candidates, matches, strict=True) if match >= 0}
    if not now_at:
        return camera.including(after.bounds, area)

    def distance(box: int) -> tuple[bool, float]:
        return box not in chosen, (before.rect(box).center() - seen.center()).manhattanLength()

    anchor = min(now_at, key=distance)
    pixel = camera.to_pixel(before.rect(anchor).topLeft())
    return camera.placing(after.rect(now_at[anchor]).topLeft(), pixel)


def following_growth(before: Scene, after: Scene, camera: Camera, area: QRectF) -> Camera:
    """Moves just enough to show what a step added or, failing that, the best of it."""
    boxes = after.boxes
    is_new = boxes.owner >= after.columns.shared_with(before.columns)
    if after.arrangement.expanding != before.arrangement.expanding:
        is_new |= boxes.kind == PLACEHOLDER
    new = np.flatnonzero(is_new & (boxes.kind != WAYPOINT))
    if not len(new):
        return camera
    best = new[after.standings.on_best_path[boxes.owner[new]]]
    extremes = (new[0], new[-1], new[after.across[new].argmin()], new[after.across[new].argmax()])
    everything = QRectF()
    for box in extremes:
        everything |= after.rect(box)
    camera = camera.including(everything, area)
    return camera.including(after.rect(best[-1] if len(best) else new[0]), area)


def revealing(scene: Scene, box: int, camera: Camera, area: QRectF) -> Camera:
    """Near enough to read the card, and centred on it unless it is in view already."""
    rect = scene.rect(box)
    if not shows_dots(squeezed(scene, camera), camera) and area.adjusted(-2, -2, 2, 2).contains(
        camera.rect_to_pixels(rect)
    ):
        return camera
    zoom = max(camera.zoom, _READABLE)
    centred = Camera(zoom, zoom).placing(rect.center(), area.center())
    return centred.including(scene.bounds, area).including(rect, area)


def _is_legible(scene: Scene, camera: Camera) -> bool:
    # Top-down, a card cannot borrow room from the gaps, so it needs more of its own.
    width = scene.usual_size[1] / 1.5 if scene.arrangement.top_down else scene.pitch
    return width * camera.scale_x >= _ROOM_FOR_WORDS and not shows_dots(
        squeezed(scene, camera), camera
    )
