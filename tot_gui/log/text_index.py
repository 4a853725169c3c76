"""Finds any piece of text, in any script.

What a session says is folded and kept in passages. An index of their trigrams names the sessions
that may hold a word, and one of their words in order narrows those down for a phrase. The passages
then confirm it, newest first, until a page is full.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection

from tot_gui.errors import InputError
from tot_gui.registry import task_for
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.snapshot import Annotations, Snapshot
from tot_gui.thoughts.text import storable
from tot_gui.thoughts.thought import Thought

# A passage's id is its session's id, then this many bits that number it. 0 is the annotations.
_BITS = 24
_PASSAGE_LENGTH = 8_000
# Indexing many passages at once is several times cheaper. Until then a search reads them all.
_BACKLOG = 200
_MOST_WORDS = 32
_TRIGRAMS_A_WORD, _WORDS_A_PHRASE = 24, 8
_INDEXES = ("passage_index", "passage_words")
# A letter or two that begin more trigrams than this are so common that reading on is quicker.
_COMMON = 20_000
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORDS = re.compile(r'"([^"]+)"(?!\S)|(\S+)')
_SEPARATORS = re.compile("[\x00-/:-`{-\x7f]+")  # ASCII but a-z and 0-9, as SQLite's tokenizer
_LOOK_ALIKES = {"ı": "i", "’": "'", "‘": "'", "“": '"', "”": '"'}


def folded(text: str) -> str:
    """The same for texts that differ in case, accents, width or the shape of their quotes."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for sign, plain in _LOOK_ALIKES.items():
        text = text.replace(sign, plain)
    return unicodedata.normalize("NFC", text)


def words_of(search: str) -> list[str]:
    """What must all be found: each word, and each "phrase in quotes" whole."""
    words = dict.fromkeys(
        phrase or word for phrase, word in _WORDS.findall(folded(storable(search)))
    )
    if len(words) > _MOST_WORDS:
        raise InputError(
            f"A search takes at most {_MOST_WORDS} words.", "Put a long passage in quotes."
        )
    return list(words)


def mentions(db: Connection, word: str) -> tuple[str, list[object]]:
    """An SQL condition on `sessions`, with its values."""
    confirmed = (
        f"exists (select 1 from passages where passages.id >= sessions.id << {_BITS}"
        f" and passages.id < (sessions.id + 1) << {_BITS} and instr(text, ?))"
    )
    values: list[object]
    if len(word) >= 3:
        trigrams = sorted({word[at : at + 3] for at in range(len(word) - 2)})
        spread = trigrams[:: len(trigrams) // _TRIGRAMS_A_WORD + 1]
        indexed = f"select rowid >> {_BITS} from passage_index where passage_index match ?"
        values = [" AND ".join('"' + each.replace('"', '""') + '"' for each in spread)]
        if run := _run_of_words(word):
            indexed += (
                " and +rowid in (select rowid from passage_words where passage_words match ?)"
            )
            values.append(run)
    else:
        indexed = f"select doc >> {_BITS} from passage_trigrams where term >= ? and term <= ?"
        values = [word, word + "\U0010ffff" * 2]
        if db.execute(f"{indexed} limit 1 offset {_COMMON}", values).fetchone():
            return confirmed, [word]
    possible = f"{indexed} union all select id >> {_BITS} from unindexed_passages"
    return f"sessions.id in ({possible}) and {confirmed}", [*values, word]


def add_session(db: Connection, session_id: int, snapshot: Snapshot) -> None:
    add_texts(db, session_id, _list_texts(snapshot, snapshot.history.events, None))
    set_annotations(db, session_id, snapshot.annotations)


def add_changes(
    db: Connection, snapshot: Snapshot, events: Sequence[Event], earlier_answer: str | None
) -> None:
    add_texts(db, snapshot.id, _list_texts(snapshot, events, earlier_answer))


def add_events(db: Connection, session_id: int, events: Sequence[Event]) -> None:
    add_texts(db, session_id, _list_words(_list_versions(events)))


def _list_versions(events: Sequence[Event]) -> Iterator[Thought]:
    """Only new text is written: a cut or a new score adds nothing."""
    for event in events:
        yield from (*event.added, *event.changed, *(each.values for each in event.patches))


def _list_words(thoughts: Iterable[Thought]) -> Iterator[str | None]:
    for thought in thoughts:
        yield from (thought.text, thought.title, thought.gloss, thought.answer)
        yield from (thought.user_rationale or {}).values()


def _list_texts(
    snapshot: Snapshot, events: Sequence[Event], earlier_answer: str | None
) -> Iterable[str | None]:
    """A ticket is found by its text and its code, and not by every category that it was offered."""
    thoughts = _list_versions(events)
    if not task_for(snapshot.graph.settings).is_ticket:
        return _list_words(thoughts)
    own = _list_words(each for each in thoughts if each.by_user or not each.parents)
    return [*own, *[snapshot.answer] * (snapshot.answer != earlier_answer)]


def add_texts(db: Connection, session_id: int, texts: Iterable[str | None]) -> None:
    first, last = _ids(session_id)
    newest = db.execute("select max(id) from passages where id between ? and ?", (first, last))
    _insert(db, list(enumerate(_passages(texts), (newest.fetchone()[0] or first) + 1)))


def set_annotations(db: Connection, session_id: int, annotations: Annotations) -> None:
    texts = [
        annotations.title,
        *annotations.tags,
        annotations.expected,
        annotations.outcome_note,
        annotations.lesson,
        *annotations.reflections.values(),
        *annotations.notes.values(),
        *annotations.dead_end_reasons.values(),
        annotations.origin,
    ]
    passage_id = _ids(session_id)[0]
    _remove(db, passage_id, passage_id)
    if text := "".join(_passages(texts)):
        _insert(db, [(passage_id, text)])


def forget(db: Connection, session_id: int, most: int) -> int:
    """Remove so many of a session's passages, and say how many there were."""
    return _remove(db, *_ids(session_id), most)


def merge(db: Connection, pages: int) -> bool:
    """Until its parts are merged, an index only marks entries as deleted. True once they are."""
    is_merged = True
    for index in _INDEXES:
        before = db.total_changes
        db.execute(f"insert into {index} ({index}, rank) values ('merge', ?)", [-pages])
        is_merged &= db.total_changes - before < 2  # which is how FTS5 says that it had no work
    return is_merged


def _run_of_words(phrase: str) -> str | None:
    """A query for the words that any match has in a row. A phrase's ends may be parts of words."""
    words = _SEPARATORS.split(phrase)[1:][:_WORDS_A_PHRASE]
    is_start_telling = bool(words) and len(words[-1]) >= 3  # too many words begin with fewer
    run = words if is_start_telling else words[:-1]
    return f'"{" ".join(run)}"{"*" * is_start_telling}' if len(run) > 1 else None


def _ids(session_id: int) -> tuple[int, int]:
    return session_id << _BITS, (session_id + 1 << _BITS) - 1


def _passages(texts: Iterable[str | None]) -> Iterator[str]:
    """Whole texts, a line each. Two line ends follow, so that every letter begins a trigram."""
    lines: list[str] = []
    length = 0
    for text in filter(None, dict.fromkeys(texts)):
        lines.append(text)
        length += len(text)
        if length >= _PASSAGE_LENGTH:
            yield folded("\n".join(lines)) + "\n\n"
            lines, length = [], 0
    if lines:
        yield folded("\n".join(lines)) + "\n\n"


def _insert(db: Connection, passages: Sequence[tuple[int, str]]) -> None:
    if not passages:
        return
    db.executemany("insert into passages values (?, ?)", passages)
    db.executemany("insert into unindexed_passages values (?)", [each[:1] for each in passages])
    if db.execute("select count(*) from unindexed_passages").fetchone()[0] >= _BACKLOG:
        for index in _INDEXES:
            db.execute(
                f"insert into {index} (rowid, text) select id, text from passages"
                " where id in (select id from unindexed_passages) order by id"
            )
        db.execute("delete from unindexed_passages")


def _remove(db: Connection, first: int, last: int, most: int = 1) -> int:
    found = db.execute(
        "select id, text, id in unindexed_passages from passages where id between ? and ? limit ?",
        (first, last, most),
    ).fetchall()
    for passage_id, text, is_waiting in found:
        if is_waiting:
            db.execute("delete from unindexed_passages where id = ?", [passage_id])
        else:
            for index in _INDEXES:
                db.execute(
                    f"insert into {index} ({index}, rowid, text) values ('delete', ?, ?)",
                    (passage_id, text),
                )
        db.execute("delete from passages where id = ?", [passage_id])
    return len(found)
