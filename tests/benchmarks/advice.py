"""The post-mortem's advice, followed: `python -m tests.benchmarks.advice [FIRST_SEED [RUNS]]`.

Seeds below 20,000 are for tuning. The figures in the manual come from the default ones.

It records simulated runs on whole trees, with good and poor scorers. The post-mortem sees only the
beams, and its advice is followed on fresh problems.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from tests.benchmarks.targets import finish, table, verdict
from tests.following import FEWEST_HELPED, KINDS, MOST_HARMED, MUCH, draw_family, follow
from tot_gui.log.store import Log

SIZES = (50, 100, 200)
HEADINGS = [
    *("Runs", "Recommended", "Trials", "Clearly fewer", "Worst, points", "Mean, points"),
    *("Much to gain", "Of those, clearly more"),
]


def run(seed):
    with tempfile.TemporaryDirectory() as folder, Log(Path(folder) / "log.db") as log:
        return follow(log, *draw_family(seed), SIZES[seed % len(SIZES)], seed)


def sum_up(runs):
    gains = [100 * each.gain for each in runs if each.gain is not None]
    promising = [each for each in runs if each.possible >= MUCH]
    return [
        len(runs),
        len(gains),
        sum(bool(each.advice.get("trial")) for each in runs),
        sum(each.is_harmed for each in runs),
        *(f"{figure(gains):+.1f}" if gains else "" for figure in (min, mean)),
        len(promising),
        sum(each.is_helped for each in promising),
    ]


def main(first=20_000, count=228):
    runs = [run(seed) for seed in range(first, first + count)]
    rows = [[kind, *sum_up([each for each in runs if each.kind == kind])] for kind in KINDS]
    table("By kind of tree", ["Kind", *HEADINGS], rows)
    rows = [[size, *sum_up([each for each in runs if each.problems == size])] for size in SIZES]
    table("By problems recorded", ["Problems", *HEADINGS], [*rows, ["All", *sum_up(runs)]])
    changes = {"Keep": "keep", "Weights": "weights"}
    rows = [
        [title, *sum_up([each for each in runs if each.advice.get(name)])]
        for title, name in changes.items()
    ]
    table("By what is recommended", ["Change", *HEADINGS], rows)
    findings = Counter(pair for each in runs for pair in each.findings)
    words = ("nothing", "unclear", "tells", "misleads")
    rows = [
        [title, *(findings[is_noise, word] for word in words)]
        for title, is_noise in (("Noise", True), ("Has a lift", False))
    ]
    table("What is said of a criterion", ["Criterion", *words], rows)
    estimates = [
        (each.advice["estimate"], each.gain) for each in runs if each.advice.get("estimate")
    ]
    short = sum(
        gain * each["sessions"] < each["solved"] - each["margin"] - each["solved_before"]
        for each, gain in estimates
    )
    print(f"\nThe gain fell short of the forecast's margin in {short} of {len(estimates)}.")
    _, given, _, harmed, _, _, promising, helped = sum_up(runs)
    rows = [
        [
            f"Solves clearly fewer: at most {MOST_HARMED:.0%} of recommendations",
            f"{harmed} of {given}",
            verdict(harmed <= MOST_HARMED * given),
        ],
        [
            f"Solves clearly more: at least {FEWEST_HELPED:.0%} of runs with much to gain",
            f"{helped} of {promising}",
            verdict(helped >= FEWEST_HELPED * promising),
        ],
    ]
    table("Targets", ["Target", "Runs", "Met"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
    finish()
