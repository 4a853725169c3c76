from msgspec.structs import replace
from PySide6.QtTest import QTest

from tests.advisor import advisor
from tests.loopback import Loopback
from tot_gui.log.store import Log
from tot_gui.providers.setup import Server, Setup, save_setup
from tot_gui.tasks.puzzles.starting import task_problem
from tot_gui.tasks.templates import load_template, save_template
from tot_gui.thoughts.rubric import Criterion, Rubric, Veto
from tot_gui.thoughts.settings import ModelChoice, Settings
from tot_gui.thoughts.template import Template
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.starting.first_session import show_first_session
from tot_gui.ui.starting.new_dialog import NewDialog


def test_the_first_start_shows_the_tour_and_the_next_the_last_session(open_window, home):
    with Log(home / "fresh.db") as log:
        first = open_window(log)
        show_first_session(first.window)
        first.settle()
        assert first.workspace.is_touring
        first.press("Space")
        first.trigger("theme.dark")
        first.trigger("panel.weights")
        first.window.close()

        second = open_window(log)
        show_first_session(second.window)
        second.settle()
        assert (second.graph, second.banner) == (first.graph, "")
        assert second.window.commands["theme.dark"].isChecked()
        assert second.window.search_page.docks["weights"].isHidden()
        second.window.close()


def test_options_and_sub_options_are_typed_and_scored_with_no_model(ui):
    dialog = NewDialog(ui.window, place=30)
    dialog.open()
    ui.click("Start")
    assert "The problem is empty" in ui.text(dialog)
    QTest.keyClicks(dialog.page.question, "Where do we meet?")
    dialog.page.criteria.setCurrentIndex(1)
    ui.click("Start")
    ui.paste("Office\t9\t5\t10\t9\nSeaside\t6\t9\t3\t7")
    assert (ui.record.answer, ui.graph.score(ui.record.winner)) == ("Office", 8.0)

    ui.window.search_page.setFocus()
    ui.select("Seaside")
    ui.press("A")
    ui.paste("A day trip\t10\t\t10\t10")
    assert [each.text for each in ui.graph.path(ui.record.winner)[1:]] == ["Seaside", "A day trip"]
    assert "Winner: Seaside › A day trip" in ui.text()


def test_every_example_starts_and_runs_offline(ui):
    for at in range(len(ui.window.hooks.all_examples())):
        before = ui.record.id
        ui.trigger("file.new")
        ui.dialog().page.list.highlight(at)
        ui.click("Start")
        assert ui.record.id != before
        if ui.record.program:
            ui.trigger("search.run")
            ui.qtbot.waitUntil(lambda: not ui.workspace.program, timeout=60_000)
        ui.workspace.run()
        ui.settle()
        assert ui.record.status == "finished", (ui.record.title, ui.banner)


def test_a_dropped_table_of_options_is_ranked_and_remembered(ui, tmp_path):
    path = tmp_path / "cars.csv"
    path.write_text("car;price;comfort\nSmall;9;4\nLarge;3,5;8\n")
    ui.drop(path)
    assert ui.record.answer == "Small"
    recent = ui.window.commands["file.recent"].menu()
    recent.aboutToShow.emit()
    assert [each.text() for each in recent.actions()] == [str(path)]


def test_a_file_of_no_known_kind_is_named_and_the_session_stays(ui, tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00")
    before = ui.record
    ui.trigger("file.open")
    ui.choose_file(path)
    assert "photo.png" in ui.banner
    assert ui.record is before


def test_typed_options_take_a_saved_rubric_with_its_weights_and_vetoes(ui):
    rubric = Rubric((Criterion("fit", 3), Criterion("price", 1)), (Veto({"price": 1}),))
    save_template(Template("Vendors", settings=Settings(rubric=rubric)))
    dialog = NewDialog(ui.window, place=30)
    dialog.open()
    dialog.page.criteria.setCurrentText("From the template Vendors")
    QTest.keyClicks(dialog.page.question, "Who?")
    ui.click("Start")
    ui.paste("Dear\t10\t1\nFair\t8\t4")
    assert (ui.graph.find("Dear").cut, ui.graph.score(ui.record.winner)) == ("veto", 7)


def test_typed_options_are_handed_to_a_model_and_undo_takes_them_back(ui):
    problem = load_template("options").problem("Our API is too slow")
    ui.create(replace(problem, options=(Thought("Buy a faster server", overall=5),)))
    with Loopback(advisor()) as server:
        save_setup(Setup((Server("Mine", base_url=server.url, model="small"),)))
        menu = ui.find("Model").menu()
        menu.aboutToShow.emit()
        assert "Simulator" not in [each.text() for each in menu.actions()]
        next(each for each in menu.actions() if each.text() == "small · Mine").trigger()
        ui.settle()
        ui.press("Space")
    assert "Buy a faster server" in server.prompts[0]
    assert (len(ui.graph.children(ui.graph.root)), ui.record.answer) == (4, "cache 0")
    assert ui.window.commands["search.prompts"].isEnabled()
    ui.press("Ctrl+Z", "Ctrl+Z")
    assert (ui.workspace.can_generate, ui.find("Model").text()) == (False, "No model ▾")


def test_a_model_that_only_a_trace_names_is_shown_by_that_name(ui):
    problem = task_problem("game24", "4 9 10 13")
    named = problem.settings.changed(proposer=ModelChoice(model="gpt-4"))
    ui.create(replace(problem, settings=named))
    assert ui.find("Model").text() == "gpt-4 ▾"
