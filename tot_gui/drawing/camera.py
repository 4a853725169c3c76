"""From the scene to pixels.

Cards keep their shape while their text is readable. Further out, an axis stops shrinking once all
of it fits, so a tree that is far taller than it is wide still fills the view.
"""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF

SMALLEST_PRINT = 0.8  # text is never drawn smaller than this; a card says less instead
CLOSEST = 3.0
_CLOSEST_FIT = 1.25
_FURTHEST = 0.1  # or half of what fits, if that is less


@dataclass(frozen=True)
class Camera:
    scale_x: float = 1.0
    scale_y: float = 1.0
    shift_x: float = 0.0
    shift_y: float = 0.0

    @property
    def zoom(self) -> float:
        return min(self.scale_x, self.scale_y)

    def to_pixel(self, point: QPointF) -> QPointF:
        return QPointF(
            point.x() * self.scale_x + self.shift_x, point.y() * self.scale_y + self.shift_y
        )

    def to_scene(self, pixel: QPointF) -> QPointF:
        return QPointF(
            (pixel.x() - self.shift_x) / self.scale_x, (pixel.y() - self.shift_y) / self.scale_y
        )

    def rect_to_pixels(self, rect: QRectF) -> QRectF:
        return QRectF(self.to_pixel(rect.topLeft()), self.to_pixel(rect.bottomRight()))

    def rect_to_scene(self, pixels: QRectF) -> QRectF:
        return QRectF(self.to_scene(pixels.topLeft()), self.to_scene(pixels.bottomRight()))

    def moved(self, by: QPointF) -> "Camera":
        return replace(self, shift_x=self.shift_x + by.x(), shift_y=self.shift_y + by.y())

    def placing(self, point: QPointF, at: QPointF) -> "Camera":
        """Moved so that a point of the scene is at a pixel."""
        return self.moved(at - self.to_pixel(point))

    def zoomed(self, zoom: float, at: QPointF, bounds: QRectF, area: QRectF) -> "Camera":
        """What is under the pixel `at` stays there."""
        return _scaled(zoom, bounds, area).placing(self.to_scene(at), at)

    def including(self, rect: QRectF, area: QRectF) -> "Camera":
        """Moved as little as brings `rect` into the area, or fills the area with it."""
        seen = self.rect_to_pixels(rect)
        across = _nudge(area.left() - seen.left(), area.right() - seen.right())
        return self.moved(
            QPointF(across, _nudge(area.top() - seen.top(), area.bottom() - seen.bottom()))
        )

    def towards(self, other: "Camera", progress: float) -> "Camera":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Camera(*(start + (end - start) * progress for start, end in pairs))


def fitted(bounds: QRectF, area: QRectF) -> Camera:
    zoom = min(*_fits(bounds, area), _CLOSEST_FIT)
    return _scaled(zoom, bounds, area).placing(bounds.center(), area.center())


def stretched(bounds: QRectF, area: QRectF) -> Camera:
    """Fills the area both ways, whatever that does to shapes."""
    return Camera(*_fits(bounds, area)).placing(bounds.center(), area.center())


def _fits(bounds: QRectF, area: QRectF) -> tuple[float, float]:
    return max(area.width(), 1) / bounds.width(), max(area.height(), 1) / bounds.height()


def _scaled(zoom: float, bounds: QRectF, area: QRectF) -> Camera:
    floors = [min(fit, SMALLEST_PRINT) for fit in _fits(bounds, area)]
    whole = min(floors)
    zoom = min(max(zoom, min(whole / 2, _FURTHEST)), CLOSEST)
    return Camera(*(max(zoom, floor * min(1, zoom / whole)) for floor in floors))


def _nudge(to_align_start: float, to_align_end: float) -> float:
    low, high = sorted((to_align_start, to_align_end))
    return min(max(0.0, low), high)
