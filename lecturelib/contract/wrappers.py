"""Decorators that do the housekeeping, so that a model's methods are only its equations."""

import copy
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from .limits import within_memory
from .model import Model
from .validation import Array, Inputs

Method = TypeVar("Method", bound=Callable[..., Any])


def fitting(**checks: Callable[[str, Any], Any]) -> Callable[[Method], Method]:
    """Give `fit` clean copies of X and y, and each named setting as its check returns it.

    The work is done on a copy of the model, so a fit that fails leaves the model as it was.
    """

    def decorate(fit: Method) -> Method:
        @wraps(fit)
        def checked(self: Model, X: Inputs, y: Inputs) -> Model:
            trial, as_given = copy.copy(self), {name: getattr(self, name) for name in checks}
            trial._keep(X, y)
            for name, check in checks.items():
                setattr(trial, name, check(name, as_given[name]))
            fit(trial, trial.X_, trial.y_)
            vars(self).update(vars(trial) | as_given)
            return self

        return cast(Method, checked)

    return decorate


def predicting(method: Method) -> Method:
    """Check the queries X, hand them to `method` in chunks, and refuse an overflow."""

    @wraps(method)
    def checked(self: Model, X: Inputs, *args: Any, **kwargs: Any) -> Any:
        return in_chunks(self, lambda part: method(self, part, *args, **kwargs), self._queries(X))

    return cast(Method, checked)


def weighing(method: Method) -> Method:
    """`predicting`, for a method that gives each query a number for every training point."""

    @wraps(method)
    def checked(self: Model, X: Inputs) -> Any:
        X = self._queries(X)
        if not len(self.X_):
            return np.zeros((len(X), 0))
        what = f"{method.__name__}(X) for {len(X):,} queries and {len(self.X_):,} points"
        within_memory(2 * len(X) * len(self.X_), what, "Ask for fewer rows of X at a time")
        return in_chunks(self, lambda part: method(self, part), X)

    return cast(Method, checked)


def or_prior(method: Method) -> Method:
    """While a Bayesian model has no data, answer as one fitted to no points: that is its prior."""

    @wraps(method)
    def answered(self: Any, X: Inputs, *args: Any, **kwargs: Any) -> Any:
        if not len(getattr(self, "X_", ())):
            self = copy.copy(self).fit(self._inputs(X)[:0], [])
        return method(self, X, *args, **kwargs)

    return cast(Method, answered)


def leaving_one_out(method: Method) -> Method:
    """Require a fit that has a point to spare."""

    @wraps(method)
    def checked(self: Model) -> Any:
        self._require_fit()
        if len(self.y_) < 2:
            raise ValueError("Leaving one point out needs at least two. Fit on more data.")
        return method(self)

    return cast(Method, checked)


def in_chunks(model: Model, function: Callable[[Array], Any], X: Array) -> Any:
    """`function(X)`, an array or a tuple of arrays with one row for each query, piece by piece."""
    pieces = [function(X[rows]) for rows in model._chunks(X)]
    if isinstance(pieces[0], tuple):
        return tuple(_joined(model, output) for output in zip(*pieces, strict=True))
    return _joined(model, pieces)


def _joined(model: Model, pieces: Any) -> Array:
    result = np.concatenate(pieces)
    if result.dtype.kind == "f" and not np.isfinite(result).all():
        raise ValueError(
            f"{type(model).__name__} overflows on these numbers. Standardise X and y, "
            "and choose settings of their scale."
        )
    return result
