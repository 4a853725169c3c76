"""Builds the wheel and the one-folder application, in dist/."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DIST = ROOT / "dist"


def main() -> None:
    for old in DIST.glob("tot_gui-*.whl"):
        old.unlink()
    _run("hatchling", "build", "--target", "wheel", "--directory", DIST)
    places = ("--distpath", DIST, "--workpath", ROOT / "build")
    _run("PyInstaller", "--noconfirm", "--log-level", "WARN", *places, HERE / "tot-gui.spec")
    folder = DIST / "tot-gui"
    if sys.platform == "linux":
        shutil.copy(ROOT / "resources" / "icon.svg", folder / "tot-gui.svg")
        for name in ("tot-gui.desktop", "add-to-menu.sh"):
            shutil.copy(HERE / name, folder)
    files = (each for each in folder.rglob("*") if each.is_file() and not each.is_symlink())
    print(f"{folder} ({sum(each.stat().st_size for each in files) / 1e6:.0f} MB)")


def _run(module: str, *arguments: str | Path) -> None:
    if subprocess.call([sys.executable, "-m", module, *arguments], cwd=ROOT):
        sys.exit(f"{module} failed: see its message above.")


if __name__ == "__main__":
    main()
