"""Editing the criteria, of the open session or of one that is about to start."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.text import counted, format_score, shorten
from tot_gui.ui.problems.rubric_editor import EditedRubric, RubricEditor
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import Dialog, label


class RubricDialog(Dialog):
    """`apply` closes the dialog, or has it show an error."""

    def __init__(
        self,
        parent: QWidget,
        rubric: Rubric,
        apply: Callable[[EditedRubric, Dialog], object],
        *,
        fixed_names: bool = False,
    ) -> None:
        super().__init__(parent, "Criteria", "Apply")
        self._apply = apply
        self.editor = RubricEditor(rubric, fixed_names=fixed_names)
        scale = rubric.scale
        best = scale.low if scale.lower_is_better else scale.high
        advice = (
            f"Each criterion is scored from {format_score(scale.low)} to "
            f"{format_score(scale.high)}, and {format_score(best)} is always best. A score at or "
            "below a veto floor cuts a thought whatever its total. "
        ) + (
            "These criteria come from this session's scorer, so their names are fixed."
            if fixed_names
            else "What the scores mean goes into prompts and tooltips."
        )
        self.body.addWidget(label(advice, "dim", wrap=True))
        self.body.addWidget(self.editor, 1)
        self.resize(900, 440)

    def submit(self) -> None:
        self._apply(self.editor.edited(), self)


def edit_rubric(window: Window) -> None:
    workspace = window.workspace
    assert workspace.record is not None
    settings = workspace.record.graph.settings

    def apply(edited: EditedRubric, dialog: Dialog) -> None:
        def change(session: Session, _: Control) -> None:
            changed = session.graph.settings.changed(rubric=edited.rubric)
            session.configure(changed, renamed_criteria=edited.renamed)

        def finish(_: None) -> None:
            done(None)
            _offer_to_score(window, edited.added)

        done, failed = dialog.outcomes()
        workspace.do(change, finish, failed)

    fixed_names = workspace.can_generate and settings.task != "problem"
    RubricDialog(window, settings.rubric, apply, fixed_names=fixed_names).open()


def _offer_to_score(window: Window, added: list[str]) -> None:
    workspace = window.workspace
    lacking = _lacking(workspace.record.graph, added) if workspace.record else []
    if not lacking:
        return
    names = ", ".join(f"“{shorten(name, 30)}”" for name in added)
    offers: dict[str, Callable[[], object]] = {
        "Type the scores…": window.commands["thought.scores"].trigger
    }
    if workspace.can_generate:
        offers[f"Score again ({counted(len(lacking), 'call')})"] = lambda: workspace.do(
            lambda session, control: session.score(lacking, control)
        )
    window.banner.say(
        f"There is no score for {names} on {counted(len(lacking), 'thought')}. "
        "Until there is, the other criteria make up the total.",
        "warning",
        offers,
    )


def _lacking(graph: ThoughtGraph, names: list[str]) -> list[str]:
    return [
        thought.id
        for thought in graph
        if thought.criteria
        and thought.overall is None
        and not graph.is_muted(thought)
        and any(name not in thought.criteria for name in names)
    ]
