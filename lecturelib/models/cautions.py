"""Warnings for fits that are computed correctly, but are unlikely to be what was meant."""

from functools import wraps
from typing import Any, cast

import numpy as np
import scipy

from ..contract import Array, Inputs, warn
from ..contract.wrappers import Method
from ..kernels.stationary import squared_distances


def looks_continuous(labels: Array) -> bool:
    """Are these measurements rather than classes: numbers that seldom repeat?"""
    if labels.dtype.kind not in "iuf":
        return False
    count, fractional = len(np.unique(labels)), bool(np.any(labels % 1))
    return count > max(20, len(labels) / 4) or (fractional and count > max(4, len(labels) / 2))


def warn_if_continuous(labels: Array) -> None:
    if looks_continuous(labels):
        warn(
            f"y has {len(np.unique(labels))} different numbers in {len(labels)} rows, and each is "
            "taken as a class. To predict a quantity, use regression, such as LocalRegression."
        )


def watching_the_weights(predict: Method) -> Method:
    """Warn when local regression's prediction says more about its bandwidth than about the data."""

    @wraps(predict)
    def watched(self: Any, X: Inputs) -> Array:
        predicted, y = predict(self, X), self.y_
        if not len(predicted):
            return predicted
        if ridge := self._ridge[0]:
            distances, _ = scipy.spatial.KDTree(self.X_).query(self._queries(X))
            if np.exp(-0.5 * (distances.max() / self.bandwidth_) ** 2) < 1e-8 * ridge:
                warn(
                    "Far from the data the ridge outweighs every point, so the prediction falls to 0. "
                    "Use centred=True or a larger bandwidth."
                )
        elif np.abs(predicted - y.mean()).max() > 2 * np.ptp(y) > 0 and _isolated(self):
            warn(
                f"Too few points carry weight at bandwidth={self.bandwidth_:g}, so the local fits "
                "swing far outside the range of y. Standardise X, or raise bandwidth or ridge."
            )
        return predicted

    return cast(Method, watched)


def _isolated(model: Any) -> bool:
    """Do a typical training point's neighbours together weigh less than one point?

    If they weigh more, a wild prediction comes from a query in a gap or far outside the data.
    """
    r2 = squared_distances(model.X_[:: 1 + len(model.X_) // 30], model.X_)
    others = np.exp(-r2 / (2 * model.bandwidth_**2)).sum(axis=1, where=r2 > 0)
    return bool(np.median(others) < 1)
