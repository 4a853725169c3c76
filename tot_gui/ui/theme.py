"""Light and dark: Fusion with our own palette, style sheet and icons."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from tot_gui.drawing.icons import draw_icon
from tot_gui.drawing.palette import DARK, LIGHT, Palette
from tot_gui.drawing.typefaces import make_font
from tot_gui.paths import resource

_FILLED_SHARE = 0.9  # of an icon's square
_Role = QPalette.ColorRole
_ROLES = {
    "panel": (_Role.Window,),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "canvas": (_Role.AlternateBase,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "faint_text": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent, _Role.Link),
    "on_accent": (_Role.HighlightedText,),
    "line": (_Role.Mid, _Role.Dark),
    "border": (_Role.Light, _Role.Midlight),
}


def palette() -> Palette:
    """Read it when painting, or on `Window.theme_changed`: it can change at any time."""
    return DARK if QApplication.palette().color(_Role.Window).lightness() < 128 else LIGHT


@cache
def icon(name: str, colour: str = "dim_text") -> QIcon:
    """A Material Design icon, in a colour of the palette that follows the theme."""
    return QIcon(_ThemedIcon(name, colour))


class _ThemedIcon(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour
        self._pixmaps: dict[object, QPixmap] = {}

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        colour = getattr(palette(), "line" if mode == QIcon.Mode.Disabled else self._colour)
        side = _FILLED_SHARE * min(rect.width(), rect.height())
        square = QRectF(0, 0, side, side)
        square.moveCenter(QRectF(rect).center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_icon(painter, self._name, square, colour)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key = (size.width(), size.height(), mode, palette().is_dark)
        if key not in self._pixmaps:
            self._pixmaps[key] = pixmap = QPixmap(size)
            if not pixmap.isNull():  # as in a button that has been squeezed to nothing
                pixmap.fill(Qt.GlobalColor.transparent)
                with QPainter(pixmap) as painter:
                    self.paint(painter, pixmap.rect(), mode, state)
        return self._pixmaps[key]

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._colour)


def apply_theme(mode: str) -> None:
    """`mode` is light, dark or system."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
    folder = resource("theme")
    sheet = Template((folder / "style.qss").read_text("utf-8")).substitute(
        asdict(colours), folder=folder.as_posix()
    )
    if sheet == app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setFont(make_font())
    qt_palette = QPalette(QColor(colours.panel))
    for name, roles in _ROLES.items():
        for role in roles:
            qt_palette.setColor(role, QColor(getattr(colours, name)))
    for role in _ROLES["text"]:
        qt_palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours.faint_text))
    app.setPalette(qt_palette)
    app.setStyleSheet(sheet)
