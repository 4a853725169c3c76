"""A strip above the canvas with the one thing most worth knowing about an open problem."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtWidgets import QApplication

from tot_gui.session.session import Session
from tot_gui.tasks.problem.checks import check_of
from tot_gui.tasks.problem.examples import script_for
from tot_gui.tasks.problem.hybrids import hybrid_plan
from tot_gui.tasks.problem.warnings import about_settings, about_siblings, near_duplicates
from tot_gui.tasks.prompts import stored_prompts
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.plan import Plan
from tot_gui.thoughts.record import SessionRecord
from tot_gui.thoughts.text import counted
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.shell.banner import Banner, Offers, Tone
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window


@dataclass(frozen=True)
class _Advice:
    text: str
    tone: Tone = "accent"
    offers: Offers = field(default_factory=dict)


class AdviceStrip(Banner):
    """What the user has dismissed or acted on is not said again until the session is reopened."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.setAccessibleName("Advice")
        self._window = window
        self._workspace = workspace = window.workspace
        self._finding = Latest(window.jobs, self)
        self._said: str | None = None
        self._dismissed: set[str] = set()
        workspace.opened.connect(self._forget)
        workspace.changed.connect(self._refresh)

    def _forget(self) -> None:
        self._show([])
        self._dismissed.clear()

    def _refresh(self) -> None:
        record = self._workspace.record
        if record and record.graph.settings.task == "problem":
            self._finding.start(lambda _: list(self._advice_on(record)), self._show)
        else:
            self._finding.cancel()

    def _show(self, found: list[_Advice]) -> None:
        if self._said and self.isHidden() and any(each.text == self._said for each in found):
            self._dismissed.add(self._said)
        advice = next((each for each in found if each.text not in self._dismissed), None)
        self._said = advice.text if advice else None
        if advice:
            self.say(advice.text, advice.tone, advice.offers)
        else:
            self.hide()

    def _advice_on(self, record: SessionRecord) -> Iterator[_Advice]:
        """The most pressing first. Runs off the UI thread."""
        graph = record.graph
        if failed := [each for each in graph if each.fault and graph.is_live(each)]:
            text = f"{counted(len(failed), 'thought')} met a failed call. {failed[0].fault}"
            yield _Advice(text, "warning", {"Retry": partial(self._retry, failed)})
        if record.status == "finished":
            yield from self._about_the_result(record)
        for text in about_siblings(graph):
            yield _Advice(text, "warning")
        for pair in near_duplicates(graph):
            text = f"{' and '.join(map(graph.label, pair))} say nearly the same."
            yield _Advice(text, "warning", {"Merge them…": partial(self._act, "merge", *pair)})
        if record.status == "open":
            yield from (_Advice(text, "warning") for text in about_settings(graph.settings))
        if graph.settings.is_simulated and (script := script_for(record.problem)):
            kinds = {event.kind for event in record.history.line}
            if len(graph) == 1:
                yield _Advice("This example is scripted, so it needs no model. Press Space.")
            elif record.status == "finished" and kinds <= {"start", "step"}:
                yield _Advice(script.hint)

    def _about_the_result(self, record: SessionRecord) -> Iterator[_Advice]:
        graph, winner = record.graph, record.winner
        if winner and (check := check_of(winner)):
            yield _Advice(
                f"To verify {graph.label(winner)}: {check}",
                "good",
                {
                    "Copy": lambda: QApplication.clipboard().setText(check),
                    "That was not it": partial(self._act, "backtrack", winner),
                },
            )
        prompts = stored_prompts(graph.settings, record.inputs.__getitem__)
        if "hybrid" in prompts and (plan := hybrid_plan(graph)):
            names = " and ".join(map(graph.label, plan.moves[0].parents))
            yield _Advice(
                f"{names} are the best two. One idea made of both may beat them.",
                offers={"Make a hybrid": partial(self._make_hybrid, plan)},
            )

    def _act(self, verb: str, *thoughts: Thought) -> None:
        self._workspace.select(each.id for each in thoughts)
        self._window.commands[f"thought.{verb}"].trigger()

    def _make_hybrid(self, plan: Plan) -> None:
        self._said = None
        self._workspace.do(lambda session, control: session.carry_out("aggregate", plan, control))

    def _retry(self, failed: list[Thought]) -> None:
        def retry(session: Session, control: Control) -> None:
            if unscored := [each.id for each in failed if not each.samples]:
                session.score(unscored, control)
            for thought in (session.graph[each.id] for each in failed if each.samples):
                if session.graph.is_live(thought):
                    session.expand(thought.id, control)

        self._said = None  # if it fails alike again, that must be said again
        self._workspace.do(retry)
