import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from tests.desks import KEYWORDS, SHOP, hub, real_model, two_sheets
from tests.loopback import Fail, Loopback
from tests.ui.previews import choose_role, read_roles
from tot_gui.files.tables import read_table
from tot_gui.log.queries import Filter
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.tickets.batches.queues import list_waiting
from tot_gui.ui.log import words
from tot_gui.ui.starting.opening import open_file
from tot_gui.ui.tickets.examples_form import ExamplesForm


@pytest.fixture
def page(ui, tmp_path):
    """The example desk's tickets, opened as a user's own, with its examples chosen."""
    open_file(ui.window, Path(SHOP.tickets))
    ui.settle()
    ui.click("Open examples")
    ui.choose_file(shutil.copy(SHOP.examples, tmp_path))
    shown = ui.window.page("tickets")
    shown.state.set_method(KEYWORDS, mask=False)
    return shown


def _tab(ui, page, tab):
    bar = page.tabs.tabBar()
    middle = bar.tabRect(page.tabs.indexOf(tab)).center()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=middle)
    ui.settle()


def _tick(ui, name, column):
    next(each for each in ui.find(name).menu.actions() if each.text() == column).trigger()
    ui.settle()


def test_from_open_to_a_spreadsheet_with_a_correction(ui, page, tmp_path):
    assert "44 examples of 9 codes" in ui.text(page)
    ui.press("F5")
    assert page.tabs.currentWidget() is page.results
    assert "whole code right" in ui.text(page)

    _tab(ui, page, page.review)
    before, waiting = page.state.coded.verdicts, list_waiting(page.state.coded, 0)
    ui.press("2", "Ctrl+Return")
    [(row, after)] = [each for each in page.state.coded.verdicts.items() if each[1].is_reviewed]
    assert before[row].confidence == min(before[each].confidence for each in waiting)
    assert after.code != before[row].code
    assert page.review.list.model().rowCount() == len(waiting) - 1

    ui.press("Ctrl+E")
    ui.click("Export…", ui.dialog())
    ui.choose_file(tmp_path / "coded.xlsx")
    written = read_table(tmp_path / "coded.xlsx").rows[row]
    assert written[4:] == (*after.code, "reviewed")
    assert "Wrote 20 rows" in ui.banner

    ui.press("Ctrl+Z")
    assert page.state.coded.verdicts == before


def test_undo_does_not_reach_into_another_batch(ui, page):
    ui.press("F5")
    _tab(ui, page, page.review)
    ui.click("None of these")
    undo = ui.find("Undo the last review (Ctrl+Z)")
    assert undo.isEnabled()
    ui.press("F5")
    assert not undo.isEnabled()


def _type_code(ui, text):
    field = ui.find("Another code")
    field.setFocus()
    field.setText(text)
    ui.settle()


def _reviewed(page):
    return {each.code for each in page.state.coded.verdicts.values() if each.is_reviewed}


def test_typing_finds_or_makes_a_code_and_never_confirms_another(ui, page):
    ui.click("Code all")
    _tab(ui, page, page.review)
    ui.click("None of these")
    ui.click("Show those that differ from the file")
    _type_code(ui, "wrong")
    assert not ui.find("Use this code", page).isEnabled()
    _type_code(ui, "wrong ITEM")
    ui.press("Return")
    assert _reviewed(page) == {(), ("Delivery", "Wrong item")}

    _type_code(ui, "Billing > Gift cards")
    ui.press("Return")
    assert len(_reviewed(page)) == 2
    ui.click("Add", ui.dialog())
    assert _reviewed(page) == {(), ("Delivery", "Wrong item"), ("Billing", "Gift cards")}
    assert ("Billing", "Gift cards") in page.state.loaded.desk.tree.codes
    _tab(ui, page, page.setup)
    assert ui.find("Learn from my 2 corrections too")


def test_a_miss_is_a_click_from_its_tree_where_only_using_a_code_teaches(ui, page):
    ui.click("Code all")
    before = page.state.coded.finals
    page.results.tickets.chosen.emit(0)
    ui.settle()
    assert ui.window.page_id == "search"
    assert ui.workspace.selection == (ui.record.diagnosis.thought,)
    assert ui.find("Source of tickets").currentText() == "desk-tickets.csv"
    ui.select()
    ui.trigger("thought.backtrack")
    ui.press("Ctrl+2")
    assert (page.state.coded.finals, page.state.coded.left) == (before, 0)
    ui.press("Ctrl+1")
    ui.select()
    ui.click("Use this code")
    ui.press("Ctrl+2")
    assert _reviewed(page) == {tuple(ui.record.answer.split(" > "))}
    _tab(ui, page, page.setup)
    assert ui.find("Learn from my 1 correction too").isChecked()


def test_one_ticket_is_stepped_before_any_batch(ui, page, log):
    page.setup.preview.grid.reveal("row", 2)
    ui.click("Step a ticket")
    ui.press("Space", "Space")
    assert ui.record.title.startswith("T-103")
    assert ui.record.answer == "Billing > Wrong charge"
    assert "WORDS THAT POINT HERE" in ui.text().upper()
    assert "keywords alone" in ui.text()
    assert not log.batches.all()


def test_a_stopped_batch_resumes_in_the_next_window(ui, page, log, open_window, monkeypatch):
    add = log.batches.add
    with monkeypatch.context() as patched:
        patched.setattr(log.batches, "add", lambda *row: (add(*row), page.state.stop()))
        ui.click("Code all")
    assert "4 left to code" in ui.text(page)
    ui.window.close()

    later = open_window(log)
    later.press("Ctrl+2")
    later.click("Resume")
    assert "all coded" in later.text()
    assert [batch.stored for batch in log.batches.all()] == [20]


def test_columns_are_chosen_and_a_bad_choice_is_explained(ui, page):
    _tick(ui, "Code columns", "Problem")
    assert page.state.loaded.desk.tree.codes == [("Account",), ("Billing",), ("Delivery",)]
    choose_role(page.setup.preview, "column", "Description", "Not used")
    ui.settle()
    assert page.setup.preview.text.toPlainText() == ""
    choose_role(page.setup.preview, "column", "Area", "Text")
    ui.settle()
    assert "Choose the columns of desk-examples.csv that hold the codes" in ui.text(page)
    assert not ui.find("Code all").isEnabled()


def test_roles_are_changed_in_the_preview_and_hold_for_the_next_export(ui, tmp_path):
    def open_export(name):
        topics = [("the printer jams", "x"), ("a refund please", "y")] * 4
        rows = (
            f"{name}{n},{n // 2},{text} {n},hi {n},{code}" for n, (text, code) in enumerate(topics)
        )
        (tmp_path / name).write_text("\n".join(["Key,Batch,Body,Memo,Zz", *rows]))
        ui.window.show_page("tickets").state.open_tickets(tmp_path / name)
        ui.settle()

    open_export("a.csv")
    page = ui.window.page("tickets")
    preview, chosen = page.setup.preview, {"Memo": "Text", "Zz": "Code, level 1", "Batch": "Thread"}
    for name, title in chosen.items():
        choose_role(preview, "column", name, title)
        ui.settle()
    assert page.state.loaded.desk.tree.codes == [("y",)]
    preview.grid.reveal("row", 3)
    assert all(each in preview.text.toPlainText() for each in ("jams 2", "hi 2", "please 3"))
    open_export("b.csv")
    assert read_roles(preview) == chosen | {"Key": "Not used", "Body": "Text"}


def test_examples_follow_a_category_that_is_edited(ui, page):
    tree = ui.find("Categories")
    tree.setCurrentItem(tree.topLevelItem(1))
    tree.setFocus()
    ui.press("F2")
    ui.find("Name", ui.dialog()).setText("<b>Money</b>")
    ui.click("Save", ui.dialog())
    assert (tree.currentItem().text(0), tree.currentItem().text(1)) == ("<b>Money</b>", "15")
    tree.setCurrentItem(tree.topLevelItem(0))
    ui.click("Remove (Delete)")
    assert "14 examples of other codes left out" in ui.text(page)
    ui.click("Undo the last change to the tree")
    ui.click("Code all")
    coded = page.state.coded
    assert (coded.verdicts[2].code, coded.verdicts[2].diagnosis) == (
        ("<b>Money</b>", "Wrong charge"),
        "solved",
    )


def test_a_remote_batch_says_what_goes_where_and_sends_nothing_unasked(ui, page, log):
    page.state.set_method(
        ModelChoice("openai-compatible", "big", "https://models.invalid/v1"), False
    )
    ui.click("Code all")
    said = ui.text(ui.dialog())
    assert all(each in said for each in ("leave this machine", "20 tickets", "models.invalid"))
    ui.click("Cancel", ui.dialog())
    assert not log.batches.all()


def test_masking_is_offered_and_applied(ui, page, tmp_path):
    (tmp_path / "next.csv").write_text("Key,Description\n1,Mail me at jo@example.org\n")
    open_file(ui.window, tmp_path / "next.csv")
    ui.settle()
    with Loopback() as server:
        server.ollama_tags = [{"name": "small", "remote_host": "https://far.invalid"}]
        page.state.set_method(server.choice(), mask=False)
        ui.click("Code all")
        assert "leave this machine for far.invalid" in ui.text(ui.dialog())
        assert "Masking changes 1 ticket" in ui.text(ui.dialog())
        ui.dialog().masking.click()
        ui.click("Send", ui.dialog())
    assert server.prompts and all("Mail me at [e-mail]" in each for each in server.prompts)
    assert page.tabs.currentWidget() is page.review


def test_fitted_weights_are_reported_and_used(ui, page, log):
    real_model()
    page.state.set_method(ModelChoice("local"), mask=False)
    ui.click("Code all")
    ui.click("Fit weights to my labels…")
    assert "Of 19 labelled tickets" in ui.text(ui.dialog())
    ui.click("Code again with these weights", ui.dialog())
    shares = log.load(page.state.coded.verdicts[0].session).graph.settings.rubric.shares
    assert len(log.batches.all()) == 2
    assert shares == pytest.approx(page.state.saved.weights, abs=0.02)


def test_a_typed_ticket_starts_offline_on_the_example_desk(ui, monkeypatch, tmp_path):
    with hub(monkeypatch, tmp_path, {}):
        ui.trigger("file.new")
        ui.dialog().ways.highlight(1)
        ui.settle()
        ui.click("Start", ui.dialog())
        assert "Type the ticket first" in ui.text(ui.dialog())
        ui.find("Ticket", ui.dialog()).setPlainText("Please send me an invoice")
        ui.click("Start", ui.dialog())
        assert "keywords alone" in ui.banner
    ui.press("Space", "Space")
    assert ui.record.answer == "Billing > Invoice"


def test_a_batch_from_the_command_line_reopens_when_its_file_has_changed(ui, tot, tmp_path):
    tickets = Path(shutil.copy(SHOP.tickets, tmp_path))
    tot("triage", tickets, "--examples", SHOP.examples, "--model", "keywords")
    ui.press("Ctrl+2")

    def pick_it():
        ui.click("Earlier batches")
        menu = QApplication.activePopupWidget()
        menu.actions()[0].trigger()
        menu.close()
        ui.settle()

    pick_it()
    assert "all coded · Local scorer, keywords alone" in ui.text()
    tickets.write_text("Key,Description\n1,Another")
    pick_it()
    assert len(ui.window.page("tickets").state.coded.verdicts) == len(
        read_table(Path(SHOP.tickets)).rows
    )
    with ui.window.workspace.log.file.writing() as db:  # as in a log of format 2
        db.execute("delete from batch_tables")
    pick_it()
    assert "has moved or changed" in ui.banner


def test_a_typed_list_serves_without_examples(ui, tmp_path):
    (tmp_path / "t.csv").write_text("Body\nThe printer jams\nWhere is my refund")
    ui.drop(tmp_path / "t.csv")
    assert "choose examples or give categories" in ui.text()
    state = ui.window.page("tickets").state
    state.set_method(KEYWORDS, mask=False)
    ui.click("Type a list…")
    ui.find("List of categories").setPlainText("Billing\n  Refund\nPrinter")
    ui.click("Use this list")
    ui.click("Code all")
    codes = [each.code for each in state.coded.verdicts.values()]
    assert codes == [("Printer",), ("Billing", "Refund")]


def test_one_sheet_teaches_another(ui, tmp_path):
    open_file(ui.window, two_sheets(tmp_path))
    ui.settle()
    page = ui.window.page("tickets")
    page.state.set_method(KEYWORDS, mask=False)
    page.setup.form.sheet.textActivated.emit("New")
    ui.settle()
    examples = ui.find("Examples", page)
    assert examples.currentText() == "Old, in book.xlsx"
    for title in ("This table's coded rows", "Old, in book.xlsx"):
        examples.setCurrentText(title)
        examples.activated.emit(examples.currentIndex())
        ui.settle()
        assert page.state.can_code == title.startswith("Old")
    ui.click("Code all")
    assert page.state.coded.verdicts[0].code == ("B",)


def test_bad_examples_may_fail_after_the_dialog_has_closed(ui, tmp_path):
    ui.trigger("file.new")
    dialog = ui.dialog()
    dialog.ways.highlight(1)
    ui.settle()
    dialog.findChild(ExamplesForm)._use(tmp_path / "missing.csv")
    dialog.reject()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    ui.settle()
    assert not isValid(dialog) and not ui.banner


def test_a_batch_has_one_budget_which_needs_a_price_and_can_be_raised(ui, page):
    with Loopback() as server:
        page.state.set_method(server.choice(), mask=False)
        ui.click("Code all")
        for name in ("Calls", "Money"):
            ui.find(name, ui.dialog()).click()
        ui.find("Most calls", ui.dialog()).setValue(20)
        ui.click("Send", ui.dialog())
        assert "has no price" in ui.text(ui.dialog()) and not server.received
        ui.find("Money", ui.dialog()).click()
        ui.click("Send", ui.dialog())
        assert "batch's budget of 20 calls" in ui.banner and len(server.received) == 20
        assert "20 of 20 calls" in ui.text(page)
        ui.click("Raise the budget…")
        ui.click("Send", ui.dialog())
    assert not page.state.coded.left
    assert page.state.coded.used.calls == len(server.received)


def test_a_server_that_fails_halfway_leaves_the_rest_uncoded_until_it_is_back(ui, page, tmp_path):
    rows = (f"Matter {at}.,{'Billing,Refund' if at else ','}" for at in range(4))
    (tmp_path / "t.csv").write_text("\n".join(["Description,Area,Problem", *rows]))
    open_file(ui.window, tmp_path / "t.csv")
    ui.settle()
    with Loopback() as server:
        down = ("Matter 2.", "Matter 3.")
        server.script = lambda p: Fail(400) if any(map(p.count, down)) else server.made_up(p)
        page.state.set_method(server.choice(), mask=False)
        ui.click("Code all")
        ui.click("Send", ui.dialog())
        assert "2 of 4 tickets got no code" in ui.banner and "2 left to code" in ui.text(page)
        server.script = server.made_up
        ui.click("Try them again")
        assert "24" in ui.text(ui.dialog()).split()  # calls to go, by those that were answered
        ui.click("Send", ui.dialog())
    assert "all coded" in ui.text(page) and not ui.banner
    [run] = ui.workspace.log.runs(Filter())
    assert words.result(run).endswith(" of 3 solved")  # one has no label


def test_a_code_whose_rival_lacks_its_score_says_so_until_that_comes(ui, page):
    doubt = "a call failed, so another code may be better"
    with Loopback() as server:
        server.script = lambda p: Fail(400) if "Billing > Refund" in p else server.made_up(p)
        page.state.set_method(server.choice(), mask=False)
        ui.click("Step a ticket")
        ui.press("Space", "Space")
        assert ui.record.winner and doubt in ui.text(ui.find("The ticket's code"))
        server.script = server.made_up
        ui.click("Try again")
    assert ui.record.winner and doubt not in ui.text()
