"""The metrics of the filtered sessions, one run at a time: each as a figure and as a plot."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QStackedWidget

from tot_gui.log.metrics import Metrics, Part, Period, measure, parts_of
from tot_gui.log.queries import Filter, Lesson
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.text import counted
from tot_gui.thoughts.wording import format_money
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.log import words
from tot_gui.ui.log.links import show_sessions
from tot_gui.ui.log.parts_table import PartsTable
from tot_gui.ui.log.trend import Trend
from tot_gui.ui.log.watching import LogWatcher
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    clear,
    column,
    empty_state,
    holder,
    label,
    named,
    row,
    scrolling,
)

_COLUMNS = 4
_ALWAYS = ("thoughts", "depth", "backtracks", "worked")
_MOST_LESSONS = 200
_REFRESH_MS = 3000


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{round(value, 1 if value >= 1 else 3):g}"


def _duration(seconds: float) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= length:
            return f"{_number(seconds / length)} {unit}"
    return f"{seconds * 1000:.0f} ms" if seconds else "0 s"


class _Metric(NamedTuple):
    title: str
    meaning: str
    text: Callable[[float], str] = _number
    missing: str = "Nothing to measure yet"


_METRICS = {
    "thoughts": _Metric("Thoughts per problem", "The mean, pruned thoughts included."),
    "depth": _Metric("Mean depth", "The deepest level that each session reached."),
    "backtracks": _Metric("Backtracks per step", "Dead ends, over steps that made thoughts."),
    "worked": _Metric(
        "Outcomes that worked",
        "Of the sessions with a recorded outcome. Partly does not count.",
        "{:.0%}".format,
        "Select a session and press Outcome to record one",
    ),
    "seconds": _Metric(
        "Time to decision",
        "The median of finished sessions. It runs from the start to the last step.",
        _duration,
    ),
    "diversity": _Metric(
        "Diversity of siblings",
        "From 0 for the same words to 1 for none alike. It is the share of letter triples that "
        "two siblings do not have in common, on an even sample when there are many sessions.",
        "{:.2f}".format,
    ),
    "calls": _Metric("Calls per session", "Requests put to a model, without cache hits."),
    "tokens": _Metric("Tokens per session", "Prompts and replies together."),
    "failed": _Metric("Failed calls", "Attempts that failed, per session."),
    "cost": _Metric("Money per session", "Where a model's price is known.", format_money),
}


class _Measured(NamedTuple):
    parts: list[Part]
    part: Part | None
    metrics: Metrics | None
    lessons: list[Lesson]


class Dashboard(QStackedWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._log = window, window.workspace.log
        self._where = Filter()
        self._measured: _Measured | None = None
        self._measuring = Latest(window.jobs, self)
        self._results = row(spacing=10)
        self._span = ElidedLabel(role="dim")
        self.tiles: dict[str, _Tile] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        self.parts = PartsTable()
        self.parts.itemSelectionChanged.connect(self._measure)
        self.lessons = _Lessons(window)
        board = column(self.parts, row(self._results, None, self._span), (self._grid, 1))
        board.setContentsMargins(16, 0, 16, 14)
        advice = "The dashboard measures the sessions that pass the filters above."
        self.addWidget(scrolling(holder(board)))
        self.addWidget(empty_state("chart-bar", "No sessions to measure", advice))
        LogWatcher(self, window.workspace, self._measure, _REFRESH_MS)

    def set_filter(self, where: Filter) -> None:
        self._where = where
        if self.isVisible():
            self._measure()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.tiles:
            for at, (name, metric) in enumerate(_METRICS.items()):
                self.tiles[name] = _Tile(name, metric)
                self._grid.setColumnStretch(at % _COLUMNS, 1)
            self._arrange([*_METRICS])
        self._measure()

    def _measure(self) -> None:
        log, where, before = self._log, self._where, self.parts.chosen

        def work(control: Control) -> _Measured:
            parts = parts_of(log, where)
            same = [each for each in parts if before and each.where.batch == before.where.batch]
            part = next(iter(same or parts), None)
            metrics = part and measure(log, part.where, control)
            return _Measured(parts, part, metrics, log.lessons(where, _MOST_LESSONS))

        self._measuring.start(work, self._take)

    def _take(self, measured: _Measured) -> None:
        parts, part, metrics, lessons = measured
        self.setCurrentIndex(0 if metrics else 1)
        if part is None or metrics is None or measured == self._measured:
            return
        self._measured = measured
        self.parts.show_parts(parts, part)
        self.lessons.show_lessons(lessons)
        clear(self._results)
        for value, title in words.RESULTS.items():
            if count := metrics.results[value]:
                choose = partial(
                    show_sessions,
                    self._window,
                    f"{part.title}: {title}",
                    replace(part.where, result=value),
                )
                link = button(f"{title} {count:,}", choose, "link")
                link.setIcon(icon(*words.MARKS[value]))
                self._results.addWidget(add_meanings(link))
        size = metrics.whole.sessions / len(metrics.periods)
        each = "one session" if size == 1 else f"about {counted(round(size), 'session')}"
        self._span.setText(f"Oldest to newest, {each} a bar")
        for tile in self.tiles.values():
            tile.show_metrics(metrics)
        self._arrange([n for n in _METRICS if n in _ALWAYS or metrics.whole.figures[n]])

    def _arrange(self, names: list[str]) -> None:
        """A run with no calls, prices or times gets no tiles for them."""
        grid, (last, taken) = self._grid, divmod(len(names), _COLUMNS)
        for at, name in enumerate(names):
            grid.addWidget(self.tiles[name], *divmod(at, _COLUMNS))
        for name, tile in self.tiles.items():
            tile.setVisible(name in names)
        grid.addWidget(self.lessons, last, taken, 1, _COLUMNS - taken)
        for line in range(grid.rowCount()):
            grid.setRowStretch(line, int(line <= last))


class _Tile(QFrame):
    def __init__(self, name: str, metric: _Metric) -> None:
        super().__init__()
        self.setProperty("role", "card")
        named(self, metric.title, metric.meaning)
        self._name, self._metric = name, metric
        self.figure = label("", "figure")
        self._note = ElidedLabel(role="small")
        self.trend = Trend(metric.text)
        head = row((ElidedLabel(metric.title, "heading"), 1), self.figure)
        layout = column(head, self._note, (self.trend, 1), spacing=0)
        layout.setContentsMargins(12, 6, 12, 4)
        self.setLayout(layout)

    def show_metrics(self, metrics: Metrics) -> None:
        whole, metric = metrics.whole.figures[self._name], self._metric
        self.figure.setText("–" if whole is None else metric.text(whole))
        note = metric.meaning.partition(". ")[0].rstrip(".")
        if self._name == "worked":
            note = f"Of {counted(metrics.outcomes_recorded, 'recorded outcome')}"
        if self._name == "cost" and whole:
            note = f"{format_money(whole * metrics.whole.sessions)} in all"
        self._note.setText(metric.missing if whole is None else note)
        self.setAccessibleDescription(self.figure.text())
        self.trend.show_bars(
            [each.figures[self._name] for each in metrics.periods],
            [words.when(each.start) for each in metrics.periods],
            [self._tip(each) for each in metrics.periods],
            whole,
        )

    def _tip(self, period: Period) -> str:
        value = period.figures[self._name]
        figure = "Nothing to measure" if value is None else self._metric.text(value)
        return f"{figure}\n{counted(period.sessions, 'session')} from {words.when(period.start)}"


class _Lessons(QFrame):
    """Of all the filtered sessions, whichever run is plotted."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._lessons: list[Lesson] = []
        self.list = EntryList("Lessons", self._entry)
        self.list.setStyleSheet("background: transparent")
        self.list.setMinimumHeight(80)
        self.list.chosen.connect(lambda at: window.open_session(self._lessons[at].session))
        self._advice = ElidedLabel("Select a session and press Outcome to record one", "small")
        layout = column(label("Lessons", "heading"), self._advice, (self.list, 1), spacing=2)
        layout.setContentsMargins(12, 10, 6, 4)
        self.setLayout(layout)

    def show_lessons(self, lessons: list[Lesson]) -> None:
        self._advice.setVisible(not lessons)
        if lessons != self._lessons:
            self._lessons = lessons
            self.list.set_count(len(lessons))

    def _entry(self, at: int) -> Entry:
        lesson = self._lessons[at]
        outcome = words.OUTCOMES.get(lesson.outcome, "")
        return Entry(
            lesson.text, f"#{lesson.session} · {lesson.title}", "school-outline", aside=outcome
        )
