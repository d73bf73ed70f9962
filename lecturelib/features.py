"""Feature maps: callables that turn inputs X into the design matrix Φ, one row per point."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import Any, Self, TypeAlias

import numpy as np

from .contract import Array, Inputs, at_most, chunks, within_memory
from .contract.parameters import Immutable
from .contract.settings import squarable, whole, whole_or_zero
from .contract.validation import as_matrix, column_names, same_columns, same_order
from .kernels.stationary import SquaredExponential, squared_distances

__all__ = ["Polynomial", "RadialBasis", "RandomFourier"]

Features: TypeAlias = Callable[[Array], Array]


def count_monomials(inputs: int, degree: int) -> int:
    count = comb(inputs + degree, degree)
    what = f"degree={degree} on {inputs} inputs makes {count:,} features"
    at_most(100_000, count, what, "Lower the degree, or use kernels.Polynomial, which builds none")
    return count


@cache
def monomials(inputs: int, degree: int) -> list[tuple[int, ...]]:
    """Each monomial up to `degree` as the inputs that it multiplies: (), (0,), (0, 0), …"""
    within_memory(count_monomials(inputs, degree) * degree / 2, f"degree={degree}", "Lower it")
    return [m for d in range(degree + 1) for m in combinations_with_replacement(range(inputs), d)]


@dataclass(frozen=True)
class Polynomial(Immutable):
    """1, x, x², … up to x^degree. With several inputs, the cross terms too."""

    degree: int

    def __post_init__(self) -> None:
        self._check(degree=whole_or_zero)

    def __call__(self, X: Inputs) -> Array:
        X = as_matrix(X)
        width = count_monomials(X.shape[1], self.degree)
        _fits(2 * len(X) * width, f"degree={self.degree}, with {width:,} features,", X)
        columns: dict[tuple[int, ...], Array] = {(): np.ones(len(X))}
        with np.errstate(over="ignore", invalid="ignore"):
            for factors in monomials(X.shape[1], self.degree)[1:]:
                columns[factors] = columns[factors[:-1]] * X[:, factors[-1]]
        Phi = np.column_stack(list(columns.values()))
        if not np.isfinite(Phi).all():
            raise ValueError(
                f"degree={self.degree} overflows on this X. Standardise X or lower degree."
            )
        return Phi


@dataclass(frozen=True, eq=False)
class RadialBasis(Immutable):
    """One bump for each centre μ_i: φ_i(x) = exp(−‖x − μ_i‖² / 2ℓ²)."""

    centres: Array
    bandwidth: float
    columns = None  # the names, if the centres came as a data frame

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", column_names(self.centres))
        centres = as_matrix(self.centres, "centres").copy()
        if not len(centres):
            raise ValueError("centres is empty. Give at least one centre.")
        centres.flags.writeable = False
        object.__setattr__(self, "centres", centres)
        self._check(bandwidth=squarable)

    def replace(self, **params: Any) -> Self:
        changed = super().replace(**params)
        if "centres" not in params:
            object.__setattr__(changed, "columns", self.columns)
        return changed

    def __call__(self, X: Inputs) -> Array:
        same_order(self, "centres", X)
        X = as_matrix(X)
        same_columns(X, self.centres, "centres")
        _fits(2 * len(X) * len(self.centres), f"{len(self.centres):,} centres", X)
        return np.exp(squared_distances(X, self.centres) / (-2 * self.bandwidth**2))


def _fixed_seed(name: str, seed: Any) -> int:
    """Every call must use the same waves, so a missing seed is drawn once, here."""
    if seed is None or isinstance(seed, np.random.Generator):
        seed = np.random.default_rng(seed).integers(2**32)
    return whole_or_zero(name, seed)


@dataclass(frozen=True)
class RandomFourier(Immutable):
    """m random waves √(2 variance / m) cos(ωᵀx + b), with ω ~ N(0, I / ℓ²) and b uniform.

    ΦΦᵀ tends to the Gram matrix of `SquaredExponential(bandwidth, variance)` as m grows.
    """

    n_features: int = 100
    bandwidth: float | Sequence[float] = 1.0
    variance: float = 1.0
    random_state: int | None = 0

    def __post_init__(self) -> None:
        self._check(random_state=_fixed_seed, n_features=whole)
        object.__setattr__(self, "bandwidth", self.kernel.bandwidth)

    @property
    def kernel(self) -> SquaredExponential:
        """The kernel that these features approximate."""
        return SquaredExponential(self.bandwidth, self.variance)

    def __call__(self, X: Inputs) -> Array:
        X, m = self.kernel.inputs(X), self.n_features
        _fits(2 * m * (len(X) + X.shape[1] + 1), f"n_features={m:,}", X)
        # Separate streams keep the first waves the same when more are added.
        for_frequency, for_phase = np.random.default_rng(self.random_state).spawn(2)
        omega = for_frequency.standard_normal((m, X.shape[1])) / np.asarray(self.bandwidth)
        phase = for_phase.uniform(0, 2 * np.pi, m)
        return np.sqrt(2 * self.variance / m) * np.cos(X @ omega.T + phase)


def _fits(numbers: int, features: str, X: Array) -> None:
    what = f"{features} on {len(X):,} points" if len(X) > 1 else features
    within_memory(numbers, what, "Use fewer features or points")


# The models call what follows.


def feature_map(features: Features | None) -> Features:
    """The function φ that a model's `features` stands for."""
    if features is not None and not callable(features):
        raise ValueError(f"features is {features!r}. Pass a function, like features.Polynomial(3).")
    return Polynomial(1) if features is None else features


def design(features: Features, X: Array) -> Array:
    """Φ, whose row i is φ(x_i). It is checked, as φ may be anyone's function."""
    Phi = as_matrix(features(X.copy()), "features(X)")
    if len(Phi) != len(X):
        raise ValueError(f"features gave {len(Phi)} rows for {len(X)} points. Return one row each.")
    return Phi


def design_in_blocks(features: Features, X: Array) -> Iterator[Array]:
    """Φ, a block of rows at a time."""
    width = design(features, X[:1]).shape[1]
    entries = max(2**20, 4 * width**2)
    kind = "centres" if isinstance(features, RadialBasis) else "features"
    _fits(4 * min(len(X) * width, entries), f"A fit with {width:,} {kind}", X)
    for rows in chunks(len(X), width, entries):
        yield design(features, X[rows])
