"""One ticket under review: its text, and the codes that it might have."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QWidget

from tot_gui.experiments.tickets.verdicts import Verdict, likeliest_codes
from tot_gui.tasks.ticket.categories import CategoryTree, CodePath, code_text, trimmed
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.forms import narrow_box
from tot_gui.ui.tickets.loading import Coded
from tot_gui.ui.widgets import ElidedLabel, button, column, empty_state, holder, label, named, row

_LONGEST_SHOWN = 20_000


class TicketView(QWidget):
    MOST_CODES = 5

    def __init__(
        self,
        window: Window,
        rule: Callable[[Verdict, CodePath], None],
        open_tree: Callable[[], None],
    ) -> None:
        super().__init__()
        self._log, self._rule = window.workspace.log, rule
        self._loading = Latest(window.jobs, self)
        self._tree: CategoryTree | None = None
        self._verdict: Verdict | None = None
        self._codes: list[tuple[CodePath, float | None]] = []
        self._name = ElidedLabel(role="title")
        self._flag = label("Perhaps none of these", "badge")
        self._label = label(role="dim", wrap=True)
        self.text = named(QPlainTextEdit(), "Ticket text")
        self.text.setReadOnly(True)
        self.text.setTabChangesFocus(True)
        self.codes = EntryList("Likeliest codes", self._entry)
        self.codes.setFixedHeight(self.MOST_CODES * (2 * self.fontMetrics().height() + 14) + 4)
        self.codes.doubleClicked.connect(self.confirm)
        self.other = narrow_box("Another code")
        self.other.setEditable(True)
        self.other.setInsertPolicy(self.other.InsertPolicy.NoInsert)
        if (completer := self.other.completer()) and (field := self.other.lineEdit()):
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            field.setPlaceholderText("Another code…")
        self.other.activated.connect(self._offer_other)
        self._confirm = button("Use this code", self.confirm, "primary")
        named(
            self._confirm, "Use this code", "It becomes an example for later tickets (Ctrl+Enter)"
        )
        buttons = row(
            self._confirm,
            button("None of these", lambda: self._settle(())),
            (self.other, 1),
            named(button("Open its tree", open_tree), "Open its tree", "On the canvas (Enter)"),
        )
        self._content = holder(
            column(
                row((self._name, 1), self._flag),
                (self.text, 1),
                self._label,
                self.codes,
                buttons,
                ElidedLabel(
                    "1 to 5 pick a code · Ctrl+Enter uses it · Enter opens the tree", "small"
                ),
                margin=14,
            )
        )
        self._empty = empty_state("check-all", "Nothing here", "No ticket is left in this list.")
        self.setLayout(column(self._content, self._empty))

    def show_ticket(self, coded: Coded | None, at: int | None) -> None:
        self._content.setVisible(at is not None)
        self._empty.setVisible(at is None)
        if coded is None or at is None:
            self._verdict = None
            return
        ticket, verdict = coded.batch.export.tickets[at], coded.verdicts[at]
        if verdict == self._verdict:
            return
        self._verdict = verdict
        if coded.tree is not self._tree:
            self._tree = coded.tree
            self.other.clear()
            self.other.addItems([code_text(code) for code in coded.tree.codes])
        self.other.setCurrentIndex(-1)
        self._name.setText(ticket.name)
        self._flag.setVisible(verdict.fits_none)
        self.text.setPlainText(ticket.text[:_LONGEST_SHOWN])
        self._label.setText(f"Its label in the file: {code_text(ticket.label)}")
        self._label.setVisible(bool(ticket.label))
        self._list([(verdict.code, verdict.score)] if verdict.code else [])
        log = self._log
        self._loading.start(
            lambda _: likeliest_codes(log.load(verdict.session))[: self.MOST_CODES], self._list
        )

    def confirm(self) -> None:
        if self.codes.current is not None:
            self._settle(self._codes[self.codes.current][0])

    def _settle(self, code: CodePath) -> None:
        if self._verdict:
            self._rule(self._verdict, code)

    def _list(self, codes: list[tuple[CodePath, float | None]]) -> None:
        self._codes = codes
        self.codes.set_count(len(codes))
        self.codes.highlight(0 if codes else None)
        self._confirm.setEnabled(bool(codes))

    def _offer_other(self, at: int) -> None:
        if self._tree:
            code = trimmed(self._tree.codes[at])
            others = [each for each in self._codes if each[0] != code]
            self._list([(code, dict(self._codes).get(code)), *others][: self.MOST_CODES])
            self.codes.setFocus()

    def _entry(self, at: int) -> Entry:
        code, score = self._codes[at]
        aside = "" if score is None else f"{score:.2f}"
        return Entry(code[-1], code_text(code[:-1]), f"numeric-{at + 1}-box-outline", aside=aside)
