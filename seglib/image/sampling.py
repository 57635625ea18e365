"""A few pixels or edges that stand for all, chosen with no randomness."""

import numpy as np

GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and fall in step with no pattern


def spread_evenly(samples: int, count: int) -> np.ndarray:
    """That many indices under `count`."""
    return (np.arange(samples) * GOLDEN % 1 * count).astype(int)
