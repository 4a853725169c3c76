"""A brief's tree: the canvas's painter, with each option on one line and a key in plain words."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from tot_gui.drawing import faces, legend
from tot_gui.drawing.boxes import CARD
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.camera import Camera
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.frame import Frame
from tot_gui.drawing.layout import Layers, arrange
from tot_gui.drawing.lettering import SMALL, colour, draw_line, width_of
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.painter import paint_graph
from tot_gui.drawing.palette import LIGHT
from tot_gui.drawing.priorities import Priorities
from tot_gui.drawing.scene import Arrangement, Scene
from tot_gui.drawing.sizing import chip_widths
from tot_gui.drawing.standings import Standings
from tot_gui.thoughts.graph import ThoughtGraph

_ZOOM = 0.82  # its names are then 8 pt

_PAPER = replace(LIGHT, canvas=LIGHT.card)
_CHIP, _CLOSER = 23.0, 5.0  # a chip's height, and how much of the layout's gap is taken back
_GAP, _WIDEST_GAP, _MARGIN = 24.0, 70.0, 2.0
_SLACK = 7.0  # a chip shortens its text in steps
_NARROWEST_ROOT, _BARE_ROOT = 160.0, 26.0  # with less, it is only its sign
_MOST_LEVELS = 5
_KEY = {
    faces.WINNER: "Chosen",
    faces.PRUNED: "Set aside",
    faces.MUTED: "Falls with its option",
    faces.DEAD_END: "Given up",
    faces.CRASHED: "Failed",
}


@dataclass(frozen=True, eq=False)
class Tree:
    graph: ThoughtGraph
    wanted: Collection[str]  # by id
    most: int  # of them
    has_winner: bool
    width: float
    title: str = ""

    @cached_property
    def size(self) -> QSizeF:
        foot = legend.ROW + 4 if self._key or self._omissions else 0
        return QSizeF(self.width, (self._scene.bounds.height() + 2 * _MARGIN + foot) * _ZOOM)

    @property
    def drawn_width(self) -> float:
        return (self._scene.bounds.width() + 2 * _MARGIN) * _ZOOM

    def paint(self, painter: QPainter, _: QRectF | None = None) -> None:
        area = QRectF(QPointF(), self.size / _ZOOM)
        painter.save()
        painter.scale(_ZOOM, _ZOOM)
        painter.fillRect(area, colour(_PAPER.canvas))
        camera = Camera().placing(self._scene.bounds.topLeft(), QPointF(_MARGIN, _MARGIN))
        paint_graph(painter, Frame(self._scene, camera, area, _PAPER, self._marks))
        top = area.bottom() - legend.ROW
        for entry, place in zip(self._key, legend.flow(self._key, np.inf), strict=True):
            legend.paint_entry(painter, place + QPointF(_MARGIN, top), entry, _PAPER)
        left = area.right() - width_of(self._omissions, SMALL) - _MARGIN
        draw_line(painter, left, top + legend.ROW / 2, self._omissions, SMALL, _PAPER.dim_text)
        painter.restore()

    @property
    def _marks(self) -> Marks:
        return Marks(can_win=self.has_winner)

    @cached_property
    def _rows(self) -> list[int]:
        """The best path, then the most telling of those wanted."""
        graph = self.graph
        priorities = Priorities(Standings(graph), Marks(kept_in_sight=self.wanted), Folds(False))
        rows = priorities.essentials(_MOST_LEVELS)
        levels = {graph.thoughts[row].level for row in rows}
        for row in priorities.extras(4 * len(self.wanted)):
            thought = graph.thoughts[row]
            has_room = len(rows) <= self.most and len(levels | {thought.level}) <= _MOST_LEVELS
            if has_room and thought.id in self.wanted and priorities.parent_of(row) in rows:
                rows.append(row)
                levels.add(thought.level)
        return rows

    @cached_property
    def _scene(self) -> Scene:
        folds = Folds(False, only=frozenset(self._rows), has_stubs=False)
        scene = build_scene(self.graph, Arrangement(folds))
        boxes, is_card = scene.boxes, scene.boxes.kind == CARD
        breadth = is_card * _CHIP
        layers = Layers(boxes.level, is_card * (_CHIP - _CLOSER), boxes.sources, boxes.targets)
        across = arrange(layers)
        order = np.lexsort((across, boxes.level))
        widths = chip_widths(scene.standings, boxes) + _SLACK
        whole, gaps = self.width / _ZOOM - 2 * _MARGIN, len(widths) - 1
        room = whole - gaps * _GAP
        # The page's title has asked the question already, so that gives way first.
        if (spare := room - widths[1:].sum()) < widths[0]:
            # The painter draws only dots if a quarter of the cards are too small for words.
            is_bare = spare < _NARROWEST_ROOT and len(self._rows) > 3
            widths[0] = _BARE_ROOT if is_bare else max(spare, _NARROWEST_ROOT)
        caps = np.sort([0, *widths])
        widths = widths.clip(max=np.interp(room, [widths.clip(max=c).sum() for c in caps], caps))
        gap = min((whole - widths.sum()) / max(1, gaps), _WIDEST_GAP)
        ends = np.cumsum(widths + gap) - gap
        return replace(
            scene,
            boxes=boxes.reordered(order),
            across=across[order],
            breadth=breadth[order],
            length=(widths[boxes.level] * is_card)[order],
            level_start=ends - widths,
            level_end=ends,
            cache={},
        )

    @cached_property
    def _key(self) -> list[legend.Entry]:
        used = {faces.face_of(self._scene.standings, row, self._marks).state for row in self._rows}
        return [(title, sign) for sign, title in _KEY.items() if sign in used]

    @property
    def _omissions(self) -> str:
        shown, count = len(self._rows) - 1, len(self.graph) - 1
        return f"{shown} of {count:,} shown" if shown < count else ""
