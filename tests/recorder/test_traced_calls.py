"""OpenTelemetry's real SDK and instrumentors, around the real OpenAI client, on loopback."""

import asyncio
import gc
import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai
import pytest
from openinference.instrumentation.openai import OpenAIInstrumentor as OpenInference
from opentelemetry.instrumentation.genai.openai import OpenAIInstrumentor as GenAI
from opentelemetry.sdk.trace import TracerProvider

import tot_gui
from tests.loopback import Fail
from tests.providers.conftest import server as server
from tot_gui.session.recorder import span_processor, tracing
from tot_gui.thoughts.messages import Message

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
both = pytest.mark.parametrize("convention", [GenAI, OpenInference], ids=["GenAI", "OpenInference"])


@pytest.fixture
def provider():
    tracing.say_once.cache_clear()
    made = TracerProvider(shutdown_on_exit=False)
    made.add_span_processor(tot_gui.span_processor())
    return made


@pytest.fixture
def instrument(provider, server, monkeypatch):
    """Returns a client."""
    monkeypatch.setenv(CAPTURE, "span_only")
    started = []
    with openai.OpenAI(base_url=server.url, api_key="the-secret-key", max_retries=0) as client:

        def start(*conventions):
            for each in conventions:
                started.append(each())
                started[-1].instrument(tracer_provider=provider)
            return client

        yield start
    for each in reversed(started):
        each.uninstrument()


@pytest.fixture
def search():
    with tot_gui.record("Make 24") as recording:
        yield recording


def ask(client, text, **more):
    messages = [{"role": "user", "content": text}]
    return client.chat.completions.create(model="small", messages=messages, **more)


def read_calls(log, search, thought=None):
    record = log.load(search.id)
    return record.calls_behind(record.graph[search[thought].id])


def list_texts(log, search, thought=None):
    return [(each.request.prompt, each.reply.text) for each in read_calls(log, search, thought)]


@both
def test_a_call_arrives_whole_and_none_from_outside(log, server, search, instrument, convention):
    client, step = instrument(convention), search.add("13 - 9 = 4")
    tool = {"id": "1", "type": "function", "function": {"name": "add", "arguments": '{"a":4}'}}
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    messages = [
        {"role": "system", "content": "Judge it."},
        {"role": "user", "content": [{"type": "text", "text": "Größe?"}, picture]},
        {"role": "assistant", "tool_calls": [tool]},
        {"role": "tool", "tool_call_id": "1", "content": "8"},
        {"role": "user", "content": "is it sure?"},
    ]
    parameters = {"temperature": 0.2, "max_tokens": 50, "seed": 3, "stop": ["END"]}
    ask(client, "before")
    with search.calls_for(step, purpose="score"):
        client.chat.completions.create(model="small", messages=messages, **parameters)
    ask(client, "after")
    [call] = log.load(search.id).calls
    assert read_calls(log, search, step) == [call]
    assert call.request.messages == (
        Message("system", "Judge it."),
        Message("user", "Größe?\n[image]"),
        Message("assistant", '[tool call: add({"a":4})]'),
        Message("tool", "8"),
        Message("user", "is it sure?"),
    )
    assert (call.request.purpose, call.list_parameters()) == ("score", parameters)
    assert (call.model.model, call.reply.text) == ("small", "IS IT SURE?")
    assert (call.reply.prompt_tokens, call.reply.completion_tokens) == (3, 3)
    assert call.seconds > 0 and log.load(search.id).usage.tokens == 6
    assert len(server.received) == 3


@both
def test_each_thread_and_task_has_its_own_thought(log, server, search, instrument, convention):
    client, ids = instrument(convention), [search.add(f"t{n}", id=f"t{n}") for n in range(4)]
    together = threading.Barrier(len(ids), timeout=30)
    server.script = lambda prompt: (together.wait(), prompt.upper())[1]

    def score(thought):
        with search.calls_for(thought):
            ask(client, thought)

    async def score_later(client, thought):
        with search.calls_for(thought):
            await asyncio.sleep(0)
            await ask(client, f"{thought} again")

    async def score_all():
        async with openai.AsyncOpenAI(base_url=server.url, api_key="none") as client:
            await asyncio.gather(*(score_later(client, each) for each in ids))

    with ThreadPoolExecutor(len(ids)) as pool:
        list(pool.map(score, ids))
    asyncio.run(score_all())
    for each in ids:
        asked = [each, f"{each} again"]
        assert list_texts(log, search, each) == [(text, text.upper()) for text in asked]


@both
def test_a_stream_belongs_to_the_block_that_began_it(log, search, instrument, convention):
    client, first, second = instrument(convention), search.add("a"), search.add("b")
    with search.calls_for(None, "propose"):
        with search.calls_for(first):
            stream = ask(client, "a long stream", stream=True)
        ask(client, "outer")
    with search.calls_for(second):
        list(stream)
    assert list_texts(log, search, first) == [("a long stream", "A LONG STREAM")]
    assert list_texts(log, search) == [("outer", "OUTER")]
    assert list_texts(log, search, second) == []


@both
def test_a_failure_is_logged_without_the_key(log, server, search, instrument, convention):
    client = instrument(convention)
    server.script = lambda _: Fail(400, "The prompt is too long.")
    with search.calls_for(None):
        with pytest.raises(openai.BadRequestError):
            ask(client, "one")
        server.key = "another"
        with pytest.raises(openai.AuthenticationError, match="the-secret-key"):
            ask(client, "two", extra_headers={"x-token": "the-secret-key"})
    calls = read_calls(log, search)
    assert "The prompt is too long." in calls[0].reply.fault
    assert log.load(search.id).usage.failed == 2 and "the-secret-key" not in repr(calls)


@pytest.mark.parametrize("order", [(GenAI, OpenInference), (OpenInference, GenAI)])
@pytest.mark.parametrize("capture", ["span_only", "no_content"])
def test_a_call_traced_twice_is_logged_once(
    log, search, instrument, provider, monkeypatch, order, capture
):
    monkeypatch.setenv(CAPTURE, capture)
    provider.add_span_processor(tot_gui.span_processor())
    client = instrument(*order)
    with search.calls_for(None), provider.get_tracer("mine").start_as_current_span("level"):
        ask(client, "one")
        ask(client, "two")
    assert list_texts(log, search) == [("one", "ONE"), ("two", "TWO")]


def test_a_span_with_no_messages_is_counted_and_said_once(
    log, search, instrument, monkeypatch, capsys
):
    monkeypatch.delenv(CAPTURE)
    client = instrument(GenAI)
    with search.calls_for(None):
        ask(client, "one")
        ask(client, "two")
    assert list_texts(log, search) == [("", "")] * 2 and log.load(search.id).usage.tokens == 4
    assert capsys.readouterr().err.count(CAPTURE) == 1


def test_a_conversation_past_the_limit_on_attributes_is_whole(log, search, instrument):
    client = instrument(OpenInference)
    messages = [{"role": "user", "content": f"m{n}"} for n in range(90)]
    with search.calls_for(None):
        client.chat.completions.create(model="small", messages=messages, temperature=0.5)
    [call] = read_calls(log, search)
    assert [each.text for each in call.request.messages] == [f"m{n}" for n in range(90)]
    assert (call.model.model, call.list_parameters()) == ("small", {"temperature": 0.5})


@both
def test_the_program_goes_on_when_its_session_is_gone(log, instrument, convention, capsys):
    client = instrument(convention)
    with tot_gui.record("Gone") as search:
        with pytest.raises(tot_gui.InputError, match="no thought"), search.calls_for("nobody"):
            pass
        with search.calls_for(None):
            log.delete([search.id])
            assert [ask(client, "on").choices[0].message.content for _ in "ab"] == ["ON", "ON"]
    assert capsys.readouterr().err.count("a model call was not logged. Session 1 was deleted") == 1


CHAT, LLM = {"gen_ai.operation.name": "chat"}, {"openinference.span.kind": "LLM"}
TWO = [{"parts": [{"type": "reasoning", "content": "hm"}, {"type": "text", "content": "a"}]}, "b"]


@pytest.mark.parametrize(
    ("attributes", "texts"),
    [
        ({"gen_ai.operation.name": "embeddings", "gen_ai.input.messages": "x"}, None),
        ({"openinference.span.kind": "CHAIN", **CHAT}, None),
        (
            {"gen_ai.system_instructions": '[{"type": "text", "content": "S"}]', **CHAT}
            | {"gen_ai.input.messages": '[{"role": "user", "pa'},
            ('[system]\nS\n\n[user]\n[{"role": "user", "pa', ""),
        ),
        (
            {"gen_ai.prompt.0.content": "p", "gen_ai.completion.0.content": "r"}
            | {"llm.request.type": "chat", "gen_ai.usage.prompt_tokens": "many"},
            ("p", "r"),
        ),
        ({"gen_ai.output.messages": json.dumps(TWO), **CHAT}, ("", "[reply 1]\na\n\n[reply 2]\nb")),
        (
            {"llm.prompts.0.prompt.text": "p", "llm.choices.0.completion.text": "r"} | LLM,
            ("p", "r"),
        ),
        ({"llm.input_messages.0.message.content": "a\0\ud800", **LLM}, ("a\ufffd\ufffd", "")),
        ({"llm.input_messages.0.message.content": "__REDACTED__", **LLM}, ("", "")),
    ],
)
def test_other_spans_written_by_hand(log, search, provider, attributes, texts):
    with search.calls_for(None):
        provider.get_tracer("mine").start_span("span", attributes=attributes).end()
    assert list_texts(log, search) == ([texts] if texts else [])


def test_a_span_that_ends_in_the_middle_of_a_write_waits(log, provider):
    """As when the garbage collector finds an abandoned stream."""
    with tot_gui.record("Make 24") as search:
        with search.calls_for(None):
            span = provider.get_tracer("mine").start_span("span", attributes=CHAT)
        search._change("Add", None, lambda draft, *_: (draft.move_cursor(calls=1), span.end()))
        assert read_calls(log, search) == []
    assert len(read_calls(log, search)) == 1


def test_a_span_that_never_ends_is_not_held(search, provider):
    with search.calls_for(None):
        span = provider.get_tracer("mine").start_span("span", attributes=CHAT)
    key = (span.context.trace_id, span.context.span_id)
    assert key in span_processor.PROCESSOR._begun
    del span
    gc.collect()
    assert key not in span_processor.PROCESSOR._begun


def run_python(source):
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)


def test_recording_needs_no_opentelemetry():
    done = run_python(
        "import sys; sys.modules['opentelemetry'] = None\n"
        "from tot_gui import *\n"
        "with record('p') as search, search.calls_for(None): print(search.add('a', id='ok'))\n"
        "span_processor()"
    )
    assert done.stdout == "ok\n" and "Install opentelemetry-sdk." in done.stderr


def test_the_documented_example(log, server, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "programs.md").read_text("utf-8")
    [source] = [each for each in re.findall(r"```python\n(.*?)```", page, re.S) if "span_" in each]
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    assert run_python(source).stderr == ""
    [call] = log.load(1).calls
    assert (call.request.purpose, call.reply.text) == ("score", server.prompts[0].upper())
