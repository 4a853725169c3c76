"""The timeline's slider: a mark for each event, with names while there is room for them."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
)
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QToolTip

from tot_gui.thoughts.events import Event
from tot_gui.thoughts.history import History
from tot_gui.thoughts.text import counted, shorten
from tot_gui.ui.log.words import when
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import plain_tip

_MARGIN, _RAIL_Y = 12, 14
_WIDEST_GAP, _NAMED_FROM, _MARKED_FROM = 150, 52, 13
_ORDINARY = ("start", "step", "expand")
_Key = Qt.Key
_OWN_KEYS = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)


class Track(QAbstractSlider):
    """Its value is an event's number. Undone events are hollow, and abandoned ones crossed."""

    def __init__(self) -> None:
        super().__init__()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._history: History | None = None
        self._notable: list[Event] = []  # all but the plain steps on the line

    def show_history(self, history: History) -> None:
        if history is self._history:
            return
        self._history = history
        abandoned = [history[seq] for seq in history.undone if not history.is_on_line(seq)]
        line = history.gestures if history.is_shared else history.line
        self._notable = [each for each in line if each.kind not in _ORDINARY] + abandoned
        self.setRange(1, len(history.events))
        self.setPageStep(max(1, len(history.events) // 10))
        self.update()

    def standing(self, seq: int) -> str:
        """Empty, "undone" while Redo can reach the event, or "abandoned" once it cannot."""
        if not (self._history and self._history.is_on_line(seq)):
            return "abandoned"
        return "undone" if seq > self._history.head else ""

    def x_of(self, seq: int) -> float:
        return _MARGIN + (seq - 1) * self._gap()

    def sizeHint(self) -> QSize:
        return QSize(200, _RAIL_Y + 10 + self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self._tip(self._seq_at(event.x())), self)
            return True
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and event.key() in _OWN_KEYS:
            event.setAccepted(not event.modifiers() & Qt.KeyboardModifier.AltModifier)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderPosition(self._seq_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        history = self._history
        if history is None:
            return
        colours, gap, names = palette(), self._gap(), self._names()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._small_font())
            self._rail(painter, self.maximum(), colours.line, Qt.PenStyle.DotLine)
            self._rail(painter, history.head, colours.line)
            self._rail(painter, min(self.value(), history.head), colours.accent)
            if gap < _MARKED_FROM:
                self._ticks(painter)
            for each in history.events if gap >= _MARKED_FROM else [history[history.head]]:
                self._mark(painter, each)
            shown = self.value()
            for seq, name in (names or {shown: self._elided(history[shown].summary)}).items():
                self._name(painter, seq, name)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.accent), 2))
            painter.drawEllipse(QPointF(self.x_of(self.value()), _RAIL_Y), 7.5, 7.5)

    def _gap(self) -> float:
        room, count = max(1, self.width() - 2 * _MARGIN), self.maximum()
        # The last name needs room too.
        return min(_WIDEST_GAP, room / max(1, count if self._has_room_for_names() else count - 1))

    def _has_room_for_names(self) -> bool:
        return self.width() - 2 * _MARGIN >= _NAMED_FROM * self.maximum()

    def _names(self) -> dict[int, str]:
        """Of every event, or of none where they would be cut until they look alike."""
        if self._history is None or not self._has_room_for_names():
            return {}
        room, names, events = self._gap() - 6, {}, self._history.events
        for each in events:
            is_numbered = (lead := each.summary.partition(": ")[0])[-1:].isdigit()
            ways = (each.summary, lead if is_numbered else each.summary.partition(" ")[0])
            names[each.seq] = next((w for w in ways if self._elided(w, room) == w), "")
        are_alike = 2 * len(set(names.values())) <= len({each.summary for each in events})
        return {} if are_alike else names

    def _elided(self, text: str, room: float | None = None) -> str:
        metrics, room = QFontMetrics(self._small_font()), room or self.width() / 2
        return metrics.elidedText(shorten(text, 100), Qt.TextElideMode.ElideRight, int(room))

    def _small_font(self) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.9)
        return font

    def _seq_at(self, x: float) -> int:
        gap = self._gap()
        # A name lies to the right of its mark, and a click on it means that mark.
        place = (x - _MARGIN + (_MARGIN if self._has_room_for_names() else gap / 2)) // gap
        return min(self.maximum(), max(1, int(place) + 1))

    def _tip(self, seq: int) -> str:
        if self._history is None:
            return ""
        event = self._history[seq]
        added = counted(len(event.added), "new thought") if event.added else ""
        facts = filter(None, (when(event.at), added, self.standing(seq)))
        return plain_tip(f"{shorten(event.summary, 200)}\n{' · '.join(facts)}")

    def _rail(
        self, painter: QPainter, seq: int, colour: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> None:
        painter.setPen(QPen(QColor(colour), 2, style))
        painter.drawLine(QPointF(_MARGIN, _RAIL_Y), QPointF(self.x_of(seq), _RAIL_Y))

    def _ticks(self, painter: QPainter) -> None:
        """Too many for a mark each: only what was not a plain step, at most once in 3 pixels."""
        gap = self._gap()
        ticks = {int((each.seq - 1) * gap / 3): each for each in self._notable}
        for each in ticks.values():
            x = round(self.x_of(each.seq))
            painter.fillRect(x, _RAIL_Y - 4, 1, 8, self._colour(each))

    def _colour(self, event: Event) -> QColor:
        colours = palette()
        if self.standing(event.seq):
            return QColor(colours.faint_text)
        if event.kind == "backtrack":
            return QColor(colours.danger)
        return QColor(colours.accent if event.kind in _ORDINARY else colours.warning)

    def _mark(self, painter: QPainter, event: Event) -> None:
        centre, colour = QPointF(self.x_of(event.seq), _RAIL_Y), self._colour(event)
        standing = self.standing(event.seq)
        painter.setPen(QPen(colour, 1.5))
        painter.setBrush(QColor(palette().panel) if standing else colour)
        if standing == "abandoned":
            painter.fillRect(QRectF(centre.x() - 4, centre.y() - 2, 8, 4), painter.brush())
            for slant in (QPointF(3, 3), QPointF(3, -3)):
                painter.drawLine(centre - slant, centre + slant)
        elif event.kind in _ORDINARY:
            painter.drawEllipse(centre, 3.5, 3.5)
        else:
            back = [(-4, 0), (3, -4), (3, 4)]
            corners = back if event.kind == "backtrack" else [(-4, 0), (0, -4), (4, 0), (0, 4)]
            painter.drawPolygon(QPolygonF([centre + QPointF(*each) for each in corners]))

    def _name(self, painter: QPainter, seq: int, text: str) -> None:
        colours, metrics = palette(), painter.fontMetrics()
        x = min(self.x_of(seq) - 6, self.width() - metrics.horizontalAdvance(text) - 2)
        colour = colours.faint_text if self.standing(seq) else colours.dim_text
        painter.setPen(QColor(colours.text if seq == self.value() else colour))
        painter.drawText(QPointF(x, _RAIL_Y + 9 + metrics.ascent()), text)
