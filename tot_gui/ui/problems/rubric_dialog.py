"""Editing the criteria, of the open session or of one that is about to start."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tot_gui.registry import task_for
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.text import format_score
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.problems.rubric_editor import EditedRubric, RubricEditor
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import label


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
        self.resize(940, 440)
        self.editor.setFocus()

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

        workspace.do(change, *dialog.outcomes())

    fixed_names = workspace.can_generate and not task_for(settings).is_open_ended
    RubricDialog(window, settings.rubric, apply, fixed_names=fixed_names).open()
