"""From a session and the user's options to the page that is painted."""

import dataclasses
import sys
from collections.abc import Iterator

from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QApplication

from tot_gui.drawing.folding import Folds
from tot_gui.drawing.legend import entries_used
from tot_gui.drawing.marks import Marks, marks_of
from tot_gui.drawing.palette import DARK, LIGHT
from tot_gui.drawing.scene import Arrangement, Scene, build_scene
from tot_gui.drawing.sheet import Sheet, View
from tot_gui.files.images_options import ImageOptions
from tot_gui.thoughts.draft import fold
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.record import SessionRecord
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.text import format_score

MOST_CARDS = 10_000
OVERVIEW = QSizeF(3000, 2000)

_PAPER = dataclasses.replace(LIGHT, canvas=LIGHT.card)  # no grey box on a printed page


def whole_sheet(record: SessionRecord, options: ImageOptions) -> Sheet:
    marks = marks_of(record)
    scene = _scene(record.graph, _focus(record, options), options, marks)
    return _sheet(scene, marks, options, record.title)


def view_sheet(record: SessionRecord, options: ImageOptions, scene: Scene, view: View) -> Sheet:
    return dataclasses.replace(_sheet(scene, marks_of(record), options, record.title), view=view)


def step_sheets(record: SessionRecord, options: ImageOptions) -> Iterator[Sheet]:
    """One for each event up to the head; for a subtree, from when its top thought was made."""
    focus, history = _focus(record, options), record.history
    graph = None
    for step, event in enumerate(history.line_to(history.head)):
        graph = fold([event], graph)
        if focus is None or focus in graph:
            marks = marks_of(record)
            if event.seq != history.head:
                marks = dataclasses.replace(marks, is_finished=False, lost=None)
            caption = f"Step {step}: {event.summary}" if step else event.summary
            yield _sheet(
                _scene(graph, focus, options, marks), marks, options, record.title, caption
            )


def _focus(record: SessionRecord, options: ImageOptions) -> str | None:
    return record.graph.find(options.subtree).id if options.subtree else None


def _scene(graph: ThoughtGraph, focus: str | None, options: ImageOptions, marks: Marks) -> Scene:
    _start_qt()
    hides = options.pruned == "hide"
    pinned = frozenset() if hides else marks.pinned
    folds = Folds(options.pruned == "fold", hides, options.best_path, focus, pinned=pinned)
    return build_scene(graph, Arrangement(folds, options.top_down, options.full_text))


def _sheet(
    scene: Scene, marks: Marks, options: ImageOptions, title: str, caption: str = ""
) -> Sheet:
    lines = [
        caption if options.title else "",
        _describe_weights(scene.graph.settings) if options.weights else "",
    ]
    return Sheet(
        scene,
        DARK if options.theme == "dark" else _PAPER,
        marks,
        title if options.title else "",
        "\n".join(filter(None, lines)),
        entries_used(scene, marks) if options.legend else (),
        options.theme == "transparent",
    )


def _describe_weights(settings: Settings) -> str:
    shares = [f"{name} {share:.0%}" for name, share in settings.rubric.shares.items()]
    parts = [f"Weights: {', '.join(shares)}"] if shares else []
    if settings.threshold is not None:
        parts.append(f"threshold {format_score(settings.threshold)}")
    if settings.keep and settings.strategy == "beam":
        parts.append(f"keep {settings.keep}")
    if settings.rubric.scale.lower_is_better:
        parts.append("lower scores are better")
    line = " · ".join(parts)
    return line[:1].upper() + line[1:]


def _start_qt() -> None:
    """Fonts need an application. Only on Linux would the usual one need a display."""
    if QApplication.instance() is None:
        has_fonts_anyway = sys.platform in ("win32", "darwin")
        QApplication(["tot"] if has_fonts_anyway else ["tot", "-platform", "offscreen"])
