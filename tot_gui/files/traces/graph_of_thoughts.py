"""Output of the graph-of-thoughts controller, which stores operations and states but no edges."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath
from statistics import mean

from tot_gui.errors import InputError
from tot_gui.files.traces.operation_item import Item
from tot_gui.files.traces.operation_replay import Replay
from tot_gui.files.traces.source import Source
from tot_gui.files.traces.trace_format import TraceFormat
from tot_gui.thoughts.calls import Usage
from tot_gui.thoughts.snapshot import Annotations, Snapshot
from tot_gui.thoughts.text import shorten


class GraphOfThoughtsOutput(TraceFormat):
    """The last operation's best wins. Sorting, intersection and keyword counting can go on.

    The file stores no edges, so they are inferred and drawn dotted. Wiring unlike that of the
    framework's examples can get wrong parents.
    """

    title = "graph-of-thoughts output"

    def accepts(self, source: Source) -> bool:
        return source.first_has_keys("operation", "thoughts")

    def read(self, source: Source) -> list[Snapshot]:
        items = source.typed(list[Item])
        for number, item in enumerate(items, 1):
            flags = (
                item.validated,
                item.validity,
                item.compared_to_ground_truth,
                item.problem_solved,
            )
            if any(each and len(each) != len(item.thoughts) for each in (item.scores, *flags)):
                raise InputError(f"The lists of operation {number} differ in length.")
        operations = [item for item in items if item.operation]
        replay = Replay(source, operations)
        trace, low_wins = replay.trace, _low_wins(operations)
        if any(thought.inferred for thought in trace):
            trace.assumptions.append("It stores no edges. The dotted ones were worked out.")
        if not (operations and operations[-1].thoughts):
            trace.assumptions.append("Its last operation gave no thought, so nothing wins.")
        if low_wins is None:
            low_wins = replay.known is not None  # the framework's examples count errors
            is_told = source.choices.lower_is_better is not None
            if not is_told and len({thought.overall for thought in trace} - {None}) > 1:
                way = "lower is, as in that framework's examples" if low_wins else "higher is"
                trace.assumptions.append(f"Nothing in it says which way is better, so {way}.")
        settings = trace.fitted_settings(lower_is_better=low_wins, winner_rule="answer")
        title = f"{PurePath(source.name).stem}: {shorten(trace.root.text, 60)}"
        tokens = items[-1].prompt_tokens + items[-1].completion_tokens
        usage = Usage(tokens=tokens, cost=items[-1].cost)
        inputs = None
        if replay.known and replay.known.fits(trace):
            trace, settings, inputs = replay.known.adopt(trace, settings)
        return [trace.record(settings, Annotations(title=title), usage=usage, inputs=inputs)]


def _low_wins(operations: Sequence[Item]) -> bool | None:
    lean = 0
    for before, keep in pairwise(operations):
        offered, kept = before.known_scores(), keep.known_scores()
        if keep.operation == "keep_best_n" and offered and kept:
            lean += (max(kept) < max(offered) and mean(kept) < mean(offered)) - (
                min(kept) > min(offered) and mean(kept) > mean(offered)
            )
    return lean > 0 if lean else None
