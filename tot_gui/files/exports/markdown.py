"""The two reports for people: an entry for the journal, and the plan."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from urllib.parse import quote

from tot_gui.files.text_tree import printable, text_tree
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.record import SessionRecord
from tot_gui.thoughts.text import counted, format_score, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import may_win
from tot_gui.thoughts.wording import cut_caption, usage_facts

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_MOST_LISTED = 40
_BRIEF, _WHOLE = 160, 4000
_LARGEST_TREE = 120  # thoughts; a longer tree would bury the entry
_WEAK = 0.6  # a score in this lowest share of its scale is a risk
_OUTCOMES = {"worked": "Worked.", "partly": "Partly worked.", "failed": "Did not work."}
_LATER = "_Not recorded yet._"


def plain(text: str, length: int = _WHOLE) -> str:
    """One line that Markdown shows as it is."""
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(shorten(text, length))))


def journal_entry(record: SessionRecord) -> str:
    graph, notes = record.graph, record.annotations
    started = datetime.fromtimestamp(record.history[1].at)
    outcome = f"{_OUTCOMES.get(notes.outcome, '')} {plain(notes.outcome_note)}".strip()
    reflections = (f"{plain(asked)} {plain(said)}" for asked, said in notes.reflections.items())
    return _paragraphs(
        f"## {started:%Y-%m-%d} {plain(record.title)}",
        *_preamble(record),
        "**Options considered:**",
        _listed([_line(graph, each) for each in _capped(graph.children(graph.root))]) or "None.",
        _omitted(graph.children(graph.root)),
        f"**Paths explored:** {_paths(graph)}",
        _fenced(text_tree(graph)) if 1 < len(graph) <= _LARGEST_TREE else "",
        f"**Depth:** {max(thought.level for thought in graph)}",
        f"**Decision:** {_decision(record)}",
        f"**Rationale:** {' '.join(_rationale(record)) or 'None yet.'}",
        _diagnosis(record),
        f"**Outcome:** {outcome or _LATER}",
        f"**Lesson:** {plain(notes.lesson) or _LATER}",
        _listed(reflections),
    )


def plan_report(record: SessionRecord, image: str = "") -> str:
    """`image` is the name of the tree's picture, beside the report."""
    graph, winner = record.graph, record.winner
    path = graph.path(winner)[1:] if winner else []
    pruned = [thought for thought in graph if thought.dismissed]
    return _paragraphs(
        f"# Plan: {plain(record.title)}",
        *_preamble(record),
        "## Winner",
        _decision(record),
        " ".join(_rationale(record)),
        _diagnosis(record),
        "## Path" if path else "",
        "\n".join(f"{n}. {_step(record, each)}" for n, each in enumerate(path, 1)),
        "## Pruned",
        _listed(_why_pruned(record, each) for each in _capped(pruned)) or "Nothing was pruned.",
        _omitted(pruned),
        "## Remaining risks" if path else "",
        (_listed(_risks(record, path)) or "The scores show none.") if path else "",
        "## Tree" if image else "",
        f"![The tree of thoughts]({quote(image)})" if image else "",
    )


def _preamble(record: SessionRecord) -> list[str]:
    settings = record.graph.settings
    facts = [f"Session {record.id}", record.status, plain(settings.proposer.title)]
    weights = (f"{plain(name)} {share:.0%}" for name, share in settings.rubric.shares.items())
    scale = settings.rubric.scale
    best = scale.low if scale.lower_is_better else scale.high
    scoring = f"Scores run from {scale.low:g} to {scale.high:g}, and {best:g} is best."
    return [
        f"**Problem:** {plain(record.problem)}" if record.problem != record.title else "",
        " · ".join(filter(None, [*facts, *usage_facts(record.usage)])),
        "**Simulated:** a stand-in took the place of a model." if settings.is_simulated else "",
        f"{scoring} Weights: {', '.join(weights)}." if settings.rubric.criteria else scoring,
    ]


def _paths(graph: ThoughtGraph) -> str:
    ends = sum(bool(each.parents) and not graph.has_children(each) for each in graph)
    pruned = sum(graph.state(each) == "pruned" for each in graph)
    dead_ends = counted(sum(each.dead_end for each in graph), "dead end")
    return (
        f"{ends:,}, through {counted(len(graph) - 1, 'thought')} ({pruned:,} pruned, {dead_ends})"
    )


def _decision(record: SessionRecord) -> str:
    if record.winner is None:
        return "None: no thought has won."
    answer = plain(record.answer or "") or "(blank)"
    score = _score(record.graph, record.winner)
    so_far = "" if record.status == "finished" else ", ahead so far in an unfinished search"
    return f"**{answer}** ({record.graph.label(record.winner)}, {score}){so_far}"


def _rationale(record: SessionRecord) -> Iterator[str]:
    graph, winner = record.graph, record.winner
    if winner is None:
        return
    if winner.verified:
        yield "A checker verified it."
    if graph.cursor.chosen == winner.id:
        yield f"It was chosen by {'hand' if graph.cursor.chosen_by_user else 'the search'}."
    if criteria := _criteria(graph, winner):
        yield f"It scores {criteria}."
    if rival := graph.best(each for each in graph if each is not winner and may_win(graph, each)):
        yield f"The runner-up is {_line(graph, rival)}."
    elif not winner.verified:
        yield "No other candidate was left."
    for name, why in (winner.rationale or {}).items():
        yield _sentence(why if name == "overall" else f"On {name}: {why}")


def _sentence(text: str) -> str:
    return plain(text).rstrip(".") + "."


def _diagnosis(record: SessionRecord) -> str:
    found = record.diagnosis
    return f"**Diagnosis:** {plain(f'{found.sentence} {found.remedy}')}" if found else ""


def _score(graph: ThoughtGraph, thought: Thought) -> str:
    score = graph.score(thought)
    return "unscored" if score is None else f"score {format_score(score)}"


def _line(graph: ThoughtGraph, thought: Thought, length: int = _BRIEF) -> str:
    facts = [_score(graph, thought), plain(cut_caption(graph, thought), _BRIEF)]
    return (
        f"**{graph.label(thought)}** {plain(thought.text, length)} "
        f"({', '.join(filter(None, facts))})"
    )


def _step(record: SessionRecord, thought: Thought) -> str:
    line, criteria = _line(record.graph, thought, _WHOLE), _criteria(record.graph, thought)
    note = record.annotations.notes.get(thought.id)
    details = (criteria, plain(thought.gloss), note and f"Note: {plain(note)}")
    return line + "".join(f"\n    - {detail}" for detail in details if detail)


def _criteria(graph: ThoughtGraph, thought: Thought, names: Iterable[str] | None = None) -> str:
    return ", ".join(
        f"{plain(name)} {format_score(thought.criteria[name])}"
        for name in (graph.settings.rubric.names if names is None else names)
        if name in thought.criteria
    )


def _weak_criteria(graph: ThoughtGraph, thought: Thought) -> list[str]:
    """Worst first."""
    rubric = graph.settings.rubric
    fractions = {
        name: rubric.scale.fraction(thought.criteria[name])
        for name in rubric.names
        if name in thought.criteria
    }
    return sorted(
        (name for name in fractions if fractions[name] < _WEAK), key=fractions.__getitem__
    )


def _why_pruned(record: SessionRecord, thought: Thought) -> str:
    graph = record.graph
    line = _line(graph, thought)
    if thought.dead_end and (why := record.annotations.dead_end_reasons.get(thought.id)):
        return f"{line}: {plain(why)}"
    if weak := _criteria(graph, thought, _weak_criteria(graph, thought)):
        return f"{line}: weak on {weak}"
    criteria = _criteria(graph, thought)
    return f"{line}: {criteria}" if criteria else line


def _risks(record: SessionRecord, path: Sequence[Thought]) -> Iterator[str]:
    graph = record.graph
    for thought in path[-_MOST_LISTED:]:
        label, reasons = f"**{graph.label(thought)}**", thought.rationale or {}
        if weak := _weak_criteria(graph, thought):
            why = "".join(f" {_sentence(reasons[name])}" for name in weak if reasons.get(name))
            yield f"{label} is weak on {_criteria(graph, thought, weak)}.{why}"
        if graph.score(thought) is None and not path[-1].verified:
            yield f"{label} has no score."
        if thought.stale:
            yield f"{label} was made before a thought above it was edited."
        if thought.fallback:
            yield f"{label} was taken only because every call failed."
    if record.status != "finished":
        yield "The search is not finished."


def _capped(thoughts: Sequence[Thought]) -> Sequence[Thought]:
    return thoughts[:_MOST_LISTED]


def _omitted(thoughts: Sequence[Thought]) -> str:
    more = len(thoughts) - _MOST_LISTED
    return f"And {more:,} more." if more > 0 else ""


def _listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"
