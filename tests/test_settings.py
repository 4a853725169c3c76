"""One declaration gives a setting its flag, control, checks and row in the reference."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tot_gui.errors import InputError
from tot_gui.thoughts.settings import Settings

ROOT = Path(__file__).parents[1]
SCRIPT, PAGE = "docs/reference/make_reference.py", "docs/reference/settings.md"
DECLARATION = '    max_age: Annotated[int | None, _declare("Days to stay fresh", 2, 9)] = 5\n'
USE_THE_DIALOG = """
from pathlib import Path
from PySide6.QtWidgets import QApplication, QSpinBox
from tot_gui.log.store import Log
from tot_gui.session.session import Session
from tot_gui.ui.features import build_window
from tot_gui.ui.steering.settings_dialog import SettingsDialog

app = QApplication([])
with Log(Path("log.db")) as log:
    window = build_window(log)
    window.workspace.switch(lambda _: Session.open(log, 1))
    while window.workspace.is_busy:
        app.processEvents()
    dialog = SettingsDialog(window)
    [box] = [each for each in dialog.findChildren(QSpinBox) if each.accessibleName() == "Max age"]
    print(box.value(), box.maximum(), "Days to stay fresh" in box.toolTip())
    box.setValue(4)
    dialog.submit()
    while window.workspace.is_busy:
        app.processEvents()
    window.close()
    print(*(Session.open(log, each).graph.settings.max_age for each in (1, 2)))
"""


def test_a_new_setting_takes_one_declaration(tmp_path):
    for folder in ("tot_gui", "resources", "docs/reference"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source, anchor = tmp_path / "tot_gui/thoughts/settings.py", "    proposer: ModelChoice"
    source.write_text(source.read_text("utf-8").replace(anchor, DECLARATION + anchor), "utf-8")

    def python(*words, status=0):
        env = os.environ | {"PYTHONPATH": str(tmp_path), "TOT_LOG": "log.db"}
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def tot(line, status=0):
        return python("-m", "tot_gui.cli", *line.split(), status=status)

    for command in ("run", "bench demo"):
        assert "--max-age INTEGER Days to stay fresh." in " ".join(tot(f"{command} --help").split())
    assert "must be from 2 to 9" in tot("run --ticket 5003 --max-age 10", status=2)
    tot("run --ticket 5003 --steps 0 --max-age 7")
    (tmp_path / "own.toml").write_text('title = "T"\nbased_on = "sort"\nsettings.max_age = false')
    tot("run --task sort 2,1 --template own.toml --steps 0")
    assert python("-c", USE_THE_DIALOG).splitlines() == ["7 9 True", "4 None"]
    python(SCRIPT, "settings")
    row = "`--max-age` | Search settings | Days to stay fresh | from 2 to 9, or not set | `5`"
    assert row in (tmp_path / PAGE).read_text("utf-8")


@pytest.mark.parametrize(
    "given", [{"select": "best"}, {"effort": 3}, {"depth": None}, {"max_calls": "auto"}]
)
def test_a_value_that_could_not_be_read_back_is_refused(given):
    with pytest.raises(InputError, match=f"“{next(iter(given))}” is .*, but must be"):
        Settings(**given)
