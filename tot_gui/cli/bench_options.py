"""The options of `tot bench`, and what they choose."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tot_gui.cli import search_options as shared
from tot_gui.cli.search_options import make_option, stack, take_limits, with_options
from tot_gui.errors import InputError
from tot_gui.experiments.bench.arrangements import (
    OWN_STRATEGY,
    Grid,
    parse_counts,
    parse_keeps,
    parse_values,
)
from tot_gui.experiments.bench.exports import check_ending
from tot_gui.experiments.bench.variants import Models
from tot_gui.files.tables.writing import check_place
from tot_gui.providers.choices import require_choice
from tot_gui.session.budget import KINDS, Limits
from tot_gui.thoughts.settings import SETTINGS, ModelChoice, Settings

_AXES = ("strategy", "branches", "depth", "keep", "samples")
_LIMITS = [f"max_{kind}" for kind in KINDS]
# The same for every session. The bench itself sets the seed, and turns the cache off.
_COMMON = [name for name in SETTINGS if name not in (*_AXES, *_LIMITS, "seed", "cached")]


def _checked_ending(_context: click.Context, _option: click.Parameter, path: Path | None) -> Any:
    if path:
        check_ending(path)
    return path


def _split_names(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> Any:
    """At commas only, as a path may have spaces."""
    names = (name.strip() for each in given for name in each.split(","))
    return [*dict.fromkeys(filter(None, names))]


def _make_list_option(flag: str, help: str) -> Any:
    return click.option(flag, metavar="A,B", multiple=True, callback=_split_names, help=help)


def _check_share(_context: click.Context, _option: click.Parameter, share: float | None) -> Any:
    if share is not None and not 0 <= share <= 1:
        raise InputError(
            f"--fail-below is {share:g}, but must be from 0 to 1.", "Write 90% as 0.9."
        )
    return share


result_options = stack(
    click.option("--baseline", help="The row to compare with, by name or number."),
    click.option(
        "--out",
        type=click.Path(path_type=Path),
        callback=_checked_ending,
        help="Also write the table: csv, tsv, xlsx, md or tex.",
    ),
    click.option(
        "--fail-below",
        type=float,
        callback=_check_share,
        help="Exit with 3 if a row other than the baselines is less accurate, as in 0.9.",
    ),
)
table_options = stack(
    _make_list_option("--template", "Templates to compare: names or TOML files."),
    click.option("--checker", default="", metavar="NAME", help="A plug-in that judges answers."),
)
resume_options = stack(
    *(make_option(SETTINGS[name]) for name in _LIMITS), shared.PRICE, result_options
)
experiment_options = stack(
    click.option("--name", default="", help="The name of its run in the log, as --run takes it."),
    click.option("--seed", type=click.IntRange(0), help="The first run's seed."),
    click.option("--runs", type=click.IntRange(1), help="How many runs, with seeds 1,000 apart."),
    click.option("--strategy", metavar="A,B", help="Strategies to compare, but no baseline."),
    click.option("--no-baselines", is_flag=True, help="No single call and no self-consistency."),
    *(make_option(SETTINGS[name], "N,N") for name in _AXES if name != "strategy"),
    *(make_option(each, "N,N") for each in shared.FLAGGED.values()),
    shared.SET,
    *(make_option(SETTINGS[name]) for name in _COMMON),
    shared.PROVIDER,
    _make_list_option("--model", "The provider's name for the model, or several to compare."),
    _make_list_option("--scorer-model", "Score with each of these models of the same server."),
    shared.BASE_URL,
    click.option("--session-calls", type=int, help="The most calls for one session."),
    click.option("--session-tokens", type=int, help="The most tokens for one session."),
    resume_options,
)


class Choices:
    def __init__(self, options: dict[str, Any], *inputs: Path | None) -> None:
        if options["out"]:
            check_place(options["out"], *inputs)
        self._options = options = dict(options)
        self.limits = Limits(**take_limits(options))
        options.update(max_calls=options["session_calls"], max_tokens=options["session_tokens"])
        names = [*_COMMON, "max_calls", "max_tokens"]
        wanted = {name: options[name] for name in (*names, "price", "provider", "base_url")}
        every = [
            with_options(Settings(), wanted | {"model": m}) for m in options["model"] or [None]
        ]
        given = every[0]
        self.common = {name: getattr(given, name) for name in names if options[name] is not None}
        proposers = [require_choice(s.proposer) for s in every if s.proposer != ModelChoice()]
        scorers = [
            require_choice(replace(given.proposer, model=m)) for m in options["scorer_model"]
        ]
        self.model, self.models = next(iter(proposers), None), Models(proposers, scorers)
        self._parameters = shared.given_parameters(dict(options))
        is_shaped = any(options[name] is not None for name in _AXES)
        self.has_grid = bool(self._parameters) or is_shaped or options["no_baselines"]

    def grid(self, *, keep_follows_branches: bool = False, has_templates: bool = False) -> Grid:
        def counts(name: str, default: str = "") -> tuple[int, ...]:
            text = self._options[name]
            return parse_counts(default if text is None else text, name)

        strategies, has_baselines = self._options["strategy"], not self._options["no_baselines"]
        usual = OWN_STRATEGY if has_templates else "beam"
        return Grid(
            single=has_baselines,
            samples=counts("samples", str(Settings().samples)) if has_baselines else (),
            strategies=[usual] if strategies is None else parse_values(strategies),
            branches=counts("branches"),
            depths=counts("depth"),
            keeps=parse_keeps(self._options["keep"] or ""),
            parameters={name: parse_values(text) for name, text in self._parameters.items()},
            keep_follows_branches=keep_follows_branches,
        )
