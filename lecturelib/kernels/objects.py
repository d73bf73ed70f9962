"""Kernels on things that are not vectors. Nothing guarantees that these are semidefinite."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..contract import Array, Inputs, at_most
from ..contract.settings import positive, squarable
from ..contract.validation import as_items, as_words
from .base import Kernel

MOST_LETTER_PAIRS = 5 * 10**11


@dataclass(frozen=True)
class Levenshtein(Kernel):
    """variance · exp(−LD² / 2ℓ²), where LD counts the edits between two strings, ignoring case."""

    bandwidth: float = 5.0
    variance: float = 1.0
    on_vectors = False

    def __post_init__(self) -> None:
        self._check(bandwidth=squarable, variance=positive)

    def edits(self, X: Inputs, Z: Inputs = None) -> Array:
        """The matrix of edit distances LD(x_i, z_j)."""
        from rapidfuzz.distance.Levenshtein import distance
        from rapidfuzz.process import cdist

        X, Z = self._pair(X, Z)
        pairs = sum(map(len, X)) * sum(map(len, Z))
        what = f"The edit distances of X compare {pairs:,} pairs of letters"
        at_most(MOST_LETTER_PAIRS, pairs, what, "Use shorter or fewer strings")
        return cdist(list(X), list(Z), scorer=distance, processor=str.lower, dtype=np.int64)

    def inputs(self, X: Inputs, name: str = "X") -> Array:
        return as_words(X, name)

    def log_correlation(self, X: Array, Z: Array) -> Array:
        return -0.5 * (self.edits(X, Z) / self.bandwidth) ** 2

    def matrix(self, X: Array, Z: Array) -> Array:
        return self.variance * np.exp(self.log_correlation(X, Z))

    def diagonal(self, X: Array) -> Array:
        return np.full(len(X), self.variance)


@dataclass(frozen=True)
class Custom(Kernel):
    """variance · function(x, z), for your own function of one pair of anything."""

    function: Callable[[Any, Any], float]
    variance: float = 1.0
    on_vectors = False

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"function is {self.function!r}. Pass a function of two points.")
        self._check(variance=positive)

    def __repr__(self) -> str:
        name = getattr(self.function, "__name__", type(self.function).__name__)
        return f"Custom({name}, variance={self.variance})"

    def _value(self, x: Any, z: Any) -> float:
        result = self.function(x, z)
        value = np.asarray(result)
        if value.size != 1 or value.dtype.kind not in "biuf" or not np.isfinite(value).all():
            raise ValueError(
                f"The kernel's function gave {result!r} for {x!r} and {z!r}. "
                "Make it return one finite number for every pair."
            )
        return self.variance * value.item()

    def inputs(self, X: Inputs, name: str = "X") -> Array:
        return as_items(X, name)

    def matrix(self, X: Array, Z: Array) -> Array:
        return np.array([self._value(x, z) for x in X for z in Z]).reshape(len(X), len(Z))
