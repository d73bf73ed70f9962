"""A Gram matrix for a solver that multiplies by K and solves with K + diag(d), again and again.

A pivoted Cholesky factorisation gives K ≈ GGᵀ with few columns in G, and Woodbury's identity then
solves in time n · columns². With few inputs and a smooth kernel, GGᵀ is K to rounding, and K is
never built. Otherwise GGᵀ still serves as long as d exceeds what it misses.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..contract import Array, chunks
from ..kernels import Kernel
from ..kernels.validity import valid_gram
from .cholesky import factorise

MANY_POINTS = 250  # with fewer, short cuts save no time
ROUNDING = 1e-13  # of K's largest entry

Solve = Callable[[Array], Array]


@dataclass(frozen=True)
class LowRank:
    Gt: Array  # Gᵀ
    missed: Array  # the diagonal of K − GGᵀ

    def __matmul__(self, v: Array) -> Array:
        return (self.Gt @ v) @ self.Gt

    def among(self, rows: Array) -> Array:
        return self.Gt[:, rows].T @ self.Gt[:, rows]

    def solver(self, d: Array) -> Solve:
        """r ↦ (GGᵀ + diag(d))⁻¹ r."""
        solve = self.woodbury(d)
        if d.min() > 1e-6 * np.vdot(self.Gt[0], self.Gt[0]):  # no digits that matter are lost
            return solve
        return _refined(solve, self, d)

    def woodbury(self, d: Array) -> Solve:
        root = 1 / np.sqrt(d)
        B = self.Gt * root
        solve_small = _cholesky(B @ B.T, 1.0)
        return lambda r: root * (root * r - solve_small(B @ (root * r)) @ B)


@dataclass(frozen=True)
class Dense:
    K: Array
    nearly: LowRank | None = None

    def __matmul__(self, v: Array) -> Array:
        return self.K @ v

    def among(self, rows: Array) -> Array:
        return self.K[np.ix_(rows, rows)]

    def solver(self, d: Array) -> Solve:
        """r ↦ (K + diag(d))⁻¹ r."""
        if (nearly := self.nearly) and (d > nearly.missed).all():
            return _refined(nearly.woodbury(d + nearly.missed), self, d)
        return _cholesky(self.K, d)


def _cholesky(K: Array, d: Array | float) -> Solve:
    return factorise(K, d, first_jitter=1e-15, least_pivot=0.0).solve


def _refined(roughly: Solve, K: LowRank | Dense, d: Array) -> Solve:
    """Solve, and solve again for what is left over."""

    def solve(r: Array) -> Array:
        x = roughly(r)
        return x + roughly(r - K @ x - d * x)

    return solve


@dataclass(frozen=True)
class Gram:
    """K = k(X, X), not yet worked out."""

    kernel: Kernel
    X: Array

    def __matmul__(self, v: Array) -> Array:
        used = np.flatnonzero(v)
        points, parts = self.X[used], chunks(len(v), len(used), entries=2**17)
        return np.concatenate([v[used] @ self.kernel.matrix(points, self.X[r]) for r in parts])

    def forms(self) -> Iterator[LowRank | Dense]:
        """The forms that K can take, the quickest first."""
        if self.kernel.proven and len(self.X) >= MANY_POINTS:
            diagonal = self.kernel.diagonal(self.X)
            if diagonal.any():
                thin = self._pivoted_cholesky(diagonal.copy())
                exact = thin.missed.max() <= ROUNDING * diagonal.max()
                yield thin if exact else Dense(self.kernel.gram(self.X), thin)
        yield Dense(valid_gram(self.kernel, self.X))

    def _pivoted_cholesky(self, missed: Array) -> LowRank:
        """Add a column for the point that is least explained, until all are or G grows too wide."""
        X, scale, rank = self.X, missed.max(), 0
        Gt = np.empty((32, len(X)))
        while missed[pivot := missed.argmax()] > ROUNDING * scale and rank < len(X) // 3:
            if rank == len(X) // 4 and missed.mean() > 1e-5 * scale:  # it will not get there
                break
            if rank == len(Gt):
                Gt = np.vstack([Gt, np.empty_like(Gt)])
            column = self.kernel.matrix(X[pivot : pivot + 1], X)[0] - Gt[:rank, pivot] @ Gt[:rank]
            Gt[rank] = column / np.sqrt(missed[pivot])
            missed -= Gt[rank] ** 2
            rank += 1
        return LowRank(Gt[:rank], missed)
