"""What the exact and the sparse Gaussian process share: `normalize_y`, samples and safe variances."""

from functools import wraps
from typing import cast

import numpy as np

from ..contract import Array, Inputs, Regressor, Seed
from ..contract.wrappers import Method, in_chunks
from ..kernels import KernelCheck
from ..solvers.cholesky import symmetric_root
from ..solvers.sampling import standard_normal
from .base import KernelModel, refuse_too_many


class Process(KernelModel, Regressor):
    """Its equations see y as (y − `y_mean_`) / `y_std_`. Without `normalize_y`, that is y."""

    normalize_y: bool
    _has_prior = True

    def sample(self, X: Inputs, n_samples: int = 1, random_state: Seed = None) -> Array:
        """Functions f drawn from the posterior (with no data, the prior), one in each column.

        With the same `random_state`, they change smoothly as the hyperparameters do.
        """
        mean, covariance = self.predict(X, return_cov=True)
        z = standard_normal(len(mean), n_samples, random_state)
        return mean[:, None] + symmetric_root(covariance) @ z

    def _keep(self, X: Inputs, y: Inputs) -> None:
        super()._keep(X, y)
        y, self.y_mean_, self.y_std_ = self.y_, 0.0, 1.0
        if self.normalize_y and len(y):
            self.y_mean_, self.y_std_ = float(y.mean()), float(y.std()) if np.ptp(y) else 1.0

    def _normalized(self, y: Array) -> Array:
        return (y - self.y_mean_) / self.y_std_

    def _with_the_mean(self, influence: Array) -> Array:
        """With `normalize_y`, the weight that the targets leave open goes to their mean."""
        if self.normalize_y and len(self.y_):
            influence += (1 - influence.sum(axis=1, keepdims=True)) / len(self.y_)
        return influence

    def _prior_covariance(self, X: Array) -> Array:
        K = self.kernel_.gram(X)
        if not self.kernel_.proven and len(X) and not (check := KernelCheck.of(K)):
            raise ValueError(f"{check} A Gaussian process needs a valid kernel.")
        return K


def predicting_in_units_of_y(predict: Method) -> Method:
    """`predicting`, for a GP: it undoes `normalize_y`, and keeps a covariance in one piece."""

    @wraps(predict)
    def checked(
        self: Process,
        X: Inputs,
        return_std: bool = False,
        include_noise: bool = False,
        return_cov: bool = False,
    ) -> Array | tuple[Array, Array]:
        if return_std and return_cov:
            raise ValueError("Ask for return_std or return_cov: std is √diag(covariance).")
        X, level, unit = self._queries(X), self.y_mean_, self.y_std_
        if return_cov:
            refuse_too_many(len(X), self.max_points, "Ask for fewer points, or for return_std")
            mean, covariance = predict(self, X, include_noise=include_noise, return_cov=True)
            covariance *= unit**2
            return level + unit * mean, covariance
        found = in_chunks(self, lambda part: predict(self, part, return_std, include_noise), X)
        return (level + unit * found[0], unit * found[1]) if return_std else level + unit * found

    return cast(Method, checked)


def plus_noise(covariance: Array, noise: float) -> Array:
    """covariance + noise · I, in place, with any variance that rounding made negative set to 0."""
    np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), 0) + noise)
    return covariance
