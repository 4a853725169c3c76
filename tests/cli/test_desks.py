import random

import openpyxl
import pytest

from tests.desks import SHOP, TOPICS, interleaved_threads, weekly_export
from tot_gui.files.tables import read_table

_KEYWORDS = ("--model", "keywords")


def _cells(path, *names):
    table = read_table(path)
    return [tuple(row[table.index(name)] for name in names) for row in table.rows]


def test_a_thread_is_coded_once_and_cannot_teach_itself(tot, tmp_path):
    chance, lines = random.Random(2), ["Ticket ID,Body,Code"]
    for at in range(45):
        word, code = f"w{chance.getrandbits(60):x}", chance.choice("ABCDE")
        lines += [f"T{at},{word} {turn},{code}" for turn in ("broke", "again", "still")]
    (path := tmp_path / "t.csv").write_text("\n".join(lines))
    found = tot("triage", path, "--examples", path, *_KEYWORDS, "--out", tmp_path / "o.csv")
    assert (found["rows"], found["tickets"], found["labelled"]) == (135, 45, 45)
    assert found["accuracy"] < 0.45 and 0.2 <= found["baseline"] < 0.45
    assert len(set(_cells(tmp_path / "o.csv", "Ticket ID", "tot_Code", "tot_session"))) == 45


@pytest.mark.parametrize("key", ["V-{at}", "{mark}Room {at}"])
def test_rows_that_may_be_a_thread_are_held_out_together_until_the_user_says(tot, tmp_path, key):
    path, out = interleaved_threads(tmp_path / "t.csv", key), tmp_path / "o.xlsx"
    command = ("triage", path, "--examples", path, "--text", "Body", "--accept", "0.9", *_KEYWORDS)
    unasked = tot(*command, "--out", out)
    assert (unasked["tickets"], unasked["accepted"]) == (135, 0)
    assert unasked["accuracy"] < 0.45 and unasked["held_out"]["accuracy"] < 0.45
    caveat = unasked["caveats"][0]
    assert "“Vorgang”" in caveat
    assert caveat in [row[0] for row in openpyxl.load_workbook(out)["Summary"].values]
    apart = tot(*command, "--no-group")
    assert apart["accuracy"] > 0.8 and apart["caveats"] == []
    joined = tot(*command, "--group", "Vorgang")
    assert joined["tickets"] == 45 and joined["accuracy"] < 0.45


def test_a_text_that_each_row_of_a_thread_repeats_does_not_teach_itself(tot, tmp_path):
    path = interleaved_threads(tmp_path / "t.csv")
    path.write_text(path.read_text().replace("again", "broke").replace("still", "broke"))
    assert tot("triage", path, "--examples", path, *_KEYWORDS)["accuracy"] < 0.45


def test_strangers_who_share_a_subject_or_a_placeholder_keep_their_own_codes(tot, tmp_path):
    lines = ["Ticket ID,Conversation ID,Subject,Body,Category"]
    for at in range(60):
        topic, texts = list(TOPICS.items())[at % 3]
        lines.append(f"T{at},{at % 2 and 500 + at},Help {at % 12},{texts[0]} at desk {at},{topic}")
    (path := tmp_path / "t.csv").write_text("\n".join(lines))
    options = ("--desk", "IT", "--final", "--out", tmp_path / "o.csv", *_KEYWORDS)
    assert tot("triage", path, "--examples", path, *options)["tickets"] == 60
    assert all(own == ours for own, ours in _cells(options[4], "Category", "final_Category"))
    assert tot("desks")[0]["examples"] == 60


def test_a_table_with_no_text_is_refused(tot, log, tmp_path):
    rows = (f"CASE-{at},{[*TOPICS][at % 3]},Agent {at % 2},{at}" for at in range(40))
    (path := tmp_path / "t.csv").write_text("\n".join(["Ticket ID,Issue Type,Agent,Hours", *rows]))
    assert "No column of t.csv holds text" in tot("triage", path, "--examples", path, status=2)
    assert not log.sessions()


def test_a_desk_remembers_what_to_code_and_what_to_accept(tot, tmp_path):
    def code(week, *options):
        path = weekly_export(tmp_path / f"{week}.csv", 100 * week, 45)
        found = tot("triage", path, "--desk", "IT", *options)
        return found["coded"], found["accepted"] > 0

    assert code(1, "--uncoded", "--accept", "0.9", *_KEYWORDS) == code(2) == (6, True)
    assert code(2, "--all", "--accept", "0") == code(2) == (51, False)


def test_a_desks_own_acceptance_gives_the_columns_that_the_flag_does(tot, tmp_path):
    path, out = weekly_export(tmp_path / "week.csv", 100, 45), tmp_path / "out.csv"
    headings = []
    for options in (("--uncoded", "--accept", "0.9", *_KEYWORDS), ()):
        tot("triage", path, "--desk", "IT", "--out", out, *options)
        headings.append(out.read_text("utf-8-sig").splitlines()[0])
    assert "tot_confidence" in headings[0] and headings[1] == headings[0]


def test_threads_that_were_left_in_doubt_do_not_inflate_next_weeks_figures(tot, tmp_path):
    path = interleaved_threads(tmp_path / "week.csv")
    tot("triage", path, "--examples", path, "--desk", "IT", *_KEYWORDS)
    path.write_text("Vorgang,Body,Code\nV-100,it broke,\nV-101,it jams,A")
    found = tot("triage", path, "--desk", "IT", "--uncoded")["held_out"]
    assert found["examples"] == 136 and found["accuracy"] < 0.45


def test_another_files_likely_threads_are_held_out_whole(tot, tmp_path):
    (path := tmp_path / "new.csv").write_text("Body\nit broke\nit still jams")
    examples = interleaved_threads(tmp_path / "old.csv")
    found = tot("triage", path, "--examples", examples, *_KEYWORDS)["held_out"]
    assert found["examples"] == 135 and found["accuracy"] < 0.45


def test_only_uncoded_tickets_are_coded_and_the_final_code_says_its_source(tot, tmp_path):
    path, out = weekly_export(tmp_path / "t.csv", 0, 45), tmp_path / "o.xlsx"
    options = ("--uncoded", "--final", "--accept", "0.9", "--chart", tmp_path / "c.svg")
    found = tot("triage", path, *_KEYWORDS, *options, "--out", out)
    assert found["coded"] == 6 and found["held_out"]["examples"] == 45
    rows = _cells(out, "final_Category", "tot_source", "tot_note", "tot_confidence")[::2]
    assert [row[0] for row in rows] == [*TOPICS] * 17
    assert {row[1:] for row in rows[:45]} == {("existing", "already coded", "")}
    sure = [row for row in rows[45:] if row[1:3] == ("accepted", "accepted")]
    assert len(sure) == found["accepted"] > 0
    assert all(float(row[3]) >= found["cutoff"] for row in sure)
    book = openpyxl.load_workbook(out)
    assert [cell.value for cell in book["Table"][2]][1:4:2] == [
        "<p>the printer jams at desk 0</p>",
        7.5,
    ]
    assert ("Printer", 17) in [row[:2] for row in book["Summary"].values]
    assert len(book["Summary"]._charts) == 1 and "Printer" in (tmp_path / "c.svg").read_text()


def test_a_code_that_differs_from_the_files_is_marked_and_does_not_replace_it(tot, tmp_path):
    path, out = weekly_export(tmp_path / "t.csv", 0, 18), tmp_path / "o.csv"
    path.write_text(path.read_text().replace("desk 0</p>;Printer", "desk 0</p>;Login"))
    tot("triage", path, "--examples", path, *_KEYWORDS, "--final", "--out", out)
    rows = _cells(out, "tot_Category", "final_Category", "tot_differs")
    assert rows[0] == rows[1] == ("Printer", "Login", "yes")
    assert {differs for ours, final, differs in rows if ours == final} == {""}


def test_a_desk_outlives_its_files_and_adds_each_weeks_examples(tot, tmp_path):
    path = weekly_export(tmp_path / "week.csv", 0, 9)
    tot("triage", path, "--desk", "IT", "--uncoded", *_KEYWORDS, "--weights", "keywords=3")
    weekly_export(path, 6, 6)  # three tickets come again
    tot("triage", path, "--desk", "it")
    [desk] = tot("desks")
    assert (desk["examples"], desk["group"], desk["weights"]) == (12, "Ticket ID", {"keywords": 3})
    path.unlink()
    later = weekly_export(tmp_path / "later.csv", 30, 0)
    assert tot("triage", later, "--desk", "IT", "--out", tmp_path / "o.csv")["model"] == "keywords"
    assert _cells(tmp_path / "o.csv", "tot_Category")[::2] == [(each,) for each in TOPICS] * 2
    assert tot("desks", "--delete", "IT") == []


def test_a_confirmed_code_teaches_its_own_desk_alone(tot, tmp_path):
    path, out = weekly_export(tmp_path / "t.csv", 0, 9, 1), tmp_path / "o.csv"

    def coded(desk):
        tot("triage", path, "--desk", desk, "--uncoded", *_KEYWORDS, "--notes", "--out", out)
        return _cells(out, "tot_Category", "tot_note", "tot_session")[-1]

    session = coded("Ours")[2]
    assert "not one of the codes" in tot("confirm", session, "Scanner", status=2)
    tot("confirm", session, "login")
    assert (coded("Ours")[0], coded("Theirs")[0]) == ("Login", "Printer")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--desk", "Typo"), "no desk named “Typo”"),
        (("--uncoded", "--accept", "95"), "between 0 and 1"),
        (("--uncoded", "--group", "Thread"), "no column named “Thread”"),
        (("--uncoded", "--group", "Area"), "holds codes"),
        (("--uncoded", "--chart", "c.gif"), "cannot be saved"),
    ],
)
def test_bad_options_name_their_cause(tot, options, cause):
    assert cause in tot("triage", SHOP.tickets, *_KEYWORDS, *options, status=2)
