"""What all kernels share, and their sums and products."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from ..contract import Array, Inputs, chunks, within_memory
from ..contract.parameters import Immutable
from ..contract.settings import positive
from ..contract.validation import as_matrix, same_columns, same_order

ByName: TypeAlias = dict[str, Any]  # a number, or one per input, for each hyperparameter


@dataclass(frozen=True)
class Kernel(Immutable):
    """A function k(x, x′) of two points. A subclass needs only `matrix`."""

    __array_ufunc__ = None  # so that np.float64(2) * k reaches __rmul__
    on_vectors = True  # its points are rows of numbers
    proven = False  # to be semidefinite on any inputs. If not, the models test each Gram matrix.
    differentiable = False  # it has `gradient` and `typical`, so optimize=True can tune it

    def __init_subclass__(cls) -> None:
        """A user's formula is checked, and inherits nothing that holds only for its parent's."""
        if cls.__module__.startswith(f"{__package__}."):
            return
        own = vars(cls)
        cls.proven = own.get("proven", False)
        if "matrix" in own:
            cls.matrix = _checked(own["matrix"])  # type: ignore[method-assign,assignment]
            for name in {"diagonal", "gradient", "log_correlation", "remoteness"} - set(own):
                setattr(cls, name, getattr(Kernel, name))
        cls.differentiable = cls.gradient is not Kernel.gradient

    def __call__(self, X: Inputs, Z: Inputs = None) -> Array:
        """The matrix of k(x_i, z_j). Without Z, the Gram matrix of X."""
        X, Z = self._pair(X, Z)
        return self.gram(X) if X is Z else self.matrix(X, Z)

    def diag(self, X: Inputs) -> Array:
        """k(x_i, x_i) for each point, without the rest of the matrix."""
        return self.diagonal(self.inputs(X))

    def distance_squared(self, X: Inputs, Z: Inputs = None) -> Array:
        """The squared distances in feature space, k(x, x) + k(z, z) − 2 k(x, z)."""
        X, Z = self._pair(X, Z)
        return self.diagonal(X)[:, None] + self.diagonal(Z) - 2 * self.matrix(X, Z)

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other)

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Real):
            return self.scaled(positive("factor", other))
        return Product(self, other)  # type: ignore[arg-type]

    def __rmul__(self, other: float) -> "Kernel":
        return self * other

    def _pair(self, X: Inputs, Z: Inputs) -> tuple[Array, Array]:
        same_order(Z, "Z", X)
        X = self.inputs(X)
        Z = X if Z is None else self.inputs(Z, "Z")
        same_columns(X, Z, "Z")
        what = f"A kernel matrix for {len(X):,} × {len(Z):,} points"
        within_memory(len(X) * len(Z), what, "Give fewer rows of X at a time")
        return X, Z

    # The models call what follows, on arrays that `inputs` has checked.

    def inputs(self, X: Inputs, name: str = "X") -> Array:
        return as_matrix(X, name)

    def matrix(self, X: Array, Z: Array) -> Array:
        raise NotImplementedError(f"Give {type(self).__name__} a method matrix(self, X, Z).")

    def diagonal(self, X: Array) -> Array:
        return np.array([self.matrix(x, x)[0, 0] for x in X[:, None]])

    def gram(self, X: Array) -> Array:
        """`matrix(X, X)`. It is symmetric, so a large one is worked out as a triangle and mirrored."""
        if len(X) < 300 or not self.proven:
            return self.matrix(X, X)
        K = np.empty((len(X), len(X)))
        for rows in chunks(len(X), len(X), entries=2**16):
            K[rows, rows.start :] = block = self.matrix(X[rows], X[rows.start :])
            K[rows.start :, rows] = block.T
        return K

    def scaled(self, factor: float) -> "Kernel":
        return self.replace(variance=factor * getattr(self, "variance", 1.0))

    def log_correlation(self, X: Array, Z: Array) -> Array | None:
        """log k(x, z) / k(x, x), which never underflows; None unless k(x, x) is constant."""
        return None

    def remoteness(self, X: Array, Z: Array) -> Array:
        """Numbers in the order of the kernel distances, even where those all round to 2."""
        closeness = self.log_correlation(X, Z)
        return self.distance_squared(X, Z) if closeness is None else -closeness

    def gradient(self, X: Array, Z: Array, W: Array) -> ByName:
        """Σ_ij W_ij ∂k(x_i, z_j) / ∂ log p, for each hyperparameter p."""
        raise NotImplementedError

    def typical(self, X: Array, y: Array) -> ByName:
        """A value for each hyperparameter that suits the units of these data."""
        raise NotImplementedError


def _checked(matrix: Callable[..., Array]) -> Callable[..., Array]:
    @wraps(matrix)
    def checked(self: Kernel, X: Array, Z: Array) -> Array:
        K = np.asarray(matrix(self, X, Z), dtype=float)
        if K.shape != (len(X), len(Z)) or not np.isfinite(K).all():
            raise ValueError(
                f"{type(self).__name__}.matrix must give {len(X)} × {len(Z)} finite numbers, one "
                f"for each pair of rows. It gave the shape {K.shape}, or values like NaN."
            )
        return K

    return checked


def _in_both(quality: str) -> Any:
    return property(lambda pair: getattr(pair.k1, quality) and getattr(pair.k2, quality))


@dataclass(frozen=True)
class _Pair(Kernel):
    k1: Kernel
    k2: Kernel
    on_vectors, proven, differentiable = map(_in_both, ["on_vectors", "proven", "differentiable"])

    def __post_init__(self) -> None:
        for part in (self.k1, self.k2):
            if not isinstance(part, Kernel):
                raise TypeError(
                    f"Only kernels can be combined, and {part!r} is not one. Wrap a function in "
                    "kernels.Custom; the constant kernel is kernels.Polynomial(degree=0)."
                )

    def inputs(self, X: Inputs, name: str = "X") -> Array:
        return (self.k2 if self.k1.on_vectors else self.k1).inputs(X, name)

    @staticmethod
    def _named(first: ByName, second: ByName) -> ByName:
        parts = {"k1": first, "k2": second}
        return {f"{k}__{name}": v for k, part in parts.items() for name, v in part.items()}

    def _log_correlations(self, X: Array, Z: Array) -> list[Array] | None:
        parts = [k.log_correlation(*k._pair(X, Z)) for k in (self.k1, self.k2)]
        known = [part for part in parts if part is not None]
        return known if len(known) == 2 and len(Z) else None


@dataclass(frozen=True)
class Sum(_Pair):
    """k1 + k2: the sum of two independent functions."""

    def __repr__(self) -> str:
        return f"{self.k1!r} + {self.k2!r}"

    def matrix(self, X: Array, Z: Array) -> Array:
        return self.k1(X, Z) + self.k2(X, Z)

    def diagonal(self, X: Array) -> Array:
        return self.k1.diag(X) + self.k2.diag(X)

    def scaled(self, factor: float) -> Kernel:
        return self.k1.scaled(factor) + self.k2.scaled(factor)

    def log_correlation(self, X: Array, Z: Array) -> Array | None:
        if (parts := self._log_correlations(X, Z)) is None:
            return None
        shares = np.log([k.diag(Z[:1])[0] / self.diag(Z[:1])[0] for k in (self.k1, self.k2)])
        return np.logaddexp(shares[0] + parts[0], shares[1] + parts[1])

    def gradient(self, X: Array, Z: Array, W: Array) -> ByName:
        return self._named(self.k1.gradient(X, Z, W), self.k2.gradient(X, Z, W))

    def typical(self, X: Array, y: Array) -> ByName:
        return self._named(self.k1.typical(X, y), self.k2.typical(X, y))


@dataclass(frozen=True)
class Product(_Pair):
    """k1 · k2: two points are similar only if both kernels say so."""

    def __repr__(self) -> str:
        return " * ".join(f"({k!r})" if isinstance(k, Sum) else repr(k) for k in (self.k1, self.k2))

    def matrix(self, X: Array, Z: Array) -> Array:
        return self.k1(X, Z) * self.k2(X, Z)

    def diagonal(self, X: Array) -> Array:
        return self.k1.diag(X) * self.k2.diag(X)

    def scaled(self, factor: float) -> Kernel:
        return self.k1.scaled(factor) * self.k2

    def log_correlation(self, X: Array, Z: Array) -> Array | None:
        parts = self._log_correlations(X, Z)
        return None if parts is None else parts[0] + parts[1]

    def gradient(self, X: Array, Z: Array, W: Array) -> ByName:
        first = self.k1.gradient(X, Z, W * self.k2.matrix(X, Z))
        return self._named(first, self.k2.gradient(X, Z, W * self.k1.matrix(X, Z)))

    def typical(self, X: Array, y: Array) -> ByName:
        # The first factor carries the units of y, so the second has none.
        return self._named(self.k1.typical(X, y), self.k2.typical(X, y / np.sqrt(mean_square(y))))


def mean_square(values: Array) -> float:
    """The mean of the squares, or 1 where that is zero and so gives no scale."""
    return float(np.mean(values**2)) or 1.0
