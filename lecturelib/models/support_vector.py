"""Support vector machines: kernel models whose loss has a flat part, so that most α_i are 0.

Both minimise (1/n) Σ loss + λ‖f‖², where f = Kα + b, through the dual problem.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from ..contract import Array, Inputs, Regressor
from ..contract.settings import non_negative, positive
from ..contract.wrappers import fitting, predicting
from ..kernels import Kernel
from ..solvers.gram import Gram
from ..solvers.svm_dual import classification_dual, regression_dual
from .base import KernelModel, TwoClassModel


@dataclass(eq=False)
class SupportVectorRegression(Regressor, KernelModel):
    """The loss is max(0, |y − f(x)| − ε), equation 8.17: errors inside the tube are free."""

    kernel: Kernel | None = None
    lam: float = 0.01
    epsilon: float = 0.1
    intercept: bool = False
    _: KW_ONLY
    max_points: int = 5000

    @fitting(lam=positive, epsilon=non_negative)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """α minimises ½ αᵀKα − αᵀy + ε‖α‖₁, subject to |α_i| ≤ C = 1 / 2nλ."""
        K, n = Gram(self.kernel_, X), len(y)
        self.C_ = 1 / (2 * n * self.lam)
        solution = regression_dual(K, y, self.C_, self.epsilon, self.intercept)
        self.alpha_, self.intercept_ = solution.alpha, solution.intercept
        self.support_ = np.flatnonzero(self.alpha_)
        self.objective_, self.duality_gap_ = 2 * self.lam * solution.primal, solution.gap
        self.nu_ = float(np.abs(self.alpha_).sum() / (n * self.C_))
        return self

    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = Σ α_i k(x_i, x*) + b, where only the support vectors have an α_i."""
        support = self.support_
        return self.kernel_(X, self.X_[support]) @ self.alpha_[support] + self.intercept_


@dataclass(eq=False)
class SupportVectorClassifier(TwoClassModel):
    """The loss is the hinge max(0, 1 − y f(x)), with y = +1 for `classes_[1]` and −1 otherwise."""

    kernel: Kernel | None = None
    lam: float = 0.01
    intercept: bool = False
    _: KW_ONLY
    max_points: int = 5000

    @fitting(lam=positive)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """α minimises ½ αᵀKα − αᵀy, subject to 0 ≤ y_i α_i ≤ C = 1 / 2nλ."""
        y = self._signs(y)
        K, n = Gram(self.kernel_, X), len(y)
        self.C_ = 1 / (2 * n * self.lam)
        solution = classification_dual(K, y, self.C_, self.intercept)
        self.alpha_, self.intercept_ = solution.alpha, solution.intercept
        self.support_ = np.flatnonzero(self.alpha_)
        self.objective_, self.duality_gap_ = 2 * self.lam * solution.primal, solution.gap
        self.nu_ = float(np.abs(self.alpha_).sum() / (n * self.C_))
        return self

    @predicting
    def decision_function(self, X: Inputs) -> Array:
        """f = Σ α_i k(x_i, x*) + b, where only the support vectors have an α_i."""
        support = self.support_
        return self.kernel_(X, self.X_[support]) @ self.alpha_[support] + self.intercept_

    def predict(self, X: Inputs) -> Array:
        """The sign of f = Σ α_i k(x_i, x*) + b, as a label: equation 8.35c."""
        return np.where(self.decision_function(X) > 0, self.classes_[1], self.classes_[0])
