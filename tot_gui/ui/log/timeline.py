"""The strip below the canvas: scrub or play the session's events, and go on from any of them."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from tot_gui.thoughts.text import shorten
from tot_gui.ui.log.track import Track
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import ElidedLabel, button, column, icon_button, named, row

_SLOWEST_BEAT, _FASTEST_BEAT, _LONGEST_PLAY = 900, 100, 30_000  # milliseconds


class Timeline(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._workspace = workspace = window.workspace
        self._commands = window.commands
        self.track = named(Track(), "Timeline")
        self._beat = QTimer(self)
        self._beat.timeout.connect(self._play_on)
        self._to_play: list[int] = []
        self._play: QToolButton = icon_button("play", "Replay", self.toggle_play)
        self._caption = ElidedLabel()
        self._go_on = button("Go on from here", self.go_on, "link")
        self._past = QFrame()
        self._past.setProperty("tone", "accent")
        fork = button("Fork from here…", lambda: window.commands["session.fork"].trigger(), "link")
        now = button("Back to now", self.back_to_now, "link")
        offers = row((self._caption, 1), self._go_on, fork, now, spacing=2)
        offers.setContentsMargins(12, 3, 8, 3)
        self._past.setLayout(offers)
        strip = row(self._play, (self.track, 1), spacing=2)
        strip.setContentsMargins(6, 2, 8, 2)
        self.setLayout(column(self._past, strip, spacing=0))
        self.hide()

        self.track.valueChanged.connect(self._scrub)
        workspace.shown_changed.connect(self._follow)
        workspace.changed.connect(self._pause)
        window.closing.connect(self._pause)
        window.commands.add(*self._actions())

    def toggle_play(self) -> None:
        record = self._workspace.record
        if self._beat.isActive() or record is None:
            self._pause()
            return
        line = [event.seq for event in record.history.line_to(record.history.head)]
        ahead = [seq for seq in line if seq > self.track.value()] or line
        beat = min(_SLOWEST_BEAT, max(_FASTEST_BEAT, _LONGEST_PLAY // len(ahead)))
        stride = len(ahead) * beat // (_LONGEST_PLAY + 1) + 1
        self._to_play = ahead[::-stride]
        self._beat.start(beat)
        self._show_playing()
        self._play_on()

    def go_on(self) -> None:
        if seq := self._workspace.moment:
            self._workspace.do(lambda session, _: session.go_to(seq))

    def back_to_now(self) -> None:
        self._pause()
        self._workspace.show_moment(None)

    def _actions(self) -> list[Action]:
        track, in_view = self.track, partial(Action, under="Timeline")
        return [
            in_view(
                "timeline.play",
                "Replay",
                "View",
                600,
                self.toggle_play,
                ("Ctrl+P",),
                "play",
                "Play the session's events again, with no calls",
                enabled=lambda: track.maximum() > 1,
                checked=self._beat.isActive,
            ),
            in_view(
                "timeline.earlier",
                "Earlier moment",
                "View",
                601,
                lambda: track.setValue(track.value() - 1),
                ("Alt+Left", ","),
                enabled=lambda: self._workspace.has_history,
            ),
            in_view(
                "timeline.later",
                "Later moment",
                "View",
                602,
                lambda: track.setValue(track.value() + 1),
                ("Alt+Right", "."),
                enabled=lambda: self._workspace.has_history,
            ),
            in_view(
                "timeline.now",
                "Back to now",
                "View",
                603,
                self.back_to_now,
                ("Alt+End",),
                enabled=lambda: self._workspace.moment is not None,
            ),
            Action(
                "timeline.go_on",
                "Go on from this moment",
                "Search",
                401,
                self.go_on,
                tip="Undo or redo as far as the moment on the timeline",
                enabled=self._can_go_on,
            ),
        ]

    def _can_go_on(self) -> bool:
        record, seq = self._workspace.record, self._workspace.moment
        if record and record.history.is_shared:
            return False
        return seq is not None and self.track.standing(seq) != "abandoned"

    def _scrub(self, seq: int) -> None:
        self._pause()
        self._workspace.show_moment(seq)

    def _play_on(self) -> None:
        self._workspace.show_moment(self._to_play.pop())
        if not self._to_play:
            self._pause()

    def _pause(self) -> None:
        if self._beat.isActive():
            self._beat.stop()
            self._show_playing()

    def _show_playing(self) -> None:
        self._play.setIcon(icon("pause" if self._beat.isActive() else "play"))
        self._commands.refresh()

    def _follow(self) -> None:
        record, moment = self._workspace.record, self._workspace.moment
        self.setVisible(self._workspace.has_history)
        self._past.setVisible(moment is not None)
        if record is None:
            return
        history = record.history
        self.track.blockSignals(True)
        self.track.show_history(history)
        if not self.track.isSliderDown():
            self.track.setValue(moment or history.head)
        self.track.blockSignals(False)
        self._commands.refresh_soon()
        if moment:
            standing = self.track.standing(moment)
            self._caption.setText(
                f"Event {moment:,} of {len(history.events):,}{standing and f' ({standing})'}: "
                f"{shorten(history[moment].summary, 200)}"
            )
            self._go_on.setVisible(self._can_go_on())
