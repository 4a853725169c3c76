"""Plain text of any length that is as tall as its content, and may be edited in place."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent, QTextOption
from PySide6.QtWidgets import QTextEdit

from tot_gui.ui.widgets import named

_LONGEST_SHOWN = 20_000


class TextBlock(QTextEdit):
    """Unlike a label, it wraps inside long words. Enter or leaving it commits an edit."""

    committed = Signal(str)

    def __init__(self, name: str, role: str = "", *, tallest: int = 260) -> None:
        super().__init__()
        named(self, name)
        self._tallest = tallest
        self.setProperty("role", role)
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.document().setModified(False)  # Qt counts the margin as an edit
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def show_text(self, text: str, *, editable: bool = False) -> None:
        """Leaves an edit that is under way alone."""
        if self.document().isModified():
            return
        hidden = len(text) - _LONGEST_SHOWN
        if hidden > 0:
            text = f"{text[:_LONGEST_SHOWN]}\n… and {hidden:,} more characters"
        self.setReadOnly(not editable or hidden > 0)
        if text != self.toPlainText():
            self.setPlainText(text)
        self.document().setModified(False)
        self._fit()

    def commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self.committed.emit(self.toPlainText())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.commit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        margins = self.contentsMargins()
        wanted = round(self.document().size().height()) + margins.top() + margins.bottom()
        policy = Qt.ScrollBarPolicy
        is_cut = wanted > self._tallest
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if is_cut else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(wanted, self._tallest))
