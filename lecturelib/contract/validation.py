"""Turn what callers pass into clean arrays, or say what is wrong and how to fix it."""

import copy
import numbers
import sys
import warnings
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Inputs: TypeAlias = Any  # an (n, D) array, a data frame, or a flat list of n items
Seed: TypeAlias = int | np.random.Generator | None


class NumericalWarning(UserWarning):
    """The result stands, but rounding or an unfinished search may have affected it."""


def warn(message: str) -> None:
    """Issue a NumericalWarning that points at the caller's line, not at ours."""
    package, frame, level = str(Path(__file__).parent.parent), sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, NumericalWarning, stacklevel=level)


def _refuse_rows(name: str, bad: Any, kind: str) -> None:
    if count := np.count_nonzero(bad):
        rows = np.unique(np.nonzero(bad)[0])
        listed = ", ".join(map(str, rows[:5])) + (", …" if len(rows) > 5 else "")
        raise ValueError(
            f"{name} has {count} {kind} value{'s' * int(count > 1)} "
            f"(row{'s' * (len(rows) > 1)} {listed}, counting from 0). "
            "Drop those rows or fill them in."
        )


def _is_missing(item: Any) -> bool:
    return item is None or type(item).__name__ in ("NAType", "NaTType") or item != item


def _refuse_masked(values: Any, name: str) -> None:
    """Call this before any conversion, which would drop the mask and expose what it hides."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        _refuse_rows(name, np.atleast_1d(np.ma.getmaskarray(values)), "masked")
    elif isinstance(values, list | tuple):
        _refuse_rows(name, [np.ma.is_masked(row) for row in values], "masked")


def _numbers(values: Any, name: str) -> Array:
    _refuse_masked(values, name)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"The rows of {name} differ in length. Give each the same columns."
        ) from None
    if array.dtype.kind not in "biuf":
        array = array.astype(object) if array.dtype.kind in "US" else array
        for item in array.flat:
            real = isinstance(item, numbers.Real | np.bool_ | Decimal)
            if not (real or (np.ndim(item) == 0 and _is_missing(item))):
                raise ValueError(
                    f"{name} must hold real numbers, but it holds {item!r}. Encode categories "
                    "and dates as numbers; for words, use a kernel such as Levenshtein."
                )
        flat = [np.nan if _is_missing(item) else item for item in array.flat]
        array = np.array(flat, dtype=float).reshape(array.shape)
    array = np.atleast_1d(array.astype(float, copy=False))
    if not np.isfinite(array).all():
        _refuse_rows(name, np.isnan(array), "missing (NaN)")
        _refuse_rows(name, np.isinf(array), "infinite")
    return array


def as_matrix(X: Inputs, name: str = "X") -> Array:
    """Finite floats of shape (n, D). A flat list is n points with one input each."""
    array = _numbers(X, name)
    if array.ndim > 2 or array.shape[1:] == (0,):
        raise ValueError(
            f"{name} has shape {array.shape}. Give one row per point, one column per input."
        )
    return array[:, None] if array.ndim == 1 else array


def refuse_huge(X: Array) -> None:
    """For a method that squares distances or multiplies inputs."""
    if X.dtype.kind == "f" and (largest := np.abs(X).max(initial=0)) > 1e153:
        raise ValueError(f"X holds {largest:.3g}, which is too large to square. Standardise X.")


def as_one_row(point: Inputs) -> Inputs:
    """A single point as a table of one row. A row of a data frame keeps its names."""
    if hasattr(point, "to_frame") and all(isinstance(name, str) for name in point.index):
        return point.to_frame().T
    return point if np.shape(point)[:-1] == (1,) else np.reshape(point, (1, -1))


def _one_column(array: Array, name: str) -> Array:
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} has shape {array.shape}. Give it one column: a single value per row."
        )
    return array.reshape(len(array))


def as_vector(y: Any, name: str = "y") -> Array:
    """Finite floats of shape (n,)."""
    return _one_column(_numbers(y, name), name)


def as_labels(y: Any) -> Array:
    """Class labels of shape (n,), as given."""
    _refuse_masked(y, "y")
    if hasattr(y, "dtype") and np.asarray(y).dtype.kind in "biuf":  # no need to look at each
        as_vector(y)
        return np.array(np.ravel(y).tolist())
    items = _one_column(np.atleast_1d(np.asarray(y, dtype=object)), "y")
    _refuse_rows("y", [_is_missing(item) for item in items], "missing (NaN)")
    _refuse_rows("y", [item in (np.inf, -np.inf) for item in items], "infinite")
    if len({isinstance(item, str) for item in items}) > 1:
        raise ValueError("y mixes text with other labels. Make them all text or all numbers.")
    return np.array(items.tolist())


def as_items(X: Inputs, name: str = "X") -> Array:
    """An array with one entry per point, whatever a point is: a word, a set, a row of numbers."""
    _refuse_masked(X, name)
    items: Any = [X] if isinstance(X, str | numbers.Number) else X
    if hasattr(items, "shape"):
        array = np.asarray(items)
        if array.dtype.kind in "biuf":
            return _numbers(array, name)
        items = array[:, 0] if array.shape[1:] == (1,) else array
    items = list(items)
    if all(isinstance(item, numbers.Real) for item in items):
        return _numbers(items, name)
    rows = all(isinstance(item, list | np.ndarray) for item in items)
    if rows and len(set(map(len, items))) == 1 and np.asarray(items[0]).dtype.kind in "biuf":
        return _numbers(items, name)
    return np.fromiter(copy.deepcopy(items), dtype=object, count=len(items))


def as_words(X: Inputs, name: str = "X") -> Array:
    """Strings of shape (n,)."""
    _refuse_masked(X, name)
    words = _one_column(np.atleast_1d(np.asarray(X, dtype=object)), name)
    for row, word in enumerate(words):
        if not isinstance(word, str):
            raise ValueError(
                f"{name} must hold strings for this kernel, but row {row} is {word!r}. "
                "Drop that row, or use a kernel on vectors."
            )
    return words


def same_length(X: Array, y: Array) -> None:
    if len(X) != len(y):
        raise ValueError(
            f"X has {len(X)} rows but y has {len(y)} values. Give one y for each row of X."
        )


def same_columns(X: Array, other: Array, name: str) -> None:
    """Refuse an X whose number of columns is not that of `other`."""
    if X.ndim == other.ndim == 2 and X.shape[1] != other.shape[1]:
        raise ValueError(
            f"X has {X.shape[1]} column{'s' * (X.shape[1] > 1)} but {name} has {other.shape[1]}. "
            f"Give X the shape (points, {other.shape[1]}); one point is a list inside a list."
        )


def column_names(X: Inputs) -> list[str] | None:
    columns = getattr(X, "columns", None)
    return None if columns is None else [str(name) for name in columns]


def same_names(frame: Inputs, name: str, expected: list[str] | None, whose: str) -> None:
    """Refuse a data frame whose columns are not the expected ones, in their order."""
    if (names := column_names(frame)) and expected and names != expected:
        raise ValueError(
            f"{name} has the columns {names}, but {whose} {expected}. "
            "Select the same columns in the same order."
        )


def same_order(frame: Inputs, name: str, X: Inputs) -> None:
    """Refuse two data frames that use the same names, but not for the same columns."""
    if set(column_names(frame) or ()) & set(column_names(X) or ()):
        same_names(frame, name, column_names(X), "X has")
