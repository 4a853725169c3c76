"""The codes that the user has confirmed, as examples for later tickets."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from tot_gui.experiments.tickets.kept_examples import memorise, recall
from tot_gui.experiments.tickets.verdicts import code_of, is_confirmed
from tot_gui.log.batch_rows import steered_sessions
from tot_gui.log.store import Log
from tot_gui.session.assessment import assessed
from tot_gui.tasks.ticket.categories import CategoryTree, CodePath, path_key
from tot_gui.tasks.ticket.desk import Desk, Example
from tot_gui.tasks.ticket.starting import identity_of
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.problem import Input, Problem
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import same_meaning_key

_OWNER = "desk"  # among a session's inputs

Identity = tuple[str, str]


class _Lesson(NamedTuple):
    owner: str  # the digest of its desk's id, if it has a desk
    top_level: CodePath
    ticket: Identity
    example: Example  # with no label, if the user said that no code fits


# By log, then by session and head.
_seen: WeakKeyDictionary[Log, dict[tuple[int, int], _Lesson | None]] = WeakKeyDictionary()


def owned(problem: Problem, desk_id: str) -> Problem:
    """Marked, so that a correction of it teaches no other desk."""
    if not desk_id:
        return problem
    return replace(problem, inputs=problem.inputs | {_OWNER: Input.of(desk_id.encode())})


def with_corrections(desk: Desk, log: Log, control: Control, desk_id: str = "") -> Desk:
    """The desk, with the codes confirmed on it or, outside any desk, under the same heading.

    They are read from the log, so undoing a correction or deleting its session unlearns it.
    A named desk also keeps a copy, which serves when another log is in use.
    """
    tree = desk.tree
    reviews = reviews_in(log, tree, control, desk_id).values()
    here = [each for each in reviews if each.label and tree.find_code(each.label)]
    place = str(log.file.path.resolve())
    others = {path: some for path, some in recall(desk_id).corrections.items() if path != place}
    if desk_id:
        memorise(desk_id, corrections=others | ({place: here} if here else {}))
    elsewhere = [each for some in others.values() for each in some if tree.find_code(each.label)]
    latest = {same_meaning_key(each.text): each for each in (*elsewhere, *here)}
    return Desk(tree, desk.examples, list(latest.values()))


def reviews_in(
    log: Log, tree: CategoryTree, control: Control, desk_id: str
) -> dict[Identity, Example]:
    """Each ticket's latest, oldest first."""
    before = _seen.get(log, {})
    lessons = {}
    for key in steered_sessions(log.file, "ticket"):
        control.check()
        lessons[key] = before[key] if key in before else _lesson(assessed(log.load(key[0])))
    _seen[log] = lessons
    owner = Input.of(desk_id.encode()).digest

    def is_ours(lesson: _Lesson) -> bool:
        if desk_id and lesson.owner:
            return lesson.owner == owner
        return lesson.top_level == path_key(tree.levels[:1])

    found: dict[Identity, Example] = {}
    for lesson in filter(is_ours, filter(None, lessons.values())):
        found.pop(lesson.ticket, None)
        found[lesson.ticket] = lesson.example
    return found


def _lesson(record: Snapshot) -> _Lesson | None:
    if not is_confirmed(record):
        return None
    settings = record.graph.settings
    return _Lesson(
        settings.inputs.get(_OWNER, ""),
        path_key(settings.levels[1:2]),
        identity_of(record.title, record.problem),
        Example(record.problem, code_of(record)),
    )
