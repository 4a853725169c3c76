import ast
import importlib
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PySide6.QtGui import QImage

from tot_gui import system_packages as packages

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
FOR_THEIR_DATA = {"qtawesome"}
FROM_THE_MODELS_EXTRA = {"sentence_transformers", "transformers"}
FROM_THE_USERS_PROGRAM = {"opentelemetry"}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return importlib.import_module


def imported_packages():
    for path in (ROOT / "tot_gui").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom | ast.Import):
                yield (getattr(node, "module", None) or node.names[0].name).partition(".")[0]


def test_the_dependencies_are_just_what_the_code_imports():
    declared = {canonicalize_name(Requirement(each).name) for each in PROJECT["dependencies"]}
    homes = packages_distributions()
    foreign = {*imported_packages()} - {*sys.stdlib_module_names, "tot_gui", "shiboken6"}
    foreign -= FROM_THE_MODELS_EXTRA | FROM_THE_USERS_PROGRAM
    assert {canonicalize_name(homes[name][0]) for name in foreign} == declared - FOR_THEIR_DATA


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "packaging" / "pinned.txt").read_text("utf-8").splitlines()
    pinned = dict(line.split()[0].split("==") for line in lines)
    extras = (each for name in ("dev", "bundle") for each in PROJECT["optional-dependencies"][name])
    for wanted in map(Requirement, [*PROJECT["dependencies"], *extras]):
        assert pinned[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.mark.parametrize(("platform", "ending"), [("win32", ".ico"), ("darwin", ".icns")])
def test_each_system_gets_its_kind_of_icon(qapp, script, tmp_path, platform, ending):
    path = script("icons").write_icon(tmp_path, platform)
    assert path.endswith(ending)
    assert QImage(path).width() >= 256


def test_notices_cover_what_is_bundled_and_nothing_else(script, tmp_path):
    import click

    script("notices").write_notices(tmp_path / "notices.txt", [click.__file__, "-"])
    text = (tmp_path / "notices.txt").read_text("utf-8")
    assert "\nclick " in text
    assert "Pallets" in text
    assert "\npytest " not in text


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lacks Qt's libraries")
def test_a_user_who_is_not_root_is_given_the_exact_command(monkeypatch, tmp_path):
    (tmp_path / "apt-get").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    absent = packages.Library("libabsent.so.1", "libabsent1", "absent")
    present = packages.Library("libc.so.6", "libc6", "glibc")
    with pytest.raises(
        SystemExit, match="sudo apt-get install -y --no-install-recommends libabsent1"
    ):
        packages.require([present, absent], ensurepip=False)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lacks Qt's libraries")
@pytest.mark.parametrize("library", ["libxcb-icccm.so.4", "libEGL.so.1"])
def test_a_window_that_cannot_start_names_the_missing_library(tmp_path, library):
    (tmp_path / library).touch()  # found first, and cannot be loaded
    changes = {"LD_LIBRARY_PATH": str(tmp_path), "QT_QPA_PLATFORM": "xcb", "DISPLAY": ""}
    command, environment = [sys.executable, "-m", "tot_gui"], os.environ | changes
    ended = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 1
    assert re.match(rf"Error: This system lacks: .*{library}", ended.stderr)


@pytest.mark.skipif(sys.platform != "linux", reason="Desktop entries are Linux's")
def test_the_menu_entry_names_the_program_wherever_it_is(tmp_path):
    folder = tmp_path / "my $apps 100%"
    folder.mkdir()
    for name in ("add-to-menu.sh", "tot-gui.desktop"):
        (folder / name).write_bytes((ROOT / "packaging" / name).read_bytes())
    (folder / "tot-gui.svg").touch()
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}
    subprocess.run(["sh", folder / "add-to-menu.sh"], env=environment, check=True)
    entry = (tmp_path / "data" / "applications" / "tot-gui.desktop").read_text("utf-8")
    assert re.findall("^Exec=.*", entry, re.M) == [
        rf'Exec="{tmp_path}/my \\$apps 100%%/tot-gui" %f'
    ]
