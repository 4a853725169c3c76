"""Writes settings.md from the declarations: `.venv/bin/python docs/reference/make_settings.py`."""

from pathlib import Path

from tot_gui.cli.search_options import FLAGGED
from tot_gui.cli.searching import run
from tot_gui.thoughts.parameter import Parameter
from tot_gui.thoughts.settings import SETTINGS

_PAGE = """\
<!-- Written by make_settings.py. Edit tot_gui/thoughts/settings.py, and run that script. -->
# Settings

The flags are those of `tot run`, `decide`, `step` and `triage`; [the bench](../bench.md) takes most
of them. The name is the key in a [template](../templates.md#template-files)'s `[settings]` table.
A task or a template may start from other values than the defaults.

{settings}

[How a search works](../search.md) names the strategies and explains the cuts. With no `keep`, all
survive. A template unsets a value or lifts a limit with `false`. `--sequential` sends one call at a
time, and `--parallel` restores the default. `auto` is the
[usual budget](../providers.md#cost-and-budgets), which no flag sets.

## The strategies' own

A template sets these in `[settings.parameters]`. `--set NAME=VALUE` sets any, a plug-in's too.

{parameters}
"""
_HEAD = "| Name | Flag | In the window | Meaning | Values | Default |\n" + "| --- " * 6 + "|"


def format_row(setting: Parameter) -> str:
    option = next(each for each in run.params if each.name == setting.name)
    flags = ", ".join(f"`{flag}`" for flag in (*option.opts, *option.secondary_opts))
    others = [title for word, title in setting.words.items() if word not in setting.choices]
    default = setting.words[None] if setting.default is None else f"`{setting.default}`".lower()
    place = " ▸ ".join(filter(None, (setting.place, setting.label)))
    values = ", or ".join([setting.allowed, *others])
    return f"| `{setting.name}` | {flags} | {place} | {setting.help} | {values} | {default} |"


def format_page() -> str:
    tables = ["\n".join([_HEAD, *map(format_row, each.values())]) for each in (SETTINGS, FLAGGED)]
    return _PAGE.format(settings=tables[0], parameters=tables[1])


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(format_page(), "utf-8")
