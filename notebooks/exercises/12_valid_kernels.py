"""Exercises of lesson 12, valid kernels."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import Linear, Periodic, Polynomial, SquaredExponential


def _points(rng: np.random.Generator) -> Iterator[Case]:
    yield (np.array([[1.0, 2.0], [3.0, 1.0]]),)
    for n in (4, 7):
        yield (rng.normal(size=(n, 2)),)


def _inner_products(Phi: Array) -> Array:
    """ΦΦᵀ, which is the same for every order and sign of the features."""
    Phi = np.asarray(Phi)
    if Phi.ndim != 2 or Phi.shape[1] != 3:
        raise ValueError(f"the result has shape {Phi.shape}. Return n rows of 3 features.")
    return Phi @ Phi.T


@exercise(
    _points,
    hints=[
        "Expand (x₁z₁ + x₂z₂)², and write each term as (something in x)(the same in z).",
        "The middle term is 2 x₁x₂ z₁z₂. Give each of the two factors a √2.",
    ],
    view=_inner_products,
)
def quadratic_features(X: Array) -> Array:
    x1, x2 = X.T
    return np.column_stack([x1**2, np.sqrt(2) * x1 * x2, x2**2])


@quadratic_features.mistake("the cross term occurs twice in the square, so x₁x₂ needs a factor √2.")
def _no_root_two(X: Array) -> Array:
    return quadratic_features.reference(X) / [1, np.sqrt(2), 1]


@quadratic_features.mistake("a factor 2 on x₁x₂ becomes 4 in the inner product. Use √2.")
def _two_for_its_root(X: Array) -> Array:
    return quadratic_features.reference(X) * [1, np.sqrt(2), 1]


@quadratic_features.mistake(
    "there is no cross term. (x₁x₁′ + x₂x₂′)² has three terms, and the middle one needs x₁x₂."
)
def _no_cross_term(X: Array) -> Array:
    return np.column_stack([X**2, np.zeros(len(X))])


def _matrices(rng: np.random.Generator) -> Iterator[Case]:
    yield (np.array([[1.0, 2.0], [2.0, 1.0]]),)
    yield (np.array([[2.0, -1.0], [-1.0, 2.0]]),)
    yield (np.diag([1.0, 0.0]),)
    yield (np.diag([1.0, -1.0, -1.0]),)
    yield (np.diag([1.0, -1e-4]),)
    yield (np.diag([1e7, -1e-3]),)  # within the tolerance, which grows with the matrix
    yield (np.diag([1.0, -1e-13]),)  # what rounding does to a zero, but alike on every machine
    yield (SquaredExponential()(rng.normal(size=30)),)


@exercise(
    _matrices,
    hints=[
        "np.linalg.eigvalsh(K) gives the eigenvalues of a symmetric matrix, smallest first.",
        "Compare the smallest eigenvalue with -1e-9 times the largest absolute one.",
    ],
)
def is_semidefinite(K: Array) -> bool:
    eigenvalues = np.linalg.eigvalsh(K)
    return bool(eigenvalues.min() >= -1e-9 * np.abs(eigenvalues).max())


@is_semidefinite.mistake("you tested the entries of K. Test its eigenvalues instead.")
def _entries(K: Array) -> bool:
    return bool((K >= 0).all())


@is_semidefinite.mistake(
    "you tested the entries of K against the tolerance. Test its eigenvalues instead."
)
def _entries_with_tolerance(K: Array) -> bool:
    return bool((K >= -1e-9).all())


@is_semidefinite.mistake("rounding can push a zero eigenvalue just below 0. Allow the tolerance.")
def _no_tolerance(K: Array) -> bool:
    return bool(np.linalg.eigvalsh(K).min() >= 0)


@is_semidefinite.mistake("rounding grows with K. Multiply 1e-9 by the largest absolute eigenvalue.")
def _fixed_tolerance(K: Array) -> bool:
    return bool(np.linalg.eigvalsh(K).min() >= -1e-9)


@is_semidefinite.mistake(
    "the determinant is the product of the eigenvalues, so two negative ones cancel. "
    "Test the smallest eigenvalue."
)
def _determinant(K: Array) -> bool:
    return bool(np.linalg.det(K) >= 0)


@is_semidefinite.mistake("you demand positive eigenvalues. Semidefinite allows zeros too.")
def _definite(K: Array) -> bool:
    return bool(np.linalg.eigvalsh(K).min() > 0)


@is_semidefinite.mistake(
    "you tested the largest eigenvalue. Test that the smallest one is not negative."
)
def _largest(K: Array) -> bool:
    eigenvalues = np.linalg.eigvalsh(K)
    return bool(eigenvalues.max() >= -1e-9 * np.abs(eigenvalues).max())


def _pairs(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[2.0, 1.0], [1.0, 3.0]]), np.array([[1.0, -1.0], [-1.0, 4.0]])
    for first, second in [(Linear(), Periodic()), (Polynomial(2), SquaredExponential())]:
        x = rng.normal(size=4)
        yield first(x), second(x)


@exercise(
    _pairs,
    hints=[
        "Entry (i, j) of the result is κ₁(x_i, x_j) κ₂(x_i, x_j). No other point takes part.",
        "In numpy, * multiplies entry by entry and @ is the matrix product.",
    ],
)
def product_gram(K1: Array, K2: Array) -> Array:
    return K1 * K2


@product_gram.mistake(
    "that is the matrix product, which need not even be symmetric. Multiply entry by entry."
)
def _matrix_product(K1: Array, K2: Array) -> Array:
    return K1 @ K2


@product_gram.mistake("that is the Gram matrix of the sum κ₁ + κ₂.")
def _sum(K1: Array, K2: Array) -> Array:
    return K1 + K2
