"""From a new process to the first painted graph: `python -m tests.benchmarks.opening`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.canvas import MANY, SIZE
from tests.benchmarks.shapes import SHAPES
from tests.benchmarks.targets import finish, table, verdict
from tot_gui.log.store import Log
from tot_gui.session.session import Session

_ROUNDS = 11


def first_paint(*arguments):
    """Seconds, and the process's peak memory in MB."""
    command = [sys.executable, "-m", "tests.benchmarks.first_paint", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        megabytes = float(child.stdout.readline())
        return time.perf_counter() - start, megabytes


def main(folder):
    cases = {"bare": ["bare"], "the tour": ["--log", folder / "tour.db"]}
    for name, make in SHAPES.items():
        cases[name] = ["--log", folder / f"{name}.db"]
        with Log(cases[name][1]) as log:
            Session.from_snapshot(log, make(MANY))
    # Taking turns spreads any noise over all cases. The first round only fills the caches.
    rounds = [
        {name: first_paint(*each) for name, each in cases.items()} for _ in range(_ROUNDS + 1)
    ]
    seconds, memory = (
        {name: median(each[name][part] for each in rounds[1:]) for name in cases} for part in (0, 1)
    )
    rows = [["A bare pyqtgraph window", f"{seconds['bare']:.2f}", "", "", "", ""]]
    for name in list(cases)[1:]:
        ratio, more = seconds[name] / seconds["bare"], memory[name] - memory["bare"]
        title, target = (f"100,000, {name}", 3) if name in SHAPES else ("Start, on the tour", 1.6)
        figures = [f"{seconds[name]:.2f}", f"{ratio:.2f}×", f"{target}×", f"{more:.0f}"]
        rows.append([title, *figures, verdict(ratio <= target and more < 250)])
    headings = ["Case", "Seconds", "Ratio", "Target", "More memory (MB)", "Holds"]
    table("From a new process to the first painted graph", headings, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        screen = Path(home, "screen.json")
        screen.write_text(json.dumps({"screens": [{"width": SIZE[0], "height": SIZE[1]}]}))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            TOT_HOME=home,
            QT_QPA_PLATFORM=f"offscreen:configfile={screen}",
            PYTHONPYCACHEPREFIX=str(Path(home, "bytecode")),
        )
        main(Path(home))
    finish()
