"""The parts of the inspector that only show."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from tot_gui.drawing.decimals import count_decimals, format_with
from tot_gui.thoughts.calls import Call
from tot_gui.thoughts.fields import format_figures
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.ratings import describe_ratings
from tot_gui.thoughts.rubric import Criterion
from tot_gui.thoughts.task import Evidence
from tot_gui.thoughts.text import counted, format_score, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.models.call_text import NO_MESSAGES, describe_call, write_sent_parameters
from tot_gui.ui.models.naming import age_of
from tot_gui.ui.text_block import TextBlock
from tot_gui.ui.widgets import (
    ElidedLabel,
    Fold,
    button,
    column,
    label,
    named,
    plain_tip,
    row,
    show_at_once,
)

_LONGEST_REMARK = 600
_MOST_CALLS = 40
_LONGEST_VALUE = 80
_MOST_VALUES = 12  # of those in `data`; the reading pane has the rest
_TRUTHS = {"right": "right", "on_track": "on track", "wrong": "wrong"}
_OUR_ID = re.compile(r"root|t\d+-\d+x*|n\d+")  # made up by us, so it means nothing to anyone


def remarks(graph: ThoughtGraph, thought: Thought) -> Iterator[tuple[str, str]]:
    """Lines of text, each with its label role."""
    lead = "Critique: " if thought.operation == "refine" else ""
    for text, role in (
        (thought.gloss != thought.title and thought.gloss, "dim"),
        (thought.failed and "A failed attempt: it cannot win, and mutes nothing.", "danger"),
        (thought.answer not in (None, thought.text) and f"Answer: {thought.answer}", "dim"),
        (len(thought.parents) > 1 and f"Made from {_parent_labels(graph, thought)}.", "dim"),
        (thought.cut != "invalid" and thought.remark and f"{lead}{thought.remark}", "dim"),
        (thought.inferred and "Its file does not hold this link to its parents.", "dim"),
        (thought.stale and "Stale: a thought above it was edited since it was made.", "warning"),
        (
            thought.stale_score and "Its score is from an earlier prompt, rubric or scorer.",
            "warning",
        ),
        (thought.fallback and "A fallback: every call that could have chosen failed.", "warning"),
        (thought.fault and f"A call failed: {thought.fault}", "danger"),
    ):
        if isinstance(text, str) and text:
            yield shorten(text, _LONGEST_REMARK), role


def callout(text: str) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(label(text, wrap=True), margin=7))
    return frame


def criteria(graph: ThoughtGraph, thought: Thought) -> QGridLayout:
    rubric, reasons = graph.settings.rubric, dict(thought.rationale or {})
    reasons |= {about: f"You: {why}" for about, why in (thought.user_rationale or {}).items()}
    grid = QGridLayout()
    grid.setVerticalSpacing(3)
    grid.setColumnStretch(1, 1)

    def remark(text: str) -> None:
        words = label(shorten(text, _LONGEST_REMARK), "small", wrap=True)
        words.setContentsMargins(0, 0, 0, 6)  # nearer to its own criterion than to the next
        grid.addWidget(words, grid.rowCount(), 0, 1, 3)

    decimals = count_decimals(thought.criteria.values())
    unweighted = [Criterion(name, 0) for name in thought.criteria if name not in rubric.names]
    for criterion in (*rubric.criteria, *unweighted) if thought.criteria else ():
        value = thought.criteria.get(criterion.name)
        name = label(shorten(criterion.name, 18))
        name.setToolTip(plain_tip(f"{criterion.name}\n{criterion.description}".strip()))
        bar = named(QProgressBar(), criterion.name)
        bar.setValue(0 if value is None else round(100 * rubric.scale.fraction(value)))
        line = grid.rowCount()
        grid.addWidget(name, line, 0)
        grid.addWidget(bar, line, 1)
        figure = label("–" if value is None else format_with(value, decimals))
        grid.addWidget(figure, line, 2, Qt.AlignmentFlag.AlignRight)
        if given := describe_ratings(thought, criterion.name):
            remark(given)
        if criterion.name in reasons:
            remark(reasons[criterion.name])
    for about, reason in reasons.items():
        if about not in rubric.names:
            remark(reason if about == "overall" else f"{about}: {reason}")
    if thought.overall is not None and rubric.criteria:
        remark("It has one overall score, so the weights leave it alone.")
    return grid


def facts(thought: Thought, data: object) -> QGridLayout:
    """What a program or a file said of the thought, by name."""
    plain = islice(_short_values(data), _MOST_VALUES)
    found = [
        ("Id", "" if _OUR_ID.fullmatch(thought.id) else thought.id),
        ("Its checker says", _TRUTHS[thought.truth] if thought.truth and thought.parents else ""),
        *format_figures(thought).items(),
        *plain,
    ]
    grid = QGridLayout()
    grid.setVerticalSpacing(3)
    grid.setColumnStretch(1, 1)
    for line, (name, value) in enumerate(each for each in found if each[1]):
        words = ElidedLabel(shorten(value, 200))
        words.setAlignment(Qt.AlignmentFlag.AlignRight)
        words.setToolTip(plain_tip(f"{name}: {value}"[:_LONGEST_REMARK]))
        grid.addWidget(label(shorten(name, 26), "dim"), line, 0)
        grid.addWidget(words, line, 1)
    return grid


def _short_values(data: object, name: str = "data", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Those that fit on a line, by their own keys."""
    if isinstance(data, dict):
        for key, value in data.items() if depth < 2 else ():
            yield from _short_values(value, key, depth + 1)
    elif isinstance(data, float):
        yield name, format_score(data, 2)
    elif isinstance(data, int) or (isinstance(data, str) and len(data) <= _LONGEST_VALUE):
        yield name, str(data)


def evidence(found: Evidence) -> QVBoxLayout:
    lines = column(ElidedLabel(found.heading.upper(), "caption"), spacing=4)
    for text, strength in found.lines:
        amount = label(strength, "small")
        amount.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        lines.addLayout(row((label(shorten(text, 180), wrap=True), 1), amount))
    return lines


def fill_calls(
    layout: QVBoxLayout, calls: Sequence[Call], try_again: Callable[[Call], object]
) -> None:
    if calls:
        layout.addWidget(label(counted(len(calls), "call").upper(), "caption"))
    for call in calls[-_MOST_CALLS:]:
        layout.addWidget(_CallView(call, try_again))


class _CallView(QWidget):
    """One line that unfolds into the prompt and the raw reply."""

    def __init__(self, call: Call, try_again: Callable[[Call], object]) -> None:
        super().__init__()
        self._call, self._try_again = call, try_again
        self._body = QWidget()
        colour = "danger" if call.reply.has_failed else "dim_text"
        fold = named(Fold(_headline(call), self._body, colour), f"Call {call.id}")
        fold.toggled.connect(self._fill)
        self.setLayout(column(row(fold, None), self._body, spacing=2))

    def _fill(self) -> None:
        if self._body.layout() is None:
            again = button("Try again…", partial(self._try_again, self._call), "link")
            self._body.setLayout(transcript := _transcript(self._call, again))
            show_at_once(transcript)


def _headline(call: Call) -> str:
    reply = call.reply
    tokens = reply.prompt_tokens + reply.completion_tokens
    facts = [call.request.purpose, *([counted(tokens, "token")] if tokens else [])]
    if call.cached_from is not None:
        facts.append(f"cached, {age_of(call.cached_from, call.at)} old")
    elif call.seconds >= 0.05:
        facts.append(f"{call.seconds:.1f} s")
    facts += [f"attempt {call.attempt}"] if call.attempt > 1 else []
    facts += ["failed" if reply.has_failed else "stopped"] if reply.fault else []
    return " · ".join(facts)


def _transcript(call: Call, try_again: QWidget) -> QVBoxLayout:
    reply, request = call.reply, call.request
    facts = label(describe_call(call), "small", wrap=True)
    layout = column(row((facts, 1), try_again), spacing=3)
    parts = {
        "Prompt": request.prompt or NO_MESSAGES,
        "Parameters": write_sent_parameters(call),
        "Thinking": reply.thinking,
        "Reply": reply.text,
    }
    for name, text in (parts | {"Fault": reply.fault}).items():
        if text:
            block = TextBlock(name, "raw", tallest=70 if name == "Parameters" else 180)
            block.show_text(text)
            layout.addWidget(label(name, "small"))
            layout.addWidget(block)
    return layout


def _parent_labels(graph: ThoughtGraph, thought: Thought) -> str:
    return ", ".join(graph.label(parent) or "the problem" for parent in graph.parents(thought))
