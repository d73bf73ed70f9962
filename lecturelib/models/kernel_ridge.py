"""Kernel ridge regression: ridge regression that stores α and X instead of θ."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from ..contract import Array, Inputs, Regressor
from ..contract.settings import non_negative, positive
from ..contract.wrappers import fitting, leaving_one_out, predicting, weighing
from ..kernels import Kernel
from ..kernels.validity import valid_gram
from ..solvers.cholesky import factorise
from .base import KernelModel


@dataclass(eq=False)
class KernelRidge(Regressor, KernelModel):
    """Minimise (1/n) Σ (f(x_i) − y_i)² + λ‖f‖², where f(x) = Σ α_i k(x_i, x)."""

    kernel: Kernel | None = None
    lam: float = 0.01
    _: KW_ONLY
    max_points: int = 5000

    @fitting(lam=non_negative)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """α = (K + nλI)⁻¹ y, equation 8.14a."""
        n = len(y)
        K = valid_gram(self.kernel_, X, n * self.lam)
        self._factor = factorise(K, n * self.lam)
        self.alpha_ = self._factor.solve(y)
        self._factor.report_jitter(self.alpha_, y, "lam")
        return self

    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = K(x*, X) α, equation 8.14b."""
        return self.kernel_(X, self.X_) @ self.alpha_

    @weighing
    def influence(self, X: Inputs) -> Array:
        """K(x*, X) (K + nλI)⁻¹, one row for each query: `influence(X) @ y` is `predict(X)`."""
        return self._factor.solve(self.kernel_(self.X_, X)).T

    @leaving_one_out
    def loo_residuals(self) -> Array:
        """Each y_i minus its prediction from the other points: α_i / [(K + nλI)⁻¹]_ii."""
        return self.alpha_ / self._factor.inverse_triangle().diagonal()

    def loo_path(self, lams: Any) -> Array:
        """The leave-one-out root mean squared error at each λ, from one eigendecomposition."""
        self._require_fit()
        penalties = len(self.y_) * np.array([positive("lams", lam) for lam in np.ravel(lams)])
        values, Q = np.linalg.eigh(valid_gram(self.kernel_, self.X_, penalties.min(initial=np.inf)))
        values = np.maximum(values, 0) if self.kernel_.proven else values
        inverse = 1 / (values[:, None] + penalties)
        residuals = Q @ (inverse * (Q.T @ self.y_)[:, None]) / (Q**2 @ inverse)
        return np.sqrt(np.mean(residuals**2, axis=0))
