"""Where the camera goes when the scene changes, or a thought is asked for."""

import numpy as np
from PySide6.QtCore import QRectF

from tot_gui.drawing.boxes import CARD, PLACEHOLDER
from tot_gui.drawing.camera import Camera, fitted
from tot_gui.drawing.frame import shows_dots
from tot_gui.drawing.scene import Scene

READABLE = 0.9


def fit_if_legible(before: Scene, after: Scene, camera: Camera, area: QRectF) -> Camera | None:
    """A fitted view stays fitted, unless that would turn its cards into dots."""
    whole = fitted(after.bounds, area)
    return whole if shows_dots(before, camera) or not shows_dots(after, whole) else None


def keeping_place(
    before: Scene, after: Scene, camera: Camera, area: QRectF, selected: tuple[str, ...]
) -> Camera:
    """Holds still the selected card if it is in view, else the box nearest the middle."""
    match = after.matches_in(before)
    now_at = np.full(len(before), -1)
    now_at[match[match >= 0]] = np.flatnonzero(match >= 0)
    seen = camera.rect_to_scene(area)
    candidates = before.boxes_in(seen)
    candidates = candidates[now_at[candidates] >= 0]
    if not len(candidates):
        return camera.including(after.bounds, area)
    chosen = {before.card(each) for each in selected}

    def distance(box: int) -> tuple[bool, float]:
        return box not in chosen, (before.rect(box).center() - seen.center()).manhattanLength()

    anchor = min(candidates[:: len(candidates) // 300 + 1].tolist(), key=distance)
    pixel = camera.to_pixel(before.rect(anchor).topLeft())
    return camera.placing(after.rect(now_at[anchor]).topLeft(), pixel)


def following_growth(before: Scene, after: Scene, camera: Camera, area: QRectF) -> Camera:
    """Moves just enough to show what a step added or, failing that, the best of it."""
    boxes, columns = after.boxes, after.columns
    is_new = (boxes.kind == CARD) & (boxes.owner >= columns.shared_with(before.columns))
    is_new |= (boxes.kind == PLACEHOLDER) & (after.matches_in(before) < 0)
    new = np.flatnonzero(is_new)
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
    if not shows_dots(scene, camera) and area.adjusted(-2, -2, 2, 2).contains(
        camera.rect_to_pixels(rect)
    ):
        return camera
    zoom = max(camera.zoom, READABLE)
    centred = Camera(zoom, zoom).placing(rect.center(), area.center())
    return centred.including(scene.bounds, area).including(rect, area)
