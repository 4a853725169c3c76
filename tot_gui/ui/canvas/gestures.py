"""Mouse, wheel and trackpad on a surface: pan and zoom here, and clicks to whoever subclasses."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QInputDevice, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from tot_gui.ui.canvas.surface import Surface

_Modifier = Qt.KeyboardModifier
_ZOOM_PER_NOTCH = 1.2
_NOTCH = 120


class MovableSurface(Surface):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._grabbed_at: QPointF | None = None
        self._is_dragging = False
        self.viewport().installEventFilter(_ViewportFilter(self))

    def show_tip(self, event: QHelpEvent) -> None:
        raise NotImplementedError

    def click(self, box: int | None, *, adds: bool) -> None:
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._grabbed_at, self._is_dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cursor = Qt.CursorShape.ArrowCursor
        if self._grabbed_at is not None:
            moved = event.position() - self._grabbed_at
            if self._is_dragging or moved.manhattanLength() >= QApplication.startDragDistance():
                self._grabbed_at, self._is_dragging = event.position(), True
                self.pan(moved)
                cursor = Qt.CursorShape.ClosedHandCursor
        elif self.box_at(event.position()) is not None:
            cursor = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(cursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._grabbed_at is not None and not self._is_dragging
        self._grabbed_at = None
        self.viewport().unsetCursor()
        if was_click and event.button() == Qt.MouseButton.LeftButton:
            adds = event.modifiers() & (_Modifier.ControlModifier | _Modifier.ShiftModifier)
            self.click(self.box_at(event.position()), adds=bool(adds))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms, and two fingers pan. Ctrl makes either zoom, and Shift either pan."""
        angle, pixels, held = event.angleDelta(), event.pixelDelta(), event.modifiers()
        is_trackpad = (
            event.deviceType() == QInputDevice.DeviceType.TouchPad
            or event.phase() != Qt.ScrollPhase.NoScrollPhase
            or angle.x() != 0
        )
        if held & _Modifier.ControlModifier or not (is_trackpad or held & _Modifier.ShiftModifier):
            factor = _ZOOM_PER_NOTCH ** (angle.y() / _NOTCH)
            self.zoom_to(self.camera.zoom * factor, event.position())
        else:
            self.pan(QPointF(angle) * 0.6 if pixels.isNull() else QPointF(pixels))
        event.accept()

    def pinch(self, event: QNativeGestureEvent) -> None:
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_to(self.camera.zoom * (1 + event.value()), event.position())
        elif event.gestureType() == Qt.NativeGestureType.SmartZoomNativeGesture:
            self.fit()


class _ViewportFilter(QObject):
    """Overriding `viewportEvent` instead would turn any exception in a handler into a crash."""

    def __init__(self, surface: MovableSurface) -> None:
        super().__init__(surface)
        self._surface = surface

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            self._surface.pinch(event)
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self._surface.show_tip(event)
        else:
            return False
        return True
