"""Exercises of lesson 05, the GP prior."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.solvers.cholesky import symmetric_root


def _point_sets(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0.0, 0.0]]), np.array([[0.0, 0.0], [1.0, 2.0]]), 2.0, 4.0
    for n, m, inputs, bandwidth, precision in [(4, 3, 1, 0.7, 0.5), (5, 5, 3, 1.5, 2.0)]:
        yield rng.normal(size=(n, inputs)), rng.normal(size=(m, inputs)), bandwidth, precision


@exercise(
    _point_sets,
    hints=[
        "X[:, None, :] - Z[None, :, :] holds every difference, with shape (n, m, d).",
        "Square the differences first, then sum over axis 2. That gives ‖x − z‖² for each pair.",
    ],
)
def se_kernel(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    squared_distance = np.sum((X[:, None, :] - Z[None, :, :]) ** 2, axis=2)
    return np.exp(-squared_distance / (2 * bandwidth**2)) / precision


@se_kernel.mistake(
    "you summed the differences and then squared. That works only for d = 1: "
    "square each difference first, then sum."
)
def _sum_squared(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    X, Z = X.sum(axis=1, keepdims=True), Z.sum(axis=1, keepdims=True)
    return se_kernel.reference(X, Z, bandwidth, precision)


@se_kernel.mistake("you multiplied by λ. It is a precision, so the variance is 1/λ.")
def _times_precision(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(X, Z, bandwidth, 1 / precision)


@se_kernel.mistake("the exponential is right, but the factor 1/λ is missing.")
def _no_precision(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(X, Z, bandwidth, 1.0)


@se_kernel.mistake("you divided the squared distance by ℓ². Divide by 2ℓ² instead.")
def _no_two(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(X, Z, bandwidth / np.sqrt(2), precision)


@se_kernel.mistake("you used the distance ‖x − z‖. Use its square instead.")
def _not_squared(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    distance = np.linalg.norm(X[:, None, :] - Z[None, :, :], axis=2)
    return np.exp(-distance / (2 * bandwidth**2)) / precision


@se_kernel.mistake("that is the transpose. Give one row for each point of X.")
def _transposed(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(Z, X, bandwidth, precision)


@se_kernel.mistake("/ 2 * bandwidth**2 multiplies by ℓ². Put brackets round 2 * bandwidth**2.")
def _no_brackets(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(X, Z, 1 / bandwidth, precision)


@se_kernel.mistake("you divided by 2ℓ. Square the bandwidth.")
def _width_not_squared(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(X, Z, np.sqrt(bandwidth), precision)


@se_kernel.mistake("the factor is the variance 1/λ, not the standard deviation 1/√λ.")
def _deviation(X: Array, Z: Array, bandwidth: float, precision: float) -> Array:
    return se_kernel.reference(X, Z, bandwidth, np.sqrt(precision))


def _covariances(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[4.0, 2.0], [2.0, 2.0]]), np.array([[1.0], [-1.0]])
    for n, count in [(3, 3), (6, 4)]:
        A = rng.normal(size=(n, n + 2))
        yield A @ A.T, rng.normal(size=(n, count))


@exercise(
    _covariances,
    hints=[
        "np.linalg.cholesky(K) returns the lower triangle L with L @ L.T equal to K.",
        "Lz has covariance LLᵀ = K, and one matrix product treats every column of z at once.",
    ],
)
def sample_prior(K: Array, z: Array) -> Array:
    return np.linalg.cholesky(K) @ z


@sample_prior.mistake("Kz has covariance K², not K. Multiply by a square root of K.")
def _no_root(K: Array, z: Array) -> Array:
    return K @ z


@sample_prior.mistake(
    "you used the upper triangle. Lᵀz has covariance LᵀL, which is not K. "
    "(scipy's cholesky returns Lᵀ unless you pass lower=True.)"
)
def _upper_triangle(K: Array, z: Array) -> Array:
    return np.linalg.cholesky(K).T @ z


@sample_prior.mistake("np.sqrt(K) takes the root of each entry. You need a matrix L with LLᵀ = K.")
def _entrywise_root(K: Array, z: Array) -> Array:
    return np.sqrt(K) @ z


@sample_prior.mistake(
    "the symmetric root gives valid samples too, but different ones. Use the Cholesky factor here."
)
def _other_root(K: Array, z: Array) -> Array:
    return symmetric_root(K) @ z


@sample_prior.mistake(
    "your values are wrong by a tiny amount. If you added jitter, leave it out: K already holds it.",
    symptom=lambda result, K, z: 1e-12 < np.abs(result - sample_prior.reference(K, z)).max() < 1e-3,
)
def _more_jitter(K: Array, z: Array) -> Array:
    return sample_prior.reference(K + 1e-6 * np.eye(len(K)), z)


@sample_prior.mistake("that is L⁻¹z, which removes correlation. To create it, multiply by L.")
def _solved(K: Array, z: Array) -> Array:
    return np.linalg.solve(np.linalg.cholesky(K), z)
