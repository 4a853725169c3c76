"""What to know beside a winner: a tie, a missing score, or a choice that scores do not back."""

from msgspec.structs import replace

from tot_gui.results import name_in_full
from tot_gui.search.reweighing import leave_to_scores
from tot_gui.search.strategies import name_of
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.rules import is_complete
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import in_words, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import title_of
from tot_gui.thoughts.winner import answer_of, find_leader, is_finalist, may_win

# Past this, rivals are searched for gaps only when the winner has one: it runs on every change.
_MANY = 5000


def caveats(graph: ThoughtGraph, winner: Thought | None) -> str:
    """For the winner's line."""
    if winner is None:
        return ""
    remarks = compare_with_choice(graph), _note_tie(graph, winner), note_depth(graph, winner)
    return " ".join(filter(None, [*remarks, gap_remark(graph, winner)]))


def compare_with_choice(graph: ThoughtGraph) -> str:
    """Says what the scores favour, if that is not what the user chose."""
    choice = graph.cursor.choice
    if choice is None or not graph.is_live(graph[choice]):
        return ""
    leader = find_leader(leave_to_scores(graph))
    if leader is None or leader.id == choice:
        return ""
    chosen, ahead = name_of(graph, graph[choice]), name_of(graph, leader)
    return f"You chose {chosen}; with these weights {ahead} leads."


def note_depth(graph: ThoughtGraph, winner: Thought) -> str:
    settings = graph.settings
    if not settings.complete_at or winner.verified or is_complete(settings, winner.level):
        return ""
    return f"It is unfinished, at level {winner.level} of {settings.complete_at}."


def qualify_outcome(snapshot: Snapshot) -> str:
    """Names what the outcome is about, if the user has since gone on to another winner."""
    subject = snapshot.outcome_subject
    if subject is None or subject == snapshot.winner or not (subject.parents or snapshot.winner):
        return ""
    if not subject.parents:
        return "That was recorded before this winner."
    return f"That was the outcome of {name_of(snapshot.graph, subject)}, which no longer wins."


def _note_tie(graph: ThoughtGraph, winner: Thought) -> str:
    if graph.cursor.chosen == winner.id or len(graph) > _MANY:
        return ""
    merit, answer = graph.merit(winner), answer_of(winner)
    tied = [
        f"“{shorten(title_of(graph, each), 36)}”"
        for each in (graph if winner.criteria and not winner.verified else ())
        if graph.merit(each) == merit and may_win(graph, each) and answer_of(each) != answer
    ]
    return f"It ties with {in_words(tied, 2)}." if tied else ""


def gap_remark(graph: ThoughtGraph, winner: Thought | None) -> str:
    """Empty unless the winner lacks a score, or a rival lacks one that could make it win."""
    rubric = graph.settings.rubric
    if winner is None or winner.verified or not winner.criteria or graph.score(winner) is None:
        return ""
    lacking = _missing(rubric, winner)
    said = f"It has no score for {in_words(lacking)}" if lacking else ""
    if graph.cursor.chosen == winner.id:  # the scores did not decide
        return said and f"{said}."
    if not lacking and len(graph) > _MANY:
        return ""
    worst = _filled(rubric, winner, best=False)
    if lacking and rubric.veto_against(worst):
        return f"{said}, and a poor one would veto it."
    rivals = [each for each in graph if each is not winner and is_finalist(graph, each, winner)]
    hopes = {each.id: _merit(rubric, _filled(rubric, each, best=True)) for each in rivals}
    rival = max(rivals, key=lambda each: hopes[each.id], default=None)
    if rival is None or hopes[rival.id] <= _merit(rubric, worst):
        return said and f"{said}, but no score there would put another ahead."
    name = f"“{shorten(name_in_full(graph, rival), 70)}”"
    if lacking:
        return f"{said}, and that could change the result: {name} might be ahead."
    if theirs := _missing(rubric, rival):
        return f"{name} has no score for {in_words(theirs)}, and could win with a good one."
    return ""


def _missing(rubric: Rubric, thought: Thought) -> list[str]:
    if thought.overall is not None:
        return []
    return [
        each.name for each in rubric.criteria if each.weight and each.name not in thought.criteria
    ]


def _filled(rubric: Rubric, thought: Thought, *, best: bool) -> Thought:
    scale = rubric.scale
    score = scale.high if best != scale.lower_is_better else scale.low
    return replace(
        thought, criteria=thought.criteria | dict.fromkeys(_missing(rubric, thought), score)
    )


def _merit(rubric: Rubric, thought: Thought) -> float:
    return rubric.scale.merit(rubric.score(thought) or 0)
