"""The ways of searching that an experiment compares."""

import math
import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.registry import STRATEGIES
from tot_gui.thoughts.limits import check_limit
from tot_gui.thoughts.parameter import Parameter
from tot_gui.thoughts.settings import SETTINGS, ModelChoice, Settings

MAX_ARRANGEMENTS = 60  # arrangements in an experiment
OWN_STRATEGY = ""  # that of each template
_OUTRIGHT = "outright"


class Arrangement(Struct, frozen=True):
    name: str
    family: str  # those that differ only in width, which a plot joins by a line
    changes: dict[str, Any]  # to the problem's own settings
    template: str = ""  # its key in the design
    proposer: ModelChoice | None = None  # if the experiment compares several
    scorer: ModelChoice | None = None

    @property
    def is_baseline(self) -> bool:
        return self.family.partition(",")[0] == _OUTRIGHT


class Grid(Struct, frozen=True):
    """Every combination. An empty list of branches, depths or keeps leaves the problem's own."""

    single: bool = True
    samples: Sequence[int] = (5,)
    strategies: Sequence[str] = ("beam",)
    branches: Sequence[int] = ()
    depths: Sequence[int] = ()
    keeps: Sequence[int | str] = ()  # text for a keep by level, such as “8/2/1”
    keep_follows_branches: bool = False  # when no keeps are given
    parameters: dict[str, Sequence[Any]] = {}  # by name, for the strategies that declare them

    def arrangements(self) -> list[Arrangement]:
        found = [_outright(1)] * self.single + [_outright(count) for count in self.samples]
        for strategy in self.strategies:
            course = strategy and STRATEGIES[strategy]().course
            if course == "outright":
                raise InputError(f"“{strategy}” is a baseline, not a strategy of the grid.")
            if course == "stages":
                found.append(Arrangement(strategy, strategy, {"strategy": strategy}))
                continue
            tunings = self._tunings(strategy)
            shapes = (self.depths, self.keeps, self.branches)
            axes: list[Sequence[Any]] = [*(values or (None,) for values in shapes), tunings]
            count = len(found) + math.prod(map(len, axes))
            check_limit("The number of arrangements", count, MAX_ARRANGEMENTS)
            found += [self._tree(strategy, *point) for point in product(*axes)]
        declared = {each.name for name in self.strategies for each in list_parameters(name)}
        if unused := sorted(self.parameters.keys() - declared):
            raise InputError(f"No strategy of this experiment has a parameter “{unused[0]}”.")
        return list({each.name: each for each in found}.values())

    def _tunings(self, strategy: str) -> list[dict[str, Any]]:
        """Every combination of the values that are given for the strategy's parameters."""
        axes = {
            each.name: [each.checked(value) for value in self.parameters[each.name]]
            for each in list_parameters(strategy)
            if self.parameters.get(each.name)
        }
        check_limit(
            "The number of arrangements", math.prod(map(len, axes.values())), MAX_ARRANGEMENTS
        )
        return [dict(zip(axes, point, strict=True)) for point in product(*axes.values())]

    def _tree(
        self,
        strategy: str,
        depth: int | None,
        keep: int | str | None,
        branches: int | None,
        tuning: dict[str, Any],
    ) -> Arrangement:
        shape = {"branches": branches, "depth": depth, "keep": keep}
        changes: dict[str, Any] = {key: value for key, value in shape.items() if value is not None}
        words = [f"{key} {value}" for key, value in (changes | tuning).items()]
        if strategy and (set(self.strategies) != {"beam"} or not words):
            words.insert(0, strategy)
        if keep is None and branches and self.keep_follows_branches:
            changes["keep"] = branches
        if list_parameters(strategy):
            changes["parameters"] = tuning
        if strategy:
            changes["strategy"] = strategy
        family = " ".join(map(str, (strategy, depth, keep, *tuning.values())))
        return Arrangement(", ".join(words), family, changes)


def list_parameters(strategy: str) -> Sequence[Parameter[Any]]:
    return STRATEGIES[strategy]().parameters if strategy else ()


def published_arrangements() -> list[Arrangement]:
    """The eight rows of the demo desk's table, in its order."""
    wide = Grid(branches=(1, 2, 3, 4), depths=(3,), keep_follows_branches=True)
    shallow = Grid(False, (), branches=(3,), depths=(1, 2), keep_follows_branches=True)
    return wide.arrangements() + shallow.arrangements()


def searching_strategies() -> list[str]:
    return [name for name in STRATEGIES.names() if STRATEGIES[name]().course != "outright"]


def parse_counts(text: str, setting: str) -> tuple[int, ...]:
    """Values of a setting, with commas or spaces between them."""
    return tuple(dict.fromkeys(map(SETTINGS[setting].checked, parse_values(text))))


def parse_keeps(text: str) -> tuple[int | str, ...]:
    """As `parse_counts`, where an entry may also be by level or “all”."""
    words = parse_values(re.sub(r"\s*/\s*", "/", text))
    keeps = dict.fromkeys(Settings().changed(keep=word).keep_text for word in words)
    return tuple(int(each) if each.isdecimal() else each for each in keeps)


def parse_values(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _outright(samples: int) -> Arrangement:
    if samples == 1:
        return Arrangement("single call", _OUTRIGHT, {"strategy": "single"})
    changes = {"strategy": "self-consistency", "samples": samples}
    return Arrangement(f"self-consistency {samples}", _OUTRIGHT, changes)
