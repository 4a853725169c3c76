import openpyxl
import pytest

from tests.decisions import fill_sheet, start_decision
from tests.tables import save_workbook

HEAD = "price (60%),ease (40%)"


@pytest.fixture
def write(tmp_path):
    def save(text, name="team.csv"):
        (tmp_path / name).write_text(text.replace("|", "\n"), "utf-8")
        return tmp_path / name

    return save


def list_scores(document):
    return {each["text"]: each["score"] for each in document["thoughts"][1:]}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (f"Option,Rater,{HEAD}|Oak,Ana,4,8|Elm,Ana,5-7,|Oak,Ben,6,10|Elm,Ben,9,5", ()),
        (f"Reviewer,Vendor,{HEAD}|Ana,Oak,4,8|,Elm,5–7,n/a|Ben,Elm,9,5|,Oak,6,10", ()),
        (f"Option,Name,{HEAD}|Oak,Ana,4,8|,Ben,6,10|Elm,Ana,5 to 7,|,Ben,9,5", ()),
        (f"Judge,Option,{HEAD}|1,Oak,4,8|1,Elm,6,|2,Oak,6,10|2,Elm,9,5", ()),
        (
            "Rater,Criterion,Weight,Oak,Elm|Ana,price,60%,4,5-7|Ana,ease,40%,8,|"
            "Ben,price,60%,6,9|Ben,ease,40%,10,5",
            (),
        ),
        (f"Option,Kto,{HEAD}|Oak,Ana,4,8|Elm,Ana,6,|Oak,Ben,6,10|Elm,Ben,9,5", ("--raters", "Kto")),
    ],
)
def test_a_column_of_raters_gives_their_mean(tot, write, text, flags):
    assert list_scores(tot("compare", write(text), *flags)) == {"Oak": 6.6, "Elm": 6.5}


def test_a_column_that_may_hold_plans_is_not_averaged_unasked(tot, write):
    text = f"Option,Plan,{HEAD}|Oak,Basic,4,8|Elm,Basic,6,3|Oak,Pro,6,10|Elm,Pro,9,5"
    assert "--raters COLUMN" in tot("compare", write(text), status=2)


def test_each_file_is_a_rater_whatever_its_order_scale_and_direction(tot, write):
    ana = write(f"Option,{HEAD}|Oak,4,8|Elm,5-7,", "ana.csv")
    ben = write("Criterion,ELM,oak|Ease (1-5),2.5,5|Price,9,6", "ben.csv")
    document = tot("compare", ana, ben)
    assert list_scores(document) == {"Oak": 6.6, "Elm": 6.5}
    assert document["thoughts"][2]["ratings"]["ana"] == {"price": [5, 7]}
    assert document["robustness"]["too_close"]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (f"Option,{HEAD}|Oak,4,8|Ash,6,3", "Ash"),
        ("Option,price (60%),speed (40%)|Oak,4,8|Elm,6,3", "speed"),
        ("Option,price (50%),ease (50%)|Oak,4,8|Elm,6,3", "no one weight for price and ease"),
        (f"Option,{HEAD}|Oak,4,8|Elm,6,3|Oak,1,1", "rates Oak twice"),
        (f"Option,{HEAD}|Oak,,|Elm,,", "ben.csv has no scores"),
        (f"Option,{HEAD}|Oak,4,8|Elm,6,13", "The scores of ben, line 3, ease"),
        ("Fruit,Colour|Pear,green", "ben.csv does not rate Oak and Elm"),
    ],
)
def test_a_sheet_that_does_not_fit_is_named_with_the_cause(tot, write, other, cause):
    ana = write(f"Option,{HEAD}|Oak,4,8|Elm,6,3", "ana.csv")
    assert cause in tot("compare", ana, write(other, "ben.csv"), status=2)


def test_a_range_of_measurements_counts_as_its_middle(tot, write):
    table = write("Option,rent ↓|Oak,900-1100 €|Elm,1300 €|Ash,1200 €")
    assert list_scores(tot("compare", table)) == {"Oak": 7.5, "Elm": 0, "Ash": 2.5}


def test_a_blank_sheet_hides_the_scores_and_comes_back_with_its_sub_options(tot, log, tmp_path):
    rows = "=Oak,4,8", "Elm,5,6", "=Oak > Yearly,7", "=Oak > Monthly"
    record = start_decision(log, "price 60%,ease 40%", *rows).record
    tot("export", record.id, tmp_path / "blank.xlsx", "--blank")
    blank = openpyxl.load_workbook(tmp_path / "blank.xlsx").active
    assert {cell.data_type for row in blank.iter_rows() for cell in row if cell.value} == {"s"}
    ana = {"=Oak": [4, 8], "Elm": ["5-7", 5], "=Oak › Yearly": [9]}
    sheets = [
        fill_sheet(record, tmp_path / "a.xlsx", "Ana", ana),
        fill_sheet(record, tmp_path / "b.xlsx", "Ben", {"Elm": [9]}),
    ]
    document = tot("compare", *sheets)
    assert list_scores(document) == {"=Oak": 5.6, "Yearly": 8.6, "Monthly": 5.6, "Elm": 6.5}
    assert document["thoughts"][4]["ratings"].keys() == {"Ana", "Ben"}


ANA, BEN = f"Option,{HEAD}|Oak,8,8|Elm,6,5", f"Option,{HEAD}|Oak,2,3|Elm,9,9"
MEAN = f"Option,{HEAD}|Oak,5,5.5|Elm,7.5,7"


@pytest.mark.parametrize(
    ("sheets", "means"),
    [
        ({"Ana": ANA, "Ben": BEN}, (5.2, 7.3)),
        ({"Ana": ANA, "Ben": "Criterion,Weight,elm,Oak|ease,40%,9,3|price,60%,9,2"}, (5.2, 7.3)),
        ({"Ana": ANA, "Ben": f"Option,{HEAD}|Oak,2,|Elm,9,9"}, (6.2, 7.3)),
        ({"Ana": ANA, "Ben": "Option,price (60%)|Oak,2|Elm,9"}, (6.2, 6.5)),
        ({"Ana": ANA, "Ben": BEN, "Cy": ANA}, (18.4 / 3, 20.2 / 3)),
        (
            {"Ana": "Criteria,Oak,Elm|a,+,-|b,S,+", "Ben": "Criteria,Oak,Elm|a,-,+|b,-,+"},
            (3.75, 7.5),
        ),
    ],
)
def test_a_sheet_for_each_rater_gives_no_winner_unasked(tot, tmp_path, sheets, means):
    book, joined = save_workbook(tmp_path / "team.xlsx", **sheets), len(sheets) + 1
    assert f"--table 1, or --table {joined} for the raters' mean" in tot("compare", book, status=2)
    assert tot("compare", book, "--table", 1)["answer"] == "Oak"
    scores = list_scores(tot("compare", book, "--table", joined))
    assert (scores["Oak"], scores["Elm"]) == pytest.approx(means)


@pytest.mark.parametrize(
    ("sheets", "winner"),
    [
        ({"Scores": ANA, "Copy": ANA}, "Oak"),
        ({"Blank": f"Option,{HEAD}|Oak,,|Elm,,", "Scores": ANA}, "Oak"),
        ({"Scores": ANA, "Points": "Option,price,ease,Total|Oak,4.8,3.2,8|Elm,3.6,2,5.6"}, "Oak"),
        ({"Scores": ANA, "Summary": "Option,Total,Rank|Oak,8,1|Elm,5.6,2"}, "Oak"),
        ({"Mean": MEAN, "Ana": ANA, "Ben": BEN}, "Elm"),
        ({"Ana": ANA, "Ben": BEN, "Mean": MEAN}, "Elm"),
    ],
)
def test_copies_points_and_summaries_raise_no_question(tot, tmp_path, sheets, winner):
    assert tot("compare", save_workbook(tmp_path / "one.xlsx", **sheets))["answer"] == winner


@pytest.mark.parametrize(
    "ana",
    [
        "Option,price (1-5),ease (1-5)|Oak,4,5|Elm,2,3|Ash,1,1",
        "Option,price,ease|Oak,#N/A x,8|Elm,6,5|Ash,1,1",
        "Option,price,ease|Oak,8,8|Elm,6,5|Asj,1,1",
    ],
)
def test_sheets_that_do_not_fit_together_are_not_offered_as_a_mean(tot, tmp_path, ana):
    ben = "Option,price,ease|Oak,1,2|Elm,9,8|Ash,3,3"
    book = save_workbook(tmp_path / "team.xlsx", Ana=ana, Ben=ben)
    said = tot("compare", book, status=2)
    assert ("differently" in said, "mean" in said) == (True, False)


def test_a_raters_file_with_two_opinions_is_refused(tot, write, tmp_path):
    book = save_workbook(tmp_path / "pair.xlsx", Ana=ANA, Ben=BEN)
    assert "on the sheets Ana and Ben" in tot("compare", write(MEAN), book, status=2)


@pytest.mark.parametrize(
    "ben", [f"{HEAD}|2,3|9,9", f"Option,{HEAD}|,2,3|,9,9", ",price,ease|1,2,3|2,9,9"]
)
def test_a_sheet_of_ratings_with_no_options_is_not_passed_over(tot, tmp_path, ben):
    book = save_workbook(tmp_path / "team.xlsx", Ana=ANA, Ben=ben)
    assert "Ben has figures for the same criteria" in tot("compare", book, status=2)
    assert tot("compare", book, "--table", 1)["answer"] == "Oak"
