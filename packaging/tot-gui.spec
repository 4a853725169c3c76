# PyInstaller's recipe for the one-folder application. build_all.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

ROOT = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(ROOT)]

from icons import write_icon
from notices import write_notices

from tot_gui import __version__

# Commands, tasks, strategies and providers are imported by name, which no analysis can follow.
own_modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "tot_gui").rglob("*.py")
    if path.stem != "__main__"
]
manual = [
    (str(path), str("tot_gui/_docs" / path.parent.relative_to(ROOT / "docs")))
    for path in (ROOT / "docs").rglob("*.*")
    if path.suffix not in (".py", ".pyc")
]
UNUSED_QT = ("Qml", "Quick", "QuickWidgets", "Sql", "Designer", "Help", "Network", "DBus")
DEVELOPMENT = ("pytest", "_pytest", "hypothesis", "mypy", "setuptools", "pip", "PyInstaller")
# GTK and the embedded displays would bring dozens of system libraries with them.
UNUSED_FILES = re.compile(r"(?i)qgtk3|eglfs|qlinuxfb|qvnc|qvkkhr|qminimal|qpdf|virtualkeyboard|evdev")


def without_orphans(entries):
    """Drop the Linux libraries that only a dropped plug-in needed."""
    if sys.platform != "linux":
        return entries
    shared = {name for name, _, _ in entries if re.fullmatch(r"lib(?!python)[^/]*\.so[.\d]*", name)}
    users = (source for name, source, _ in entries if name not in shared)
    needed = {name for source in users for name, _ in get_imports(source)}
    return [entry for entry in entries if entry[0] not in shared - needed]


analysis = Analysis(
    [str(ROOT / "packaging" / "launch.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "resources"), "tot_gui/_resources"), *manual],
    hiddenimports=[*own_modules, "qtawesome"],  # only its icon font is read
    excludes=[
        "readline",  # GPL
        "tkinter",
        "pyqtgraph.examples",
        "pyqtgraph.opengl",
        *DEVELOPMENT,
        *(f"PySide6.Qt{name}" for name in UNUSED_QT),
    ],
)
binaries = without_orphans([each for each in analysis.binaries if not UNUSED_FILES.search(each[0])])
datas = [each for each in analysis.datas if not UNUSED_FILES.search(each[0])]
archive = PYZ(analysis.pure)
icon = write_icon(Path(workpath))
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("tot-gui", False), ("tot", True))
]
folder = COLLECT(*programs, binaries, datas, name="tot-gui")
notices = Path(DISTPATH, "tot-gui", "THIRD-PARTY-NOTICES.txt")
write_notices(notices, [source for _, source, _ in (*analysis.pure, *binaries, *datas)])
if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(notices.name, str(notices), "DATA")],
        name="tot-gui.app",
        icon=icon,
        version=__version__,
        # Else the presence of `tot`, a console program, keeps the window out of the Dock.
        info_plist={"LSBackgroundOnly": False, "CFBundleExecutable": "tot-gui"},
    )
