"""Small builders that keep panels short, alike, and free of guessed rich text."""

import html
import sys
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tot_gui.ui.theme import icon

# A widget or layout, the same with a stretch factor, or None for empty space that stretches.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)

CTRL_CLICK = "Command+click" if sys.platform == "darwin" else "Ctrl+click"


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text. Roles: title, heading, caption, dim, good, warning, danger, badge."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    if wrap:
        made.setWordWrap(True)
        made.setMinimumWidth(40)  # one long word must not widen its panel
    return made


class ElidedLabel(QLabel):
    """One line of plain text that gives way to its neighbours, ending in an ellipsis."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(20)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.AlignmentFlag.AlignVCenter, text)


class Fold(QToolButton):
    """A line with a chevron, which opens and closes a widget."""

    def __init__(self, text: str, body: QWidget, colour: str = "dim_text") -> None:
        super().__init__()
        self._body, self._colour = body, colour
        self.setText(text.replace("&", "&&"))
        self.setProperty("role", "fold")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCheckable(True)
        self.setMinimumWidth(40)
        self.toggled.connect(self._unfold)
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        self.setIcon(icon("chevron-down" if is_open else "chevron-right", self._colour))
        self._body.setVisible(is_open)


def plain_tip(text: str) -> str:
    """Tooltips guess at rich text, so escape everything and make it rich on purpose."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def restyle(widget: QWidget, name: str, value: str) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def keep_room(widget: Widget) -> Widget:
    """Hiding it then moves none of its neighbours."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)
    return widget


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    """Give a control the name that screen readers speak."""
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    """Roles: primary, link."""
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setFlat(role == "link")
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space to the search
    made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon_name: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    made = named(QToolButton(), name, name)
    made.setIcon(icon(icon_name))
    made.clicked.connect(lambda: on_click())
    return made


def choice(name: str, titles: Mapping[str, str], current: str = "") -> QComboBox:
    """A drop-down of titles by key. The key is its `currentData()`."""
    made = named(QComboBox(), name)
    for key, title in titles.items():
        made.addItem(title, key)
    made.setCurrentIndex(max(0, made.findData(current)))
    return made


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def show_at_once(layout: QLayout) -> None:
    """Qt shows new widgets a moment later, and a panel that is empty till then scrolls back up."""
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            widget.show()
        elif inner := item.layout():
            show_at_once(inner)


def empty_state(icon_name: str, title: str, advice: str, *buttons: QWidget) -> QWidget:
    picture = QLabel()
    picture.setPixmap(icon(icon_name, "faint_text").pixmap(40, 40))
    texts = (picture, label(title, "heading"), label(advice, "dim", wrap=True))
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return holder(column(None, *texts, row(None, *buttons, None), None, margin=16))


def _filled(box: Box, items: tuple[Item, ...], margin: int, spacing: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box
