"""The options that steer a search, and the settings that they make."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.providers.choices import approve
from tot_gui.registry import PROVIDERS, STRATEGIES
from tot_gui.thoughts.settings import LOCAL, SIMULATOR, ModelChoice, Settings

Command = TypeVar("Command", bound=Callable[..., Any])

# `tot bench` takes these too.
SELECT = click.option(
    "--select", type=click.Choice(["score", "model"]), help="Who picks survivors."
)
SCORING = click.option("--scoring", type=click.Choice(["rubric", "vote", "logprob"]))
THRESHOLD = click.option("--threshold", type=float, help="Cut thoughts that score worse than this.")
TEMPERATURE = click.option("--temperature", type=float)
PROVIDER = click.option(
    "--provider", help="simulator, local, openai-compatible, openai, anthropic…"
)
MODEL = click.option("--model")
BASE_URL = click.option("--base-url", help="The address of an openai-compatible server.")
PARALLEL = click.option("--parallel/--sequential", default=None, help="16 calls at once, or one.")

_OPTIONS = (
    click.option("--strategy", help="beam, bfs, dfs, best-first, graph, single, self-consistency."),
    click.option("--branches", type=int, help="Children per thought."),
    click.option("--keep", type=int, help="How many thoughts of a group survive."),
    click.option("--keep-ties", is_flag=True, default=None, help="Keep a tie at the cut-off."),
    click.option("--depth", type=int, help="The last level."),
    THRESHOLD,
    click.option("--samples", type=int, help="Samples for self-consistency."),
    SELECT,
    SCORING,
    click.option("--seed", type=int),
    TEMPERATURE,
    PROVIDER,
    MODEL,
    click.option("--scorer-model", help="Score with this model of the same server."),
    BASE_URL,
    PARALLEL,
    click.option("--cached/--no-cache", default=None, help="Reuse exact replies for 24 hours."),
    click.option("--max-calls", type=int, help="Pause before going over this many calls."),
    click.option("--max-tokens", type=int, help="Pause before going over this many tokens."),
    click.option("--max-cost", type=float, help="Pause before spending more, at your prices."),
)


def stacked(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def search_options(command: Command) -> Command:
    return stacked(command, _OPTIONS)


def with_options(settings: Settings, options: dict[str, Any]) -> Settings:
    """The settings, changed by the search options that were given."""
    given = {name: value for name, value in options.items() if value is not None}
    _check_names(given)
    choice = {name: given.pop(name) for name in ModelChoice.__struct_fields__ if name in given}
    if choice:
        base = settings.proposer if choice.keys() == {"model"} else ModelChoice("openai-compatible")
        given["proposer"] = replace(base, **choice)
        if "base_url" in choice:
            approve(given["proposer"])  # the user typed it, unlike an address from a file
    if scorer := given.pop("scorer_model", None):
        given["scorer"] = replace(given.get("proposer", settings.proposer), model=scorer)
    if "parallel" in given:
        given["parallel"] = Settings().parallel if given["parallel"] else 1
    if "keep" in given:
        given["keep_half"] = False
    elif settings.task == "demo" and given.get("select") == "model":
        given["keep"] = given.get("branches", settings.branches)
    return settings.changed(**given)


def _check_names(given: dict[str, Any]) -> None:
    """A stored session would take an unknown name for that of a plug-in that is gone."""
    if "strategy" in given:
        STRATEGIES[given["strategy"]]
    if given.get("provider", SIMULATOR) not in (SIMULATOR, LOCAL):
        PROVIDERS[given["provider"]]


def parse_weights(text: str) -> dict[str, float]:
    weights = {}
    for pair in text.split(","):
        try:
            name, number = pair.rsplit("=", 1)
            weights[name.strip()] = float(number)
        except ValueError:
            raise InputError(f"“{pair}” is not a weight.", "Write them as a=1,b=2.") from None
    return weights
