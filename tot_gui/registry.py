"""Tasks, strategies, providers, trace formats and checkers by name, imported when first used."""

from collections.abc import Callable, Container
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar, cast

from tot_gui.errors import InputError
from tot_gui.thoughts.checker import Checker
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.plan import Strategy
from tot_gui.thoughts.provider import Provider
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.task import Task

Factory = TypeVar("Factory")


class Registry(Generic[Factory]):
    def __init__(self, kind: str, built_in: dict[str, str]) -> None:
        self._kind = kind
        self._entries: dict[str, Factory | str] = {}
        for name, target in built_in.items():
            self.register(name, f"tot_gui.{target}")

    def register(self, name: str, factory: Factory | str) -> None:
        """Add a factory, or the `module:attribute` where it will be found."""
        self._entries[name] = factory

    def keep_only(self, names: Container[str]) -> None:
        self._entries = {name: each for name, each in self._entries.items() if name in names}

    def names(self) -> list[str]:
        return list(self._entries)

    def __getitem__(self, name: str) -> Factory:
        if name not in self._entries:
            raise InputError(
                f"There is no {self._kind} named “{name}”.",
                f"Choose one of: {', '.join(self._entries)}."
                if self._entries
                else "Load the plug-in that adds it, as with TOT_PLUGINS=FILE.",
            )
        entry = self._entries[name]
        if isinstance(entry, str):
            entry = self._entries[name] = cast(Factory, resolve_name(entry))
        return entry


TASKS: Registry[Callable[[], Task]] = Registry(
    "task",
    {
        "tour": "tasks.tour:TourTask",
        "demo": "tasks.demo.task:DemoTask",
        "ticket": "tickets.coding.task:TicketTask",
        "options": "tasks.options:OptionsTask",
        "problem": "tasks.problem.task:ProblemTask",
        "game24": "tasks.puzzles.game24.task:Game24Task",
        "sort": "tasks.puzzles.sorting:SortTask",
        "intersect": "tasks.puzzles.sets:IntersectTask",
        "union": "tasks.puzzles.sets:UnionTask",
        "keywords": "tasks.puzzles.keywords:KeywordsTask",
        "merge-docs": "tasks.puzzles.documents:MergeDocumentsTask",
        "imported": "tasks.imported:ImportedTask",
        "text-tree": "tasks.imported:OutlineTask",
        "recorded": "tasks.imported:RecordedTask",
    },
)

STRATEGIES: Registry[Callable[[], Strategy]] = Registry(
    "strategy",
    {
        "beam": "search.strategies:Beam",
        "bfs": "search.strategies:BreadthFirst",
        "dfs": "search.strategies:DepthFirst",
        "best-first": "search.strategies:BestFirst",
        "mcts": "search.monte_carlo.strategy:MonteCarlo",
        "graph": "search.graph_strategy:GraphOfThoughts",
        "single": "search.baselines:SingleCall",
        "self-consistency": "search.baselines:SelfConsistency",
    },
)
BUILT_IN_STRATEGIES = tuple(STRATEGIES.names())

PROVIDERS: Registry[type[Provider]] = Registry(
    "provider",
    {
        "openai-compatible": "providers.openai:OpenAICompatible",
        "openai": "providers.openai:OpenAI",
        "anthropic": "providers.anthropic:Anthropic",
        "manual": "providers.manual:Manual",
        "simulator": "providers.offline:Simulator",
        "local": "providers.offline:LocalScorer",
    },
)

# Each makes a `TraceFormat`. The last is asked first, so plug-ins lead and the guess comes last.
TRACE_FORMATS: Registry[Callable[[], Any]] = Registry(
    "trace format",
    {
        "any-tree": "files.traces.mapped:MappedTree",
        "text-tree": "files.traces.text.formats:TextTree",
        "tot-journal": "files.traces.text.journal:Journal",
        "thoughts": "files.traces.thought_list:ThoughtList",
        "graphml": "files.traces.graphml:GraphML",
        "aide": "files.traces.journals:Journals",
        "openevolve": "files.traces.open_evolve:OpenEvolve",
        "treequest": "files.traces.tree_quest:TreeQuest",
        "llm-reasoners": "files.traces.llm_reasoners:ReasonersLog",
        "graph-of-thoughts": "files.traces.graph_of_thoughts:GraphOfThoughtsOutput",
        "tot-dfs": "files.traces.depth_first:DepthFirstLog",
        "tot-bfs": "files.traces.breadth_first:BreadthFirstLog",
        "chat": "files.traces.chats:Chats",
        "opentelemetry": "files.traces.spans:Spans",
        "sqlite": "files.traces.mapped:Database",
        "langgraph": "files.traces.lang_graph:LangGraph",
        "gepa": "files.traces.gepa:Gepa",
        "tot-session": "files.traces.whole_document:WholeDocument",
    },
)
BUILT_IN_TRACE_FORMATS = tuple(TRACE_FORMATS.names())

CHECKERS: Registry[Callable[[], Checker]] = Registry("checker", {})


class _MissingTask(Task):
    can_generate = False


NO_TASK = _MissingTask()


class _MissingStrategy(Strategy):
    title = ""

    def plan(self, graph: ThoughtGraph) -> None:
        return None


def task_for(settings: Settings) -> Task:
    """For what it declares. If its plug-in is gone, one that can do nothing stands in."""
    return TASKS[settings.task]() if settings.task in TASKS.names() else NO_TASK


def strategy_for(settings: Settings) -> Strategy:
    """As `task_for`."""
    is_known = settings.strategy in STRATEGIES.names()
    return STRATEGIES[settings.strategy]() if is_known else _MissingStrategy()


def provider_for(name: str) -> type[Provider]:
    """For what it declares. One that is unknown counts as remote and as costing money."""
    return PROVIDERS[name] if name in PROVIDERS.names() else Provider


def level_name(settings: Settings, level: int) -> str:
    return strategy_for(settings).level_name(settings, level)
