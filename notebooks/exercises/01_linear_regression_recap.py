"""Exercises of lesson 01, the recap of linear regression."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _inputs(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([2.0, 3.0]), 2
    for n, degree in [(5, 1), (4, 3), (6, 7)]:
        yield rng.uniform(-1, 1, n), degree


@exercise(
    _inputs,
    hints=[
        "Column j is x**j, for j from 0 to degree. That makes degree + 1 columns.",
        "x[:, None] is a column. Raise it to a row of powers, np.arange(degree + 1).",
    ],
)
def polynomial_features(x: Array, degree: int) -> Array:
    return x[:, None] ** np.arange(degree + 1)


@polynomial_features.mistake("the column of ones is missing. Start from the power 0.")
def _no_ones(x: Array, degree: int) -> Array:
    return polynomial_features.reference(x, degree)[:, 1:]


@polynomial_features.mistake(
    "the highest power is missing. A range excludes its end value, so use degree + 1."
)
def _one_short(x: Array, degree: int) -> Array:
    return polynomial_features.reference(x, degree)[:, :-1]


@polynomial_features.mistake("your columns are in the reverse order. Put the column of ones first.")
def _falling(x: Array, degree: int) -> Array:
    return np.vander(x, degree + 1)


@polynomial_features.mistake("that is Φᵀ. Φ has a row for each point and a column for each power.")
def _transposed(x: Array, degree: int) -> Array:
    return polynomial_features.reference(x, degree).T


@polynomial_features.mistake("you multiplied x by each power. Raise it to the power with **.")
def _times_the_power(x: Array, degree: int) -> Array:
    return x[:, None] * np.arange(degree + 1)


def _ridge_problems(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 2.0, 4.0]), 0.5
    for n, D, lam in [(8, 3, 0.1), (9, 6, 0.02)]:
        yield rng.normal(size=(n, D)), rng.normal(size=n), lam


@exercise(
    _ridge_problems,
    hints=[
        "n, D = Phi.shape. The system's matrix is D × D, and np.eye(D) gives the identity I.",
        "np.linalg.solve(A, b) is A⁻¹b. Here A = ΦᵀΦ + nλI and b = Φᵀy.",
    ],
)
def ridge_weights(Phi: Array, y: Array, lam: float) -> Array:
    n, D = Phi.shape
    return np.linalg.solve(Phi.T @ Phi + n * lam * np.eye(D), Phi.T @ y)


@ridge_weights.mistake("you added nλ to every entry of ΦᵀΦ. It belongs on the diagonal only.")
def _everywhere(Phi: Array, y: Array, lam: float) -> Array:
    return np.linalg.solve(Phi.T @ Phi + len(y) * lam, Phi.T @ y)


@ridge_weights.mistake("you added λ to every entry of ΦᵀΦ. Add nλ, and to the diagonal only.")
def _everywhere_without_n(Phi: Array, y: Array, lam: float) -> Array:
    return _everywhere(Phi, y, lam / len(y))


@ridge_weights.mistake(
    "you added λ to the diagonal. Add nλ, because the cost is a mean over n points."
)
def _without_n(Phi: Array, y: Array, lam: float) -> Array:
    return ridge_weights.reference(Phi, y, lam / len(y))


@ridge_weights.mistake("that is least squares. Add the penalty nλI to ΦᵀΦ.")
def _no_penalty(Phi: Array, y: Array, lam: float) -> Array:
    return ridge_weights.reference(Phi, y, 0.0)


@ridge_weights.mistake("**-1 and 1 / A invert each entry, not the matrix. Use np.linalg.solve.")
def _ridge_entry_by_entry(Phi: Array, y: Array, lam: float) -> Array:
    n, D = Phi.shape
    return (Phi.T @ Phi + n * lam * np.eye(D)) ** -1 @ Phi.T @ y


@ridge_weights.mistake("you multiplied λ by D, the number of features. n is the number of rows.")
def _times_the_features(Phi: Array, y: Array, lam: float) -> Array:
    return ridge_weights.reference(Phi, y, lam * Phi.shape[1] / len(Phi))


def _posteriors(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1.0, 0.0], [1.0, 1.0]]), 0.5, 2.0
    for n, D, noise_std, precision in [(8, 3, 0.3, 0.1), (4, 6, 0.2, 5.0)]:
        yield rng.normal(size=(n, D)), noise_std, precision


@exercise(
    _posteriors,
    hints=[
        "First add two matrices: λI from the prior, and ΦᵀΦ / σ² from the data.",
        "The covariance is the inverse of that sum. Here you do need np.linalg.inv.",
    ],
)
def posterior_covariance(Phi: Array, noise_std: float, precision: float) -> Array:
    return np.linalg.inv(Phi.T @ Phi / noise_std**2 + precision * np.eye(Phi.shape[1]))


@posterior_covariance.mistake("you took λ for a variance. It is a precision: add λI, not I / λ.")
def _as_variance(Phi: Array, noise_std: float, precision: float) -> Array:
    return posterior_covariance.reference(Phi, noise_std, 1 / precision)


@posterior_covariance.mistake("that is (ΦᵀΦ + σ²λI)⁻¹. The covariance is σ² times it.")
def _factor_dropped(Phi: Array, noise_std: float, precision: float) -> Array:
    return posterior_covariance.reference(Phi, noise_std, precision) / noise_std**2


@posterior_covariance.mistake("your answer does not use the noise. Divide ΦᵀΦ by σ².")
def _noise_dropped(Phi: Array, noise_std: float, precision: float) -> Array:
    return posterior_covariance.reference(Phi, 1.0, precision)


@posterior_covariance.mistake("you used σ. Use the variance σ² instead.")
def _with_sigma(Phi: Array, noise_std: float, precision: float) -> Array:
    return posterior_covariance.reference(Phi, np.sqrt(noise_std), precision)


@posterior_covariance.mistake("that is the posterior precision. The covariance is its inverse.")
def _not_inverted(Phi: Array, noise_std: float, precision: float) -> Array:
    return np.linalg.inv(posterior_covariance.reference(Phi, noise_std, precision))


@posterior_covariance.mistake("1 / A inverts each entry. For the matrix inverse use np.linalg.inv.")
def _entry_by_entry(Phi: Array, noise_std: float, precision: float) -> Array:
    return 1 / _not_inverted(Phi, noise_std, precision)


@posterior_covariance.mistake(
    "you multiplied ΦᵀΦ by σ². Divide by σ², because more noise means less information."
)
def _times_the_noise(Phi: Array, noise_std: float, precision: float) -> Array:
    return posterior_covariance.reference(Phi, 1 / noise_std, precision)


@posterior_covariance.mistake("you added λ to every entry. It belongs on the diagonal only.")
def _precision_everywhere(Phi: Array, noise_std: float, precision: float) -> Array:
    return np.linalg.inv(Phi.T @ Phi / noise_std**2 + precision)
