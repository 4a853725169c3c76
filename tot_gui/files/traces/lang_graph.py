"""LangGraph's state history, as JSON or in the database of its SQLite checkpointer."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import check_count
from tot_gui.files.traces.credentials import drop_secrets
from tot_gui.files.traces.database import make_plain
from tot_gui.files.traces.description import describe
from tot_gui.files.traces.entries import Fields, below_problem, drop_missing_links
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.order import parents_first
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.span_reading import fit_text, parse_held
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.turns import ORIGINAL, Calls, Turn, find_first, read_turn
from tot_gui.files.traces.values import has_keys
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought

# A snapshot and its tasks are named tuples, which `json.dump` writes as lists.
_SNAPSHOT = ("values", "next", "config", "metadata", "created_at", "parent_config", "tasks")
_TASK = ("id", "name", "path", "error")
_OWN = "config.configurable.{0} checkpoint.{0} config.{0} {0}"
_PARENT = (
    "parent_config.configurable.checkpoint_id parentConfig.configurable.checkpoint_id"
    " parent_checkpoint.checkpoint_id parent_checkpoint_id"
)
_START, _BRANCH = "__start__", "branch:to:"


class _State(NamedTuple):
    id: str
    parent: str
    messages: list[Any]
    values: Fields  # the rest
    row: Fields


class LangGraph(TraceFormat):
    """A session for each thread and subgraph, with no scores. Calls are rebuilt as in a chat.

    It reads `get_state_history()` as JSON or JSON Lines, and the SQLite checkpointer's database.
    """

    title = "LangGraph's state history"

    def accepts(self, source: Source) -> bool:
        if source.is_database:
            rows = source.tables.get("checkpoints")
            return bool(rows and has_keys(rows[0], "thread_id", "checkpoint_id", "checkpoint"))
        rows = _list_rows(source.json[:1] if isinstance(source.json, list) else source.json)[:1]
        return any("values" in row and _find_own(row, "checkpoint_id") for row in rows)

    def read(self, source: Source) -> list[Search]:
        rows = _list_rows(source.json)
        if source.is_database:
            rows = [*map(_read_stored, source.tables["checkpoints"])]
        threads: dict[tuple[str, str], dict[str, _State]] = defaultdict(dict)
        for number, row in enumerate(rows, 1):
            if not (id_ := _find_own(row, "checkpoint_id")):
                raise InputError(f"State number {number} has no checkpoint_id.")
            state = _read_state(id_, row)
            threads[_find_own(row, "thread_id"), _find_own(row, "checkpoint_ns")][id_] = state
        check_count(threads)
        counted: dict[str, set[str]] = defaultdict(set)  # a subgraph repeats its thread's replies
        return [
            _read_thread(states, thread, space, counted[thread], source)
            for (thread, space), states in sorted(threads.items(), key=lambda each: each[0])
        ]


def _find_own(row: Any, name: str) -> str:
    return str(find_first(row, _OWN.format(name)) or "")


def _name_fields(listed: Any, names: tuple[str, ...]) -> list[Fields]:
    items = listed if isinstance(listed, list) else []
    rows = [dict(zip(names, x, strict=False)) if isinstance(x, list) else x for x in items]
    return [each if isinstance(each, dict) else {} for each in rows]


def _list_rows(document: Any) -> list[Fields]:
    if isinstance(document, dict):
        listed = find_first(document, "history states checkpoints snapshots state_history")
        document = listed or [document]
    return _name_fields(document, _SNAPSHOT)


def _read_state(id_: str, row: Fields) -> _State:
    given = row.get("values")
    values = dict(given) if isinstance(given, dict) else {"messages": given}
    messages: Any = values.pop("messages") if isinstance(values.get("messages"), list) else []
    return _State(id_, str(find_first(row, _PARENT) or ""), messages, values, row)


def _read_stored(row: Fields) -> Fields:
    """MessagePack or JSON. An object is read as its fields, and its class is never looked up."""

    def read_object(_: int, packed: memoryview) -> Any:
        held = msgspec.msgpack.decode(packed, ext_hook=read_object)
        return held[2] if isinstance(held, list) and len(held) > 2 else held

    content, checkpoint = row["checkpoint"], None
    with suppress(msgspec.DecodeError, RecursionError, TypeError, ValueError):
        if row.get("type") == "msgpack":
            checkpoint = make_plain(msgspec.msgpack.decode(content, ext_hook=read_object))
        elif row.get("type") in ("json", None):
            checkpoint = make_plain(msgspec.json.decode(content))
    channels = checkpoint.get("channel_values") if isinstance(checkpoint, dict) else None
    if checkpoint is None or not isinstance(channels, dict):
        raise InputError(
            f"The checkpoint “{shorten(str(row['checkpoint_id']), 40)}” cannot be read.",
            "Only MessagePack and JSON are read, never a pickle or an encrypted checkpoint.",
        )
    about = row.get("metadata")
    stored: Fields = make_plain({name: each for name, each in row.items() if name != "checkpoint"})
    # Its own channels are named with a colon or underscores, or in old versions hold their name.
    own = {k for k, each in channels.items() if ":" in k or k.startswith("__") or k == each}
    return stored | {
        "values": {name: each for name, each in channels.items() if name not in own},
        "next": [k.removeprefix(_BRANCH) for k in channels if k.startswith((_BRANCH, _START))],
        "metadata": parse_held(about.decode(errors="replace") if type(about) is bytes else about),
        "created_at": checkpoint.get("ts"),
    }


def _read_thread(
    states: dict[str, _State], thread: str, space: str, counted: set[str], source: Source
) -> Search:
    ordered = sorted(states.values(), key=lambda each: each.id)  # which is by time
    links = [Thought("", x.id, (x.parent,) if x.parent in states else ()) for x in ordered]
    ends: dict[str, list[str]] = {}  # the thought that stands for each state, if one does
    entries, calls, told = list[Fields](), Calls(), list[str]()
    if ordered[0].parent and ordered[0].parent not in states:
        ends[ordered[0].parent] = []
        told.append("The earliest states are not in the file, so no fork among them is shown.")
    for state in (states[each.id] for each in parents_first(links)):
        before = states.get(state.parent) or _State("", "", [], {}, {})
        after = ends.get(state.parent, [state.parent] if state.parent else [])
        made = _make_entries(state, before, after, calls, counted)
        ends[state.id] = [made[-1]["id"]] if made else after
        entries += [*made, *_list_failures(state, ends[state.id])]
    told += drop_missing_links(entries) + calls.list_notes()
    name = f"thread {shorten(thread, 9)}" + f", {space.partition(':')[0]}" * bool(space)
    title = f"{shorten(entries[0]['text'], 50)} ({shorten(name, 50)})" if entries else ""
    if sum(not each["parents"] for each in entries) != 1:
        entries = below_problem(entries, f"Thread {thread}")
    listing = {"thoughts": entries, "title": title, "assumptions": told}
    return record_of(listing, source, calls.behind)


def _make_entries(
    state: _State, before: _State, after: list[str], calls: Calls, counted: set[str]
) -> list[Fields]:
    """A thought for each new message, or else one for the other values that have changed."""
    made_by = before.row.get("next") or find_first(state.row, "metadata.writes")
    nodes = [*dict.fromkeys(map(str, made_by))] if isinstance(made_by, list | dict) else []
    is_given = nodes == [_START] or find_first(state.row, "metadata.source") == "update"
    changed = drop_secrets({k: v for k, v in state.values.items() if v != before.values.get(k)})
    created = find_first(state.row, "created_at createdAt")
    new, made = _list_new(state.messages, before.messages), []
    for at, turn in new:
        id_ = state.id if at == new[-1][0] else f"{state.id}/{at}"
        turn.fields.setdefault("created_at", created)
        made.append(turn.make_entry(id_, after))
        after, key = [id_], str(turn.fields.get("id") or id_)
        is_reply = turn.role == "assistant" and (turn.model or turn.usage) and not is_given
        if is_reply and key not in counted:
            counted.add(key)
            _add_call(calls, id_, turn, state.messages, at)
    if not made and (text := describe(changed)):
        names = [*changed] if len(changed) == 1 else []  # or else the text has them
        label = shorten(" · ".join([*(["Input"] if is_given else nodes), *names]), 100)
        made = [
            {"id": state.id, "parents": after, "text": text, "gloss": label, "data": {ORIGINAL: {}}}
        ]
    about = {"metadata": state.row.get("metadata"), "next": state.row.get("next") or None}
    for last in made[-1:]:
        last["data"][ORIGINAL]["state"] = drop_secrets(about | {"changed": changed or None})
        last["data"] |= {"made by": ", ".join(nodes)} if nodes and not is_given else {}
    return made


def _list_new(messages: list[Any], before: list[Any]) -> list[tuple[int, Turn]]:
    """By place. A state may also have dropped or rewritten messages."""
    kept = len(before) if messages[: len(before)] == before else 0
    old = Counter((each.role, each.text) for each in map(read_turn, before[kept:]))
    new = []
    for at, turn in enumerate(map(read_turn, messages[kept:]), kept):
        old[turn.role, turn.text] -= 1
        if old[turn.role, turn.text] < 0 and turn.role != "system" and (turn.text or turn.usage):
            turn.text = turn.text or turn.thinking or "[no text]"
            new.append((at, turn))
    return new


def _add_call(calls: Calls, id_: str, reply: Turn, messages: list[Any], at: int) -> None:
    system = [each for each in [read_turn(messages[0])] if each.role == "system"]
    earlier = (read_turn(messages[each]) for each in range(at - 1, len(system) - 1, -1))
    calls.add(id_, reply, earlier, system)


def _list_failures(state: _State, after: list[str]) -> Iterator[Fields]:
    for at, task in enumerate(_name_fields(state.row.get("tasks"), _TASK)):
        if error := task.get("error"):
            text, label = fit_text(describe(error)), shorten(str(task.get("name") or ""), 100)
            id_ = f"{state.id}/task {at}"
            yield {"id": id_, "parents": after, "text": text, "gloss": label, "failed": True}
