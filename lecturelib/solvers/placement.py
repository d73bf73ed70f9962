"""Where to put RBF centres or inducing points when the caller gives only their number."""

import numpy as np
import scipy

from ..contract import Array, Inputs, within_memory
from ..contract.settings import whole
from ..contract.validation import refuse_huge


def first_centres(X: Array, centres: Inputs) -> Inputs:
    """The positions of an RBF network's `centres`, which may be only their number."""
    refuse_huge(X)
    return centres if np.ndim(centres) else spread_over(X, whole("centres", centres))


def _distances(X: Array, Z: Array) -> Array:
    return scipy.spatial.distance.cdist(X, Z).round(9)  # rounded, so that ties ignore the units


def spread_over(X: Array, count: int) -> Array:
    """Up to `count` points that cover X, by k-means. The order of the rows does not matter."""
    distinct = np.unique(X, axis=0)
    if len(distinct) <= count:
        return distinct
    sample = distinct[np.random.default_rng(0).permutation(len(distinct))[: max(2000, 10 * count)]]
    within_memory(2 * len(sample) * count, f"Placing {count:,} centres", "Use fewer")
    middle, span = sample.mean(axis=0), np.ptp(sample, axis=0)
    # The deviation, taken in spans so that its squares neither overflow nor vanish.
    scale = np.where(span > 0, span * np.std(sample / np.where(span > 0, span, 1), axis=0), 1)
    sample = (sample - middle) / scale

    # Start from points far apart, so that no cluster is missed.
    chosen, gap = [], np.full(len(sample), np.inf)
    for _ in range(count):
        chosen.append(int(gap.argmax()))
        gap = np.minimum(gap, _distances(sample[chosen[-1:]], sample)[0])
    centres = sample[chosen]
    for _ in range(20):
        owner = _distances(sample, centres).argmin(axis=1)
        sums, members = np.zeros_like(centres), np.bincount(owner, minlength=count)[:, None]
        np.add.at(sums, owner, sample)
        centres = np.where(members > 0, sums / np.maximum(members, 1), centres)
    return np.unique(centres, axis=0) * scale + middle
