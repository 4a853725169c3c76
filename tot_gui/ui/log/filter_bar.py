"""The search field and filters above the Log page."""

import time
from collections.abc import Mapping
from datetime import date, timedelta

from msgspec.structs import replace
from PySide6.QtCore import QDate, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QWidget

from tot_gui.log.queries import Choices, Filter
from tot_gui.thoughts.text import shorten
from tot_gui.ui.log import words
from tot_gui.ui.log.search_box import search_box
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import button, column, holder, label, named, restyle, row

_BETWEEN = "between"
_PERIODS = {"1": "Today", "7": "Last 7 days", "30": "Last 30 days", _BETWEEN: "Between…"}
_FIELDS = ("status", "diagnosis", "outcome", "task", "model", "tag")  # the last come and go
_LONGEST_CHOICE = 40


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = search_box("Search the log", "Search problems, thoughts and notes")
        self._boxes = {name: _Choice(name) for name in ("date", *_FIELDS)}
        self._boxes["date"].offer(_PERIODS)
        self._boxes["status"].offer(words.STATUSES)
        self._boxes["diagnosis"].offer(words.DIAGNOSES)
        self._boxes["outcome"].offer(words.OUTCOMES | {"": "No outcome yet"})
        self._first_day, self._last_day = _day("First day", -7), _day("Last day", 0)
        self._days = holder(row(self._first_day, label("to", "dim"), self._last_day))
        self._scope = Filter()
        self._scope_button = button("", self._widen)
        self._scope_button.setIcon(icon("close"))
        self._scope_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._scope_button.setProperty("state", "set")
        self._clear = button("Clear", self.clear, "link")
        self.setLayout(
            column(
                row(self._scope_button, (self.search, 1), self._days),
                row(*self._boxes.values(), self._clear, None, spacing=6),
            )
        )
        self.offer(Choices([], [], []))
        self.search.textChanged.connect(self._announce)
        for box in self._boxes.values():
            box.currentIndexChanged.connect(self._announce)
        for day in (self._first_day, self._last_day):
            day.dateChanged.connect(self._announce)
        self._show_what_is_set()

    @property
    def where(self) -> Filter:
        chosen = {name: self._boxes[name].currentData() for name in _FIELDS} | self._times()
        return replace(
            self._scope,
            search=self.search.text().strip(),
            **{name: value for name, value in chosen.items() if value is not None},
        )

    def offer(self, choices: Choices) -> None:
        for name, values in zip(
            ("task", "model", "tag"), (choices.tasks, choices.models, choices.tags), strict=True
        ):
            box = self._boxes[name]
            box.offer({value: value for value in values})
            box.setVisible(box.count() > (2 if name == "task" else 1) or box.currentIndex() > 0)

    def narrow_to(self, caption: str, scope: Filter) -> None:
        with QSignalBlocker(self):
            self.search.clear()
            for box in self._boxes.values():
                box.setCurrentIndex(0)
        self._scope = scope
        self._scope_button.setText(shorten(caption, 60).replace("&", "&&"))
        named(self._scope_button, f"Only: {caption}", "Show all sessions again")
        self._announce()

    def clear(self) -> None:
        self.narrow_to("", Filter())

    def _widen(self) -> None:
        self._scope = Filter()
        self._announce()

    def _times(self) -> dict[str, float]:
        period = self._boxes["date"].currentData()
        if period != _BETWEEN:
            return {"since": _midnight(date.today(), 1 - int(period))} if period else {}
        first, last = sorted(
            date(each.year(), each.month(), each.day())
            for each in (self._first_day.date(), self._last_day.date())
        )
        return {"since": _midnight(first, 0), "until": _midnight(last, 1)}

    def _announce(self) -> None:
        self._show_what_is_set()
        self.changed.emit()

    def _show_what_is_set(self) -> None:
        self._days.setVisible(self._boxes["date"].currentData() == _BETWEEN)
        self._scope_button.setVisible(self._scope != Filter())
        self._clear.setVisible(self.where != Filter())
        for box in self._boxes.values():
            restyle(box, "state", "set" if box.currentIndex() else "")


class _Choice(QComboBox):
    """Its first entry is "any", with None as its data."""

    def __init__(self, name: str) -> None:
        super().__init__()
        add_meanings(named(self, name.capitalize()), name)
        self._titles: Mapping[str, str] = {}
        self.addItem(f"Any {name}")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(70)
        self.setMaximumWidth(190)

    def offer(self, titles: Mapping[str, str]) -> None:
        """What is chosen stays, even when no session has it any more."""
        current = self.currentData()
        if current is not None and current not in titles:
            titles = {**titles, current: self.currentText()}
        if titles == self._titles:
            return
        self._titles = titles
        with QSignalBlocker(self):
            self.model().removeRows(1, self.count() - 1)
            for value, title in titles.items():
                self.addItem(shorten(title, _LONGEST_CHOICE), value)
            self.setCurrentIndex(0 if current is None else self.findData(current))


def _day(name: str, days_from_now: int) -> QDateEdit:
    box = named(QDateEdit(QDate.currentDate().addDays(days_from_now)), name)
    box.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
    box.setDisplayFormat("yyyy-MM-dd")
    return box


def _midnight(day: date, days_later: int) -> float:
    return time.mktime((day + timedelta(days_later)).timetuple())
