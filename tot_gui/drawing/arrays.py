"""Names for the kinds of numpy column that drawing passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def ranges(starts: Ints, stops: Ints) -> Ints:
    """Every `range(start, stop)`, one after another."""
    counts = np.maximum(stops - starts, 0)
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
