"""Where a search lost the right answer."""

from tot_gui.search.strategies import name_of
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.record import Diagnosis
from tot_gui.thoughts.task import Judge
from tot_gui.thoughts.thought import Thought


def diagnose(graph: ThoughtGraph, judge: Judge, winner: Thought | None) -> Diagnosis:
    if winner and judge.is_right(winner):
        return Diagnosis("solved", "Solved.", winner.id, winner.level)
    on_track = [each for each in graph if not graph.is_muted(each) and judge.is_on_track(each)]
    last = max((t for t in on_track if graph.is_live(t)), key=lambda t: t.level, default=graph.root)
    if last.parents and judge.is_right(last):
        sentence = f"{name_of(graph, last)} is right, but lost the last pick."
        return Diagnosis("lost_final_pick", sentence, last.id, last.level)
    if cut := graph.best(each for each in on_track if each.level == last.level + 1):
        sentence = f"{name_of(graph, cut)} led to the right answer, but was pruned."
        return Diagnosis("pruned", sentence, cut.id, cut.level)
    sentence = f"The right step after {name_of(graph, last)} was never proposed."
    return Diagnosis("never_proposed", sentence, last.id, last.level + 1)
