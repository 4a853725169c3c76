"""Writes the pages beside it from the program's declarations, docstrings and comments.

    .venv/bin/python docs/reference/make_reference.py [PAGE...]

To change a page, change what it comes from. A field's meaning is the comment on or above its line.
"""

import ast
import inspect
import os
import re
import sys
import textwrap
from collections import defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import click

import tot_gui
from tot_gui import registry
from tot_gui.paths import default_log, resource
from tot_gui.thoughts.settings import SETTINGS

PACKAGE = Path(tot_gui.__file__).parent
SHARED_BY = 3  # an option of this many commands is described once
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
WRAPPERS = ("Annotated", "ClassVar", "Listed")
# Methods of the graph that only the engine needs, and that are not promised to plug-ins.
INTERNAL = ("begin", "contenders", "finish", "front_runners", "make_id", "put_cuts", "uses_columns")


def quote(*names):
    return ", ".join(f"`{name}`" for name in names)


def capitalise(text):
    return text[:1].upper() + text[1:]


def format_table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def format_code(text, language="text"):
    return f"```{language}\n{text.strip()}\n```"


def format_docstring(text):
    """Click marks with a backspace the lines that it must not wrap."""
    for paragraph in inspect.cleandoc(text or "").split("\n\n"):
        if paragraph.startswith("\b"):
            yield format_code(paragraph[1:], "sh")
        else:
            yield re.sub(r"`([^`]*)`|(?<!\w)(--[a-z-]*[a-z])", r"`\1\2`", paragraph)


def parse(declared):
    """The syntax tree and the lines of a class, a function or a module."""
    source = textwrap.dedent(inspect.getsource(declared))
    tree = ast.parse(source)
    return tree if inspect.ismodule(declared) else tree.body[0], source.splitlines()


def read_comment(lines, node):
    comment = lines[node.lineno - 1].partition("  # ")[2]
    above = node.lineno - 2
    while above >= 0 and lines[above].lstrip().startswith("# "):
        comment, above = f"{lines[above].lstrip()[2:]} {comment}", above - 1
    return capitalise(comment.strip().removesuffix("."))


def list_assignments(node):
    for each in node.body:
        if isinstance(each, ast.AnnAssign | ast.Assign):
            target = each.target if isinstance(each, ast.AnnAssign) else each.targets[0]
            if isinstance(target, ast.Name) and not target.id.startswith("_"):
                yield target.id, each


def describe_fields(declared):
    """The meaning of each field of a class, or of each key in the dicts that a function writes."""
    node, lines = parse(declared)
    if inspect.isclass(declared):
        return {name: read_comment(lines, each) for name, each in list_assignments(node)}
    return describe_keys(node, lines)


def describe_keys(node, lines):
    if isinstance(node, ast.Dict):  # and not those of the dicts inside it
        keys = [each for each in node.keys if isinstance(each, ast.Constant)]
        return {each.value: read_comment(lines, each) for each in keys}
    return {
        name: meaning
        for child in ast.iter_child_nodes(node)
        for name, meaning in describe_keys(child, lines).items()
    }


def format_fields(fields):
    table = format_table(
        ["Field", "Holds"], ([quote(n), each] for n, each in fields.items() if each)
    )
    plain = [name for name, each in fields.items() if not each]
    return f"{table}\n\nAlso {quote(*plain)}." if plain else table


def list_commands(command, context):
    yield command, context
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            below = command.get_command(context, name)
            yield from list_commands(below, click.Context(below, context, name))


def write_commands():
    from tot_gui.cli.main import tot

    commands = list(list_commands(tot, click.Context(tot, info_name="tot")))
    users = defaultdict(list)  # the commands' names, by an option's flags and help
    for command, context in commands:
        for option in command.params:
            if isinstance(option, click.Option):
                users[option.get_help_record(context)].append(context.command_path)

    def format_options(options):
        return format_table(["Option", "Meaning"], ([quote(flag), text] for flag, text in options))

    yield "# Commands"
    for command, context in commands:
        name = context.command_path
        yield f"## {name}"
        yield format_code(" ".join([name, *command.collect_usage_pieces(context)]))
        yield from format_docstring(command.help)
        options = [each for each in users if name in users[each]]
        if own := [each for each in options if len(users[each]) < SHARED_BY]:
            yield format_options(own)
        if shared := [each[0].split()[0] for each in options if each not in own]:
            yield f"[Shared options](#shared-options): {quote(*shared)}."
    yield "## Shared options"
    for names in dict.fromkeys(tuple(each) for each in users.values() if len(each) >= SHARED_BY):
        yield "Of every command:" if len(names) > len(commands) / 2 else f"Of {quote(*names)}:"
        yield format_options(each for each in users if tuple(users[each]) == names)


def write_settings():
    from tot_gui.cli.search_options import FLAGGED
    from tot_gui.cli.searching import run

    def list_cells(setting):
        option = next(each for each in run.params if each.name == setting.name)
        others = [title for word, title in setting.words.items() if word not in setting.choices]
        return [
            quote(setting.name),
            quote(*option.opts, *option.secondary_opts),
            " ▸ ".join(filter(None, (setting.place, setting.label))),
            setting.help,
            ", or ".join([setting.allowed, *others]),
            setting.words[None] if setting.default is None else quote(setting.default).lower(),
        ]

    headings = ["Name", "Flag", "In the window", "Meaning", "Values", "Default"]
    yield "# Settings"
    yield format_table(headings, map(list_cells, SETTINGS.values()))
    yield "## The strategies' parameters"
    yield format_table(headings, map(list_cells, FLAGGED.values()))


def write_keys():
    from PySide6.QtWidgets import QApplication

    from tot_gui.log.store import Log
    from tot_gui.ui.features import build_window

    _application = QApplication([])
    with Log(default_log()) as log:
        window = build_window(log)
        menus = {}
        for action, _ in window.commands:
            row = [action.title.rstrip("…"), quote(*action.keys), action.tip]
            menus.setdefault(action.menu or "Other", []).append(row)
        gestures = window.hooks.gestures
        window.close()
    yield "# The window's commands and keys"
    for name, rows in menus.items():
        yield f"## {name}"
        yield format_table(["Command", "Keys", "Does"], rows)
    for name, rows in gestures.items():
        yield f"## {name}"
        yield format_table(["To", "Use"], rows)


@cache
def list_private_classes():
    sources = (path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    found = {name for each in sources for name in re.findall(r"^class (\w+)", each, re.M)}
    return found.difference(tot_gui.__all__)


def format_signature(node):
    if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
        return f"{node.name}: {ast.unparse(node.returns)}"
    arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(node.args))
    start = "async " * isinstance(node, ast.AsyncFunctionDef)
    return f"{start}{node.name}({arguments}) -> {ast.unparse(node.returns)}"


def format_attribute(name, node):
    kind = getattr(node, "annotation", None)
    if isinstance(kind, ast.Subscript) and ast.unparse(kind.value) in WRAPPERS:
        kind = kind.slice.elts[0] if isinstance(kind.slice, ast.Tuple) else kind.slice
    parts = (
        f"{sign}{ast.unparse(each)}" for sign, each in ((": ", kind), (" = ", node.value)) if each
    )
    return quote(name + "".join(parts))


def format_class(declared):
    """A method is for users if it has a docstring, and takes and returns only public classes."""
    node, _ = parse(declared)
    if bases := [each.__name__ for each in declared.__mro__ if each.__name__ in tot_gui.__all__][
        1:
    ]:
        yield f"A kind of [{bases[0]}](#{bases[0].lower()})."
    yield from format_docstring(ast.get_docstring(node))
    meanings = describe_fields(declared)
    if declared is tot_gui.Settings:
        meanings |= {name: each.help for name, each in SETTINGS.items()}
    if rows := [[format_attribute(*each), meanings[each[0]]] for each in list_assignments(node)]:
        yield format_table(["Attribute", "Meaning"], rows)
    for method in node.body:
        if isinstance(method, DEFINITIONS) and (text := ast.get_docstring(method)):
            signature = format_signature(method)
            is_hidden = method.name in INTERNAL or re.match(r"_(?!_)", method.name)
            if not is_hidden and list_private_classes().isdisjoint(re.findall(r"\w+", signature)):
                yield f"**`{signature}`**"
                yield from format_docstring(text)


def write_api():
    yield "# The Python API"
    yield from format_docstring(tot_gui.__doc__)
    named = {name: getattr(tot_gui, name) for name in tot_gui.__all__ if name != "__version__"}
    for name, declared in sorted(named.items(), key=lambda item: inspect.isclass(item[1])):
        yield f"## {name}"
        if inspect.isclass(declared):
            yield from format_class(declared)
        else:
            yield f"**`{format_signature(parse(declared)[0])}`**"
            yield from format_docstring(declared.__doc__)


def write_plugins():
    yield "# Example plug-ins"
    for path in sorted(resource("examples", "plugins").glob("*.py")):
        _, about, source = path.read_text("utf-8").split('"""', 2)
        yield from (f"## {path.name}", about, format_code(source, "python"))


def write_agent():
    from tot_gui.cli.mcp_server import Proposal, Tools

    yield "# A coding agent's tools"
    for name, tool in vars(Tools).items():
        if not name.startswith("_"):
            yield f"## {name}"
            yield f"Arguments: {quote(*list(inspect.signature(tool).parameters)[1:])}."
            yield from format_docstring(tool.__doc__)
    yield "## A proposed thought"
    yield format_fields({name: each.description for name, each in Proposal.model_fields.items()})


def write_json():
    from tot_gui.thoughts.fields import LISTED

    sources = {
        "The session document": "files.document:session_document",
        "A thought": "files.document:_thought",
        "What an exported session adds": "files.document:exported_json",
        "A batch of tickets": "cli.triage_report:document_of",
        "A post-mortem": "experiments.postmortem.document:document",
        "A post-mortem's level": "experiments.postmortem.document:_level",
        "A post-mortem's recommendation": "experiments.postmortem.document:_recommendation",
        "A post-mortem's what-if": "experiments.postmortem.what_if:Effect",
        "A row of the bench": "experiments.bench.exports:_figures",
    }
    yield "# JSON"
    for title, name in sources.items():
        declared = resolve_name(f"tot_gui.{name}")
        fields = describe_fields(declared)
        if title == "A thought":
            own = describe_fields(tot_gui.Thought)
            fields |= {each: own[each] for each in LISTED}
        yield from (f"## {title}", *format_docstring(declared.__doc__), format_fields(fields))


def write_formats():
    from tot_gui.files.exports import TEXT_FORMATS
    from tot_gui.files.traces import field_map

    yield "# Formats"
    for name in reversed(registry.TRACE_FORMATS.names()):
        reader = registry.TRACE_FORMATS[name]
        yield f"## Importing {reader.title}"
        yield from format_docstring(reader.__doc__)
    module, lines = parse(field_map)
    yield "## The names in a mapping"
    yield format_fields(describe_keys(dict(list_assignments(module))["ROLES"], lines))
    yield "## Exports as text"
    yield format_table(["Ending", "Format"], ([quote(e), t] for e, t in TEXT_FORMATS.items()))


def write_templates():
    from tot_gui.tasks.catalogue import catalogue
    from tot_gui.tasks.templates import shipped_template, template_files
    from tot_gui.thoughts.stages import Stage

    yield "# Templates"
    for name in template_files():
        template = shipped_template(name)
        settings = template.settings
        yield from (f"## {name}", template.description)
        shape = ("task", "strategy", "branches", "depth", "keep", "keep_half", "threshold")
        values = ((each, getattr(settings, each)) for each in shape)
        yield ", ".join(f"`{each}` {str(value).lower()}" for each, value in values if value) + "."
        if criteria := settings.rubric.criteria:
            rows = ([each.name, f"{each.weight:g}", each.description] for each in criteria)
            yield format_table(["Criterion", "Weight", "Meaning"], rows)
        for veto in settings.rubric.vetoes:
            limits = (f"{each} is at most {limit:g}" for each, limit in veto.at_most.items())
            yield f"Veto: {' and '.join(limits)}."
    yield "## Prompts"
    rows = (
        [quote(name), each.about, quote(*each.needs), quote(*each.takes)]
        for name, each in catalogue().prompts.items()
    )
    yield format_table(["Prompt", "Does", "Needs", "May use"], rows)
    yield "## Placeholders"
    yield format_fields({name: capitalise(each) for name, each in catalogue().meanings.items()})
    yield "## A stage of a plan"
    yield format_fields(describe_fields(Stage))


def write_built_in():
    from tot_gui.providers.embeddings.models import MODELS
    from tot_gui.tasks.problem.examples import scripts
    from tot_gui.tasks.puzzles.starting import tasks_with_input

    def format_entries(entries, headings, list_cells):
        rows = ([quote(name), *list_cells(each)] for name, each in entries.items())
        return format_table(["Name", *headings], rows)

    def describe_provider(provider):
        prefix = provider.variable_prefix
        variables = quote(f"{prefix}_API_KEY", f"{prefix}_BASE_URL") if prefix else ""
        parameters = quote(*provider.parameter_names) if prefix else ""
        return [provider.description or provider.default_address, variables, parameters]

    strategies, providers = (
        {name: each[name] for name in each.names()}
        for each in (registry.STRATEGIES, registry.PROVIDERS)
    )
    yield from ("# What is built in", "## Strategies")
    yield format_entries(strategies, ["Title", "Advice"], lambda s: [s.title, s.advice])
    yield "## Tasks"
    headings = ["Title", "Input", "Heading in a table"]
    yield format_entries(
        tasks_with_input(), headings, lambda t: [t.title, t.input_hint, quote(*t.columns)]
    )
    yield "## Scripted examples"
    yield format_entries(scripts(), ["Template", "Shows"], lambda s: [s.template, s.description])
    yield "## Providers"
    headings = ["About", "Variables", "Parameters that a tried call keeps"]
    yield format_entries(providers, headings, describe_provider)
    yield "## Embedding models"
    headings = ["Use", "Repository", "Megabytes"]
    yield format_entries(MODELS, headings, lambda m: [m.summary, m.repository, m.megabytes])


def write_limits():
    """Every constant named MAX_ that has a comment."""
    rows = []
    for path in sorted(PACKAGE.rglob("*.py"), key=lambda each: (each.stem != "limits", each)):
        for name, meaning in re.findall(r"^(MAX_\w+) = .*  # (.*)", path.read_text("utf-8"), re.M):
            module = import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
            rows.append([capitalise(meaning), f"{getattr(module, name):,}"])
    yield from ("# Limits", format_table(["What", "At most"], rows))


def write_schema():
    from sqlite_utils import Database

    from tot_gui.log.schema import VERSION
    from tot_gui.log.store import Log

    scripts = "".join(path.read_text("utf-8") for path in sorted(resource("log").glob("*.sql")))
    comments = re.findall(r"((?:^-- .*\n)+)create (?:virtual )?(?:table|view) (\w+)", scripts, re.M)
    about = {name: comment.replace("-- ", "").strip() for comment, name in comments}
    Log(default_log()).close()
    database = Database(default_log())
    yield f"# The log's schema, format {VERSION}"
    for name in (*sorted(database.view_names()), *sorted(database.table_names())):
        if not name.startswith(("sqlite_", "_", "passage_index_", "passage_words_")):
            query = "select name from pragma_table_xinfo(?) where hidden != 1"
            columns = (each for (each,) in database.execute(query, [name]))
            yield from (f"## {name}", about.get(name, ""), quote(*columns))
    database.close()


PAGES = {
    "commands": write_commands,
    "settings": write_settings,
    "keys": write_keys,
    "api": write_api,
    "plug-ins": write_plugins,
    "agent": write_agent,
    "json": write_json,
    "formats": write_formats,
    "templates": write_templates,
    "built-in": write_built_in,
    "limits": write_limits,
    "schema": write_schema,
}

if __name__ == "__main__":
    with TemporaryDirectory() as home:  # so that nothing of the user's own gets in
        os.environ.update(TOT_HOME=home, TOT_LOG=f"{home}/log.db", QT_QPA_PLATFORM="offscreen")
        for page in sys.argv[1:] or PAGES:
            heading, *blocks = filter(None, PAGES[page]())
            source = "This page is made from the program by `make_reference.py`."
            text = "\n\n".join([heading, f"[The manual](../README.md) · {source}", *blocks])
            Path(__file__).with_name(f"{page}.md").write_text(f"{text}\n", "utf-8")
