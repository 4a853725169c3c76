from tests.tables import save_workbook
from tests.ui.previews import choose_role
from tot_gui.ui.starting.opening import open_file


def open_text(ui, path, text):
    path.write_text(text.replace("|", "\n") if path.suffix == ".csv" else text, "utf-8")
    open_file(ui.window, path)
    ui.settle()


def find_preview(ui):
    return ui.dialog().page.view


def list_roles(preview, axis):
    return [each.title for each in preview.file.roles[axis]]


def test_a_table_is_turned_and_corrected(ui, tmp_path):
    open_text(ui, tmp_path / "vans.csv", "x,Van,Cart|hours,2,30|boxes,40,12")
    dialog = ui.dialog()
    ui.click("The rows are criteria")
    ui.click("Start")
    assert "Say which way is better for hours and boxes" in dialog.error.text()
    ui.click("Less hours is better")
    choose_role(find_preview(ui), "row", 2, "Less is better")
    ui.settle()
    ui.find("Weight of boxes").setText("3")
    ui.click("Start")
    assert (ui.record.answer, ui.graph.score(ui.record.winner)) == ("Cart", 7.5)
    assert ui.record.winner.gloss == "hours 30 · boxes 12"


def test_it_asks_which_sign_is_good_and_says_what_each_is(ui, tmp_path):
    open_text(ui, tmp_path / "stay.csv", "Criteria,Hut,Tent|Fee,High,Low|Warmth,+,-|View,S,+")
    assert "whether “High” is good for Fee" in ui.text(ui.dialog())
    ui.click("Less Fee is better")
    said = ui.text(ui.dialog())
    assert "For Fee, “High” is 0, “Low” is 10." in said
    assert "For Warmth and View, “+” is 10, “S” is 5, “-” is 0." in said


def test_a_role_is_changed_with_a_click_and_remembered(ui, tot, tmp_path):
    table = "Criterion,Vekt,Tea,Jam|Taste,20,9,4|Price,45,3,{}|Smell,15,5,5"
    open_text(ui, tmp_path / "first.csv", table.format(8))
    preview = find_preview(ui)
    assert list_roles(preview, "column") == ["Names", "What is this?", "Option", "Option"]
    assert "None until the question is settled" in ui.text(ui.dialog())
    choose_role(preview, "column", 1, "Weights")
    ui.settle()
    assert "6.44" in ui.text(ui.dialog())
    ui.click("Start")
    assert ui.record.answer == "Jam"

    open_text(ui, tmp_path / "second.csv", table.format(1))
    assert (ui.record.answer, "as you set it last time" in ui.banner) == ("Tea", True)
    assert tot("compare", tmp_path / "second.csv")["answer"] == "Tea"


def test_a_total_that_was_set_aside_is_asked_about_in_the_next_file(ui, tmp_path):
    table = "name,a,b,Total|Tea,9,5,6|Jam,4,8,7"
    open_text(ui, tmp_path / "first.csv", table)
    assert "puts Jam first, but these scores and weights put Tea first" in ui.text(ui.dialog())
    ui.click("Leave it out")
    ui.click("Start")
    assert ui.record.answer == "Tea"
    open_text(ui, tmp_path / "second.csv", table)
    assert "puts Jam first" in ui.text(ui.dialog())


def test_the_user_chooses_between_tables_that_disagree(ui, tmp_path):
    table = "| Criterion | Weight | Tea | Jam |\n|-|-|-|-|\n"
    table += "| Taste | {} | 9 | 4 |\n| Price | 2 | 3 | 8 |\n"
    open_text(
        ui, tmp_path / "notes.md", f"# Two views\n\n{table.format(5)}\nOr:\n\n{table.format(1)}"
    )
    assert "Another table rates the same options, and puts Jam first" in ui.text(ui.dialog())
    chooser = ui.find("Which table")
    chooser.setCurrentIndex(1)
    chooser.activated.emit(1)
    ui.settle()
    ui.click("Start")
    assert ui.record.answer == "Jam"


def test_a_table_that_the_ticket_reader_would_refuse_opens(ui, tmp_path):
    text = "Drinks,2026|Criterion,Weight,Tea,Jam|Taste,3,9,4,,the best so far|Price,1,3,8"
    open_text(ui, tmp_path / "ragged.csv", text)
    assert ui.record.answer == "Tea"


def test_it_asks_whether_each_sheet_is_a_rater(ui, tmp_path):
    table = "Option,price (60%),ease (40%)|Oak,{}|Elm,{}"
    sheets = {"Ana": table.format("8,8", "6,5"), "Ben": table.format("2,3", "9,9")}
    book = save_workbook(tmp_path / "team.xlsx", **sheets)
    for answer, winner, score in (("Use this table", "Oak", 8), ("Each is a rater", "Elm", 7.3)):
        open_file(ui.window, book)
        ui.settle()
        assert "Ana and Ben rate the same options differently" in ui.text(ui.dialog())
        ui.click(answer)
        ui.click("Start")
        assert (ui.record.answer, ui.graph.score(ui.record.winner)) == (winner, score)
    assert ui.record.winner.ratings.keys() == {"Ana", "Ben"}
