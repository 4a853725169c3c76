"""What a search is measured against: answering outright, once or by majority."""

from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Move, Plan, Strategy

_STAGE = "answer"


class SelfConsistency(Strategy):
    title = "Self-consistency"

    def plan(self, graph: ThoughtGraph) -> Plan | None:
        if _STAGE in graph.cursor.stages:
            return None
        move = Move((graph.root,), self._samples(graph), "answer", stage=_STAGE)
        return Plan(self.title, (move,), stages=(_STAGE,), by_majority=True)

    def _samples(self, graph: ThoughtGraph) -> int:
        return graph.settings.samples


class SingleCall(SelfConsistency):
    title = "Single call"

    def _samples(self, graph: ThoughtGraph) -> int:
        return 1
