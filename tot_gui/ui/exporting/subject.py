"""What an image is made of: the session as the window shows it now."""

import dataclasses
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication, QImage

from tot_gui import preferences
from tot_gui.drawing.lettering import note_letters
from tot_gui.drawing.missing_letters import describe_missing
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.sheet import Sheet, View
from tot_gui.errors import TotError
from tot_gui.files.images import fit_format, render, sheet_for
from tot_gui.files.images_options import ImageOptions, Pruned
from tot_gui.files.images_sheets import view_sheet
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.shell.window import Window


class Choices(Struct, frozen=True):
    """As last exported. The next image starts from these."""

    ending: str = ".png"
    options: ImageOptions = ImageOptions()


@dataclass(frozen=True)
class Subject:
    """Immutable, so that it can be painted off the UI thread."""

    record: Snapshot
    scene: Scene | None
    view: View

    def sheet(self, options: ImageOptions, ending: str, *, current_view: bool = False) -> Sheet:
        if current_view and self.scene:
            return view_sheet(self.record, options, self.scene, self.view)
        return sheet_for(self.record, ending, options)


def subject_of(window: Window) -> Subject:
    workspace, canvas = window.workspace, _canvas(window)
    record = workspace.record
    assert record
    if workspace.moment:
        history = record.history.moved_to(workspace.moment)
        record = dataclasses.replace(record, history=history, status="open", diagnosis=None)
    return Subject(record, canvas.drawn, View(canvas.camera, canvas.area.size()))


def choices_as_on_canvas(window: Window) -> Choices:
    """The last export's look, with the direction, folding and colouring that the canvas has now."""
    try:
        last = preferences.load("images", Choices)
    except TotError as error:
        window.report(error)
        last = Choices()
    canvas = _canvas(window)
    arrangement, shading = canvas.arrangement, canvas.marks.shading
    folds, graph = arrangement.folds, window.workspace.shown
    pruned: Pruned = "hide" if folds.hide_pruned else "fold" if folds.fold_pruned else "show"
    options = replace(
        last.options,
        subtree=folds.focus if graph and folds.focus in graph else None,
        best_path=folds.best_path_only,
        pruned=pruned,
        top_down=arrangement.top_down and not last.options.page,
        colour_by=shading.measure if shading else (),
    )
    return replace(last, options=options)


def copy_as_on_canvas(window: Window) -> None:
    copy_image(window, subject_of(window), choices_as_on_canvas(window).options)


def copy_image(
    window: Window, subject: Subject, options: ImageOptions, *, current_view: bool = False
) -> None:
    def paint(_: Control) -> tuple[QImage, str]:
        fitted = fit_format(
            subject.sheet(options, ".png", current_view=current_view), ".png", options.scale
        )
        with note_letters() as letters:
            image = render(fitted.sheet, fitted.scale)
        return image, f"{fitted.note} {describe_missing(letters)}".strip()

    def hand_over(result: tuple[QImage, str]) -> None:
        image, note = result
        QGuiApplication.clipboard().setImage(image)
        window.exported.emit()
        size = f"{image.width():,} × {image.height():,}"
        window.banner.say(
            f"Copied an image of {size} pixels. {note}", "warning" if note else "good"
        )

    window.jobs.start(paint, hand_over)


def _canvas(window: Window) -> Canvas:
    canvas = window.findChild(Canvas)
    assert canvas
    return canvas
