"""The window's one message. It floats over the page, so it moves no control."""

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer, Signal
from PySide6.QtWidgets import QWidget

from tot_gui.ui.shell.banner import Banner, Offers, Tone

_WIDEST, _NARROWEST, _MARGIN = 860, 560, 12
_LEAST_MS, _MS_A_CHARACTER = 6000, 60


class Toast(Banner):
    """News leaves once there has been time to read it. Trouble and questions stay."""

    standing_changed = Signal(bool)  # whether a message that stays is on show

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.setParent(window)
        self.setProperty("role", "toast")
        self._over, self._lift = window, 0
        self._is_news = False
        self._reading = QTimer(self, singleShot=True)
        self._reading.timeout.connect(self._leave)
        self.toggled.connect(self._follow_toggle)
        self.hide()

    def float_over(self, widget: QWidget, lift: int) -> None:
        """Keep to the middle of the widget, that far above its foot."""
        self._over.removeEventFilter(self)
        self._over, self._lift = widget, lift
        widget.installEventFilter(self)
        self._place()

    def say(
        self,
        text: str,
        tone: Tone = "accent",
        offers: Offers | None = None,
        field: QWidget | None = None,
    ) -> None:
        """A text that ends in an ellipsis tells of work under way, so it stays too."""
        is_remark = tone == "accent" and not (offers or field or text.endswith("…"))
        self._is_news = tone == "good" or is_remark
        super().say(text, tone, offers, field)
        self._reading.start(_LEAST_MS + _MS_A_CHARACTER * len(self.message.text()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        return False

    def _follow_toggle(self, is_shown: bool) -> None:
        self._place()
        self.standing_changed.emit(is_shown and not self._is_news)

    def _leave(self) -> None:
        if self.underMouse():
            self._reading.start(_LEAST_MS)
        elif self._is_news:
            self.hide()

    def _place(self) -> None:
        if self.isHidden():
            return
        window, over = self.window(), self._over
        words = self.message.fontMetrics().horizontalAdvance(self.message.text())
        one_line = self.sizeHint().width() - self.message.sizeHint().width() + words + _MARGIN
        room = min(max(_NARROWEST, over.width()), window.width()) - 2 * _MARGIN
        width = min(one_line, _WIDEST, room)
        height = self.heightForWidth(width)
        foot = over.mapTo(window, QPoint(over.width() // 2, over.height() - self._lift))
        left = max(_MARGIN, min(foot.x() - width // 2, window.width() - width - _MARGIN))
        self.setGeometry(left, max(0, foot.y() - height), width, height)
        self.raise_()
