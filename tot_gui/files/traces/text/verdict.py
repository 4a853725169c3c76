"""Which thought of a text tree wins: the one that it names, checked against its scores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tot_gui.errors import InputError
from tot_gui.files.traces.entries import Fields
from tot_gui.files.traces.field_map import Choices
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.questions import NO_SCORE, Question
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.text.labels import Claim
from tot_gui.files.traces.text.names import Names, Statement
from tot_gui.files.traces.winners import BY_SCORE
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.rules import find_protected
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import format_score, shorten
from tot_gui.thoughts.thought import Thought

NOBODY = "(none)"  # in place of a winner

_MOST_ANSWERS = 6
_SAYS_LOWER = re.compile(r"\b(?:low|small)(?:er|est)(?: \w+)? (?:is|are|=) (?:better|best)", re.I)


def check_direction(thoughts: Sequence[Fields], remarks: Sequence[str]) -> Iterator[Question]:
    """Higher is better, unless the page says otherwise or cuts its highest scores for no reason."""
    kept: dict[str, list[float]] = defaultdict(list)  # by parent, and so is `cut`
    cut: dict[str, list[float]] = defaultdict(list)
    out: set[str] = set()
    for each in thoughts:
        is_muted = not out.isdisjoint(each["parents"])
        if is_muted or each["state"]:
            out.add(each["id"])
        is_explained = is_muted or each["state"] == "dead_end" or each["remark"]
        if each["score"] is not None and not is_explained:
            (cut if each["state"] else kept)[each["parents"][0]].append(each["score"])
    pairs = [(cut[parent], kept[parent]) for parent in cut.keys() & kept.keys()]
    cuts_highest = sum((min(c) > max(k)) - (max(c) < min(k)) for c, k in pairs) > 0
    is_said = any(map(_SAYS_LOWER.search, remarks))
    if len({score for scores in kept.values() for score in scores}) > 1 and (
        is_said or cuts_highest
    ):
        why = "It says that lower is better." if is_said else "It cuts its highest scores."
        ways = {"Lower is better": True, "Higher is better": False}
        answers = {title: Choices(lower_is_better=way) for title, way in ways.items()}
        yield Question(f"{why} Which way do its scores run?", answers | NO_SCORE)


def build(document: Fields, source: Source, winner: str | None, at: float = 0) -> Snapshot:
    """With just this winner. If the scores give it too, it is left to them, and so may change."""
    ways = [("any", None), ("leaf", winner)] if winner else []
    for rule, named in (("leaf", None), *ways, ("answer", winner)):
        fields = document | {"winner_rule": rule, "winner": named}
        record = record_of(fields, source, can_go_on=True, at=at)
        if (record.winner and record.winner.id) == winner:
            break
    return record


def settle(
    document: Fields,
    source: Source,
    claims: Mapping[str, Claim],
    statements: Sequence[Statement],
    names: Names,
) -> tuple[Snapshot, Question | None]:
    by_score = record_of(document, source, can_go_on=True)
    graph, told = by_score.graph, source.choices.fields.get("winner")
    if told is None:
        winner, question = _find_winner(graph, claims, statements, names, document["assumptions"])
    elif told in (BY_SCORE, NOBODY, ""):
        winner, question = graph.best(_find_finalists(graph)) if told == BY_SCORE else None, None
    elif named := told if told in graph else names.find(Statement(told, True)):
        winner, question = graph[named], None
    else:
        raise InputError(f"No single thought is named “{shorten(told, 40)}”.")
    if winner and winner is by_score.winner:
        return by_score, None
    return build(document, source, winner.id if winner else None), question


def _find_finalists(graph: ThoughtGraph) -> list[Thought]:
    """The live thoughts that have the last score on their way down. What follows is detail."""
    scored = [each for each in graph if each.parents and graph.score(each) is not None]
    above = find_protected(graph, (parent for each in scored for parent in each.parents))
    return [each for each in scored if each.id not in above and graph.is_live(each)]


def _find_winner(
    graph: ThoughtGraph,
    claims: Mapping[str, Claim],
    statements: Sequence[Statement],
    names: Names,
    told: list[str],
) -> tuple[Thought | None, Question | None]:
    finalists = _find_finalists(graph)
    stated = {each: names.find(each) for each in statements}
    claims = {**claims, **{id_: Claim.WINNER for id_ in stated.values() if id_}}
    plainest = max(claims.values(), default=Claim.NONE)
    marked = [id_ for id_, claim in claims.items() if claim == plainest]
    on_the_way = find_protected(graph, (each for id_ in marked for each in graph[id_].parents))
    named = [graph[id_] for id_ in marked if id_ not in on_the_way]
    if not any(graph.score(each) is not None for each in graph):
        if len(named) == 1 and plainest > Claim.STAR and not named[0].dismissed:
            return named[0], None
        told += ["It marks no single thought as the winner."] * bool(named)
        return None, None

    if not (named or stated) and len(graph) == 1 + max(each.level for each in graph):
        told.append("It is one line of steps with no rivals, so nothing wins.")
        return None, None

    best = graph.best(finalists)
    if missing := [each for each in stated if each.is_plain and not any(stated.values())]:
        said = shorten(missing[0].what, 60)
        text = f"It names “{said}” as the winner, and no single thought has that name."
        return None, _ask(graph, text, [*named, *filter(None, [best])])
    if len(named) == 1 and named[0].dismissed:
        text = f"“{shorten(named[0].text, 40)}” is marked both as the winner and as cut."
        return None, _ask(graph, text, [*filter(None, [best])])
    if named:
        below = {each.id for each in (*named, *graph.descendants(*named))}
        finalists = [each for each in finalists if each.id in below]
        if len(named) == 1 and len(finalists) < 2:
            return next(iter(finalists), named[0]), None
        if len(named) > 1 and (plainest == Claim.WINNER or best not in finalists):
            text = f"It marks {len(named):,} thoughts as winners."
            return None, _ask(graph, text, [*named[:_MOST_ANSWERS], *filter(None, [best])])
    best = graph.best(finalists)
    tied = [each for each in finalists if best and graph.merit(each) == graph.merit(best)]
    if len(favoured := [each for each in tied if each.id in claims] or tied) > 1:
        text = f"{len(favoured):,} thoughts share the best score."
        return None, _ask(graph, text, favoured[:_MOST_ANSWERS])
    return next(iter(favoured), None), None


def _ask(graph: ThoughtGraph, text: str, candidates: Sequence[Thought]) -> Question:
    def describe(thought: Thought) -> str:
        score = format_score(graph.score(thought))
        return f"{graph.label(thought)} · {shorten(thought.text, 50)} · {score}"

    answers = {describe(x): Choices({"winner": x.id}) for x in candidates if not x.dismissed}
    return Question(f"{text} Which wins?", answers | {"No winner": Choices({"winner": NOBODY})})
