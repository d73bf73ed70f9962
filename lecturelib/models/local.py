"""Locally weighted regression: a fresh weighted fit around every query."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..contract import Array, Inputs, Regressor
from ..contract.settings import non_negative, positive, share, squarable, whole_or_zero
from ..contract.validation import as_one_row, refuse_huge
from ..contract.wrappers import fitting, leaving_one_out, or_prior, predicting, weighing
from ..kernels import SquaredExponential
from ..solvers.local_fit import WeightedLeastSquares
from ..solvers.windows import Neighbourhood, Origin, Windows
from .cautions import watching_the_weights
from .pickles import restore_local


class LocalSmoother(Regressor):
    """What a user can ask of any local fit, besides its prediction."""

    bandwidth_: float
    __setstate__ = restore_local

    @weighing
    def weights(self, X: Inputs) -> Array:
        """w_i(x) = exp(−‖x − x_i‖² / 2ℓ²), one row for each query x."""
        return SquaredExponential(self.bandwidth_)(X, self.X_)

    def local_curve(self, query: Any, X: Inputs) -> Array:
        """The polynomial that is fitted around one `query` point, evaluated at each row of X."""
        X, query = self._queries(X), self._queries(as_one_row(query))
        near = self._near.around(query, at=X)
        return near.x_tilde @ self._weighted(near).solve(near.y)[0]

    @weighing
    def influence(self, X: Inputs) -> Array:
        """x̃ᵀ (X̃ᵀWX̃ + ridge · I)⁻¹ X̃ᵀW for each query: `influence(X) @ y` is `predict(X)`."""
        near = self._near.around(X, at=X)
        return self._near.in_training_order(near, self._weighted(near).influence(near.x_tilde))

    @leaving_one_out
    def loo_residuals(self) -> Array:
        """Each y_i minus its prediction from the other points."""
        rows, predicted = np.arange(len(self.y_)), np.empty(len(self.y_))
        for part in self._near.chunks(self.X_, skip_self=True):
            near = self._near.around(self.X_[part], at=self.X_[part], leave_out=rows[part])
            predicted[part] = np.vecdot(near.x_tilde, self._weighted(near).solve(near.y))
        return self.y_ - predicted

    def _log_weights(self, r2: Array) -> Array:
        """log w_i = −‖x − x_i‖² / 2ℓ². Far from the data, w_i itself would round to 0."""
        r2 *= -0.5 / self.bandwidth_**2
        return r2

    def _weighted(self, near: Neighbourhood) -> WeightedLeastSquares:
        return WeightedLeastSquares(near.X_tilde, self._log_weights(near.r2), self._ridge)

    def _prepare(
        self, degree: int, ridge: float, centred: bool, min_weight: float, free_level: bool
    ) -> None:
        refuse_huge(self.X_)
        # Without a ridge, every origin gives the same prediction.
        origin: Origin = "anywhere" if not ridge else "query" if centred else "zero"
        self._near = Windows(self.X_, self.y_, self.bandwidth_, degree, origin, min_weight)
        self._ridge = np.full(self._near.columns, ridge)  # the penalty on each θ_j
        if free_level:
            self._ridge[0] = 0

    def _chunks(self, X: Array) -> Iterator[slice]:
        return self._near.chunks(X)


@dataclass(eq=False)
class LocalRegression(LocalSmoother):
    """Fit a polynomial around each query x, weighting point i by exp(−‖x − x_i‖² / 2ℓ²).

    `centred` measures the inputs from the query and does not penalise the level, so shifting x or y
    shifts the fit; `centred=False` is the slide's formula to the letter. Points below `min_weight`
    times the largest weight are left out. So is a power that the weights cannot determine.
    """

    bandwidth: float = 1.0
    degree: int = 1
    ridge: float = 0.0
    centred: bool = True
    min_weight: float = 0.0

    @fitting(bandwidth=squarable, degree=whole_or_zero, ridge=non_negative, min_weight=share)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """Remember the data. Every query has its own θ, so the work is done in `predict`."""
        self.bandwidth_ = self.bandwidth
        self._prepare(self.degree, self.ridge, self.centred, self.min_weight, self.centred)
        return self

    @watching_the_weights
    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = x̃ᵀθ, where θ = (X̃ᵀWX̃ + ridge · I)⁻¹ X̃ᵀWy and W holds this query's weights."""
        X_tilde, y, r2, x_tilde, _ = self._near.around(X, at=X)
        theta = WeightedLeastSquares(X_tilde, self._log_weights(r2), self._ridge).solve(y)
        return np.vecdot(x_tilde, theta)


@dataclass(eq=False)
class BayesianLocalRegression(LocalSmoother):
    """A local line with the prior θ ~ N(0, I/λ), where point i has noise variance σ² / w_i.

    Far from the data, and with no data, it returns the prior.
    """

    bandwidth: float = 1.0
    noise_std: float = 0.1
    prior_precision: float = 1.0
    centred: bool = True

    _has_prior = True

    @fitting(bandwidth=squarable, noise_std=squarable, prior_precision=positive)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """Remember the data. The prior is a ridge of σ²λ, on the level and on each slope."""
        self.bandwidth_, self.noise_std_ = self.bandwidth, self.noise_std
        ridge = self.noise_std**2 * self.prior_precision
        self._prepare(1, ridge, self.centred, min_weight=0.0, free_level=False)
        return self

    @or_prior
    @predicting
    def predict(self, X: Inputs, return_std: bool = False, include_noise: bool = False) -> Any:
        """The mean x̃ᵀθ and, on request, the deviation √(x̃ᵀΣx̃) of f, or with `include_noise` of y.

        θ = (X̃ᵀWX̃ + σ²λI)⁻¹ X̃ᵀWy and Σ = σ² (X̃ᵀWX̃ + σ²λI)⁻¹, with this query's weights in W.
        """
        X_tilde, y, r2, x_tilde, _ = self._near.around(X, at=X)
        problem = WeightedLeastSquares(X_tilde, self._log_weights(r2), self._ridge)
        mean = np.vecdot(x_tilde, problem.solve(y))
        if not return_std:
            return mean
        noise = self.noise_std_**2
        variance = noise * problem.spread(x_tilde)
        return mean, np.sqrt(variance + include_noise * noise)
