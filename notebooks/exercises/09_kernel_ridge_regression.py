"""Exercises of lesson 09, kernel ridge regression."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import SquaredExponential


def _problems(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([1.0, 3.0]), 1.0
    for n, lam in [(5, 0.1), (12, 0.01)]:
        yield SquaredExponential(1.0)(rng.uniform(0, 5, n)), rng.normal(size=n), lam


@exercise(
    _problems,
    hints=[
        "n is len(y), and np.eye(n) is the identity matrix.",
        "np.linalg.solve(A, y) gives A⁻¹y. Here A is K + nλI.",
    ],
)
def krr_alpha(K: Array, y: Array, lam: float) -> Array:
    n = len(y)
    return np.linalg.solve(K + n * lam * np.eye(n), y)


@krr_alpha.mistake("you added λ to the diagonal. The loss is a mean over n points, so add nλ.")
def _lam_without_n(K: Array, y: Array, lam: float) -> Array:
    return krr_alpha.reference(K, y, lam / len(y))


@krr_alpha.mistake("you replaced the diagonal of K. Keep κ(xᵢ, xᵢ), and add nλ to it.")
def _zero_diagonal(K: Array, y: Array, lam: float) -> Array:
    return krr_alpha.reference(K - np.diag(K.diagonal()), y, lam)


@krr_alpha.mistake("you added nλ to every entry of K. Multiply it by np.eye(n) first.")
def _penalty_everywhere(K: Array, y: Array, lam: float) -> Array:
    return np.linalg.solve(K + len(y) * lam, y)


@krr_alpha.mistake("there is no penalty on the diagonal. Solve with K + nλI.")
def _no_penalty(K: Array, y: Array, lam: float) -> Array:
    return krr_alpha.reference(K, y, 0.0)


@krr_alpha.mistake("**-1 and 1 / A invert each entry, not the matrix. Use np.linalg.solve.")
def _entry_by_entry(K: Array, y: Array, lam: float) -> Array:
    return (K + len(y) * lam * np.eye(len(y))) ** -1 @ y


@krr_alpha.mistake("those are the fitted values Kα. Return α itself.")
def _fitted_values(K: Array, y: Array, lam: float) -> Array:
    return K @ krr_alpha.reference(K, y, lam)


@exercise(
    lambda rng: [(2.0, 3.0, 10), (0.1, 0.5, 50), (0.5, 4.0, 7)],
    hints=[
        "The two methods agree when they add the same number to the diagonal of K.",
        "Kernel ridge adds n times lam. The GP adds σ² times the prior precision.",
    ],
)
def lam_from_gp(noise_std: float, prior_precision: float, n: int) -> float:
    return noise_std**2 * prior_precision / n


@lam_from_gp.mistake("that is n times lam, the number added to the diagonal. Divide it by n.")
def _n_forgotten(noise_std: float, prior_precision: float, n: int) -> float:
    return noise_std**2 * prior_precision


@lam_from_gp.mistake("you used σ. Use the noise variance σ² instead.")
def _sigma_not_squared(noise_std: float, prior_precision: float, n: int) -> float:
    return noise_std * prior_precision / n


@lam_from_gp.mistake(
    "you divided by the precision. A more precise prior is a stronger penalty, so multiply."
)
def _precision_as_variance(noise_std: float, prior_precision: float, n: int) -> float:
    return noise_std**2 / prior_precision / n


@lam_from_gp.mistake("you multiplied by n. The diagonal is n times lam, so divide.")
def _times_n(noise_std: float, prior_precision: float, n: int) -> float:
    return noise_std**2 * prior_precision * n


@exercise(
    _problems,
    hints=[
        "H = K (K + nλI)⁻¹ turns the targets into the fitted values: they are H @ y.",
        "Divide each ordinary residual by 1 − Hᵢᵢ. np.diag(H) is the diagonal.",
    ],
)
def loo_residuals(K: Array, y: Array, lam: float) -> Array:
    n = len(y)
    H = np.linalg.solve(K + n * lam * np.eye(n), K)
    return (y - H @ y) / (1 - np.diag(H))


@loo_residuals.mistake(
    "those are the training residuals, where each point helps to predict itself. Divide by 1 − Hᵢᵢ."
)
def _training_residuals(K: Array, y: Array, lam: float) -> Array:
    return y - K @ krr_alpha.reference(K, y, lam)


@loo_residuals.mistake("the sign is reversed. A residual is the target minus the prediction.")
def _sign_reversed(K: Array, y: Array, lam: float) -> Array:
    return -loo_residuals.reference(K, y, lam)


@loo_residuals.mistake("you computed H with K + λI. Use K + nλI instead.")
def _loo_without_n(K: Array, y: Array, lam: float) -> Array:
    return loo_residuals.reference(K, y, lam / len(y))


@loo_residuals.mistake(
    "you refitted with (n − 1)λ on the diagonal. Keep the nλ of the full data, as the formula does."
)
def _penalty_shrunk(K: Array, y: Array, lam: float) -> Array:
    return loo_residuals.reference(K, y, lam * (len(y) - 1) / len(y))


@loo_residuals.mistake("those are the leave-one-out predictions. Subtract them from y.")
def _predictions(K: Array, y: Array, lam: float) -> Array:
    return y - loo_residuals.reference(K, y, lam)


@loo_residuals.mistake(
    "you multiplied the residuals by 1 − Hᵢᵢ. Divide: leaving a point out makes its error larger."
)
def _multiplied(K: Array, y: Array, lam: float) -> Array:
    H = np.linalg.solve(K + len(y) * lam * np.eye(len(y)), K)
    return (y - H @ y) * (1 - np.diag(H))
