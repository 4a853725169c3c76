"""The one way a graph changes: work on a draft, then take its event."""

import time
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.thoughts.columns import LARGE
from tot_gui.thoughts.events import Cursor, Event
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.limits import MAX_THOUGHTS, check_limit
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.text import storable
from tot_gui.thoughts.thought import ROOT, Thought


class Reversal(Struct, frozen=True):
    """What an event replaced, so that a move back need not fold from the start."""

    size: int
    thoughts: Sequence[Thought]
    settings: Settings
    cursor: Cursor


class Draft(ThoughtGraph):
    """A working copy of a graph, which will become event number `seq`."""

    def __init__(self, base: ThoughtGraph | None = None, seq: int = 1) -> None:
        self.base = base = base or ThoughtGraph()
        self.seq = seq
        self.settings, self.cursor = base.settings, base.cursor
        self._thoughts = base._thoughts.copy()
        self._muted = base._muted.copy()
        # Shared with the base until thoughts are added or removed, which a preview never does.
        self._positions, self._children = base._positions, base._children
        self._labels = base._labels
        self._columns, self._has_own_columns = base._columns, base._has_own_columns
        self._touched: set[int] = set()
        if isinstance(base, Draft):  # which may yet change them
            self._prepare_to_relink()

    def add(self, thought: Thought, **fields: Any) -> Thought:
        """Add a thought below its parents, with a fresh id unless it brings one."""
        parents = fields.get("parents", thought.parents)
        fields.setdefault("id", thought.id or self._fresh_id())
        fields["text"] = storable(thought.text)
        fields["level"] = 1 + max(
            (self[each].level for each in parents if each in self), default=-1
        )
        added = replace(thought, **fields)
        self._append([added])
        return added

    def update(self, thought: Thought, **fields: Any) -> Thought:
        """Change fields of the thought's current version."""
        updated = replace(self[thought.id], **fields)
        self.put(updated)
        return updated

    def put(self, thought: Thought) -> None:
        """Replace a thought with its new version."""
        self.put_all((thought,))

    def put_all(self, thoughts: Iterable[Thought]) -> None:
        flipped = []
        for thought in thoughts:
            position = self._positions.get(thought.id)
            if position is None or self._thoughts[position].parents != thought.parents:
                raise InputError(f"A change to thought “{thought.id}” does not match any thought.")
            before, self._thoughts[position] = self._thoughts[position], thought
            self._touched.add(position)
            self._has_own_columns = False
            if thought.id in self._children and thought.dismissed != before.dismissed:
                flipped.append(thought)
        if flipped:
            self._mute_below(flipped)

    def move_cursor(self, **fields: Any) -> None:
        self.cursor = replace(self.cursor, **fields)

    def apply(self, event: Event) -> None:
        self.settings = event.settings or self.settings
        self.cursor = event.cursor or self.cursor
        self.put_all(event.changed)
        self._append(event.added)

    def revert(self, reversal: Reversal) -> None:
        self.settings, self.cursor = reversal.settings, reversal.cursor
        removed = self._thoughts[reversal.size :]
        if removed:
            self._prepare_to_relink()
        del self._thoughts[reversal.size :], self._muted[reversal.size :]
        for thought in removed:
            del self._positions[thought.id]
            self._labels.pop(thought.id, None)
        for parent in {parent for thought in removed for parent in thought.parents}:
            if left := tuple(filter(self._positions.__contains__, self._children.pop(parent))):
                self._children[parent] = left
        self.put_all(reversal.thoughts)

    def added(self) -> list[Thought]:
        return self._thoughts[len(self.base) :]

    def changed(self) -> list[Thought]:
        before, now = self.base.thoughts, self._thoughts
        return [
            now[at] for at in sorted(self._touched) if at < len(before) and now[at] != before[at]
        ]

    def event(self, kind: str, summary: str, previous: int | None) -> Event:
        return Event(
            self.seq,
            previous,
            kind,
            summary,
            time.time(),
            tuple(self.added()),
            tuple(self.changed()),
            None if self.settings == self.base.settings else self.settings,
            None if self.cursor == self.base.cursor else self.cursor,
        )

    def finish(self) -> ThoughtGraph:
        """Hand the contents over to a graph. The draft must not be changed afterwards."""
        graph = ThoughtGraph()
        graph.settings, graph.cursor = self.settings, self.cursor
        graph._thoughts, graph._positions = self._thoughts, self._positions
        graph._children, graph._muted, graph._labels = self._children, self._muted, self._labels
        graph._columns, graph._has_own_columns = self._columns, self._has_own_columns
        return graph

    def _fresh_id(self) -> str:
        if not self._thoughts:
            return ROOT
        fresh = f"t{self.seq}-{len(self._thoughts) - len(self.base)}"
        while fresh in self._positions:  # an imported id may look like ours
            fresh += "x"
        return fresh

    def _prepare_to_relink(self) -> None:
        self._has_own_columns = False
        if self._positions is self.base._positions:
            self._positions, self._children = self._positions.copy(), self._children.copy()
            self._labels = self._labels.copy()

    def _append(self, thoughts: Sequence[Thought]) -> None:
        if thoughts:
            self._prepare_to_relink()
        positions = self._positions
        new_children: dict[str, list[str]] = {}
        for thought in thoughts:
            if thought.id in positions:
                raise InputError(f"Two thoughts have the id “{thought.id}”.")
            if positions and not thought.parents:
                raise InputError(f"Thought “{thought.id}” has no parent, but is not the root.")
            for parent in thought.parents:
                if parent not in positions:
                    raise InputError(f"The parent “{parent}” of “{thought.id}” does not exist.")
                new_children.setdefault(parent, []).append(thought.id)
            positions[thought.id] = len(self._thoughts)
            self._thoughts.append(thought)
            self._muted.append(self._has_parent_out(thought))
        for parent, children in new_children.items():
            self._children[parent] = (*self._children.get(parent, ()), *children)
        check_limit("The number of thoughts", len(positions), MAX_THOUGHTS)

    def _mute_below(self, thoughts: Sequence[Thought]) -> None:
        below = list(islice(self.descendants(*thoughts), LARGE))
        if len(below) == LARGE:
            self._muted = bytearray(self.columns.is_muted.tobytes())
            return
        for descendant in below:
            self._muted[self._positions[descendant.id]] = self._has_parent_out(descendant)

    def _has_parent_out(self, thought: Thought) -> bool:
        for parent_id in thought.parents:
            position = self._positions[parent_id]
            parent = self._thoughts[position]
            if self._muted[position] or parent.cut or parent.dead_end:
                return True
        return False


def reversal_of(event: Event, before: ThoughtGraph) -> Reversal:
    replaced = [before[each.id] for each in event.changed if each.id in before]
    return Reversal(len(before), replaced, before.settings, before.cursor)


def fold(events: Iterable[Event], onto: ThoughtGraph | None = None) -> ThoughtGraph:
    draft = Draft(onto)
    for event in events:
        draft.apply(event)
    return draft.finish()
