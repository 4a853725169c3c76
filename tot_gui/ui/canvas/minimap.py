"""The whole graph in small, with the part that is in view. Press or drag to go there."""

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap

from tot_gui.drawing.camera import Camera, stretched
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.headings import heading_margins
from tot_gui.drawing.lettering import colour
from tot_gui.drawing.painter import paint_miniature
from tot_gui.ui.canvas.floating import Floating
from tot_gui.ui.canvas.surface import Surface
from tot_gui.ui.theme import palette

_SIZE = (156, 112)
_INSET = 8
_MOST_COVERED = 0.08  # of the canvas
_SMALLEST_FRAME = 6
_REDRAW_DELAY_MS = 120  # so that the map never holds up the canvas's own frame


class Minimap(Floating):
    def __init__(self, view: Surface) -> None:
        super().__init__()
        self.setAccessibleName("Minimap")
        self.setFixedSize(*_SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._view = view
        self._is_wanted = True
        self._picture, self._camera = QPixmap(), Camera()
        self._pictured: tuple[object, ...] = ()
        self._redrawing = QTimer(self, singleShot=True, interval=_REDRAW_DELAY_MS)
        self._redrawing.timeout.connect(self._draw_picture)
        view.moved.connect(self._follow)
        self.hide()

    def set_wanted(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._pictured != self._subject() and not self._redrawing.isActive():
            self._redrawing.start()
        view, ink = self._view, palette().dim_text
        seen = self._camera.rect_to_pixels(view.camera.rect_to_scene(view.area))
        grow_x, grow_y = (max(0, _SMALLEST_FRAME - side) / 2 for side in seen.size().toTuple())
        seen.adjust(-grow_x, -grow_y, grow_x, grow_y)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(ink), 1))
            painter.setBrush(colour(ink, 0.1))
            painter.drawRoundedRect(seen & QRectF(self.rect()).adjusted(3.5, 3.5, -3.5, -3.5), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view = self._view
        wanted = view.camera.to_pixel(self._camera.to_scene(event.position()))
        view.pan(view.area.center() - wanted)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _subject(self) -> tuple[object, ...]:
        return self._view.drawn, self._view.marks, palette(), self.devicePixelRatioF()

    def _follow(self) -> None:
        """The map is there only while part of the graph is out of sight, and it hides little."""
        view, scene = self._view, self._view.drawn
        in_sight = view.area.marginsRemoved(heading_margins(scene)) if scene else view.area
        is_needed = scene and not in_sight.contains(view.camera.rect_to_pixels(scene.bounds))
        has_room = self.width() * self.height() <= _MOST_COVERED * view.width() * view.height()
        self.setVisible(bool(self._is_wanted and is_needed and has_room))
        self.update()

    def _draw_picture(self) -> None:
        if (scene := self._view.drawn) is None:
            return
        self._pictured = self._subject()
        area = QRectF(QPointF(), self.size()).adjusted(_INSET, _INSET, -_INSET, -_INSET)
        self._camera = stretched(scene.bounds, area)
        self._picture = QPixmap(self.size() * self.devicePixelRatioF())
        self._picture.setDevicePixelRatio(self.devicePixelRatioF())
        self._picture.fill(Qt.GlobalColor.transparent)
        with QPainter(self._picture) as painter:
            paint_miniature(painter, Frame(scene, self._camera, area, palette(), self._view.marks))
        self.update()
