"""Judge and tune any model on data that it was not fitted to.

The error is the root mean squared error for a regressor, and the share of wrong labels for a
classifier. A model is anything with `fit`, `predict` and, for a grid search, `set_params`.
"""

import copy
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, TypeAlias

import numpy as np

from .contract import Array, Inputs, Seed, at_most, within_memory
from .contract.progress import progress
from .contract.settings import whole
from .contract.validation import as_items, as_labels, as_vector, same_length
from .solvers.least_squares import NoClosedForm

__all__ = ["Search", "cross_validate", "grid_search", "k_fold", "leave_one_out", "rmse"]

MOST_SETTINGS = 10**6
Folds: TypeAlias = int | Iterable[tuple[Array, Array]]


def rmse(predicted: Any, y: Any) -> float:
    """The root mean squared error, in the units of y. `predicted` may be one number for all."""
    guesses, y = as_vector(predicted, "predicted"), as_vector(y)
    if not len(y) or (np.ndim(predicted) and len(guesses) != len(y)):
        raise ValueError(
            f"predicted has {len(guesses)} values and y has {len(y)}. Give one for each y."
        )
    return float(np.sqrt(np.mean((guesses - y) ** 2)))


def k_fold(
    n: int, folds: int = 5, random_state: Seed = 0, shuffle: bool = True, groups: Any = None
) -> list[tuple[Array, Array]]:
    """Pairs of (training rows, held-out rows) that hold out each of n rows once.

    For a time series, `shuffle=False` holds out consecutive blocks. `groups` gives each row a
    label, and rows with the same label stay together.
    """
    n, folds = whole("n", n, least=0), whole("folds", folds, least=2)
    within_memory(n * min(folds, n), f"folds={folds:,} on {n:,} rows", "Use fewer folds")
    labels = np.arange(n) if groups is None else as_labels(groups)
    if len(labels) != n:
        raise ValueError(f"groups has {len(labels)} labels for {n} rows. Give one for each row.")
    units = np.unique(labels)
    if folds > len(units):
        raise ValueError(
            f"folds={folds} but there are only {len(units)} to share out. Use fewer folds."
        )
    units = np.random.default_rng(random_state).permutation(units) if shuffle else units
    held = [np.isin(labels, part) for part in np.array_split(units, folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]


def _classifies(model: Any) -> bool:
    if hasattr(model, "_estimator_type") or not hasattr(model, "__sklearn_tags__"):
        return getattr(model, "_estimator_type", None) == "classifier"
    return model.__sklearn_tags__().estimator_type == "classifier"


def _splits(folds: Folds, n: int, random_state: Seed) -> list[tuple[Array, Array]]:
    splits = list(folds) if isinstance(folds, Iterable) else k_fold(n, folds, random_state)
    if not splits or not all(len(held) for _, held in splits):
        raise ValueError(
            "folds holds out nothing. Give a number, or (training, held-out) row pairs."
        )
    return splits


def cross_validate(
    model: Any, X: Inputs, y: Any, folds: Folds = 5, random_state: Seed = 0
) -> float:
    """The error over all held-out predictions. `folds` is a number, or pairs as from `k_fold`."""
    classifies = _classifies(model)
    X = X if hasattr(X, "iloc") else as_items(X)
    y = as_labels(y) if classifies else as_vector(y)
    same_length(X, y)
    rows_of: Any = getattr(X, "iloc", X)
    splits = _splits(folds, len(y), random_state)
    losses: list[Array] = []
    with progress("Cross-validating") as report:
        for number, (train, held) in enumerate(splits, start=1):
            report(len(losses) / len(splits))
            try:
                fitted = copy.deepcopy(model).fit(rows_of[train], y[train])
            except ValueError as error:
                fold = f"Fold {number} of {len(splits)}"
                lost = np.setdiff1d(y, y[train]).tolist()
                if classifies and lost and len(np.unique(y[train])) == 1:
                    raise ValueError(
                        f"{fold} has no training row of class {lost[0]!r}, which leaves it one class "
                        "to learn. Use more folds or another random_state, or collect more such rows."
                    ) from None
                error.add_note(f"{fold} failed. It trains on {len(y[train])} of {len(y)} rows.")
                raise
            predicted = fitted.predict(rows_of[held])
            if classifies:
                losses.append(predicted != y[held])
            else:
                losses.append((as_vector(predicted, "The prediction") - y[held]) ** 2)
    mean = float(np.concatenate(losses).mean())
    return mean if classifies else mean**0.5


def leave_one_out(model: Any, X: Inputs, y: Any) -> float:
    """The error of predicting each point from the others: one fit for a linear smoother, else n.

    The closed form keeps what the full fit chose: nλ, centres, learned hyperparameters, y's scale.
    """
    if not hasattr(model, "loo_residuals"):
        return cross_validate(model, X, y, folds=len(y))
    return rmse(0.0, copy.deepcopy(model).fit(X, y).loo_residuals())


def _error(model: Any, X: Inputs, y: Any, splits: Folds | None) -> float:
    with suppress(NoClosedForm):
        if not splits:
            return leave_one_out(model, X, y)
    return cross_validate(model, X, y, splits or len(y))


@dataclass(frozen=True, eq=False)
class Search:
    """A grid search's result. `errors` has one axis for each parameter, in the grid's order."""

    best_model: Any
    best_params: dict[str, Any]
    best_error: float
    errors: Array


def grid_search(
    model: Any,
    grid: Mapping[str, Iterable[Any]],
    X: Inputs,
    y: Any,
    folds: Folds | str = 5,
    random_state: Seed = 0,
) -> Search:
    """Try every combination in `grid` on the same folds, then fit the best to all the data.

    `folds="loo"` uses `leave_one_out`, or n fits for a setting where its closed form is 0 / 0.
    """
    values = {
        name: list(v) if np.iterable(v) and not isinstance(v, str) else []
        for name, v in grid.items()
    }
    if empty := [name for name, options in values.items() if not options]:
        raise ValueError(f"grid needs a list of values to try for {empty[0]!r}, such as [0.1, 1].")
    if isinstance(folds, str) and folds != "loo":
        raise ValueError(f"folds is {folds!r}. Give a number, pairs of rows, or 'loo'.")
    splits = None if isinstance(folds, str) else _splits(folds, len(y), random_state)
    count = prod(map(len, values.values()))
    at_most(MOST_SETTINGS, count, f"grid has {count:,} combinations", "Search a coarser one first")
    settings = [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
    errors = np.empty(len(settings))
    with progress("Searching the grid") as report:
        for i, params in enumerate(settings):
            report(i / len(settings))
            candidate = copy.deepcopy(model).set_params(**params)
            try:
                errors[i] = _error(candidate, X, y, splits)
            except ValueError as error:
                error.add_note(f"The search stopped at {params}.")
                raise
    best = settings[errors.argmin()]
    best_model = copy.deepcopy(model).set_params(**best).fit(X, y)
    shape = [len(options) for options in values.values()]
    return Search(best_model, best, float(errors.min()), errors.reshape(shape))
