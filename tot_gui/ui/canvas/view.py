"""A graph to look at, fold and pick from. It changes no session, so it can stand anywhere."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip, QWidget

from tot_gui.drawing.boxes import CARD, FOLDED_STUB, PRUNED_STUB
from tot_gui.drawing.building import build_scene
from tot_gui.drawing.camera import fitted
from tot_gui.drawing.folding import Folds
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.scene import Arrangement, Scene
from tot_gui.drawing.standings import lineage
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.ui.canvas import following
from tot_gui.ui.canvas.descriptions import describe_box
from tot_gui.ui.canvas.gestures import MovableSurface
from tot_gui.ui.canvas.navigation import ARROWS, neighbour
from tot_gui.ui.shell.jobs import Jobs
from tot_gui.ui.widgets import plain_tip

_MOST_BUILT_AT_ONCE = 2000  # thoughts; a larger graph is laid out off the UI thread
_KEY_PAN = 80


class GraphView(MovableSurface):
    picked = Signal(str)
    selection_changed = Signal()  # by the user; it is in `marks.selected`
    activated = Signal(str)  # by a double click
    rearranged = Signal()
    scene_changed = Signal()

    def __init__(self, parent: QWidget | None = None, jobs: Jobs | None = None) -> None:
        """Without `jobs`, even a large graph is laid out on the UI thread."""
        super().__init__(parent)
        self.setAccessibleName("Graph of thoughts")
        self.graph: ThoughtGraph | None = None
        self.arrangement = Arrangement()
        self._jobs = jobs
        self._building: object | None = None
        self._to_reveal: str | None = None

    @property
    def is_up_to_date(self) -> bool:
        """False while a large graph is being laid out."""
        return self._building is None

    def show_graph(self, graph: ThoughtGraph | None) -> None:
        """Start afresh, with another session's graph."""
        self.lit = self._building = self._to_reveal = None
        self.start_over(None)
        self.marks = replace(self.marks, selected=(), tints={}, shading=None)
        folds = Folds(self.arrangement.folds.fold_pruned)
        self.arrangement = replace(self.arrangement, folds=folds, expanding=())
        self.graph = graph
        self.scene_changed.emit()
        self.refresh()
        self.rearranged.emit()

    def mark(self, tints: Mapping[str, str]) -> None:
        """Ring thoughts in colours of the palette, given by name."""
        self.set_marks(tints=dict(tints))

    def set_marks(self, **fields: Any) -> None:
        self.show_marks(replace(self.marks, **fields))

    def show_marks(self, marks: Marks) -> None:
        before, self.marks = self.marks, marks
        if self.marks.selected != before.selected:
            self._unfold_to(self.marks.selected)
            self._light_up()
        self.refresh()
        if self.is_up_to_date:  # else the scene on its way will bring a frame with it
            self.redraw()

    def arrange(self, **fields: Any) -> None:
        self.arrangement = replace(self.arrangement, **fields)
        self.refresh()
        self.rearranged.emit()

    def set_folds(self, **fields: Any) -> None:
        self.arrange(folds=replace(self.arrangement.folds, **fields))

    def show_all(self) -> None:
        self.set_folds(hide_pruned=False, best_path_only=False, focus=None, folded=frozenset())

    def reveal(self, thought_id: str) -> None:
        if self.graph and thought_id in self.graph:
            self._to_reveal = thought_id
            self._unfold_to([thought_id])
            self.set_marks(selected=(thought_id,))

    def select(self, thought_ids: Iterable[str]) -> None:
        self.set_marks(selected=tuple(thought_ids))
        self.selection_changed.emit()
        if self.marks.selected:
            self.picked.emit(self.marks.selected[-1])

    def refresh(self) -> None:
        """Bring the scene up to date with `graph`, the arrangement and the marks."""
        graph, drawn = self.graph, self.drawn
        if graph is None or self._building:
            return
        folds = replace(self.arrangement.folds, pinned=self.marks.pinned)
        wanted = replace(self.arrangement, folds=folds)
        if drawn and drawn.graph is graph and _serves(drawn, wanted):
            self._finish_revealing(drawn)
        elif self._jobs and len(graph) > _MOST_BUILT_AT_ONCE:
            self._building = ticket = object()
            self._jobs.start(
                lambda _: build_scene(graph, wanted, drawn).prepared(),
                partial(self._built, ticket),
                failed=partial(self._built, ticket),
                owner=self,
            )
        else:
            self._take(build_scene(graph, wanted, drawn).prepared())
            self.refresh()

    def click(self, box: int | None, *, adds: bool) -> None:
        scene, folds, selected = self.drawn, self.arrangement.folds, self.marks.selected
        if scene is None or box is None:
            self.select(selected if adds else ())
            return
        kind, owner = scene.boxes.kind[box], scene.owner(box).id
        if kind == PRUNED_STUB:
            self.set_folds(opened=folds.opened | {owner})
        elif kind == FOLDED_STUB:
            self.set_folds(folded=folds.folded - {owner})
        elif kind == CARD and adds:
            others = [each for each in selected if each != owner]
            self.select(others if owner in selected else [*others, owner])
        elif kind == CARD:
            self.select([owner])

    def thought_at(self, pixel: QPointF) -> str | None:
        scene, box = self.drawn, self.box_at(pixel)
        is_card = scene and box is not None and scene.boxes.kind[box] == CARD
        return scene.owner(box).id if is_card and scene and box is not None else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        thought_id, frame = self.thought_at(event.position()), self.frame_now()
        if thought_id and frame and frame.shows_dots:
            self.reveal(thought_id)
        elif thought_id and self.marks.selected == (thought_id,):
            self.activated.emit(thought_id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, scene, selected = Qt.Key(event.key()), self.drawn, self.marks.selected
        if key == Qt.Key.Key_F:
            self.fit()
        elif key not in ARROWS or scene is None:
            event.ignore()
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(QPointF(*ARROWS[key]) * -_KEY_PAN)
        elif target := neighbour(scene, selected[-1] if selected else None, key):
            adds = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.select([*(each for each in selected if adds and each != target), target])
            self._keep_in_view(target)

    def empty_text(self) -> str:
        return "" if self.graph is None else f"Laying out {len(self.graph):,} thoughts…"

    def show_tip(self, event: QHelpEvent) -> None:
        box, scene = self.box_at(QPointF(event.pos())), self.drawn
        tip = describe_box(scene, box, self.marks) if scene and box is not None else ""
        QToolTip.showText(event.globalPos(), plain_tip(tip), self)

    def _built(self, ticket: object, result: Scene | Exception) -> None:
        if ticket is not self._building:
            return
        self._building = None
        if isinstance(result, Exception):
            self.failed.emit(result)
        else:
            self._take(result)
            self.refresh()

    def _take(self, scene: Scene) -> None:
        before, self.lit = self.drawn, None
        if before is None or _outlook(before) != _outlook(scene):
            self.start_over(scene)
        else:
            area, camera = self.clear_area, self.camera
            whole = self.is_fitted and following.fit_if_legible(before, scene, camera, area)
            if not whole:
                self.is_fitted = False
                camera = following.keeping_place(before, scene, camera, area, self.marks.selected)
                camera = following.following_growth(before, scene, camera, area)
            self.look(whole or camera, glide=True, scene=scene)
        self._light_up()
        self.scene_changed.emit()

    def _light_up(self) -> None:
        scene, selected = self.drawn, self.marks.selected
        self.lit = lineage(scene.graph, selected) if scene and selected else None

    def _unfold_to(self, thought_ids: Iterable[str]) -> None:
        graph, folds = self.graph, self.arrangement.folds
        if graph is None or not (folds.folded or folds.focus):
            return
        for thought in (graph[each] for each in thought_ids if each in graph):
            path = {each.id for each in graph.path(thought)}
            focus = folds.focus if folds.focus in path else None
            folds = replace(folds, folded=folds.folded - (path - {thought.id}), focus=focus)
        self.arrange(folds=folds)

    def _finish_revealing(self, scene: Scene) -> None:
        box = scene.card(self._to_reveal) if self._to_reveal else None
        self._to_reveal = None
        if box is not None:
            camera = following.revealing(scene, box, self.camera, self.clear_area)
            if camera != self.camera:
                self.is_fitted = camera == fitted(scene.bounds, self.clear_area)
                self.look(camera, glide=True)

    def _keep_in_view(self, thought_id: str) -> None:
        scene = self.drawn
        if scene and not self.is_fitted and (box := scene.card(thought_id)) is not None:
            self.look(self.camera.including(scene.rect(box), self.clear_area), glide=True)


def _serves(scene: Scene, wanted: Arrangement) -> bool:
    """A card that is no longer pinned may stay, so that selecting another moves nothing."""
    pinned = scene.arrangement.folds.pinned
    return scene.arrangement == replace(wanted, folds=replace(wanted.folds, pinned=pinned)) and all(
        scene.card(each) is not None for each in wanted.folds.pinned - pinned
    )


def _outlook(scene: Scene) -> tuple[bool, str | None]:
    """When this changes, there is no place to keep."""
    return scene.arrangement.top_down, scene.arrangement.folds.focus
