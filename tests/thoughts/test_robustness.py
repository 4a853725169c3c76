import random

import pytest

from tests.decisions import start_decision
from tot_gui.files.document import session_document
from tot_gui.results import is_close_call, robustness_for
from tot_gui.search.doubts import list_doubts
from tot_gui.session.session import Session
from tot_gui.tasks.problem.starting import example_problem


def list_chances(session):
    first = session_document(session.record)["robustness"]["first"]
    return {session.graph[thought].text: share for thought, share in first.items()}


def test_the_chances_are_those_of_the_stated_draws(log):
    spans = {
        "Oak": [(5, 8), (6.5, 7.5)],
        "Elm": [(5.5, 6.5), (9.5, 10)],
        "Ash": [(7.5, 8.5), (2, 6)],
    }
    draw, firsts = random.Random(1).uniform, []
    for _ in range(20_000):
        weights = [0.7 * draw(0.5, 1.5), 0.3 * draw(0.5, 1.5)]
        totals = {
            name: sum(weight * draw(*span) for weight, span in zip(weights, own, strict=True))
            for name, own in spans.items()
        }
        firsts.append(max(totals, key=totals.get))
    session = start_decision(log, "a 70%,b 30%", "Oak,5-8,7", "Elm,6,10", "Ash,8,2-6")
    expected = {name: firsts.count(name) / len(firsts) for name in spans}
    assert list_chances(session) == pytest.approx(expected, abs=0.02)


def test_a_hair_is_too_close_until_the_user_chooses(log):
    session = start_decision(log, "a 50%,b 50%", "Oak,7.1,7", "Elm,7,7", "Ash,2,3")
    assert session_document(session.record)["robustness"]["too_close"]
    assert (is_close_call(session.graph), list_chances(session)["Ash"]) == (True, 0)
    session.choose("Ash")
    assert not is_close_call(session.graph)
    assert session.graph[robustness_for(session.graph).leader].text == "Oak"


def test_the_score_worth_finding_out_is_a_contenders_and_not_the_widest(log):
    session = start_decision(log, "a 50%,b 50%", "Oak,7,7", "Elm,7,5-8", "Ash,0-9,0")
    assert "Most worth finding out: b for Elm, now 5–8." in list_doubts(session.graph)


def test_a_blank_is_never_zero_and_a_clear_lead_needs_no_finding_out(log):
    session = start_decision(log, "a 50%,b 50%", "Oak,9,", "Elm,6,6")
    assert list_doubts(session.graph) == ["Oak comes first in >99% of draws."]


def test_a_rival_that_keep_cut_is_a_finalist_and_one_ruled_out_is_not(log):
    session = start_decision(log, "a", "Oak,7.1", "Elm,7", "Ash,7")
    session.configure(session.graph.settings.changed(keep=1))
    session.prune(["Ash"])
    assert list_chances(session).keys() == {"Oak", "Elm"}


def test_a_models_rubric_scores_have_chances_and_a_ticket_has_none(log, tot):
    session = Session.create(log, example_problem("architecture"))
    session.run()
    assert sum(list_chances(session).values()) == pytest.approx(1)
    assert tot("run", "--ticket", 5003)["robustness"] is None
