"""A real server and a real model. It is far too small to judge well, so only the form is tested."""

from msgspec.structs import replace

from tests.asking import ask, problem_for, session_on
from tot_gui.providers.listing import list_models
from tot_gui.providers.setup import Server
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control


def test_it_lists_its_models(ollama):
    assert f"{ollama.model}:latest" in list_models(Server(base_url=ollama.base_url), "", Control())


def test_a_short_search_is_stepped_reweighted_and_backtracked(log, ollama):
    problem = problem_for(ollama, branches=2, depth=2, keep=1, threshold=None)
    session = Session.create(log, problem)
    session.step()
    scored = [each for each in session.graph if each.criteria]
    assert scored and all(0 <= value <= 10 for each in scored for value in each.criteria.values())
    spent = session.record.usage
    assert spent.tokens > 100

    session.set_weights({"feasibility": 0, "quality": 0, "cost": 1, "risk": 0})
    assert session.graph.score(scored[0]) == scored[0].criteria["cost"]
    assert session.record.usage == spent

    session.revive([scored[0].id])
    session.backtrack(scored[0].id, "It costs too much")
    session.expand(session.graph.root.id)
    assert "It costs too much" in session.record.calls[spent.calls].request.prompt

    repeat = Session.create(log, problem)
    repeat.step()
    assert repeat.record.usage.cached >= 2


def test_it_gives_log_probabilities(log, ollama):
    session = session_on(log, ollama)
    [reply] = ask(session, "Is ice cold? Answer Yes or No.", logprobs=True, max_tokens=1)
    assert "Yes" in reply.logprobs


def test_a_cut_off_reply_and_a_silently_truncated_prompt_are_told(log, ollama):
    session = session_on(log, replace(ollama, model=f"{ollama.model}-short"))
    [short] = ask(session, "Tell a long story.", max_tokens=2)
    assert "cut off" in short.fault
    [long] = ask(session, "One more word. " * 200, max_tokens=2)
    assert "silently dropped" in long.fault
