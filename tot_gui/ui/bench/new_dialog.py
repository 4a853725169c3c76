"""New experiment. Nothing goes to a remote model until the user has seen how much will."""

from collections.abc import Callable

from tot_gui.errors import InputError
from tot_gui.experiments.bench.proposals import Proposal, disclosure, propose
from tot_gui.providers.choices import is_remote
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import counted
from tot_gui.ui.bench.grid_form import GridForm
from tot_gui.ui.bench.problem_form import DEMO, ProblemForm
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import Dialog, column, label, restyle, row


class NewExperiment(Dialog):
    def __init__(self, window: Window, start: Callable[[Callable[[], Proposal]], object]) -> None:
        super().__init__(window, "New experiment", "Run")
        self._jobs, self._start = window.jobs, start
        self._preparing: Control | None = None
        self._disclosed: Proposal | None = None
        self._problems, self._grid = ProblemForm(window), GridForm()
        self._summary = label("", "dim", wrap=True)
        left = column(label("What to solve", "heading"), (self._problems, 1))
        right = column(label("What to compare", "heading"), self._grid, None)
        self.body.addLayout(row((left, 6), (right, 5), spacing=28), 1)
        self.body.addWidget(self._summary)
        self.resize(920, 600)
        self._problems.kind_changed.connect(self._suit_kind)
        self._problems.changed.connect(self._begin_again)
        self._problems.failed.connect(self.show_error)
        self._grid.changed.connect(self._begin_again)
        self.finished.connect(self._stop_preparing)
        self._suit_kind()
        self._problems.setFocus()

    def submit(self) -> None:
        if self._disclosed:
            self._launch(self._disclosed)
            return
        build, grid = self._problems.builder(), self._grid
        arrangements, seeds, common = grid.arrangements(), grid.seeds(), grid.common()

        def prepare(control: Control) -> tuple[Proposal, str]:
            proposal = propose(build(control), arrangements, seeds, common)
            leaves = is_remote(proposal.problems[0].settings.proposer)
            return proposal, disclosure(proposal) if leaves else ""

        def settle(outcome: tuple[Proposal, str] | Exception) -> None:
            if control.stopped:
                return
            self._begin_again()
            if isinstance(outcome, Exception):
                self.show_error(outcome)
            elif outcome[1]:
                self._disclosed = outcome[0]
                self._say(outcome[1], "warning")
                self.ok.setText("Send and run")
            else:
                self._launch(outcome[0])

        self.ok.setEnabled(False)
        self._say("Preparing the problems…")
        control = self._preparing = self._jobs.start(
            prepare, settle, progress=lambda p: self._say(p.message), failed=settle, owner=self
        )

    def _launch(self, proposal: Proposal) -> None:
        self._start(lambda: proposal)
        self.accept()

    def _suit_kind(self) -> None:
        self._grid.suit(is_demo=self._problems.kind == DEMO)

    def _begin_again(self) -> None:
        self._stop_preparing()
        self._disclosed = None
        self.ok.setText("Run")
        self.ok.setEnabled(True)
        self.show_error(None)
        try:
            count, runs = len(self._grid.arrangements()), len(self._grid.seeds())
        except InputError as error:
            self._say(str(error), "danger")
        else:
            factors = f"{counted(count, 'arrangement')} × {counted(runs, 'run')}"
            self._say(f"{factors}: {counted(count * runs, 'session')} for each problem.")

    def _stop_preparing(self) -> None:
        if self._preparing:
            self._preparing.stop()

    def _say(self, text: str, role: str = "dim") -> None:
        self._summary.setText(text)
        restyle(self._summary, "role", role)
