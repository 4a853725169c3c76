"""Exporting the open session: as an image, a brief, or text for other tools."""

from functools import partial

from tot_gui.ui.late import late
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    def open_at(kind: str) -> None:
        late("exporting.dialog:ExportDialog")(window, kind).open()

    window.commands.add(
        Action(
            "export.image",
            "Export…",
            "File",
            200,
            partial(open_at, "Image"),
            ("Ctrl+E",),
            "export-variant",
            "Save or copy this session as an image, a web page, a report or data",
        ),
        Action(
            "export.plan",
            "Export the brief…",
            "File",
            201,
            partial(open_at, "Brief"),
            ("Ctrl+Shift+E",),
            "file-document-outline",
            "The answer and its reasons, on a page that you can send",
        ),
        Action(
            "export.copy",
            "Copy image",
            "File",
            202,
            partial(late("exporting.subject:copy_as_on_canvas"), window),
            ("Ctrl+Shift+C",),
            "content-copy",
        ),
    )
