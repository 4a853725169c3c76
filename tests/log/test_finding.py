import json
import random
import time

import pytest

from tests.histories import chatgpt
from tests.log.helpers import assert_sound, found, query, solved, typed
from tot_gui.errors import InputError
from tot_gui.log import text_index
from tot_gui.log.metrics import diversity, measure
from tot_gui.log.queries import Filter, Order
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.thought import Thought


@pytest.fixture(params=["indexed", "waiting"])
def log(log, request, monkeypatch):
    """A search reads the index and the text that waits to be indexed: both must agree."""
    monkeypatch.setattr(text_index, "_BACKLOG", 1 if request.param == "indexed" else 10**6)
    return log


def test_a_search_finds_text_in_any_script_and_takes_no_syntax(log):
    searches = {
        "数据库迁移失败": ["迁移", "库", "数据库迁移"],
        "Ошибка Подключения": ["подключения", "ОШИБ"],
        "İSTANBUL ışık": ["istanbul", "IŞIK", "isik"],
        "Crème brûlée, Straße": ["creme BRULEE", "strasse"],
        "خطأ في الاتصال": ["الاتصال"],
        "배송 지연 ｶﾀｶﾅ": ["지연", "カタカナ"],
        "डेटाबेस त्रुटि": ["त्रुटि"],
        "don’t 🚀": ["don't", "🚀"],
        'say "NEAR(x* OR -y)" 100% q_z': ['"', "NEAR(x*", "-y)", "%", "q_z"],
    }
    ids = {text: typed(log, "...", text).id for text in searches}
    for text, words in searches.items():
        for word in words:
            assert found(log, word) == [ids[text]], word
    assert found(log, "'; drop table sessions; --") == found(log, "\ud800\x00") == []
    assert len(found(log, "  ")) == len(searches)
    with pytest.raises(InputError, match="at most 32 words"):
        log.sessions(" ".join(map(str, range(33))))


def test_every_word_must_be_found_and_a_phrase_whole(log):
    apart = typed(log, "Slow checkout", "add an index", "cache it").id
    together = typed(log, "Index the cache", "cache it").id
    assert found(log, "cache index") == [together, apart]
    assert found(log, '"the cache"') == [together]
    assert found(log, "checkout cache") == [apart]


def test_notes_and_edits_are_found_and_a_replaced_note_is_not(log):
    session = typed(log, "Which queue?", "Kafka")
    session.note("A", "ask Okonkwo")
    session.annotate(lesson="measure first", tags=["platform"])
    session.edit("A", Thought("Redpanda", overall=5))
    assert found(log, "okonkwo measure platform redpanda") == [session.id]
    session.note("A", "ask finance")
    assert found(log, "okonkwo") == []
    assert_sound(log.path)


def test_searching_agrees_with_reading_every_text(log):
    chance = random.Random(5)

    def text(longest):
        return "".join(chance.choices("abAé'*(-%_中文ßİ", k=chance.randint(1, longest)))

    with log.transaction():
        said = {}
        for _ in range(40):
            texts = [text(14) for _ in range(3)]
            said[typed(log, *texts).id] = text_index.folded("\n".join(texts))
    hits = 0
    for _ in range(300):
        words = [text(4) for _ in range(chance.randint(1, 2))]
        expected = [
            key for key in said if all(text_index.folded(word) in said[key] for word in words)
        ]
        assert found(log, " ".join(words)) == expected[::-1], words
        hits += bool(expected)
    assert hits > 50


def test_any_stretch_of_a_text_is_found_as_a_phrase(log):
    chance = random.Random(6)
    pieces = ["a", "ab", "abc", "abcd", "10", "中", "é", " ", " ", " ", " / ", "_", "*", "—"]
    with log.transaction():
        texts = ["x" + "".join(chance.choices(pieces, k=40)) + "x" for _ in range(30)]
        said = {typed(log, text).id: text_index.folded(text) for text in texts}
    for _ in range(300):
        phrase = chance.choice(list(said.values()))[chance.randrange(30) :][: chance.randint(3, 40)]
        assert found(log, f'"{phrase}"') == [key for key in said if phrase in said[key]][::-1]


def test_each_filter_chooses_its_sessions(log):
    wrong, right, table = solved(log), solved(log, keep=2), typed(log, "Which?", "This")
    table.annotate(tags=["q3", "ü'"], outcome="worked")
    right.annotate(tags=["q33"])
    wrong.undo()
    query(log.path, "update sessions set created_at = 1000 where id = ?", wrong.id)
    batch = log.batches.create("tickets", "export.csv", 1, {})
    log.batches.add(batch, 0, right.id)
    for where, expected in [
        (Filter(until=2000), [wrong]),
        (Filter(since=time.time() - 600), [table, right]),
        (Filter(task="options"), [table]),
        (Filter(model="simulator"), [right, wrong]),
        (Filter(status="open"), [wrong]),
        (Filter(diagnosis="solved"), [right]),
        (Filter(outcome="worked"), [table]),
        (Filter(outcome=""), [right, wrong]),
        (Filter(tag="q3"), [table]),
        (Filter(tag="ü'"), [table]),
        (Filter(batch=batch), [right]),
        (Filter(ids=(wrong.id, 99)), [wrong]),
        (Filter(ids=()), []),
        (Filter("sayac", status="finished"), [right]),
    ]:
        assert found(log, where) == [each.id for each in expected], where
        assert log.count(where) == len(expected)
    assert log.choices().tags == ["q3", "q33", "ü'"]
    assert [each.id for each in log.sessions("", 1, Order("tokens"))] == [right.id]


def test_metrics_cover_just_the_filtered_sessions(log):
    first, second = solved(log), solved(log)
    second.backtrack("abonelik")
    second.run()
    first.annotate(outcome="failed")
    second.annotate(outcome="worked")
    typed(log, "Left out", "x").annotate(outcome="worked")
    metrics = measure(log, Filter(task="demo"), Control())
    figures, records = metrics.whole.figures, (first.record, second.record)
    assert figures["thoughts"] == sum(len(each.graph) - 1 for each in records) / 2
    assert figures["tokens"] == sum(each.usage.tokens for each in records) / 2
    assert (figures["depth"], figures["backtracks"], figures["worked"]) == (3, 1 / 8, 0.5)
    assert [each.figures["worked"] for each in metrics.periods] == [0, 1]
    assert metrics.periods[0].figures["calls"] == 8
    assert metrics.results == {"pruned": 1, "solved": 1}
    assert measure(log, Filter(task="none"), Control()) is None


def test_diversity_runs_from_the_same_words_to_none_alike(log):
    assert diversity(typed(log, "?", "Same", "same").graph) == 0
    assert diversity(typed(log, "?", "abc", "xyz").graph) == 1
    assert diversity(typed(log, "?", "alone").graph) is None


def test_the_users_reason_for_a_score_is_found(log):
    session = typed(log, "Which queue?", "Kafka")
    session.edit("A", Thought("Kafka", overall=5, user_rationale={"overall": "Okonkwo runs it"}))
    assert found(log, "okonkwo") == [session.id]


def test_an_imported_history_is_not_listed_as_open(log, tot, tmp_path):
    (tmp_path / "chat.json").write_text(json.dumps(chatgpt()))
    tot("import", tmp_path / "chat.json")
    assert [each.state for each in log.sessions()] == ["ended"]
    counts = [log.count(Filter(status=each)) for each in ("open", "ended")]
    assert (counts, log.count(Filter(result="ended"))) == ([0, 1], 1)
    assert measure(log, Filter(), Control()).results == {"ended": 1}
