"""A strategy with a parameter and a state: it stops when the best score stops rising."""

from tot_gui import Parameter, Plan, Strategy, register

PATIENCE = Parameter("patience", 2, "Steps without a better score before it stops", low=1)


@register("patient")
class Patient(Strategy):
    title = "Patient"
    parameters = (PATIENCE,)

    def plan(self, graph):
        if graph.cursor.state.get("idle", 0) >= PATIENCE.of(graph.settings):
            return None
        best = graph.best(t for t in graph if graph.is_live(t) and not (t.samples or t.final))
        return best and Plan("Expand the best", self.moves_from(graph, best))

    def after_scoring(self, draft, plan, new):
        state = {"best": 0, "idle": 0} | draft.cursor.state
        best = max((draft.score(thought) or 0 for thought in new), default=0)
        if best > state["best"]:
            return {"best": best, "idle": 0}
        return state | {"idle": state["idle"] + 1}
