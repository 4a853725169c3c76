import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import tot_gui
from tests.search.helpers import add, decision
from tests.traces import imported, listing
from tot_gui.experiments.postmortem.case import case_of
from tot_gui.log.queries import Filter
from tot_gui.results import answer_in_full
from tot_gui.session.session import Session
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.history import History
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Criterion, Rubric, Scale, Veto
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.thought import Thought


def options(log, scores, expected, **fields):
    """One level of options named o0, o1 and so on."""
    typed = tuple(
        Thought(f"o{n}", criteria=each)
        if isinstance(each, dict)
        else Thought(f"o{n}", overall=each)
        for n, each in enumerate(scores)
    )
    chosen = Settings(task="options", depth=1, **fields)
    return Session.create(log, Problem(Thought("Which?"), chosen, options=typed, expected=expected))


def test_a_search_is_diagnosed_only_once_it_is_over(demo):
    demo.step()
    assert demo.record.diagnosis is None
    demo.run()
    found = demo.record.diagnosis
    assert (found.kind, found.level, demo.graph[found.thought].text) == ("pruned", 1, "sayac")
    assert "keep 2 instead of 1" in found.remedy
    demo.revive([found.thought])
    assert demo.record.diagnosis is None


@pytest.mark.parametrize(
    ("expected", "fields", "kind", "words"),
    [
        ("O0.", {}, "solved", "is right"),
        ("o1", {}, "lost_final_pick", "It scored 7, against 9"),
        ("o2", {"keep": 2}, "pruned", "tied at the cut-off"),
        ("o3", {"keep": 2}, "pruned", "keep 4 instead of 2"),
        ("o3", {"keep_half": True}, "pruned", "more than half"),
        ("o3", {"threshold": 6}, "pruned", "a threshold of 4.99 instead of 6 gets it past"),
        ("o3", {"threshold": 6, "keep": 3}, "pruned", "instead of 6, and keep 4 instead of 3"),
        ("o9", {}, "never_proposed", "no thought says “o9”"),
        ("o9", {"keep": 3}, "undetermined", "nobody knows where D “o3” would have led"),
    ],
)
def test_each_way_to_lose(log, expected, fields, kind, words):
    found = options(log, [9, 7, 7, 4.999], expected, **fields).record.diagnosis
    assert found.kind == kind
    assert words in f"{found.sentence} {found.remedy}"


def test_with_no_right_answer_there_is_no_diagnosis(log):
    assert options(log, [9, 7], None).record.diagnosis is None
    assert options(log, [9, 7], "  ").record.diagnosis is None


def test_a_veto_and_a_weight_are_named(log):
    criteria = (Criterion("cost", 3), Criterion("risk", 1))
    scores = [{"cost": 9, "risk": 3}, {"cost": 5, "risk": 8}, {"cost": 9, "risk": 0}]
    session = options(log, scores, "o1", rubric=Rubric(criteria, (Veto({"risk": 0}),)))
    assert (
        "45% of the weight on risk instead of 25% makes it win" in session.record.diagnosis.remedy
    )
    session.annotate(expected="o2")
    assert "veto: risk 0" in session.record.diagnosis.remedy


def test_keep_is_no_remedy_for_a_lost_vote(log):
    session = Session.create(log, demo_problem(5011))
    session.configure(session.graph.settings.changed(strategy="self-consistency"))
    session.run()
    assert session.record.diagnosis.remedy == "It was not picked."


def test_the_users_own_cut_is_named(log):
    session = options(log, [9, 7], "o0")
    session.prune(["o0"])
    assert session.record.diagnosis.remedy == "It was pruned by hand."


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.integers(0, 5), min_size=4, max_size=8), st.integers(1, 3), st.booleans())
def test_the_advised_keep_is_the_least_that_saves_it(log, scores, keep, lower_is_better):
    rubric = Rubric(scale=Scale(lower_is_better=lower_is_better))
    session = options(log, scores, None, keep=keep, rubric=rubric)
    lost = [each for each in session.graph if each.cut][-1]
    session.annotate(expected=lost.text)
    needed = int(re.search(rf"keep (\d+) instead of {keep}", session.record.diagnosis.remedy)[1])
    for trial in (needed - 1, needed):
        session.configure(session.graph.settings.changed(keep=trial))
        assert (session.graph[lost.id].cut is None) == (trial == needed)


def test_a_named_answer_is_traced_to_the_ancestor_that_was_cut(log):
    session = imported(
        log,
        listing(
            ("r", "", "Why?"),
            ("a", "r", "The network", {"state": "pruned"}),
            ("b", "r", "The disk"),
            ("c", "b", "It is 1.24 times slower"),
            ("d", "ca", "The answer is 24"),
        ),
    )
    session.annotate(expected="24")
    found = session.record.diagnosis
    assert (found.kind, found.thought) == ("pruned", "a")


@pytest.mark.parametrize(
    ("expected", "text", "kind"),
    [
        ("42", "The answer is 42.", "solved"),
        ("1200", "$1,200", "solved"),
        ("42", r"\boxed{42}", "solved"),
        ("Paris", "**Paris**", "solved"),
        ("21", "21 + 6 = 27. The answer is 27", "never_proposed"),
        ("1", "The answer is 1e5", "never_proposed"),
        ("2", r"\boxed{\sqrt{2}}", "undetermined"),
        ("2", "The answer is 2π", "undetermined"),
        ("5", "The answer is 5 million", "undetermined"),
        ("C", "The answer is C++", "undetermined"),
        ("York", "The answer is New York", "undetermined"),
        ("21", "The answer is 21. Wait, it is 27.", "undetermined"),
        ("21", "Twenty-one", "undetermined"),
    ],
)
def test_a_thought_is_judged_by_its_final_answer(log, expected, text, kind):
    session = imported(log, listing(("r", "", "Well?"), ("a", "r", text, {"score": 1})))
    session.annotate(expected=expected)
    assert session.record.diagnosis.kind == kind
    is_solved = {"solved": True, "never_proposed": False}.get(kind)
    assert case_of(session.record).is_solved is is_solved
    assert log.select(["diagnosis"], Filter(ids=(session.record.id,))) == [(kind,)]


@pytest.mark.parametrize(
    ("expected", "above", "text", "meant"),
    [
        ("Paris", "Paris", "No, that is wrong. Lyon.", "Lyon"),
        ("42", "6 * 7 = 42", "Minus 2 leaves 40", "40"),
    ],
)
def test_an_inherited_answer_is_in_doubt_until_the_user_settles_it(
    log, expected, above, text, meant
):
    steps = ("a", "r", above, {"score": 1}), ("b", "a", text, {"score": 1})
    session = imported(log, listing(("r", "", "Well?"), *steps))
    session.annotate(expected=expected)
    found = session.record.diagnosis
    assert (found.kind, found.thought) == ("undetermined", "b")
    assert "which is right, but declares no answer itself" in found.sentence
    session.annotate(expected=text)
    assert session.record.diagnosis.kind == "solved"
    session.annotate(expected=expected)
    session.edit("b", replace(session.graph["b"], text=f"{text}\nAnswer: {meant}"))
    assert session.record.diagnosis.kind == "lost_final_pick"


def test_a_sub_option_is_named_as_it_is_shown(log):
    session = decision(log, {"Hosted": 8, "Own": 5}, depth=2)
    add(session, "Hosted", Yearly=8, Monthly=7)
    kinds = {}
    for expected in (answer_in_full(session.record), "Hosted › Monthly", "Hosted", "Own"):
        session.annotate(expected=expected)
        kinds[expected] = session.record.diagnosis.kind
    assert kinds == {
        "Hosted › Yearly": "solved",
        "Hosted › Monthly": "lost_final_pick",
        "Hosted": "undetermined",
        "Own": "lost_final_pick",
    }


def test_a_step_that_gives_another_answer_does_not_inherit_the_right_one(log):
    steps = ("a", "r", "15 + 6 = 21", {"score": 1}), ("b", "a", "21 + 6 = 27", {"score": 1})
    session = imported(log, listing(("r", "", "Well?"), *steps))
    session.annotate(expected="21")
    assert session.record.diagnosis.kind == "lost_final_pick"


@pytest.mark.parametrize(
    ("kept", "cut", "kind"),
    [
        ("wrong", "wrong", "never_proposed"),
        ("wrong", "on_track", "pruned"),
        ("wrong", None, "undetermined"),
        (None, "on_track", "undetermined"),
        ("on_track", "wrong", "undetermined"),
        ("right", None, "solved"),
    ],
)
def test_another_programs_checker_is_believed_only_as_far_as_it_spoke(log, kept, cut, kind):
    marks = {"wrong": {"on_track": False}, "on_track": {"on_track": True}, None: {}}
    with tot_gui.record("Which?", log=log.path) as search:
        search.add("kept", score=9, **marks.get(kept, {"verified": True}))
        search.prune(search.add("cut", score=7, **marks[cut]))
    assert Session.open(log, search.id).record.diagnosis.kind == kind


@pytest.mark.parametrize(
    ("spare", "kind", "place"), [("[2]", "never_proposed", "B1"), ("[1, 2]", "pruned", "B2")]
)
def test_a_search_in_parts_is_diagnosed_in_the_part_that_slipped(log, spare, kind, place):
    results = [("a", "[3, 4]", None), ("b", "[1]", None), ("b", spare, "beam")]
    draft = Draft()
    draft.settings = Settings(task="sort", depth=1)
    draft.add(Thought("[4, 3, 2, 1]", samples=1))
    for id_, text in (("a", "[4, 3]"), ("b", "[2, 1]")):
        draft.add(Thought(text, id_, ("root",), operation="split"))
    for part, text, cut in results:
        draft.add(Thought(text, parents=(part,), cut=cut))
    found = Session.from_snapshot(
        log, Snapshot(History([draft.event("start", "Start", None)]))
    ).record.diagnosis
    assert (found.kind, draft.label(draft[found.thought])) == (kind, place)
