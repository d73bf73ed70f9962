"""A radial basis function network, whose width and centres gradient descent can learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from ..contract import Array, Inputs
from ..contract.settings import non_negative
from ..contract.wrappers import fitting, predicting
from ..features import RadialBasis, design_in_blocks
from ..solvers.descent import Step, descend, learnable, step_at  # old pickles find Step here
from ..solvers.least_squares import least_squares
from ..solvers.placement import first_centres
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
        basis = RadialBasis(first_centres(X, self.centres), self.bandwidth)
        basis, path = descend(X, y, self.lam, basis, self.learn, self.steps, self.learning_rate)
        Phi, n = design_in_blocks(basis, X), len(y)
        self.theta_, self._root = least_squares(Phi, y, penalty=n * self.lam)

        self.features_, self.bandwidth_, self.centres_ = basis, basis.bandwidth, basis.centres
        self.path_: list[Step] = [*path, step_at(X, y, self.lam, basis, self.theta_)]
        self.loss_ = self.path_[-1].loss
        return self

    @predicting
    def predict(self, X: Inputs) -> Array:
        """ŷ = Σ θ_i φ_i(x*)."""
        return self.features_(X) @ self.theta_
