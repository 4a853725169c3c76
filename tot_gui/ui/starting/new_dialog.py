"""The New dialog: the ways to start on the left, and the chosen one's form on the right."""

from PySide6.QtWidgets import QStackedWidget

from tot_gui.session.session import Session
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.form_draft import DraftedPage
from tot_gui.ui.shell.hooks import NewPage
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.widgets import column, label, row

# Of the starters that other parts of the window lead to.
OPTIONS_PLACE, TABLE_PLACE, TRACE_PLACE = 30, 40, 48


class NewDialog(Dialog):
    def __init__(self, window: Window, place: int = 0) -> None:
        """`place` is that of the starter to show first."""
        super().__init__(window, "New", "Start")
        self._window = window
        self._starters = starters = sorted(window.hooks.starters, key=lambda each: each.place)
        self._pages: dict[int, NewPage] = {}
        self._stack = QStackedWidget()
        self._title, self._advice = label(role="title"), label(role="dim", wrap=True)
        self.ways = EntryList(
            "Ways to start", lambda at: Entry(starters[at].title, icon=starters[at].icon), lines=1
        )
        self.ways.set_count(len(starters))
        self.ways.setFixedWidth(210)
        self.ways.selectionModel().currentChanged.connect(lambda index: self._show(index.row()))
        self.ways.clicked.connect(lambda: self.page.setFocus())
        form = column(column(self._title, self._advice, spacing=2), (self._stack, 1), spacing=12)
        self.body.addLayout(row(self.ways, (form, 1), spacing=16))
        self.ways.highlight([each.place for each in starters].index(place))
        self.resize(940, 620)
        self.ways.setFocus()

    def open(self) -> None:
        """A page that was asked for gets the focus now. Any sooner, Qt would select its draft."""
        super().open()
        if self.ways.current:
            self.page.setFocus()

    @property
    def page(self) -> NewPage:
        return self._pages[self.ways.current or 0]

    def submit(self) -> None:
        build = self.page.problem()
        if build is None:
            self.accept()
            return
        window = self._window
        done, failed = self.outcomes()
        window.banner.hide()

        def arrive() -> None:
            done(None)
            window.show_page(SEARCH)

        window.workspace.switch(
            lambda _: Session.create(window.workspace.log, build()), arrive, failed
        )

    def _show(self, at: int) -> None:
        starter = self._starters[at]
        if at not in self._pages:
            self._pages[at] = starter.make()
            self._pages[at].chosen.connect(self.ok.click)
            self._stack.addWidget(self._pages[at])
        self._title.setText(starter.title)
        self._advice.setText(starter.advice)
        self._stack.setCurrentWidget(page := self._pages[at])
        self.set_draft(page.draft if isinstance(page, DraftedPage) else None)
        self.show_error(None)
