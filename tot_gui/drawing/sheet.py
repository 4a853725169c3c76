"""A picture for export: the graph between a title and weights, and a legend and caption."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from tot_gui.drawing import legend
from tot_gui.drawing.camera import Camera, fitted
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.headings import heading_margins, paint_headings
from tot_gui.drawing.lettering import BODY, SCORE, SMALL, TITLE, Style, colour, draw_line
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.omissions import omissions_of
from tot_gui.drawing.painter import paint_graph
from tot_gui.drawing.palette import Palette
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.squeezing import squeezed
from tot_gui.drawing.wrapping import wrap

NINE_POINT = 12.05 / SMALL.size  # the zoom at which the smallest text is, at 96 pixels an inch

_MARGIN = 28.0
_AIR = QMarginsF(8, 0, 8, 8)
_SECTION_GAP = 18.0
_NARROWEST_WITH_TEXT = 480.0
_WIDEST_TEXT = 1400.0
_MOST_LINES, _MOST_CAPTION_LINES = 4, 40

_BLANK = Style(SMALL.size, 6)
_Line = tuple[str, Style, str]  # with its colour


@dataclass(frozen=True)
class View:
    """What a canvas shows, in its pixels."""

    camera: Camera
    size: QSizeF


@dataclass(frozen=True)
class Page:
    """In pixels, at 96 an inch."""

    width: float
    height: float
    margin: float
    is_narrow: bool = False  # it has no room for headings, and is only as tall as it needs to be


@dataclass(frozen=True, eq=False)
class Sheet:
    scene: Scene
    palette: Palette
    marks: Marks
    title: str = ""
    subtitle: str = ""
    key: Sequence[legend.Entry] = ()
    is_transparent: bool = False
    view: View | None = None  # with none, the whole scene at full size
    is_cropped: bool = False  # the view may show only a part
    caption: str = ""
    page: Page | None = None  # with none, it is as large as the graph
    zoom: float = 1.0  # of all that is on a page

    def shrunk_to(self, most: QSizeF) -> "Sheet":
        """With less detail, so that the graph takes up no more than this."""
        margins = heading_margins(self.scene) + _AIR
        area = QRectF(QPointF(), self.scene.bounds.size().boundedTo(most))
        camera = fitted(self.scene.bounds, area)
        seen = camera.rect_to_pixels(self.scene.bounds).marginsAdded(margins)
        return replace(self, view=View(camera.moved(-seen.topLeft()), seen.size()), is_cropped=True)

    @cached_property
    def omissions(self) -> str:
        """What a reader could not tell is missing."""
        return omissions_of(self.scene)

    @cached_property
    def size(self) -> QSizeF:
        height = self._top + self.seen.size.height() + self._foot + self._margin
        if self.page is None:
            return QSizeF(self._width + 2 * _MARGIN, height)
        return QSizeF(self.page.width, height * self.zoom if self._is_narrow else self.page.height)

    @property
    def fits(self) -> bool:
        """Whether the page has room for the graph."""
        seen = self.seen.size
        return self.page is None or (seen.width() <= self._width and seen.height() <= self._room)

    @cached_property
    def frame(self) -> Frame:
        area = QRectF(QPointF(self._margin, self._top), self.seen.size)
        if self.page:
            spare = 0 if self._is_narrow else self._room - area.height()
            area.translate((self._width - area.width()) / 2, spare / 2)
        camera = self.seen.camera.moved(area.topLeft())
        return Frame(squeezed(self.scene, camera), camera, area, self.palette, self.marks)

    def paint(self, painter: QPainter, part: QRectF | None = None) -> None:
        """`part` saves painting what lies off a tile."""
        palette, whole, frame = self.palette, QRectF(QPointF(), self.size), self.frame
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not self.is_transparent:
            painter.fillRect(whole.adjusted(-2, -2, 2, 2), colour(palette.canvas))
        painter.save()
        painter.scale(self.zoom, self.zoom)
        self._paint_lines(painter, self._head_lines, self._margin)
        if self._is_simulated:
            left = self._margin + self._width - legend.simulated_size().width()
            legend.paint_simulated(painter, QPointF(left, self._margin), palette)
        top = whole.height() / self.zoom - self._margin - self._foot + self._gap
        for entry, place in zip(self.key, self._key_places, strict=True):
            legend.paint_entry(painter, place + QPointF(self._margin, top), entry, palette)
        self._paint_lines(painter, self._foot_lines, top + self._key_height)

        if self.is_cropped:
            painter.setClipRect(frame.area)
        area = frame.area.intersected(part) if part and not self.page else frame.area
        paint_graph(painter, replace(frame, area=area))
        if not self._is_narrow:
            paint_headings(painter, frame)
        painter.restore()

    @cached_property
    def seen(self) -> View:
        margins = QMarginsF(0, 0, 0, 0) if self._is_narrow else heading_margins(self.scene)
        seen = self.scene.bounds.marginsAdded(margins)
        return self.view or View(Camera().moved(-seen.topLeft()), seen.size())

    def _paint_lines(self, painter: QPainter, lines: list[_Line], top: float) -> None:
        for line, style, ink in lines:
            if line:
                draw_line(painter, self._margin, top + style.line_height / 2, line, style, ink)
            top += style.line_height

    @property
    def _is_simulated(self) -> bool:
        return self.scene.graph.settings.is_simulated

    @property
    def _is_narrow(self) -> bool:
        return bool(self.page and self.page.is_narrow)

    @property
    def _margin(self) -> float:
        return self.page.margin / self.zoom if self.page else _MARGIN

    @property
    def _gap(self) -> float:
        return _SECTION_GAP * (0.6 if self.page else 1)

    @cached_property
    def _width(self) -> float:
        if self.page:
            return self.page.width / self.zoom - 2 * self._margin
        has_text = self.title or self.subtitle or self.key or self.caption or self.omissions
        return max(self.seen.size.width(), _NARROWEST_WITH_TEXT if has_text else 0)

    @property
    def _room(self) -> float:
        """The height that a page leaves to the graph."""
        assert self.page
        return self.page.height / self.zoom - self._top - self._foot - self._margin

    @cached_property
    def _top(self) -> float:
        above = max(_height(self._head_lines), legend.ROW if self._is_simulated else 0)
        return self._margin + (above + self._gap if above else 0)

    @cached_property
    def _foot(self) -> float:
        below = self._key_height + _height(self._foot_lines)
        return below + self._gap if below else 0

    @cached_property
    def _head_lines(self) -> list[_Line]:
        palette, is_narrow = self.palette, self._is_narrow
        beside = legend.simulated_size().width() + 12 if self._is_simulated else 0
        return [
            *self._wrap(self.title, SCORE if is_narrow else TITLE, palette.text, beside),
            *self._wrap(self.subtitle, SMALL if is_narrow else BODY, palette.dim_text, beside),
        ]

    @cached_property
    def _foot_lines(self) -> list[_Line]:
        return [
            *self._wrap(self.omissions, SMALL, self.palette.dim_text),
            *[("", _BLANK, "")] * bool(self.caption and (self.key or self.omissions)),
            *self._wrap(self.caption, BODY, self.palette.text, most=_MOST_CAPTION_LINES),
        ]

    def _wrap(
        self, text: str, style: Style, ink: str, beside: float = 0, most: int = _MOST_LINES
    ) -> list[_Line]:
        width = min(self._width - beside, _WIDEST_TEXT)
        return [(line, style, ink) for line in wrap(text, style, width, most)]

    @cached_property
    def _key_places(self) -> list[QPointF]:
        return legend.flow(self.key, min(self._width, _WIDEST_TEXT))

    @property
    def _key_height(self) -> float:
        return self._key_places[-1].y() + legend.ROW if self.key else 0


def _height(lines: list[_Line]) -> float:
    return sum(style.line_height for _, style, _ in lines)
