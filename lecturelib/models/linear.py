"""Models that are linear in their parameters: f(x) = φ(x)ᵀθ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ..contract import Array, Inputs, Regressor, Seed, chunks
from ..contract.settings import non_negative, positive, squarable
from ..contract.wrappers import fitting, in_chunks, leaving_one_out, or_prior, predicting, weighing
from ..features import Features, Polynomial, design, design_in_blocks, feature_map
from ..solvers.least_squares import least_squares, residuals_left_out
from ..solvers.sampling import standard_normal


class LinearInTheta(Regressor):
    """What a user can ask of any fit θ = (ΦᵀΦ + penalty · I)⁻¹ Φᵀy."""

    features_: Features
    theta_: Array
    _root: Array  # P, where PPᵀ = (ΦᵀΦ + penalty · I)⁻¹
    _defaults: ClassVar[Mapping[str, Any]] = {"features": Polynomial(1)}

    @weighing
    def influence(self, X: Inputs) -> Array:
        """φᵀ (ΦᵀΦ + penalty · I)⁻¹ Φᵀ for each query: `influence(X) @ y` is `predict(X)`."""
        queries = self._whitened(X)
        return in_chunks(self, lambda part: self._whitened(part) @ queries.T, self.X_).T

    @leaving_one_out
    def loo_residuals(self) -> Array:
        """Each y_i minus its prediction from the other points, with the same φ and penalty."""
        leverage = in_chunks(self, lambda part: np.sum(self._whitened(part) ** 2, 1), self.X_)
        return residuals_left_out(self.y_ - self.predict(self.X_), leverage)

    def _whitened(self, X: Array) -> Array:
        return design(self.features_, X) @ self._root

    def _chunks(self, X: Array) -> Iterator[slice]:
        return chunks(len(X), len(self.theta_))


@dataclass(eq=False)
class LeastSquares(LinearInTheta):
    """Minimise Σ (φ(x_i)ᵀθ − y_i)². `features=None` means [1, x]."""

    features: Features | None = None

    @fitting()
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """θ = (ΦᵀΦ)⁻¹ Φᵀy."""
        self.features_ = feature_map(self.features)
        Phi = design_in_blocks(self.features_, X)
        self.theta_, self._root = least_squares(Phi, y, penalty=0.0)
        return self

    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = φ(x*)ᵀθ."""
        return design(self.features_, X) @ self.theta_


@dataclass(eq=False)
class Ridge(LinearInTheta):
    """Minimise (1/n) Σ (φ(x_i)ᵀθ − y_i)² + λ‖θ‖², equation 8.4a. Every weight is penalised."""

    features: Features | None = None
    lam: float = 0.01

    @fitting(lam=non_negative)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """θ = (ΦᵀΦ + nλI)⁻¹ Φᵀy."""
        self.features_ = feature_map(self.features)
        Phi, n = design_in_blocks(self.features_, X), len(y)
        self.theta_, self._root = least_squares(Phi, y, penalty=n * self.lam)
        return self

    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = φ(x*)ᵀθ."""
        return design(self.features_, X) @ self.theta_


@dataclass(eq=False)
class BayesianLinearRegression(LinearInTheta):
    """The posterior of θ under the prior N(0, I/λ) and noise N(0, σ²).

    With no data, it predicts from the prior.
    """

    features: Features | None = None
    noise_std: float = 0.1
    prior_precision: float = 1.0

    _has_prior = True

    @fitting(noise_std=squarable, prior_precision=positive)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """θ has the mean (ΦᵀΦ + σ²λI)⁻¹ Φᵀy and the covariance Σ = σ² (ΦᵀΦ + σ²λI)⁻¹."""
        self.features_, self.noise_std_ = feature_map(self.features), self.noise_std
        Phi, penalty = design_in_blocks(self.features_, X), self.noise_std**2 * self.prior_precision
        self.theta_, self._root = least_squares(Phi, y, penalty, full=True)
        return self

    @or_prior
    @predicting
    def predict(self, X: Inputs, return_std: bool = False, include_noise: bool = False) -> Any:
        """The mean φᵀθ and, on request, the deviation √(φᵀΣφ) of f, or with `include_noise` of y."""
        Phi, noise = design(self.features_, X), self.noise_std_**2
        mean = Phi @ self.theta_
        if not return_std:
            return mean
        variance = noise * np.sum((Phi @ self._root) ** 2, axis=1)  # as Σ = σ² PPᵀ
        return mean, np.sqrt(variance + include_noise * noise)

    @property
    def covariance_(self) -> Array:
        """The posterior covariance Σ of θ."""
        self._require_fit()
        return self.noise_std_**2 * self._root @ self._root.T

    @or_prior
    def sample(self, X: Inputs, n_samples: int = 1, random_state: Seed = None) -> Array:
        """Functions f drawn from the posterior (with no data, the prior), one in each column."""
        X = self._queries(X)
        z = standard_normal(len(self.theta_), n_samples, random_state, points=len(X))
        # QR leaves each column's sign open; fixing it lets samples move smoothly with a slider.
        root = self._root * np.where(self._root.diagonal() < 0, -1, 1)
        thetas = self.theta_[:, None] + self.noise_std_ * root @ z[: root.shape[1]]
        return in_chunks(self, lambda part: design(self.features_, part) @ thetas, X)
