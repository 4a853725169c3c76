"""Makes a sketch into a session, with the scores, cuts and winner that it states."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tot_gui.errors import InputError
from tot_gui.files.traces import questions
from tot_gui.files.traces.entries import Fields
from tot_gui.files.traces.field_map import Choices, FieldMap
from tot_gui.files.traces.order import parents_first
from tot_gui.files.traces.questions import Question
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.text.labels import Claim, Label, Sure, add_to, read_node
from tot_gui.files.traces.text.names import Names, find_statement, read_tag
from tot_gui.files.traces.text.own_exports import is_own, read_own
from tot_gui.files.traces.text.sketch import Node, Sketch
from tot_gui.files.traces.text.verdict import build, check_direction, settle
from tot_gui.thoughts.names import child_label
from tot_gui.thoughts.numbers import find_decimal_mark, read_number
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import in_words, same_meaning_key, shorten, storable
from tot_gui.thoughts.thought import Thought

NUMBERS = "(numbers)"  # in place of a score's field: the labels' bare numbers are scores

_ROOT_WORD = re.compile(r"(?:root|problem|goal|question)(?: node| problem)? ?: *+(?=\S)", re.I)
_RATING = re.compile(r"([^:\n]{1,40}): *+\d[\d.,]*+ ?/ ?\d++")


def read_sketch(sketch: Sketch, source: Source) -> tuple[Snapshot, Question | None]:
    """While there is a question, nothing wins."""
    if is_own(sketch):
        document: Fields = read_own(sketch) | {"assumptions": sketch.assumptions}
        return build(document, source, document["winner"]), None
    if len(sketch.nodes) < 2:
        raise InputError("It has no thoughts.")
    root = sketch.join_tops(source.path.stem)
    nodes, told = _order_by_level(sketch.nodes), list(sketch.assumptions)
    choices = source.choices
    labels = {id_: read_node(node, Sure.PERHAPS) for id_, node in nodes.items()}
    least, doubts = _weigh_numbers(nodes, labels, choices, told)
    for id_, label in labels.items():
        if 0 < label.sure < least:
            labels[id_] = read_node(nodes[id_], least)
    names = Names(nodes, labels, has_ids=sketch.has_names)
    statements = [each for line in sketch.remarks if (each := find_statement(line))]
    ratings: dict[str, dict[str, str]] = defaultdict(dict)
    for id_ in list(_find_notes(nodes, labels)):
        node, label = nodes[id_], labels[id_]
        if (said := find_statement(node.label)) and names.find(said, besides=id_):
            statements.append(said)
        elif said and label.text:
            continue
        elif label.text:
            ratings[node.parents[0]][label.text] = label.score
        else:
            add_to(labels[node.parents[0]], label)
        del nodes[id_], labels[id_]
    if len(nodes) < 2:
        raise InputError("It has no thoughts.")
    labels[root] = Label(_read_problem(nodes[root].label))

    written = [each.score for each in labels.values() if each.score]
    written += (each for given in ratings.values() for each in given.values())
    mark = choices.decimal_mark or find_decimal_mark(written)
    doubts += _check_scores(labels, written, mark, choices)
    thoughts = list(_make_entries(nodes, labels, ratings, mark or "."))
    if criteria := [*dict.fromkeys(name for entry in thoughts for name in entry["criteria"])]:
        told.append(
            f"Taken as criteria, with equal weights and higher better: {in_words(criteria)}."
        )
    document = {"thoughts": thoughts, "scale": _find_scale(written, mark), "assumptions": told}
    claims = {id_: label.claim for id_, label in labels.items() if label.claim}
    if choices.lower_is_better is None:
        doubts += check_direction(thoughts, [labels[root].text, *sketch.remarks])
    if doubts:
        return build(document, source, None), doubts[0]
    return settle(document, source, claims, statements, Names(nodes, labels, sketch.has_names))


def _order_by_level(nodes: dict[str, Node]) -> dict[str, Node]:
    """So that the timeline shows a level a step."""
    try:
        ordered = parents_first([Thought("", id_, (*x.parents,)) for id_, x in nodes.items()])
    except InputError as error:
        raise InputError(f"It seems to be a process with a loop. {error.message}") from error
    levels: dict[str, int] = {}
    for stub in ordered:
        levels[stub.id] = 1 + max((levels[each] for each in stub.parents), default=0)
    return {id_: nodes[id_] for id_ in sorted(nodes, key=levels.__getitem__)}


def _weigh_numbers(
    nodes: dict[str, Node], labels: dict[str, Label], choices: Choices, told: list[str]
) -> tuple[Sure, list[Question]]:
    """How sure a number must be to count. One that no word calls a score needs other evidence."""
    if (said := choices.fields.get("score")) is not None:
        return Sure.PERHAPS if said else Sure.NEVER, []
    found = {id_: each for id_, each in labels.items() if each.score and nodes[id_].parents}
    amounts = {id_: x.amount for id_, each in found.items() if (x := read_number(each.score))}
    kinds = Counter(each.sure for each in found.values())
    is_counting = len(amounts) > 2 and sorted(amounts.values()) == [*range(1, len(amounts) + 1)]
    if kinds[Sure.NAMED] or (kinds[Sure.LIKELY] > 1 and not is_counting):
        return Sure.LIKELY, []
    if len(amounts) < 2 or not all(0 <= each <= 100 for each in amounts.values()):
        return Sure.NAMED, []
    example = shorten(next(iter(found.values())).score, 20)
    cut = [each for id_, each in amounts.items() if labels[id_].state]
    kept = [each for id_, each in amounts.items() if not labels[id_].state]
    claimed = [each for id_, each in amounts.items() if labels[id_].claim]
    is_borne_out = (
        max(claimed) == max(kept, default=0) > min(amounts.values())
        if claimed
        else bool(cut and kept) and max(cut) < max(kept) and min(cut) < min(kept)
    )
    if is_borne_out:
        told.append(f"Numbers such as {example} are taken as scores, as its cuts or winner agree.")
        return Sure.PERHAPS, []
    families = Counter(nodes[id_].parents[0] for id_ in amounts)
    if max(families.values()) < 2:  # no rivals have one
        return Sure.NAMED, []
    answers = {"They are scores": Choices({"score": NUMBERS}), "No score": Choices({"score": ""})}
    return Sure.NAMED, [Question(f"Are its numbers, such as {example}, scores?", answers)]


def _find_notes(nodes: dict[str, Node], labels: dict[str, Label]) -> Iterator[str]:
    """Leaves that speak of other thoughts: “Score: 8”, “Winner: A1”, or “Cost: 7/10” under each."""
    inner = {parent for node in nodes.values() for parent in node.parents}
    leaves = {id_: x for id_, x in nodes.items() if id_ not in inner and len(x.parents) == 1}
    rated = {
        id_: same_meaning_key(found[1])
        for id_, node in leaves.items()
        if labels[id_].score and (found := _RATING.match(node.label.replace("**", "")))
    }
    uses = Counter(name for name, _ in {(rated[id_], leaves[id_].parents[0]) for id_ in rated})
    for id_, node in leaves.items():
        label, is_below_root = labels[id_], not nodes[node.parents[0]].parents
        is_bare = not label.text and (label.score or label.state or label.claim)
        if uses[rated.get(id_, "")] > 1:
            label.text = label.text.partition("(")[0].partition(" - ")[0].strip()
            yield id_
        elif (is_bare and not is_below_root) or find_statement(node.label):
            yield id_


def _read_problem(label: str) -> str:
    text = storable(label).replace("**", "").strip()
    text = text[word.end() :] if (word := _ROOT_WORD.match(text)) else text
    is_quoted = text[:1] + text[-1:] in ('""', "“”") and not set(text[1:-1]) & set('"“')
    return text[1:-1] if is_quoted else text


def _check_scores(
    labels: dict[str, Label], written: Sequence[str], mark: str, choices: Choices
) -> Iterator[Question]:
    mapping = FieldMap({"score": "score"}, bool(choices.lower_is_better))
    if not choices.as_written:
        rows = {str(place): {"score": each} for place, each in enumerate(written)}
        yield from questions.check_units(rows, mapping, mark or ".")
    if not mark:
        rows = {id_: {"score": each.score} for id_, each in labels.items() if each.score}
        yield from questions.check_mark(rows, mapping, "")


def _read_amount(written: str, mark: str) -> float | None:
    number = read_number(written, mark or ".") if written else None
    return None if number is None else float(number.amount)


def _find_scale(written: Sequence[str], mark: str) -> Fields:
    """The stated one, or the least of 1, 10 and 100 that holds the scores."""
    numbers = [each for text in set(written) if (each := read_number(text, mark or "."))]
    stated = [float(x.out_of or 100) for x in numbers if x.out_of or x.unit == "%"]
    highest = max((each.amount for each in numbers), default=10)
    return {"high": max(stated, default=next((x for x in (1, 10) if highest <= x), 100))}


def _make_entries(
    nodes: dict[str, Node], labels: dict[str, Label], ratings: dict[str, dict[str, str]], mark: str
) -> Iterator[Fields]:
    ours: dict[str, str] = {}
    places: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for position, (id_, node) in enumerate(nodes.items()):
        label, above = labels[id_], next(iter(node.parents), None)
        text = label.text or storable(node.label)
        if above is not None:
            ours[id_] = child_label(ours.get(above, ""), places[above], position)
            places[above] += 1
            tag, rest = read_tag(text)
            is_ours = tag == ours[id_] and (rest[:1].isalnum() or rest.startswith(('"', "“")))
            text = rest if is_ours else text  # the card shows that tag already
        is_whole = not (label.score or label.state or label.claim > Claim.NONE)
        data = {"as written": "" if is_whole else node.label, "note": node.note}
        criteria = {
            spellings.setdefault(name.casefold(), name): amount
            for name, each in ratings.get(id_, {}).items()
            if (amount := _read_amount(each, mark)) is not None
        }
        yield {
            "id": id_,
            "parents": node.parents,
            "text": text,
            "score": _read_amount(label.score, mark),
            "criteria": criteria,
            "state": label.state or None,
            "remark": label.remark,
            "data": {name: storable(each) for name, each in data.items() if each} or None,
        }
