"""The category tree, to look at and to edit."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from tot_gui.errors import InputError
from tot_gui.thoughts.text import counted
from tot_gui.tickets.coding import editing
from tot_gui.tickets.coding.categories import Category, CategoryTree, CodePath
from tot_gui.tickets.reading.rows import LIST_FILTER, read_categories, write_categories
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.groups_dialog import GroupsDialog
from tot_gui.ui.tickets.state import TicketsState
from tot_gui.ui.tickets.tree_dialogs import CategoryDialog, ListDialog
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    column,
    empty_state,
    holder,
    icon_button,
    label,
    named,
    plain_tip,
    row,
)

_UNFOLDED_UP_TO = 40


class TreeEditor(QWidget):
    def __init__(self, window: Window, state: TicketsState) -> None:
        super().__init__()
        self._window, self._state = window, state
        self._paths: dict[int, CodePath] = {}
        self._wanted: CodePath | None = None  # to select once the edited tree arrives
        self._shown: str | None = None
        self.view = named(QTreeWidget(), "Categories")
        self.view.setHeaderLabels(["Category", "Examples"])
        self.view.setUniformRowHeights(True)
        header = self.view.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.view.setExpandsOnDoubleClick(False)
        self.view.itemActivated.connect(self._edit)
        self.view.currentItemChanged.connect(self._enable)
        for keys, act in (("F2", self._edit), ("Delete", self._remove), ("Insert", self._add)):
            QShortcut(QKeySequence(keys), self.view, act).setContext(
                Qt.ShortcutContext.WidgetShortcut
            )

        self._for_a_category = [
            icon_button("pencil-outline", "Rename, describe or move (F2)", self._edit),
            icon_button("trash-can-outline", "Remove (Delete)", self._remove),
        ]
        self._for_a_tree = [
            icon_button("plus", "Add a category (Insert)", self._add),
            icon_button("content-save-outline", "Save the list…", self._save),
        ]
        self._undo = icon_button("undo", "Undo the last change to the tree", self._take_back)
        self._earlier: list[tuple[tuple[Category, ...], tuple[str, ...]]] = []
        self._count = ElidedLabel(role="dim")
        self._suggest = button("Suggest groups…", self._suggest_groups)
        self._empty = empty_state(
            "file-tree-outline",
            "No categories yet",
            "They come from your examples, from a list, or from groups of like tickets.",
            holder(
                column(
                    self._suggest,
                    button("Type a list…", self._type),
                    button("Open a list…", self._open),
                )
            ),
        )
        tools = row(
            (label("Categories", "heading"), 1),
            self._undo,
            *self._for_a_category,
            self._for_a_tree[0],
            icon_button("format-list-bulleted", "Type a list…", self._type),
            icon_button("folder-open-outline", "Open a list…", self._open),
            self._for_a_tree[1],
            spacing=0,
        )
        self.setLayout(column(tools, (self.view, 1), (self._empty, 1), self._count, spacing=6))
        state.loaded_changed.connect(self._refresh)
        state.opened.connect(self._earlier.clear)
        state.opened.connect(self._enable)
        self._refresh()

    @property
    def _tree(self) -> CategoryTree | None:
        return desk.tree if (desk := self._state.loaded.desk) else None

    @property
    def _current(self) -> CodePath:
        item = self.view.currentItem()
        return self._paths[item.data(0, Qt.ItemDataRole.UserRole)] if item else ()

    def _refresh(self) -> None:
        desk = self._state.loaded.desk
        self.view.setVisible(desk is not None)
        self._empty.setVisible(desk is None)
        if desk is None:
            self.view.clear()
            self._count.clear()
        elif desk.digest != self._shown:
            self._fill(desk.tree, Counter(each.label for each in desk.examples))
        self._shown = desk.digest if desk else None
        self._enable()

    def _fill(self, tree: CategoryTree, labels: Counter[CodePath]) -> None:
        counts: Counter[CodePath] = Counter()
        for typed, count in labels.items():
            code = tree.find_code(typed) or ()
            counts.update({code[: depth + 1]: count for depth in range(len(code))})
        unfolded = {path for item, path in self._items() if item.isExpanded()}
        wanted, self._wanted = tree.find(self._wanted or self._current), None
        self.view.clear()
        self._paths = dict(enumerate(each.path for each in tree.categories))
        items: dict[CodePath, QTreeWidgetItem] = {(): self.view.invisibleRootItem()}
        for at, path in self._paths.items():
            item = items[path] = QTreeWidgetItem(items[path[:-1]])
            item.setText(0, tree.name(path))
            item.setText(1, f"{counts[path]:,}")
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(0, plain_tip(f"{tree.name(path)}\n{tree.description(path)}".strip()))
            item.setData(0, Qt.ItemDataRole.UserRole, at)
            item.setExpanded(path in unfolded or len(self._paths) <= _UNFOLDED_UP_TO)
        if wanted:
            self.view.setCurrentItem(items[wanted])
        unused = labels.total() - sum(counts[path] for path in tree.children(()))
        facts = [f"{counted(len(tree.codes), 'code')} in {counted(tree.depth, 'level')}"]
        facts += [f"{counted(unused, 'example')} of other codes left out"] * bool(unused)
        self._count.setText(" · ".join(facts))

    def _items(self) -> Iterator[tuple[QTreeWidgetItem, CodePath]]:
        everything = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        for item in self.view.findItems("", everything):
            yield item, self._paths[item.data(0, Qt.ItemDataRole.UserRole)]

    def _enable(self) -> None:
        for tool in self._for_a_category:
            tool.setVisible(self.view.currentItem() is not None)
        for tool in self._for_a_tree:
            tool.setVisible(self._tree is not None)
        self._suggest.setVisible(self._state.loaded.export is not None)
        self._undo.setVisible(bool(self._earlier))

    def _use(self, tree: CategoryTree, select: CodePath = ()) -> None:
        sources = self._state.loaded.sources
        self._earlier.append((sources.listed, sources.levels))
        self._wanted = select
        self._state.use_tree(tree)

    def _take_back(self) -> None:
        listed, levels = self._earlier.pop()
        self._enable()
        self._state.change(listed=listed, levels=levels)

    def _add(self) -> None:
        if tree := self._tree:
            CategoryDialog(self, tree, None, self._current, self._use).open()

    def _edit(self) -> None:
        if (tree := self._tree) and (path := self._current):
            CategoryDialog(self, tree, path, path[:-1], self._use).open()

    def _remove(self) -> None:
        if (tree := self._tree) and (path := self._current):
            try:
                self._use(editing.without(tree, path), path[:-1])
            except InputError as error:
                self._window.report(error)

    def _suggest_groups(self) -> None:
        GroupsDialog(self._window, self._state).open()

    def _type(self) -> None:
        ListDialog(self, self._state.loaded.sources.labels, self._use).open()

    def _open(self) -> None:
        labels = self._state.loaded.sources.labels

        def read(path: Path) -> None:
            self._window.jobs.start(lambda _: read_categories(path, labels), self._use, owner=self)

        ask_for_file(self, "Open a list of categories", LIST_FILTER, read)

    def _save(self) -> None:
        def write(path: Path) -> None:
            if tree := self._tree:
                self._window.jobs.start(
                    lambda _: write_categories(path, tree),
                    lambda _: self._window.banner.say(f"Saved {path}.", "good"),
                )

        ask_for_file(self, "Save the categories", "Tables (*.csv *.xlsx)", write, "categories.csv")
