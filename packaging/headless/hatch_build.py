"""Gives the headless build the metadata and the code that it shares with the full one."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement


class SharedMetadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        full = tomllib.loads(Path(self.root, "../../pyproject.toml").read_text("utf-8"))["project"]
        by_name = {Requirement(each).name: each for each in full["dependencies"]}
        shared = [by_name[name] for name in self.config["shared-dependencies"]]
        metadata["dependencies"] = shared + self.config["own-dependencies"]
        metadata["requires-python"] = full["requires-python"]
        metadata["scripts"] = full["scripts"]


class SharedCode(BuildHookInterface):
    """Of the window, only the way in is kept, which says that it needs the full build."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root, "../../tot_gui").resolve()
        parts = [each for each in package.iterdir() if each.name not in ("ui", "__pycache__")]
        parts += [package / "ui" / name for name in ("__init__.py", "app.py", "program.py")]
        for each in parts:
            build_data["force_include"][str(each)] = each.relative_to(package.parent).as_posix()
        for each in (package.parent / "resources").iterdir():
            if each.name != "fonts":  # it draws nothing
                build_data["force_include"][str(each)] = f"tot_gui/_resources/{each.name}"
