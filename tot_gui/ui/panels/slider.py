"""A slider that previews while it moves and commits once when it rests."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import named

_REST_MS = 450  # a run of key presses is one gesture
_HANDLE_RADIUS = 7


class SettingSlider(QSlider):
    rested = Signal()

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name, tip)
        self.setRange(0, 100)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._mark: float | None = None
        self._has_moved = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.rested)
        self.valueChanged.connect(self._wait_for_rest)
        self.sliderPressed.connect(self._take_hold)
        self.sliderReleased.connect(self._let_go)

    @property
    def is_moving(self) -> bool:
        return self.isSliderDown() or self._rest.isActive()

    def place(self, value: int, maximum: int = 100) -> None:
        """Follow the session, silently, unless the user has hold of it."""
        if not self.is_moving:
            with QSignalBlocker(self):
                self.setMaximum(maximum)
                self.setValue(value)

    def mark(self, fraction: float | None) -> None:
        self._mark = fraction
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere takes hold of the handle, which is too small to have to hit."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if (
                abs(event.position().x() - self._x_of(self.value() / self.maximum()))
                > _HANDLE_RADIUS
            ):
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            fraction = (event.position().x() - self._x_of(0)) / (self._x_of(1) - self._x_of(0))
            self.setValue(round(fraction * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change a weight

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._mark is None:
            return
        x = self._x_of(self._mark)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette().warning))
            painter.drawPolygon([QPointF(x - 3.5, 0), QPointF(x + 3.5, 0), QPointF(x, 5)])

    def _x_of(self, fraction: float) -> float:
        return _HANDLE_RADIUS + fraction * (self.width() - 2 * _HANDLE_RADIUS)

    def _take_hold(self) -> None:
        self._has_moved = self._rest.isActive()
        self._rest.stop()

    def _let_go(self) -> None:
        if self._has_moved:
            self.rested.emit()

    def _wait_for_rest(self) -> None:
        self._has_moved = True
        if not self.isSliderDown():
            self._rest.start()
