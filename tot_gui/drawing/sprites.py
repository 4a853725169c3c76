"""A large scene's boxes, kept as pictures, so that moving over it lays out little text."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPixmap

from tot_gui.drawing.frame import Frame
from tot_gui.drawing.lettering import colour
from tot_gui.thoughts.rules import Floats, Ints

_BLEED = 2  # pixels around a box, for its outline and shadow
_MOST_KEPT_PIXELS = 16_000_000
_SECONDS_IN_A_HURRY = 0.0007  # for new pictures, in each frame


_PaintBox = Callable[[QPainter, Frame, int, QRectF], None]


class Sprites:
    """In a hurry, a box that has no picture yet is a plain block, and an old one is stretched."""

    def __init__(self, paint_box: _PaintBox) -> None:
        self._paint_box = paint_box
        self._subject: tuple[object, ...] = ()
        self._pictures: dict[int, tuple[object, QPixmap]] = {}  # each with its size and tint
        self._kept_pixels = 0

    def prepare(self, frame: Frame, density: float, seconds: float) -> bool:
        """Pictures the frame's boxes for so long, and says whether it came to the last."""
        boxes = frame.boxes
        # Rings and tags go on top, so a new selection or search spoils no picture.
        marks = replace(frame.marks, selected=(), found=frozenset(), tints={})
        subject = (frame.scene, marks, frame.palette, density)
        if subject != self._subject:
            self._subject, self._pictures, self._kept_pixels = subject, {}, 0
        elif self._kept_pixels > _MOST_KEPT_PIXELS:  # only those in view stay
            in_view = self._pictures.keys() & boxes.tolist()
            self._pictures, self._kept_pixels = {box: self._pictures[box] for box in in_view}, 0
        owners = frame.scene.boxes.owner[boxes]
        lit = np.zeros(len(boxes), bool) if frame.lit is None else frame.lit[owners]
        looks = np.column_stack([_snap(frame)[:, 2:], lit]).tolist()
        deadline = time.perf_counter() + seconds
        for box, look in zip(boxes.tolist(), looks, strict=True):
            if box in self._pictures and self._pictures[box][0] == look:
                continue
            if time.perf_counter() > deadline:
                return False
            self._pictures[box] = look, self._take_picture(frame, box, look[0], look[1], density)
        return True

    def paint(self, painter: QPainter, frame: Frame) -> None:
        seconds = _SECONDS_IN_A_HURRY if frame.is_hurried else np.inf
        self.prepare(frame, painter.device().devicePixelRatioF(), seconds)
        block = colour(frame.palette.border)
        for box, rect in zip(frame.boxes.tolist(), _snap(frame).tolist(), strict=True):
            x, y, width, height = rect
            if box in self._pictures:
                painter.drawPixmap(x, y, width, height, self._pictures[box][1])
            else:
                painter.fillRect(
                    x + _BLEED, y + _BLEED, width - 2 * _BLEED, height - 2 * _BLEED, block
                )

    def _take_picture(
        self, frame: Frame, box: int, width: int, height: int, density: float
    ) -> QPixmap:
        picture = QPixmap(round(width * density), round(height * density))
        picture.setDevicePixelRatio(density)
        picture.fill(colour(frame.palette.canvas))
        inner = QRectF(_BLEED, _BLEED, width - 2 * _BLEED, height - 2 * _BLEED)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_box(painter, frame, box, inner)
        self._kept_pixels += picture.width() * picture.height()
        return picture


def _snap(frame: Frame) -> Ints:
    """The whole pixels that each box's picture takes."""
    rects: Floats = frame.rects(frame.boxes) + np.array([-1, -1, 2, 2]) * _BLEED
    return rects.round().astype(int)
