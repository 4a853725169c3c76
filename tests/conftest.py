import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.needs import missing
from tot_gui import plugins
from tot_gui.cli.main import tot as tot_group
from tot_gui.log.store import Log
from tot_gui.paths import resource
from tot_gui.registry import CHECKERS, PROVIDERS, STRATEGIES, TASKS, TRACE_FORMATS
from tot_gui.session.session import Session
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.thoughts.settings import ModelChoice

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own user folder, and never sees the user's keys."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TOT_HOME", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in list(os.environ):
        if name == "TOT_LOG" or name.startswith(("OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    return folder


@pytest.fixture
def log(home):
    with Log(home / "log.db") as opened:
        yield opened


@pytest.fixture
def demo(log):
    return Session.create(log, demo_problem(5003))


@pytest.fixture(scope="session")
def data():
    """The public data sets and traces, which are not part of the project."""
    if not os.environ.get("TOT_TEST_DATA"):
        missing("TOT_TEST_DATA does not name the folder of public test data")
    return Path(os.environ["TOT_TEST_DATA"])


@pytest.fixture(scope="session")
def ollama():
    """A real small model on a real server, which `.ci/ollama` starts."""
    if not os.environ.get("TOT_TEST_OLLAMA"):
        missing("TOT_TEST_OLLAMA does not name a running Ollama")
    return ModelChoice("openai-compatible", "smollm2-135m", os.environ["TOT_TEST_OLLAMA"])


@pytest.fixture
def tot():
    """Run `tot … --json`: the parsed output on success, else the error text."""

    def run(*arguments, status=0):
        words = [*map(str, arguments), "--json"]
        result = CliRunner().invoke(tot_group, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stderr if status else json.loads(result.stdout)

    return run


@pytest.fixture
def no_plugins(monkeypatch):
    """What a test's plug-ins register is forgotten afterwards."""
    monkeypatch.setattr(plugins, "_plugins", {})
    for registry in (TASKS, STRATEGIES, PROVIDERS, TRACE_FORMATS, CHECKERS):
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))


@pytest.fixture
def documented_plugins(tmp_path, no_plugins):
    """A copy of each example plug-in that the manual shows."""
    folder = shutil.copytree(resource("examples", "plugins"), tmp_path / "documented")
    names = ("ladder", "newest", "patient", "words", "ending", "outline")
    return [folder / f"{name}.py" for name in names]
