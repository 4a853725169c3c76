import os
import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from tests.traces import imported, listing


@pytest.fixture
def session_id(tot):
    return tot("run", "--ticket", 5003)["id"]


def test_an_image_needs_no_display(session_id, tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "tot_gui.cli", "export", str(session_id), tmp_path / "a.png"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_options_reach_the_image(qapp, tot, session_id, tmp_path):
    options = ("--best-path", "--no-title", "--each-step", "--top-down")
    files = tot("export", session_id, tmp_path / "a.svg", *options)["files"]
    assert files[-1] == str(tmp_path / "a-03.svg")
    last = (tmp_path / "a-03.svg").read_text("utf-8")
    assert ("birinci" in last, "sayac" in last, "Demo ticket" in last) == (True, False, False)


def test_other_endings_write_text(tot, session_id, tmp_path):
    tot("export", session_id, tmp_path / "a.dot")
    assert "digraph" in (tmp_path / "a.dot").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.jpg"], "not known"),
        (["a.png", "--scale", "nan"], "must be from 0.25 to 8"),
        (["a.png", "--subtree", "Z9"], "no thought “Z9”"),
        (["a.png", "--plan"], "in .pdf or .md"),
        (["a.pdf", "--plan", "--best-path"], "do not apply to a brief"),
        (["a.json", "--full-text"], "do not apply"),
    ],
)
def test_bad_choices_are_named(qapp, tot, session_id, tmp_path, arguments, cause):
    name, *options = arguments
    assert cause in tot("export", session_id, tmp_path / name, *options, status=2)
    assert not (tmp_path / name).exists()


def test_a_picture_and_a_report_embed_no_address_that_a_thought_names(qapp, tot, log, tmp_path):
    text = '![a](http://a.invalid/a.png) <img src="http://a.invalid/b.png"/>'
    session = imported(log, listing(("r", "", text), ("a", "r", text, {"score": 1})))
    for name in ("a.svg", "a.md"):
        tot("export", session.id, tmp_path / name)
    report = MarkdownIt().render((tmp_path / "a.md").read_text("utf-8"))
    assert "a.invalid" in report and "<img" not in report
    assert not re.search(
        r"<(image|img)|href=|url\((?!#|data:font/)", (tmp_path / "a.svg").read_text("utf-8")
    )
