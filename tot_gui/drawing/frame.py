"""One picture to paint: a scene, seen through a camera."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from tot_gui.drawing.boxes import WAYPOINT
from tot_gui.drawing.camera import SMALLEST_PRINT, Camera
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.palette import Palette
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.sizing import MOST_MEASURED
from tot_gui.thoughts.rules import Floats, Ints, Mask

# In pixels, the least that holds a word and a score: on one line, or on two.
_SMALLEST_CHIPS = ((94, 14), (72, 30))
_SMALLEST_CHIPS_AMONG_MANY = ((104, 20),)  # or a frame could hold hundreds of them
_OVERHANG = 12  # pixels by which rings and tags reach past their box


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    camera: Camera
    area: QRectF  # in pixels
    palette: Palette
    marks: Marks
    lit: Mask | None = None  # by row: the selection and all that fed it
    is_hurried: bool = False  # the view is moving, and a finer frame will follow
    covered: float = 0  # pixels at the foot of the area, where controls float

    @property
    def print_scale(self) -> float:
        return max(self.camera.zoom, SMALLEST_PRINT)

    @property
    def shows_dots(self) -> bool:
        return shows_dots(self.scene, self.camera)

    @cached_property
    def reach(self) -> tuple[Ints, float, float]:
        margin = _OVERHANG * self.print_scale
        area = self.area.adjusted(-margin, -margin, margin, margin)
        return self.scene.reach(self.camera.rect_to_scene(area))

    @cached_property
    def boxes(self) -> Ints:
        """Those in view."""
        found = self.scene.box_spans.within(*self.reach)
        return found[np.not_equal(self.scene.boxes.kind[found], WAYPOINT)]

    @property
    def scales(self) -> tuple[float, float]:
        """Along the levels, and across them."""
        pair = self.camera.scale_x, self.camera.scale_y
        return pair[::-1] if self.scene.arrangement.top_down else pair

    def pixels(self, along: Floats, across: Floats) -> tuple[Floats, Floats]:
        x, y = (across, along) if self.scene.arrangement.top_down else (along, across)
        camera = self.camera
        return x * camera.scale_x + camera.shift_x, y * camera.scale_y + camera.shift_y

    def rects(self, boxes: Ints) -> Floats:
        """The x, y, width and height of each, in pixels."""
        scene, (along_scale, across_scale) = self.scene, self.scales
        corners = self.pixels(
            scene.level_start[scene.boxes.level[boxes]], scene.box_spans.low[boxes]
        )
        sizes = scene.length[boxes] * along_scale, scene.breadth[boxes] * across_scale
        return np.column_stack([*corners, *sizes[:: -1 if scene.arrangement.top_down else 1]])


def shows_dots(scene: Scene, camera: Camera) -> bool:
    """Whether the cards would be too small for a word and a score."""
    size = scene.point(*scene.usual_size)
    width, height = size.x() * camera.scale_x, size.y() * camera.scale_y
    least = _SMALLEST_CHIPS_AMONG_MANY if len(scene) > MOST_MEASURED else _SMALLEST_CHIPS
    return not any(width >= wide and height >= high for wide, high in least)
