"""The course's regression methods, each tuned and fitted on the training rows of a split."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from .. import features
from ..contract import Array
from ..contract.validation import NumericalWarning
from ..kernels import Linear, Matern
from ..models import (
    GaussianProcess,
    KernelRidge,
    LocalRegression,
    RBFNetwork,
    Ridge,
    SparseGaussianProcess,
    SupportVectorRegression,
)
from ..selection import grid_search, k_fold
from .columns import Recipe, as_numbers, centre_and_scale, kind_of, quoted

# A search always visits poor settings. The held-out errors show whether that mattered.
unwarned = partial(warnings.catch_warnings, action="ignore", category=NumericalWarning)


def at_most(rows: Array, count: int) -> Array:
    """The rows, or a fixed random choice of `count` of them, in their order."""
    if len(rows) <= count:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), count, replace=False))]


@dataclass(frozen=True, eq=False)
class Split:
    """Each row's key: its time, its group or its number. Rows with equal keys are never parted."""

    keys: Array
    kind: Literal["random", "order", "group"] = "random"

    @classmethod
    def of(cls, table: pd.DataFrame, order_by: str | bool | None, group_by: str | None) -> Self:
        """A row without a time or a group gets the key NaN."""
        ordered = order_by not in (None, False)
        if ordered and group_by is not None:
            raise ValueError("Give order_by or group_by, not both.")
        if group_by is not None:
            codes = pd.factorize(table[group_by])[0]
            return cls(np.where(codes < 0, np.nan, codes), "group")
        if not ordered or order_by is True:
            return cls(np.arange(len(table), dtype=float), "order" if ordered else "random")
        if kind_of(table[order_by]) == "text":
            raise ValueError(
                f"{quoted(order_by)} holds text, which has no order in time. Choose a column of "
                "dates or numbers, or the order of the rows in the file."
            )
        return cls(as_numbers(table[order_by]), "order")

    def take(self, rows: Array) -> Self:
        return replace(self, keys=self.keys[rows])

    def folds(self, count: int) -> list[tuple[Array, Array]]:
        """Up to `count` pairs (training rows, held-out rows); none if all the keys are equal.

        In order, the later half is cut into blocks, each predicted from all that came before it.
        A count of 1 holds out one fifth.
        """
        distinct, key = np.unique(self.keys, return_inverse=True)
        n = len(distinct)
        if n < 2:
            return []
        if self.kind == "order":
            cuts = np.unique(
                np.linspace(0.8 * n if count == 1 else n / 2, n, count + 1).astype(int)
            )
            masks = [(key < start, (start <= key) & (key < end)) for start, end in pairwise(cuts)]
        else:
            parts = k_fold(n, min(5 if count == 1 else count, n))[:count]
            masks = [(~held, held) for held in (np.isin(key, part) for _, part in parts)]
        return [(np.flatnonzero(train), np.flatnonzero(held)) for train, held in masks]


MANY_ROWS = 2000  # beyond this the GP is sparse, and no n × n matrix is larger
INDUCING = 300
MOST_BANDWIDTHS = 20
MOST_ROWS = 50_000  # more add time, but little that 300 inducing points could express
MOST_ENTRIES = 2_000_000  # in a training matrix, of which fitting makes several copies


@dataclass(frozen=True, eq=False)
class Training:
    """Training rows as scaled numbers. This is all that a method ever sees."""

    X: Array
    y: Array
    split: Split
    recipe: Recipe
    centre: float
    scale: float
    many: bool

    @classmethod
    def of(cls, inputs: pd.DataFrame, y: Array, split: Split, many: bool) -> Self:
        recipe, (centre, scale) = Recipe.learn(inputs), centre_and_scale(y)
        most = min(MOST_ROWS, MOST_ENTRIES // recipe(inputs[:1]).shape[1])
        rows = at_most(np.arange(len(y)), most)
        X, z = recipe(inputs.iloc[rows]), (y[rows] - centre) / scale
        return cls(X, z, split.take(rows), recipe, centre, scale, many)

    def predict(self, model: Any, table: pd.DataFrame) -> Array:
        """What a model that was fitted to these rows says of others, in the target's units."""
        parts = (table.iloc[start : start + 5000] for start in range(0, len(table), 5000))
        z = np.concatenate([model.predict(self.recipe(part)) for part in parts])
        return self.centre + self.scale * z

    def sample(self, count: int) -> tuple[Array, Array]:
        rows = at_most(np.arange(len(self.y)), count)
        return self.X[rows], self.y[rows]

    @property
    def tuning_rows(self) -> int:
        return min(len(self.y), 600 if self.many else 300)

    @property
    def most_bandwidths(self) -> int:
        """Up to this many inputs, the GP tunes a bandwidth for each."""
        return min(MOST_BANDWIDTHS, self.tuning_rows // 5)

    @property
    def bandwidths(self) -> Array:
        """Candidates, from a small share of the typical distance between rows to several times it."""
        return (np.sqrt(self.X.var(axis=0).sum()) or 1.0) * np.array([3, 1, 0.4, 0.15, 0.05])

    def best(self, model: Any, **grid: Any) -> Any:
        """The model at its best settings, by an inner split of the same kind as the outer one."""
        rows = at_most(np.arange(len(self.y)), self.tuning_rows)
        folds = self.split.take(rows).folds(3) or Split(rows).folds(3)
        return grid_search(model, grid, self.X[rows], self.y[rows], folds).best_model

    def refit(self, model: Any, count: int) -> Any:
        """Fit a tuned kernel machine to more rows. What carries over is nλ, not λ."""
        X, y = self.sample(count)
        return model.set_params(lam=model.lam * self.tuning_rows / len(y)).fit(X, y)

    @cached_property
    def tuned_kernel_ridge(self) -> KernelRidge:
        lams = np.array([3, 0.3, 0.03, 0.001]) / self.tuning_rows
        return self.best(KernelRidge(), kernel__bandwidth=self.bandwidths, lam=lams)


def linear(data: Training) -> Ridge:
    model = data.best(Ridge(features.Polynomial(1)), lam=[1, 0.1, 1e-2, 1e-4, 1e-8])
    return model.fit(data.X, data.y)


def rbf_network(data: Training) -> RBFNetwork:
    # Placing the centres is the slow part, so it is done once and not for each setting.
    centres = RBFNetwork(min(60, len(data.y) // 3 + 1)).fit(*data.sample(MANY_ROWS)).centres_
    model = data.best(RBFNetwork(centres), bandwidth=data.bandwidths[:4], lam=[1e-3, 1e-6])
    return model.fit(*data.sample(20_000))


def local_regression(data: Training) -> LocalRegression:
    # A local plane in many dimensions has too few neighbours to stand on, and is slow.
    model = LocalRegression(degree=int(data.X.shape[1] <= 12), ridge=0.01)
    return data.best(model, bandwidth=data.bandwidths[1:]).fit(*data.sample(1000))


def kernel_ridge(data: Training) -> KernelRidge:
    tuned = data.tuned_kernel_ridge
    return data.refit(KernelRidge(tuned.kernel_, tuned.lam), MANY_ROWS)


def support_vectors(data: Training) -> SupportVectorRegression:
    """Each fit is costly, so this borrows the bandwidth that kernel ridge found."""
    model = SupportVectorRegression(data.tuned_kernel_ridge.kernel_, epsilon=0.05, intercept=True)
    return data.refit(data.best(model, lam=np.array([0.5, 0.05, 0.005]) / data.tuning_rows), 800)


def gaussian_process(data: Training) -> GaussianProcess | SparseGaussianProcess:
    """A linear trend plus a Matérn part, with a bandwidth for each input if the rows allow it."""
    width = data.X.shape[1]
    start = data.bandwidths[1]
    bandwidth = [start] * width if width <= data.most_bandwidths else start
    kernel = Matern(bandwidth, 0.5, nu=2.5) + Linear(0.5 / width)
    restarts = 2 if width <= 3 or data.tuning_rows <= 150 else 0  # where they are cheap
    tuned = GaussianProcess(kernel, 0.3, True, restarts=restarts, tolerance=1e-4)
    tuned.fit(*data.sample(data.tuning_rows))
    gp = GaussianProcess(tuned.kernel_, max(tuned.noise_std_, 1e-3))
    model = SparseGaussianProcess(gp.kernel, gp.noise_std, INDUCING) if data.many else gp
    return model.fit(data.X, data.y)


METHODS: dict[str, Callable[[Training], Any]] = {
    "linear (ridge)": linear,
    "RBF network": rbf_network,
    "local regression": local_regression,
    "kernel ridge": kernel_ridge,
    "support vectors": support_vectors,
}


@dataclass(frozen=True, eq=False)
class Predictor:
    """A fitted GP that takes rows of the table and answers in the target's units."""

    model: GaussianProcess | SparseGaussianProcess
    recipe: Recipe
    centre: float
    scale: float

    @classmethod
    def fit(cls, data: Training) -> Self:
        return cls(gaussian_process(data), data.recipe, data.centre, data.scale)

    def __call__(self, table: pd.DataFrame) -> Array:
        """Three columns: the mean, the standard deviation of f, and that of y."""
        out = np.empty((len(table), 3))
        for start in range(0, len(table), 5000):
            rows = slice(start, start + 5000)
            mean, std = self.model.predict(self.recipe(table.iloc[rows]), return_std=True)
            out[rows] = np.column_stack([mean, std, np.hypot(std, self.model.noise_std_)])
        return out * self.scale + [self.centre, 0, 0]
