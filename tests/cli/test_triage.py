import openpyxl
import pytest

from tests.desks import SHOP, hub, real_model, two_sheets
from tests.loopback import Loopback
from tot_gui.files.tables import read_table

_LABELS = ("--text", "Description", "--labels", "Area,Problem")
_WORDS = ("apple", "brick", "cloud", "drum", "eagle", "fjord", "grape", "hotel")
_BY_KEYWORDS = (*_LABELS, "--examples", SHOP.examples, "--model", "keywords")


def test_it_writes_the_input_then_the_codes_and_each_session_opens(tot, tmp_path):
    found = tot("triage", SHOP.tickets, *_BY_KEYWORDS, "--out", tmp_path / "out.csv")
    table = read_table(tmp_path / "out.csv")
    assert table.columns[4:] == ("tot_Area", "tot_Problem", "tot_score", "tot_session")
    right = sum(row[2:4] == row[4:6] for row in table.rows)
    assert (found["coded"], found["labelled"], found["accuracy"]) == (20, 19, right / 19)
    assert tot("branches", table.rows[3][-1])["answer"] == " > ".join(table.rows[3][4:6])

    tot("triage", tmp_path / "out.csv", *_BY_KEYWORDS, "--out", tmp_path / "again.csv")
    assert read_table(tmp_path / "again.csv").columns == table.columns


def test_unlabelled_tickets_by_categories_stay_text_in_a_workbook(tot, tmp_path):
    (tmp_path / "t.csv").write_text("Key;Body\n007;=SUM(A1) refund\n008;\n009;printer\n")
    (tmp_path / "c.txt").write_text("Billing\n  Refund\nPrinter")
    options = ("--categories", tmp_path / "c.txt", "--model", "keywords", "--notes")
    found = tot("triage", tmp_path / "t.csv", *options, "--out", tmp_path / "o.xlsx")
    assert (found["coded"], found["empty"], found["accuracy"]) == (2, 1, None)
    sheet = openpyxl.load_workbook(tmp_path / "o.xlsx").active
    assert [row[:4] + row[6:] for row in sheet.values][1:] == [
        ("007", "=SUM(A1) refund", "Billing", "Refund", None),
        ("008", None, None, None, "no text"),
        ("009", "printer", "Printer", None, None),
    ]
    assert sheet["B2"].data_type == "s"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("--text", "Body"), "no column named “Body”"),
        (("--labels", "Area,Topic"), "no column named “Topic”"),
        (("--text", "Area"), "both text and label"),
        (("--out", SHOP.tickets), "one of the inputs"),
        (("--out", "coded.pdf"), "cannot be saved"),
        (("--out", "nowhere/coded.csv"), "no folder"),
        (("--examples", "missing.csv"), "cannot be read"),
        (("--provider", "simulator"), "only the demo"),
        (("--weights", "speed=1"), "no criterion"),
        (("--model", "./missing"), "no folder"),
        (("--strategy", "luck"), "no strategy"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(tot, log, change, cause):
    assert cause in tot("triage", SHOP.tickets, *_BY_KEYWORDS, *change, status=2)
    assert not log.sessions() and not log.batches.all()


def test_offline_it_goes_by_keywords_and_says_so(tot, tmp_path, monkeypatch):
    with hub(monkeypatch, tmp_path, {}):
        assert tot("triage", SHOP.tickets, "--examples", SHOP.examples)["model"] == "keywords"


def test_a_language_model_codes_a_batch(tot):
    with Loopback() as server:
        options = ("--base-url", server.url, "--model", "small", "--strategy", "single")
        found = tot("triage", SHOP.tickets, "--examples", SHOP.examples, *options)
    assert found["coded"] == len(server.prompts) == 20


def test_real_requests_are_coded_well(tot, data, tmp_path):
    real_model()
    folder = data / "clinc150"
    for name, every in (("tickets.csv", 5), ("examples-10-each.csv", 1)):
        headings, *lines = (folder / name).read_text().splitlines()
        chosen = [line for line in lines if ",banking," in line or ",credit_cards," in line]
        (tmp_path / name).write_text("\n".join([headings, *chosen[::every]]))
    found = tot("triage", tmp_path / "tickets.csv", "--examples", tmp_path / "examples-10-each.csv")
    assert found["labelled"] == 120 and found["accuracy"] > 0.88


def test_the_same_command_completes_an_unfinished_batch(tot, log):
    first = tot("triage", SHOP.tickets, *_BY_KEYWORDS)
    log.delete([19, 20])
    assert tot("triage", SHOP.tickets, *_BY_KEYWORDS) == first
    assert len(log.sessions()) == 20


def _coded(tot, folder, tickets, *options):
    (folder / "t.csv").write_text(tickets, "utf-8")
    found = tot(
        "triage", folder / "t.csv", "--model", "keywords", "--out", folder / "o.csv", *options
    )
    return found, read_table(folder / "o.csv")


def test_masking_does_not_let_a_ticket_learn_its_own_label(tot, tmp_path):
    rows = [f"{word} call 555 123 456{at},{'AB'[at % 2]}" for at, word in enumerate(_WORDS)]
    tickets, own = "\n".join(["Body,Code", *rows]), ("--examples", tmp_path / "t.csv")
    plain, _ = _coded(tot, tmp_path, tickets, *own)
    masked, _ = _coded(tot, tmp_path, tickets, *own, "--mask")
    assert masked["accuracy"] == plain["accuracy"] < 1


def test_a_label_column_that_is_empty_throughout_still_gets_its_column(tot, tmp_path):
    options = ("--examples", tmp_path / "t.csv", "--labels", "Top,Sub")
    _, table = _coded(tot, tmp_path, "Body,Top,Sub\nmy refund,Refund,\nmy login,Login,\n", *options)
    assert table.columns[3:5] == ("tot_Top", "tot_Sub")
    assert table.rows[0][3:5] == ("Refund", "")


@pytest.mark.parametrize("joiner", ["::", " > ", ">"])
def test_paths_come_back_as_the_export_writes_them(tot, tmp_path, joiner):
    tickets = f"Body,Topic\nmy refund,Money{joiner}Refund\nmy login,Account{joiner}Login\n"
    found, table = _coded(tot, tmp_path, tickets, "--examples", tmp_path / "t.csv")
    assert [row[2] for row in table.rows] == [row[1] for row in table.rows]
    assert len(found["accuracy_by_level"]) == 2


def test_a_label_that_the_tree_lacks_was_never_proposed(tot, tmp_path):
    tickets = "Description,Area,Problem\nMy parcel is late,Billing,Gift cards\n"
    found, _ = _coded(tot, tmp_path, tickets, *_LABELS, "--examples", SHOP.examples, "--keep", "1")
    assert found["misses"] == {"never_proposed": 1}


@pytest.mark.parametrize(
    ("printer", "refund"),
    [
        ("打印机坏了", "我要退款"),
        ("Принтер сломан", "Верните деньги"),
        ("की कु के", "का को कू"),
        ("ก" * 30 + "เครื่องพิมพ์เสีย", "ก" * 30 + "ขอเงินคืน"),
    ],
)
def test_keywords_tell_tickets_apart_in_any_script(tot, tmp_path, printer, refund):
    (tmp_path / "e.csv").write_text(f"Body,Code\n{printer},A\n{refund},B\n", "utf-8")
    tickets = f"Body\n{refund} 1\n{printer} 2\n"
    _, table = _coded(tot, tmp_path, tickets, "--examples", tmp_path / "e.csv")
    assert [row[1] for row in table.rows] == ["B", "A"]


def test_the_examples_may_be_on_another_sheet(tot, tmp_path):
    book = two_sheets(tmp_path)
    found = tot("triage", book, "--sheet", "New", "--examples-sheet", "Old", "--model", "keywords")
    assert (found["tickets"], tot("branches")["answer"]) == (1, "B")


@pytest.mark.parametrize(("copies", "code"), [(2, "Quota"), (3, "Storage")])
def test_a_recurring_text_is_coded_by_its_other_rows(tot, tmp_path, copies, code):
    tickets = "Body,Code\nmy quota is wrong,Quota\n" + "E41 quota,Storage\n" * copies
    _, table = _coded(tot, tmp_path, tickets, "--examples", tmp_path / "t.csv")
    assert table.rows[-1][2] == code


def test_no_input_is_overwritten(tot, tmp_path):
    path, content = tmp_path / "mine.csv", "Body,Code\nmy refund,A\n"
    path.write_text(content)
    for command in (
        ("triage", SHOP.tickets, "--categories", path),
        ("bench", "tickets", path, "--text", "Body", "--labels", "Code"),
    ):
        assert "one of the inputs" in tot(*command, "--model", "keywords", "--out", path, status=2)
    assert path.read_text() == content


def test_a_cell_too_long_for_a_workbook_is_refused_before_the_work(tot, log, tmp_path):
    (tmp_path / "t.csv").write_text("Description\n" + "refund " * 20_000)
    out = ("--out", tmp_path / "o.xlsx")
    assert "Save it as CSV" in tot("triage", tmp_path / "t.csv", *_BY_KEYWORDS, *out, status=2)
    assert not log.sessions()
