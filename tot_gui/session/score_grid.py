"""What typing into the score grid does to a graph, and what a colleague's sheet does."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.options.blank_sheet import name_options
from tot_gui.files.options.cells import parse_span, parse_weight, split_remark
from tot_gui.files.options.headings import read_heading
from tot_gui.files.options.raters import SEPARATOR, add_rating, make_path_key
from tot_gui.files.options.sheets import Cells
from tot_gui.registry import task_for
from tot_gui.search import engine, operations, reweighing
from tot_gui.search.authors import USER
from tot_gui.search.operations import Adopt
from tot_gui.search.strategies import name_or_count
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move
from tot_gui.thoughts.ratings import OWN, find_middle, follow_parent, rate
from tot_gui.thoughts.rubric import Criterion, Rubric, Veto
from tot_gui.thoughts.text import shorten, storable
from tot_gui.thoughts.thought import Thought

HEADINGS = ""  # as an entry's row
NAME, OVERALL = 0, -1  # as its column. The criteria count from 1


class Entry(NamedTuple):
    row: str  # a thought's id, which is new for a row that was blank
    column: int
    text: str
    parent: str = ""  # of a new thought


def list_weights(rubric: Rubric) -> dict[str, float]:
    """Fractions stay as typed, so that 30% is 30% before the others are there."""
    is_typed = all(each.weight < 1 for each in rubric.criteria)
    return {each.name: each.weight for each in rubric.criteria} if is_typed else rubric.shares


def enter(
    draft: Draft, entries: Sequence[Entry], rater: str = OWN, adopt: Adopt | None = None
) -> dict[str, str]:
    """Returns the new names of the criteria that were renamed."""
    renamed: dict[str, str] = {}
    for row, own in groupby(entries, lambda each: each.row):
        if row == HEADINGS:
            for each in own:
                renamed |= _enter_heading(draft, each.column - 1, storable(each.text.strip()))
        else:
            _enter_row(draft, list(own), rater, adopt)
    return renamed


def describe_entries(graph: ThoughtGraph, entries: Sequence[Entry], is_added: bool) -> str:
    """For the timeline."""
    rows = {each.row for each in entries if each.row in graph}
    if not rows:
        return "Change criteria"
    return f"{'Add' if is_added else 'Edit'} {name_or_count(graph, [graph[each] for each in rows])}"


def take_sheets(draft: Draft, ratings: Mapping[str, Cells]) -> None:
    """Each rater's scores take the place of any that they gave before."""
    options, rubric = name_options(draft), draft.settings.rubric
    for rater, cells in ratings.items():
        for thought in draft.thoughts[1:]:
            if rater in (thought.ratings or ()):
                _store(draft, rate(thought, rater, dict.fromkeys(rubric.names)))
        for name, thought in options.items():
            rated = Thought(name)
            for criterion in rubric.names:
                if cell := cells.get((name, criterion)):
                    try:
                        rated = _type_score(rated, rubric, criterion, OWN, cell.text)
                    except InputError as error:
                        where = f"The scores of {rater}, line {cell.line}, {criterion}"
                        raise InputError(f"{where}: {error.message}", error.hint) from error
            _store_with_followers(draft, add_rating(draft[thought.id], rater, rated))


def _enter_heading(draft: Draft, at: int, text: str) -> dict[str, str]:
    """Such as “price”, “price 30%”, or only “30%”. Blank removes the criterion."""
    rubric, task = draft.settings.rubric, task_for(draft.settings)
    criteria = list(rubric.criteria)
    old = criteria[at] if at < len(criteria) else None
    name, weight = _read_heading(text, old.name if old else f"Criterion {at + 1}")
    if (old.name if old else "") != name and task.can_generate and not task.is_open_ended:
        raise InputError("These criteria come from the scorer, so only their weights can change.")
    if weight is not None and "%" in text:
        criteria = [*rubric.with_weights(list_weights(rubric)).criteria]
    usual = sum(each.weight for each in criteria) / len(criteria) if criteria else 1.0
    new = criteria[at] if old else Criterion(name, usual)
    if old and old.name != name and not any(old.name in each.criteria for each in draft):
        new = replace(new, description="")  # it is another criterion, and not another name
    new = replace(new, name=name, weight=new.weight if weight is None else weight)
    criteria[at : at + 1] = [new] if name else []
    renamed = {old.name: name} if old and name and old.name != name else {}
    vetoes = (Veto({renamed.get(n, n): x for n, x in v.at_most.items()}) for v in rubric.vetoes)
    kept = tuple(each for each in vetoes if each.at_most.keys() <= {c.name for c in criteria})
    settings = draft.settings.changed(rubric=Rubric(tuple(criteria), kept, rubric.scale))
    operations.rename_criteria(draft, renamed)
    reweighing.configure(draft, settings)
    return renamed


def _read_heading(text: str, unnamed: str) -> tuple[str, float | None]:
    heading = read_heading(text)
    if heading.better == "lower":
        raise InputError(
            "A better score must mean better on every criterion.",
            f"Type “{shorten(heading.name, 30)}” alone, and score the least as the best.",
        )
    if (alone := read_heading(f"? {text}")).name == "?" and alone.weight:
        return unnamed, parse_weight(alone.weight)
    return heading.name, parse_weight(heading.weight) if heading.weight else None


def _enter_row(draft: Draft, entries: Sequence[Entry], rater: str, adopt: Adopt | None) -> None:
    texts = {each.column: each.text.strip() for each in entries}
    first, name = entries[0], texts.pop(NAME, None)
    if first.row not in draft:
        if not (name or any(texts.values())):
            return
        if first.parent not in draft:
            raise InputError("That thought is no longer in the session.")
        _add(draft, first.row, draft[first.parent], name or "", adopt)
        texts = {column: text for column, text in texts.items() if text}
    elif name is not None and name != draft[first.row].text:
        operations.update(draft, USER, draft[first.row], {"text": name}, adopt)
    thought = draft[first.row]
    for column, text in texts.items():
        if column > len(draft.settings.rubric.criteria) and text:
            _enter_heading(draft, column - 1, f"Criterion {column}")
        rubric = draft.settings.rubric
        if column <= len(rubric.criteria):
            about = None if column == OVERALL else rubric.names[column - 1]
            try:
                thought = _type_score(thought, rubric, about, rater, text)
            except InputError as error:
                where = f"{shorten(thought.text, 30)}, {shorten(about or 'score', 30)}"
                raise InputError(f"{where}: {error.message}", error.hint) from error
    _store_with_followers(draft, thought)


def _add(draft: Draft, new_id: str, parent: Thought, name: str, adopt: Adopt | None) -> None:
    """“Birch > Yearly” goes below Birch. A sub-option starts with its parent's scores."""
    thought = Thought(name or f"Option {len(draft)}", new_id)
    if task_for(draft.settings).nests_answers:
        above, _, own = thought.text.replace(" > ", SEPARATOR).rpartition(SEPARATOR)
        known = {make_path_key(n): t for n, t in name_options(draft).items()} if above else {}
        if found := known.get(make_path_key(above)):
            parent, thought = found, replace(thought, text=own.strip())
        thought = replace(follow_parent(thought, parent), overall=parent.overall)
    group = engine.strategy_of(draft).group_below(parent)
    operations.add(draft, USER, Move((parent,), 1, group=group), [thought], adopt)


def _type_score(
    thought: Thought, rubric: Rubric, criterion: str | None, rater: str, text: str
) -> Thought:
    """With no criterion, the overall score. In “7 (needs a permit)”, the remark is the reason."""
    figure, reason = split_remark(text)
    span = parse_span(figure, rubric.scale)
    if reason:
        reasons = {**(thought.user_rationale or {}), criterion or "overall": storable(reason)}
        thought = replace(thought, user_rationale=reasons)
    if criterion is None:
        return replace(thought, overall=span and find_middle(span))
    return rate(thought, rater, {criterion: span})


def _store_with_followers(draft: Draft, thought: Thought) -> None:
    waiting = [thought]
    while waiting:
        before = draft[(after := waiting.pop()).id]
        if _store(draft, after) and task_for(draft.settings).nests_answers:
            waiting += (follow_parent(each, before, after) for each in draft.own_children(before))


def _store(draft: Draft, thought: Thought) -> bool:
    """Says whether its scores or reasons were new."""
    names, stored = ("criteria", "ratings", "overall", "user_rationale"), draft[thought.id]
    fields = {name: getattr(thought, name) for name in names}
    if is_new := replace(stored, **fields) != stored:
        operations.update(draft, USER, stored, fields)
    return is_new
