"""The icon in the format that this system's programs carry."""

import sys
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from tot_gui.paths import resource

_FORMATS = {"win32": ("ico", 256), "darwin": ("icns", 512)}


def write_icon(folder: Path, platform: str = sys.platform) -> str | None:
    """None on Linux, where the desktop entry names the icon."""
    if platform not in _FORMATS:
        return None
    ending, side = _FORMATS[platform]
    reader = QImageReader(str(resource("icon.svg")))
    reader.setScaledSize(QSize(side, side))
    path = str(folder / f"tot-gui.{ending}")
    if not reader.read().save(path):
        sys.exit(f"{path} could not be written.")
    return path
