"""A field for keep: a number, “all”, or a number for each level."""

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QAbstractSpinBox

from tot_gui.thoughts.settings import SETTINGS, Settings
from tot_gui.ui.widgets import named

_NUMBER = "[1-9][0-9]{0,6}"


class KeepBox(QAbstractSpinBox):
    """The arrows change the last number, which goes on for all later levels."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        named(self, SETTINGS["keep"].title, SETTINGS["keep"].help)
        pattern = QRegularExpression(f"0|({_NUMBER}/)*({_NUMBER}|all)")
        self.lineEdit().setValidator(QRegularExpressionValidator(pattern, self))
        self.editingFinished.connect(self._finish)
        self._given = self._last = settings.keep_text
        self.lineEdit().setText(self._given)

    def changes(self) -> dict[str, str]:
        """For `Settings.changed`. A keep that was left alone must not lift “at most half”."""
        self._finish()
        return {} if self._last == self._given else {"keep": self._last}

    def stepBy(self, steps: int) -> None:
        *first, last = self._typed().split("/")
        number = max(0, steps + (0 if last == "all" else int(last)))
        self.lineEdit().setText("/".join([*first, str(number or "all")]))
        self._finish()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flags = QAbstractSpinBox.StepEnabledFlag
        is_lowest = self.text().endswith("all")
        return flags.StepUpEnabled if is_lowest else flags.StepUpEnabled | flags.StepDownEnabled

    def _typed(self) -> str:
        """What is half typed, such as “8/”, counts as far as it goes."""
        text = self.text()
        if not self.lineEdit().hasAcceptableInput():
            return text.rpartition("/")[0] or self._last
        return "all" if text == "0" else text

    def _finish(self) -> None:
        self._last = self._typed()
        if self.text() != self._last:
            self.lineEdit().setText(self._last)
