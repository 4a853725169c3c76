"""A slider that previews while it moves and commits once when it rests."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QWheelEvent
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
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self.rested)
        self.valueChanged.connect(self._wait_for_rest)
        self.sliderPressed.connect(self._rest.stop)
        self.sliderReleased.connect(self.rested)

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
        self._mark = fraction if fraction is not None and fraction <= 1 else None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past must not change a weight

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._mark is None:
            return
        x = _HANDLE_RADIUS + self._mark * (self.width() - 2 * _HANDLE_RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(palette().warning))
            painter.drawPolygon([QPointF(x - 3.5, 0), QPointF(x + 3.5, 0), QPointF(x, 5)])

    def _wait_for_rest(self) -> None:
        if not self.isSliderDown():
            self._rest.start()
