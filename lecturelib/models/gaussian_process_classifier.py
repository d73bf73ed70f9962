"""Gaussian process classification: a GP squashed into a probability, approximated at its peak."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..contract import Array, Inputs
from ..contract.wrappers import fitting, predicting
from ..kernels import Kernel
from ..kernels.base import ByName
from ..kernels.validity import never_negative, valid_gram
from ..solvers.cholesky import Cholesky, factorise
from ..solvers.gradients import half_trace_gradient
from ..solvers.hyperparameters import maximise
from ..solvers.newton import logistic, minimise_logistic_loss
from ..solvers.quadrature import logistic_average
from .base import TwoClassModel


@dataclass(eq=False)
class GaussianProcessClassifier(TwoClassModel):
    """p(y | f) = 1 / (1 + exp(−y f)), with f ~ GP(0, kernel) and y = +1 for `classes_[1]`.

    Laplace's approximation replaces the posterior of f by the Gaussian with the same peak and
    the same curvature there. `optimize` maximises the marginal likelihood, as `GaussianProcess` does.
    """

    kernel: Kernel | None = None
    optimize: bool = False
    _: KW_ONLY
    fixed: Sequence[str] = ()
    restarts: int = 3
    tolerance: float = 1e-9
    max_points: int = 5000

    @fitting()
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """The peak f = Kα maximises log p(y | f) − ½ fᵀK⁻¹f, and the curvature there is K⁻¹ + W."""
        y = self._signs(y)
        if self.optimize:
            (self.kernel_,) = maximise(partial(_evidence, X, y), self, X, y)
        K = valid_gram(self.kernel_, X)
        self.alpha_ = minimise_logistic_loss(K, y, penalty=1.0)
        f = K @ self.alpha_
        self._root_W = np.sqrt(logistic(f) * logistic(-f))
        self._factor = factorise(self._root_W[:, None] * K * self._root_W, 1.0)  # B = I + √W K √W
        self._log_evidence = _laplace(y, f, self.alpha_, self._factor)
        return self

    @predicting
    def decision_function(self, X: Inputs) -> Array:
        """The mean k*ᵀα of the latent f."""
        return self.kernel_(X, self.X_) @ self.alpha_

    @predicting
    def latent(self, X: Inputs) -> tuple[Array, Array]:
        """The mean k*ᵀα and the variance k** − k*ᵀ (K + W⁻¹)⁻¹ k* of the latent f."""
        k_star = self.kernel_(X, self.X_).T
        V = self._factor.whiten(self._root_W[:, None] * k_star)  # as (K + W⁻¹)⁻¹ = √W B⁻¹ √W
        variance = self.kernel_.diag(X) - np.vecdot(V.T, V.T)
        return k_star.T @ self.alpha_, never_negative(variance, self.kernel_, X)

    @predicting
    def predict_proba(self, X: Inputs) -> Array:
        """p(y) = ∫ p(y | f) N(f | mean, variance) df for y = −1 and +1, in the order of `classes_`."""
        mean, variance = self.latent(X)
        return np.column_stack([logistic_average(y * mean, variance) for y in (-1, 1)])

    def predict(self, X: Inputs) -> Array:
        """The likelier class, which is the sign of the mean k*ᵀα."""
        return np.where(self.decision_function(X) > 0, self.classes_[1], self.classes_[0])

    def log_marginal_likelihood(self, return_gradient: bool = False) -> Any:
        """Laplace's log p(y | X) and, on request, its derivatives by each log hyperparameter."""
        self._require_fit()
        if not return_gradient:
            return self._log_evidence
        return _evidence(self.X_, self._signs(self.y_), self.kernel_)


def _laplace(y: Array, f: Array, alpha: Array, factor: Cholesky) -> float:
    """log p(y | X) ≈ log p(y | f) − ½ fᵀK⁻¹f − ½ log |B|, at the peak f."""
    return float(-np.logaddexp(0, -y * f).sum() - alpha @ f / 2 - factor.log_determinant() / 2)


def _evidence(X: Array, y: Array, kernel: Kernel) -> tuple[float, ByName]:
    """That value, and its derivatives ½ trace((ααᵀ − R) ∂K) + uᵀ ∂K α, with R = (K + W⁻¹)⁻¹.

    The first term is regression's. The second is there because the peak moves, and W with it.
    """
    K = kernel.gram(X)
    alpha = minimise_logistic_loss(K, y, penalty=1.0, quietly=True)
    f = K @ alpha
    root_W = np.sqrt(logistic(f) * logistic(-f))
    factor = factorise(root_W[:, None] * K * root_W, 1.0)
    lower = factor.inverse_triangle()
    B_inverse = lower + np.tril(lower, -1).T
    R = root_W[:, None] * B_inverse * root_W
    by_peak = (1 - B_inverse.diagonal()) * (logistic(f) - 0.5)  # ∂(−½ log |B|) / ∂f
    u = by_peak - R @ (K @ by_peak)
    gradient = half_trace_gradient(kernel, X, alpha, R - np.outer(u, alpha) - np.outer(alpha, u))
    return _laplace(y, f, alpha, factor), gradient
