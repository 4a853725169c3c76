"""The journal entry's phrases in Markdown, some of which the plan shares."""

from collections.abc import Iterable, Iterator, Sequence

from tot_gui.files.exports.markup import BRIEF, fenced, plain, sentence
from tot_gui.results import answer_in_a_line
from tot_gui.search.caveats import qualify_outcome
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.languages import language_of
from tot_gui.thoughts.rubric import Rubric
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import format_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import is_a_page, title_of
from tot_gui.thoughts.winner import may_win
from tot_gui.thoughts.wording import cut_caption, describe_choice, reasons_of, usage_facts

MOST_LISTED = 40
OUTCOMES = {"worked": "Worked.", "partly": "Partly worked.", "failed": "Did not work."}
SIMULATED = "a stand-in took the place of a model."


def preamble(snapshot: Snapshot) -> list[str]:
    return [problem(snapshot), provenance(snapshot), simulation(snapshot), scoring(snapshot.graph)]


def problem(snapshot: Snapshot) -> str:
    return f"**Problem:** {plain(snapshot.problem)}" if snapshot.problem != snapshot.title else ""


def provenance(snapshot: Snapshot) -> str:
    model = plain(snapshot.graph.settings.proposer.title)
    facts = [f"Session {snapshot.id}", snapshot.status_in_full, model]
    return " · ".join(filter(None, [*facts, *usage_facts(snapshot.usage)]))


def simulation(snapshot: Snapshot) -> str:
    is_simulated = snapshot.graph.settings.is_simulated
    return f"**Simulated:** {SIMULATED}" if is_simulated else ""


def scoring(graph: ThoughtGraph) -> str:
    rubric, scale = graph.settings.rubric, graph.settings.rubric.scale
    weights = (f"{plain(name)} {percent}%" for name, percent in percentages(rubric).items())
    best = scale.low if scale.lower_is_better else scale.high
    said = f"Scores run from {scale.low:g} to {scale.high:g}, and {best:g} is best."
    return f"{said} Weights: {', '.join(weights)}." if rubric.criteria else said


def percentages(rubric: Rubric) -> dict[str, int]:
    """Whole numbers that add up to 100: the largest remainders are rounded up."""
    exact = {name: round(100 * share, 9) for name, share in rubric.shares.items()}
    whole = {name: int(percent) for name, percent in exact.items()}
    for name in sorted(exact, key=lambda name: whole[name] - exact[name])[
        : 100 - sum(whole.values())
    ]:
        whole[name] += 1
    return whole


def outcome(snapshot: Snapshot) -> str:
    notes = snapshot.annotations
    parts = (
        OUTCOMES.get(notes.outcome),
        plain(notes.outcome_note),
        plain(qualify_outcome(snapshot)),
    )
    return " ".join(filter(None, parts))


def decision(snapshot: Snapshot) -> str:
    if snapshot.winner is None:
        return "None: no thought has won."
    answer = plain(answer_in_a_line(snapshot)) or "(blank)"
    score = _score(snapshot.graph, snapshot.winner)
    so_far = "" if snapshot.status == "finished" else ", ahead so far in an unfinished search"
    return f"**{answer}** ({snapshot.graph.label(snapshot.winner)}, {score}){so_far}"


def rationale(snapshot: Snapshot) -> Iterator[str]:
    graph, winner = snapshot.graph, snapshot.winner
    if winner is None:
        return
    if winner.verified:
        yield "A checker verified it."
    if how := describe_choice(graph, winner):
        yield f"It was {how}."
    if criteria := criteria_of(graph, winner):
        yield f"It scores {criteria}."
    if rival := graph.best(each for each in graph if each is not winner and may_win(graph, each)):
        yield f"The runner-up is {thought_line(graph, rival)}."
    elif not winner.verified:
        yield "No other candidate was left."
    for name, why in reasons_of(winner).items():
        yield sentence(why if name == "overall" else f"On {name}: {why}")


def diagnosis(snapshot: Snapshot) -> str:
    found = snapshot.diagnosis
    return f"**Diagnosis:** {plain(found.in_full)}" if found else ""


def _score(graph: ThoughtGraph, thought: Thought) -> str:
    score = graph.score(thought)
    return "unscored" if score is None else f"score {format_score(score)}"


def thought_line(graph: ThoughtGraph, thought: Thought, length: int = BRIEF) -> str:
    facts = [_score(graph, thought), plain(cut_caption(graph, thought), BRIEF)]
    is_titled = is_a_page(thought) and (length == BRIEF or language_of(thought))
    text = plain(title_of(graph, thought) if is_titled else thought.text, length)
    return f"**{graph.label(thought)}** {text} ({', '.join(filter(None, facts))})"


def winning_page(snapshot: Snapshot) -> str:
    """The text of a winner that the decision names only by its title."""
    return fenced(snapshot.winner.text) if snapshot.winner and is_a_page(snapshot.winner) else ""


def criteria_of(graph: ThoughtGraph, thought: Thought, names: Iterable[str] | None = None) -> str:
    return ", ".join(
        f"{plain(name)} {format_score(thought.criteria[name])}"
        for name in (graph.settings.rubric.names if names is None else names)
        if name in thought.criteria
    )


def capped(thoughts: Sequence[Thought]) -> Sequence[Thought]:
    return thoughts[:MOST_LISTED]


def omitted(thoughts: Sequence[Thought]) -> str:
    more = len(thoughts) - MOST_LISTED
    return f"And {more:,} more." if more > 0 else ""
