"""The plan: the brief in Markdown, and an appendix with the search behind it."""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from tot_gui.files.exports.brief import Section, build_brief
from tot_gui.files.exports.comparison import Comparison
from tot_gui.files.exports.firmness import list_weak_criteria
from tot_gui.files.exports.markup import BRIEF, WHOLE, listed, paragraphs, plain, sentence, table
from tot_gui.files.exports.phrases import (
    capped,
    criteria_of,
    omitted,
    provenance,
    simulation,
    thought_line,
    winning_page,
)
from tot_gui.results import name_in_full
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import format_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.wording import reasons_of


def plan_report(record: Snapshot, image: str = "") -> str:
    """`image` is the name of the tree's picture, beside the report."""
    brief = build_brief(record)
    return paragraphs(
        f"# Plan: {plain(brief.title)}",
        plain(brief.byline),
        brief.problem and f"**Problem:** {plain(record.problem)}",
        simulation(record),
        f"## {brief.verdict.label}",
        f"**{plain(brief.verdict.answer)}**",
        plain(brief.verdict.route),
        *_write_sections(brief.opening),
        *_write_table(brief.comparison),
        *_write_sections(brief.closing),
        brief.assumptions,
        *_write_appendix(record, image),
        provenance(record),
    )


def _write_sections(sections: Iterable[Section]) -> Iterator[str]:
    for section in sections:
        yield f"## {section.title}"
        yield from map(plain, section.paragraphs)


def _write_table(comparison: Comparison) -> list[str]:
    criteria = (f"{plain(name)} ({weight})" for name, weight in comparison.weights)
    heading = ["Option", *criteria, "Total", *[comparison.fate_heading] * comparison.has_fates]
    rows = []
    for row in comparison.rows:
        name = f"**{plain(row.name)}**" if row.standing == "ahead" else plain(row.name)
        fate = [plain(row.fate)] * comparison.has_fates
        rows.append(["↳ " * row.indent + name, *map(str, row.cells), row.total, *fate])
    return ["## Options", table(heading, rows), plain(comparison.note)] if rows else []


def _write_appendix(record: Snapshot, image: str) -> Iterator[str]:
    graph, winner = record.graph, record.winner
    path = graph.path(winner)[1:] if winner else []
    pruned = [thought for thought in graph if thought.dismissed]
    cuts = listed(_why_pruned(record, each) for each in capped(pruned))
    parts = {
        "Reasons for the scores": listed(_reasons(graph, path)),
        "Path": "\n".join(f"{n}. {_step(record, each)}" for n, each in enumerate(path, 1)),
        "Pruned": paragraphs(cuts, omitted(pruned)).strip(),
        "Rules": _rules(graph),
        "Notes": listed(_notes(record, path)),
        "Tree": image and f"![The tree of thoughts]({quote(image)})",
        "The winner in full": winning_page(record),
    }
    if any(parts.values()):
        yield "## Appendix"
    yield from (f"### {title}\n\n{text}" for title, text in parts.items() if text)


def _reasons(graph: ThoughtGraph, path: Sequence[Thought]) -> Iterator[str]:
    """All of the user's own, and the scorer's for the winner."""
    explained = [each for each in graph if each.user_rationale or (path and each is path[-1])]
    for thought in capped(explained):
        scores = {**thought.criteria, "overall": graph.score(thought)}
        is_winner = path and thought is path[-1]
        given = reasons_of(thought) if is_winner else thought.user_rationale or {}
        lines = [f"**{graph.label(thought)}** {plain(name_in_full(graph, thought), BRIEF)}"]
        for about, why in given.items():
            score = f" {format_score(scores[about])}" if about in scores else ""
            is_own = about in (thought.user_rationale or {})
            who = "" if is_own or not graph.settings.proposer.title else " (the scorer's words)"
            lines.append(f"    - {plain(about)}{score}{who}: {sentence(why)}")
        if given:
            yield "\n".join(lines)


def _step(record: Snapshot, thought: Thought) -> str:
    line, criteria = thought_line(record.graph, thought, WHOLE), criteria_of(record.graph, thought)
    note = record.annotations.notes.get(thought.id)
    details = (criteria, plain(thought.gloss), note and f"Note: {plain(note)}")
    return line + "".join(f"\n    - {detail}" for detail in details if detail)


def _why_pruned(record: Snapshot, thought: Thought) -> str:
    graph = record.graph
    line = thought_line(graph, thought)
    if thought.dead_end and (why := record.annotations.dead_end_reasons.get(thought.id)):
        return f"{line}: {plain(why)}"
    if len(graph.settings.rubric.criteria) < 2:  # the score says it all
        return line
    if weak := criteria_of(graph, thought, list_weak_criteria(graph, thought)):
        return f"{line}: weak on {weak}"
    criteria = criteria_of(graph, thought)
    return f"{line}: {criteria}" if criteria else line


def _rules(graph: ThoughtGraph) -> str:
    settings = graph.settings
    rules = [
        "veto at " + " with ".join(f"{plain(n)} ≤ {limit:g}" for n, limit in veto.at_most.items())
        for veto in settings.rubric.vetoes
    ]
    if settings.threshold is not None:
        rules.append(f"threshold {settings.threshold:g}")
    if settings.has_keep:
        rules.append(f"keep {settings.keep_text}")
    if settings.keep_half:
        rules.append("at most half of a level")
    return listed(rules)


def _notes(record: Snapshot, path: Sequence[Thought]) -> Iterator[str]:
    """Those off the path, where people write why they rejected something."""
    graph, shown = record.graph, {thought.id for thought in path}
    for thought_id, note in record.annotations.notes.items():
        if thought_id in graph and thought_id not in shown:
            thought = graph[thought_id]
            about = thought_line(graph, thought) if thought.parents else "The problem"
            yield f"{about}: {plain(note)}"
