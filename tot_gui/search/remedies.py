"""What would have saved a right answer. Each remedy is one that a replay has borne out.

One search says nothing of what a change does to other problems, so each is offered as a trial.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.search.replay import Replay, Replayed, is_steered, racing
from tot_gui.search.reweighing import leave_to_scores
from tot_gui.search.strategies import name_of
from tot_gui.thoughts import rules
from tot_gui.thoughts.columns import Columns
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.limits import MAX_THRESHOLD
from tot_gui.thoughts.recut import recut
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.task import Judge
from tot_gui.thoughts.text import format_apart, format_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import find_leader, may_win, winner
from tot_gui.thoughts.wording import cut_caption

_SHARE_STEP = 5  # percent
_ONLY_A_TRIAL = "Only a trial can tell if that solves more."


@dataclass(frozen=True)
class _Change:
    words: tuple[str, ...]
    settings: Settings
    replay: Replay


def for_cut(graph: ThoughtGraph, judge: Judge, lost: Thought) -> str:
    if lost.dead_end:
        return "It was given up as a dead end."
    score = format_score(graph.score(lost))
    match lost.cut:
        case "user":
            return "It was pruned by hand."
        case "tie":
            cause = "It tied at the cut-off and lost on list order."
        case "beam" if graph.score(lost) is not None:
            cause = f"It was outscored, with {score}."
        case "threshold" if graph.score(lost) is not None:
            cause = f"It missed the threshold, with {score}."
        case "veto":
            cause = f"No weight can save it from the {cut_caption(graph, lost)}."
        case "not_picked" | "beam":
            cause = "It was not picked."
        case "invalid" if lost.remark:
            return f"It was ruled out ({lost.remark})."
        case _:
            return f"It was cut as “{cut_caption(graph, lost)}”."
    try:
        return f"{cause} {_Rescue(graph, judge, lost).advice()}".strip()
    except InputError:  # too deep to replay
        return cause


def for_last_pick(graph: ThoughtGraph, judge: Judge, right: Thought, won: Thought | None) -> str:
    if right.failed:
        return "It is marked as failed, so it could not win."
    if won and graph.cursor.chosen == won.id:
        by_score = find_leader(leave_to_scores(graph))
        if by_score and judge.is_right(by_score):
            return f"Picking by score would have saved it. {_ONLY_A_TRIAL}"
        return "The winner was chosen, and picking by score would not have saved it."
    if won is None or not may_win(graph, right):
        if graph.is_expanded(right):
            return "The search went on past it, and no right answer that followed could win."
        return "It has no score." if graph.score(right) is None else "It is no final answer."
    if won.verified and not right.verified:
        return "The winner is marked as verified, which beats any score."
    ours, theirs = format_apart(graph.score(right), graph.score(won))
    scores = f"It scored {ours}, against {theirs}."
    if ours == theirs:
        scores = "They have the same score, and the tie went the wrong way."
    return f"{scores} {_reweighed(graph, judge, right, won)}".strip()


def for_missing(graph: ThoughtGraph, last: Thought) -> str:
    if last.fault:
        return "A call failed there. Trying it again might save it."
    if graph.is_expanded(last):
        return "More samples there might find it."
    if last.level >= graph.settings.depth:
        return f"It needs a depth of at least {last.level + 1}."
    return "Going on from there might find it."


def _reweighed(graph: ThoughtGraph, judge: Judge, right: Thought, won: Thought) -> str:
    rubric = graph.settings.rubric
    merit, shared = rubric.scale.merit, right.criteria.keys() & won.criteria.keys()
    if right.overall is not None or won.overall is not None or not shared or graph.is_large:
        return ""
    names = [name for name in rubric.names if name in shared]
    leads = [name for name in names if merit(right.criteria[name]) > merit(won.criteria[name])]
    if not leads:
        return "It leads on no criterion."
    shares, replay = rubric.shares, Replay.of(graph)
    trials = [(name, each) for name in leads for each in range(_SHARE_STEP, 101, _SHARE_STEP)]
    for name, percent in sorted(trials, key=lambda trial: trial[1] / 100 - shares[trial[0]]):
        if percent / 100 <= shares[name]:
            continue
        settings = graph.settings.changed(rubric=rubric.with_share(name, percent / 100))
        cuts = graph.columns.cut  # a model's picks owe nothing to the weights
        if settings.select == "score":
            if (after := replay.under(settings)).unexplored.any():
                continue
            cuts = after.columns.cut
        leader = winner(recut(graph, settings, cuts))
        if leader and judge.is_right(leader):
            change = f"{percent}% of the weight on {name} instead of {shares[name]:.0%}"
            return f"{_in_a_replay(graph)}, {change} makes it win. {_ONLY_A_TRIAL}"
    return f"A replay does not show it winning with more weight on {' or '.join(leads)}."


def _in_a_replay(graph: ThoughtGraph) -> str:
    return "In a replay with your edits" if is_steered(graph) else "In a replay"


class _Rescue:
    """Looks for the least change of settings under which a cut thought surely survives."""

    def __init__(self, graph: ThoughtGraph, judge: Judge, lost: Thought) -> None:
        self._graph, self._judge, self._lost = graph, judge, lost
        self._row = graph.position(lost.id)
        self._replay = Replay.of(graph)

    def advice(self) -> str:
        start = self._without_its_cause()
        if start is None:
            return ""
        found = [each for each in self._changes(start) if each.words and self._saves(each)][:1]
        ties = _Change(("keep ties",), start.settings.changed(keep_ties=True), self._replay)
        if self._lost.cut == "tie" and not start.settings.keep_ties and self._saves(ties):
            found.append(ties)
        if not found:
            return "A replay shows no setting that is sure to save it."
        ways = ", or ".join(", and ".join(each.words) for each in found)
        ways += "," if "," in ways else ""
        outcomes = {self._outcome(each) for each in found}
        outcome = outcomes.pop() if len(outcomes) == 1 else "gets it past this cut."
        return f"{_in_a_replay(self._graph)}, {ways} {outcome} {_ONLY_A_TRIAL}"

    def _without_its_cause(self) -> _Change | None:
        """None when no rule of ours could have made the cut."""
        lost, settings, contest = self._lost, self._graph.settings, self._replay.contest
        rubric, score, words = settings.rubric, self._graph.score(lost), []
        if contest.slots[self._row] == rules.NO_GROUP or (lost.cut == "not_picked" and lost.group):
            return None
        if lost.cut == "not_picked" or settings.select == "model":
            words.append("selecting by score")
        if rubric.veto_against(lost):
            others = tuple(veto for veto in rubric.vetoes if not veto.applies_to(lost.criteria))
            settings = settings.changed(rubric=replace(rubric, vetoes=others))
            words.append("lifting the veto")
        before, merit = settings.threshold, rubric.scale.merit
        if score is not None and before is not None and merit(score) < merit(before):
            threshold = _just_passing(score, rubric.scale.lower_is_better)
            if abs(threshold) > MAX_THRESHOLD:
                return None
            settings = settings.changed(threshold=threshold)
            words.append(f"a threshold of {threshold:.12g} instead of {before:.12g}")
        return _Change(tuple(words), settings, self._replay)

    def _changes(self, start: _Change) -> Iterator[_Change]:
        """The simplest first."""
        yield start
        level, settings = self._lost.level, start.settings
        own = self._replay.contest.slots[self._row] > 0 and not self._replay.is_observed[self._row]
        after = self._replay.under(settings).columns
        needed, rivals = self._place(after, settings)
        had = self._kept(after, level)
        words = f"keep {needed} instead of {had}"
        if own:
            replay = self._replay.with_slots(after.group[self._row], needed)
            yield _Change((*start.words, f"{words} at this stage"), settings, replay)
            return
        half = ["allow more than half"] if settings.keep_half and 2 * needed > rivals + 1 else []
        if needed > had and not settings.first_keeps:
            yield _Change((*start.words, words, *half), settings.changed(keep=needed), self._replay)

        # A wider beam above would bring unknown rivals, so those levels stay as they were.
        as_it_was = self._replay.under(self._graph.settings).columns
        above = [self._kept(as_it_was, each, as_seen=True) for each in range(1, level)]
        after = self._replay.under(settings.changed(keep=[*above, None])).columns
        needed = max(self._place(after, settings)[0], had)
        deepest = max(level + 1, len(settings.first_keeps) + 1)
        below = [settings.keep_at(each) for each in range(level + 1, deepest + 1)]
        by_level = settings.changed(keep=[*above, needed, *below])
        words = f"keep {needed} at level {level} (by level, {by_level.keep_text})"
        yield _Change((*start.words, words), by_level, self._replay)

    def _place(self, after: Columns, settings: Settings) -> tuple[int, int]:
        """The slots that it needs, and how many compete for them."""
        rows = np.flatnonzero(racing(after) & (after.group == after.group[self._row]))
        merits, own = after.merits(settings.rubric, rows), self._graph.merit(self._lost)
        rivals = zip(*rules.rank_for_slot(merits, rows), strict=True)
        ours = rules.rank_for_slot(own, -1 if settings.keep_ties else self._row)
        return int(sum(each < ours for each in rivals)) + 1, int(np.isfinite(merits).sum())

    def _kept(self, after: Columns, level: int, as_seen: bool = False) -> int:
        """The most that a group of this level keeps."""
        settings = self._graph.settings
        keep = settings.keep_at(level) if self._replay.contest.slots[self._row] <= 0 else None
        is_scored = np.isfinite(after.merits(settings.rubric))
        is_kept = racing(after) & is_scored & (after.cut == 0) & (after.level == level)
        seen = int(np.bincount(after.group[is_kept]).max(initial=1))
        if as_seen:
            return min(seen, keep or seen)
        return seen if settings.keep_half else keep or seen

    def _saves(self, change: _Change) -> bool:
        after = change.replay.under(change.settings)
        return bool(after.columns.is_live[self._row]) and not self._has_unknown_rivals(
            change, after
        )

    def _has_unknown_rivals(self, change: _Change, after: Replayed) -> bool:
        settings, slots = change.settings, after.columns.slots[self._row]
        is_limited = slots > 0 or (
            slots == rules.SESSIONS_KEEP and (settings.has_keep or settings.keep_half)
        )
        return bool(
            is_limited and (after.unexplored & (after.columns.level < self._lost.level)).any()
        )

    def _outcome(self, change: _Change) -> str:
        after = change.replay.under(change.settings)
        view = recut(self._graph, change.settings, after.columns.cut)
        leader = winner(view)
        if after.unexplored.any() or leader is None or view.cursor.chosen:
            return "gets it past this cut."
        if self._judge.is_right(leader):
            return "makes the right answer win."
        if not may_win(view, view[self._lost.id]):
            return "gets it past this cut."
        return f"gets it past this cut, but {name_of(view, leader)} still wins."


def _just_passing(score: float, lower_is_better: bool) -> float:
    """A round threshold. Rounded away from the score, as a hair past it would cut again."""
    exact = Decimal(repr(score))
    last_place = Decimal(1).scaleb(-2 if 1 <= abs(score) < 1e6 else exact.adjusted() - 2)
    return float(exact.quantize(last_place, ROUND_CEILING if lower_is_better else ROUND_FLOOR))
