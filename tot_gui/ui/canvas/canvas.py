"""The search page's canvas: a graph view that shows the workspace, and tells it what is picked."""

from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, QTimer
from PySide6.QtGui import QContextMenuEvent

from tot_gui.drawing.marks import marks_of
from tot_gui.ui.canvas.view import GraphView
from tot_gui.ui.shell.window import Window

_PLACEHOLDER_DELAY_MS = 200  # a step that is over sooner needs none
_MOST_UNFOLDED = 200  # of the thoughts that a preview would cut
_INVITATION = "Space takes a step"


class Canvas(GraphView):
    def __init__(self, window: Window) -> None:
        super().__init__(jobs=window.jobs)
        self.setAccessibleName("Canvas")
        self._window = window
        self._workspace = workspace = window.workspace
        self._waiting = QTimer(self, singleShot=True, interval=_PLACEHOLDER_DELAY_MS)
        self._waiting.timeout.connect(self._show_workspace)
        self._is_slow = False
        self._told = ""  # what a placeholder says
        workspace.opened.connect(lambda: self.show_graph(None))
        workspace.shown_changed.connect(self._show_workspace)
        workspace.changed.connect(self._show_workspace)
        workspace.activity_changed.connect(self._show_progress)
        workspace.selection_changed.connect(lambda: self.set_marks(selected=workspace.selection))
        workspace.revealed.connect(self.reveal)
        self.selection_changed.connect(lambda: workspace.select(self.marks.selected))
        self.activated.connect(lambda: window.commands["thought.edit"].trigger())
        self.rearranged.connect(window.commands.refresh)
        self.failed.connect(workspace.failed)

    def empty_text(self) -> str:
        if self._workspace.record or self._workspace.is_busy:
            return super().empty_text()
        return "No session is open. Start one with New, or pick one from the Sessions panel."

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        at, selected = event.globalPos(), self.marks.selected
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            thought_id = self.thought_at(QPointF(event.pos()))
            if thought_id not in selected:
                self.select([thought_id] if thought_id else [])
        elif selected:
            at = self._place_of(selected[-1]) or at
        self._window.search_page.show_thought_menu(at)

    def _place_of(self, thought_id: str) -> QPoint | None:
        if self.drawn is None or (box := self.drawn.card(thought_id)) is None:
            return None
        place: QPoint = self.mapToGlobal(
            self.camera.to_pixel(self.drawn.rect(box).center()).toPoint()
        )
        return place

    def _show_progress(self) -> None:
        progress, before = self._workspace.progress, self._told
        self._told = (
            (f"{progress.phase}…" if progress.phase else progress.message) if progress else ""
        )
        if not (progress and progress.expanding):
            self._waiting.stop()
            if self._is_slow:
                self._is_slow = False
                self._show_workspace()
        elif not self._is_slow:
            self._is_slow = True
            self._waiting.start()
        elif not self._waiting.isActive() and self._told != before:
            self._show_workspace()

    def _show_workspace(self) -> None:
        workspace = self._workspace
        record, graph, preview = workspace.record, workspace.shown, workspace.preview
        if record is None or graph is None:
            return
        marks = replace(
            marks_of(record),
            selected=workspace.selection,
            found=self.marks.found,
            shading=self.marks.shading,
        )
        expanding: tuple[str, ...] = ()
        sketch = workspace.sketch if workspace.sketch and graph is workspace.sketch.graph else None
        if preview:
            marks = replace(
                marks,
                would_be_cut=frozenset(preview.cut.tolist()),
                comes_back=frozenset(preview.restored.tolist()),
                kept_in_sight=[graph.thoughts[row].id for row in preview.cut[:_MOST_UNFOLDED]],
                lost=None,
                wrong=preview.wrong,
            )
        elif workspace.moment:
            marks = replace(marks, is_finished=False, lost=None)
        elif sketch:
            expanding = sketch.expanding if workspace.progress else ()
            marks = replace(marks, arriving=sketch.new, is_finished=False, progress=self._told)
        elif workspace.progress and not self._waiting.isActive() and graph is self.graph:
            expanding = workspace.progress.expanding
            marks = replace(marks, progress=self._told)
        elif len(graph) == 1 and record.status == "open" and workspace.can_generate:
            expanding, marks = (graph.root.id,), replace(marks, progress=_INVITATION)
        self.graph, self.arrangement = graph, replace(self.arrangement, expanding=expanding)
        self.show_marks(marks)
