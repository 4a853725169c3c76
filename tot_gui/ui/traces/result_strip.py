"""The strip above the canvas that says how a search ended, and offers the next thing to do."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QToolButton

from tot_gui.drawing.decimals import format_as_on_canvas
from tot_gui.registry import task_for
from tot_gui.results import answer_in_full, is_close_call, robustness_for
from tot_gui.search.caveats import caveats
from tot_gui.search.doubts import describe_firmness
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import is_a_page, is_long, title_of
from tot_gui.ui.shell.window import Window
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.theme import icon
from tot_gui.ui.traces.diagnosing import repair_for
from tot_gui.ui.widgets import Fold, button, clear, column, holder, label, named, restyle, row

_ANSWER_LENGTH = 110
_NARROWEST_TEXT = 260  # with its sign
_LOOKS = {
    "solved": ("check-circle", "good"),
    "pruned": ("content-cut", "warning"),
    "never_proposed": ("help-circle-outline", "warning"),
    "lost_final_pick": ("podium-silver", "warning"),
    "undetermined": ("help-circle-outline", "accent"),
    "finished": ("trophy-outline", "good"),
    "too_close": ("scale-balance", "warning"),
    "stuck": ("alert-circle-outline", "warning"),
}


class ResultStrip(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__()
        named(self, "Result")
        self._window, self._workspace = window, window.workspace
        self._is_newly_opened = False
        self._sign = QToolButton()
        self._sign.setIconSize(QSize(22, 22))
        self._sign.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._sign.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.headline = label(role="heading", wrap=True)
        self.detail = label(role="dim", wrap=True)
        self._offers = row(spacing=4)
        self._advice = label(role="dim", wrap=True)
        self._fold = Fold("What would have saved it", self._advice)
        self._behind = holder(column(row(self._fold, None), self._advice, spacing=0))
        texts = column(self.headline, self.detail, self._behind, spacing=1)
        self._flow = row((texts, 1), self._offers, spacing=4)
        layout = row(self._sign, (self._flow, 1), spacing=6)
        layout.setContentsMargins(6, 6, 10, 6)
        self.setLayout(layout)
        self.hide()
        self._workspace.changed.connect(self._refresh)
        self._workspace.opened.connect(self._note_opening)
        self._workspace.shown_changed.connect(self._dim_for_the_past)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reflow()

    def _reflow(self) -> None:
        """The buttons go beneath the words sooner than squeeze them."""
        is_narrow = self.width() - self._offers.sizeHint().width() < _NARROWEST_TEXT
        ways = QBoxLayout.Direction
        self._flow.setDirection(ways.TopToBottom if is_narrow else ways.LeftToRight)
        self._flow.setAlignment(self._offers, Qt.AlignmentFlag.AlignRight)

    def _dim_for_the_past(self) -> None:
        """It stays in place, as hiding it would move the canvas under a drag of the timeline."""
        self.setEnabled(self._workspace.moment is None)

    def _note_opening(self) -> None:
        self._is_newly_opened = True

    def _refresh(self) -> None:
        record = self._workspace.record
        is_new, self._is_newly_opened = self._is_newly_opened, False
        kind = record and (record.diagnosis.kind if record.diagnosis else record.status)
        has_no_rival = record and self._workspace.task.is_decision and len(record.graph) == 2
        if record is None or kind not in _LOOKS or (has_no_rival and kind == "finished"):
            self.hide()
            return
        close_call = _describe_close_call(record) if kind == "finished" else None
        look = "too_close" if close_call else str(kind)
        sign, tone = _LOOKS[look]
        restyle(self, "tone", tone)
        self._sign.setIcon(icon(sign, tone))
        self._sign.setAccessibleName(look.replace("_", " "))
        headline, detail = close_call or _words(record)
        self.headline.setText(headline)
        add_meanings(self.headline, look.replace("_", " ").replace("lost final", "last"))
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        advice = "" if self._workspace.is_touring else _split_remedy(record)[1]
        self._advice.setText(advice)
        self._behind.setVisible(bool(advice))
        self._offer(record)
        self.show()
        self._reflow()
        if is_new:
            self._point_at_the_loss(record)

    def _offer(self, record: Snapshot) -> None:
        clear(self._offers)
        if self._workspace.is_touring:  # its hints say what to do next
            return
        is_missed = record.diagnosis and record.diagnosis.kind != "solved"
        if is_missed and not self._workspace.task.is_ticket:
            self._add("Add to the bench", self._command("bench.add_problem"))
        if _failed(record):
            self._add("Show calls", self._command("models.calls"))
            self._add("Try again", self._try_again, "primary")
        elif repair := repair_for(self._window):
            self._add("Show", self._command("diagnosis.show"))
            self._add(repair.title, self._command("diagnosis.repair"), "primary")
        elif record.diagnosis and record.diagnosis.kind == "undetermined":
            self._add("Show", self._command("diagnosis.show"))
            self._add("Right answer…", self._command("diagnosis.name"))
        elif winner := record.winner:
            self._add("Show", lambda: self._workspace.reveal(winner.id))
            if not record.diagnosis:
                if self._workspace.task.has_right_answer:
                    self._add("Expected another?", self._command("diagnosis.name"))
                self._add("Export brief", self._command("export.plan"))
        else:
            self._add("Backtrack", self._command("thought.backtrack"), "primary")

    def _try_again(self) -> None:
        self._window.banner.hide()
        self._workspace.do(lambda session, control: session.retry(control=control))

    def _add(self, title: str, act: Callable[[], object], role: str = "link") -> None:
        self._offers.addWidget(offer := button(title, act, role))
        offer.show()  # at once, so that it is measured

    def _command(self, action_id: str) -> Callable[[], None]:
        return lambda: self._window.commands[action_id].trigger()

    def _point_at_the_loss(self, record: Snapshot) -> None:
        """Only an import gets a selection: in the user's own search, Backtrack would act on it."""
        found = record.diagnosis
        if found and found.kind != "solved" and record.annotations.origin:
            self._workspace.reveal(found.thought)
        elif found and found.kind != "solved":
            self._workspace.revealed.emit(found.thought)


def _failed(record: Snapshot) -> list[Thought]:
    """The thoughts whose failed calls left the search without a winner."""
    graph = record.graph
    if record.winner or not task_for(graph.settings).can_generate:
        return []
    return [each for each in graph if each.fault and graph.is_live(each)]


def _describe_close_call(record: Snapshot) -> tuple[str, str] | None:
    graph = record.graph
    if not (is_close_call(graph) and (found := robustness_for(graph))):
        return None
    headline, _, chances = describe_firmness(graph, found).partition(": ")
    return headline, f"{chances} {caveats(graph, record.winner)}".strip()


def _split_remedy(record: Snapshot) -> tuple[str, str]:
    """Its first sentence, which gives the cause, and the advice that follows."""
    cause, stop, advice = (record.diagnosis.remedy if record.diagnosis else "").partition(". ")
    return cause + stop.strip(), advice


def _words(record: Snapshot) -> tuple[str, str]:
    graph, winner, found = record.graph, record.winner, record.diagnosis
    if failed := _failed(record):
        headline = f"No winner yet: the calls for {counted(len(failed), 'thought')} failed."
        return headline, shorten(failed[0].fault, 200)
    if winner is None:
        if found:
            return found.sentence, _split_remedy(record)[0]
        return "Stuck: nothing is left open.", "Backtrack, revive a thought, or add one."
    is_titled = (winner.title or is_a_page(winner)) and record.answer == winner.text
    in_full = shorten(answer_in_full(record) or "", _ANSWER_LENGTH)
    answer = shorten(title_of(graph, winner), _ANSWER_LENGTH) if is_titled else in_full
    if found and found.kind != "solved":
        is_named = found.kind == "lost_final_pick" or found.thought == winner.id
        rest = "" if is_named else f" The search ended on “{shorten(answer, 50)}”."
        return found.sentence, f"{_split_remedy(record)[0]}{rest}".strip()
    score = format_as_on_canvas(graph, winner)
    facts = [
        graph.label(winner),
        in_full if is_titled and not is_long(winner) else "",
        score and f"score {score}",
        "verified" if winner.verified else "",
        "chosen by you" if graph.cursor.choice == winner.id else "",
        "simulated" if graph.settings.is_simulated else "",
    ]
    detail = ". ".join(filter(None, [" · ".join(filter(None, facts)), caveats(graph, winner)]))
    return f"{'Solved' if found else 'Winner'}: {answer}", detail
