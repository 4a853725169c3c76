"""95% intervals in which a problem counts once, however many runs repeat it.

Each function takes one value per problem: its mean over the runs. The spread of those values
holds both kinds of noise, the choice of problems and the choice of seeds.

They are not corrected for the number of arrangements that are compared.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

_UPPER_QUANTILE = 0.975


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """0 when the interval holds zero."""
        return (self.low > 0) - (self.high < 0)


def accuracy(shares: Sequence[float], runs: int) -> Estimate:
    """Wilson's interval, on as many independent trials as the spread of the shares implies."""
    mean, count = fmean(shares), len(shares)
    spread = variance(shares) if count > 1 else 0
    size = count * min(runs, max(1, mean * (1 - mean) / spread)) if spread else count
    z = NormalDist().inv_cdf(_UPPER_QUANTILE)
    centre = mean + z * z / (2 * size)
    margin = z * math.sqrt((mean * (1 - mean) + z * z / (4 * size)) / size)
    low, high = ((centre + side * margin) / (1 + z * z / size) for side in (-1, 1))
    return Estimate(mean, max(0, min(low, mean)), min(1, max(high, mean)))


def paired_difference(differences: Sequence[float], runs: int) -> Estimate:
    """Student's interval, with one imagined small win and one such loss added.

    Without them, three wins out of three would have no spread and look certain.
    """
    from scipy.special import stdtrit  # slow to import

    nudge = 1 / math.sqrt(2 * runs)
    padded = [*differences, nudge, -nudge]
    quantile = float(stdtrit(len(padded) - 1, _UPPER_QUANTILE))
    margin = quantile * math.sqrt(variance(padded) / len(padded))
    centre, mean = fmean(padded), fmean(differences)
    return Estimate(mean, max(-1, min(centre - margin, mean)), min(1, max(centre + margin, mean)))
