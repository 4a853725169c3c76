"""The shipped typefaces, with which the window and its images are the same on every machine."""

import base64
import re
from functools import cache

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication

from tot_gui.paths import resource

TEXT, CODE, _THAI, _EMOJI = "Inter", "DejaVu Sans Mono", "Noto Sans Thai", "Noto Emoji"
_FALLBACKS = ("DejaVu Sans", _THAI, _EMOJI)  # before any that the machine has
# Joined letters are not found in a PDF, and “->” or “3x4” must look as it was typed.
_UNWANTED_FEATURES = ("liga", "calt")
# What an SVG may carry: a family, its weights, its file, and the letters that call for it.
_BEYOND_LATIN = "[^\x00-\u017f\u2000-\u206f]"
_PICTURES = "[\U0001f000-\U0001faff\u23e9-\u23f3\u2705\u2728\u274c-\u2757\u2b50\ufe0f]"
_WEB_FACES = (
    (TEXT, "400", "web/Inter-400-{}.woff2", ""),
    (TEXT, "600", "web/Inter-600-{}.woff2", ""),
    (_THAI, "400 600", "NotoSansThai-Regular.ttf", "[\u0e00-\u0e7f]"),
    (_EMOJI, "400 600", "NotoEmoji-Regular.ttf", _PICTURES),
)


def make_font(family: str = TEXT) -> QFont:
    """In the application's size."""
    _load_typefaces()
    font = QFont([family, *_FALLBACKS])
    font.setPointSizeF(QGuiApplication.font().pointSizeF())
    for feature in _UNWANTED_FEATURES:
        font.setFeature(QFont.Tag(feature), 0)
    return font


def embed_in_svg(svg: bytes) -> bytes:
    """With the faces that its text needs, so that a browser sets it as it was measured."""
    text = svg.decode()
    extent = "more" if re.search(_BEYOND_LATIN, text) else "latin"
    faces = "".join(
        f"@font-face{{font-family:'{family}';font-weight:{weights};"
        f"src:url({_make_data_url(name.format(extent))})}}"
        for family, weights, name, letters in _WEB_FACES
        if re.search(letters, text)
    )
    families = ", ".join((TEXT, "Helvetica", "Arial", *_FALLBACKS, "sans-serif"))
    text = re.sub('font-family="[^"]*"', f'font-family="{families}"', text)
    return text.replace("<defs>", f"<defs><style>{faces}</style>", 1).encode()


def _make_data_url(name: str) -> str:
    path = resource("fonts", name)
    return f"data:font/{path.suffix[1:]};base64,{base64.b64encode(path.read_bytes()).decode()}"


@cache
def _load_typefaces() -> None:
    for path in sorted(resource("fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))
    QFontDatabase.addApplicationEmojiFontFamily(_EMOJI)
    # Else a script that no font has prints a line for every font of the machine.
    QLoggingCategory.setFilterRules("qt.text.font.db=false")
