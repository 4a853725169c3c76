"""The manual is true to the program: its reference, links, commands, names and samples."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from tot_gui.cli.main import tot as tot_group

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
MOST_WORDS = 15_000


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def list_inline(page):
    return [each for token in parse(page) for each in token.children or ()]


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def list_samples(name, language):
    return [each.content for each in parse(DOCS / name) if each.info == language]


def list_faults(words):
    """The commands and flags on a line of `tot` that do not exist."""
    command, context = tot_group, click.Context(tot_group)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        name, *words = words
        if not (command := command.get_command(context, name)):
            return [name]
    flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    return [each for each in words if each.startswith("--") and each not in {*flags, "--help"}]


def test_the_reference_is_current(tmp_path):
    script = shutil.copy(DOCS / "reference" / "make_reference.py", tmp_path)
    subprocess.run([sys.executable, script], check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    made, kept = (
        {page.name: page.read_text("utf-8") for page in folder.glob("*.md")}
        for folder in (tmp_path, DOCS / "reference")
    )
    assert made == kept, "Run docs/reference/make_reference.py"


def test_the_written_pages_stay_short():
    written = (each for each in PAGES if each.parent.name != "reference")
    assert sum(len(each.read_text("utf-8").split()) for each in written) <= MOST_WORDS


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for address in (e.attrs.get("href") or e.attrs.get("src") for e in list_inline(page)):
            if address and "://" not in address:
                name, _, anchor = address.partition("#")
                target = page.parent / name if name else page
                if not target.exists() or (anchor and anchor not in list_anchors(target)):
                    broken.append(f"{page.name}: {address}")
    assert not broken


def test_the_contents_lead_to_every_page():
    links = {DOCS / each.attrs.get("href", "") for each in list_inline(DOCS / "README.md")}
    assert {each for each in PAGES if each.name != "README.md"} <= links


def test_every_command_and_flag_exists():
    assert list_faults(["bench", "demo", "--runs", "--rums"]) == ["--rums"]
    flags = set(re.findall(r"--[a-z-]+", (DOCS / "reference" / "commands.md").read_text("utf-8")))
    unknown = []
    for page in PAGES:
        spans = [each.content for each in list_inline(page) if each.type == "code_inline"]
        blocks = (each.content.replace("\\\n", "") for each in parse(page) if each.info == "sh")
        for line in (*spans, *"".join(blocks).splitlines()):
            if found := re.match(r"(?:\w+=\S+ )*tot (.*)", line):
                unknown += list_faults(shlex.split(found[1], comments=True))
            elif found := re.match(r"--[a-z-]+", line):
                unknown += {found[0]} - flags
    assert not unknown


def test_every_name_in_bold_is_in_the_window():
    source = "".join(each.read_text("utf-8") for each in (ROOT / "tot_gui").rglob("*.py"))
    source = source.lower()  # a setting's label is its name with a capital
    names = set()
    for page in DOCS.glob("*.md"):
        names.update(re.findall(r"\*\*(.+?)\*\*", " ".join(page.read_text("utf-8").split())))
    patterns = {name: f'"{re.escape(name.lower())}[…"]'.replace("\\ ", "[ _]") for name in names}
    assert not [name for name, pattern in patterns.items() if not re.search(pattern, source)]


@pytest.mark.parametrize(
    ("page", "language", "name", "command", "answer"),
    [
        ("decisions.md", "csv", "move.csv", "compare", "Van"),
        ("import.md", "text", "tree.txt", "import", "Shrink them"),
        ("import.md", "json", "list.json", "import", "The cache is cold"),
        ("programs.md", "json", "lines.jsonl", "import", "The cache is cold"),
    ],
)
def test_a_sample_file_opens(tot, tmp_path, page, language, name, command, answer):
    [sample] = list_samples(page, language)
    (tmp_path / name).write_text(sample, "utf-8")
    tot(command, tmp_path / name)
    assert [each["answer"] for each in tot("sessions")] == [answer]
