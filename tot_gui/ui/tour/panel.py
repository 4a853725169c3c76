"""The Start panel."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QPushButton, QSlider, QToolButton, QWidget
from shiboken6 import isValid

from tot_gui.ui.log.links import LOG_PAGE
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.starting.new_dialog import OPTIONS_PLACE, TRACE_PLACE, NewDialog
from tot_gui.ui.theme import icon
from tot_gui.ui.tour.hints import IMAGE, LOG, STAGES, Hint, find_hint
from tot_gui.ui.widgets import button, column, label, named, restyle

_PURPOSE = (
    "tot-gui shows how a search reaches its answer: each idea, or thought, that it tried, how it "
    "scored, and what was pruned."
)
_IN_THE_LOG = "Every session is here. Double-click the tour to go on with it."


class StartPanel(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._seen: set[str] = set()
        self._hint: Hint | None = None
        self._ringed: list[QWidget] = []
        self._stage, self._title = label(role="caption"), label(role="heading")
        self._text = label(wrap=True)
        self._begin = button("Take the tour", window.commands["help.tour"].trigger, "primary")
        self._card = named(QFrame(), "Hint")
        self._card.setProperty("role", "hint")
        self._card.setLayout(column(self._stage, self._title, self._text, margin=11, spacing=4))
        ways = column(
            label("YOUR OWN WORK", "caption"),
            _make_way("Code tickets", "From a help-desk export", "inbox-full-outline", self._code),
            _make_way(
                "Make a decision", "Score options, with no model", "scale-balance", self._decide
            ),
            _make_way("Debug a search", "From a trace or a program", "bug-outline", self._debug),
            spacing=5,
        )
        purpose = label(_PURPOSE, "dim", wrap=True)
        self.setLayout(column(purpose, self._card, self._begin, None, ways, margin=10))

        window.page_changed.connect(self._note_page)
        window.exported.connect(lambda: self._note(IMAGE))
        self._workspace.opened.connect(self._start_afresh)
        self._workspace.changed.connect(self._refresh)

    def _code(self) -> None:
        self._window.commands["page.tickets"].trigger()

    def _decide(self) -> None:
        NewDialog(self._window, OPTIONS_PLACE).open()

    def _debug(self) -> None:
        NewDialog(self._window, TRACE_PLACE).open()

    def _start_afresh(self) -> None:
        """Opening the tour from the log goes on with it. A tour with no step yet is a new one."""
        if self._workspace.is_touring and not self._workspace.has_history:
            self._seen.clear()

    def _note_page(self) -> None:
        banner, page = self._window.banner, self._window.page_id
        if page == LOG_PAGE and self._hint and self._hint.target == "Log":
            self._note(LOG)
            banner.say(
                _IN_THE_LOG, offers={"Back to the tour": lambda: self._window.show_page(SEARCH)}
            )
        elif banner.message.text() == _IN_THE_LOG:
            banner.hide()

    def _note(self, seen: str) -> None:
        self._seen.add(seen)
        self._refresh()

    def _refresh(self) -> None:
        record = self._workspace.record
        is_touring = self._workspace.is_touring
        self._hint = hint = find_hint(record, self._seen) if record and is_touring else None
        self._card.setVisible(is_touring)
        self._begin.setVisible(not is_touring)
        if hint:
            self._stage.setText(
                f"TOUR · {hint.stage} OF {STAGES}" if hint.stage <= STAGES else "DONE"
            )
            self._title.setText(hint.title)
            self._text.setText(hint.text)
        self._ring(hint.target if hint else "")

    def _ring(self, target: str) -> None:
        """Draw the eye to the control that the hint names."""
        for control in filter(isValid, self._ringed):
            restyle(control, "hinted", "false")
        buttons = self._window.findChildren(QToolButton) if target else []
        sliders = self._window.findChildren(QSlider) if target else []
        self._ringed = [
            *(each for each in buttons if each.text() == target),
            *(each for each in sliders if each.accessibleName() == target),
        ]
        for control in self._ringed:
            restyle(control, "hinted", "true")


def _make_way(title: str, about: str, icon_name: str, begin: Callable[[], object]) -> QPushButton:
    way = named(button("", begin, "way"), title)
    way.setAccessibleDescription(about)
    way.setIcon(icon(icon_name))
    way.setIconSize(QSize(22, 22))
    layout = column(label(title, "heading"), label(about, "small"), spacing=0)
    layout.setContentsMargins(40, 6, 4, 6)  # clear of the icon
    way.setLayout(layout)
    way.setMinimumHeight(layout.sizeHint().height())
    return way
