"""Graph operations by hand, checkable tasks, and plug-ins."""

from functools import partial

from tot_gui.plugins import load_plugins
from tot_gui.search.operations import obstacle
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.thought import Operation, Thought
from tot_gui.thoughts.winner import tip
from tot_gui.ui.graphs.operation_dialog import WORDING, OperationDialog
from tot_gui.ui.graphs.plan_strip import PlanStrip
from tot_gui.ui.graphs.plugins_dialog import PluginsDialog
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Example, NewPage, Starter
from tot_gui.ui.shell.window import Window
from tot_gui.ui.widgets import CTRL_CLICK

PLACE_IN_NEW = 50

_OPERATIONS: dict[Operation, tuple[str, str, str]] = {
    "aggregate": ("merge", "M", "source-merge"),
    "distill": ("distill", "Shift+M", "filter-outline"),
    "refine": ("refine", "I", "autorenew"),
    "split": ("split", "S", "call-split"),
}
_OF_SEVERAL, _MOST_GUESSED = ("aggregate", "distill"), 6
_EXAMPLES = {
    "sort": ("Sorting 64 numbers", "Four parts are sorted apart, merged, and then refined."),
    "game24": ("Game of 24", "A tree whose every step is checked in exact fractions."),
    "keywords": ("Counting countries", "Four passages are counted, and distilled into one tally."),
    "intersect": ("What two sets share", "Each range of values is solved apart, and joined."),
    "union": ("Two sets as one", "Every number of either set, checked range by range."),
    "merge-docs": ("Four notices into one", "A merge is scored for what it keeps and repeats."),
}


def install(window: Window) -> None:
    def make_page() -> NewPage:
        from tot_gui.ui.graphs.task_page import TaskPage

        return TaskPage(window)

    def show_plugins() -> None:
        PluginsDialog(window).open()

    if broken := [plugin for plugin in load_plugins() if plugin.fault]:
        window.banner.say(broken[0].complaint, "warning", {"Plug-ins…": show_plugins})
    window.hooks.starters.append(
        Starter(
            PLACE_IN_NEW,
            "A checkable task",
            "puzzle-outline",
            "Puzzles, lists and documents, on which a chain, a tree and a graph can be compared.",
            make_page,
        )
    )
    window.hooks.examples += [
        Example(place, title, f"{description} Simulated.", partial(_example, name))
        for place, (name, (title, description)) in enumerate(_EXAMPLES.items(), 30)
    ]
    window.search_page.above_canvas.addWidget(PlanStrip(window))
    window.commands.add(
        *(_action(window, operation, place) for place, operation in enumerate(_OPERATIONS, 300)),
        Action(
            "file.plugins",
            "Plug-ins…",
            "File",
            800,
            show_plugins,
            icon="power-plug-outline",
            tip="Add your own task, strategy or provider",
            anywhere=True,
        ),
    )


def _action(window: Window, operation: Operation, place: int) -> Action:
    """It stays enabled with too few thoughts selected, so that its key can say what is needed."""
    workspace = window.workspace
    name, key, icon = _OPERATIONS[operation]

    def begin() -> None:
        graph = workspace.shown
        assert graph is not None
        parents = _operands(graph, operation, workspace.selected)
        if why_not := obstacle(operation, parents):
            needs_more = len(parents) < 2 and operation in _OF_SEVERAL
            advice = f" {CTRL_CLICK} or Shift with an arrow key adds one." if needs_more else ""
            window.banner.say(why_not + advice)
        else:
            window.banner.hide()
            workspace.select(each.id for each in parents)
            OperationDialog(window, graph, operation, parents).open()

    return Action(
        f"thought.{name}",
        f"{name.capitalize()}…",
        "Thought",
        place,
        begin,
        (key,),
        icon,
        WORDING[operation].purpose,
        lambda: workspace.moment is None,
    )


def _operands(graph: ThoughtGraph, operation: Operation, selected: list[Thought]) -> list[Thought]:
    """Where too few are selected, the likely ones, which the dialog shows before it acts."""
    if operation not in _OF_SEVERAL:
        return selected or [graph.root if operation == "split" else tip(graph)]
    if len(selected) > 1:
        return selected
    one = selected[0] if selected else tip(graph)
    family = graph.children(graph[one.parents[0]]) if one.parents else []
    survivors = [each for each in family if each is one or graph.is_live(each)]
    return survivors if len(survivors) <= _MOST_GUESSED else selected


def _example(name: str) -> Problem:
    from tot_gui.tasks.puzzles.starting import task_named, task_problem

    return task_problem(name, task_named(name).example)
