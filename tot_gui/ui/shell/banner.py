"""A strip that says one thing, with what can be done about it."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from tot_gui.thoughts.text import shorten
from tot_gui.ui.theme import icon
from tot_gui.ui.widgets import button, clear, icon_button, label, restyle, row

Tone = Literal["accent", "good", "warning", "danger"]
Offers = Mapping[str, Callable[[], object]]

_ICONS = {
    "accent": "information-outline",
    "good": "check-circle-outline",
    "warning": "alert-outline",
    "danger": "alert-circle-outline",
}
_LONGEST_MESSAGE = 700


class Banner(QFrame):
    toggled = Signal(bool)  # whether it has something to say

    def __init__(self) -> None:
        super().__init__()
        self.tone: Tone = "accent"
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._sign = QToolButton()
        self._sign.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._sign.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._offers = row(spacing=6)
        close = icon_button("close", "Dismiss", self.hide)
        layout = row(self._sign, (self.message, 1), self._offers, close, spacing=4)
        layout.setContentsMargins(6, 5, 6, 5)
        self.setLayout(layout)
        self.hide()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.toggled.emit(visible)

    def say(
        self,
        text: str,
        tone: Tone = "accent",
        offers: Offers | None = None,
        field: QWidget | None = None,
    ) -> None:
        """Each offer is a button that also dismisses the banner."""
        self.tone = tone
        restyle(self, "tone", tone)
        self._sign.setIcon(icon(_ICONS[tone], tone))
        self._sign.setAccessibleName(tone)
        self.message.setText(shorten(text, _LONGEST_MESSAGE))
        clear(self._offers)
        if field:
            self._offers.addWidget(field)
        for title, act in (offers or {}).items():
            offer = button(title, self.hide, "link")
            offer.clicked.connect(lambda _=False, act=act: act())
            self._offers.addWidget(offer)
        self.show()
