"""OpenTelemetry's traces. Spans are nested by who called whom, and thoughts by what came next."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.files.traces.builder import check_count
from tot_gui.files.traces.entries import Fields, unused_id
from tot_gui.files.traces.listing import record_of
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.span_content import (
    describe_span,
    find_call,
    is_tool,
    read_input,
    read_output,
)
from tot_gui.files.traces.span_files import Span, holds_spans, list_spans
from tot_gui.files.traces.span_reading import describe_error
from tot_gui.files.traces.trace_format import Search, TraceFormat
from tot_gui.files.traces.turns import show_text
from tot_gui.thoughts.calls import Call
from tot_gui.thoughts.limits import MAX_NESTING, check_limit
from tot_gui.thoughts.text import shorten

_CLOCK_SLACK = 0.001  # seconds; some tracers round a start down to a millisecond


class Spans(TraceFormat):
    """A session for each trace, from OTLP, Jaeger's or Tempo's JSON, or the console exporter.

    Calls are read in the GenAI and OpenInference conventions, and from Vercel's AI SDK and Google's
    ADK. Calls, tools, spans with an output and the span where an error began are thoughts. The rest
    are in the problem's data.
    """

    title = "OpenTelemetry spans"

    def accepts(self, source: Source) -> bool:
        return holds_spans(source)

    def read(self, source: Source) -> list[Search]:
        traces: dict[str, dict[str, Span]] = defaultdict(dict)
        for span in sorted(list_spans(source), key=lambda each: (each.start, each.end)):
            traces[span.trace][span.id] = span  # an exporter that retries writes a span twice
        check_count(traces)
        return [_read_trace(spans, source) for spans in traces.values()]


@dataclass
class _Node:
    span: Span
    call: Call | None
    inner: list["_Node"]
    holds_call: bool  # it or a span within it
    holds_error: bool  # a span within it

    @property
    def is_step(self) -> bool:
        """A call, a tool, or where an error began."""
        is_cause = self.span.error is not None and not self.holds_error
        return bool(self.call) or is_tool(self.span) or is_cause


def _walk(nodes: list[_Node]) -> Iterator[_Node]:
    for node in nodes:
        yield node
        yield from _walk(node.inner)


def _nest(spans: dict[str, Span]) -> list[_Node]:
    """The outermost spans. Of a call's span within another, the inner one counts."""
    below: dict[str, list[Span]] = defaultdict(list)
    for span in spans.values():
        below[span.parent if span.parent in spans else ""].append(span)

    def make(span: Span, depth: int) -> _Node:
        check_limit("The nesting of its spans", depth, MAX_NESTING)
        inner = [make(each, depth + 1) for each in below.pop(span.id, ())]
        call, holds_call = find_call(span), any(each.holds_call for each in inner)
        if call and holds_call:
            first, *more = (each for each in _walk(inner) if each.call)
            if more or not call.request.prompt or (first.call and first.call.request.prompt):
                call = None
            else:  # only the outer one has the messages
                first.call = None
        holds_error = any(each.holds_error or each.span.error is not None for each in inner)
        return _Node(span, call, inner, holds_call or bool(call), holds_error)

    tops = [make(each, 1) for each in below.pop("", ())]
    if below:
        raise InputError(f"Its spans form a cycle, at or above “{shorten(next(iter(below)), 40)}”.")
    return tops


def _drop_plumbing(nodes: list[_Node]) -> list[_Node]:
    """Keep the steps, the spans that have an output, and those around them."""
    for node in nodes:
        is_whole = node.call or (is_tool(node.span) and not node.holds_call)
        node.inner = [] if is_whole else _drop_plumbing(node.inner)
    return [each for each in nodes if each.is_step or each.inner or read_output(each.span)]


class _Steps:
    """The thoughts of one trace."""

    def __init__(self, has_calls: bool) -> None:
        self.entries: list[Fields] = []
        self.calls: list[tuple[str, Call]] = []
        self._ends: list[tuple[float, str]] = []
        self._has_calls = has_calls  # without any, the outer spans are all that there is to see

    def add_all(self, nodes: list[_Node], after: list[str]) -> list[str]:
        """Each follows those that ended before it began. Returns the ids that nothing follows."""
        running: list[tuple[float, int, list[str]]] = []
        longest, its_steps = 0.0, list[tuple[float, str]]()  # the end of the one that lasts longest
        for at, node in enumerate(nodes):
            span, ended, first = node.span, list[str](), len(self._ends)
            while running and running[0][0] <= span.start:
                ended += heapq.heappop(running)[2]
            if longest > span.start:  # it forks from a step of that one, as a sub-agent does
                done = bisect_right(its_steps, span.start, key=lambda each: each[0])
                ended += [id_ for _, id_ in its_steps[max(0, done - 1) : done]]
            after = start = ended or after
            if node.is_step or not (node.inner and self._has_calls):
                self._add(node, after)
                start = [span.id]
            end = span.end - min(_CLOCK_SLACK, (span.end - span.start) / 10)
            heapq.heappush(running, (end, at, self.add_all(node.inner, start)))
            if end > longest:
                longest, its_steps = end, sorted(self._ends[first:])
            after = after[-1:]  # or two rounds of many would have an edge for every pair
        return [id_ for _, _, ids in sorted(running) for id_ in ids] or after

    def _add(self, node: _Node, after: list[str]) -> None:
        span, call = node.span, node.call
        error = _read_error(span)
        text = (call.reply.text if call else "") or read_output(span) or error
        label = f"Assistant · {call.model.model or span.name}" if call else span.name
        if is_tool(span):
            label = f"Tool · {label.removeprefix('execute_tool ')}"
        entry = {"id": span.id, "parents": after, **show_text(text or label or span.id)}
        about = {"gloss": shorten(label, 100) if text else ""}
        outcome = {"failed": bool(error), "remark": error * (error != text)}
        self.entries.append(entry | about | outcome | {"data": describe_span(span, bool(call))})
        self._ends.append((span.end, span.id))
        if call:
            number = len(self.calls) + 1
            call = replace(call, id=number, reply=replace(call.reply, call=number))
            self.calls.append((span.id, call))


def _read_error(span: Span) -> str:
    if span.error is None:
        return ""
    raised = (each.get("exception.message") for each in span.events)
    return describe_error(
        span.error or str(next(filter(None, raised), "It failed.")), span.attributes
    )


def _find_problem(nodes: list[_Node]) -> str:
    """The first input, up to that of the first call."""
    for node in _walk(nodes):
        messages = node.call.request.list_messages() if node.call else ()
        asked = [each.text for each in messages if each.role == "user"]
        if text := asked[-1] if asked else "" if is_tool(node.span) else read_input(node.span):
            return text
    return ""


def _read_trace(spans: dict[str, Span], source: Source) -> Search:
    tops, told = _nest(spans), []
    top, has_calls = tops[0].span, any(each.holds_call for each in tops)
    text = _find_problem(tops) if has_calls else read_input(top)
    root: Fields = {"id": unused_id(set(spans)), "text": text or top.name or top.id, "data": {}}
    if len(tops) == 1 and not tops[0].call and (tops[0].inner or not read_output(top)):
        root |= {"id": top.id, "remark": _read_error(top), "data": describe_span(top)}
        root["gloss"], tops = shorten(top.name, 100) * bool(text), tops[0].inner
    elif any(each.span.parent.strip("0") for each in tops):
        told.append("An outer span is not in the file, so those within it are ordered by time.")
    steps = _Steps(has_calls)
    steps.add_all(_drop_plumbing(tops) if has_calls else tops, [root["id"]])
    shown = {each["id"] for each in (root, *steps.entries)}
    others = [{"id": id_, **describe_span(span)} for id_, span in spans.items() if id_ not in shown]
    root["data"] |= {"trace_id": top.trace} | ({"other spans": others} if others else {})
    if others:
        told.append("Spans that only wrap or serve a step are in the problem's data.")
    if any(not call.request.prompt for _, call in steps.calls):
        told.append("The tracer recorded calls without their messages.")
    listing = {"thoughts": [root, *steps.entries], "assumptions": told}
    return record_of(listing, source, steps.calls)
