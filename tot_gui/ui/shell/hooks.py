"""What features contribute to the New dialog, to Open, to the error banner and to Help."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tot_gui.thoughts.problem import Problem


class NewPage(QWidget):
    """One way to start, shown in the New dialog."""

    chosen = Signal()  # stands for the dialog's own button

    def problem(self) -> Callable[[], Problem] | None:
        """Read the form, and return what builds the problem off the UI thread.

        Either may raise `InputError`, which the dialog shows. None closes the dialog, for a
        page that has taken the user somewhere else.
        """
        raise NotImplementedError


@dataclass(frozen=True)
class Starter:
    place: int
    title: str
    icon: str
    advice: str  # a line on when this is the right choice
    make: Callable[[], NewPage]


@dataclass(frozen=True)
class Example:
    """Runs offline."""

    place: int
    title: str
    description: str
    build: Callable[[], Problem] | None  # called off the UI thread
    start: Callable[[], object] | None = None  # in place of `build`, if it makes its own session


@dataclass(frozen=True)
class Opener:
    place: int
    accepts: Callable[[Path], bool]  # called off the UI thread, in order of place
    open: Callable[[Path], object]
    is_for_drops: bool | None = None  # None: for a file that is dropped or opened alike


@dataclass
class Hooks:
    starters: list[Starter] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    # For examples that must be read from files, which the start should not wait for.
    example_sources: list[Callable[[], list[Example]]] = field(default_factory=list)
    openers: list[Opener] = field(default_factory=list)
    # For the shortcut sheet, what is no action: by heading, what it does and how.
    gestures: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    # Opens the reading pane on the selection, at the tab of this title.
    read: Callable[[str], object] = lambda _: None
    # Buttons for the error banner, by the kind of error. The narrowest kind counts.
    remedies: dict[type[Exception], dict[str, Callable[[], object]]] = field(default_factory=dict)

    def all_examples(self) -> list[Example]:
        read = (each for source in self.example_sources for each in source())
        return sorted([*self.examples, *read], key=lambda each: each.place)
