"""Every call goes to the model that the user chose last."""

import pytest

from tests.asking import problem_for
from tests.loopback import Loopback
from tot_gui.providers import embeddings
from tot_gui.providers.setup import Server, Setup, load_setup, save_setup
from tot_gui.ui.models.picker import ModelPicker


@pytest.fixture
def servers(ui, monkeypatch):
    """A session that proposes and scores with two models of the first."""
    monkeypatch.setattr(embeddings, "is_ready", lambda: False)
    with Loopback() as old, Loopback() as new:
        save_setup(Setup((Server("New", base_url=new.url, model="small"),)))
        ui.create(problem_for(old.choice(), scorer=old.choice("large"), branches=2))
        yield old, new


def by_toolbar(ui, _):
    menu = ui.find("Model").menu()
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == "small · New").trigger()


def by_dialog(ui, choice):
    ui.trigger("models.choose")
    ui.dialog().findChild(ModelPicker).set_choice(choice)
    ui.click("Apply", ui.dialog())


def by_fork(ui, choice):
    ui.trigger("session.fork")
    assert "large. Prompts go to" in ui.text(ui.dialog())
    ui.dialog().findChild(ModelPicker).set_choice(choice)
    assert "large" not in ui.text(ui.dialog())
    ui.click("Fork", ui.dialog())


def by_settings(ui, _):
    ui.trigger("models.settings")
    ui.find("Servers", ui.dialog()).setCurrentRow(0)
    ui.click("Save")
    ui.click("Use small")


@pytest.mark.parametrize("change", [by_toolbar, by_dialog, by_fork, by_settings])
def test_a_new_model_takes_the_scoring_too(ui, servers, change):
    old, new = servers
    change(ui, new.choice())
    ui.settle()
    ui.press("Space")
    assert (len(old.received), len(new.received)) == (0, 3)


def test_a_scorer_that_is_asked_for_again_stays(ui, servers):
    old, new = servers
    ui.trigger("models.choose")
    ui.dialog().findChild(ModelPicker).set_choice(new.choice())
    ui.find("Score with another model").click()
    ui.click("Apply", ui.dialog())
    ui.trigger("session.fork")
    ui.click("Fork", ui.dialog())
    ui.press("Space")
    assert (len(old.received), len(new.received)) == (2, 1)


def test_the_settings_say_where_the_typed_model_runs(ui, servers):
    ui.trigger("models.settings")
    ui.find("Model", ui.dialog()).setEditText("gpt-oss:120b-cloud")
    assert "leave this machine" in ui.text(ui.dialog())


def open_scorers(ui, server):
    save_setup(Setup((Server("New", base_url=server.url, model="small"),), server.choice()))
    ui.trigger("models.choose")
    picker = ui.dialog().findChildren(ModelPicker)[1]
    picker.set_choice(server.choice())
    return picker


def test_the_list_has_every_model_of_a_server_on_this_machine(ui, servers):
    box = ui.find("Scorer", open_scorers(ui, servers[1]))
    box.showPopup()
    ui.settle()
    box.hidePopup()
    assert (box.currentText(), box.findText("large · New") >= 0) == ("small · New", True)


@pytest.mark.parametrize(("is_ticked", "default"), [(False, "small"), (True, "large")])
def test_a_scorer_from_set_up_is_the_default_only_if_ticked(ui, servers, is_ticked, default):
    picker = open_scorers(ui, servers[1])
    ui.click("Set up…", picker)
    ui.find("Model", ui.dialog()).setEditText("large")
    if is_ticked:
        ui.find("Start new problems with this model").click()
    ui.click("Save")
    setup = load_setup()
    assert (picker.choice().model, setup.default.model) == ("large", default)
    assert setup.servers[0].model == default
