"""Kernel logistic regression: a loss that is never flat, so every point keeps an α."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from ..contract import Array, Inputs
from ..contract.settings import positive
from ..contract.wrappers import fitting, predicting
from ..kernels import Kernel
from ..kernels.validity import valid_gram
from ..solvers.newton import logistic, minimise_logistic_loss
from .base import TwoClassModel


@dataclass(eq=False)
class KernelLogisticRegression(TwoClassModel):
    """Minimise (1/n) Σ log(1 + exp(−y_i f(x_i))) + λ‖f‖², with y = +1 for `classes_[1]`."""

    kernel: Kernel | None = None
    lam: float = 0.01
    _: KW_ONLY
    max_points: int = 5000

    @fitting(lam=positive)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """α minimises Σ log(1 + exp(−y_i f_i)) + nλ αᵀKα, where f = Kα, by Newton's method."""
        y = self._signs(y)
        K, n = valid_gram(self.kernel_, X), len(y)
        self.alpha_ = minimise_logistic_loss(K, y, penalty=2 * n * self.lam)
        self.intercept_ = 0.0
        return self

    @predicting
    def decision_function(self, X: Inputs) -> Array:
        """f = K(x*, X) α."""
        return self.kernel_(X, self.X_) @ self.alpha_

    def predict(self, X: Inputs) -> Array:
        """The sign of f = K(x*, X) α, as a label."""
        return np.where(self.decision_function(X) > 0, self.classes_[1], self.classes_[0])

    def predict_proba(self, X: Inputs) -> Array:
        """p(y) = 1 / (1 + exp(−y f)) for y = −1 and +1, so in the order of `classes_`."""
        return logistic(np.outer(self.decision_function(X), [-1, 1]))
