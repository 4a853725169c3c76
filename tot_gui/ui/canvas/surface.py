"""A pyqtgraph view with one item, which paints a scene through a camera that can glide."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPointF,
    QRectF,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from tot_gui.drawing.building import between
from tot_gui.drawing.callouts import place_callouts
from tot_gui.drawing.camera import Camera, fitted
from tot_gui.drawing.dots import dot_centres
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.headings import heading_margins, paint_headings
from tot_gui.drawing.legend import paint_simulated, simulated_size
from tot_gui.drawing.lettering import colour
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.painter import paint_box, paint_graph
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.sizing import MOST_MEASURED
from tot_gui.drawing.sprites import Sprites
from tot_gui.drawing.squeezing import squeezed
from tot_gui.thoughts.rules import Mask
from tot_gui.ui.canvas.following import first_look
from tot_gui.ui.theme import palette

_GLIDE_MS = 260
_REST_MS = 60  # after the last move, a large scene is pictured and then painted in full
_SLICE_SECONDS = 0.004
_MOST_ANIMATED = 600
_MARGIN = 20
_NEAR = 9  # pixels within which a click finds a dot


class _Picture(pg.GraphicsObject):  # type: ignore[misc]
    """Covers the view. Culling happens in the painter, on columns, and not among Qt items."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self._area = QRectF()

    def cover(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = area

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class Surface(pg.GraphicsView):  # type: ignore[misc]
    moved = Signal()  # the camera, or what it looks at
    failed = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        self.drawn: Scene | None = None
        self.camera = Camera()
        self.marks = Marks()
        self.lit: Mask | None = None
        self.is_fitted = True  # until the user moves, the view keeps all of the graph in sight
        self.bottom_margin = _MARGIN
        self._picture = _Picture(self._paint)
        self._left_behind: tuple[Camera, Scene | None] = (self.camera, None)
        self._sprites = Sprites(paint_box)
        self._is_untouched = False
        self._has_failed = False
        super().__init__(parent, background=None)
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self.redraw)
        self._glide.finished.connect(self.redraw)
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._settle)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAcceptDrops(False)  # dropped files are the window's to open
        self.addItem(self._picture)

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, self.width(), self.height())

    @property
    def clear_area(self) -> QRectF:
        """Where nothing covers a card."""
        area = self.area.adjusted(_MARGIN, _MARGIN, -_MARGIN, -self.bottom_margin)
        return area.marginsRemoved(heading_margins(self.drawn)) if self.drawn else area

    @property
    def is_gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    def frame_now(self) -> Frame | None:
        scene, camera = self.drawn, self.camera
        if scene and self.is_gliding:
            progress, (old_camera, old_scene) = self._glide.currentValue(), self._left_behind
            camera = old_camera.towards(camera, progress)
            scene = between(old_scene, scene, progress) if old_scene else scene
        if scene is None:
            return None
        is_hurried = len(scene) > MOST_MEASURED and (self.is_gliding or self._resting.isActive())
        scene = squeezed(scene, camera)
        return Frame(
            scene,
            camera,
            self.area,
            palette(),
            self.marks,
            self.lit,
            is_hurried,
            self.bottom_margin,
        )

    def look(self, camera: Camera, *, glide: bool = False, scene: Scene | None = None) -> None:
        """Move the camera, perhaps to a scene that was built from the one drawn now."""
        seen, before = self.frame_now() if glide else None, self.drawn
        self._glide.stop()
        if scene is None and camera != self.camera:
            self._resting.start(_REST_MS)
        self.camera, self.drawn, self._is_untouched = camera, scene or before, False
        if seen and self.isVisible():
            is_small = scene is not None and max(len(scene), len(seen.scene)) <= _MOST_ANIMATED
            self._left_behind = (seen.camera, seen.scene if is_small else None)
            if is_small or (scene is None and camera != seen.camera):
                self._glide.start()
        self.redraw()

    def start_over(self, scene: Scene | None) -> None:
        """Show a scene that owes nothing to the one before."""
        self._glide.stop()
        self.drawn, self._is_untouched = scene, True
        if scene:
            self.camera = first_look(scene, self.clear_area, self.marks.selected)
            self.is_fitted = self.camera == fitted(scene.bounds, self.clear_area)
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update()
        self.moved.emit()

    def fit(self, *, glide: bool = True) -> None:
        self.is_fitted = True
        if self.drawn:
            self.look(fitted(self.drawn.bounds, self.clear_area), glide=glide)

    def pan(self, by: QPointF) -> None:
        """Stops before the last of the graph would leave the view."""
        if self.drawn:
            self.is_fitted = False
            camera = self.camera.moved(by)
            seen = camera.rect_to_pixels(self.drawn.bounds)
            inner = self.area.adjusted(60, 60, -60, -60)
            back_x = max(0, inner.left() - seen.right()) - max(0, seen.left() - inner.right())
            back_y = max(0, inner.top() - seen.bottom()) - max(0, seen.top() - inner.bottom())
            self.look(camera.moved(QPointF(back_x, back_y)))

    def zoom_to(self, zoom: float, at: QPointF | None = None, *, glide: bool = False) -> None:
        if self.drawn:
            self.is_fitted = False
            area = self.clear_area
            at = area.center() if at is None else at
            self.look(self.camera.zoomed(zoom, at, self.drawn.bounds, area), glide=glide)

    def box_at(self, pixel: QPointF) -> int | None:
        frame = self.frame_now()
        if frame is None:
            return None
        scene, camera = frame.scene, frame.camera
        around = QRectF(pixel, pixel).adjusted(-_NEAR, -_NEAR, _NEAR, _NEAR)
        near = scene.boxes_in(camera.rect_to_scene(around))
        if not frame.shows_dots:
            point = camera.to_scene(pixel)
            return next((box for box in near.tolist() if scene.rect(box).contains(point)), None)
        for callout in () if frame.is_hurried else place_callouts(frame):
            if callout.rect.contains(pixel):
                return callout.box
        x, y = dot_centres(frame, near)
        distance = np.hypot(x - pixel.x(), y - pixel.y())
        return int(near[distance.argmin()]) if (distance <= _NEAR).any() else None

    def empty_text(self) -> str:
        return ""

    def close(self) -> bool:
        """Not pyqtgraph's own, which drops the viewport and crashes on the next event."""
        return QWidget.close(self)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._picture.cover(self.area)
        if event and self._is_untouched:
            self.start_over(self.drawn)
        elif event and self.is_fitted:
            self.fit(glide=False)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.viewport().update()

    def _settle(self) -> None:
        """Cards are pictured a few at a time, so that the next move never waits for them."""
        frame = self.frame_now()
        if frame is None or len(frame.scene) <= MOST_MEASURED:
            return
        if self.is_gliding:
            self._resting.start(_REST_MS)
        elif frame.shows_dots or self._sprites.prepare(
            frame, self.devicePixelRatioF(), _SLICE_SECONDS
        ):
            self.redraw()
        else:
            self._resting.start(0)

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(self.area, colour(palette().canvas))
        try:
            if frame := self.frame_now():
                is_large = len(frame.scene) > MOST_MEASURED
                paint_graph(painter, frame, self._sprites if is_large else None)
                paint_headings(painter, frame)
                if frame.scene.graph.settings.is_simulated:
                    corner = self.area.bottomRight() - QPointF(simulated_size().width() + 10, 38)
                    paint_simulated(painter, corner, frame.palette)
            else:
                painter.setPen(colour(palette().dim_text))
                painter.drawText(self.area, Qt.AlignmentFlag.AlignCenter, self.empty_text())
        except Exception as error:  # one that escaped from here could crash Qt
            if not self._has_failed:
                self._has_failed = True
                self.failed.emit(error)
