"""A radial basis function network, whose width and centres gradient descent can learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..contract import Array, Inputs, chunks, non_negative, whole
from ..contract.wrappers import fitting, predicting
from ..features import RadialBasis, design_in_blocks
from ..kernels.stationary import squared_distances
from ..solvers.descent import Step, descend, learnable
from ..solvers.least_squares import least_squares
from ..solvers.placement import spread_over
from .linear import LinearInTheta


@dataclass(eq=False)
class RBFNetwork(LinearInTheta):
    """f(x) = Σ θ_i exp(−‖x − μ_i‖² / 2ℓ²), with loss (1/n) Σ (f(x_i) − y_i)² + λ‖θ‖².

    `centres` is their number or their positions. `learn` may name "bandwidth" and "centres";
    then up to `steps` gradient steps move log ℓ and μ, and `path_` keeps each. A `learning_rate`
    gives plain steps of that rate; without one, each step is shortened until the loss falls.
    """

    centres: Any = 10
    bandwidth: float = 1.0
    lam: float = 1e-6
    learn: Sequence[str] = ()
    steps: int = 200
    learning_rate: float | None = None

    @fitting(lam=non_negative, learn=learnable)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """Move ℓ and μ downhill, if `learn` names them. Then θ = (ΦᵀΦ + nλI)⁻¹ Φᵀy."""
        basis, path = RadialBasis(self._first_centres(), self.bandwidth), []
        if self.learn:
            evaluate = partial(_best_fit, X, y, self.lam)
            *path, end = descend(evaluate, basis, X, self.learn, self.steps, self.learning_rate)
            basis = RadialBasis(end.centres, end.bandwidth)

        Phi, n = design_in_blocks(basis, X), len(y)
        self.theta_, self._root = least_squares(Phi, y, penalty=n * self.lam)

        self.features_, self.bandwidth_, self.centres_ = basis, basis.bandwidth, basis.centres
        self.path_ = [*path, _loss_and_gradient(X, y, self.lam, basis, self.theta_)]
        self.loss_ = self.path_[-1].loss
        return self

    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = Σ θ_i φ_i(x*)."""
        return self.features_(X) @ self.theta_

    def _first_centres(self) -> Inputs:
        if np.ndim(self.centres) == 0:
            return spread_over(self.X_, whole("centres", self.centres))
        return self.centres


def _best_fit(X: Array, y: Array, lam: float, basis: RadialBasis) -> Step:
    """At the best θ the loss is flat in θ, so its other derivatives may hold θ still."""
    theta, _ = least_squares(design_in_blocks(basis, X), y, penalty=len(y) * lam)
    return _loss_and_gradient(X, y, lam, basis, theta)


def _loss_and_gradient(X: Array, y: Array, lam: float, basis: RadialBasis, theta: Array) -> Step:
    """The chain rule, with ∂φ_i/∂ℓ = φ_i ‖x − μ_i‖² / ℓ³ and ∂φ_i/∂μ_i = φ_i (x − μ_i) / ℓ²."""
    n, width, centres = len(y), basis.bandwidth, basis.centres
    loss, by_width, by_centres = lam * theta @ theta, 0.0, np.zeros_like(centres)
    for rows in chunks(n, len(centres)):
        Phi = basis(X[rows])
        residual = Phi @ theta - y[rows]
        pull = 2 / n * residual[:, None] * Phi * theta / width**2
        loss += residual @ residual / n
        by_width += np.vdot(pull, squared_distances(X[rows], centres)) / width
        # x − μ is taken as (x − x₀) − (μ − x₀), which keeps its digits far from the origin.
        by_centres += pull.T @ (X[rows] - X[0]) - pull.sum(axis=0)[:, None] * (centres - X[0])
    return Step(width, centres, float(loss), float(by_width), by_centres)
