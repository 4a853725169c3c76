"""Uses what is in dist/ as a person would: outside the checkout, with an empty home.

usage: try_out.py [application] [wheel] [folder] [git]

The last three install into a new environment: dist's wheel, this folder, and its git URL.
Keys reach the window on Linux with xdotool and Xvfb. Elsewhere it is only seen to start.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
RIGHT_CODE = "sayac endeks birinci"
PATIENCE = 90  # seconds
SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "graphml": b"<?xml"}

sys.path.insert(0, str(ROOT))


class Copy:
    """One installed copy, and a folder to use it in."""

    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs, self.folder = programs, folder
        ours = (
            "PYTHON",
            "TOT_",
            "QT_",
            "VIRTUAL_ENV",
            "DISPLAY",
            "WAYLAND_",
            "OPENAI",
            "ANTHROPIC",
        )
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.environment["TOT_HOME"] = str(folder / "home")

    def start(self, program: str | Path, *words: object, **options: Any) -> subprocess.Popen[str]:
        command = [program, *map(str, words)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, encoding="utf-8", **options
        )

    def run(self, program: str | Path, *words: object) -> str:
        process = self.start(program, *words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = process.communicate()
        expect(process.returncode == 0, f"{Path(program).name} {words} to succeed:\n{errors}")
        return output

    def tot(self, *words: object) -> Any:
        return json.loads(self.run(self.programs / "tot", *words, "--json") or "null")


def main(ways: list[str]) -> None:
    sources = {
        "wheel": next(DIST.glob("*.whl"), None),
        "folder": ROOT,
        "git": f"git+{ROOT.as_uri()}",
    }
    for way in ways or ["application", "wheel"]:
        with tempfile.TemporaryDirectory(prefix="tot gui é ") as name:
            folder = Path(name)
            if way == "application" and (DIST / "tot-gui").is_dir():
                programs = shutil.copytree(DIST / "tot-gui", folder / "program", symlinks=True)
            elif source := sources.get(way):
                programs = install(source, folder / "program")
            else:
                sys.exit(f"There is no “{way}” to try. Build first.\n\n{__doc__}")
            for use in (search, libraries, window):
                (place := folder / use.__name__).mkdir()
                print(f"{way}: {use(Copy(programs, place))}", flush=True)


def install(source: object, folder: Path) -> Path:
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    words = ("install", "--quiet", "--no-compile", "-c", ROOT / "packaging" / "pinned.txt", source)
    Copy(programs, folder).run(programs / "python", "-m", "pip", *words)
    return programs


def search(copy: Copy) -> str:
    expect("bench" in copy.run(copy.programs / "tot", "--help"), "every command to load")
    session = copy.tot("run", "--ticket", 5003, "--steps", 1)["id"]
    copy.tot("backtrack", session, "abonelik")
    copy.tot("step", session)
    expect(copy.tot("step", session)["answer"] == RIGHT_CODE, "the backtrack to mend the code")
    for ending, signature in SIGNATURES.items():
        copy.tot("export", session, f"tree.{ending}")
        written = (copy.folder / f"tree.{ending}").read_bytes()
        expect(written.startswith(signature), f"tree.{ending} to be what its name says")
    return f"tot stepped, backtracked and exported {', '.join(SIGNATURES)}"


def libraries(copy: Copy) -> str:
    """Each library that is imported late must be there too."""
    from tests.loopback import Loopback

    rows = copy.tot("bench", "demo", "--ticket", 5003, "--out", "bench.xlsx")
    expect(rows[4]["tokens"] == 817, "the bench to give the published figure")
    with Loopback(lambda _: "Answer: (10 - 4) * (13 - 9) = 24") as server:
        copy.environment["ANTHROPIC_API_KEY"] = "none"
        for provider in ("openai-compatible", "anthropic"):
            url = server.choice(provider=provider).base_url
            model = ("--provider", provider, "--model", "small", "--base-url", url)
            found = copy.tot("run", "--task", "game24", "4 9 10 13", "--strategy", "single", *model)
            expect(found["answer"], f"an answer through {provider}")
    topics = {"Billing": "refund my money", "Access": "reset my password"}
    lines = [f"{text} {n},{code}" for code, text in topics.items() for n in range(8)]
    (copy.folder / "desk.csv").write_text("\n".join(["text,code", *lines]), "utf-8")
    columns = ("--text", "text", "--labels", "code")
    coded = copy.tot("triage", "desk.csv", "--examples", "desk.csv", *columns, "--out", "c.xlsx")
    expect(coded["accuracy"] == 1, "the local scorer to code easy tickets")
    scorer = "keywords alone" if coded["model"] == "keywords" else "embeddings"
    return f"tot ran the bench, called both kinds of server, and coded tickets by {scorer}"


def window(copy: Copy) -> str:
    if not (sys.platform == "linux" and shutil.which("xdotool") and shutil.which("Xvfb")):
        copy.environment["QT_QPA_PLATFORM"] = "offscreen"
        with running(copy.start(copy.programs / "tot-gui")):
            wait_until(lambda: copy.tot("sessions"), "the window to open the tour")
        return "the window started; no key was pressed, for want of xdotool or Xvfb"

    def focus(title: str) -> None:
        copy.run(
            "timeout", PATIENCE, "xdotool", "search", "--sync", "--onlyvisible", "--name", title
        )
        time.sleep(1)
        copy.run("xdotool", "search", "--onlyvisible", "--name", title, "windowfocus", "%@")
        time.sleep(1)

    def press(*keys: str) -> None:
        copy.run("xdotool", "key", "--delay", 700, *keys)

    def has_code_of_billing() -> bool:
        return (copy.tot("branches")["answer"] or "").startswith("Billing > ")

    with running(copy.start("Xvfb", "-displayfd", 1, "-noreset", stdout=subprocess.PIPE)) as screen:
        assert screen.stdout
        copy.environment["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        with running(copy.start(copy.programs / "tot-gui")):
            focus("^Tour")
            press("space", "BackSpace", "space")
            wait_until(
                has_code_of_billing, "a step, a backtrack and a step to reach the right team"
            )
            press("ctrl+e")
            focus("^Export$")
            press("Return")
            focus("^Export image")
            press("Return")
            wait_until(lambda: list(copy.folder.glob("session-*.png")), "an exported image")
            focus("^Tour")
            press("F1")
            focus("Manual$")  # it has this title once it shows a page
    expect(any(copy.programs.parent.rglob("_docs/pictures/*.png")), "the manual's pictures")
    return "the window stepped, backtracked, exported an image and opened the manual"


@contextmanager
def running(process: subprocess.Popen[str]) -> Iterator[subprocess.Popen[str]]:
    with process:
        try:
            yield process
            expect(process.poll() is None, f"{process.args} to stay open")
        finally:
            process.terminate()


def wait_until(is_so: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        expect(time.monotonic() < deadline, what)
        time.sleep(0.5)


def expect(is_so: object, what: str) -> None:
    if not is_so:
        sys.exit(f"Failed. Expected {what}")


if __name__ == "__main__":
    main(sys.argv[1:])
