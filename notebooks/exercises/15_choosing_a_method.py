"""Lesson 15: choosing a method."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import SquaredExponential


def _kernels(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([0.8, 0.2]), 0.25
    for n, lam in [(5, 0.1), (8, 0.01)]:
        kernel, x = SquaredExponential(), rng.uniform(-2, 2, n)
        yield kernel(x), kernel([0.3], x)[0], lam


@exercise(
    _kernels,
    hints=[
        "The prediction is k_starᵀ (K + nλI)⁻¹ y. Remove the y to get the weights.",
        "K + nλI is symmetric, so one np.linalg.solve with k_star on the right gives them.",
    ],
)
def smoother_weights(K: Array, k_star: Array, lam: float) -> Array:
    n = len(K)
    return np.linalg.solve(K + n * lam * np.eye(n), k_star)


@smoother_weights.mistake(
    "those are the raw kernel values. The weights also allow for the training points' "
    "similarity to each other: solve with K + nλI."
)
def _raw(K: Array, k_star: Array, lam: float) -> Array:
    return k_star


@smoother_weights.mistake(
    "kernel values divided by their sum are the weights of a local average. "
    "Kernel ridge solves with K + nλI instead."
)
def _local_average(K: Array, k_star: Array, lam: float) -> Array:
    return k_star / k_star.sum()


@smoother_weights.mistake(
    "you forced the weights to sum to 1. Those of kernel ridge need not: leave them as they are."
)
def _normalised(K: Array, k_star: Array, lam: float) -> Array:
    weights = smoother_weights.reference(K, k_star, lam)
    return weights / weights.sum()


@smoother_weights.mistake("you added λ to the diagonal, where nλ belongs.")
def _without_n(K: Array, k_star: Array, lam: float) -> Array:
    return smoother_weights.reference(K, k_star, lam / len(K))


@smoother_weights.mistake("there is no penalty on the diagonal. Solve with K + nλI.")
def _no_penalty(K: Array, k_star: Array, lam: float) -> Array:
    return smoother_weights.reference(K, k_star, 0.0)


@smoother_weights.mistake("**-1 and 1 / A invert each entry, not the matrix. Use np.linalg.solve.")
def _entry_by_entry(K: Array, k_star: Array, lam: float) -> Array:
    return (K + len(K) * lam * np.eye(len(K))) ** -1 @ k_star


def _tables(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0.0, 10.0], [4.0, 30.0]]), np.array([[2.0, 40.0], [8.0, 50.0]])
    for n, m in [(6, 3), (10, 4)]:
        yield rng.normal([0, 5, 100], [1, 2, 30], (n, 3)), rng.normal([1, 5, 80], 3, (m, 3))


@exercise(
    _tables,
    hints=[
        "X_train.mean(axis=0) and X_train.std(axis=0) hold one number for each column.",
        "Shift and scale both tables by those same numbers. Compute nothing from X_test.",
    ],
)
def standardise(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_train - mean) / std, (X_test - mean) / std


def _scaled(X: Array, by: Array, axis: int | None = 0, ddof: int = 0) -> Array:
    return (X - by.mean(axis=axis)) / by.std(axis=axis, ddof=ddof)


@standardise.mistake(
    "you scaled the test rows by their own mean and deviation, so the same input would mean "
    "different things in the two tables. Use the training rows' numbers for both."
)
def _own_numbers(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return _scaled(X_train, X_train), _scaled(X_test, X_test)


@standardise.mistake(
    "your mean and deviation come from all the rows, which lets the test rows shape the model. "
    "Use the training rows alone."
)
def _pooled(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    both = np.vstack([X_train, X_test])
    return _scaled(X_train, both), _scaled(X_test, both)


@standardise.mistake("you used one mean and deviation for the whole table. Pass axis=0.")
def _whole_table(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return _scaled(X_train, X_train, axis=None), _scaled(X_test, X_train, axis=None)


@standardise.mistake(
    "your deviation divides by n − 1. That is also common, but this task asks for n."
)
def _sample_deviation(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    return _scaled(X_train, X_train, ddof=1), _scaled(X_test, X_train, ddof=1)


@standardise.mistake("you divided by the variance. Divide by the standard deviation.")
def _by_variance(X_train: Array, X_test: Array) -> tuple[Array, Array]:
    mean, variance = X_train.mean(axis=0), X_train.var(axis=0)
    return (X_train - mean) / variance, (X_test - mean) / variance


def _predictions(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.1, 0.9, -1.2, 2.0]), np.zeros(4), np.full(4, 0.3), 0.4
    for m, noise_std in [(60, 0.5), (200, 2.0)]:
        mean, std_f = rng.normal(size=m), noise_std * rng.uniform(0.3, 1.2, m)
        yield mean + 2 * noise_std * rng.normal(size=m), mean, std_f, noise_std


@exercise(
    _predictions,
    hints=[
        "A measurement is f plus independent noise, so the two variances add.",
        "Compare np.abs(y - mean) with twice the deviation of y. The mean of booleans is a share.",
    ],
)
def coverage(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    std_y = np.sqrt(std_f**2 + noise_std**2)
    return np.mean(np.abs(y - mean) <= 2 * std_y)


@coverage.mistake("you compared measurements y with the band for f. Add the noise variance σ².")
def _band_for_f(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return coverage.reference(y, mean, std_f, 0.0)


@coverage.mistake("you added the standard deviations. Add the variances, then take the root.")
def _deviations_added(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return coverage.reference(y, mean, std_f + noise_std, 0.0)


@coverage.mistake("your band reaches one standard deviation to each side. It should reach two.")
def _one_deviation(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return coverage.reference(y, mean, std_f / 2, noise_std / 2)


@coverage.mistake("points below the band count as inside. Take the absolute value of y − mean.")
def _one_sided(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return coverage.reference(np.maximum(y, mean), mean, std_f, noise_std)


@coverage.mistake("that is a percentage. Return a share between 0 and 1.")
def _percentage(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return 100 * coverage.reference(y, mean, std_f, noise_std)


@coverage.mistake("you used the variance as the band's half-width. Take its square root first.")
def _variance(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return np.mean(np.abs(y - mean) <= 2 * (std_f**2 + noise_std**2))


@coverage.mistake("that is the number inside the band. Divide by the number of points.")
def _count(y: Array, mean: Array, std_f: Array, noise_std: float) -> float:
    return coverage.reference(y, mean, std_f, noise_std) * len(y)
