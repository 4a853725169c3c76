"""One run at a glance: how its sessions ended, and what they cost."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from tot_gui.log.queries import Filter
from tot_gui.log.runs import Run
from tot_gui.thoughts.text import counted, shorten
from tot_gui.thoughts.wording import format_money
from tot_gui.ui.log import words
from tot_gui.ui.log.links import show_postmortem, show_sessions
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import ElidedLabel, button, clear, column, label, named, row


class RunPreview(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._shown: tuple[Run, Filter] | None = None
        self._facts = column(spacing=6)
        self._facts.setContentsMargins(16, 6, 14, 12)
        self.setLayout(self._facts)

    def show_run(self, run: Run, where: Filter) -> None:
        if (run, where) == self._shown:
            return
        self._shown, window = (run, where), self._window
        facts = [
            words.size(run),
            *run.tasks,
            *run.models,
            counted(run.thoughts, "thought"),
            counted(run.tokens, "token") if run.tokens else "",
            format_money(run.cost) if run.cost else "",
        ]
        actions = row(
            button("Post-mortem", partial(show_postmortem, window, run.title, where), "primary"),
            button("List its sessions", partial(show_sessions, window, run.title, where)),
            None,
        )
        clear(self._facts)
        self._facts.addWidget(ElidedLabel(shorten(run.title, 160), "heading"))
        self._facts.addWidget(ElidedLabel(" · ".join(filter(None, facts)), "small"))
        self._facts.addLayout(actions)
        self._facts.addLayout(self._results(run, where))
        self._facts.addStretch(1)

    def _results(self, run: Run, where: Filter) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(3, 1)
        for at, (result, count) in enumerate(run.results.items()):
            title = words.RESULTS[result]
            only = replace(where, result=result)
            link = button(
                title, partial(show_sessions, self._window, f"{run.title}: {title}", only), "link"
            )
            link.setIcon(icon(*words.MARKS[result]))
            share = named(QProgressBar(maximum=run.sessions, textVisible=False), title)
            share.setValue(count)
            share.setFixedWidth(260)
            grid.addLayout(row(add_meanings(link), None), at, 0)
            grid.addWidget(share, at, 1)
            grid.addWidget(label(f"{count:,}"), at, 2)
        return grid
