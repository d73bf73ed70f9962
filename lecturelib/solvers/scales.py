"""The finest scale on which inputs can show structure: the spacing of neighbouring points."""

import numpy as np
import scipy

from ..contract import Array


def spacing(X: Array) -> float:
    """The median distance from a point to its nearest distinct one; infinite if there is none."""
    distinct = np.unique(X, axis=0)
    some = distinct[:: 1 + len(distinct) // 300]
    return float(np.median(scipy.spatial.KDTree(distinct).query(some, k=[2])[0]))


def spacings(X: Array) -> Array:
    """The spacing along each input, or infinity where that says nothing.

    Among several inputs, a point's neighbour along one is far away along the others. So the spacing
    counts only for an input that comes in clumps, such as the times of a few visits.
    """
    found = np.full(X.shape[1], np.inf)
    for d, column in enumerate(X.T):
        gaps = np.diff(np.unique(column))
        if len(gaps) and (X.shape[1] == 1 or np.median(gaps) < 0.05 * gaps.mean()):
            found[d] = np.median(gaps)
    return found
