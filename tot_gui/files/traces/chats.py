"""Chat exports, in which an edited question or a regenerated answer starts a branch."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import check_count
from tot_gui.files.traces.credentials import drop_secrets
from tot_gui.files.traces.entries import Fields, below_problem, drop_missing_links
from tot_gui.files.traces.field_names import (
    SAMPLE,
    find_score_fields,
    is_children,
    is_parents,
    value_at,
    without,
)
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.node_sets import as_id
from tot_gui.files.traces.order import parents_first
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.span_reading import fit_text
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.turns import ORIGINAL, Calls, Turn, find_first, read_turn, unwrap
from tot_gui.files.traces.values import has_keys, list_objects
from tot_gui.thoughts.text import counted, shorten
from tot_gui.thoughts.thought import Thought

# The names that ChatGPT, DeepSeek, Claude, Open WebUI, LibreChat, Grok and others use.
_MESSAGES = (
    "mapping chat_messages chat.history.messages history.messages messagesTree responses"
    " chunkedPrompt.chunks messages"
)
_ID = "uuid messageId response_id message_id id _id"
_PARENT = (
    "parent parent_message_uuid parentId parentMessageId parent_response_id logicalParentUuid"
    " parentUuid parent_message_id parent_id"
)
_CURRENT = (
    "current_node current_leaf_message_uuid chat.history.currentId history.currentId"
    " conversation.leaf_response_id"
)
_TITLE = "title name chat.title conversation.title"
_NO_PARENT = "00000000-0000-"  # as Claude and LibreChat name that of a first message
_SAMPLED, _MOST_SYSTEM = 50, 5


class _Node(NamedTuple):
    id: str
    parent: str
    turn: Turn


class Chats(TraceFormat):
    """A session for each conversation, with no scores. Unzip an export first.

    It reads the JSON of ChatGPT, Claude, Open WebUI, LibreChat, DeepSeek, Grok and AI Studio,
    Claude Code's JSON Lines, and any list of `role` and `content`. A call is rebuilt from the 40
    messages before it at most, so it lacks any prompt or tool that the program added.
    """

    title = "a chat export"

    def accepts(self, source: Source) -> bool:
        chats = _list_chats(source)[:_SAMPLED]
        turns = (read_turn(row) for chat in chats for _, row in _list_rows(chat))
        return any(turn.role == "assistant" for turn in turns) and not any(map(_is_search, chats))

    def read(self, source: Source) -> list[Search]:
        chats = _list_chats(source)
        check_count(chats)
        found: list[tuple[Fields, Calls]] = []
        for number, chat in enumerate(chats, 1):
            try:
                found += filter(None, [_read_chat(chat, PurePath(source.name).stem)])
            except InputError as error:
                raise InputError(f"In conversation {number}: {error.message}") from error
        if empty := len(chats) - len(found):
            source.assumptions.append(f"Left out, as empty: {counted(empty, 'conversation')}.")
        return [record_of(listing, source, calls.behind) for listing, calls in found]


def _list_chats(source: Source) -> list[Fields]:
    document = source.json
    if isinstance(document, dict):
        document = document.get("conversations") or [document]
    items = list_objects(document)
    if any("role" in each or has_keys(each, "uuid", "message") for each in items[:_SAMPLED]):
        return [{"messages": [each for each in items if each.keys() & {"uuid", "role"}]}]
    return items


def _is_search(chat: Fields) -> bool:
    """Plain `messages` may be a search's nodes, with scores or links that only a mapping finds."""
    rows = list_objects(chat.get("messages"))[:SAMPLE]
    flat = [{key: x for key, x in row.items() if not isinstance(x, dict)} for row in rows]
    links = {k for row in flat for k, x in row.items() if x and (is_parents(k) or is_children(k))}
    is_thoughts = any(
        has_keys(row, "id", "text") and row.keys() & {"parent", "parents"} for row in rows
    )
    has_other_links = bool(links) and links.isdisjoint(_PARENT.split())
    return is_thoughts or has_other_links or bool(find_score_fields(flat, [])[0])


def _list_rows(chat: Fields) -> list[tuple[str, Fields]]:
    """Each with its key, if it has one. Nested messages come after their parents."""
    held = find_first(chat, _MESSAGES)
    if isinstance(held, dict):
        return [(key, row) for key, row in held.items() if isinstance(row, dict)]
    rows = list_objects(held)
    for row in rows:  # which grows
        rows += list_objects(row.get("children"))
    return [("", row) for row in rows]


def _list_nodes(chat: Fields) -> list[_Node]:
    """Parents first. Messages that name no parents follow each other."""
    rows = [(key, row, unwrap(row)) for key, row in _list_rows(chat)]
    is_linked = any(find_first(fields, _PARENT) is not None for _, _, fields in rows)
    nodes: dict[str, _Node] = {}
    last = ""
    for at, (key, row, fields) in enumerate(rows, 1):
        id_ = key or as_id(find_first(fields, _ID)) or str(at)
        if not is_linked and id_ in nodes:
            id_ = f"{id_} ({at})"
        parent = as_id(find_first(fields, _PARENT)) if is_linked else last
        node = _Node(id_, parent, read_turn(row))
        if nodes.setdefault(id_, node).turn.text != node.turn.text:
            raise InputError(f"Two messages have the id “{shorten(id_, 60)}”.")
        last = id_
    for id_, parent, turn in list(nodes.values()):
        if parent not in nodes and parent.startswith(_NO_PARENT):
            nodes[id_] = _Node(id_, "", turn)
    links = [Thought("", x.id, (x.parent,) if x.parent in nodes else ()) for x in nodes.values()]
    return [nodes[each.id] for each in parents_first(links)]


def _fold(nodes: list[_Node]) -> tuple[dict[str, _Node], dict[str, str], dict[str, list[Turn]]]:
    """The messages to show, the one that stands for each node, and the system prompts above each.

    A reply that was logged in pieces is one message, and its tools' results follow each other.
    """
    shown: dict[str, _Node] = {}
    stand_in: dict[str, str] = {}
    system: dict[str, list[Turn]] = {}
    thinking: dict[str, str] = {}  # that waits for its reply
    replies: dict[str, list[_Node]] = {}  # the pieces, by the id that the service gave the reply
    last_result: dict[str, str] = {}  # by the reply that asked for it
    asker: dict[str, str] = {}
    for node in nodes:
        id_, above, turn = node
        parent, system[id_] = stand_in.get(above, above), system.get(above, [])
        turn.thinking = fit_text(f"{thinking.get(above, '')}\n{turn.thinking}".strip())
        is_piece = turn.role == "assistant" and turn.fields.keys() >= {"uuid", "id"}
        pieces = replies.setdefault(as_id(turn.fields["id"]), []) if is_piece else []
        if turn.role == "system" and turn.text:
            system[id_] = [*system[id_], turn][-_MOST_SYSTEM:]
        if turn.role == "system" or not turn.text:
            stand_in[id_], thinking[id_] = parent, turn.thinking
            continue
        pieces.append(node)
        if pieces[1:]:
            stand_in[id_] = pieces[0].id
            continue
        if turn.role == "tool" and "uuid" in turn.fields:
            asker[id_] = parent
            parent, last_result[asker[id_]] = last_result.get(parent, parent), id_
        elif parent in asker:
            parent = last_result[asker[parent]]
        shown[id_] = _Node(id_, parent, turn)
    for first, *rest in filter(None, replies.values()):
        first.turn.text = fit_text("\n".join(each.turn.text for each in (first, *rest)))
        first.turn.fields["usage"] = (first, *rest)[-1].turn.usage  # the last counts them all
    return shown, stand_in, system


def _read_chat(chat: Fields, name: str) -> tuple[Fields, Calls] | None:
    shown, stand_in, system = _fold(_list_nodes(chat))
    if not shown:
        return None

    def walk_up(id_: str) -> Iterator[_Node]:
        while id_ in shown:
            yield shown[id_]
            id_ = shown[id_].parent

    current = as_id(find_first(chat, _CURRENT))
    path = {each.id for each in walk_up(stand_in.get(current, current))}
    forks = {shown[each].parent for each in path}
    entries, calls = [], Calls()
    for id_, parent, turn in shown.values():
        entries.append(turn.make_entry(id_, [parent] if parent else []))
        if parent in forks and id_ not in path:
            entries[-1] |= {"state": "pruned", "remark": "The chat went on in another branch."}
        if turn.role == "assistant" and parent in shown:
            calls.add(id_, turn, (each.turn for each in walk_up(parent)), system[id_])
    told = drop_missing_links(entries) + calls.list_notes()
    title = shorten(str(find_first(chat, _TITLE) or ""), 200)
    if sum(not each["parents"] for each in entries) > 1 or entries[0].get("inferred"):
        entries = below_problem(entries, title or name)
    entries[0].setdefault("data", {ORIGINAL: {}})[ORIGINAL]["conversation"] = _describe_chat(chat)
    return {"thoughts": entries, "title": title, "assumptions": told}, calls


def _describe_chat(chat: Fields) -> Any:
    for path in (*_MESSAGES.split(), "chat.messages"):
        chat = without(chat, path) if value_at(chat, path) else chat
    return drop_secrets(chat)
