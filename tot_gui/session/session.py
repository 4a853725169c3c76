"""The commands that the window and the command line share. Each is one undoable event."""

import dataclasses
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from tot_gui.errors import InputError, StoppedError
from tot_gui.log.store import Log
from tot_gui.registry import task_for
from tot_gui.search import (
    backtracking,
    breakpoints,
    engine,
    graph_operations,
    operations,
    pruning,
    reweighing,
)
from tot_gui.search.authors import USER, Author
from tot_gui.search.graph_operations import Order
from tot_gui.search.merging import merge_form, merge_settings
from tot_gui.search.strategies import name_or_count
from tot_gui.search.validation import validated
from tot_gui.session import scoring
from tot_gui.session.assessment import assessed, is_assessable
from tot_gui.session.opening import make_first_snapshot
from tot_gui.session.writer import SessionWriter
from tot_gui.tasks.catalogue import with_defaults
from tot_gui.tasks.prompts import stored_prompts
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.plan import Move, Plan
from tot_gui.thoughts.problem import Input, Problem
from tot_gui.thoughts.ratings import OWN
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.task import Step
from tot_gui.thoughts.template import prompt_inputs
from tot_gui.thoughts.text import in_words
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import tip

if TYPE_CHECKING:
    from tot_gui.files.options.sheets import Cells
    from tot_gui.session.score_grid import Entry


class Session(SessionWriter):
    """Thoughts are named by id, label or text."""

    @classmethod
    def create(cls, log: Log, problem: Problem) -> Self:
        return cls.from_snapshot(log, make_first_snapshot(problem))

    @classmethod
    def from_snapshot(cls, log: Log, snapshot: Snapshot) -> Self:
        """Store a finished snapshot, such as an import or a fork, as a new session."""
        snapshot = assessed(snapshot)
        return cls(log, dataclasses.replace(snapshot, id=log.create(snapshot)))

    @classmethod
    def open(cls, log: Log, session_id: int) -> Self:
        snapshot = assessed(log.load(session_id))
        if is_assessable(snapshot):
            log.correct_summary(snapshot)
        return cls(log, snapshot)

    def step(self, control: Control | None = None) -> bool:
        """Take one step, and say whether there was one to take."""
        return self.carry_out("step", engine.next_plan, control)

    def run(
        self,
        control: Control | None = None,
        steps: int | None = None,
        after_step: Callable[[Snapshot], None] | None = None,
    ) -> None:
        """Step to the end or a breakpoint, or at most `steps` times."""

        def must_wait() -> bool:
            if after_step:
                after_step(self.record)
            return self.record.hit is not None

        engine.step_through(partial(self._commit_step, "step", control), steps, must_wait)

    def carry_out(
        self, kind: str, planner: Callable[[Draft], Plan | None], control: Control | None = None
    ) -> bool:
        """The plan is made on the head, and again if another writer moves that meanwhile."""
        return engine.take_step(partial(self._commit_step, kind, control), planner)

    def expand(self, name: str, control: Control | None = None) -> None:
        """Expand one thought out of turn, or sample more children if it has some."""

        def plan(draft: Draft) -> Plan:
            thought = draft.find(name)
            if thought.final:
                raise InputError("This thought is complete: there is nothing below it to expand.")
            if not draft.is_live(thought):
                raise InputError("This thought is out of the search.", "Revive it first.")
            return engine.plan_to_expand(draft, thought)

        self.carry_out("expand", plan, control)

    def score(self, names: Sequence[str], control: Control | None = None) -> None:
        """Ask for the thoughts' scores, in place of any that they have."""

        def change(draft: Draft, step: Step) -> str:
            thoughts = self._find_all(names)
            if not all(each.parents for each in thoughts):
                raise InputError("The problem itself has no score.")
            scoring.score_afresh(draft, step, thoughts)
            pruning.decide(draft)
            engine.after_steering(draft)
            return f"Score {name_or_count(draft, thoughts)}"

        self.commit("score", change, control)

    def retry(self, ids: Container[str] | None = None, control: Control | None = None) -> None:
        """Repeat the failed calls of these thoughts, or of all that are in the search."""
        failed = [
            each
            for each in self.graph
            if each.fault and (self.graph.is_live(each) if ids is None else each.id in ids)
        ]
        if unscored := [each.id for each in failed if each.parents and not each.samples]:
            self.score(unscored, control)
        tried = set(unscored)
        for thought in failed:
            if thought.id not in tried and self.graph.is_live(thought := self.graph[thought.id]):
                # A failed merge marks all its parents, and is asked again once.
                moves = engine.plan_to_expand(self.graph, thought).moves
                tried.update(parent.id for move in moves for parent in move.parents)
                self.expand(thought.id, control)

    def backtrack(self, name: str | None = None, why: str = "") -> Thought:
        """Give up on a thought, by default the tip of the best path, and return it."""
        with self.at_head():
            thought = self.graph.find(name) if name else tip(self.graph)
            self.apply("backtrack", lambda draft, _: backtracking.backtrack(draft, USER, thought))
            if why:
                self.explain_dead_end(thought.id, why)
        return thought

    def prune(self, names: Sequence[str]) -> None:
        self._apply_to_each("prune", names, operations.prune)

    def revive(self, names: Sequence[str]) -> None:
        self._apply_to_each("revive", names, operations.revive)

    def spare(self, name: str) -> None:
        """Keep a thought whatever the rules say, as when a breakpoint holds its cut back."""
        self._apply_to_each("revive", [name], lambda d, _, each: operations.spare(d, each), "Keep")

    def choose(self, name: str | None) -> None:
        """Name the winner, or with None leave it to the scores again."""
        with self.at_head() as snapshot:
            if name and snapshot.has_broken_off:
                raise InputError(
                    "Its program never ended this search, so it has no winner.",
                    "Fork it to choose one.",
                )
            if name:
                self._apply_to_each("choose", [name], operations.choose)
            else:
                self.apply("choose", _leave_to_scores)

    def add(self, parent: str, typed: Sequence[Thought]) -> list[Thought]:
        with self.at_head():
            thought = self.graph.find(parent)
            group = engine.strategy_of(self.graph).group_below(thought)
            return self.add_result(Move((thought,), len(typed), group=group), typed)

    def add_result(self, move: Move, typed: Sequence[Thought]) -> list[Thought]:
        """Add what the user typed in place of a model's result, and return the new thoughts."""
        kind = "add" if move.operation == "generate" else move.operation
        added: list[Thought] = []

        def change(draft: Draft, step: Step) -> str:
            now = replace(move, parents=tuple(draft.find(each.id) for each in move.parents))
            added[:] = operations.add(draft, USER, now, typed, _adopter(step))
            return f"Add {name_or_count(draft, added)}"

        self.apply(kind, change)
        return [self.graph[each.id] for each in added]

    def operate(
        self, names: Sequence[str], order: Order, control: Control | None = None
    ) -> list[Thought]:
        """Merge, distill, refine or split thoughts, and return the new ones."""
        known = 0

        def change(draft: Draft, step: Step) -> str:
            nonlocal known
            known, parents = len(draft), self._find_all(names)
            step.control.report(Progress("Working", expanding=tuple(t.id for t in parents[:1])))
            return graph_operations.operate(draft, engine.task_of(draft), step, parents, order)

        self.commit(order.operation, change, control)
        return list(self.graph.thoughts[known:])

    def edit(self, name: str, typed: Thought) -> None:
        """Give a thought the text, the scores and the user's reasons of `typed`."""
        with self.at_head():
            self.edit_all([(self.graph.find(name), typed)])

    def edit_all(self, edits: Sequence[tuple[Thought, Thought]]) -> None:
        """A form's edits as one event: each thought as the form showed it, and as typed."""

        def change(draft: Draft, step: Step) -> str:
            for seen, typed in edits:
                now = draft.find(seen.id)
                operations.update(draft, USER, now, merge_form(now, seen, typed), _adopter(step))
            return f"Edit {name_or_count(draft, [draft[seen.id] for seen, _ in edits])}"

        self.apply("edit", change)

    def enter(self, entries: Sequence["Entry"], rater: str = OWN) -> None:
        """Take what was typed or pasted into the score grid, as one event."""
        from tot_gui.session import score_grid  # the readers of tables are slow to import

        def change(draft: Draft, step: Step) -> str:
            renamed = score_grid.enter(draft, entries, rater, _adopter(step))
            self._check_criteria(draft.settings)
            if draft.settings is not self.graph.settings:
                scoring.mark_stale(draft, self.record.history, step.load, renamed)
            return score_grid.describe_entries(draft, entries, len(draft) > len(self.graph))

        self.apply("edit" if any(each.row for each in entries) else "weights", change)

    def add_ratings(self, ratings: Mapping[str, "Cells"]) -> None:
        from tot_gui.session import score_grid

        def change(draft: Draft, _: Step) -> str:
            score_grid.take_sheets(draft, ratings)
            return f"Add the scores of {in_words([*ratings], 2)}"

        self.apply("edit", change)

    def configure(
        self,
        settings: Settings,
        inputs: Mapping[str, Input] | None = None,
        renamed_criteria: Mapping[str, str] | None = None,
    ) -> None:
        """Change any settings. Weights, threshold and keep decide the cuts again, with no call."""
        if (
            task_for(settings).with_model
            and settings.proposer.provider
            and not settings.is_simulated
        ):
            self._hand_over(settings)
            return
        inputs = inputs or {}
        digests = {name: each.digest for name, each in inputs.items()}
        before = self.graph.settings
        self._check_criteria(settings)
        settings = replace(validated(settings, before), inputs=settings.inputs | digests)

        def change(draft: Draft, step: Step) -> str:
            operations.rename_criteria(draft, renamed_criteria or {})
            # Only what the user changed, as another writer may have changed the rest.
            reweighing.configure(draft, merge_settings(draft.settings, before, settings))
            scoring.mark_stale(draft, self.record.history, step.load, renamed_criteria or {})
            return reweighing.describe_change(before, settings)

        kind = "weights" if reweighing.changes_cuts(before, settings) else "settings"
        self.apply(kind, change, inputs.values())

    def set_weights(self, weights: Mapping[str, float]) -> None:
        with self.at_head():
            settings = self.graph.settings
            self.configure(settings.changed(rubric=settings.rubric.with_weights(weights)))

    def explain_dead_end(self, name: str, why: str) -> None:
        self.catch_up()
        reasons = self.record.annotations.dead_end_reasons
        self.annotate(dead_end_reasons=_set_text(reasons, self.graph.find(name).id, why))

    def note(self, name: str, text: str) -> None:
        self.catch_up()
        self.annotate(
            notes=_set_text(self.record.annotations.notes, self.graph.find(name).id, text)
        )

    def apply(self, kind: str, change: engine.Change, inputs: Iterable[Input] = ()) -> None:
        """The strategy follows the user's change within the same event."""

        def follow(draft: Draft, step: Step) -> str:
            summary = change(draft, step)
            engine.after_steering(draft)
            return summary

        super().apply(kind, follow, inputs)

    def commit(self, kind: str, change: engine.Change, control: Control | None = None) -> None:
        """Whatever a strategy, a task or a model cuts, the user's choice stands."""

        def keep_choice(draft: Draft, step: Step) -> str:
            stands = draft.cursor.choice and draft.is_live(draft[draft.cursor.choice])
            summary = change(draft, step)
            if stands:
                operations.restore_choice(draft)
            return summary

        super().commit(kind, keep_choice, control)

    def _apply_to_each(
        self,
        kind: str,
        names: Sequence[str],
        operation: Callable[[Draft, Author, Thought], None],
        verb: str = "",
    ) -> None:
        def change(draft: Draft, _: Step) -> str:
            thoughts = self._find_all(names)
            for thought in thoughts:
                operation(draft, USER, draft[thought.id])
            return f"{verb or kind.capitalize()} {name_or_count(draft, thoughts)}"

        self.apply(kind, change)

    def _commit_step(self, kind: str, control: Control | None, change: engine.Change) -> None:
        hit = None

        def change_and_check(draft: Draft, step: Step) -> str:
            nonlocal hit
            summary = change(draft, step)
            hit = breakpoints.check_step(draft, self.record.annotations)
            return summary

        try:
            self.commit(kind, change_and_check, control)
        except StoppedError as stop:
            self.annotate(paused=stop.message)
            raise
        if hit:
            self.annotate(paused=f"At a breakpoint. {hit.sentence}", hit=hit)

    def _check_criteria(self, settings: Settings) -> None:
        dropped = [n for n in self.graph.settings.rubric.names if n not in settings.rubric.names]
        if dropped and self.record.live_program:
            raise InputError(
                f"The program scores by the name “{dropped[0]}”, so that must stay while it runs.",
                "To leave it out, set its weight to 0.",
            )

    def _hand_over(self, settings: Settings) -> None:
        """Typed options become an open problem, with room for the model to work them out."""
        prompts = with_defaults(stored_prompts(settings, self.record.inputs.__getitem__))
        settings = settings.changed(
            task=task_for(settings).with_model, depth=max(settings.depth, 2), winner_rule="leaf"
        )
        self.configure(settings, prompt_inputs(prompts))

    def _find_all(self, names: Sequence[str]) -> list[Thought]:
        return [self.graph.find(name) for name in names]


def _leave_to_scores(draft: Draft, _: Step) -> str:
    operations.choose(draft, USER, None)
    return "Let the scores pick the winner"


def _adopter(step: Step) -> operations.Adopt:
    return partial(engine.task_of(step.graph).adopt, step)


def _set_text(texts: Mapping[str, str], key: str, text: str) -> dict[str, str]:
    """Blank text removes the entry."""
    return {name: value for name, value in {**texts, key: text.strip()}.items() if value}
