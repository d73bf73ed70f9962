"""Gaussian process regression: the prior, the posterior, samples and the marginal likelihood."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..contract import Array, Inputs
from ..contract.settings import squarable_or_zero
from ..contract.wrappers import fitting, leaving_one_out, or_prior, weighing
from ..kernels import Kernel
from ..kernels.base import ByName
from ..kernels.validity import never_negative, valid_gram
from ..solvers.cholesky import Cholesky, factorise
from ..solvers.gradients import half_trace_gradient
from ..solvers.hyperparameters import maximise
from .process import Process, plus_noise, predicting_in_units_of_y


@dataclass(eq=False)
class GaussianProcess(Process):
    """y = f(x) + noise, with f ~ GP(0, kernel) and noise N(0, σ²). With no data, it is the prior.

    `optimize` maximises the marginal likelihood over all hyperparameters but those named in
    `fixed`, from the given values and from `restarts` more starts that are scaled to the data.
    With `normalize_y`, the variance, the noise and the likelihood refer to standardised y.
    """

    kernel: Kernel | None = None
    noise_std: float = 0.1
    optimize: bool = False
    normalize_y: bool = False
    _: KW_ONLY
    fixed: Sequence[str] = ()
    restarts: int = 3
    tolerance: float = 1e-11
    max_points: int = 5000

    @fitting(noise_std=squarable_or_zero)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """α = (K + σ²I)⁻¹ y, through the Cholesky factor LLᵀ = K + σ²I."""
        y, self.noise_std_ = self._normalized(y), self.noise_std
        if self.optimize and len(y):
            self.kernel_, self.noise_std_ = maximise(partial(_evidence, X, y), self, X, y)
        noise = self.noise_std_**2
        K = valid_gram(self.kernel_, X, noise)
        self._factor = factorise(K, noise)
        self.alpha_ = self._factor.solve(y)
        self._factor.report_jitter(self.alpha_, y, "noise_std")
        return self

    @or_prior
    @predicting_in_units_of_y
    def predict(
        self,
        X: Inputs,
        return_std: bool = False,
        include_noise: bool = False,
        return_cov: bool = False,
    ) -> Any:
        """The mean k*ᵀα and, on request, the deviation or the covariance k** − k*ᵀ (K + σ²I)⁻¹ k*.

        Those are of f, or with `include_noise` of y.
        """
        k_star = self.kernel_(X, self.X_).T
        mean = k_star.T @ self.alpha_
        if not (return_std or return_cov):
            return mean
        V = self._factor.whiten(k_star, overwrite=True)  # L⁻¹k*, so VᵀV = k*ᵀ (K + σ²I)⁻¹ k*
        noise = include_noise * self.noise_std_**2
        if return_cov:
            return mean, plus_noise(self._prior_covariance(X) - V.T @ V, noise)
        variance = self.kernel_.diag(X) - np.vecdot(V.T, V.T)
        return mean, np.sqrt(never_negative(variance, self.kernel_, X) + noise)

    def log_marginal_likelihood(self, return_gradient: bool = False) -> Any:
        """log p(y | X) and, on request, its derivatives by the log of each hyperparameter."""
        if not len(getattr(self, "X_", ())):
            return (0.0, {}) if return_gradient else 0.0
        y = self._normalized(self.y_)
        if return_gradient:
            return _evidence(self.X_, y, self.kernel_, self.noise_std_)
        return _log_density(y, self.alpha_, self._factor)

    @weighing
    def influence(self, X: Inputs) -> Array:
        """k*ᵀ (K + σ²I)⁻¹, one row for each query: `influence(X) @ y` is `predict(X)`."""
        return self._with_the_mean(self._factor.solve(self.kernel_(X, self.X_).T).T)

    @leaving_one_out
    def loo_residuals(self) -> Array:
        """Each y_i minus its prediction from the other points: α_i / [(K + σ²I)⁻¹]_ii."""
        return self.y_std_ * self.alpha_ / self._factor.inverse_triangle().diagonal()


def _log_density(y: Array, alpha: Array, factor: Cholesky) -> float:
    """log p(y | X) = −½ yᵀα − ½ log |K + σ²I| − ½ n log 2π: data fit, complexity, a constant."""
    return float(-(y @ alpha + factor.log_determinant() + len(y) * np.log(2 * np.pi)) / 2)


def _evidence(X: Array, y: Array, kernel: Kernel, noise_std: float) -> tuple[float, ByName]:
    """log p(y | X), and its derivatives ½ trace((ααᵀ − (K + σ²I)⁻¹) ∂(K + σ²I))."""
    factor = factorise(kernel.gram(X), noise_std**2)
    alpha = factor.solve(y)
    value = _log_density(y, alpha, factor)
    inverse = factor.inverse_triangle(overwrite=True)
    by_noise = noise_std**2 * (alpha @ alpha - inverse.trace())
    return value, {"noise_std": by_noise} | half_trace_gradient(kernel, X, alpha, inverse)
