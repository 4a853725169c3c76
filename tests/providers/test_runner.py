import io
import subprocess
import sys
import threading
import time

import pytest

from tests.asking import ask, configure, in_turn, session_on
from tests.loopback import HANG, Fail, Loopback, Say
from tot_gui.errors import BudgetError, InputError, ProviderError, StoppedError
from tot_gui.providers import pacing
from tot_gui.providers.setup import Price, Server, Setup, save_setup
from tot_gui.session.session import Session
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import ModelChoice

PROMPTS = list("abcdefgh")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def texts(replies):
    return "".join(reply.text for reply in replies)


def test_replies_and_ids_keep_their_order_whatever_arrives_first(log, server):
    session = session_on(log, server.choice())

    def last_first(prompt):
        wait_until(lambda: len(log.load(session.id).calls) == PROMPTS[::-1].index(prompt))
        return prompt.upper()

    server.script = last_first
    replies = ask(session, *PROMPTS)
    assert (texts(replies), [reply.call for reply in replies]) == ("ABCDEFGH", [*range(1, 9)])
    assert texts(call.reply for call in session.record.calls) == "HGFEDCBA"


@pytest.mark.parametrize(("in_session", "at_server", "most"), [(1, 0, 1), (4, 0, 4), (16, 2, 2)])
def test_concurrency_is_limited(log, server, in_session, at_server, most):
    save_setup(Setup((Server(base_url=server.url, parallel=at_server),)))
    together = threading.Barrier(most, timeout=60)
    server.script, server.delay = lambda _: str(together.wait()), 0.02
    ask(session_on(log, server.choice(), parallel=in_session), *PROMPTS)
    assert server.most_at_once == most


def test_calls_beyond_the_rate_limit_wait_visibly(log, server):
    save_setup(Setup((Server(base_url=server.url, per_minute=3),)))
    control = Control(lambda p: p.done == 3 and "rate limit" in p.message and control.stop())
    with pytest.raises(StoppedError):
        ask(session_on(log, server.choice()), *PROMPTS, control=control)
    assert sorted(server.prompts) == PROMPTS[:3]


def test_the_rate_limit_slides(monkeypatch):
    pace, now = pacing.Pace(), [0]
    monkeypatch.setattr(pacing.time, "monotonic", lambda: now[0])
    waits = []
    for now[0] in (0, 20, 30, 60, 61):
        waits.append(pace.take_turn(2))
    assert waits == [0, 0, 30, 0, 19]


def test_a_retry_honours_retry_after_and_is_shown_and_logged(log, server):
    server.script = in_turn(Fail(429, "Slow down", headers={"Retry-After": "0.3"}), "fine")
    session, seen = session_on(log, server.choice()), []
    assert texts(ask(session, "a", control=Control(seen.append))) == "fine"
    first, second = log.load(session.id).calls
    assert [(first.id, first.attempt), (second.id, second.attempt)] == [(1, 1), (1, 2)]
    assert second.at - first.at >= 0.29
    assert any("retry 1 of 3" in progress.message for progress in seen)
    assert seen[-1].usage == session.record.usage


def test_stop_hangs_up_and_saved_replies_are_not_paid_for_again(log, server):
    session = session_on(log, server.choice(), cached=False)
    server.script = lambda prompt: prompt.upper() if prompt < "d" else HANG

    def stop_when_all_are_out(progress):
        if progress.done == 3:
            threading.Thread(
                target=lambda: (wait_until(lambda: len(server.received) == 8), control.stop())
            ).start()

    control = Control(stop_when_all_are_out)
    with pytest.raises(StoppedError):
        ask(session, *PROMPTS, control=control)
    wait_until(lambda: server.hung_up == 5)
    assert len(session.record.history.events) == 1
    assert (session.record.usage.calls, session.record.usage.failed) == (8, 0)
    assert log.load(session.id).usage == session.record.usage
    server.script = str.upper
    assert texts(ask(session, *PROMPTS)) == "ABCDEFGH"
    assert sorted(server.prompts[8:]) == PROMPTS[3:]


def test_a_killed_program_loses_no_reply(log, server):
    session = session_on(log, server.choice(), cached=False)
    server.script = lambda prompt: HANG if prompt == "c" else prompt.upper()
    program = (
        "from tests.asking import *; from tot_gui.log.store import Log;"
        "from tot_gui.paths import default_log;"
        f"ask(Session.open(Log(default_log()), {session.id}), 'a', 'b', 'c')"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as child:
        try:
            wait_until(lambda: len(log.load(session.id).calls) == 2 and len(server.received) == 3)
        finally:
            child.kill()
    server.script = str.upper
    assert texts(ask(Session.open(log, session.id), "a", "b", "c")) == "ABC"
    assert server.prompts[3:] == ["c"]


def test_calls_under_way_land_after_a_lasting_fault(log, server):
    session = session_on(log, server.choice(), parallel=2)

    def script(prompt):
        wait_until(lambda: len(server.received) == 2)
        if prompt == "a":
            return Fail(402)
        wait_until(lambda: log.load(session.id).calls)
        return "paid for"

    server.script = script
    with pytest.raises(ProviderError):
        ask(session, *PROMPTS)
    assert [call.reply.text for call in session.record.calls] == ["", "paid for"]


def test_the_cache_answers_exact_repeats_and_tells_their_age(log, server):
    first, second = (session_on(log, server.choice()) for _ in range(2))
    ask(first, "a")
    assert texts(ask(second, "a")) == "A"
    assert (second.record.usage.calls, second.record.usage.cached) == (0, 1)
    assert second.record.calls[0].cached_from == first.record.calls[0].at
    ask(session_on(log, server.choice()), "a", sample=1)
    ask(session_on(log, server.choice()), "a", max_tokens=9)
    ask(session_on(log, server.choice("large")), "a")
    ask(session_on(log, server.choice(), temperature=1), "a")
    ask(session_on(log, server.choice(), cached=False), "a")
    assert len(server.received) == 6


def test_a_hit_does_not_keep_a_reply_fresh(log, server, monkeypatch):
    now = time.time()
    for hours, sent in ((0, 1), (23, 1), (25, 2)):
        monkeypatch.setattr(time, "time", lambda hours=hours: now + hours * 3600)
        ask(session_on(log, server.choice()), "a")
        assert len(server.received) == sent


def test_imported_calls_do_not_feed_the_cache(log, server, tmp_path):
    with type(log)(tmp_path / "other.db") as other:
        theirs = session_on(other, server.choice())
        ask(theirs, "a")
    Session.from_snapshot(log, theirs.record)
    ask(session_on(log, server.choice()), "a")
    assert len(server.received) == 2


def test_an_unreadable_reply_is_a_failed_call_and_its_retry_has_a_new_seed(log, server):
    server.script = in_turn("Eh?", "7")
    session = session_on(log, server.choice())
    replies = [
        ask(session, "a", check=lambda text: "" if text.isdigit() else "No number.")[0]
        for _ in range(2)
    ]
    assert [(each.fault, each.unreadable) for each in replies] == [
        ("No number.", True),
        ("", False),
    ]
    assert session.record.usage.failed == 1
    assert len({each.body["seed"] for each in server.received}) == 2


def test_a_budget_of_calls_makes_those_that_fit_and_resumes(log, server):
    session = session_on(log, server.choice(), max_calls=3, cached=False)
    with pytest.raises(BudgetError, match="3 calls"):
        ask(session, *PROMPTS)
    assert sorted(server.prompts) == PROMPTS[:3]
    configure(session, max_calls=8)
    assert texts(ask(session, *PROMPTS)) == "ABCDEFGH"
    assert sorted(server.prompts) == PROMPTS


def test_retries_count_against_the_budget(log, server):
    server.script = lambda _: Fail(500)
    with pytest.raises(BudgetError):
        ask(session_on(log, server.choice(), max_calls=2), "a")
    assert len(server.received) == 2


@pytest.mark.parametrize("budget", [{"max_tokens": 2000}, {"max_cost": 0.004}])
def test_the_longest_replies_do_not_overshoot(log, server, budget):
    save_setup(Setup((Server(base_url=server.url, prices={"small": Price(2, 2)}),)))
    server.script = lambda _: Say("x" * 1596, prompt_tokens=100)  # all 400 tokens allowed
    session = session_on(log, server.choice(), **budget)
    with pytest.raises(BudgetError):
        ask(session, *PROMPTS, max_tokens=400)
    usage = session.record.usage
    assert (usage.calls, usage.tokens, usage.cost) == (3, 1500, pytest.approx(0.003))


def test_short_replies_make_room_for_more_calls(log, server):
    assert texts(ask(session_on(log, server.choice(), max_tokens=700), *PROMPTS)) == "ABCDEFGH"


@pytest.mark.parametrize("priced", ["small", "large"])
def test_a_budget_of_money_needs_the_price_of_each_model(log, server, priced):
    save_setup(Setup((Server(base_url=server.url, prices={priced: Price(0, 0)}),)))
    missing = "large" if priced == "small" else "small"
    session = session_on(log, server.choice(), scorer=server.choice("large"), max_cost=1)
    with pytest.raises(InputError, match=f"{missing} at 127.* has no price.*--price {missing}="):
        ask(session, "a")
    assert not server.received


def test_the_scorer_can_be_another_model(log, server):
    with Loopback(lambda _: "judged") as judge:
        session = session_on(log, server.choice(), scorer=judge.choice("large"))
        assert texts(ask(session, "a") + ask(session, "a", role="scorer")) == "Ajudged"
    assert [call.model.model for call in session.record.calls] == ["small", "large"]


def test_the_simulator_pauses_at_its_budget_and_ends_with_the_same_figures(log, demo):
    demo.run()
    paused = Session.create(log, demo_problem(5003))
    configure(paused, max_calls=4, max_tokens=1, max_cost=0)
    with pytest.raises(BudgetError):
        paused.run()
    assert paused.record.usage.calls == 4
    configure(paused, max_calls=None)
    paused.run()
    assert (paused.record.usage, paused.record.answer) == (demo.record.usage, demo.record.answer)


def test_simulated_calls_that_were_saved_before_a_crash_are_counted_once(log, demo, monkeypatch):
    demo.run()
    crashed = Session.create(log, demo_problem(5003))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(log, "save", lambda *_: 1 / 0)
        crashed.step()
    resumed = Session.open(log, crashed.id)
    assert resumed.record.calls
    resumed.run()
    assert (resumed.record.usage, resumed.record.answer) == (demo.record.usage, demo.record.answer)


def test_manual_replies_are_pasted_in_the_terminal(log, monkeypatch, capsys):
    def pipe(text):
        """As Windows opens one."""
        return io.TextIOWrapper(io.BytesIO(text.encode()), "cp1252")

    session = session_on(log, ModelChoice("manual"), max_tokens=1, max_cost=0)
    monkeypatch.setattr(sys, "stdin", pipe("One\r\nmore\r\n.\r\n"))
    with pytest.raises(StoppedError, match="No reply"):
        ask(session, "First prompt", "Second prompt")
    monkeypatch.setattr(sys, "stdin", pipe("Café\n"))
    assert texts(ask(session, "First prompt", "Second prompt")) == "One\nmoreCafé"
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("First prompt")) == ("", 1)


def test_the_command_line_names_the_scorer(tot, server):
    server.script = server.made_up
    models = ("--base-url", server.url, "--model", "large", "--scorer-model", "small")
    tot("decide", "Why?", *models, "--branches", 1, "--steps", 1)
    assert [each.body["model"] for each in server.received] == ["large", "small"]
