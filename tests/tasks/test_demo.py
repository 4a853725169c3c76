import pytest
from msgspec.structs import replace

from tot_gui.session.session import Session
from tot_gui.tasks.demo import desk
from tot_gui.tasks.demo.task import demo_problem


def by_model(log, number, calls_before=0, **changes):
    problem = demo_problem(number)
    settings = problem.settings.changed(select="model", **changes)
    session = Session.create(log, replace(problem, settings=settings, calls_before=calls_before))
    session.run()
    return session


def test_tickets_are_drawn_as_published():
    assert desk.ticket(5001).code == "saha malzeme ikinci"
    assert desk.ticket(5003).code == "sayac endeks birinci"
    assert desk.ticket(5003).text.startswith("hesap uzerinden bildirdim")


@pytest.mark.parametrize(
    ("branches", "answer", "calls", "tokens"),
    [
        (1, "abonelik kayit birinci", 4, 196),
        (2, "abonelik tarife birinci", 9, 460),
        (3, "sayac endeks birinci", 16, 817),
    ],
)
def test_the_models_pick_on_5003(log, branches, answer, calls, tokens):
    record = by_model(log, 5003, branches=branches, keep=branches).record
    assert (record.answer, record.usage.calls, record.usage.tokens) == (answer, calls, tokens)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"strategy": "single"}, (23, 48, 11617, 1)),
        ({"strategy": "self-consistency"}, (35, 240, 58074, 6)),
        ({"branches": 1, "keep": 1}, (4, 192, 9776, 5)),
        ({"branches": 2, "keep": 2}, (20, 506, 26651, 13)),
        ({"branches": 3, "keep": 3}, (30, 795, 43182, 21)),
        ({"branches": 4, "keep": 4}, (29, 1086, 59835, 29)),
        ({"branches": 3, "keep": 3, "depth": 1}, (30, 192, 37617, 5)),
        ({"branches": 3, "keep": 3, "depth": 2}, (35, 421, 30650, 11)),
    ],
)
def test_the_whole_desk_gives_the_published_figures(log, changes, expected):
    right = calls = tokens = failed = 0
    with log.transaction():
        for ticket in desk.tickets():
            record = by_model(log, ticket.number, calls, **changes).record
            right += record.answer == ticket.code
            calls += record.usage.calls
            tokens += record.usage.tokens
            failed += record.usage.failed
    assert (right, calls, tokens, failed) == expected


def test_by_score_the_first_step_misleads(demo):
    demo.run()
    scores = {each.text: demo.graph.score(each) for each in demo.graph if each.level == 1}
    assert scores == pytest.approx({"abonelik": 2.71, "sayac": 2.08}, abs=0.005)
    assert (demo.record.answer, demo.record.usage.calls) == ("abonelik kayit birinci", 8)
    assert demo.record.diagnosis.kind == "pruned"


@pytest.mark.parametrize(
    "repair",
    [
        lambda session: session.backtrack("abonelik"),
        lambda session: session.configure(session.graph.settings.changed(keep=2)),
        lambda session: session.set_weights({"misleading": 0.9}),
    ],
    ids=["backtrack", "keep two", "reweigh"],
)
def test_each_repair_is_right_two_steps_later(demo, repair):
    demo.run()
    repair(demo)
    demo.run(steps=2)
    assert demo.record.answer == "sayac endeks birinci"
    original_rubric = demo.record.history.graph_at(1).settings.rubric
    assert original_rubric.score(demo.record.winner) == pytest.approx(7.29, abs=0.005)
