"""Exercises of lesson 04, the kernel trick."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _designs(rng: np.random.Generator) -> Iterator[Array]:
    """Tall, square and wide, since a wrong transpose or identity shows differently in each."""
    yield np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    yield rng.normal(size=(4, 4))
    yield rng.normal(size=(3, 6))


@exercise(
    lambda rng: [(Phi,) for Phi in _designs(rng)],
    hints=[
        "Entry (i, j) is the scalar product of rows i and j of Phi.",
        "You need only one matrix product. An N × D matrix times a D × N matrix is N × N.",
    ],
)
def gram_from_features(Phi: Array) -> Array:
    return Phi @ Phi.T


@gram_from_features.mistake(
    "ΦᵀΦ is D × D and compares features. To compare points you need ΦΦᵀ, which is N × N."
)
def _feature_by_feature(Phi: Array) -> Array:
    return Phi.T @ Phi


@gram_from_features.mistake(
    "* multiplies entry by entry. Scalar products need the matrix product, @."
)
def _entry_by_entry(Phi: Array) -> Array:
    return Phi * Phi


def _regressions(rng: np.random.Generator) -> Iterator[Case]:
    for Phi, ridge in zip(_designs(rng), [0.5, 0.1, 2.0], strict=True):
        Phi_star = rng.integers(1, 4, size=(2, Phi.shape[1])).astype(float)
        yield Phi, rng.normal(size=len(Phi)).round(1), Phi_star, ridge


@exercise(
    _regressions,
    hints=[
        "Solve (ΦΦᵀ + rI) α = y, where r is `ridge`. The identity has one row for each point: np.eye(len(y)).",
        "Phi_star @ Phi.T holds the scalar products of queries with points. Multiply it by α.",
    ],
)
def dual_predict(Phi: Array, y: Array, Phi_star: Array, ridge: float) -> Array:
    alpha = np.linalg.solve(Phi @ Phi.T + ridge * np.eye(len(y)), y)
    return (Phi_star @ Phi.T) @ alpha


@dual_predict.mistake(
    "your code works only when N = D. ΦΦᵀ is N × N, so it needs the N × N identity, not the D × D one."
)
def _wrong_identity(Phi: Array, y: Array, Phi_star: Array, ridge: float) -> Array:
    return Phi_star @ Phi.T @ np.linalg.solve(Phi @ Phi.T + ridge * np.eye(Phi.shape[1]), y)


@dual_predict.mistake("you added the ridge to every entry of ΦΦᵀ. It belongs on the diagonal only.")
def _ridge_everywhere(Phi: Array, y: Array, Phi_star: Array, ridge: float) -> Array:
    return Phi_star @ Phi.T @ np.linalg.solve(Phi @ Phi.T + ridge, y)


@dual_predict.mistake("you added N times the ridge to the diagonal. Add the ridge alone.")
def _ridge_times_n(Phi: Array, y: Array, Phi_star: Array, ridge: float) -> Array:
    return dual_predict.reference(Phi, y, Phi_star, len(y) * ridge)


@dual_predict.mistake(
    "that is α, one coefficient for each point. To predict, multiply Phi_star @ Phi.T by α."
)
def _only_alpha(Phi: Array, y: Array, Phi_star: Array, ridge: float) -> Array:
    return np.linalg.solve(Phi @ Phi.T + ridge * np.eye(len(y)), y)


@dual_predict.mistake("**-1 and 1 / A invert each entry, not the matrix. Use np.linalg.solve.")
def _inverse_of_entries(Phi: Array, y: Array, Phi_star: Array, ridge: float) -> Array:
    return Phi_star @ Phi.T @ (Phi @ Phi.T + ridge * np.eye(len(y))) ** -1 @ y


@exercise(
    lambda rng: zip(_designs(rng), [0.5, 0.3, 2.0], [2.0, 0.25, 5.0], strict=True),
    hints=[
        "There are two terms: one from the shared weights and one from the noise.",
        "Divide Phi @ Phi.T by the precision, and add σ² to the diagonal with np.eye(len(Phi)).",
    ],
)
def marginal_covariance(Phi: Array, noise_std: float, precision: float) -> Array:
    return noise_std**2 * np.eye(len(Phi)) + Phi @ Phi.T / precision


@marginal_covariance.mistake(
    "you multiplied by λ. It is a precision: the weights' variance is 1/λ."
)
def _times_precision(Phi: Array, noise_std: float, precision: float) -> Array:
    return marginal_covariance.reference(Phi, noise_std, 1 / precision)


@marginal_covariance.mistake("that is the covariance of Φθ. The targets have noise too: add σ²I.")
def _no_noise(Phi: Array, noise_std: float, precision: float) -> Array:
    return marginal_covariance.reference(Phi, 0.0, precision)


@marginal_covariance.mistake("you added σ to the diagonal. Add the variance σ² instead.")
def _sigma_not_squared(Phi: Array, noise_std: float, precision: float) -> Array:
    return marginal_covariance.reference(Phi, np.sqrt(noise_std), precision)


@marginal_covariance.mistake(
    "you added σ² to every entry. Each target has its own noise, so only the diagonal grows."
)
def _noise_everywhere(Phi: Array, noise_std: float, precision: float) -> Array:
    return noise_std**2 + Phi @ Phi.T / precision


@marginal_covariance.mistake("the factor 1/λ, the variance of each weight, is missing.")
def _no_precision(Phi: Array, noise_std: float, precision: float) -> Array:
    return marginal_covariance.reference(Phi, noise_std, 1.0)
