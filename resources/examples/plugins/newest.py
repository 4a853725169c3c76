"""A strategy: it returns the next plan, or None when the search is over."""

from tot_gui import Plan, Strategy, register


@register("newest-first")
class NewestFirst(Strategy):
    title = "Newest first"

    def plan(self, graph):
        for thought in reversed(graph.thoughts):
            is_open = graph.is_live(thought) and not (thought.samples or thought.final)
            if is_open and thought.level < graph.settings.depth:
                return Plan("Expand the newest", self.moves_from(graph, thought))
        return None
