"""Kernels that depend only on the difference x − x′. Below, r = ‖x − x′‖ / ℓ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from ..contract import Array, Inputs
from ..contract.settings import positive, squarable
from ..contract.validation import as_matrix
from .base import ByName, Kernel, mean_square


def squared_distances(X: Array, Z: Array) -> Array:
    """‖x_i − z_j‖². Differences come first: expanding the square loses every digit on timestamps."""
    if X.shape[1] > 1:
        return scipy.spatial.distance.cdist(X, Z, "sqeuclidean")
    with np.errstate(over="ignore"):  # for one input, this is twice as quick
        differences = X - Z.T
        return np.square(differences, out=differences)


def _one_or_several(name: str, value: Any) -> float | tuple[float, ...]:
    widths = tuple(squarable(name, width) for width in np.array(value, object, ndmin=1))
    return widths if np.ndim(value) else widths[0]


@dataclass(frozen=True)
class Stationary(Kernel):
    """A kernel with one bandwidth ℓ, or one for each input.

    Each gives its formula as `matrix`. Its `profile` is the log of the same, which tells far
    points apart after the kernel has rounded to 0, and its `slope` serves the gradient. Those
    two are the squared exponential's unless a kernel gives its own.
    """

    bandwidth: float | Sequence[float] = 1.0
    variance: float = 1.0
    proven = differentiable = True

    def __post_init__(self) -> None:
        self._check(bandwidth=_one_or_several, variance=positive)

    def profile(self, r2: Array) -> Array:
        """The log of the correlation at squared distance r²."""
        return -0.5 * r2

    def slope(self, r2: Array) -> Array | float:
        """−2 ∂ profile / ∂ r²."""
        return 1.0

    def r2(self, X: Array, Z: Array, bandwidth: float | Sequence[float]) -> Array:
        if np.ndim(bandwidth):
            return scipy.spatial.distance.cdist(X, Z, "sqeuclidean", w=np.power(bandwidth, -2.0))
        r2 = squared_distances(X, Z)
        r2 *= np.power(bandwidth, -2.0)
        return r2

    def inputs(self, X: Inputs, name: str = "X") -> Array:
        X = as_matrix(X, name)
        if np.ndim(self.bandwidth) and np.size(self.bandwidth) != X.shape[1] and len(X):
            raise ValueError(
                f"bandwidth has {np.size(self.bandwidth)} values but {name} has {X.shape[1]} "
                "columns. Give one bandwidth for each column, or a single number."
            )
        return X

    def log_correlation(self, X: Array, Z: Array) -> Array:
        return self.profile(self.r2(X, Z, self.bandwidth))

    def diagonal(self, X: Array) -> Array:
        return np.full(len(X), self.variance)

    def gradient(self, X: Array, Z: Array, W: Array) -> ByName:
        r2 = self.r2(X, Z, self.bandwidth)
        WK = self.variance * W * np.exp(self.profile(r2))
        G = WK * self.slope(r2)
        by_width: Array | float = float(np.vdot(G, r2))
        if isinstance(self.bandwidth, tuple):
            parts = (self.r2(X[:, [d]], Z[:, [d]], w) for d, w in enumerate(self.bandwidth))
            by_width = np.array([np.vdot(G, part) for part in parts])
        return {"bandwidth": by_width, "variance": WK.sum()} | self._own_gradient(X, Z, r2, WK)

    def _own_gradient(self, X: Array, Z: Array, r2: Array, WK: Array) -> ByName:
        return {}

    def typical(self, X: Array, y: Array) -> ByName:
        spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 0.0)
        if np.ndim(self.bandwidth):
            width = np.where(spread > 0, spread * np.sqrt(len(spread)), self.bandwidth)
            return {"bandwidth": width, "variance": mean_square(y)}
        return {"bandwidth": np.linalg.norm(spread) or self.bandwidth, "variance": mean_square(y)}


@dataclass(frozen=True)
class SquaredExponential(Stationary):
    """variance · exp(−r² / 2), equation 8.13. Its functions are infinitely smooth."""

    def matrix(self, X: Array, Z: Array) -> Array:
        return self.variance * np.exp(-0.5 * self.r2(X, Z, self.bandwidth))


@dataclass(frozen=True)
class Matern(Stationary):
    """variance · p(s) · exp(−s), with s = √(2ν) r.

    p is 1 for ν = 0.5 (no derivative), 1 + s for 1.5 (one) and 1 + s + s²/3 for 2.5 (two).
    """

    nu: float = 1.5

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.nu not in (0.5, 1.5, 2.5):
            raise ValueError(f"nu is {self.nu!r}. Choose 0.5, 1.5 or 2.5.")

    def matrix(self, X: Array, Z: Array) -> Array:
        s = np.sqrt(2 * self.nu * self.r2(X, Z, self.bandwidth))
        decay = self.variance * np.exp(-s)
        return decay * (1.0 if self.nu == 0.5 else 1 + s if self.nu == 1.5 else 1 + s + s**2 / 3)

    def profile(self, r2: Array) -> Array:
        s = np.sqrt(2 * self.nu * r2)
        if self.nu == 0.5:
            return -s
        return np.log1p(s if self.nu == 1.5 else s + s**2 / 3) - s

    def slope(self, r2: Array) -> Array:
        s = np.sqrt(2 * self.nu * r2)
        if self.nu == 0.5:
            return np.divide(1, s, out=np.zeros_like(s), where=s > 0)
        return 3 / (1 + s) if self.nu == 1.5 else 5 * (1 + s) / (3 + 3 * s + s**2)


@dataclass(frozen=True)
class RationalQuadratic(Stationary):
    """variance · (1 + r² / 2α)^−α: a mixture of squared exponentials of many bandwidths."""

    alpha: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(alpha=positive)

    def matrix(self, X: Array, Z: Array) -> Array:
        # The power is taken through log1p, or a large α would round 1 + r² / 2α to 1.
        r2 = self.r2(X, Z, self.bandwidth)
        return self.variance * np.exp(-self.alpha * np.log1p(r2 / (2 * self.alpha)))

    def profile(self, r2: Array) -> Array:
        return -self.alpha * np.log1p(r2 / (2 * self.alpha))

    def slope(self, r2: Array) -> Array:
        return 1 / (1 + r2 / (2 * self.alpha))

    def _own_gradient(self, X: Array, Z: Array, r2: Array, WK: Array) -> ByName:
        return {"alpha": np.vdot(WK, self.profile(r2) + r2 * self.slope(r2) / 2)}

    def typical(self, X: Array, y: Array) -> ByName:
        return super().typical(X, y) | {"alpha": 1.0}


@dataclass(frozen=True)
class Periodic(Stationary):
    """variance · exp(−2 Σ_d sin²(π (x_d − x′_d) / period) / ℓ²). Here ℓ has no unit."""

    period: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(period=positive)

    def _phases(self, X: Array, Z: Array, d: int) -> Array:
        return np.subtract.outer(X[:, d], Z[:, d]) * (np.pi / self.period)

    def r2(self, X: Array, Z: Array, bandwidth: float | Sequence[float]) -> Array:
        """Σ_d (2 sin(π (x_d − x′_d) / period) / ℓ)²: the distance once each input is a circle."""
        r2 = np.zeros((len(X), len(Z)))
        for d, width in enumerate(np.broadcast_to(bandwidth, X.shape[1])):
            r2 += (np.sin(self._phases(X, Z, d)) * (2 / width)) ** 2
        return r2

    def matrix(self, X: Array, Z: Array) -> Array:
        return self.variance * np.exp(-0.5 * self.r2(X, Z, self.bandwidth))

    def _own_gradient(self, X: Array, Z: Array, r2: Array, WK: Array) -> ByName:
        total = 0.0
        for d, width in enumerate(np.broadcast_to(self.bandwidth, X.shape[1])):
            phase = self._phases(X, Z, d)
            total += 2 * np.vdot(WK, phase * np.sin(2 * phase)) / width**2
        return {"period": total}

    def typical(self, X: Array, y: Array) -> ByName:
        widths = np.ones(np.shape(self.bandwidth))
        return {"bandwidth": widths, "variance": mean_square(y), "period": self._period_in(X, y)}

    def _period_in(self, X: Array, y: Array) -> float:
        """The strongest wave along the first input, once a trend is removed.

        The likelihood has a narrow peak at each plausible period, so a search must start near one.
        Across a huge gap the waves cannot be counted, so only the fullest stretch is used.
        """
        along = np.unique(X[:, 0])
        gaps = np.diff(along)
        if len(gaps):
            ends = along[:-1][gaps > 200 * np.median(gaps)]
            stretch = np.searchsorted(ends, X[:, 0])
            fullest = stretch == np.bincount(stretch).argmax()
            if fullest.mean() >= 0.2:  # with many short bursts, the wave is between them
                X, y = X[fullest], y[fullest]
        x, y = X[:2000, 0] - X[:, 0].min(), y[:2000]
        distinct = len(np.unique(x))
        if distinct < 6:
            return float(x.max()) or self.period
        u = x / x.max()
        wave = y - np.polyval(np.polyfit(u, y, 2), u)
        cycles = np.arange(1, min(distinct / 2, 300), 0.1)
        power = [abs(wave @ np.exp(2j * np.pi * c * u)) for c in cycles]
        return float(x.max() / cycles[np.argmax(power)])
