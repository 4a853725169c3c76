"""A picture, scaled to fit, over a chequerboard that shows where it is transparent."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tot_gui.drawing.lettering import colour
from tot_gui.drawing.palette import LIGHT
from tot_gui.ui.theme import palette

_MARGIN = 14
_SQUARE = 8


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setMinimumSize(360, 260)
        self.image = QImage()

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(palette().hover))
            painter.drawRoundedRect(self.rect(), 8, 8)
            if self.image.isNull():
                return
            room = QSizeF(self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN)
            size = QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
            page = QRectF(QPointF(), size)
            page.moveCenter(QRectF(self.rect()).center())
            # Scaled here and not by the painter, which would skip pixels and break up the text.
            shown = self.image.scaled(
                (size * self.devicePixelRatioF()).toSize(),
                mode=Qt.TransformationMode.SmoothTransformation,
            )
            painter.fillRect(page.toRect(), _chequerboard())
            painter.drawImage(page.toRect(), shown)


def _chequerboard() -> QBrush:
    tile = QImage(2 * _SQUARE, 2 * _SQUARE, QImage.Format.Format_RGB32)
    tile.fill(colour(LIGHT.card))
    with QPainter(tile) as painter:
        for corner in (0, _SQUARE):
            painter.fillRect(corner, corner, _SQUARE, _SQUARE, colour(LIGHT.border))
    return QBrush(tile)
