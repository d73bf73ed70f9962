"""Which training points can carry weight around a query, and from where to measure them."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from ..contract import Array, at_most, chunks, within_memory
from ..features import count_monomials, monomials
from ..kernels.stationary import squared_distances

MOST_COLUMNS = 4000
IN_CACHE = 90_000  # entries of X̃, for all the queries of a chunk
NEGLIGIBLE = 9.0  # bandwidths, where a weight is 3e-18
Origin: TypeAlias = Literal["query", "zero", "anywhere"]


class Neighbourhood(NamedTuple):
    """The training points around some queries. Each array has a row for each query."""

    X_tilde: list[Any]  # the columns: the monomials of x_i − origin
    y: Array
    r2: Array  # ‖x − x_i‖², or infinity for a point that is left out
    x_tilde: Array  # the same monomials, where the fit is evaluated
    first: Any  # the place of the first point in `Windows.rows`; one number if all share it


class Windows:
    """Training data, ready to give each query only the points that can matter.

    Those lie in a window along the widest input. With a `min_weight`, it reaches a set distance past
    the nearest point. With many points and one input, it reaches NEGLIGIBLE bandwidths past enough
    well-separated points to determine the polynomial, so the others change no digit of the fit.
    """

    def __init__(
        self, X: Array, y: Array, bandwidth: float, degree: int, origin: Origin, min_weight: float
    ) -> None:
        self.degree, self.origin, self.min_weight = degree, origin, min_weight
        self.columns = count_monomials(X.shape[1], degree)
        what, fix = f"degree={degree} on {X.shape[1]} inputs", "Lower it, or use fewer inputs"
        at_most(MOST_COLUMNS, self.columns, f"{what} gives each fit {self.columns:,} weights", fix)
        within_memory(2 * self.columns * len(X), f"{what} and {len(X):,} points", fix)

        # Without a ridge any unit gives the same fit, so one is chosen if powers would leave range.
        exponents = np.frexp(np.ptp(X, axis=0) if origin == "anywhere" else 0.0)[1]
        self.unit = 2.0**exponents if degree * np.abs(exponents).max() > 50 else None
        long = X.shape[1] == 1 and len(X) > 1000 and np.ptp(X) > 2 * NEGLIGIBLE * bandwidth
        self.rows, self.reach = np.arange(len(X)), np.inf  # in squared distance
        if min_weight or long:
            self.axis = int(np.ptp(X, axis=0).argmax())
            self.rows = np.argsort(X[:, self.axis])
            self.reach = (-2 * np.log(min_weight) if min_weight else NEGLIGIBLE**2) * bandwidth**2
        self.XT, self.y = X[self.rows].T.copy(), y[self.rows]
        if min_weight:
            self.tree = scipy.spatial.KDTree(X)
        elif long:  # one point for each bandwidth of the axis, so every other one is well separated
            spaced = self.XT[0, np.diff(np.floor(self.XT[0] / bandwidth), prepend=-np.inf) > 0]
            self.spaced = np.r_[-np.inf, spaced, np.inf]

    def chunks(self, queries: Array, skip_self: bool = False) -> Iterator[slice]:
        """Slices of the queries whose design matrices fit in the processor's cache."""
        if self.reach == np.inf or not len(queries):
            yield from chunks(len(queries), len(self.y) * self.columns, IN_CACHE)
            return
        first, last = self._windows(queries, skip_self)
        sizes, start = np.maximum(last - first, 1) * self.columns, 0
        while start < len(queries):  # every query of a slice gets the widest window in it
            widest = np.maximum.accumulate(sizes[start : start + IN_CACHE // sizes[start]])
            count = np.count_nonzero(widest * np.arange(1.0, len(widest) + 1) <= IN_CACHE)
            yield slice(start, start := start + max(int(count), 1))

    def around(self, queries: Array, at: Array, leave_out: Array | None = None) -> Neighbourhood:
        """Each query's points, and x̃ `at` some points. `leave_out` names a row for each query."""
        first, width = 0, len(self.y)
        if self.reach < np.inf and len(queries):
            starts, stops = self._windows(queries, skip_self=leave_out is not None)
            first, width = starts.min(), stops.max() - starts.min()
            if width > 1.3 * (own := (stops - starts).max()):  # else one window saves copying
                first, width = np.minimum(starts, len(self.y) - own), own
        X, y = _taken(self.XT, first, width), _taken(self.y, first, width)
        if X.shape[1] == 1:
            r2 = squared_distances(queries, X[:, 0].T)
        else:
            with np.errstate(over="ignore"):
                r2 = reduce(np.add, (X - queries.T[..., None]) ** 2)
        if leave_out is not None:
            r2[_taken(self.rows, first, width) == leave_out[:, None]] = np.inf
        if self.min_weight:
            r2[r2 > r2.min(axis=1, keepdims=True) + self.reach] = np.inf

        origin = np.zeros_like(queries.T) if self.origin == "zero" else queries.T
        if self.origin == "anywhere":  # the nearest point keeps the most digits
            origin = self.XT[:, first + r2.argmin(axis=1)]
        X_tilde = [1.0, *self._powers(X - origin[..., None])]
        x_tilde = np.array([np.ones(len(at)), *self._powers(at.T - origin)]).T
        return Neighbourhood(X_tilde, y, r2, x_tilde, first)

    def in_training_order(self, near: Neighbourhood, values: Array) -> Array:
        """One column for each training point, with 0 for those outside a query's window."""
        full = np.zeros((len(values), len(self.rows)))
        np.put_along_axis(full, _taken(self.rows, near.first, values.shape[1]), values, axis=1)
        return full

    def _powers(self, offsets: Array) -> list[Array]:
        if self.unit is not None:
            offsets = (offsets.T / self.unit).T
        terms = monomials(len(offsets), self.degree)[1:]
        return [reduce(np.multiply, [offsets[d] for d in term]) for term in terms]

    def _windows(self, queries: Array, skip_self: bool) -> tuple[Array, Array]:
        """Where each query's window starts and stops among the sorted points."""
        along, centre = self.XT[self.axis], queries[:, self.axis]
        if self.min_weight:
            needed = self.tree.query(queries, k=[1 + skip_self])[0][:, 0]
        else:
            k = 2 * (self.degree + skip_self) + 1
            places = self.spaced.searchsorted(queries) + np.arange(-k, k)
            needed = np.sort(np.abs(self.spaced.take(places, mode="clip") - queries))[:, k - 1]
        radius = np.hypot(needed, self.reach**0.5) * (1 + 1e-9)
        return along.searchsorted(centre - radius), along.searchsorted(centre + radius, "right")


def _taken(values: Array, first: Any, width: int) -> Array:
    """Each query's window of the last axis. If `first` is one number, they share one row."""
    if not isinstance(first, np.ndarray):
        return values[..., None, first : first + width]
    return sliding_window_view(values, width, axis=-1)[..., first, :]
