"""The icon in the format that this system's programs carry."""

import struct
import sys
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from tot_gui.paths import resource

_FORMATS = {"win32": (".ico", "ico", 256), "darwin": (".icns", "png", 512)}


def write_icon(folder: Path, platform: str = sys.platform) -> str | None:
    """None on Linux, where the desktop entry names the icon."""
    if platform not in _FORMATS:
        return None
    ending, encoding, side = _FORMATS[platform]
    reader = QImageReader(str(resource("icon.svg")))
    reader.setScaledSize(QSize(side, side))
    path = folder / f"tot-gui{ending}"
    if not reader.read().save(str(path), encoding):
        sys.exit(f"{path} could not be written.")
    if ending == ".icns":  # Qt's own writer makes a table of contents that its reader rejects
        path.write_bytes(_chunk(b"icns", _chunk(b"ic09", path.read_bytes())))
    return str(path)


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + struct.pack(">I", len(content) + 8) + content
