"""Small parts that the page's forms share."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QComboBox, QFormLayout, QPlainTextEdit, QWidget

from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.terms import add_meanings
from tot_gui.ui.widgets import label, named

LONGEST_SHOWN = 20_000  # characters of a ticket

_LABEL_WIDTH = 74


def form_of(*rows: tuple[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        heading = add_meanings(label(title, "dim"))
        heading.setToolTip(field.toolTip() or heading.toolTip())
        heading.setMinimumWidth(_LABEL_WIDTH)
        heading.setBuddy(field)
        form.addRow(heading, field)
    return form


def narrow_box(name: str, tip: str = "") -> QComboBox:
    box = named(QComboBox(), name, tip)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    return box


def text_pane(name: str) -> QPlainTextEdit:
    pane = named(QPlainTextEdit(), name)
    pane.setReadOnly(True)
    pane.setTabChangesFocus(True)
    return pane


def ask_first(parent: QWidget, verb: str, question: str, act: Callable[[], object]) -> None:
    """For what cannot be undone."""
    dialog = Dialog(parent, verb, verb)
    dialog.body.addWidget(label(question, wrap=True))
    dialog.setMinimumWidth(440)
    dialog.accepted.connect(act)
    dialog.open()


def refill(box: QComboBox, titles: Mapping[str, str], current: str) -> None:
    box.clear()
    for key, title in titles.items():
        box.addItem(title, key)
    box.setCurrentIndex(max(0, box.findData(current)))
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
