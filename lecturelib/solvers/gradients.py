"""Gradients by a kernel's hyperparameters, as sums Σ_ij W_ij ∂K_ij taken in blocks.

No array of shape (n, n, parameters) is ever built.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ..contract import Array, chunks
from ..kernels import Kernel
from ..kernels.base import ByName

Block = tuple[Array, Array, Array]  # inputs A and B, and the weight W_ij of each k(a_i, b_j)


def differentiable(kernel: Kernel) -> Kernel:
    if not kernel.differentiable:
        raise ValueError(
            f"{kernel!r} has no gradients, which optimize=True and return_gradient=True need. "
            "Tune it with selection.grid_search."
        )
    return kernel


def summed_gradient(kernel: Kernel, blocks: Iterable[Block]) -> ByName:
    total: ByName = defaultdict(float)
    for A, B, W in blocks:
        for name, part in differentiable(kernel).gradient(A, B, W).items():
            total[name] += part
    return dict(total)


def half_trace_gradient(kernel: Kernel, X: Array, alpha: Array, lower: Array) -> ByName:
    """½ trace((ααᵀ − R) ∂K), for a symmetric R that is given by its `lower` triangle."""

    def blocks() -> Iterator[Block]:
        for rows in chunks(len(X), len(X), entries=2**16):
            # Visit one triangle and count it twice, but the diagonal once.
            rest = slice(rows.start, None)
            W = np.triu(np.outer(alpha[rows], alpha[rest]) - lower[rest, rows].T)
            np.fill_diagonal(W, W.diagonal() / 2)
            yield X[rows], X[rest], W

    return summed_gradient(kernel, blocks())


def diagonal_blocks(kernel: Kernel, X: Array, weight: float) -> Iterator[Block]:
    """The blocks of weight · trace(K)."""
    if kernel.log_correlation(X[:1], X[:1]) is not None:  # k(x, x) is the same everywhere
        yield X[:1], X[:1], np.array([[weight * len(X)]])
    else:
        for rows in chunks(len(X), 1, entries=64):
            yield X[rows], X[rows], weight * np.eye(len(X[rows]))
