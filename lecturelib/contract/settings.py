"""Checks of one setting. Each returns the value as a plain number, or says what to try."""

import numbers
from functools import partial
from typing import Any

import numpy as np


def positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    """Return `value` as a float if it is a finite number above (or at) zero."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    number = float(value) if isinstance(value, numbers.Real) else np.nan
    if not (0 < number < np.inf or (or_zero and number == 0)):
        wanted = "zero or a positive number" if or_zero else "a positive number"
        raise ValueError(f"{name} must be {wanted}, but it is {value!r}. Try {name}=0.1.")
    return number


def share(name: str, value: Any) -> float:
    """Return `value` as a float if it lies between 0 and 1."""
    if (number := non_negative(name, value)) > 1:
        raise ValueError(f"{name} is a share, but it is {value}. Try 1e-6.")
    return number


def squarable(name: str, value: Any, *, or_zero: bool = False) -> float:
    """Like `positive`, for a bandwidth or a deviation, whose square must be a number too."""
    number = positive(name, value, or_zero=or_zero)
    if number > 1e150 or (number < 1e-150 and not or_zero):
        raise ValueError(f"{name}={value!r} is too extreme to square. Standardise the data.")
    return number


def whole(name: str, value: Any, least: int = 1) -> int:
    """Return `value` as an int if it is a whole number of at least `least`."""
    number = float(value) if isinstance(value, numbers.Real) else np.nan
    if not (number.is_integer() and number >= least):
        raise ValueError(
            f"{name} must be a whole number of at least {least}, but it is {value!r}. "
            f"Try {name}={least + 1}."
        )
    return int(number)


non_negative = partial(positive, or_zero=True)
squarable_or_zero = partial(squarable, or_zero=True)
whole_or_zero = partial(whole, least=0)
