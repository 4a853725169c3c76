"""Third-party notices, made from the files that really went into the application."""

import os
import platform
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_PREFACE = """\
tot-gui includes the software below, unchanged.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.txt). They are separate shared libraries in this
application's folder, which you may replace. Their source is at https://code.qt.io.

QtAwesome carries icon fonts: Material Design Icons and Remix Icon (Apache 2.0), Font Awesome and
Elusive Icons (SIL Open Font License 1.1), Phosphor (MIT), and Microsoft's Codicons (CC BY 4.0).
"""
_TYPEFACES = Path(__file__).parents[1] / "resources" / "fonts" / "LICENSE.txt"


def write_notices(path: Path, bundled: Iterable[str]) -> None:
    sources = {os.path.realpath(each) for each in bundled if os.path.isabs(each)}  # noqa: PTH117
    typefaces = "Inter, DejaVu, Noto Emoji and Noto Sans Thai", _read(_TYPEFACES)
    sections = [_python(), typefaces, *_distributions(sources), *_system_libraries(sources)]
    parts = [_PREFACE, *(f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}" for title, text in sections)]
    path.write_text("\n\n".join(parts), "utf-8")


def _python() -> tuple[str, str]:
    folders = (sysconfig.get_path("stdlib"), sysconfig.get_config_var("installed_base"))
    files = [path for each in folders if (path := Path(each, "LICENSE.txt")).exists()]
    text = _read(files[0]) if files else "See https://docs.python.org/3/license.html."
    return f"Python {platform.python_version()}", text


def _distributions(sources: set[str]) -> Iterator[tuple[str, str]]:
    for each in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        files = [Path(os.path.realpath(file.locate())) for file in each.files or ()]
        if each.name == "tot-gui" or sources.isdisjoint(map(str, files)):
            continue
        facts = each.metadata
        named = [c.rpartition(" :: ")[2] for c in facts.get_all("Classifier", []) if "License" in c]
        licence = facts.get("License-Expression") or ", ".join(named) or facts.get("License", "")
        texts = [_read(file) for file in files if _is_licence(file)]
        yield f"{each.name} {each.version}", "\n\n".join(dict.fromkeys([licence, *texts]))


def _system_libraries(sources: set[str]) -> Iterator[tuple[str, str]]:
    """On Debian and its kin, each package's own statement, and the licences that those cite."""
    libraries = sorted(each for each in sources if each.startswith(("/lib", "/usr/lib")))
    libraries = [each for each in libraries if re.search(r"/lib[^/]*\.so", each)]
    if not shutil.which("dpkg-query"):
        if libraries:
            yield "System libraries, each under its own licence", "\n".join(libraries)
        return
    patterns = [f"*/{Path(each).name}" for each in libraries]
    found = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in found.splitlines()}):
        statement = Path("/usr/share/doc", package, "copyright")
        yield package, _read(statement) if statement.exists() else "A Debian package."
    for file in sorted(_COMMON_LICENCES.glob("*")):
        if not file.is_symlink():
            yield str(file), _read(file)


def _is_licence(file: Path) -> bool:
    is_text = file.suffix not in (".py", ".pyc", ".pyi") and file.is_file()
    return is_text and bool(_LICENCE_FILE.search(file.name) or file.parent.name == "licenses")


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip()
