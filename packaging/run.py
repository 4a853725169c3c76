"""Runs tot-gui from a checkout with nothing but Python, making .venv on first use.

usage: python3 packaging/run.py [FILE]        open the window
       python3 packaging/run.py tot ARG...    the command line
       python3 packaging/run.py test [ARG...] the tests; any arguments go to pytest
       python3 packaging/run.py check         lint, formatting, types and import contracts
       python3 packaging/run.py build         the wheel and the application, in dist/
       python3 packaging/run.py try           use both of those from outside the checkout
       python3 packaging/run.py pin           rewrite packaging/pinned.txt (needs uv)
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINNED = ROOT / "packaging" / "pinned.txt"
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)

if sys.version_info < OLDEST_PYTHON:
    sys.exit(f"tot-gui needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
sys.path.insert(0, str(ROOT))
from tot_gui import system_packages  # noqa: E402

SCRIPTS = {"build": "build_all.py", "try": "try_out.py"}
CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
)


def main(arguments: list[str]) -> int:
    command, *rest = arguments or [""]
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command == "pin":
        return pin(rest)
    if command == "check":
        prepare("dev")
        return max(subprocess.call([PROGRAMS / name, *words], cwd=ROOT) for name, *words in CHECKS)
    if command == "test":
        prepare("dev", system_packages.DRAWING)
        os.chdir(ROOT)
        return hand_over("-m", "pytest", *(rest or ["-n", "2"]))
    if command in SCRIPTS:
        prepare("bundle", system_packages.WINDOW)
        return hand_over(str(ROOT / "packaging" / SCRIPTS[command]), *rest)
    if command == "tot":
        prepare("", system_packages.DRAWING if "export" in rest else ())
        return hand_over("-P", "-m", "tot_gui.cli", *rest)
    prepare("", system_packages.WINDOW)
    return hand_over("-P", "-m", "tot_gui", *arguments)


def prepare(extra: str, libraries: tuple[system_packages.Library, ...] = ()) -> None:
    """Does nothing, quickly, when all is in place."""
    has_venv = PYTHON.exists() and stamp("venv").exists()
    needs_pip = not has_venv and not any(map(importlib.util.find_spec, ("ensurepip", "pip")))
    system_packages.require(libraries, ensurepip=needs_pip)
    if not has_venv:
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=has_ensurepip())
        stamp("venv").touch()
    wanted = PINNED.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(wanted).hexdigest()
    done = stamp(extra or "app")
    if not done.exists() or done.read_text() != digest:
        install(extra)
        for each in (done, stamp("app")):
            each.write_text(digest)


def stamp(name: str) -> Path:
    return VENV / f"{name}.ready"


def has_ensurepip() -> bool:
    """Debian and Ubuntu leave it out of Python, in a package of its own."""
    importlib.invalidate_caches()
    return importlib.util.find_spec("ensurepip") is not None


def install(extra: str) -> None:
    say(f"Installing into {VENV}. This takes a minute or two, once.")
    if any(PROGRAMS.glob("pip*")):
        pip = [str(PYTHON), "-m", "pip"]
    else:
        pip = [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    pip += ["install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"]
    pip += ["--editable", f".[{extra}]" if extra else "."]
    # Standard output is kept for the program's own result, such as JSON.
    if subprocess.call([*pip, "--constraint", PINNED], cwd=ROOT, stdout=sys.stderr) == 0:
        return
    say("The pinned versions did not install here. Trying any versions that fit this system.")
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr) != 0:
        sys.exit("The installation failed: see pip's message above. Is the network reachable?")


def pin(uv_options: list[str]) -> int:
    """One list for every system and Python. It keeps today's versions unless given --upgrade."""
    words = ["uv", "pip", "compile", "pyproject.toml", "--universal", "--quiet"]
    words += ["--extra", "dev", "--extra", "bundle"]  # `models` would bring gigabytes of torch
    words += ["--python-version", "3.11", "--no-header", "--no-annotate", "-o", str(PINNED)]
    try:
        return subprocess.call([*words, *uv_options], cwd=ROOT)
    except FileNotFoundError:
        sys.exit("Pinning needs uv. Install it with: pip install uv")


def hand_over(*arguments: str) -> int:
    """Become the environment's Python, so that signals reach it. Windows can only wait for it."""
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    return subprocess.call([PYTHON, *arguments])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"tot-gui could not be set up: {error}")
