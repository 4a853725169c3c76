from random import Random
from statistics import fmean

import pytest

from tot_gui.experiments.bench.statistics import accuracy, paired_difference


def test_one_run_gives_wilsons_interval():
    assert accuracy([1] * 81 + [0] * 182, 1)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert accuracy([0] * 20, 1) == pytest.approx((0, 0, 0.1611), abs=1e-4)


def test_runs_that_all_agree_add_no_certainty():
    shares = [1] * 30 + [0] * 18
    assert accuracy(shares, 30) == accuracy(shares, 1)


def test_a_few_wins_show_nothing_and_many_do():
    assert paired_difference([1, 1, 1], 1).sign == 0
    assert paired_difference([1, 1], 30).sign == 0
    assert paired_difference([0] * 48, 1).sign == 0
    assert paired_difference([1] * 9 + [0] * 39, 1).sign == 1
    assert paired_difference([-1] * 9 + [0] * 39, 1).sign == -1


@pytest.mark.parametrize(("size", "runs", "gain"), [(12, 1, 0), (48, 2, 0), (30, 5, 0.1)])
def test_the_intervals_hold_the_truth_about_19_times_in_20(size, runs, gain):
    chance, tries = Random(size), 400
    held_accuracy = held_gain = 0
    for _ in range(tries):
        eases = [chance.uniform(0.1, 0.9) for _ in range(size)]
        base, other = (
            [fmean([chance.random() < ease + more for _ in range(runs)]) for ease in eases]
            for more in (0, gain)
        )
        _, low, high = accuracy(base, runs)
        held_accuracy += low <= 0.5 <= high
        _, low, high = paired_difference([b - a for a, b in zip(base, other, strict=True)], runs)
        held_gain += low <= gain <= high
    assert 0.92 <= held_accuracy / tries <= 0.99
    assert 0.92 <= held_gain / tries <= 0.99
