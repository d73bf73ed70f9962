"""Is a function a valid kernel on given inputs? The answer comes with its evidence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..contract import Array, Inputs, warn, within_memory
from .base import Kernel
from .objects import Custom

ROUNDING = 1e-9  # relative to the largest entry or eigenvalue


@dataclass(frozen=True, eq=False, repr=False)
class KernelCheck:
    """The Gram matrix, its eigenvalues (ascending), and the v that makes vᵀKv smallest."""

    gram: Array
    eigenvalues: Array
    witness: Array

    @classmethod
    def of(cls, K: Array) -> "KernelCheck":
        eigenvalues, vectors = np.linalg.eigh((K + K.T) / 2)
        return cls(K, eigenvalues, vectors[:, 0])

    @property
    def symmetric(self) -> bool:
        return bool(np.abs(self.gram - self.gram.T).max() <= ROUNDING * np.abs(self.gram).max())

    @property
    def semidefinite(self) -> bool:
        return bool(self.eigenvalues[0] >= -ROUNDING * np.abs(self.eigenvalues).max())

    def __bool__(self) -> bool:
        return self.symmetric and self.semidefinite

    def __repr__(self) -> str:
        K, low, high = self.gram, self.eigenvalues[0], self.eigenvalues[-1]
        if not self.symmetric:
            i, j = np.unravel_index(np.abs(K - K.T).argmax(), K.shape)
            return (
                f"The kernel is not symmetric: it gives {K[i, j]:.4g} for rows {i} and {j}, "
                f"but {K[j, i]:.4g} for rows {j} and {i}."
            )
        if not self.semidefinite:
            return (
                f"The kernel is not positive semidefinite on these {len(K)} inputs: its Gram matrix "
                f"has eigenvalues from {low:.3g} to {high:.3g}. It cannot be a covariance."
            )
        lowest = f"{low:.3g}" if low > ROUNDING * high else "about 0"
        return (
            f"The kernel is symmetric and positive semidefinite on these {len(K)} inputs, with "
            f"eigenvalues from {lowest} to {high:.3g}. The test could fail on other inputs."
        )


def check_kernel(kernel: Kernel | Callable[[Any, Any], float], X: Inputs) -> KernelCheck:
    """Test a kernel, or a function of two points, on the inputs X."""
    kernel = kernel if isinstance(kernel, Kernel) else Custom(kernel)
    X = kernel.inputs(X)
    within_memory(5 * len(X) ** 2, f"Testing {len(X):,} points of X", "Test a few hundred")
    K = kernel(X)
    if not len(K):
        raise ValueError("X is empty. Give some inputs to test the kernel on.")
    return KernelCheck.of(K)


def valid_gram(kernel: Kernel, X: Array, diagonal: float = 0.0) -> Array:
    """The Gram matrix, for a method that needs it semidefinite and will add `diagonal` to it."""
    K = kernel.gram(X)
    if kernel.proven or not len(K) or (check := KernelCheck.of(K)):
        return K
    problem = (
        f"{check} Use a valid kernel (a smaller bandwidth may be one) or k-NN, which needs none."
    )
    if not check.symmetric or check.eigenvalues[0] + diagonal <= 0:
        raise ValueError(problem)
    warn(problem)
    return K


def never_negative(variance: Array, kernel: Kernel, X: Array) -> Array:
    """Rounding can take a variance just below 0. Only an invalid kernel takes it further."""
    if not kernel.proven and np.any(variance < -1e-6 * np.abs(kernel.diag(X))):
        warn(
            "The kernel is not positive semidefinite on these inputs: a variance came out "
            "negative and is shown as 0. Use a valid kernel; see kernels.check_kernel."
        )
    return np.maximum(variance, 0)
