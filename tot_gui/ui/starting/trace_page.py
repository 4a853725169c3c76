"""New ▸ A search to debug: the ways to bring one in."""

from collections.abc import Callable

from tot_gui.thoughts.problem import Problem
from tot_gui.ui.entry_list import Entry, EntryList
from tot_gui.ui.shell.hooks import NewPage
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.widgets import column, label

_WAYS = {
    "file.open": Entry(
        "Open a file",
        "A trace, a chat, OpenTelemetry spans, a database, or a tree as text",
        "folder-open-outline",
    ),
    "file.folder": Entry(
        "Open a run's folder",
        "What an optimiser such as OpenEvolve or GEPA has saved",
        "folder-outline",
    ),
    "edit.paste_tree": Entry(
        "Paste a tree", "An outline, Mermaid or DOT that you have copied", "content-paste"
    ),
    "file.tree": Entry(
        "Import any tree",
        "Say which fields of your own JSON or table are the id, the parent and the score",
        "file-tree-outline",
    ),
    "programs.example": Entry(
        "Try an example", "A small program that is about to lose its answer", "play-outline"
    ),
}
_LIVE = "To step a search while it runs, choose My own program."


class TracePage(NewPage):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._list = EntryList("Ways to open a search", lambda at: [*_WAYS.values()][at])
        self._list.set_count(len(_WAYS))
        self._list.highlight(0)
        self._list.setFixedHeight(self._list.height_for(len(_WAYS)))
        self._list.activated.connect(self.chosen)
        self.setLayout(column(self._list, label(_LIVE, "dim"), None))

    def problem(self) -> Callable[[], Problem] | None:
        self._window.show_page(SEARCH)
        self._window.jobs.post(self._window.commands[[*_WAYS][self._list.current or 0]].trigger)
        return None
