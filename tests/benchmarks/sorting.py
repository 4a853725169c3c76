"""Chain, tree and graph on the same sorting inputs: `python -m tests.benchmarks.sorting`.

It runs on the stand-in unless a model is named, as with `tot run`. See `--help`.

Every recipe sorts the same seeded lists, with no cache. The stand-in's ranking follows from the
made-up rates in `slips`, and is no evidence about real models. The set-up also differs from the
Graph of Thoughts paper's: code splits, and every correction is told what the checker found.
"""

import tempfile
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import click
from msgspec.structs import replace

from tot_gui.cli.search_options import search_options, with_options
from tot_gui.errors import TotError
from tot_gui.files.task_inputs import read_inputs
from tot_gui.log.store import Log
from tot_gui.search.recipes import RECIPES, closest_attempt, with_recipe
from tot_gui.session.session import Session
from tot_gui.tasks.puzzles.sorting import SortTask
from tot_gui.tasks.puzzles.starting import task_problem, with_usable_model

TASK = SortTask()
HEADINGS = ("Numbers", "Recipe", "Right", "Errors", "Calls", "Tokens", "Failed calls")


def digits(size, count):
    """Digits with repeats, as in the Graph of Thoughts paper."""
    return [str(Random(f"{size} {each}").choices(range(10), k=size)) for each in range(count)]


def run(log, text, recipe, options):
    """The errors in the best whole attempt, and what the search used."""
    problem = task_problem("sort", text)
    settings = with_recipe(with_options(problem.settings, options), recipe)
    settings = settings.changed(cached=False, max_tokens=options["max_tokens"])
    session = Session.create(log, with_usable_model(replace(problem, settings=settings)))
    session.run()
    return TASK.errors(session.graph, closest_attempt(session.graph)), session.record.usage


def row(size, recipe, results):
    errors, usages = zip(*results, strict=True)
    spread = f" ± {stdev(errors) / len(errors) ** 0.5:.2f}" if len(errors) > 1 else ""
    return (
        str(size),
        recipe,
        f"{errors.count(0)} of {len(errors)}",
        f"{fmean(errors):.2f}{spread}",
        f"{fmean(each.calls for each in usages):.1f}",
        f"{fmean(each.tokens for each in usages):,.0f}",
        str(sum(each.failed for each in usages)),
    )


def comparison(size, results):
    def ratio(measure):
        graph, tree = (sum(map(measure, results[name])) for name in ("graph", "tree"))
        return f"{graph / tree:.2f}" if tree else f"{graph} to 0"

    errors, tokens = ratio(lambda each: each[0]), ratio(lambda each: each[1].tokens)
    return f"- {size} numbers, graph over tree: errors {errors}, tokens {tokens}"


@click.command(help=__doc__)
@click.option("--size", "sizes", type=click.IntRange(1), multiple=True, default=(32, 64, 128))
@click.option("--lists", type=click.IntRange(1), default=50, help="How many of each size.")
@click.option("--input", "path", type=click.Path(path_type=Path), help="A table of lists.")
@click.option(
    "--recipe", "recipes", type=click.Choice([*RECIPES]), multiple=True, help="Only this."
)
@search_options
def main(sizes, lists, path, recipes, **options):
    is_simulated = with_options(task_problem("sort", "1").settings, options).is_simulated
    print("Simulated: no evidence about real models." if is_simulated else options["model"])
    print("Means for one list; errors with their standard error. Failed calls are totals.\n")
    print(f"| {' | '.join(HEADINGS)} |\n|{' --- |' * len(HEADINGS)}")
    comparisons = []
    with tempfile.TemporaryDirectory() as folder, Log(Path(folder) / "log.db") as log:
        try:
            tables = [read_inputs(TASK, [path])[:lists]] if path else []
            for texts in tables or (digits(size, lists) for size in sizes):
                size, results = len(TASK.pieces(texts[0])), {}
                for recipe in recipes or RECIPES:
                    results[recipe] = [run(log, text, recipe, options) for text in texts]
                    print(f"| {' | '.join(row(size, recipe, results[recipe]))} |", flush=True)
                if {"graph", "tree"} <= results.keys():
                    comparisons.append(comparison(size, results))
        except TotError as error:
            raise click.ClickException(str(error)) from error
    print("", *comparisons, sep="\n")


if __name__ == "__main__":
    main()
