import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import traces
from tests.traces import graphml, imported, listing, write
from tot_gui.errors import InputError, StoppedError
from tot_gui.files.exports import TEXT_FORMATS, as_text, plan_report
from tot_gui.files.traces import builder, source, syntax
from tot_gui.files.traces.formats import read_source
from tot_gui.files.traces.source import Source
from tot_gui.session.importing import import_trace
from tot_gui.thoughts import draft
from tot_gui.thoughts.control import Control

VERSION_1 = json.loads((Path(__file__).parents[2] / "fixtures/session-1.json").read_text("utf-8"))
SAMPLES = [
    traces.awkward(),
    traces.breadth_first(),
    traces.depth_first(),
    traces.graph_of_thoughts(),
    traces.llm_reasoners(),
    VERSION_1,
]
seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def changed(document, path, value):
    """A copy with one value replaced."""
    copy = place = json.loads(json.dumps(document))
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    return copy


def paths(value, start=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*start, key)
        if isinstance(child, dict | list):
            yield from paths(child, (*start, key))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("hello", "not JSON at line 1, column 1"),
        ('{"thoughts": [\n{"id": "a", "te', "cut off at line 2, column 16"),
        ('{"a": 1}', "no search in a known format"),
        ("[" * 100_000, "nested more than 100 deep at line 1, column 101"),
        ("[" + "9" * 5000 + "]", "thousands of digits"),
        (listing(), "no thoughts"),
        (listing(("r", "", "R"), ("a", "rb", "A"), ("b", "a", "B")), "cycle: a → b → a"),
        (listing(("a", "a", "A")), "cycle: a → a"),
        (listing(("r", "", "R"), ("a", "x", "A")), "parent “x” of “a” does not exist"),
        (listing(("a", "", "A"), ("a", "", "B")), "Two thoughts have the id “a”"),
        (listing(("a", "", ["A"])), "`$.thoughts[0].text`"),
        (listing(("a", "", "A"), winner="z"), "winner “z”"),
        (listing(("a", "", "A" * 1_000_001)), "the limit is 1,000,000"),
        (changed(SAMPLES[1], [0, "steps", 0, "values"], [1]), "problem 7: Step 0"),
        (changed(SAMPLES[2], [0, 2, "actions", 0], "h1. x"), "Visit 3 of crossword 1"),
        (changed(SAMPLES[3], [3, "scores"], [1]), "operation 4"),
        (changed(SAMPLES[4], ["logs", 1, "edges", "2", "source"], 9), "snapshot 2: The parent “9”"),
        (changed(SAMPLES[4], ["logs", 1, "edges", "1", "source"], 3), "cycle"),
        (changed(VERSION_1, ["version"], 2), "Update tot-gui"),
        (changed(VERSION_1, ["events", 1, "added", 0, "parents"], ["x"]), "Event 2 is damaged"),
        (changed(VERSION_1, ["thoughts", 1, "text"], "edited"), "not as its events make it"),
        (changed(VERSION_1, ["events", 1, "added", 0, "overall"], 1e308), "too large"),
        (changed(VERSION_1, ["inputs"], {}), "missing or changed"),
        (graphml('<node id="a"/><edge source="a" target="b"/>'), "names no node “b”"),
        (graphml('<node id="a"/>')[:-12], "cut off at line 1"),
        (graphml("<a>" * 200 + "</a>" * 200), "nested more than 100 deep"),
        ('<!DOCTYPE g [<!ENTITY e "x">]>' + graphml(""), "declares an XML entity"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_a_bad_file_is_refused_with_the_place_named(tot, tmp_path, content, message):
    error = tot("import", write(tmp_path, content), status=2)
    assert "trace.json cannot be imported" in error
    assert message in error
    assert tot("sessions") == []


def test_a_fault_in_the_last_search_refuses_them_all(tot, tmp_path):
    damaged = changed(SAMPLES[1], [0, "steps", 0, "values"], [])
    tot("import", write(tmp_path, SAMPLES[1] + damaged), status=2)
    assert tot("sessions") == []


def test_a_stopped_import_leaves_nothing(log, tmp_path):
    control = Control(lambda progress: progress.done == 2 and control.stop())
    with pytest.raises(StoppedError):
        import_trace(log, write(tmp_path, SAMPLES[1] * 5), control)
    assert log.sessions() == []


@pytest.mark.parametrize(
    ("module", "limit"),
    [(source, "MAX_FILE_BYTES"), (syntax, "MAX_THOUGHTS"), (draft, "MAX_THOUGHTS")],
)
def test_limits_on_size_and_count(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match="the limit is 3"):
        read_source(Source(write(tmp_path, SAMPLES[0])))


def test_the_limit_on_searches_in_a_file(tmp_path):
    with pytest.raises(InputError, match="the limit is 100,000"):
        read_source(Source(write(tmp_path, SAMPLES[2] + [[]] * 100_000)))


@pytest.mark.parametrize(
    "content",
    [
        [{"nodes": [{"id": 1}, {"id": 2, "parent": 1}, {"id": 2, "parent": 1}]}] * 3,
        [{"idx": 1, "ys": 5}] * 3,
        "<graphml>" + '<graph><edge source="a" target="b"/></graph>' * 3 + "</graphml>",
    ],
)
def test_searches_are_counted_before_any_is_read(tmp_path, monkeypatch, content):
    with pytest.raises(InputError, match=r"Two nodes|Expected `array`|“a”"):
        read_source(Source(write(tmp_path, content)))
    monkeypatch.setattr(builder, "MAX_SEARCHES", 2)
    with pytest.raises(InputError, match="number of searches is 3"):
        read_source(Source(write(tmp_path, content)))


def test_the_nodes_of_one_tree_do_not_count_as_searches(tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "MAX_SEARCHES", 2)
    nodes = [{"idx": n, "parent": n - 1 or None, "calls": [{"ms": 1}]} for n in range(1, 5)]
    assert len(read_source(Source(write(tmp_path, nodes)))) == 1


@seeded
@given(st.sampled_from(SAMPLES), st.floats(0.01, 0.999))
def test_a_file_cut_anywhere_is_called_cut_off(tmp_path, sample, share):
    text = json.dumps(sample)
    with pytest.raises(InputError, match="cut off at line 1"):
        read_source(Source(write(tmp_path, text[: int(len(text) * share)])))


ODD_VALUES = [None, True, -1, 0, 2, 1e300, -1e308, 10**30, "", "r", "root", "\0", [], [[]], {}, [0]]


@settings(seeded, max_examples=300)
@given(st.sampled_from(SAMPLES), st.data())
def test_any_changed_value_is_refused_or_gives_a_usable_session(log, sample, draws):
    path = draws.draw(st.sampled_from(list(paths(sample))))
    session = None
    with suppress(InputError):
        session = imported(log, changed(sample, path, draws.draw(st.sampled_from(ODD_VALUES))))
    if session:
        assert all(as_text(session.record, ending) for ending in TEXT_FORMATS)
        assert plan_report(session.record)


@seeded
@given(st.data())
def test_any_graph_in_any_order_keeps_its_edges(tmp_path, draws):
    parents = {"0": []}
    for number in range(1, draws.draw(st.integers(1, 12))):
        earlier = st.sampled_from(list(parents))
        parents[str(number)] = draws.draw(st.lists(earlier, min_size=1, max_size=3, unique=True))
    order = draws.draw(st.permutations(list(parents)))
    nodes = "".join(f'<node id="{id_}"/>' for id_ in order)
    edges = "".join(f'<edge source="{p}" target="{id_}"/>' for id_ in order for p in parents[id_])
    for content in (listing(*((id_, parents[id_], "x") for id_ in order)), graphml(nodes + edges)):
        (record,) = read_source(Source(write(tmp_path, content)))
        assert {each.id: list(each.parents) for each in record.graph} == parents


OPERATIONS = ["generate", "selector", "score", "keep_best_n", "keep_valid", "aggregate", "improve"]


@settings(seeded, max_examples=60)
@given(st.data())
def test_any_run_of_operations_gives_a_search_that_is_over(log, draws):
    operations = traces.graph_of_thoughts()[:-1]
    states = [state for each in operations for state in each["thoughts"]]
    for _ in range(draws.draw(st.integers(1, 4))):
        thoughts = draws.draw(st.lists(st.sampled_from(states), max_size=3))
        extra = {"operation": draws.draw(st.sampled_from(OPERATIONS)), "thoughts": thoughts}
        operations.insert(draws.draw(st.integers(0, len(operations))), extra)
    record = imported(log, operations).record
    assert record.status in ("finished", "stuck") or record.graph.settings.task == "imported"
    assert len(imported(log, as_text(record, ".json")).graph) == len(record.graph)


@seeded
@given(st.data())
def test_graphml_with_any_stretch_replaced_is_refused_or_read(log, draws):
    text = as_text(imported(log, SAMPLES[0]).record, ".graphml")
    start = draws.draw(st.integers(0, len(text)))
    end = start + draws.draw(st.integers(0, 40))
    text = text[:start] + draws.draw(st.text('<>/"&; 09.-enrt', max_size=5)) + text[end:]
    try:
        session = imported(log, text)
    except InputError as error:
        message = error.message
        assert message.startswith("trace.json cannot be imported. ")
    else:
        assert as_text(session.record, ".txt")
