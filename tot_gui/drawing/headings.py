"""The names of the levels. They stay in view when their cards scroll past."""

import math

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QPainter

from tot_gui.drawing.frame import Frame
from tot_gui.drawing.lettering import LABEL, colour, draw_line, width_of
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.wrapping import elide, wrap
from tot_gui.registry import level_name

_BAND, _GUTTER = 32.0, 104.0
_LEAST_ROOM = {False: 64.0, True: 24.0}  # pixels from one heading to the next, by `top_down`


def heading_margins(scene: Scene) -> QMarginsF:
    return QMarginsF(_GUTTER, 0, 0, 0) if scene.arrangement.top_down else QMarginsF(0, _BAND, 0, 0)


def find_band(frame: Frame) -> QRectF:
    """Where the headings are: beside the graph, or at the edge that it has scrolled past."""
    area, content = frame.area, frame.camera.rect_to_pixels(frame.scene.bounds)
    if frame.scene.arrangement.top_down:
        left = max(area.left(), content.left() - _GUTTER)
        return QRectF(left, area.top(), _GUTTER, area.height())
    return QRectF(area.left(), max(area.top(), content.top() - _BAND), area.width(), _BAND)


def paint_headings(painter: QPainter, frame: Frame) -> None:
    scene, area, palette, band = frame.scene, frame.area, frame.palette, find_band(frame)
    top_down = scene.arrangement.top_down
    content = frame.camera.rect_to_pixels(scene.bounds)
    if content.left() < band.right() - 1 if top_down else content.top() < band.bottom() - 1:
        painter.fillRect(band, colour(palette.canvas))

    pitch = frame.scales[0] * scene.pitch
    stride = _round_up(_LEAST_ROOM[top_down] / pitch)
    levels = frame.reach[0]
    first_level = scene.owner(0).level
    for level in levels[(levels + first_level) % stride == 0].tolist():
        number = scene.graph_level(level)
        name = level_name(scene.graph.settings, number)
        start = frame.camera.to_pixel(scene.point(scene.level_start[level], 0))
        length = (scene.level_end[level] - scene.level_start[level]) * frame.scales[0]
        room = max(length, pitch * stride - 8)
        if level + stride < len(scene.level_start):
            room = (scene.level_start[level + stride] - scene.level_start[level]) * frame.scales[
                0
            ] - 6
        if top_down:
            most = 2 if length > 2 * LABEL.line_height else 1
            lines = wrap(name, LABEL, _GUTTER - 18, most, whole_words=True) or (str(number),)
            for row, line in enumerate(lines):
                middle = start.y() + min(length / 2, 12) + row * LABEL.line_height
                left = band.right() - 17 - width_of(line, LABEL)
                draw_line(painter, left, middle, line, LABEL, palette.dim_text)
            rule = QRectF(band.right() - 12, start.y(), 1, length)
        else:
            line = elide(name, LABEL, room // 4 * 4, whole_words=True)
            if not line or (line != name and name.endswith(f" {number}")):
                line = str(number)  # it says more than “Level…”
            if stride > 1 and start.x() + width_of(line, LABEL) > area.right():
                continue
            draw_line(painter, start.x() + 1, band.top() + 10, line, LABEL, palette.dim_text)
            rule = QRectF(start.x(), band.top() + 21, length, 1)
        painter.fillRect(rule, colour(palette.line, 0.6))


def _round_up(number: float) -> int:
    """To 1, 2, 5, 10, 20 and so on."""
    power: int = 10 ** max(0, math.floor(math.log10(number)))
    return next(power * step for step in (1, 2, 5, 10) if power * step >= number)
