"""Naming the right answer, going to where it was lost, and repairing that."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit

from tot_gui.providers.choices import default_choice
from tot_gui.registry import strategy_for
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.settings import SIMULATOR, ModelChoice
from tot_gui.thoughts.snapshot import Diagnosis
from tot_gui.thoughts.winner import answer_of
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label, named

_MOST_SUGGESTED = 2000


@dataclass(frozen=True)
class Repair:
    title: str
    run: Callable[[], object]


def add_diagnosis_actions(window: Window) -> None:
    workspace = window.workspace

    def show() -> None:
        if (record := workspace.record) and record.diagnosis:
            workspace.show_moment(None)
            workspace.reveal(record.diagnosis.thought)

    def repair() -> None:
        if found := repair_for(window):
            window.banner.hide()
            found.run()

    window.commands.add(
        Action(
            "diagnosis.show",
            "Show where the answer was lost",
            "Search",
            200,
            show,
            ("D",),
            "crosshairs-gps",
            enabled=lambda: bool(workspace.record and workspace.record.diagnosis),
        ),
        Action(
            "diagnosis.repair",
            "Repair the search",
            "Search",
            201,
            repair,
            ("Shift+R",),
            "auto-fix",
            "Revive the right answer, make it the winner, or sample more where it is missing",
            lambda: not workspace.is_busy and repair_for(window) is not None,
        ),
        Action(
            "diagnosis.name",
            "Name the right answer…",
            "Thought",
            150,
            lambda: RightAnswerDialog(window).open(),
            icon="bullseye-arrow",
            tip="Say what the search should have found, to see where it was lost",
            enabled=lambda: workspace.task.has_right_answer,
        ),
    )


def repair_for(window: Window) -> Repair | None:
    workspace = window.workspace
    record = workspace.record
    # Level 0 is the problem itself, which has no answer to find.
    if record is None or record.diagnosis is None or not record.diagnosis.level or workspace.moment:
        return None
    found, can_generate = record.diagnosis, workspace.can_generate
    thought = record.graph[found.thought]
    match found.kind:
        case "pruned" | "undetermined" if can_generate and thought.dismissed:
            return Repair("Revive and go on", partial(_go_on, window, found, _revive))
        case "pruned":
            return Repair("Revive", partial(workspace.do, partial(_revive, thought.id)))
        case "lost_final_pick":
            return Repair("Make it the winner", partial(workspace.do, partial(_choose, thought.id)))
        case "never_proposed" if can_generate and found.level == thought.level:
            # The place is a wrong result: a plan does its stage again, and a beam corrects it.
            if strategy_for(record.graph.settings).course == "stages":
                again = replace(found, thought=thought.parents[0])
                return Repair("Sample more there", partial(_go_on, window, again, _expand))
            return Repair("Try to correct it", partial(_go_on, window, found, _expand))
        case "never_proposed" if can_generate and not thought.final:
            title = "Sample more there" if record.graph.is_expanded(thought) else "Go on from there"
            return Repair(title, partial(_go_on, window, found, _expand))
        case "never_proposed":
            return Repair("Add it…", partial(_type_it, window, thought.id))
    return None


def _revive(thought_id: str, session: Session, _: Control) -> None:
    session.revive([thought_id])


def _choose(thought_id: str, session: Session, _: Control) -> None:
    session.choose(thought_id)


def _expand(thought_id: str, session: Session, control: Control) -> None:
    session.expand(thought_id, control)


def _type_it(window: Window, parent: str) -> None:
    window.workspace.reveal(parent)
    window.commands["thought.add"].trigger()


def _go_on(
    window: Window, found: Diagnosis, first: Callable[[str, Session, Control], None]
) -> None:
    def command(session: Session, control: Control) -> ModelChoice | None:
        stand_in = _replace_absent_model(session)
        first(found.thought, session, control)
        return stand_in

    def run(stand_in: ModelChoice | None) -> None:
        if stand_in:
            is_simulated = stand_in.provider == SIMULATOR
            who = "the simulator, as no model is set up" if is_simulated else stand_in.title
            _say_while_open(window, f"The imported search goes on with {who}. Undo takes it back.")
        window.workspace.run()

    window.workspace.reveal(found.thought)
    window.workspace.do(command, run)


def _say_while_open(window: Window, text: str) -> None:
    def withdraw() -> None:
        if window.banner.message.text() == text:
            window.banner.hide()

    window.banner.say(text)
    window.workspace.opened.connect(withdraw, Qt.ConnectionType.SingleShotConnection)


def _replace_absent_model(session: Session) -> ModelChoice | None:
    """A trace names its model, but not how to reach it."""
    settings = session.graph.settings
    if settings.proposer.provider or not session.record.annotations.origin:
        return None
    choice = default_choice() or ModelChoice(SIMULATOR)
    session.configure(settings.changed(proposer=choice, scorer=None))
    return choice


class RightAnswerDialog(Dialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window, "Name the right answer", "Diagnose")
        self._workspace = workspace = window.workspace
        record = workspace.record
        assert record is not None
        selected = next((each for each in workspace.selected if each.parents), None)
        picked = None if selected is record.winner else answer_of(selected)
        self.answer = named(QLineEdit(picked or record.annotations.expected or ""), "Right answer")
        self.answer.setPlaceholderText("The whole answer, or a thought's text")
        self.answer.selectAll()
        texts = (answer_of(each) or "" for each in record.graph.thoughts[1:_MOST_SUGGESTED])
        completer = QCompleter(list(dict.fromkeys(texts)), self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.answer.setCompleter(completer)
        advice = (
            "Once the search is over, you are told whether this answer won, was pruned, was never "
            "proposed or lost the last pick, or that nobody can tell. A thought is judged by its "
            "final answer. No model sees it. Leave it empty to forget it."
        )
        self.body.addWidget(label("What should the search have found?", "heading"))
        self.body.addWidget(self.answer)
        self.body.addWidget(label(advice, "dim", wrap=True))
        self.setMinimumWidth(500)

    def submit(self) -> None:
        expected = self.answer.text().strip() or None
        self._workspace.do(lambda session, _: session.annotate(expected=expected), *self.outcomes())
