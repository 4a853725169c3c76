"""PNG, SVG, PDF and HTML, from the painter that draws the canvas. None needs a display."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from tot_gui.drawing.lettering import note_letters, printable
from tot_gui.drawing.missing_letters import describe_missing
from tot_gui.drawing.sheet import NINE_POINT, Sheet
from tot_gui.drawing.svg_lines import with_lines_restored
from tot_gui.drawing.typefaces import embed_in_svg
from tot_gui.errors import InputError, TotError
from tot_gui.files.images_options import IMAGE_ENDINGS, WEB_PAGE, ImageOptions
from tot_gui.files.images_sheets import MOST_CARDS, OVERVIEW, step_sheets, web_sheet, whole_sheet
from tot_gui.paths import replacing
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.snapshot import Snapshot

LONGEST_PNG_SIDE = 32_000
MOST_PNG_PIXELS = 64_000_000  # 256 MB in memory, which is where Qt's own reader stops
LONGEST_PDF_SIDE = 14_400  # points
_SMALLEST_READABLE_SCALE = 0.75
_MOST_CARDS_IN_THUMBNAIL = 2000
_DPI = 96
_POINT = _DPI / 72
_SEE_DETAIL = "For detail, export a subtree or the best path, or leave out pruned thoughts."


class Picture(Protocol):
    @property
    def size(self) -> QSizeF: ...

    @property
    def title(self) -> str: ...

    def paint(self, painter: QPainter, part: QRectF | None = None, /) -> None: ...


@dataclass(frozen=True)
class Written:
    paths: list[Path]
    note: str = ""  # what was left out, or how the image was made to fit its format

    @property
    def summary(self) -> str:
        first, last = self.paths[0], self.paths[-1]
        if first == last:
            return f"Wrote {first}."
        return f"Wrote {len(self.paths):,} images, {first} to {last.name}."


@dataclass(frozen=True)
class Fitted:
    """A sheet that its format can hold."""

    sheet: Sheet
    scale: float = 1.0
    note: str = ""


def write_image(record: Snapshot, path: Path, options: ImageOptions | None = None) -> Written:
    """The ending of `path` decides the format."""
    options = options or ImageOptions()
    return write_sheet(sheet_for(record, path.suffix.lower(), options), path, options.scale)


def sheet_for(record: Snapshot, ending: str, options: ImageOptions) -> Sheet:
    return (web_sheet if ending == WEB_PAGE else whole_sheet)(record, options)


def write_steps(
    record: Snapshot, path: Path, options: ImageOptions, control: Control | None = None
) -> Written:
    """One image for each step, numbered: tree.png becomes tree-00.png, tree-01.png and so on."""
    _check_ending(path)
    total = len(record.history.line_to(record.history.head))
    digits = max(2, len(str(total - 1)))
    paths, note = [], ""
    for step, sheet in step_sheets(record, options):
        if control:
            control.report(Progress(f"Image {step + 1:,} of {total:,}", step, total))
        written = write_sheet(sheet, path.with_stem(f"{path.stem}-{step:0{digits}}"), options.scale)
        paths += written.paths
        note = written.note or note
    return Written(paths, note)


def write_sheet(sheet: Sheet, path: Path, scale: float) -> Written:
    fitted = fit_format(sheet, path.suffix.lower(), scale)
    if path.suffix.lower() == WEB_PAGE:
        _write_web_page(sheet, path)
        return Written([path], fitted.note)
    missing = write_picture(fitted.sheet, path, fitted.scale)
    return Written([path], f"{fitted.note} {missing}".strip())


def write_picture(picture: Picture, path: Path, scale: float) -> str:
    """Only a PNG has a scale. Returns a note on any characters that no font has."""
    _check_ending(path)
    # Qt's writers do not report a full disk, so they write to memory.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with replacing(path) as scratch, note_letters() as letters:
        match path.suffix.lower():
            case ".png":
                _encode_png(picture, scale, buffer)
            case ".svg":
                _encode_svg(picture, buffer)
            case _:
                _encode_pdf([(picture, part) for part in _pages(picture.size)], buffer)
        scratch.write_bytes(buffer.data().data())
    return describe_missing(letters)


def write_pages(pages: Sequence[Picture], path: Path) -> None:
    """As a PDF. The pages have one size."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with replacing(path) as scratch:
        _encode_pdf([(page, QRectF(QPointF(), page.size)) for page in pages], buffer)
        scratch.write_bytes(buffer.data().data())


def encode_png(picture: Picture, scale: float) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    _encode_png(picture, scale, buffer)
    return bytes(buffer.data().data())


def fit_format(sheet: Sheet, ending: str, scale: float) -> Fitted:
    if ending == WEB_PAGE:
        return Fitted(sheet, note=sheet.omissions)
    is_png = ending == ".png"
    note = ""
    if sheet.page and sheet.zoom < NINE_POINT:
        size = 9 * sheet.zoom / NINE_POINT
        note = f"Even so, the smallest text is {size:.1f} pt. Shorten the caption or the texts."
    is_too_long = is_png and _largest_scale(sheet.size) < min(scale, _SMALLEST_READABLE_SCALE)
    if not sheet.is_cropped and (is_too_long or len(sheet.scene) > MOST_CARDS):
        sheet = sheet.shrunk_to(OVERVIEW)
        note = f"The graph is too large to draw in full, so it is zoomed out. {_SEE_DETAIL}"
    if is_png and (largest := _largest_scale(sheet.size)) < scale:
        scale = largest
        note = note or f"The scale is lowered to {scale:.2f}×, the most that fits in a PNG."
    if ending == ".pdf" and (pages := len(_pages(sheet.size))) > 1:
        note = f"The graph is larger than a PDF page can be, so it is tiled over {pages} pages."
    return Fitted(sheet, scale if is_png else 1.0, f"{sheet.omissions} {note}".strip())


def render(picture: Picture, scale: float) -> QImage:
    size = picture.size * scale
    width, height = math.ceil(size.width()), math.ceil(size.height())
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    if image.isNull():
        raise TotError("There is not enough memory for this image.", "Choose a smaller scale.")
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        picture.paint(painter)
    return image


def thumbnail(sheet: Sheet, longest_side: int) -> QImage:
    if not sheet.is_cropped and len(sheet.scene) > _MOST_CARDS_IN_THUMBNAIL:
        sheet = sheet.shrunk_to(OVERVIEW)
    return render(sheet, min(2.0, longest_side / max(sheet.size.width(), sheet.size.height())))


def _write_web_page(sheet: Sheet, path: Path) -> None:
    from tot_gui.files.web_page import web_page  # Markdown and lexers are slow to load

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    bare = replace(sheet, title="", caption="")  # the page has these above the picture
    _encode_svg(bare, buffer)
    page = web_page(bare, bytes(buffer.data().data()).decode(), sheet.title, sheet.caption)
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode())


def _check_ending(path: Path) -> None:
    if path.suffix.lower() not in IMAGE_ENDINGS:
        raise InputError(
            f"“{path.name}” is not the name of an image.", "End it in .png, .svg or .pdf."
        )


def _largest_scale(size: QSizeF) -> float:
    by_area = math.sqrt(MOST_PNG_PIXELS / (size.width() * size.height()))
    return min(by_area, LONGEST_PNG_SIDE / max(size.width(), size.height()))


def _pages(size: QSizeF) -> list[QRectF]:
    longest = LONGEST_PDF_SIDE * _POINT
    columns, rows = math.ceil(size.width() / longest), math.ceil(size.height() / longest)
    page = QSizeF(size.width() / columns, size.height() / rows)
    return [
        QRectF(QPointF(column * page.width(), row * page.height()), page)
        for row, column in product(range(rows), range(columns))
    ]


def _encode_png(picture: Picture, scale: float, buffer: QBuffer) -> None:
    image = render(picture, scale)
    dots_per_metre = round(_DPI * scale / 0.0254)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    writer = QImageWriter(buffer, b"png")
    if not writer.write(image):
        raise TotError(f"The image cannot be encoded: {writer.errorString()}.")


def _encode_svg(picture: Picture, buffer: QBuffer) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(_DPI)
    generator.setSize(picture.size.toSize())
    generator.setViewBox(QRectF(QPointF(), picture.size))
    generator.setTitle(printable(picture.title) or "Thoughts")
    generator.setDescription("Drawn by tot-gui")
    with QPainter(generator) as painter:
        picture.paint(painter)
    svg = embed_in_svg(with_lines_restored(bytes(buffer.data().data())))
    buffer.close()
    buffer.setData(svg)


def _encode_pdf(pages: Sequence[tuple[Picture, QRectF]], buffer: QBuffer) -> None:
    first, extent = pages[0]
    writer = QPdfWriter(buffer)
    writer.setResolution(_DPI)
    writer.setTitle(printable(first.title))
    writer.setCreator("tot-gui")
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(extent.size() / _POINT, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for number, (picture, page) in enumerate(pages):
            if number:
                writer.newPage()
            painter.resetTransform()
            painter.translate(-page.topLeft())
            picture.paint(painter, page)
