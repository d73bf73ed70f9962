"""Random draws that, with the same seed, change smoothly as the distribution does."""

import numpy as np

from ..contract import Array, Seed, within_memory
from ..contract.settings import whole


def standard_normal(size: int, n_samples: int, random_state: Seed, points: int = 0) -> Array:
    """One draw in each column. The first columns stay the same when more are asked for.

    `points` is the length of what each draw will become, if that is more than `size`.
    """
    shape = whole("n_samples", n_samples), size
    within_memory(2 * shape[0] * max(size, points), f"n_samples={shape[0]:,}", "Draw fewer")
    return np.random.default_rng(random_state).standard_normal(shape).T
