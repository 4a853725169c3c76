"""Templates as TOML files: the shipped ones, and the user's own."""

import tomllib
from pathlib import Path

import msgspec

from tot_gui.errors import InputError
from tot_gui.paths import data_folder, resource
from tot_gui.thoughts.template import Template


def template_files() -> dict[str, Path]:
    """By name. The user's own file hides a shipped one of the same name."""
    folders = (resource("templates"), data_folder() / "templates")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def load_template(name: str) -> Template:
    """By name, or by the path of a TOML file."""
    files = template_files()
    if name not in files and not name.endswith(".toml"):
        raise InputError(
            f"There is no template named “{name}”.", f"Choose one of: {', '.join(files)}."
        )
    path = files.get(name, Path(name))
    try:
        template = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), Template)
    except (OSError, ValueError, msgspec.ValidationError, InputError) as error:
        raise InputError(f"The template {path} cannot be read: {error}") from error
    return msgspec.structs.replace(template, settings=template.settings.changed(template=path.stem))
