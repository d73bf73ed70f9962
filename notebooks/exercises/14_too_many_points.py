"""Exercises of lesson 14, too many points."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import SquaredExponential


@exercise(
    lambda _: [(1000,), (3000,), (12_345,), (100_000,)],
    hints=["The matrix has n² entries, and a float64 takes 64 bits. A byte has 8."],
)
def gram_megabytes(n: int) -> float:
    return 8 * n**2 / 1e6


@gram_megabytes.mistake("you counted 4 bytes an entry. A float64 takes 8.")
def _single_precision(n: int) -> float:
    return 4 * n**2 / 1e6


@gram_megabytes.mistake("that is one row. The matrix has n² entries.")
def _one_row(n: int) -> float:
    return 8 * n / 1e6


@gram_megabytes.mistake("you divided by 2²⁰. Here a megabyte is 10⁶ bytes.")
def _mebibytes(n: int) -> float:
    return 8 * n**2 / 2**20


@gram_megabytes.mistake("that is what a fit holds, two matrices. The exercise asks for one.")
def _two_matrices(n: int) -> float:
    return 16 * n**2 / 1e6


@gram_megabytes.mistake("that is the size in bytes. Divide by 10⁶.")
def _bytes(n: int) -> float:
    return 8 * n**2


@gram_megabytes.mistake("that is the number of entries, in millions. Each takes 8 bytes.")
def _entries(n: int) -> float:
    return n**2 / 1e6


def _blocks(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[2.0], [1.0]]), np.array([[2.0]])
    kernel = SquaredExponential(1.0, 1.5)
    for n, m in [(5, 3), (8, 4)]:
        inducing = np.linspace(-2, 2, m)
        yield kernel(rng.uniform(-2, 2, n), inducing), kernel(inducing)


@exercise(
    _blocks,
    hints=[
        "K_mn is K_nm.T. The shapes are (n, m), (m, m) and (m, n).",
        "np.linalg.solve(K_mm, B) is K_mm⁻¹ B.",
    ],
)
def nystrom(K_nm: Array, K_mm: Array) -> Array:
    return K_nm @ np.linalg.solve(K_mm, K_nm.T)


@nystrom.mistake("you multiplied by K_mm. The middle factor is the inverse of K_mm.")
def _not_inverted(K_nm: Array, K_mm: Array) -> Array:
    return K_nm @ K_mm @ K_nm.T


@nystrom.mistake("K_mm⁻¹ is missing from the middle, so overlapping inducing points count twice.")
def _left_out(K_nm: Array, K_mm: Array) -> Array:
    return K_nm @ K_nm.T


@nystrom.mistake("1 / K_mm inverts each entry, not the matrix. Use np.linalg.solve.")
def _entrywise(K_nm: Array, K_mm: Array) -> Array:
    return K_nm @ (1 / K_mm) @ K_nm.T


def _waves(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0.0], [1.0]]), np.array([[1.0]]), np.array([0.0]), 2.0
    for n, inputs, m, bandwidth in [(4, 2, 3, 0.5), (5, 3, 8, 1.7)]:
        X, draws = rng.normal(size=(n, inputs)), rng.normal(size=(m, inputs))
        yield X, draws, rng.uniform(0, 2 * np.pi, m), bandwidth


@exercise(
    _waves,
    hints=[
        "The frequencies must have standard deviation 1/ℓ, and the draws have 1.",
        "X @ omega.T has shape (n, m). Add the phases, take the cosine, and scale by √(2/m).",
    ],
)
def random_features(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    omega = draws / bandwidth
    return np.sqrt(2 / len(phases)) * np.cos(X @ omega.T + phases)


@random_features.mistake("you multiplied the draws by ℓ. A wide kernel needs slow waves: divide.")
def _times_bandwidth(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    return random_features.reference(X, draws, phases, 1 / bandwidth)


@random_features.mistake("you divided the draws by ℓ². The variance is 1/ℓ², so divide by ℓ.")
def _bandwidth_squared(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    return random_features.reference(X, draws, phases, bandwidth**2)


@random_features.mistake("the factor √(2/m) is missing, so ΦΦᵀ grows with m.")
def _not_scaled(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    return np.cos(X @ draws.T / bandwidth + phases)


@random_features.mistake("you scaled by √(1/m). A squared cosine averages ½, so use √(2/m).")
def _half_the_kernel(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    return random_features.reference(X, draws, phases, bandwidth) / np.sqrt(2)


@random_features.mistake("the phases are missing. Add them inside the cosine.")
def _no_phases(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    return random_features.reference(X, draws, 0 * phases, bandwidth)


@random_features.mistake("the whole factor 2/m goes under the root.")
def _no_root(X: Array, draws: Array, phases: Array, bandwidth: float) -> Array:
    return random_features.reference(X, draws, phases, bandwidth) * np.sqrt(2 / len(phases))
