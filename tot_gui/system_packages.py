"""What Qt's wheels expect a Linux system to have, and how to get whatever is missing.

The checkout's launcher uses this before anything is installed, so it needs only Python.
"""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Library(NamedTuple):
    """dnf and zypper find a package by the file that it provides."""

    file: str
    apt: str
    pacman: str


DRAWING = (
    Library("libEGL.so.1", "libegl1", "libglvnd"),
    Library("libGL.so.1", "libgl1", "libglvnd"),
    Library("libX11.so.6", "libx11-6", "libx11"),
    Library("libbrotlidec.so.1", "libbrotli1", "brotli"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libfreetype.so.6", "libfreetype6", "freetype2"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libgssapi_krb5.so.2", "libgssapi-krb5-2", "krb5"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Library("libzstd.so.1", "libzstd1", "zstd"),
)
WINDOW = (
    *DRAWING,
    Library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
    Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
)

_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
# For each package manager: how to install, and its package of a font.
_MANAGERS = {
    "apt-get": ("install -y --no-install-recommends", "fonts-dejavu-core"),
    "dnf": ("install -y", "dejavu-sans-fonts"),
    "zypper": ("install -y", "dejavu-fonts"),
    "pacman": ("-S --needed --noconfirm", "ttf-dejavu"),
}


def describe_missing(libraries: Sequence[Library]) -> str:
    """Name those that are missing, with the command that installs them. Empty if none is."""
    need = _find_need(libraries, font=False, ensurepip=False)
    return f"{need.sentence} {need.advice}" if need else ""


def require(libraries: Sequence[Library], *, ensurepip: bool) -> None:
    """Install what is missing, asking first unless root. Else exit with the command to run."""
    need = _find_need(libraries, font=bool(libraries) and not _has_font(), ensurepip=ensurepip)
    if not need:
        return
    print(need.sentence, file=sys.stderr)
    if not need.commands:
        print("If the next step fails, install them with your package manager.", file=sys.stderr)
        return
    if os.geteuid() != 0 and not _agrees(need.line):
        sys.exit(need.advice)
    print(f"Running: {need.line}", file=sys.stderr)
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    # One broken source fails an update, yet the packages may still install.
    statuses = [subprocess.call(e, stdout=sys.stderr, env=environment) for e in need.commands]
    if statuses[-1]:
        sys.exit(f"That failed. Once this succeeds, try again:\n\n    {need.line}\n")


class _Need(NamedTuple):
    sentence: str
    commands: list[list[str]]  # none if the package manager is not one that we know

    @property
    def line(self) -> str:
        return " && ".join(map(shlex.join, self.commands))

    @property
    def advice(self) -> str:
        if not self.commands:
            return "Install them with your package manager."
        return f"Run this, then try again:\n\n    {self.line}\n"


def _find_need(libraries: Sequence[Library], *, font: bool, ensurepip: bool) -> _Need | None:
    if sys.platform != "linux":
        return None
    missing = [library for library in libraries if not _loads(library.file)]
    names = [*(library.file for library in missing), *["a font"] * font, *["pip"] * ensurepip]
    if not names:
        return None
    manager = next(filter(shutil.which, _MANAGERS), None)
    commands = _list_commands(manager, missing, font=font, ensurepip=ensurepip) if manager else []
    sudo = ["sudo"] * (os.geteuid() != 0)
    return _Need(f"This system lacks: {', '.join(names)}.", [sudo + each for each in commands])


def _list_commands(
    manager: str, missing: Sequence[Library], *, font: bool, ensurepip: bool
) -> list[list[str]]:
    verb, font_package = _MANAGERS[manager]
    if manager == "apt-get":
        packages = [library.apt for library in missing]
        pip = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    elif manager == "pacman":
        packages, pip = [library.pacman for library in missing], "python-pip"
    else:
        packages, pip = [f"{library.file}()(64bit)" for library in missing], "python3-pip"
    packages += [font_package] * font + [pip] * ensurepip
    install = [manager, *verb.split(), *dict.fromkeys(packages)]
    return [[manager, "update"], install] if manager == "apt-get" else [install]


def _loads(file: str) -> bool:
    try:
        ctypes.CDLL(file)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    folders = (Path(folder).expanduser() for folder in _FONT_FOLDERS)
    return any(any(folder.rglob("*.[ot]t[fc]")) for folder in folders)


def _agrees(line: str) -> bool:
    if not sys.stdin.isatty() or not shutil.which("sudo"):
        return False
    print(f"\n    {line}\n\nRun this now? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
