"""Which training points can carry weight around a query, and from where to measure them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal, TypeAlias

import numpy as np
import scipy

from ..contract import Array, at_most, chunks, within_memory
from ..features import count_monomials, monomials
from ..kernels.stationary import squared_distances

MOST_COLUMNS = 4000
IN_CACHE = 90_000  # entries of X̃, for all the queries of a chunk
NEGLIGIBLE = 9.0  # bandwidths, where a weight is 3e-18
Origin: TypeAlias = Literal["query", "zero", "anywhere"]


@dataclass(frozen=True)
class Neighbourhood:
    """The training points around some queries. `rows`, `X` and `y` may be shared by all of them."""

    rows: Array  # in the training data
    X: Array
    y: Array
    origin: Array

    def design(self, degree: int) -> list[Any]:
        """The columns of each query's X̃: the monomials of x_i − origin."""
        inputs = range(self.origin.shape[1])
        return [1.0, *_powers([self.X[..., d] - self.origin[:, d, None] for d in inputs], degree)]

    def features(self, degree: int, at: Array) -> Array:
        """x̃: the same monomials, at one point for each query."""
        return np.array([np.ones(len(at)), *_powers((at - self.origin).T, degree)]).T


def design_width(X: Array, degree: int) -> int:
    """How many columns X̃ has. Each query costs their number squared."""
    width = count_monomials(X.shape[1], degree)
    what, fix = f"degree={degree} on {X.shape[1]} inputs", "Lower the degree, or use fewer inputs"
    at_most(MOST_COLUMNS, width, f"{what} gives each local fit {width:,} weights", fix)
    within_memory(2 * width * len(X), f"{what} and {len(X):,} points", fix)
    return width


def _powers(offsets: Any, degree: int) -> list[Array]:
    terms = monomials(len(offsets), degree)[1:]
    return [reduce(np.multiply, [offsets[d] for d in term]) for term in terms]


class Windows:
    """Training data, ready to give each query only the points that can matter.

    With a `min_weight`, those lie in a window along the widest input. With one input and no gaps
    they do anyway, since the points beyond NEGLIGIBLE bandwidths change no digit of the fit.
    """

    def __init__(
        self, X: Array, y: Array, bandwidth: float, origin: Origin, min_weight: float = 0.0
    ) -> None:
        self.X, self.y, self.rows = X, y, np.arange(len(X))
        self.bandwidth, self.origin, self.min_weight = bandwidth, origin, min_weight
        self.gapless = False
        if min_weight or (X.shape[1] == 1 and len(X) > 1000):
            self.axis = int(np.ptp(X, axis=0).argmax())
            self.rows = np.argsort(X[:, self.axis])
            self.X, self.y = X[self.rows], y[self.rows]
            self.gapless = not min_weight and np.diff(self.X[:, 0]).max() < bandwidth
        if min_weight:
            self.tree = scipy.spatial.KDTree(X)
            # How much farther than the nearest point a point may be, in squared distance.
            self.reach = -2 * np.log(min_weight) * bandwidth**2

    def chunks(self, queries: Array, columns: int, skip_self: bool = False) -> Iterator[slice]:
        """Slices of the queries whose design matrices fit in the processor's cache."""
        if not self.gapless:
            width = self._own_windows(queries, skip_self)[1] if self.min_weight else len(self.X)
            yield from chunks(len(queries), width * columns, IN_CACHE)
            return
        start, low, high = 0, len(self.X), 0  # the slice so far, and the window that it shares
        windows = np.hstack(self._within_reach(queries, queries))
        for i, (first, last) in enumerate(windows.tolist()):
            low, high = min(low, first), max(high, last)
            if i > start and (i + 1 - start) * (high - low) * columns > IN_CACHE:
                yield slice(start, i)
                start, low, high = i, first, last
        yield slice(start, len(queries))

    def around(self, queries: Array, leave_out: Array | None = None) -> tuple[Neighbourhood, Array]:
        """Each query's points, and their squared distances: infinite for one that is left out.

        `leave_out` names a row for each query: the one that is the query itself.
        """
        window: Array | slice
        r2: Any
        if self.min_weight:
            first, width = self._own_windows(queries, skip_self=leave_out is not None)
            window = first[:, None] + np.arange(width)
        else:
            window = self._shared_window(queries)
        rows, X, y = self.rows[window], self.X[window], self.y[window]
        if self.min_weight:
            r2 = sum((X[..., d] - queries[:, [d]]) ** 2 for d in range(X.shape[2]))
        else:
            r2 = squared_distances(queries, X)
        if leave_out is not None:
            r2[rows == leave_out[:, None]] = np.inf
        if self.min_weight:
            r2[r2 > r2.min(axis=1, keepdims=True) + self.reach] = np.inf

        if self.origin == "anywhere":  # the nearest point keeps the most digits
            nearest = r2.argmin(axis=1)
            origin = X[np.arange(len(queries)), nearest] if self.min_weight else X[nearest]
        else:
            origin = queries if self.origin == "query" else np.zeros_like(queries)
        return Neighbourhood(rows, X, y, origin), r2

    def _own_windows(self, queries: Array, skip_self: bool) -> tuple[Array, int]:
        """Where each query's window starts among the sorted points, and a width that suits all."""
        nearest = self.tree.query(queries, k=[1 + skip_self])[0][:, 0]
        radius = np.sqrt(nearest**2 + self.reach) * (1 + 1e-9)
        along, centre = self.X[:, self.axis], queries[:, self.axis]
        first = np.searchsorted(along, centre - radius)
        width = int((np.searchsorted(along, centre + radius, side="right") - first).max(initial=1))
        return np.minimum(first, len(along) - width), width

    def _shared_window(self, queries: Array) -> slice:
        if not self.gapless or not len(queries):
            return slice(None)
        return slice(*self._within_reach(queries.min(), queries.max()))

    def _within_reach(self, low: Any, high: Any) -> tuple[Any, Any]:
        """Start and stop of the sorted points that matter to queries from `low` to `high`."""
        x, radius = self.X[:, 0], NEGLIGIBLE * self.bandwidth
        low, high = np.minimum(low, x[-1]) - radius, np.maximum(high, x[0]) + radius
        return x.searchsorted(low), x.searchsorted(high, side="right")
