"""A review follows its own ticket from week to week, and no other."""

import pytest

from tests.desks import weekly_export
from tot_gui.files.tables import read_table


@pytest.fixture
def code(tot, tmp_path):
    """Codes an export with these rows added, and gives the last row of each of their tickets."""

    def run(week, *rows, options=()):
        path, out = weekly_export(tmp_path / f"{week}.csv", 100 * week, 9, 0), tmp_path / "o.csv"
        path.write_text(path.read_text() + "".join(f"{row};0\n" for row in rows))
        command = ("triage", path, "--examples", path, "--desk", "IT", "--model", "keywords")
        tot(*command, "--final", "--out", out, *options)
        table = read_table(out)
        names = ("final_Category", "tot_source", "tot_differs", "tot_session")
        return [tuple(row[table.index(n)] for n in names) for row in table.rows[-len(rows) :]]

    return run


def test_the_latest_review_stands_until_it_is_undone(tot, code):
    row = "A1;it jams;"
    tot("confirm", code(1, row)[0][3], "Login")
    tot("confirm", code(2, row)[0][3], "Refund")
    assert code(1, row)[0][:2] == ("Refund", "reviewed")
    [(*found, _, session)] = code(3, row)
    assert found == ["Refund", "reviewed"]
    tot("undo", session)
    assert code(4, row)[0][:2] == ("Printer", "suggested")


def test_an_id_that_no_session_could_have_is_refused(tot):
    assert "Unexpected" not in tot("confirm", 10**20, status=2)


def test_undoing_a_slip_in_an_old_batch_leaves_a_newer_review(tot, code):
    row = "A1;it jams;"
    old = code(1, row)[0][3]
    tot("confirm", code(2, row)[0][3], "Refund")
    tot("confirm", old, "Login")
    tot("undo", old)
    assert code(3, row)[0][:2] == ("Refund", "reviewed")


def test_a_review_overrules_the_file_also_where_only_uncoded_tickets_are_coded(tot, code):
    rows = ("A1;it jams;Printer", "A2;no toner;")
    tot("confirm", code(1, *rows)[0][3], "Login")
    assert code(2, *rows, options=["--uncoded"])[0][:3] == ("Login", "reviewed", "yes")


def test_a_review_finds_its_thread_below_a_newer_message(tot, code):
    tot("confirm", code(1, "A1;it jams;")[0][3], "Login")
    assert code(2, "A1;any news;", "A1;it jams;")[0][:2] == ("Login", "reviewed")


def test_another_ticket_with_the_same_text_keeps_its_own_code(tot, code):
    tot("confirm", code(1, "A1;see attached;")[0][3], "Login")
    assert code(2, "A2;see attached;Refund")[0][:2] == ("Refund", "existing")


def test_a_row_that_takes_its_threads_code_in_place_of_its_own_is_marked(code):
    found = code(1, "A1;the printer jams;Login", "A1;toner is empty;Printer", "A1;any news;")
    assert [each[0] for each in found] == ["Printer"] * 3
    assert [each[2] for each in found] == ["yes", "", ""]
