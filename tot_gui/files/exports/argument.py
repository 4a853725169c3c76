"""The opening of a brief: the decision and the case for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tot_gui.files.exports.markup import BRIEF, MOST_NAMED, end_sentence, flatten, name_some
from tot_gui.registry import task_for
from tot_gui.results import answer_in_a_line, name_in_full, robustness_for
from tot_gui.search.caveats import gap_remark, note_depth
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.losers import why_lost
from tot_gui.thoughts.ratings import find_range, format_span, list_ratings
from tot_gui.thoughts.robustness import Robustness
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import format_apart, format_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import title_of
from tot_gui.thoughts.winner import is_finalist, may_win
from tot_gui.thoughts.wording import reasons_of

_CLOSE = 0.5  # of the best chance; an option with as much is in a close call
_LONGEST_ANSWER = 400
_LONGEST_REASON = 600


@dataclass(frozen=True)
class Verdict:
    label: str  # such as "Decision"
    answer: str
    route: str = ""  # what the answer is a part of, where its name does not say
    tone: Literal["good", "warning", "dim_text"] = "dim_text"  # a colour of the palette


@dataclass(frozen=True)
class Case:
    """The facts that the parts of a brief share."""

    record: Snapshot

    @cached_property
    def graph(self) -> ThoughtGraph:
        """In it, a recorded outcome has fixed the choice."""
        return self.record.start_draft().finish()

    @property
    def winner(self) -> Thought | None:
        return self.record.winner

    @cached_property
    def path(self) -> list[Thought]:
        return self.graph.path(self.winner)[1:] if self.winner else []

    @cached_property
    def rivals(self) -> list[Thought]:
        """The scored ones, best first."""
        graph, winner = self.graph, self.winner
        if winner is None:
            return []
        able = (t for t in graph if may_win(graph, t) or is_finalist(graph, t, winner))
        scored = (t for t in able if t.id != winner.id and graph.score(t) is not None)
        return sorted(scored, key=graph.rank)

    @cached_property
    def robustness(self) -> Robustness | None:
        found = robustness_for(self.graph) if self.winner else None
        return found if found and len(found.first) > 1 else None

    @property
    def chances(self) -> dict[str, float]:
        return self.robustness.first if self.robustness else {}

    @property
    def is_chosen(self) -> bool:
        """By the user, whatever the scores."""
        return self.winner is not None and self.graph.cursor.choice == self.winner.id

    @cached_property
    def close_rivals(self) -> list[Thought]:
        """Those that the scores cannot tell from the winner, the likeliest first."""
        graph, winner = self.graph, self.winner
        if not (winner and task_for(graph.settings).is_decision) or winner.verified:
            return []
        if (found := self.robustness) is None:
            tied = [each for each in self.rivals if graph.merit(each) == graph.merit(winner)]
            return [] if self.is_against_scores else tied
        if not found.too_close or (self.is_chosen and self.is_outweighed):
            return []
        others = {each: share for each, share in found.first.items() if each != winner.id}
        least = min(_CLOSE * max(found.first.values()), max(others.values()))
        return [graph[each] for each, share in others.items() if share >= least]

    @property
    def is_outweighed(self) -> bool:
        """Whether the winner was chosen over one that is clearly likelier."""
        own = self.chances.get(self.winner.id, 0) if self.winner else 0
        is_likely = self.chances and own >= _CLOSE * max(self.chances.values())
        is_firm = self.robustness is None or not self.robustness.too_close
        return self.is_against_scores and (is_firm or not is_likely)

    @property
    def is_decided(self) -> bool:
        is_over = self.record.status == "finished"
        return self.is_chosen or bool(self.winner and is_over and not self.close_rivals)

    @property
    def is_against_scores(self) -> bool:
        graph, winner = self.graph, self.winner
        if not (winner and self.rivals and graph.cursor.chosen == winner.id) or winner.verified:
            return False
        return graph.merit(self.rivals[0]) > graph.merit(winner)

    def name(self, thought: Thought) -> str:
        return flatten(name_in_full(self.graph, thought), BRIEF) or "(blank)"

    def quote(self, thought: Thought) -> str:
        return f"“{self.name(thought)}”"

    def introduce(self, thought: Thought) -> str:
        """With its option, unless its name has that or the winner shares it."""
        option, task = self.graph.path(thought)[1], task_for(self.graph.settings)
        is_clear = task.nests_answers or not task.is_decision or option in (thought, *self.path)
        return self.quote(thought) + f" (part of {self.quote(option)})" * (not is_clear)

    def refer(self, thought: Thought, pronoun: str = "it") -> str:
        """What has been decided on needs no naming again."""
        return pronoun if self.is_decided and thought == self.winner else self.quote(thought)

    def format_rating(self, thought: Thought, criterion: str) -> str:
        """One rater's range as it was given, and a team's mean with few decimals."""
        score, scale = thought.criteria[criterion], self.graph.settings.rubric.scale
        if len(list_ratings(thought, criterion)) > 1:
            return format_score(round(score, 1) if scale.high - scale.low > 3 else score)
        return format_span(find_range(thought, criterion) or (score, score))


def reach_verdict(case: Case) -> Verdict:
    record, graph, winner = case.record, case.graph, case.winner
    task = task_for(graph.settings)
    noun = "decision" if task.is_decision else "answer"
    if winner is None:
        is_over = record.status == "finished" or record.has_broken_off
        return Verdict(f"No {noun}{'' if is_over else ' yet'}", "Nothing has won")
    above = " › ".join(flatten(title_of(graph, each), 80) for each in case.path[:-1][-MOST_NAMED:])
    answer = flatten(answer_in_a_line(record), _LONGEST_ANSWER) or "(blank)"
    route = f"Part of: {above}" if above and task.is_decision and not task.nests_answers else ""
    if above and task.nests_answers and len(winner.parents) == 1:
        answer = f"{above} › {flatten(title_of(graph, winner), _LONGEST_ANSWER)}"
    close = [f"“{answer}”", *map(case.quote, case.close_rivals)]
    if not case.is_chosen and record.status != "finished":
        lead = f"{name_some(close)} are close" if case.close_rivals else f"“{answer}” is ahead"
        return Verdict(f"No {noun} yet", f"{lead} so far", "" if case.close_rivals else route)
    if not case.is_decided:
        return Verdict("Too close to call", name_some(close, "or"), tone="warning")
    if record.diagnosis and record.diagnosis.kind not in ("solved", "undetermined"):
        return Verdict(f"Wrong {noun}", answer, route, "warning")
    label = noun.capitalize() + ", against the scores" * case.is_outweighed
    return Verdict(label, answer, route, "good")


def list_reasons(case: Case) -> list[str]:
    """Paragraphs."""
    if (winner := case.winner) is None:
        return []
    return [
        " ".join(filter(None, [*_argue(case, winner), gap_remark(case.graph, winner)])),
        " ".join(_quote_reasons(case, winner)),
        " ".join(_explain_better_scores(case, winner)),
        winner.gloss if winner.gloss != title_of(case.graph, winner) else "",
    ]


def list_better_scores(case: Case) -> list[Thought]:
    """A reader who sees one in the table will ask why it lost. Best first."""
    graph, winner = case.graph, case.winner
    if winner is None or graph.score(winner) is None:
        return []
    told = {each.id for each in case.path}
    if case.is_against_scores:  # the choice is the reason why its rivals lost
        told |= {each.id for each in case.rivals}
        told |= {each.id for each in graph.path(case.rivals[0])}
    better = (t for t in graph if t.id not in told and graph.merit(t) > graph.merit(winner))
    return sorted(better, key=graph.rank)


def _argue(case: Case, winner: Thought) -> Iterator[str]:
    graph, score = case.graph, case.graph.score(winner)
    subject = case.refer(winner, "It")
    if case.record.status != "finished":
        yield "The search is not finished."
    yield _describe_choice(case, winner)
    if winner.verified:
        yield "A checker verified it."
    if score is not None and not case.rivals:
        yield f"{subject} scores {format_score(score)}, and no other candidate was left."
    elif score is not None:
        rival = case.rivals[0]
        own, theirs = format_apart(score, graph.score(rival))
        lower = ", where lower is better" * graph.settings.rubric.scale.lower_is_better
        if own == theirs:
            yield f"{subject} ties with {case.introduce(rival)}, at {own}."
        else:
            yield f"{subject} scores {own}, against {theirs} for {case.introduce(rival)}{lower}."
        yield _compare(case, winner, rival)
        yield _name_outsider(case, rival)
    yield note_depth(graph, winner)


def _describe_choice(case: Case, winner: Thought) -> str:
    cursor = case.graph.cursor
    if case.is_against_scores and cursor.chosen_by_outcome:
        return "It was the choice when its outcome was recorded, but the scores now favour another."
    if case.is_chosen and case.close_rivals:
        return "The scores are close, and the author chose it."
    if not case.is_against_scores:
        return ""
    who = "The author" if case.is_chosen else "The search"
    return f"{who} chose {case.refer(winner)}, although the scores favour another."


def _list_leads(case: Case, one: Thought, other: Thought) -> list[str]:
    """The criteria in which one is ahead, those that moved the total most first."""
    rubric = case.graph.settings.rubric
    gains = {
        name: share * rubric.scale.merit(one.criteria[name] - other.criteria[name])
        for name, share in rubric.shares.items()
        if all(name in each.criteria and each.overall is None for each in (one, other))
    }
    return sorted((name for name in gains if gains[name] > 0), key=lambda name: -gains[name])


def _compare(case: Case, winner: Thought, rival: Thought) -> str:
    """The table has the figures."""
    leads = {"better": _list_leads(case, winner, rival), "worse": _list_leads(case, rival, winner)}
    said = [f"{word} on {name_some(names)}" for word, names in leads.items() if names]
    return f"It is {', but '.join(said)}." if said else ""


def _name_outsider(case: Case, rival: Thought) -> str:
    """Where the runner-up is only another form of the same option."""
    graph, option = case.graph, case.path[0]
    if len(case.path) < 2 or not task_for(graph.settings).is_decision:
        return ""
    family = {option.id, *(each.id for each in graph.descendants(option))}
    other = next((each for each in case.rivals if each.id not in family), None)
    if other is None or rival.id not in family:
        return ""
    score = format_score(graph.score(other))
    return f"The best other option is {case.introduce(other)}, at {score}."


def _quote_reasons(case: Case, winner: Thought) -> Iterator[str]:
    """The user's note on the winner, and what was said for it where it leads most."""
    if note := case.record.annotations.notes.get(winner.id):
        yield end_sentence(f"The author notes: {flatten(note, _LONGEST_REASON)}")
    reasons = reasons_of(winner)
    leads = _list_leads(case, winner, case.rivals[0]) if case.rivals else []
    for name in [each for each in ("overall", *leads) if reasons.get(each)][:2]:
        about = "Overall" if name == "overall" else f"On {flatten(name, BRIEF)}"
        yield end_sentence(f"{about}: {flatten(reasons[name], _LONGEST_REASON // 2)}")


def _explain_better_scores(case: Case, winner: Thought) -> Iterator[str]:
    better = list_better_scores(case)
    for each in better[:MOST_NAMED]:
        score = format_apart(case.graph.score(each), case.graph.score(winner))[0]
        yield f"{case.quote(each)} has a better score, {score}, but {why_lost(case.record, each)}."
    if len(better) > MOST_NAMED:
        yield f"{len(better) - MOST_NAMED:,} more with a better score lost too."
