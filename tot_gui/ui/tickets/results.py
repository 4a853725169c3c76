"""The Results tab: how often the search was right, where it went wrong, and better weights."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from tot_gui.thoughts.snapshot import DiagnosisKind
from tot_gui.thoughts.text import counted, shorten
from tot_gui.tickets.batches.outcome import SUGGESTED_GROUPS, Outcome
from tot_gui.tickets.coding.local.scorer import KEYWORDS_ONLY
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.tickets.entries import brief, open_tree, ticket_entry
from tot_gui.ui.tickets.export import ChartDialog
from tot_gui.ui.tickets.fitting import FitDialog
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.widgets import ElidedLabel, button, clear, column, holder, label, row

_MOST_LEVELS = 3
_BASELINE = "by always guessing the commonest"
_DIAGNOSES: dict[DiagnosisKind, tuple[str, str, str]] = {
    "lost_final_pick": (
        "Lost the last pick",
        "The right code survived, but another scored higher.",
        "podium-silver",
    ),
    "pruned": ("Pruned", "The right code, or a branch above it, was cut.", "content-cut"),
    "never_proposed": (
        "Never proposed",
        "The right code ranked too low, or is not in the tree.",
        "eye-off-outline",
    ),
}


class _Group(NamedTuple):
    entry: Entry
    rows: list[int]


class _Groups(QWidget):
    def __init__(self, name: str, on_pick: Callable[["_Groups"], None]) -> None:
        super().__init__()
        self.groups: list[_Group] = []
        self.list = EntryList(name, lambda at: self.groups[at].entry)
        self.list.selectionModel().currentChanged.connect(lambda: on_pick(self))
        self.setLayout(column(_heading(label(name, "heading")), self.list, spacing=0))

    def fill(self, groups: list[_Group]) -> None:
        self.groups = groups
        self.list.set_count(len(groups))
        self.setVisible(bool(groups))


class ResultsTab(QWidget):
    def __init__(self, window: Window, state: TicketsState, code_again: Callable[[], None]) -> None:
        super().__init__()
        self._window, self._state = window, state
        self._coded: Outcome | None = None
        self._rows: list[int] = []
        self._picked = ("", "")  # the title and detail of the group on show
        self._figures = row(spacing=10)
        self._note = label(role="dim", wrap=True)
        self._fit = button(
            "Fit weights to my labels…", lambda: FitDialog(window, state, code_again).open()
        )
        self.misses = _Groups("Why the misses were missed", self._pick)
        self.confusions = _Groups("Most confused codes", self._pick)
        self.codes = _Groups("Tickets by final code", self._pick)
        self._title = ElidedLabel(role="heading")
        self.tickets = EntryList("Tickets in the group", self._entry)
        self.tickets.chosen.connect(self._open)

        halves = QSplitter()
        halves.addWidget(
            holder(column(self.misses, (self.confusions, 1), (self.codes, 1), spacing=0))
        )
        hint = label("A click opens its tree", "dim")
        halves.addWidget(holder(column(_heading(self._title, hint), self.tickets, spacing=0)))
        halves.setChildrenCollapsible(False)
        halves.setSizes([560, 720])
        top = column(
            self._figures, row((self._note, 1), self._fit, button("Chart…", self._chart)), margin=14
        )
        self.setLayout(column(top, (halves, 1), spacing=0))
        self.setFocusProxy(self.tickets)
        state.coded_changed.connect(self._refresh)
        state.activity_changed.connect(lambda: self._fit.setEnabled(state.can_code))
        self._refresh()

    def _refresh(self) -> None:
        self._rows = []
        self.tickets.set_count(0)
        self._coded = coded = self._state.coded
        if coded is None:
            return
        self._show_figures(coded)
        results = coded.results
        method = coded.batch.recipe.method
        has_weights = method.is_local and method.settings.proposer.model != KEYWORDS_ONLY
        self._fit.setVisible(bool(results.labelled) and has_weights)
        self.misses.fill(
            [
                _group(*_DIAGNOSES[kind], rows)
                for kind, rows in results.misses.items()
                if kind in _DIAGNOSES
            ]
        )
        self.misses.list.setFixedHeight(self.misses.list.height_for(len(self.misses.groups)))
        self.confusions.fill(
            [
                _group(
                    brief(coded.renamed(label)),
                    f"coded as {brief(coded.renamed(code))}",
                    "swap-horizontal",
                    rows,
                )
                for label, code, rows in results.confusions
            ]
        )
        self.codes.fill(
            [
                _group(brief(code[-1:]), brief(code[:-1]) if code[1:] else "", "tag-outline", rows)
                for code, rows in ([] if results.confusions else coded.by_code)
            ]
        )
        places = [
            (group.entry[:2] != self._picked, each, at)
            for each in (self.misses, self.confusions, self.codes)
            for at, group in enumerate(each.groups)
        ]
        if places:
            _, groups, at = min(places, key=lambda place: place[0])
            groups.list.highlight(at)

    def _show_figures(self, coded: Outcome) -> None:
        results = coded.results
        clear(self._figures)
        levels = list(results.accuracy.items())
        for name, share in levels[:-1][: _MOST_LEVELS - 1] + levels[-1:]:
            what = "whole code right" if name == levels[-1][0] else f"right on {name}"
            detail = f"{results.right[name]:,} of {results.labelled:,}"
            self._figures.addWidget(_figure(f"{share:.1%}", f"{what} · {detail}"), 1)
        measured = coded.reliability
        if results.labelled:
            notes = ["Accuracy is of the search's own codes, before any review."]
            self._figures.addWidget(_figure(f"{results.commonest:.1%}", _BASELINE), 1)
        elif measured and measured.count:
            notes = ["These tickets have no codes to check against, so the examples stand in."]
            held_out = f"right on {measured.count:,} held-out examples"
            self._figures.addWidget(_figure(f"{measured.accuracy:.1%}", held_out), 1)
            self._figures.addWidget(_figure(f"{measured.commonest:.1%}", _BASELINE), 1)
        elif self._state.loaded.is_suggested:
            notes = [SUGGESTED_GROUPS]
        else:
            notes = ["These tickets have no labels, so there is no accuracy to show."]
        for count, what in (
            (len(coded.accepted), "accepted in bulk"),
            (results.reviewed, "reviewed by you"),
            (results.flagged, "perhaps none of these"),
        ):
            if count:
                self._figures.addWidget(_figure(f"{count:,}", what))
        self._note.setText(" ".join([*notes, *coded.caveats]))

    def _pick(self, groups: _Groups) -> None:
        if groups.list.current is None:
            return
        for other in {self.misses, self.confusions, self.codes} - {groups}:
            other.list.highlight(None)
        entry, self._rows = groups.groups[groups.list.current]
        self._picked = entry[:2]
        self._title.setText(f"{counted(len(self._rows), 'ticket')}: {entry.title}")
        self.tickets.set_count(len(self._rows))

    def _entry(self, at: int) -> Entry:
        assert self._coded
        entry = ticket_entry(self._coded, self._rows[at])
        wanted = self._coded.renamed(self._coded.batch.export.tickets[self._rows[at]].label)
        if not (wanted and self._coded.results.confusions):
            return entry
        return entry._replace(detail=f"Its label: {shorten(wanted[-1], 50)} · {entry.detail}")

    def _open(self, at: int) -> None:
        if self._coded and self._rows[at] in self._coded.verdicts:
            open_tree(self._window, self._state, self._coded, self._rows[at])

    def _chart(self) -> None:
        if self._coded:
            ChartDialog(self._window, self._state, self._coded).open()


def _group(title: str, detail: str, icon_name: str, rows: list[int]) -> _Group:
    return _Group(Entry(title, detail, icon_name, aside=f"{len(rows):,}"), rows)


def _heading(title: QWidget, *beside: QWidget) -> QWidget:
    layout = row((title, 1), *beside)
    layout.setContentsMargins(14, 8, 14, 4)
    return holder(layout)


def _figure(value: str, caption: str) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(
        column(label(value, "figure"), ElidedLabel(caption, "dim"), margin=10, spacing=0)
    )
    return add_meanings(frame, caption)
