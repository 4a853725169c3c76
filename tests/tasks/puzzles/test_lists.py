import csv
import json
from collections import Counter
from random import Random
from statistics import fmean

import pytest

from tests.loopback import Loopback
from tests.puzzling import alive, solve
from tot_gui.errors import InputError
from tot_gui.files.task_inputs import read_inputs
from tot_gui.search.recipes import RECIPES, closest_attempt
from tot_gui.tasks.puzzles.starting import task_named, task_problem
from tot_gui.thoughts.thought import Thought

TASKS = ("game24", "sort", "intersect", "union", "keywords", "merge-docs")


def checked(log, task, text, result):
    session = solve(log, task, text, steps=0)
    return session.add("root", [Thought(result)])[0]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("select", ["score", "model"])
def test_every_task_runs_under_every_recipe(log, task, recipe, select):
    record = solve(log, task, recipe=recipe, select=select).record
    assert record.status in ("finished", "stuck") and record.graph.settings.is_simulated
    assert record.usage.calls and not record.usage.failed
    assert task == "game24" or closest_attempt(record.graph)
    if task != "merge-docs":
        assert (record.diagnosis.kind == "solved") == bool(record.winner and record.winner.verified)


@pytest.mark.parametrize("task", TASKS)
def test_every_example_ends_with_an_answer_and_repeats_with_its_seed(log, task):
    first, again, other = (solve(log, task, seed=seed) for seed in (0, 0, 1))
    assert first.record.answer and first.graph == again.graph
    assert first.graph.thoughts != other.graph.thoughts


@pytest.mark.parametrize(
    ("task", "text", "result", "verdict"),
    [
        ("sort", "3 1 2 1", "[1, 1, 2, 3]", "The checker finds no error."),
        ("sort", "3 1 2 1", "[1, 2, 3]", "Missing: 1."),
        (
            "sort",
            "3 1 2 1",
            "[1, 2, 1, 3, 9, 9]",
            "Should not be there: 9 (2 times). Out of order: 2 before 1.",
        ),
        ("sort", "10 -2.50 9", "[-2.5, 9.0, 10]", "The checker finds no error."),
        ("intersect", "{1, 2, 3} {3, 2, 9}", "[3, 2]", "The checker finds no error."),
        ("intersect", "1 2\n3 4", "[]", "The checker finds no error."),
        ("intersect", "Set 1: [1, 2]\nSet 2: [2, 3]", "[2, 2]", "Should not be there: 2."),
        ("union", "1, 2, 2; 2, 3", "[1, 2]", "Missing: 3."),
        (
            "keywords",
            "South Sudan, Sudan and Nigeria's turkey.",
            "Sudan: 1, south sudan: 1",
            "Missing: Nigeria.",
        ),
        (
            "keywords",
            "Keywords: tea, C++\nTea, teapot, tea. C++!",
            '{"tea": 2, "C++": 1}',
            "The checker finds no error.",
        ),
        ("keywords", "Keywords: 茶\n我喝茶。茶很好。", '{"茶": 1}', "Missing: 茶."),
    ],
)
def test_the_checker_names_each_error(log, task, text, result, verdict):
    thought = checked(log, task, text, result)
    assert thought.rationale["accuracy"] == verdict
    assert thought.verified == ("no error" in verdict)


@pytest.mark.parametrize(
    ("task", "text", "fault"),
    [
        ("sort", " ", "empty"),
        ("sort", "[]", "no numbers"),
        ("sort", "1 2 three", "“three” is not a number"),
        ("sort", "1 nan", "“nan” is not a number"),
        ("sort", "3,5; 2,5", "“3,5” could be one number or several"),
        ("sort", "1,200, 3,400", "“1,200” could be"),
        ("sort", "1,5\n2\n3,25", "“1,5” could be"),
        ("sort", "3\n1,200.5\n4", "“1,200.5” could be"),
        ("sort", "3 (7) 4", "could be negative"),
        ("sort", "1e99", "is not a number"),
        ("sort", "1 " * 2001, "limit is 2,000"),
        ("union", "1 2 3", "Two sets are needed, and this has 1"),
        ("union", "[1] [2] [3]", "this has 3"),
        ("union", "[1] [2], 3", "3 is outside"),
        ("keywords", "Keywords: tea", "no text"),
        ("keywords", "Keywords:\nTea.", "keywords is empty"),
        ("merge-docs", "One.\n---\n", "only one document"),
        ("options", "x", "no task named"),
    ],
)
def test_bad_input_is_refused_with_its_cause(task, text, fault):
    with pytest.raises(InputError, match=fault):
        task_problem(task, text)


def test_a_merge_is_checked_against_the_input_not_against_its_parents(log):
    with Loopback(lambda prompt: "[1]") as server:
        session = solve(log, "sort", "4 3 2 1", steps=4, proposer=server.choice(), branches=1)
    assert alive(session, "merge halves")[0].rationale["accuracy"] == "Missing: 2, 3, 4."
    assert session.record.answer is None


@pytest.mark.parametrize(
    ("task", "text", "reply", "answer"),
    [
        ("game24", "4 6 1 1", "Answer: 4 * 6 * 1 * 1 = 24", "4 * 6 * 1 * 1"),
        ("intersect", "[1, 2] [2, 3]", '{"numbers": [2]}', "[2]"),
        ("keywords", "Peru is far.", '{"counts": [{"name": "Peru", "count": 1}]}', '{"Peru": 1}'),
    ],
)
def test_a_server_s_reply_is_read_and_checked(log, task, text, reply, answer):
    with Loopback(lambda prompt: reply) as server:
        recipe = "self-consistency" if task == "game24" else "chain"
        session = solve(log, task, text, recipe, proposer=server.choice(), samples=1)
    assert session.record.answer == answer


def test_a_right_answer_is_not_lost_to_the_majority(log):
    replies = iter(["[2, 1]", "[2, 1]", "[1, 2]"])
    with Loopback(lambda prompt: next(replies)) as server:
        session = solve(log, "sort", "2 1", "self-consistency", proposer=server.choice(), samples=3)
    assert session.record.answer == "[1, 2]"


@pytest.mark.parametrize("task", ["sort", "union"])
def test_the_stand_in_errs_more_as_its_input_grows(log, task):
    def errors_a_number(size):
        numbers = Random(size).sample(range(1000), size)
        text = str(numbers) if task == "sort" else f"{numbers[::2]} {numbers[1::2]}"
        graph = solve(log, task, text, "tree", steps=1, branches=40).graph
        return fmean(task_named(task).errors(graph, each) for each in graph.thoughts[1:]) / size

    assert 0 < errors_a_number(16) < errors_a_number(64) < errors_a_number(128)


def test_a_model_scores_merged_documents_for_what_is_kept_and_repeated(log):
    def model(prompt):
        if "Score the result" in prompt:
            is_repetitive = "Tea. Tea." in prompt
            return f"Retention: 9\nConcision: {2 if is_repetitive else 8}"
        return next(drafts)

    drafts = iter(["<merged>Tea. Tea. Milk.</merged>", "Here:\n<merged>Tea. Milk.</merged>"])
    with Loopback(model) as server:
        settings = {"proposer": server.choice(), "branches": 2, "depth": 1}
        winner = solve(log, "merge-docs", "Tea.\n---\nMilk.", "tree", **settings).record.winner
    assert (winner.text, winner.criteria) == ("Tea. Milk.", {"retention": 9, "concision": 8})
    assert not winner.verified


@pytest.mark.parametrize(
    ("task", "name", "column", "read"),
    [
        ("sort", "sorting_128.csv", "Sorted", json.loads),
        ("intersect", "set_intersection_064.csv", "INTERSECTION", json.loads),
        ("keywords", "countries.csv", "Countries", lambda cell: sorted(cell[1:-1].split(", "))),
    ],
)
def test_the_checker_agrees_with_the_published_answers(log, data, task, name, column, read):
    path, checker = data / "got-tasks" / name, task_named(task)
    with path.open(encoding="utf-8", newline="") as file:
        published = [read(row[column]) for row in csv.DictReader(file)]
    graphs = [solve(log, task, text, steps=0).graph for text in read_inputs(checker, [path])]
    ours = [checker.truth(checker.share(graph, graph.root)) for graph in graphs]
    assert len(ours) == 20
    assert [
        Counter(a) - Counter(b) | Counter(b) - Counter(a)
        for a, b in zip(ours, published, strict=True)
        if a != b
    ] == []


@pytest.mark.parametrize(
    ("task", "name"),
    [
        ("sort", "sorting_128.csv"),
        ("intersect", "set_intersection_064.csv"),
        ("union", "set_intersection_064.csv"),
        ("keywords", "countries.csv"),
        ("merge-docs", "documents.csv"),
    ],
)
def test_the_graph_runs_on_the_published_inputs(log, data, task, name):
    for text in read_inputs(task_named(task), [data / "got-tasks" / name])[:3]:
        session = solve(log, task, text)
        assert session.graph.score(closest_attempt(session.graph)) > 9
