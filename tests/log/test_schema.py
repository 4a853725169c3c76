import json
import re
import sqlite3
import zlib
from contextlib import closing

import pytest

from tests.log.helpers import ROOT, assert_sound, found, query, solved
from tests.log.keeping import SAMPLES, appearance, unpacked
from tot_gui.log import schema
from tot_gui.log.queries import Filter
from tot_gui.log.store import Log
from tot_gui.session.session import Session
from tot_gui.tasks.problem.starting import example_problem

MANUAL = (ROOT / "docs" / "log.md").read_text("utf-8")


def columns(path):
    """Of every table and view, but not those that SQLite and sqlite-utils keep for themselves."""
    names = query(path, "select name from sqlite_master where type in ('table', 'view')")
    return {
        name: [
            each
            for (each,) in query(
                path, "select name from pragma_table_xinfo(?) where hidden != 1", name
            )
        ]
        for (name,) in names
        if not name.startswith(("sqlite_", "_", "passage_index_", "passage_words_"))
    }


def test_the_reference_describes_every_table_and_view(log):
    page = (ROOT / "docs" / "reference" / "schema.md").read_text("utf-8")
    parts = re.findall(r"^## (\w+)\n\n[^#]+?\n\n(`.*`)$", page, re.MULTILINE)
    assert {name: re.findall(r"`(\w+)`", listed) for name, listed in parts} == columns(log.path)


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


@pytest.mark.parametrize(
    "name", ["version-1-every-kind", *(f"version-{n + 1}" for n in range(schema.VERSION))]
)
def test_a_log_of_each_format_reads_the_same_and_goes_on(name, tmp_path, log):
    sample, path = SAMPLES / name, unpacked(name, tmp_path / "old.db")
    with Log(path) as old:
        assert columns(path) == columns(log.path)
        unpacking = "select sql from sqlite_master where name = 'events'"
        assert query(path, unpacking) == query(log.path, unpacking)
        shown = {str(each): appearance(old, each) for each in found(old, "")}
        assert shown == json.loads(sample.with_suffix(".json").read_text())
        assert [each.title for each in old.sessions("数据")] == ["数据库"]
        assert {each.kind for each in old.batches.all()} == {"tickets", "bench"}
        unfinished = [each for each in old.sessions() if each.status == "open"]
        assert {each.task for each in unfinished} >= {"demo", "game24", "problem"}
        for summary in unfinished:
            assert Session.open(old, summary.id).step() or summary.task == "imported"
    assert_sound(path)


def test_the_first_formats_recordings_and_imports_gain_their_fields(tmp_path):
    with Log(unpacked("version-1-every-kind", tmp_path / "old.db")) as old:
        states = query(old.path, "select title, program from session_view where task = 'recorded'")
        assert dict(states) == {
            "Recorded to its end": "ended",
            "Recorded to its end (fork)": None,
            "Never ended": "lost",
            "Mistyped": "ended",
        }
        imported = [
            Session.open(old, each.id).record for each in old.sessions(Filter(task="imported"))
        ]
    thoughts = [thought for record in imported for thought in record.graph]
    assert any(thought.truth for thought in thoughts)
    assert not [each for each in thoughts if {"fields", "truth"} & set(each.data or ())]


def test_the_first_formats_demo_reads_in_english_first(tmp_path):
    with Log(unpacked("version-1-every-kind", tmp_path / "old.db")) as old:
        graphs = [old.load(each.id).graph for each in old.sessions(Filter(task="demo"))]
    glossed = [thought for graph in graphs for thought in graph if thought.gloss]
    assert glossed and all(each.title == each.gloss != each.text for each in glossed)


def test_a_verdict_that_older_rules_listed_is_worked_out_again(tmp_path, tot):
    path = unpacked("version-1-every-kind", tmp_path / "old.db")
    query(path, "update sessions set diagnosis = 'never_proposed' where id = 28")
    listed = {each["id"]: each["diagnosis"] for each in tot("sessions", "--log", path)}
    assert (listed[28], query(path, "select * from chores where kind = 'verdict'")) == (
        "solved",
        [],
    )


def test_an_older_logs_reasons_for_scores_are_found(tmp_path):
    path = unpacked("version-2", tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as db, db:
        row, owner, body = db.execute("select rowid, session_id, body from events").fetchone()
        event = json.loads(body)
        event["added"][0]["user_rationale"] = {"ease of use": "Okonkwo tried it"}
        body = json.dumps(event)
        values = body, zlib.crc32(body.encode()), row
        db.execute("update events set body = ?, checksum = ? where rowid = ?", values)
    with Log(path) as old:
        assert found(old, "okonkwo") == [owner]
    assert_sound(path)
