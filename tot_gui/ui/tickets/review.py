"""The Review tab: the least sure tickets first, each settled with a key or a click."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QSplitter

from tot_gui.thoughts.text import counted
from tot_gui.tickets.batches.outcome import Outcome
from tot_gui.tickets.batches.queues import list_disputed, list_waiting
from tot_gui.tickets.batches.revisions import LEARNT, is_revised
from tot_gui.tickets.batches.study import REVIEWS_A_ROUND
from tot_gui.tickets.coding.categories import CategoryTree, CodePath, code_text
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.acceptance import BulkStrip
from tot_gui.ui.tickets.entries import brief, open_tree, review_entry
from tot_gui.ui.tickets.learner import Learner
from tot_gui.ui.tickets.like_tickets import KEYS
from tot_gui.ui.tickets.rulings import Rulings
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.tickets.ticket_view import TicketView
from tot_gui.ui.widgets import ElidedLabel, button, choice, column, holder, icon_button, named, row

_WAITING, _DISPUTED = _QUEUES = ("queue", "missed")
_VIEWS = {
    _WAITING: "To review",
    _DISPUTED: "Differs from the file",
    "none": "Perhaps none of these",
    "learnt": LEARNT,
    "accepted": "Accepted in bulk",
    "reviewed": "Reviewed",
    "all": "All",
}
_ORDERS = {_WAITING: "The least sure first", _DISPUTED: "The scorer's surest first"}


class ReviewTab(QSplitter):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._window, self._state = window, state
        self._coded: Outcome | None = None
        self._rows: list[int] = []
        self._is_fresh = True  # the next listing is another list, and starts from its top
        self._returning: int | None = None  # the row to show again, once it is listed
        self._revised = 0
        self._listing = Latest(window.jobs, self)
        self._learner, self._rulings = Learner(self, window, state), Rulings(self, window)
        self.views = choice("Which tickets", _VIEWS)
        self.views.setMinimumContentsLength(22)
        self.search = named(QLineEdit(), "Filter tickets")
        self.search.setPlaceholderText("Filter")
        self.search.setClearButtonEnabled(True)
        self.list = EntryList("Tickets to review", self._entry)
        self._scroll = self.list.verticalScrollBar()
        self._news, self._learning = ElidedLabel(role="dim"), ElidedLabel(role="small")
        self._way_on = button("Show those that differ from the file", self._go_on)
        self.ticket = TicketView(window, state, self._learner, self._rule, self._open, self._way_on)
        self._undo = icon_button("undo", "Undo the last review (Ctrl+Z)", self._take_back)
        top = row(self.views, (self.search, 1), margin=10)
        foot, news = QFrame(), column(self._news, self._learning, spacing=0)
        foot.setProperty("role", "strip")
        foot.setLayout(row((news, 1), self._undo, margin=10))
        parts = (BulkStrip(window, state), top, (self.list, 1), foot)
        self.addWidget(holder(column(*parts, spacing=0)))
        self.addWidget(self.ticket)
        self.setChildrenCollapsible(False)
        self.setSizes([420, 880])
        self.setFocusProxy(self.list)

        self.views.currentIndexChanged.connect(self._list_afresh)
        self.search.textChanged.connect(self._list_afresh)
        self.list.selectionModel().currentChanged.connect(self._show)
        self.list.doubleClicked.connect(self._open)
        picker, cards = self.ticket.picker, self.ticket.alike.cards
        for part in (self.list, picker.list, self.ticket.text, *(each.text for each in cards)):
            part.installEventFilter(self)
        state.coded_changed.connect(self._relist)
        self._learner.changed.connect(self._relist)
        self._rulings.changed.connect(self._show_news)
        self._rulings.withdrawn.connect(self._return_to)
        self._relist()

    @property
    def current_row(self) -> int | None:
        """Of the export."""
        return None if self.list.current is None else self._rows[self.list.current]

    def showEvent(self, event: QShowEvent) -> None:
        self._show()
        self._learner.begin()

    def hideEvent(self, event: QHideEvent) -> None:
        self._learner.in_view = ()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if not (with_control or watched is self.ticket.picker.list):
                self._open()
            elif not event.isAutoRepeat():  # a key that is held must not settle tickets unread
                self.ticket.confirm(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.matches(QKeySequence.StandardKey.Undo):
            self._undo.click()
        elif event.text().isdecimal():
            self.ticket.picker.pick(int(event.text()) - 1)
        elif event.text().upper() in {*KEYS} and not with_control:
            self.ticket.alike.toggle(event.text().upper())
        elif event.text() == "/":
            self.ticket.picker.field.setFocus()
        else:
            return False
        return True

    def _view(self, key: str) -> None:
        self.views.setCurrentIndex(self.views.findData(key))

    def _go_on(self) -> None:
        self._view(_DISPUTED)
        self.list.setFocus()

    def _list_afresh(self) -> None:
        self._is_fresh = True
        self._relist()

    def _relist(self) -> None:
        coded, view, advice = self._state.coded, self.views.currentData(), self._learner.advice
        wanted, sureness = self.search.text().casefold(), advice.sureness if advice else {}
        self._listing.start(
            lambda _: _list_views(coded, sureness, wanted) if coded else {},
            lambda views: self._take(coded, view, views),
        )

    def _take(self, coded: Outcome | None, view: str, views: Mapping[str, list[int]]) -> None:
        is_new = not (coded and self._coded and coded.batch.id == self._coded.batch.id)
        if is_new:
            self._rulings.forget()  # or Undo would change a ticket that is out of sight
            self._is_fresh, self._returning = True, None
            self._view(view := _WAITING)
        has_just_ended = coded and not coded.left and (is_new or (self._coded and self._coded.left))
        if has_just_ended and view == _WAITING and not views[_WAITING] and views[_DISPUTED]:
            self._view(view := _DISPUTED)
        for at, (key, title) in enumerate(_VIEWS.items()):
            self.views.setItemText(at, f"{title} · {len(views.get(key, ())):,}")
        self._way_on.setVisible(view == _WAITING and bool(views.get(_DISPUTED)))
        self._coded = coded
        verdicts = coded.verdicts if coded else {}
        self._revised = sum(map(is_revised, verdicts.values()))
        pending = self._rulings.pending
        pending -= {each for each in pending if each not in verdicts or verdicts[each].is_reviewed}
        self._place(views.get(view, []))

    def _place(self, rows: list[int]) -> None:
        """The ticket in view stays where it is, or the next takes its place.

        So in a queue only what lies below it is put in a new order.
        """
        at, scrolled = (0, 0) if self._is_fresh else (self.list.current or 0, self._scroll.value())
        is_queue = self.views.currentData() in _QUEUES
        rows = [each for each in rows if not (is_queue and each in self._rulings.pending)]
        listed, wanted = {*rows}, () if self._is_fresh else (self._returning, self.current_row)
        first = [each for each in wanted if each is not None and each in listed]
        if is_queue:
            above = [each for each in self._rows[:at] if each in listed and each not in first]
            rows, at = [*dict.fromkeys([*above, *first, *rows])], len(above)
        elif first:
            at = rows.index(first[0])
        self._is_fresh = False
        if self._returning in listed:
            self._returning = None
        if rows != self._rows or at != self.list.current:
            self._rows = rows
            self.list.set_count(len(rows))
            self.list.doItemsLayout()
            self._scroll.setValue(scrolled)
            self.list.highlight(min(at, len(rows) - 1) if rows else None)
        self.list.viewport().update()
        self._show()
        self._show_news()

    def _entry(self, at: int) -> Entry:
        assert self._coded
        return review_entry(self._coded, self._rows[at])

    def _show(self) -> None:
        self.ticket.show_ticket(self._coded, self.current_row, self._rulings.pending)
        self._learner.in_view = self.ticket.rows if self.isVisible() else ()

    def _show_news(self) -> None:
        made, advice, coded = self._rulings.made, self._learner.advice, self._coded
        self._undo.setEnabled(bool(made))  # for Ctrl+Z
        self._undo.setVisible(bool(made))
        news = _ORDERS.get(self.views.currentData(), "In the file's order")
        if made and coded:
            rows, code = made[-1].rows, made[-1].code
            more = f" and {len(rows) - 1} more" * (len(rows) > 1)
            name = coded.batch.export.tickets[rows[0]].name
            news = f"{name}{more}: {brief(coded.renamed(code)) if code else 'none of these'}"
        self._news.setText(news)
        if not self._state.saved.learns:
            learning = "Learning from your corrections is off in Set up"
        elif advice and not advice.chances:
            learning = "These suggestions do not learn from your reviews"
        elif advice and advice.reviews:
            changed = counted(self._revised, "suggestion")
            learning = f"Learnt from {counted(len(advice.reviews), 'review')} · {changed} changed"
        else:
            learning = f"The suggestions learn from every {REVIEWS_A_ROUND} reviews"
        self._learning.setText(learning)

    def _open(self) -> None:
        if self._coded and self.current_row is not None:
            open_tree(self._window, self._state, self._coded, self.current_row)

    def _rule(
        self, coded: Outcome, rows: Sequence[int], code: CodePath, tree: CategoryTree
    ) -> None:
        """The next ticket comes at once, with no wait for the log."""
        self._returning = None
        self._rulings.rule(coded, rows, code, tree)
        self.ticket.picker.field.clear()
        self._place(self._rows)
        self.list.setFocus()

    def _take_back(self) -> None:
        self._rulings.undo()
        self.list.setFocus()

    def _return_to(self, at: int) -> None:
        self._returning = at


def _list_views(coded: Outcome, sureness: Mapping[int, float], wanted: str) -> dict[str, list[int]]:
    tickets, verdicts = coded.batch.export.tickets, coded.verdicts

    def is_wanted(at: int) -> bool:
        codes = (code_text(coded.renamed(each)) for each in (verdicts[at].code, tickets[at].label))
        return wanted in " ".join([tickets[at].name, tickets[at].text, *codes]).casefold()

    views = {
        _WAITING: list_waiting(coded, coded.target, sureness),
        _DISPUTED: list_disputed(coded),
        "none": [at for at, each in verdicts.items() if each.fits_none],
        "learnt": [at for at, each in verdicts.items() if is_revised(each)],
        "accepted": sorted(coded.accepted),
        "reviewed": [at for at, each in verdicts.items() if each.is_reviewed],
        "all": list(verdicts),
    }
    if not wanted:
        return views
    found = {*filter(is_wanted, verdicts)}
    return {key: [at for at in rows if at in found] for key, rows in views.items()}
