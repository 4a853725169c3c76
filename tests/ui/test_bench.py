from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.desks import SHOP
from tests.loopback import Loopback
from tests.sums import CAREFUL_MODEL, MENDED, MODEL, OLD, SumsStandIn
from tests.ui.previews import choose_role, read_roles
from tot_gui.drawing.palette import LIGHT
from tot_gui.experiments.bench import storage
from tot_gui.experiments.bench.arrangements import published_arrangements
from tot_gui.experiments.bench.proposals import DEMO_SEED, propose
from tot_gui.experiments.bench.running import carry_on
from tot_gui.experiments.bench.sets import demo_set
from tot_gui.files.tables import read_table
from tot_gui.plugins import add_plugin
from tot_gui.providers.setup import Server, Setup, save_setup
from tot_gui.tasks.problem.starting import open_problem, ready
from tot_gui.tasks.templates import load_template, save_template
from tot_gui.thoughts.settings import LOCAL, ModelChoice
from tot_gui.tickets.batches.sources import remember
from tot_gui.ui.bench import proposal_dialog
from tot_gui.ui.bench.problem_preview import ProblemPreview
from tot_gui.ui.models.picker import ModelPicker


@pytest.fixture
def page(ui):
    ui.press("Ctrl+3")
    return ui.window.page("bench")


@pytest.fixture
def shown(ui, log):
    """The page, on a small experiment that was in the log already."""
    proposal = propose(demo_set(limit=5), published_arrangements()[:3], [DEMO_SEED, 1])
    carry_on(log, storage.begin(log, proposal))
    ui.press("Ctrl+3")
    return ui.window.page("bench")


def cells(page, row):
    table = page.view.table
    return [table.item(row, at).text() for at in range(table.columnCount())]


def choose_problems(ui, kind):
    ui.trigger("bench.new")
    box = ui.find("Problems", ui.dialog())
    box.setCurrentIndex(box.findData(kind))
    return ui.dialog()


def choose_model(dialog, choice):
    next(each for each in dialog.findChildren(ModelPicker) if each.isVisible()).set_choice(choice)


def test_the_demo_can_be_stopped_and_continued_to_the_published_table(ui, page):
    QTest.mouseClick(ui.find("Run the demo"), Qt.MouseButton.LeftButton)
    ui.qtbot.waitUntil(lambda: page.shelf.progress.done > 8, timeout=60_000)
    ui.press("Esc")
    assert "unfinished" in ui.text(page)
    assert not ui.window.banner.isVisible()
    ui.click("Continue")
    assert cells(page, 4)[:7] == [
        "branches 3, depth 3",
        "30/48",
        "795",
        "43,182",
        "21",
        "28/48",
        "−2",
    ]
    assert cells(page, 4)[-1] == "not shown"
    assert "Simulated" in ui.text(page).splitlines()
    on_calls, on_tokens, gain = (each.pos() for each in page.view.plots.markers if each.number == 1)
    assert (on_calls.x(), on_calls.y(), gain.x()) == (1, 50, 0)
    assert on_tokens.x() == pytest.approx(242, abs=1)


def test_a_cell_opens_the_sessions_that_it_counts(ui, shown):
    shown.view.table.setCurrentCell(2, 5)
    ui.press("Return")
    assert ui.window.page_id == "log"
    assert "5 of 31 sessions" in ui.text()
    ui.press("Ctrl+3")
    shown.view.table.setCurrentCell(2, 0)
    misses = 10 - shown.shelf.results.rows[2].overall.correct
    ui.click(f"Open {misses} misses")
    assert f"{misses} of 31 sessions" in ui.text()


def test_a_marker_chooses_its_row_which_can_become_the_baseline(ui, shown):
    plots = shown.view.plots
    spot = plots.mapFromScene(plots.markers[-1].scenePos())
    QTest.mouseClick(plots.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    ui.click("Use as baseline")
    assert cells(shown, 2)[-1] == "baseline"
    assert shown.view.table.columns[-1].group == "Against branches 1, depth 3"


def test_table_and_plots_export(ui, shown, tmp_path):
    ui.click("Export…")
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    ui.choose_file(tmp_path / "table.csv")
    assert "self-consistency 5" in (tmp_path / "table.csv").read_text("utf-8")
    for name in ("plots.svg", "plots.png", "plots.pdf"):
        ui.press("Ctrl+E")
        ui.choose_file(tmp_path / name)
    drawing = ElementTree.parse(tmp_path / "plots.svg")
    words = " ".join(drawing.getroot().itertext())
    assert "Tokens per ticket" in words
    assert "simulated model" in words
    assert drawing.find(".//{*}image") is None
    image = QImage(str(tmp_path / "plots.png"))
    blue = np.frombuffer(image.constBits(), np.uint32) == QColor(LIGHT.accent).rgba()
    assert blue.sum() > 3 * 1200  # one row's three markers, at three times the size
    assert (tmp_path / "plots.pdf").read_bytes().startswith(b"%PDF")
    ui.press("Ctrl+E")
    ui.choose_file(tmp_path / "absent" / "plots.png")
    assert "cannot be written" in ui.banner


def test_deleting_takes_the_sessions_too(ui, shown, log):
    ui.click("Delete this experiment")
    ui.click("Delete", ui.dialog())
    assert len(log.sessions()) == 1
    assert ui.find("Run the demo")


def test_a_grid_on_a_task(ui, page):
    dialog = choose_problems(ui, "game24")
    ui.find("At most", dialog).setValue(2)
    ui.find("Branches", dialog).setText("2, two")
    ui.click("Run", dialog)
    assert "“two”, but must be a whole number" in dialog.error.text()
    ui.find("Branches", dialog).setText("2, 6")
    ui.click("Run", dialog)
    assert [cells(page, at)[0] for at in (2, 3)] == ["branches 2", "branches 6"]
    assert "2 problems · 2 runs" in ui.text(page)


def test_labelled_tickets_with_guessed_columns(ui, page, tmp_path):
    path = tmp_path / "desk.csv"
    topics = {"Billing": "please refund my money", "Access": "please reset my password"}
    lines = [f"{text} {n},{code}" for code, text in topics.items() for n in range(6)]
    path.write_text("\n".join(["Description,Category", *lines]))
    dialog = choose_problems(ui, "ticket")
    choose_model(dialog, ModelChoice(LOCAL, "keywords"))
    ui.click("Choose a table…", dialog)
    ui.choose_file(path)
    ui.click("Run", dialog)
    assert cells(page, 0)[:3] == ["single call", "12/12", "0"]
    assert "Simulated" not in ui.text(page).splitlines()


def test_columns_chosen_in_the_preview_are_used_and_remembered(ui, page, tmp_path):
    def open_table(name):
        topics = {"Billing": "please refund my money", "Access": "please reset my password"}
        lines = [
            f"hello there,{text} {n},{code}" for code, text in topics.items() for n in range(6)
        ]
        (tmp_path / name).write_text("\n".join(['Description,"Memo, long",Category', *lines]))
        dialog = choose_problems(ui, "ticket")
        choose_model(dialog, ModelChoice(LOCAL, "keywords"))
        ui.click("Choose a table…", dialog)
        ui.choose_file(tmp_path / name)
        return dialog.findChild(ProblemPreview).tickets

    preview = open_table("a.csv")
    for title in ("Not used", "Text"):
        for name in ("Description", "Memo, long"):
            choose_role(preview, "column", name, title)
            ui.settle()
    assert preview.text.toPlainText() == "hello there\nplease refund my money 0"
    ui.click("Run", ui.dialog())
    assert cells(page, 0)[1] == "12/12"
    assert [*read_roles(open_table("b.csv")).values()] == ["Text", "Text", "Code, level 1"]


def test_a_tasks_table_shows_the_column_that_it_reads(ui, page, tmp_path):
    (tmp_path / "own.csv").write_text("Rank,Puzzles\n1,4 4 6 8\n2,1 2 3 4\n")
    dialog = choose_problems(ui, "game24")
    ui.click("Choose a table…", dialog)
    ui.choose_file(tmp_path / "own.csv")
    assert read_roles(dialog.findChild(ProblemPreview).inputs) == {
        "Rank": "Other",
        "Puzzles": "Problem",
    }
    assert "The first of 2 problems" in ui.text(dialog)


def test_nothing_goes_to_a_remote_model_before_the_user_agrees(ui, page, monkeypatch):
    monkeypatch.setattr(proposal_dialog, "is_remote", lambda choice: True)
    with Loopback(lambda prompt: "Answer: 1 + 1 = 24") as server:
        dialog = choose_problems(ui, "game24")
        choose_model(dialog, server.choice())
        ui.find("At most", dialog).setValue(1)
        ui.find("Beam", dialog).setChecked(False)
        ui.find("Self-consistency", dialog).clear()
        ui.click("Run", dialog)
        assert "goes to small at 127.0.0.1" in ui.text(dialog)
        assert not server.received
        ui.click("Send and run", dialog)
        assert len(server.received) == page.shelf.results.rows[0].overall.calls >= 2


def test_the_tickets_that_are_open_are_offered_and_their_plots_export(ui, page, tmp_path):
    remember(ui.workspace.log, SHOP)
    dialog = choose_problems(ui, "ticket")
    choose_model(dialog, ModelChoice(LOCAL, "keywords"))
    ui.settle()
    assert "desk-examples.csv" in ui.text(dialog)
    ui.find("At most", dialog).setValue(3)
    ui.click("Run", dialog)
    assert page.shelf.results.design.title == "desk-tickets.csv"
    assert "same on every seed" in ui.text(page)
    ui.press("Ctrl+E")
    ui.choose_file(tmp_path / "plots.svg")
    assert "no calls were made" in (tmp_path / "plots.svg").read_text("utf-8")


def test_an_experiment_pauses_at_its_budget_and_goes_on_once_it_is_raised(ui, page, log):
    dialog = choose_problems(ui, "demo")
    ui.find("Calls", dialog).click()
    ui.find("Most calls", dialog).setValue(30)
    ui.click("Run", dialog)
    assert "experiment's budget of 30 calls" in ui.banner
    ui.click("Raise the budget…")
    assert ui.find("Most calls", ui.dialog()).value() > 60
    ui.find("Most calls", ui.dialog()).setValue(50)
    ui.click("Go on", ui.dialog())
    assert sum(each.calls for each in log.sessions()) == 50


def tick(ui, name, *titles):
    field = ui.find(name, ui.dialog())
    for title in titles:
        QTest.mouseClick(field, Qt.MouseButton.LeftButton)
        [action] = [each for each in field.menu.actions() if each.text().startswith(title)]
        spot = field.menu.actionGeometry(action).center()
        QTest.mouseClick(field.menu, Qt.MouseButton.LeftButton, pos=spot)


@pytest.fixture
def sums():
    with SumsStandIn() as server:
        saved = Server(base_url=server.url, model=MODEL, models=server.models)
        save_setup(Setup((saved,), server.choice(MODEL)))
        for path in (OLD, MENDED):
            save_template(load_template(str(path)))
        yield server


def open_own_table(ui, path):
    dialog = choose_problems(ui, "problem")
    ui.click("Choose a table…", dialog)
    ui.choose_file(path)
    ui.find("Single call", dialog).setChecked(False)
    ui.find("Self-consistency", dialog).clear()
    ui.find("Runs", dialog).setValue(1)
    return dialog, dialog.findChild(ProblemPreview).inputs


def test_own_problems_take_their_roles_by_a_click_over_templates_and_models(
    ui, page, sums, tmp_path, log
):
    path = tmp_path / "own.csv"
    path.write_text("Sum,Total,Note\nWhat is 17 + 25?,42,carries\nWhat is 12 + 13?,25,\n")
    dialog, preview = open_own_table(ui, path)
    ui.click("Run", dialog)
    assert "No column holds the problems" in dialog.error.text()
    for name, role in (("Note", "Problem"), ("Sum", "Problem"), ("Total", "Expected")):
        choose_role(preview, "column", name, role)
        ui.settle()
    tick(ui, "Templates", "Decision", "Old", "Mended")
    tick(ui, "Other models", CAREFUL_MODEL)
    ui.find("Name", dialog).setText("Both")
    assert "4 arrangements × 1 run" in ui.text(dialog)
    ui.click("Run", dialog)
    assert [cells(page, at)[:2] for at in range(4)] == [
        ["template old, model stand-in", "1/2"],
        ["template old, model careful-stand-in", "2/2"],
        ["template mended, model stand-in", "2/2"],
        ["template mended, model careful-stand-in", "2/2"],
    ]
    assert log.batches.named("Both").total == 8
    roles = read_roles(open_own_table(ui, path)[1])
    assert roles == {"Sum": "Problem", "Total": "Expected", "Note": "Other"}


def test_a_plug_ins_task_runs_with_a_checker(ui, page, documented_plugins, tmp_path):
    for path in documented_plugins:
        add_plugin(path)
    (tmp_path / "own.csv").write_text("problem,ending\ncold warm,warm\ncord ward,none\n")
    dialog = choose_problems(ui, "ladder")
    choose_model(dialog, ModelChoice("word-list"))
    ui.click("Choose a table…", dialog)
    ui.choose_file(tmp_path / "own.csv")
    ui.find("Checker", dialog).setCurrentText("Ends as the table says")
    ui.click("Run", dialog)
    ui.click("Send and run", dialog)
    assert cells(page, 2)[:2] == ["branches 2", "1/2"]
    assert "checked by ending" in ui.text(page)


def test_a_failed_session_joins_the_last_table_with_one_click(ui, sums, tmp_path):
    def fail(text, expected):
        problem = ready(open_problem(text, "old"))
        ui.create(replace(problem, expected=expected))
        ui.workspace.run()
        ui.settle()
        ui.click("Add to the bench")

    fail("What is 17 + 25?", "42")
    ui.choose_file(path := tmp_path / "misses.csv")
    fail("What is 48 + 36?", "84")
    assert read_table(path).rows == [("What is 17 + 25?", "42"), ("What is 48 + 36?", "84")]
    ui.click("Bench it…")
    assert "The first of 2 problems" in ui.text(ui.dialog())
