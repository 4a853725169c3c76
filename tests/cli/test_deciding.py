import pytest
from click.testing import CliRunner

from tests.advisor import advisor
from tests.loopback import Loopback
from tot_gui.cli.main import tot as tot_group


@pytest.fixture
def server():
    with Loopback(advisor()) as started:
        yield started


@pytest.fixture
def model(server):
    return ["--base-url", server.url, "--model", "small"]


def test_decide_prints_the_plan_and_says_the_rest_beside_it(model):
    words = ["decide", "Our builds are slow", "--depth", "1", *model]
    first, second = (CliRunner().invoke(tot_group, words) for _ in range(2))
    assert first.exit_code == 0
    assert first.stdout.startswith("# Plan: Our builds are slow")
    assert "**cache 0**" in first.stdout
    assert "Expect about 6 calls" in first.stderr
    assert "Session 1 is similar" in second.stderr


@pytest.mark.parametrize("command", ["decide", "run"])
def test_the_search_options_apply(tot, server, model, command):
    options = "--template plan --strategy dfs --branches 2 --keep 1 --depth 2 --threshold 1"
    more = "--seed 7 --sequential --no-cache --max-calls 50 --max-tokens 90000"
    words = [*options.split(), *more.split(), "--constraint", "no new servers", *model]
    document = tot(command, "Our builds are slow", *words)
    assert (document["status"], document["usage"]["calls"]) == ("finished", 6)
    assert "rollback safety" in document["weights"]
    assert [each["reason"] for each in document["thoughts"][1:]] == [None, "beam"] * 2
    assert server.received[0].body["seed"] == 7
    assert all("Constraint: no new servers" in each for each in server.prompts)


def test_a_budget_pauses_the_decision(tot, model):
    document = tot("decide", "Our builds are slow", "--max-calls", 3, *model)
    assert (document["status"], document["usage"]["calls"]) == ("stopped", 3)


def test_a_warning_does_not_block(model):
    words = ["decide", "Why?", "--depth", "5", "--steps", "0", *model]
    result = CliRunner().invoke(tot_group, words)
    assert result.exit_code == 0
    assert "Warning: Depth 5" in result.stderr


@pytest.mark.parametrize("command", ["decide", "run"])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Why?"], "--base-url"),
        (["Why?", "--provider", "simulator"], "needs a model"),
        (["Why?", "--provider", "local"], "needs a language model"),
        (["Why?", "--template", "nope"], "decision"),
        (["Why?", "--template", "demo"], "not for open problems"),
        ([" "], "empty"),
    ],
)
def test_what_cannot_start_says_why_and_logs_nothing(tot, command, words, cause):
    assert cause in tot(command, *words, status=2)
    assert tot("sessions") == []


def test_a_table_of_options_is_handed_to_a_model(tot, tmp_path):
    table = tmp_path / "options.csv"
    table.write_text("option,speed,price\nRent,9,9\nBuy,4,5\n")
    tot("compare", table)
    with Loopback(advisor()) as server:
        stepped = tot("step", 1, "--base-url", server.url, "--model", "small")
    assert [each["text"] for each in stepped["thoughts"]][1:4] == ["Rent", "Buy", "cache 0"]
