import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.histories import PROGRAMS, database, fill_programs
from tests.traces import imported, listing
from tot_gui.errors import InputError
from tot_gui.files.traces import database as reading
from tot_gui.files.traces.field_map import Choices
from tot_gui.files.traces.formats import read_source
from tot_gui.files.traces.glance import is_trace
from tot_gui.files.traces.source import Source
from tot_gui.session.session import Session

TREE = """
create table step(id, parent_id, text, score);
insert into step values (1, null, 'Top', null), (2, 1, 'Left', 4), (3, 1, 'Right', 6);
"""


def read(path, **fields):
    [record] = read_source(Source(path, Choices(fields)))
    return record


def test_a_shinka_run_has_its_winner_and_an_incorrect_program_fails(tmp_path):
    path = database(tmp_path / "a run?#.sqlite", programs=PROGRAMS)
    record = read(path)
    assert is_trace(path)
    winner = record.winner
    assert (winner.text, winner.title, winner.overall) == ("run('t')", "patch t", 3)
    assert [each.id for each in record.graph if each.failed] == ["u"]
    assert read(path, score="public_metrics.score", winner="(score)").winner.id == "v"


def test_a_run_in_which_everything_failed_says_that_nothing_wins(tmp_path):
    failures = [(id_, parent, score, 0) for id_, parent, score, _ in PROGRAMS]
    record = read(database(tmp_path / "run.db", "delete from metadata_store", failures))
    told = " ".join(record.annotations.assumptions)
    assert record.winner is None and "so nothing wins" in told and "level wins" not in told


def test_a_first_program_that_scores_zero_is_an_attempt_and_can_win(tmp_path):
    script = """
    create table programs(id, parent_id, code, language, combined_score);
    insert into programs values ('a', null, 'f()', 'python', 0), ('b', 'a', 'g()', 'python', -2);
    """
    record = read(database(tmp_path / "run.db", script))
    assert (record.problem, record.winner.id) == ("run", "a")


@pytest.mark.parametrize("is_open", [True, False])
def test_rows_in_a_write_ahead_log_are_seen_and_the_folder_stays_as_it_was(tmp_path, is_open):
    def look():
        return {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in tmp_path.iterdir()}

    with closing(sqlite3.connect(tmp_path / "run.db")) as writer:
        writer.execute("pragma journal_mode = wal")
        fill_programs(writer)
        writer.execute("delete from programs")  # and not committed
        if not is_open:
            writer.close()
        before = look()
        assert len(before) == (3 if is_open else 1)
        assert len(read(tmp_path / "run.db").graph) == 5
        assert look() == before


def test_a_copy_that_the_writer_overtook_is_made_again(tmp_path, monkeypatch):
    copy, path = reading.shutil.copyfile, tmp_path / "run.db"
    with closing(sqlite3.connect(path)) as writer:
        writer.executescript(f"pragma journal_mode = wal; {TREE}")
        interruptions = [
            "pragma wal_checkpoint(truncate); insert into step values (4, 1, 'New', 9)"
        ]

        def copy_slowly(*paths):
            copy(*paths)
            writer.executescript(interruptions.pop() if interruptions else "")

        monkeypatch.setattr(reading.shutil, "copyfile", copy_slowly)
        assert read(path).winner.text == "New"


def test_a_half_written_database_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_PAUSE", 0)
    path = database(tmp_path / "run.db", TREE)
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("pragma cache_size = 1")
        writer.execute("update step set text = zeroblob(500000)")
        with pytest.raises(InputError, match="in the middle of writing"):
            read(path)


def test_nothing_of_the_files_is_run_and_no_other_table_is_kept(tmp_path):
    script = """
        alter table step add column boom as (abs(-9223372036854775807 - id));
        create view endless as with recursive n(id, parent_id) as
            (select 1, 0 union all select id + 1, id from n) select * from n;
        create virtual table words using fts5(body); insert into words values ('x');
        create table "child""ren"(name, password);
        insert into "child""ren" values ('al', 'hunter2');
        create table branches(city); insert into branches values ('Oslo'), ('Bern');
        create table settings(key, value); insert into settings values ('token', 'hunter2');
        update step set text = cast(x'4cff' as text) where id = 2;
    """
    record = read(database(tmp_path / "app.db", TREE + script))
    assert [each.text for each in record.graph] == ["Top", "L\ufffd", "Right"]
    assert "hunter2" not in repr(record.graph.thoughts)


def test_links_may_be_in_a_table_of_their_own(tmp_path):
    script = """
        create table nodes(node_id, label); insert into nodes values (x'01', 'A'), (x'02', 'B');
        create table edges(parent_id, child_id); insert into edges values (x'01', x'02');
    """
    graph = read(database(tmp_path / "graph.db", script)).graph
    assert [(each.text, each.parents) for each in graph] == [("A", ()), ("B", ("01",))]


def test_a_database_that_is_no_tree_or_is_damaged_or_too_large_says_so(tmp_path, monkeypatch):
    path = database(tmp_path / "shop.db", "create table sales(sum); insert into sales values (3)")
    with pytest.raises(InputError, match=r"SQLite database, and no row names.*has rows in “sales”"):
        read(path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="SQLite database that is cut off"):
        read(path)
    path.write_bytes(path.read_bytes()[:4096])
    with pytest.raises(InputError, match="SQLite database that cannot be read"):
        read(path)
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 20_000)
    swollen = f"{TREE} alter table step add column note default '{'x' * 7000}'"
    with pytest.raises(InputError, match="size of its rows"):
        read(database(tmp_path / "small.db", swollen))


def test_a_run_that_has_no_programs_yet_says_so(tmp_path):
    path = database(tmp_path / "run.db", "delete from programs", PROGRAMS)
    with pytest.raises(InputError, match="no rows in “programs”"):
        read(path)
    with pytest.raises(InputError, match=r"SQLite database with no rows\.$"):
        read(database(path, "delete from metadata_store"))


def test_picking_our_own_log_does_it_no_harm(log):
    first = imported(log, listing(("r", "", "Before")))
    for path in log.path.parent.glob(f"{log.path.name}*"):
        is_trace(path)
        with pytest.raises(InputError, match="log of tot-gui's own" if path == log.path else None):
            read(path)
    # Were the locks lost, this would take itself for the last user, and delete the write-ahead log.
    count = f"import sqlite3; db = sqlite3.connect({str(log.path)!r});"
    count += "print(db.execute('select count(*) from sessions').fetchone()[0]); db.close()"
    subprocess.run([sys.executable, "-c", count], check=True, capture_output=True)
    imported(log, listing(("r", "", "After")))
    assert subprocess.check_output([sys.executable, "-c", count]).strip() == b"2"
    assert Session.open(log, first.record.id).record.problem == "Before"
