"""Where a graph search stands in its plan of operations."""

from PySide6.QtWidgets import QFrame

from tot_gui.search.engine import plan_to_expand
from tot_gui.search.graph_strategy import StageState, standing
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import ElidedLabel, button, clear, label, named, row

_LOOKS: dict[StageState, tuple[str, str, str]] = {
    "done": ("✓", "good", "done"),
    "next": ("▶", "", "the next step"),
    "waiting": ("", "dim", "still to come"),
    "stuck": ("✗", "danger", "no result is left for a part"),
    "skipped": ("–", "dim", "not needed"),
}
_MOST_SHOWN = 9


class PlanStrip(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self.setAccessibleName("Plan")
        self.setProperty("tone", "plain")
        self._workspace = window.workspace
        self._finding = Latest(window.jobs, self)
        self._stages = row(spacing=8)
        self._retry = button("", self._ask_again, "link")
        layout = row(label("PLAN", "caption"), self._stages, None, self._retry, spacing=12)
        layout.setContentsMargins(12, 5, 12, 5)
        self.setLayout(layout)
        self.hide()
        self._workspace.shown_changed.connect(self._refresh)

    def _refresh(self) -> None:
        graph = self._workspace.shown
        if graph and graph.settings.strategy == "graph" and self._workspace.can_generate:
            self._finding.start(lambda _: standing(graph), self._show)
        else:
            self._finding.cancel()
            self.hide()

    def _show(self, stages: dict[str, StageState]) -> None:
        clear(self._stages)
        done = sum(state == "done" for state in stages.values())
        first = max(0, min(done - _MOST_SHOWN // 2, len(stages) - _MOST_SHOWN))
        for place, (title, state) in enumerate([*stages.items()][first : first + _MOST_SHOWN]):
            sign, role, meaning = _LOOKS[state]
            if place or first:
                self._stages.addWidget(label("›", "dim"))
            spoken = f"{title}: {meaning}"
            self._stages.addWidget(
                named(ElidedLabel(f"{sign} {title}".strip(), role), spoken, spoken)
            )
        failed = self._failed()
        self._retry.setText("Retry the failed calls")
        self._retry.setVisible(bool(failed))
        self.setVisible(bool(stages))

    def _failed(self) -> list[str]:
        """Open problems have their own strip for this."""
        graph = self._workspace.shown
        if graph is None or graph.settings.task == "problem" or self._workspace.moment:
            return []
        return [each.id for each in graph if each.fault and each.samples and graph.is_live(each)]

    def _ask_again(self) -> None:
        failed = self._failed()

        def retry(session: Session, control: Control) -> None:
            tried: set[str] = set()  # a failed merge marks all its parents
            for each in failed:
                if each not in tried:
                    moves = plan_to_expand(session.graph, session.graph[each]).moves
                    tried.update(parent.id for move in moves for parent in move.parents)
                    session.expand(each, control)

        self._workspace.do(retry)
