"""Exercises of lesson 16, your own data."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _with_gaps(rng: np.random.Generator) -> Iterator[Case]:
    nan = np.nan
    yield (
        np.array([[1.0, 10.0], [2.0, nan], [9.0, 30.0]]),
        np.array([[nan, 50.0], [7.0, nan]]),
    )
    for n, m, columns in [(8, 5, 3), (15, 6, 4)]:
        train, test = (rng.exponential(size=(rows, columns)).round(2) for rows in (n, m))
        train[np.arange(columns), np.arange(columns)] = nan
        test[np.arange(columns), np.arange(columns)[::-1]] = nan
        yield train, test


@exercise(
    _with_gaps,
    hints=[
        "np.nanmedian(train, axis=0) gives each column's median and skips the gaps.",
        "np.where(np.isnan(test), medians, test) takes a median only where test has a gap.",
    ],
)
def fill_gaps(train: Array, test: Array) -> Array:
    return np.where(np.isnan(test), np.nanmedian(train, axis=0), test)


@fill_gaps.mistake("those are the test rows' own medians. Learn them from the training rows.")
def _from_test(train: Array, test: Array) -> Array:
    return fill_gaps.reference(test, test)


@fill_gaps.mistake("the test rows helped to set the medians, which is a leak. Use train alone.")
def _from_both(train: Array, test: Array) -> Array:
    return fill_gaps.reference(np.vstack([train, test]), test)


@fill_gaps.mistake("you filled with the mean, which one outlier can change a lot. Use the median.")
def _mean(train: Array, test: Array) -> Array:
    return np.where(np.isnan(test), np.nanmean(train, axis=0), test)


@fill_gaps.mistake("that is one median for the whole table. Each column needs its own: axis=0.")
def _one_median(train: Array, test: Array) -> Array:
    return np.where(np.isnan(test), np.nanmedian(train), test)


@fill_gaps.mistake("np.median is NaN for a column with a gap. Use np.nanmedian.")
def _nan_spreads(train: Array, test: Array) -> Array:
    return np.where(np.isnan(test), np.median(train, axis=0), test)


@fill_gaps.mistake("you filled the gaps with 0. Use each column's median from the training rows.")
def _zeros(train: Array, test: Array) -> Array:
    return np.nan_to_num(test)


def _forecasts(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 2.0]), np.array([2.0, 8.0]), np.array([3.0, 7.0])
    for n, m in [(10, 4), (30, 12)]:
        y_test = rng.normal(1, 2, m)
        yield rng.normal(size=n), y_test, y_test + rng.normal(size=m)


@exercise(
    _forecasts,
    hints=[
        "The baseline predicts y_train.mean() for every test row.",
        "An error is np.sqrt(np.mean((y_test - guess) ** 2)). Divide the model's by the baseline's.",
    ],
)
def share_of_baseline(y_train: Array, y_test: Array, predicted: Array) -> float:
    error = np.sqrt(np.mean((y_test - predicted) ** 2))
    return error / np.sqrt(np.mean((y_test - y_train.mean()) ** 2))


@share_of_baseline.mistake(
    "your baseline is the mean of the test targets, which nobody knows in advance. Use y_train's."
)
def _test_mean(y_train: Array, y_test: Array, predicted: Array) -> float:
    return share_of_baseline.reference(y_test, y_test, predicted)


@share_of_baseline.mistake("you scored the baseline on the training rows. Score both on y_test.")
def _training_error(y_train: Array, y_test: Array, predicted: Array) -> float:
    return np.sqrt(np.mean((y_test - predicted) ** 2)) / y_train.std()


@share_of_baseline.mistake("that is the ratio of the mean squared errors. Take the square root.")
def _no_root(y_train: Array, y_test: Array, predicted: Array) -> float:
    return share_of_baseline.reference(y_train, y_test, predicted) ** 2


@share_of_baseline.mistake("the ratio is upside down. The baseline's error is the denominator.")
def _upside_down(y_train: Array, y_test: Array, predicted: Array) -> float:
    return 1 / share_of_baseline.reference(y_train, y_test, predicted)


@share_of_baseline.mistake("that is the model's error alone. Divide it by the baseline's.")
def _error_alone(y_train: Array, y_test: Array, predicted: Array) -> float:
    return np.sqrt(np.mean((y_test - predicted) ** 2))
