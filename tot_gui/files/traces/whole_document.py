"""Our exported document, with its events. They are checked, as a file can have been edited."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from tot_gui.errors import InputError
from tot_gui.files.document import FORMAT, VERSION
from tot_gui.files.stored_inputs import ReadableInput
from tot_gui.files.traces.entries import Entry
from tot_gui.files.traces.listing import Spent
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.files.traces.values import Count, is_score, typed
from tot_gui.providers.addresses import COMPATIBLE
from tot_gui.providers.setup import Setup, load_setup
from tot_gui.thoughts.calls import Call, Usage
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.first_format import upgrade_events
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.history import History
from tot_gui.thoughts.problem import Input
from tot_gui.thoughts.snapshot import Annotations, Program, ProgramState, Snapshot
from tot_gui.thoughts.text import shorten, storable

_LATEST_TIME = 32_000_000_000  # near the year 3000, where Windows stops converting times
_HINT = "Export it again, or delete its “events” to import the thoughts alone."


class _Document(Struct):
    thoughts: list[Entry]
    events: list[Event]
    head: Count | None = None
    annotations: Annotations = Annotations()
    calls: list[Call] = []
    inputs: dict[str, ReadableInput | bytes] = {}  # earlier releases wrote base64
    usage: Spent = field(default_factory=Spent)
    program: ProgramState | None = None
    error: str | None = None


class WholeDocument(TraceFormat):
    """An exported session comes back whole, and can go on."""

    title = "a tot-gui session"

    def accepts(self, source: Source) -> bool:
        if not source.has_keys("format") or source.json["format"] != FORMAT:
            return False
        return source.has_keys("events") or _version(source) != str(VERSION)

    def read(self, source: Source) -> list[Snapshot]:
        if (version := _version(source)) != str(VERSION):
            raise InputError(
                f"It is of version {version}, and this program reads version {VERSION}.",
                "Update tot-gui.",
            )
        if "program" not in source.json and isinstance(source.json["events"], list):
            upgrade_events(source.json["events"])
        document = typed(source.json, _Document)  # here a null has a meaning of its own
        # A file cannot bring an address to contact, nor a reply to be served from the cache.
        setup = load_setup()
        events = [_without_strange_addresses(event, setup) for event in document.events]
        calls = tuple(replace(call, key="") for call in document.calls)
        inputs = _read_inputs(document.inputs)
        try:
            events = [_link_inputs(event, inputs) for event in events]
            history = _checked_history(events, document.head)
            _check_thoughts(document.thoughts, history.graph)
            _check_calls(calls)
        except InputError as error:
            raise InputError(error.message, _HINT) from error
        annotations = replace(
            document.annotations, origin=document.annotations.origin or source.name
        )
        usage = Usage(*astuple(document.usage))
        program = (
            Program(document.program, storable(document.error or "")) if document.program else None
        )
        if program and program.is_alive:  # but it is not writing to this copy
            program = Program("lost")
        contents = {each.digest: each.content for each in inputs.values()}
        return [Snapshot(history, annotations, calls, usage, contents, program=program)]


def _version(source: Source) -> str:
    return shorten(str(source.json.get("version", VERSION)), 20)


def _without_strange_addresses(event: Event, setup: Setup) -> Event:
    if (settings := event.settings) is None:
        return event
    # Left with a hosted provider's name, prompts meant for a gateway would go to that provider.
    proposer, scorer = (
        replace(choice, provider=COMPATIBLE, base_url="")
        if choice and choice.base_url and not setup.knows(choice)
        else choice
        for choice in (settings.proposer, settings.scorer)
    )
    return replace(event, settings=settings.changed(proposer=proposer, scorer=scorer))


def _checked_history(events: Sequence[Event], head: int | None) -> History:
    if not events or not events[0].added:
        raise InputError("Its first event does not hold the problem.")
    history = History(events, head)
    draft = Draft()
    for seq, event in enumerate(events, 1):
        try:
            if event.seq != seq or event.previous not in (range(1, seq) if seq > 1 else [None]):
                raise InputError(f"It says it is number {event.seq}, after {event.previous}.")
            if event.previous and event.previous != seq - 1:
                draft = Draft(history.graph_at(event.previous))
            draft.apply(event)
            _check_event(event, draft)
        except InputError as error:
            raise InputError(f"Event {seq} is damaged. {error.message}") from error
    if all(event.seq != history.head for event in history.line):
        raise InputError(f"Its head, event {history.head}, is not on its timeline.")
    return history


def _check_event(event: Event, graph: ThoughtGraph) -> None:
    if not 0 <= event.at < _LATEST_TIME:
        raise InputError(f"Its time is {event.at:g}.")
    if event.patches or event.part or (event.undoes or 0) >= event.seq or (event.undoes or 1) < 1:
        raise InputError("It is not in the form that a document has.")
    if graph.root.dismissed:
        raise InputError("It prunes the problem itself.")
    for thought in (*event.added, *event.changed):
        storable(thought.text)
        level = 1 + max((parent.level for parent in graph.parents(thought)), default=-1)
        if not thought.id or thought.level != level:
            raise InputError(f"“{thought.id}” is at level {level}, not {thought.level}.")
        if not all(map(is_score, (thought.overall or 0, *thought.criteria.values()))):
            raise InputError(f"A score of “{thought.id}” is too large.")
        if len(set(thought.parents)) < len(thought.parents):
            raise InputError(f"“{thought.id}” names a parent twice.")
    cursor = graph.cursor
    for named in (cursor.focus, cursor.resample, cursor.chosen):
        if named is not None and named not in graph:
            raise InputError(f"It names a thought “{named}” that does not exist.")


def _check_thoughts(listed: Sequence[Entry], graph: ThoughtGraph) -> None:
    """What a reader of the file sees must be what is imported."""
    for entry in listed:
        thought = graph[str(entry.id)] if entry.id in graph else None
        if thought is None or (entry.text, entry.parents) != (thought.text, [*thought.parents]):
            raise InputError(f"Thought “{entry.id}” is not as its events make it.")
    if len(listed) != len(graph):
        raise InputError(f"It lists {len(listed)} thoughts, but its events make {len(graph)}.")


def _read_inputs(listed: Mapping[str, ReadableInput | bytes]) -> dict[str, Input]:
    """By the digest that the file gives. What can be read may have been edited, and counts."""
    return {
        digest: each.to_input() if isinstance(each, ReadableInput) else Input.of(each)
        for digest, each in listed.items()
        if isinstance(each, ReadableInput) or Input.of(each).digest == digest
    }


def _link_inputs(event: Event, inputs: Mapping[str, Input]) -> Event:
    if (settings := event.settings) is None:
        return event
    for name, digest in settings.inputs.items():
        if digest not in inputs:
            raise InputError(f"The input “{name}” of event {event.seq} is missing or changed.")
    digests = {name: inputs[digest].digest for name, digest in settings.inputs.items()}
    return replace(event, settings=settings.changed(inputs=digests))


def _check_calls(calls: Sequence[Call]) -> None:
    for place, call in enumerate(calls, 1):
        counts = (call.id, call.attempt, call.reply.prompt_tokens, call.reply.completion_tokens)
        numbers = (*counts, call.at, call.cached_from or 0, call.seconds)
        if not all(0 <= number < _LATEST_TIME for number in numbers):
            raise InputError(f"Call {place} has an impossible id, time or count of tokens.")
