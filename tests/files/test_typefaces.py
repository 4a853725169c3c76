"""Images on a machine with no fonts, and characters that no font has."""

import os
import subprocess
import sys

from PySide6.QtGui import QImage

from tot_gui.files.images import write_image
from tot_gui.thoughts.thought import Thought

SHIPPED = "Ελληνικά Привет 🚀 ✅ 👩‍👩‍👧 ⚠️ สวัสดี שלום ∪"
UNASSIGNED = "\u0378"  # so no machine has it
EXPORT_TWICE = """
import sys
from tot_gui.cli.main import tot
tot(["export", "1", sys.argv[1]], standalone_mode=False)
tot(["export", "1", sys.argv[2], "--caption", "\\u0928 \\ud55c"], standalone_mode=False)
"""


def test_a_machine_with_no_fonts_draws_the_same_image(qapp, demo, tmp_path):
    demo.run()
    demo.add("A", [Thought(SHIPPED)])
    assert not write_image(demo.record, tmp_path / "here.png").note
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    done = subprocess.run(
        [sys.executable, "-c", EXPORT_TWICE, tmp_path / "there.png", tmp_path / "boxes.png"],
        env=os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")},
        capture_output=True,
        check=True,
    )
    assert done.stderr.decode().count("No font") == 1
    assert all(code in done.stderr.decode() for code in ("2 characters", "U+0928", "U+D55C"))
    assert QImage(str(tmp_path / "here.png")) == QImage(str(tmp_path / "there.png"))


def test_the_command_line_names_what_no_font_has(qapp, demo, tot, tmp_path):
    demo.run()
    demo.annotate(title=f"{SHIPPED} {UNASSIGNED}")
    for arguments in (["a.png"], ["a.svg"], ["a.pdf"], ["b.pdf", "--plan"]):
        note = tot("export", 1, tmp_path / arguments[0], *arguments[1:])["note"]
        assert "1 character" in note and "U+0378" in note
    assert tot("export", 1, tmp_path / "a.png", "--no-title")["note"] is None


def test_an_svg_carries_only_the_faces_that_it_needs(qapp, demo, tmp_path):
    def list_faces():
        write_image(demo.record, tmp_path / "a.svg")
        faces = (tmp_path / "a.svg").read_text("utf-8").split("@font-face{font-family:'")[1:]
        return {each.partition("'")[0] for each in faces}

    assert list_faces() == {"Inter"}
    demo.annotate(title=SHIPPED)
    assert list_faces() == {"Inter", "Noto Emoji", "Noto Sans Thai"}
