"""Many small weighted least-squares problems at once, one for each query.

    minimise Σ_i w_i (x̃_iᵀθ − y_i)² + Σ_j ridge_j θ_j²

Gram–Schmidt turns the columns of X̃ into polynomials p = X̃θ that are orthogonal under

    ⟨p, p′⟩ = Σ_i w_i p(x_i) p′(x_i) + Σ_j ridge_j θ_j θ′_j.

The fit is then the sum of y's parts along them. This keeps weights of 1e-18, which X̃ᵀWX̃ would
round away. A column that the weights cannot tell from the earlier ones is left out: its θ is 0.
"""

from typing import Any, NamedTuple

import numpy as np

from ..contract import Array

TINY = 1e-280  # a sum below this is about to lose its digits to underflow


class Orthogonal(NamedTuple):
    """One of those polynomials. Each array has a row for each query."""

    values: Any  # p(x_i); for the level, just the number 1.0
    weighted: Array  # w_i p(x_i)
    theta: Array
    inverse: Array  # 1 / ⟨p, p⟩, or 0 if p is left out


class WeightedLeastSquares:
    """`X_tilde[j][q]` is column j of query q's design matrix. Column 0 is the number 1.0.

    The weights come as logs, since far from the data they underflow. They and X̃ are overwritten.
    """

    def __init__(self, X_tilde: list[Any], log_w: Array, ridge: Array) -> None:
        self.penalised = np.count_nonzero(ridge)
        w, self.ridge = _without_underflow(log_w, ridge)
        units = np.eye(len(X_tilde))
        square = self._dot(w, units[0], 1.0, units[0])
        self.basis = [Orthogonal(1.0, w, units[0], 1 / np.maximum(square, TINY))]
        for values, theta in zip(X_tilde[1:], units[1:], strict=True):
            removed = 0.0
            for p in self.basis:
                overlap = self._dot(p.weighted, p.theta, values, theta)
                size = overlap * p.inverse
                values -= size * p.values
                theta, removed = theta - size * p.theta, removed + size * overlap
            weighted = w * values
            square = self._dot(weighted, theta, values, theta)
            square[square <= 1e-20 * removed + TINY] = np.inf  # what is left is only rounding
            self.basis.append(Orthogonal(values, weighted, theta, 1 / square))

    def solve(self, y: Array) -> Array:
        """θ = (X̃ᵀWX̃ + ridge)⁻¹ X̃ᵀWy, one row for each query."""
        sizes: list[Array] = []
        theta = np.zeros((len(self.basis[0].weighted), len(self.basis)))
        for p in self.basis:
            overlap = np.vecdot(p.weighted, y)[:, None]
            for earlier, size in zip(self.basis, sizes, strict=False):  # 0, but for rounding
                overlap -= size * self._dot(p.weighted, p.theta, earlier.values, earlier.theta)
            sizes.append(overlap * p.inverse)
            theta += sizes[-1] * p.theta
        return theta

    def spread(self, x_tilde: Array) -> Array:
        """x̃ᵀ (X̃ᵀWX̃ + ridge)⁻¹ x̃, for a ridge on every θ_j."""
        return np.sum([np.vecdot(x_tilde, p.theta) ** 2 * p.inverse[:, 0] for p in self.basis], 0)

    def influence(self, x_tilde: Array) -> Array:
        """x̃ᵀ (X̃ᵀWX̃ + ridge)⁻¹ X̃ᵀW: the weight of each target in x̃ᵀθ."""
        shares, theta = np.zeros_like(self.basis[0].weighted), np.zeros(len(self.basis))
        for p in reversed(self.basis):
            # Each step also takes back what rounding left along p in the steps before.
            present = self._dot(shares, theta, p.values, p.theta)
            size = (np.vecdot(x_tilde, p.theta)[:, None] - present) * p.inverse
            shares += size * p.weighted
            theta = theta + size * p.theta
        return shares

    def _dot(self, weighted: Array, its_theta: Array, values: Any, theta: Array) -> Array:
        """⟨p, p′⟩, from the weighted values of p and the plain values of p′."""
        level = isinstance(values, float)
        dot = np.einsum("qi->q", weighted) if level else np.vecdot(weighted, values)
        if self.penalised:
            dot += np.vecdot(self.ridge * its_theta, theta)
        return dot[:, None]


def _without_underflow(log_w: Array, ridge: Array) -> tuple[Array, Array]:
    """The weights and the ridge, scaled alike until the largest weight is near 1. No θ changes.

    If the level θ_0 has a penalty too, weights that underflow rightly give θ = 0.
    """
    if not ridge[0] and (largest := log_w.max(axis=1, keepdims=True)).min(initial=0) < -1:
        log_w -= largest
        ridge = ridge * np.exp(np.minimum(-largest, 300))
    return np.exp(log_w, out=log_w), ridge
