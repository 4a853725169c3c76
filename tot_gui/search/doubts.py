"""What there is to say of a decision's doubt and dissent, for the window and the reports."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tot_gui.results import name_in_full, robustness_for
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.ratings import (
    OWN,
    find_middle,
    find_range,
    format_span,
    list_ratings,
    name_rater,
)
from tot_gui.thoughts.robustness import (
    DRAWS,
    LEAST_DOUBT,
    LEAST_FACTOR,
    MOST_FACTOR,
    Robustness,
    list_finalists,
)
from tot_gui.thoughts.text import in_words, shorten
from tot_gui.thoughts.thought import Span, Thought

ASSUMPTIONS = (
    f"The chances come from {DRAWS:,} draws. In each, every weight is multiplied by "
    f"{LEAST_FACTOR} to {MOST_FACTOR}. Every score is anywhere in its range, or between its lowest "
    f"and highest rater, and may be off by at least {LEAST_DOUBT:.0%} of the scale. Each varies by "
    "itself, and a blank is left out."
)


class Disagreement(NamedTuple):
    thought: Thought
    criterion: str
    lowest: tuple[str, Span]  # a rater, and what they gave
    highest: tuple[str, Span]

    @property
    def gap(self) -> float:
        return find_middle(self.highest[1]) - find_middle(self.lowest[1])


def format_chance(share: float) -> str:
    """Draws show neither certainty nor impossibility."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"


def describe_firmness(graph: ThoughtGraph, found: Robustness) -> str:
    if len(found.first) == 1:
        return ""
    leader, chance = _name(graph, graph[found.leader]), format_chance(found.first[found.leader])
    said = f"{leader} comes first in {chance} of draws"
    if not found.too_close:
        return f"{said}."
    rival, share = next(each for each in found.first.items() if each[0] != found.leader)
    return f"Too close to call: {said}, and {_name(graph, graph[rival])} in {format_chance(share)}."


def describe_worth_finding(graph: ThoughtGraph, found: Robustness) -> str:
    if found.worth_finding is None:
        return ""
    thought, criterion = graph[found.worth_finding[0]], found.worth_finding[1]
    span = find_range(thought, criterion)
    now = f", now {format_span(span)}" if span else ""
    return f"Most worth finding out: {shorten(criterion, 40)} for {_name(graph, thought)}{now}."


def list_raters(graph: ThoughtGraph) -> list[str]:
    """In the order in which they came, after the user. Empty if only the user has scored."""
    others = dict.fromkeys(rater for each in graph for rater in each.ratings or () if rater != OWN)
    names = graph.settings.rubric.names
    has_own = others and any(OWN in list_ratings(t, name) for t in graph for name in names)
    return [*[OWN] * bool(has_own), *others]


def list_disagreements(graph: ThoughtGraph) -> list[Disagreement]:
    """The widest first. A sub-option does not repeat its parent's."""
    shares, found = graph.settings.rubric.shares, []
    for thought in (each for each in graph if each.ratings and each.parents):
        for name in shares:
            given = list_ratings(thought, name)
            if len(given) > 1 and given != list_ratings(graph[thought.parents[0]], name):
                ordered = sorted(given.items(), key=lambda each: find_middle(each[1]))
                found.append(Disagreement(thought, name, ordered[0], ordered[-1]))
    return sorted((e for e in found if e.gap), key=lambda e: (-e.gap, -shares[e.criterion]))


def describe_disagreements(graph: ThoughtGraph, most: int = 2) -> str:
    parts = []
    for thought, criterion, lowest, highest in list_disagreements(graph)[:most]:
        given = ", ".join(f"{name_rater(r)}: {format_span(span)}" for r, span in (lowest, highest))
        parts.append(f"{shorten(criterion, 40)} for {_name(graph, thought)} ({given})")
    return f"The raters differ most on {' and on '.join(parts)}." if parts else ""


def find_favourites(graph: ThoughtGraph) -> dict[str, list[Thought]]:
    """Who wins for each rater alone: several, in a tie. The team's scores fill their blanks."""
    rubric, finalists = graph.settings.rubric, list_finalists(graph)
    given = [{name: list_ratings(each, name) for name in rubric.names} for each in finalists]
    favourites = {}
    for rater in list_raters(graph) if finalists else ():
        merits = []
        for thought, ratings in zip(finalists, given, strict=True):
            own = {
                name: find_middle(each[rater]) for name, each in ratings.items() if rater in each
            }
            merits.append(graph.merit(replace(thought, criteria=thought.criteria | own)))
        best = max(merits)
        favourites[rater] = [t for t, merit in zip(finalists, merits, strict=True) if merit == best]
    return favourites


def describe_favourites(graph: ThoughtGraph) -> str:
    camps: dict[str, list[str]] = {}
    for rater, thoughts in find_favourites(graph).items():
        camps.setdefault(_name_all(graph, thoughts), []).append(name_rater(rater))
    if sum(map(len, camps.values())) < 2:
        return ""
    if len(camps) == 1:
        return f"Each rater alone would pick {next(iter(camps))}."
    picks = (f"{in_words(raters)} would pick {name}" for name, raters in camps.items())
    return f"Alone, {'; '.join(picks)}."


def list_doubts(graph: ThoughtGraph) -> list[str]:
    """All of the sentences that apply."""
    if (found := robustness_for(graph)) is None:
        return []
    chances = describe_firmness(graph, found), describe_worth_finding(graph, found)
    return [*filter(None, [*chances, describe_disagreements(graph), describe_favourites(graph)])]


def _name(graph: ThoughtGraph, thought: Thought) -> str:
    return shorten(name_in_full(graph, thought), 70)


def _name_all(graph: ThoughtGraph, thoughts: Sequence[Thought]) -> str:
    more = f" or {len(thoughts) - 2:,} more" * (len(thoughts) > 2)
    return " or ".join(_name(graph, each) for each in thoughts[:2]) + more
