"""TreeQuest, OpenEvolve, AIDE and AI Scientist, in small runs of our own."""

import json

import pytest

from tests.traces import checkpoint, imported, write
from tot_gui.session.importing import import_trace
from tot_gui.thoughts.control import Control


def test_a_checkpoint_keeps_its_order_its_orphans_and_its_own_winner(log, tmp_path):
    checkpoint(tmp_path / "run/checkpoints/checkpoint_9", best="seed")
    checkpoint(tmp_path / "run/checkpoints/checkpoint_10", best="good")
    (record,) = import_trace(log, tmp_path / "run", Control())
    graph = record.graph
    assert [each.id for each in graph] == ["root", "seed", "crash", "good", "orphan", "exact"]
    assert [len(event.added) for event in record.history.events] == [1] * 6
    assert (record.winner.id, record.winner.language) == ("good", "python")
    assert [each.id for each in graph if each.failed] == ["crash"]
    assert (graph["orphan"].parents, graph["orphan"].inferred) == (("root",), True)
    assert "gone" in graph["orphan"].remark
    assert graph["exact"].overall == pytest.approx(0.3)
    assert graph["good"].data["metrics"] == {"combined_score": 0.8, "seconds": 40}
    told = " ".join(record.annotations.assumptions)
    for words in ("checkpoint_10 was read", "mean of its metrics", "Another thought has a better"):
        assert words in told


def save_run(folder, programs, saved_at, **metadata):
    """Write over a checkpoint, as OpenEvolve does. The last of the programs is the best."""
    (folder / "programs").mkdir(parents=True, exist_ok=True)
    for id_, parent, time, metrics in programs:
        fields = {"id": id_, "code": id_, "parent_id": parent, "metrics": metrics}
        write(folder / "programs", fields | {"timestamp": time}, f"{id_}.json")
    write(folder, {"best_program_id": id_, **metadata}, "metadata.json")
    write(folder, {"id": id_, "saved_at": saved_at}, "best_program_info.json")


def save_best(run, id_, saved_at, **fields):
    (run / "best").mkdir(exist_ok=True)
    write(run / "best", {"id": id_, "saved_at": saved_at, **fields}, "best_program_info.json")
    write(run / "best", f"code of {id_}", "best_program.py")


FIRST = [("a0", None, 1, {"combined_score": 0.1}), ("a1", "a0", 2, {"combined_score": 0.9})]
SECOND = [("b0", None, 50, {"combined_score": 0.2}), ("b1", "b0", 51, {"combined_score": 0.4})]


@pytest.mark.parametrize("best", [("b1", 70), ("a1", 30), None])
def test_a_second_run_in_one_folder_is_not_mixed_with_the_first(log, tmp_path, best):
    save_run(tmp_path / "checkpoints/checkpoint_5", FIRST, 10)
    save_run(tmp_path / "checkpoints/checkpoint_10", FIRST, 20)
    save_run(tmp_path / "checkpoints/checkpoint_5", SECOND, 60)
    if best:  # the first run's, while the second has not ended
        save_best(tmp_path, *best)
    (record,) = import_trace(log, tmp_path, Control())
    assert ([each.id for each in record.graph][1:], record.winner.id) == (["b0", "b1"], "b1")
    assert "an earlier run made them: 2 programs" in " ".join(record.annotations.assumptions)


@pytest.mark.parametrize(("iteration", "ids"), [(7, ["a0", "a1", "z"]), (2, ["z"])])
def test_the_best_folder_names_a_winner_that_no_checkpoint_has(log, tmp_path, iteration, ids):
    save_run(tmp_path / "checkpoints/checkpoint_5", FIRST, 10, last_iteration=5)
    save_best(tmp_path, "z", 99, iteration=iteration, metrics={"combined_score": 0.95})
    (record,) = import_trace(log, tmp_path, Control())
    assert ([each.id for each in record.graph][1:], record.answer) == (ids, "code of z")


def test_a_checkpoint_of_crashes_says_that_nothing_wins(log, tmp_path):
    crashes = [("p", None, 1, {"timeout": True}), ("q", "p", 2, {"timeout": True})]
    save_run(tmp_path / "checkpoint_1", crashes, 5, best_program_id=None)
    (record,) = import_trace(log, tmp_path, Control())
    assert record.winner is None
    assert record.annotations.assumptions == ("No program has a score, so nothing wins.",)


def test_feature_dimensions_are_not_in_the_mean(log, tmp_path):
    programs = [("p", None, 1, {"lines": 40}), ("q", "p", 2, {"speed": 1, "fit": 0, "lines": 300})]
    save_run(tmp_path / "checkpoint_1", programs, 5, feature_stats={"lines": {"min": 40}})
    (record,) = import_trace(log, tmp_path, Control())
    assert (record.graph["q"].overall, record.graph["p"].overall) == (0.5, 40)


def journal(*metrics, **more):
    nodes = [
        {"id": f"n{n}", "code": f"x = {n}", "plan": f"Try {n}. Then rest.", "metric": metric}
        | {"is_buggy": metric["value"] is None, **more}
        for n, metric in enumerate(metrics)
    ]
    return {"nodes": nodes, "node2parent": {f"n{n}": f"n{n - 1}" for n in range(1, len(nodes))}}


def test_a_journal_is_won_by_its_best_metric_even_below_a_bug(log):
    values = (None, 0.2, 0.5)
    record = imported(log, journal(*({"value": each, "maximize": False} for each in values))).record
    assert (record.winner.id, record.winner.title) == ("n1", "Try 1.")
    assert record.graph["n0"].failed
    assert record.annotations.assumptions == ()


def test_a_journal_that_disagrees_on_the_direction_names_no_winner(log, tot, tmp_path):
    content = journal({"value": 1, "maximize": True}, {"value": 2, "maximize": False})
    record = imported(log, content).record
    assert record.winner is None
    assert "disagree" in record.annotations.assumptions[0]
    assert tot("import", write(tmp_path, content), "--lower-is-better")[0]["answer"] == "x = 0"


def test_each_stage_of_ai_scientist_is_won_by_the_node_that_it_chose(log, tmp_path):
    def metric(*values):
        results = [{"final_value": each} for each in values]
        return {"value": {"metric_names": [{"lower_is_better": True, "data": results}]}}

    for stage in ("stage_1", "stage_2"):
        folder = tmp_path / "logs/0-run" / stage
        folder.mkdir(parents=True)
        write(folder, journal(metric(1, 3), metric(4, None), is_buggy_plots=False), "journal.json")
    write(folder, "n1\n", "best_node_id.txt")
    first, second = import_trace(log, tmp_path, Control())
    assert (first.winner.id, first.winner.overall, second.winner.id) == ("n0", 2, "n1")
    assert "best_node_id.txt" in first.annotations.assumptions[-1]


def test_tree_quest_states_are_unwrapped_and_an_inner_node_may_win(log):
    states = ["ROOT", json.dumps({"model": "big", "code": "a\nb"}), repr("it's\ntwo lines")]
    counts = {"visits": {"display_value": "2"}, "mean": {"display_value": "0.600"}}
    nodes = [
        {"id": id_, "score": score, "state_repr": state, "algo_metrics": counts}
        for id_, score, state in zip((-1, 0, 1), (-1, 0.9, 0.3), states, strict=True)
    ]
    edges = [{"source": -1, "target": 0}, {"source": 0, "target": 1}]
    record = imported(log, {"nodes": nodes, "edges": edges, "trials": [], "metadata": {}}).record
    best = record.winner
    assert (best.text, best.data, best.visits, best.value) == ("a\nb", {"model": "big"}, 2, 0.6)
    assert (record.graph["1"].text, record.graph.root.overall) == ("it's\ntwo lines", None)


def test_a_tree_quest_text_may_be_nested_beside_the_models_name(log):
    nodes = [
        {"id": n, "state_repr": json.dumps({"result": {"generation": f"Try {n}"}, "name": "big"})}
        for n in range(3)
    ]
    edges = [{"source": 0, "target": n} for n in (1, 2)]
    graph = imported(log, {"nodes": nodes, "edges": edges, "trials": [], "metadata": {}}).graph
    assert (graph["2"].text, graph["2"].data["name"]) == ("Try 2", "big")


@pytest.mark.parametrize(
    ("saved", "winner"), [(["n1"], "n1"), (["n0"], "n2"), (["n1", "n3"], "n2"), ([], "n2")]
)
def test_saved_code_names_the_winner_but_no_bug_or_rerun_wins(log, tmp_path, saved, winner):
    content = journal(*({"value": each, "maximize": True} for each in (None, 1, 2, 3)))
    content["nodes"][3]["is_seed_node"] = True
    content["nodes"][1]["plan"] = "# The plan\n\nTry 1. Then rest."
    folder = tmp_path / "titanic/logs"
    folder.mkdir(parents=True)
    write(folder, content, "journal.json")
    for id_ in saved:
        write(folder, "", f"best_solution_{id_}.py")
    (record,) = import_trace(log, folder.parent, Control())
    assert (record.winner.id, record.title, record.graph["n1"].title) == (
        winner,
        "titanic",
        "Try 1.",
    )


def test_the_prompts_of_a_checkpoint_are_its_calls(log, tmp_path):
    folder = checkpoint(tmp_path / "checkpoint_1")
    prompts = {"diff_user": {"system": "Pack them.", "user": "Improve.", "responses": ["Done."]}}
    program = {"id": "good", "code": "x", "parent_id": "seed", "prompts": prompts | {"odd": 1}}
    write(folder / "programs", program, "good.json")
    record = log.load(import_trace(log, folder, Control())[0].id)
    [call] = record.calls_behind(record.graph["good"])
    assert [each.text for each in call.request.messages] == ["Pack them.", "Improve."]
    assert (call.request.purpose, call.reply.text, record.usage.calls) == ("diff_user", "Done.", 1)
