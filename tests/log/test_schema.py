import gzip
import json
import re

import pytest

from tests.log.helpers import ROOT, assert_sound, found, query, solved
from tests.log.keeping import SAMPLES, appearance
from tot_gui.log import schema
from tot_gui.log.store import Log
from tot_gui.session.session import Session
from tot_gui.tasks.problem.starting import example_problem

MANUAL = (ROOT / "docs" / "log.md").read_text("utf-8")


def columns(path):
    """Of every table and view, but not those that SQLite and sqlite-utils keep for themselves."""
    names = query(path, "select name from sqlite_master where type in ('table', 'view')")
    return {
        name: [each for (each,) in query(path, "select name from pragma_table_info(?)", name)]
        for (name,) in names
        if not name.startswith(("sqlite_", "_", "passage_index_", "passage_words_"))
    }


def test_the_manual_names_every_table_view_and_column(log):
    section = MANUAL.partition("## Schema")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*\| (`.*`) \|$", section, re.MULTILINE)
    assert {name: re.findall(r"`(\w+)`", listed) for name, listed in rows} == columns(log.path)


def test_the_manuals_queries_find_something(log):
    solved(log)
    statements = "".join(re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)).split(";")[:-1]
    assert statements
    for statement in statements:
        assert query(log.path, statement), statement


def test_the_views_agree_with_the_program(log):
    steered = solved(log)
    steered.undo()
    steered.backtrack("abonelik")
    steered.set_weights({"misleading": 0.4})
    steered.note("B", "the meter")
    example = Session.create(log, example_problem("slow-api"))
    example.run()
    for session in (steered, example):
        graph, record = session.graph, session.record
        sql = "select id, text, score, cut, dead_end, note from thought_view where session_id = ?"
        notes = record.annotations.notes
        assert sorted(query(log.path, sql, session.id)) == sorted(
            (each.id, each.text, graph.score(each), each.cut, each.dead_end, notes.get(each.id))
            for each in graph
        )
        sql = "select count(*), sum(prompt_tokens + completion_tokens) from call_view"
        assert query(log.path, f"{sql} where session_id = ?", session.id) == [
            (record.usage.calls, record.usage.tokens)
        ]
    assert query(log.path, "select session_id, seq from event_view where undone") == [(1, 4)]


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_a_log_of_each_format_reads_the_same_and_goes_on(version, tmp_path, log):
    sample, path = SAMPLES / f"version-{version}", tmp_path / "old.db"
    path.write_bytes(gzip.decompress(sample.with_suffix(".db.gz").read_bytes()))
    with Log(path) as old:
        assert columns(path) == columns(log.path)
        shown = {str(each): appearance(old, each) for each in found(old, "")}
        assert shown == json.loads(sample.with_suffix(".json").read_text())
        assert [each.title for each in old.sessions("数据")] == ["数据库"]
        assert {each.kind for each in old.batches.all()} == {"tickets", "bench"}
        unfinished = [each for each in old.sessions() if each.status == "open"]
        assert {each.task for each in unfinished} >= {"demo", "game24", "problem"}
        for summary in unfinished:
            assert Session.open(old, summary.id).step() or summary.task == "imported"
    assert_sound(path)
