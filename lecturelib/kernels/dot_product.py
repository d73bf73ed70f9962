"""Kernels that depend only on the dot product xᵀx′."""

from dataclasses import dataclass

import numpy as np

from ..contract import Array
from ..contract.settings import non_negative, positive, whole_or_zero
from .base import ByName, Kernel, mean_square
from .stationary import squared_distances


@dataclass(frozen=True)
class Linear(Kernel):
    """variance · xᵀx′, equation 8.23. Its functions are planes through the origin."""

    variance: float = 1.0
    proven = differentiable = True

    def __post_init__(self) -> None:
        self._check(variance=positive)

    def matrix(self, X: Array, Z: Array) -> Array:
        return self.variance * (X @ Z.T)

    def diagonal(self, X: Array) -> Array:
        return self.variance * np.sum(X**2, axis=1)

    def remoteness(self, X: Array, Z: Array) -> Array:
        return squared_distances(X, Z)

    def gradient(self, X: Array, Z: Array, W: Array) -> ByName:
        return {"variance": np.vdot(W, self.matrix(X, Z))}

    def typical(self, X: Array, y: Array) -> ByName:
        return {"variance": mean_square(y) / (X.shape[1] * mean_square(X))}


@dataclass(frozen=True)
class Polynomial(Kernel):
    """variance · (offset + xᵀx′)^degree, equation 8.24, where the offset is c."""

    degree: int = 2
    offset: float = 1.0
    variance: float = 1.0
    proven = differentiable = True

    def __post_init__(self) -> None:
        self._check(degree=whole_or_zero, offset=non_negative, variance=positive)

    def _of(self, dots: Array) -> Array:
        with np.errstate(over="ignore"):
            K = self.variance * (self.offset + dots) ** self.degree
        if not np.isfinite(K).all():
            raise ValueError(
                f"degree={self.degree} overflows on this X. Standardise X or lower degree."
            )
        return K

    def matrix(self, X: Array, Z: Array) -> Array:
        return self._of(X @ Z.T)

    def diagonal(self, X: Array) -> Array:
        return self._of(np.sum(X**2, axis=1))

    def gradient(self, X: Array, Z: Array, W: Array) -> ByName:
        lower = self.replace(degree=max(self.degree - 1, 0)).matrix(X, Z)
        by_offset = self.degree * self.offset * np.vdot(W, lower)
        return {"variance": np.vdot(W, self.matrix(X, Z)), "offset": by_offset}

    def typical(self, X: Array, y: Array) -> ByName:
        size = X.shape[1] * mean_square(X)
        variance = {"variance": mean_square(y) / (2 * size) ** self.degree}
        # An offset of exactly 0 asks for a homogeneous polynomial, so it is not learned.
        return variance | {"offset": size} if self.offset and self.degree else variance
