"""The shipped typefaces, with which the window and its images are the same on every machine."""

from functools import cache

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

from tot_gui.paths import resource

TEXT, CODE, _EMOJI = "Inter", "DejaVu Sans Mono", "Noto Emoji"
_FALLBACKS = ("DejaVu Sans", "Noto Sans Thai", _EMOJI)  # before any that the machine has
# Joined letters are not found in a PDF, and “->” or “3x4” must look as it was typed.
_UNWANTED_FEATURES = ("liga", "calt")


def make_font(family: str = TEXT) -> QFont:
    """In the application's size."""
    _load_typefaces()
    font = QFont([family, *_FALLBACKS])
    font.setPointSizeF(QGuiApplication.font().pointSizeF())
    for feature in _UNWANTED_FEATURES:
        font.setFeature(QFont.Tag(feature), 0)
    return font


@cache
def _load_typefaces() -> None:
    for path in sorted(resource("fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))
    QFontDatabase.addApplicationEmojiFontFamily(_EMOJI)
    # Else a script that no font has prints a line for every font of the machine.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")
