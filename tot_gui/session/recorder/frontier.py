"""What a checkpoint needs, kept up to date from the thoughts that changed and not by a scan."""

from bisect import bisect_left

from tot_gui.search.pruning import decide_group, verified_paths
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.events import Event
from tot_gui.thoughts.thought import Group, Thought

_Rank = tuple[bool, bool, float, int]

_RANKED_AFRESH_FROM = 1_000  # changed thoughts
_DECIDING = {"overall", "criteria", "verified", "failed", "group"}


class Frontier:
    def __init__(self, graph: Draft) -> None:
        self._graph = graph
        self._ranks: dict[str, _Rank] = {}
        self._sorted_ranks: list[_Rank] = []
        self._sorted_ids: list[str] = []
        self._ranked_under: object = None
        self._stale: set[str] = set()
        self._flipped: set[str] = set()  # cut or brought back, which reaches all below them
        self._members: dict[Group, list[str]] = {}
        self._undecided: set[Group] = set()
        self._verified: set[str] = set()
        self._fresh: set[str] = set()
        self._depth = self._depth_before = 0

    def note(self, event: Event) -> None:
        """Call it when the event has been applied."""
        deciding = [thought.id for thought in event.added]
        for thought in event.added:
            self._stale.update((thought.id, *thought.parents))
            self._depth = max(self._depth, thought.level)
            group = thought.group or group_at(thought.level)  # a failed attempt may be retried
            self._members.setdefault(group, []).append(thought.id)
        for patch in event.patches:  # a program's session has no whole versions
            self._stale.update(patch.ids)
            if "cut" in patch.fields or "dead_end" in patch.fields:
                self._flipped.update(patch.ids)
            if not _DECIDING.isdisjoint(patch.fields):
                deciding += patch.ids
        for thought in map(self._graph.__getitem__, deciding):
            if thought.verified:
                self._verified.add(thought.id)
            if event.by_program:  # the user's gestures decide the cuts themselves
                self._fresh.add(thought.id)
                self._undecided.add(group_at(thought.level))

    def take_news(self) -> tuple[set[str], int]:
        """The ids that programs have made or scored since last time, and the depth back then."""
        news = self._fresh, self._depth_before
        self._fresh, self._depth_before = set(), self._depth
        return news

    @property
    def has_cuts_to_decide(self) -> bool:
        settings = self._graph.settings
        has_keep = settings.has_keep or settings.keep_half
        has_rules = has_keep or settings.threshold is not None or settings.rubric.vetoes
        return bool(has_rules and self._undecided)

    def decide_cuts(self, draft: Draft) -> None:
        """On the graph itself, or on a copy of it to see what they would be."""
        protected = verified_paths(draft, map(draft.__getitem__, self._verified))
        if draft.cursor.chosen and draft.cursor.chosen_by_user:
            protected.update(link.id for link in draft.path(draft[draft.cursor.chosen]))
        # From the top down, because a thought that a cut has muted gives up its slot.
        groups = [group for group in self._undecided if group in self._members]
        for group in sorted(groups, key=lambda each: draft[self._members[each][0]].level):
            members = (draft[each] for each in self._members[group])
            decide_group(draft, group, [each for each in members if each.group], protected)

    def mark_decided(self) -> None:
        self._undecided.clear()

    def ids(self) -> list[str]:
        """The thoughts that are live and have no children, best first."""
        graph, stale = self._graph, self._stale
        stale.update(each.id for each in graph.descendants(*map(graph.__getitem__, self._flipped)))
        rubric = graph.settings.rubric
        order = (rubric.criteria, rubric.scale.lower_is_better)
        if order != self._ranked_under:
            stale.update(thought.id for thought in graph)
        if len(stale) >= _RANKED_AFRESH_FROM:
            self._rank_afresh()
        else:
            for thought_id in stale:
                self._move(graph[thought_id])
        self._ranked_under, self._stale, self._flipped = order, set(), set()
        return self._sorted_ids.copy()

    def _rank(self, thought: Thought) -> _Rank | None:
        graph = self._graph
        if graph.has_children(thought) or not graph.is_live(thought):
            return None
        return (
            thought.failed,
            not thought.verified,
            -graph.merit(thought),
            graph.position(thought.id),
        )

    def _move(self, thought: Thought) -> None:
        if old := self._ranks.pop(thought.id, None):
            place = bisect_left(self._sorted_ranks, old)
            del self._sorted_ranks[place], self._sorted_ids[place]
        if new := self._rank(thought):
            self._ranks[thought.id], place = new, bisect_left(self._sorted_ranks, new)
            self._sorted_ranks.insert(place, new)
            self._sorted_ids.insert(place, thought.id)

    def _rank_afresh(self) -> None:
        for thought_id in self._stale:
            self._ranks.pop(thought_id, None)
            if rank := self._rank(self._graph[thought_id]):
                self._ranks[thought_id] = rank
        self._sorted_ids = sorted(self._ranks, key=self._ranks.__getitem__)
        self._sorted_ranks = [self._ranks[each] for each in self._sorted_ids]


def group_at(level: int) -> Group:
    """A program's thoughts compete by level, as in a beam."""
    return Group(f"level {level}")
