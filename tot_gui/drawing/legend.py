"""The key to the signs and edges, and the mark that says a search was simulated."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from tot_gui.drawing import edges, faces
from tot_gui.drawing.boxes import CARD
from tot_gui.drawing.building import LARGE
from tot_gui.drawing.decimals import count_decimals, format_with
from tot_gui.drawing.edges import Stroke, draw_curves
from tot_gui.drawing.faces import Sign, face_of
from tot_gui.drawing.icons import draw_icon
from tot_gui.drawing.lettering import LABEL, SMALL, colour, draw_line, width_of
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.palette import Palette
from tot_gui.drawing.scene import Scene
from tot_gui.drawing.shading import STEPS, Shading, shade
from tot_gui.thoughts.text import shorten

Entry = tuple[str, Sign | Stroke | Shading]

ROW = 22.0
_SWATCH = 7.0
_SAMPLE = {Sign: 20.0, Stroke: 42.0, Shading: (STEPS + 1) * _SWATCH}
_SPACING = 18.0
_SIMULATED = "Simulated"
_STROKES: dict[str, Stroke] = {
    "Best path": edges.BEST,
    "Merge": edges.MERGE,
    "Refinement": edges.REFINEMENT,
    "Inferred link": edges.INFERRED,
    "Thicker: more visits": edges.VISITED,
    "Last iteration": edges.TRAIL,
}
ENTRIES: tuple[Entry, ...] = (
    *((sign.title, sign) for sign in (*faces.STATES, *faces.BADGES)),
    *_STROKES.items(),
)


def entries_used(scene: Scene, marks: Marks) -> Sequence[Entry]:
    if len(scene) > LARGE:
        unused = () if scene.standings.most_visits else (edges.VISITED, edges.TRAIL)
        return [entry for entry in ENTRIES if entry[1] not in unused]
    used: set[Sign | Stroke] = set()
    for row in scene.boxes.owner[scene.boxes.kind == CARD].tolist():
        face = face_of(scene.standings, row, marks)
        thought = face.thought
        strokes = {
            edges.BEST: face.is_best and thought.parents,
            edges.MERGE: len(thought.parents) > 1,
            edges.REFINEMENT: thought.operation == "refine",
            edges.INFERRED: thought.inferred,
            edges.SKIP: edges.skips_thoughts(scene, thought),
            edges.VISITED: thought.visits and thought.parents,
            edges.TRAIL: face.is_on_trail and thought.parents,
        }
        used |= {face.state, *face.badges, *(each for each, is_so in strokes.items() if is_so)}
    return [entry for entry in (*ENTRIES, ("Folded steps", edges.SKIP)) if entry[1] in used]


def colour_key(marks: Marks) -> list[Entry]:
    if not (shading := marks.shading):
        return []
    low, high = (format_with(each, count_decimals(shading.range)) for each in shading.range)
    return [(f"{shorten(shading.name, 24)}, {low} to {high}", shading)]


def flow(entries: Sequence[Entry], width: float) -> list[QPointF]:
    """Where each entry starts, when they run in rows like words."""
    places, x, y = [], 0.0, 0.0
    for title, sample in entries:
        needed = _SAMPLE[type(sample)] + width_of(title, SMALL)
        if x and x + needed > width:
            x, y = 0.0, y + ROW
        places.append(QPointF(x, y))
        x += needed + _SPACING
    return places


def paint_entry(painter: QPainter, at: QPointF, entry: Entry, palette: Palette) -> None:
    title, sample = entry
    left, middle = at.x(), at.y() + ROW / 2
    if isinstance(sample, Sign):
        draw_icon(painter, sample.icon, QRectF(left, middle - 7, 14, 14), palette.named(sample.ink))
    elif isinstance(sample, Shading):
        for step in range(STEPS):
            swatch = QRectF(left + step * _SWATCH, middle - 6, _SWATCH, 12)
            painter.fillRect(swatch, colour(shade(palette, step)))
    else:
        line = QPainterPath(QPointF(left, middle))
        line.cubicTo(left + 16, middle, left + 16, middle, left + 32, middle)
        draw_curves(painter, [line], sample, palette, 0.75)
    draw_line(painter, left + _SAMPLE[type(sample)], middle, title, SMALL, palette.dim_text)


def simulated_size() -> QSizeF:
    return QSizeF(width_of(_SIMULATED, LABEL) + 34, ROW)


def paint_simulated(painter: QPainter, at: QPointF, palette: Palette) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    pill = QRectF(at, simulated_size())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(palette.warning_wash))
    painter.drawRoundedRect(pill, ROW / 2, ROW / 2)
    draw_icon(painter, "flask-outline", QRectF(at.x() + 7, at.y() + 4, 14, 14), palette.warning)
    draw_line(painter, at.x() + 24, pill.center().y(), _SIMULATED, LABEL, palette.warning)
