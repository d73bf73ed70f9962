"""Exercises of lesson 07, choosing a GP's hyperparameters."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import SquaredExponential
from lecturelib.selection import k_fold

Folds: TypeAlias = list[tuple[Array, Array]]


def _problems(rng: np.random.Generator) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([1.0, 2.0]), 0.5
    for n, noise_std in [(7, 0.3), (11, 0.1)]:
        yield SquaredExponential(0.8, 1.5)(rng.uniform(-3, 3, n)), rng.normal(size=n), noise_std


@exercise(
    _problems,
    hints=[
        "Build A = K + σ²I. The data fit is −½ y @ np.linalg.solve(A, y).",
        "With L = np.linalg.cholesky(A), det A = (det L)², and det L is the product of L's diagonal.",
    ],
)
def log_marginal_likelihood(K: Array, y: Array, noise_std: float) -> float:
    L = np.linalg.cholesky(K + noise_std**2 * np.eye(len(y)))
    z = np.linalg.solve(L, y)
    log_det = 2 * np.sum(np.log(np.diag(L)))
    return -(z @ z + log_det + len(y) * np.log(2 * np.pi)) / 2


def _log_det(K: Array, noise_std: float) -> float:
    return float(np.linalg.slogdet(K + noise_std**2 * np.eye(len(K)))[1])


@log_marginal_likelihood.mistake(
    "your complexity term is too small by a factor of 2. Σ log Lᵢᵢ is log det L, and log det A is twice that."
)
def _half_determinant(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, noise_std) + _log_det(K, noise_std) / 4


@log_marginal_likelihood.mistake("the complexity term, −½ log det(K + σ²I), is missing.")
def _no_determinant(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, noise_std) + _log_det(K, noise_std) / 2


@log_marginal_likelihood.mistake("the constant, −(n/2) log 2π, is missing.")
def _no_constant(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, noise_std) + len(y) * np.log(2 * np.pi) / 2


@log_marginal_likelihood.mistake("that is the negative log likelihood. Change the sign.")
def _negated(K: Array, y: Array, noise_std: float) -> float:
    return -log_marginal_likelihood.reference(K, y, noise_std)


@log_marginal_likelihood.mistake("you added σ to the diagonal. Add the variance σ² instead.")
def _sigma(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, np.sqrt(noise_std))


@log_marginal_likelihood.mistake("there is no noise on the diagonal. Both terms use K + σ²I.")
def _no_noise(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, 0.0)


@log_marginal_likelihood.mistake("the complexity term needs a factor ½: it is −½ log det(K + σ²I).")
def _whole_determinant(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, noise_std) - _log_det(K, noise_std) / 2


@log_marginal_likelihood.mistake("the constant needs a factor n: it is −(n/2) log 2π.")
def _constant_once(K: Array, y: Array, noise_std: float) -> float:
    return log_marginal_likelihood.reference(K, y, noise_std) + (len(y) - 1) * np.log(2 * np.pi) / 2


@exercise(
    lambda rng: [(K, y, noise, k_fold(len(y), min(3, len(y)))) for K, y, noise in _problems(rng)],
    hints=[
        "K[np.ix_(rows, columns)] cuts out a block. Fit with the block (train, train).",
        "Predict with the block (held, train). Collect every residual, and take one root at the end.",
    ],
)
def cv_error(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    residuals = []
    for train, held in folds:
        A = K[np.ix_(train, train)] + noise_std**2 * np.eye(len(train))
        residuals.append(y[held] - K[np.ix_(held, train)] @ np.linalg.solve(A, y[train]))
    return np.sqrt(np.mean(np.concatenate(residuals) ** 2))


@cv_error.mistake("you scored each fit on its own training rows. Score it on the held-out rows.")
def _scored_on_training(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return cv_error.reference(K, y, noise_std, [(train, train) for train, _ in folds])


@cv_error.mistake(
    "each fit saw all the rows, the held-out ones too. Fit to the training rows only."
)
def _fitted_to_all(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return cv_error.reference(K, y, noise_std, [(np.arange(len(y)), held) for _, held in folds])


@cv_error.mistake("that is the mean squared error. Take its square root.")
def _no_root(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return cv_error.reference(K, y, noise_std, folds) ** 2


@cv_error.mistake(
    "you averaged the folds' errors. Collect all the residuals, then take one square root."
)
def _mean_of_roots(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return float(np.mean([cv_error.reference(K, y, noise_std, [fold]) for fold in folds]))


@cv_error.mistake("there is no noise on the diagonal. Add σ²I to the training block of K.")
def _cv_without_noise(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return cv_error.reference(K, y, 0.0, folds)


@cv_error.mistake("you added σ to the diagonal. Add the variance σ² instead.")
def _cv_with_sigma(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return cv_error.reference(K, y, np.sqrt(noise_std), folds)


@cv_error.mistake("that is the first fold's error alone. Is your return inside the loop?")
def _first_fold(K: Array, y: Array, noise_std: float, folds: Folds) -> float:
    return cv_error.reference(K, y, noise_std, folds[:1])


def _times(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 0.5, 1.0]), 2.0, 1.0, 1.0
    yield rng.uniform(0, 6, 5), 4.0, 0.7, 1.5
    yield rng.uniform(0, 30, 8), 10.0, 1.8, 7.0


@exercise(
    _times,
    hints=[
        "d = t[:, None] - t holds every difference. Both kernels are functions of d.",
        "The season is np.exp(-2 * np.sin(np.pi * d / period) ** 2 / season_bandwidth**2).",
    ],
)
def trend_plus_season(
    t: Array, trend_bandwidth: float, season_bandwidth: float, period: float
) -> Array:
    d = t[:, None] - t
    trend = np.exp(-(d**2) / (2 * trend_bandwidth**2))
    season = np.exp(-2 * np.sin(np.pi * d / period) ** 2 / season_bandwidth**2)
    return trend + season


@trend_plus_season.mistake(
    "you multiplied the kernels, which gives a season that changes shape and no trend. Add them."
)
def _product(t: Array, trend_bandwidth: float, season_bandwidth: float, period: float) -> Array:
    trend = SquaredExponential(trend_bandwidth)(t)
    both = trend_plus_season.reference(t, trend_bandwidth, season_bandwidth, period)
    return trend * (both - trend)


@trend_plus_season.mistake(
    "your season repeats twice in a period. sin² needs π d / p, not 2π d / p."
)
def _two_pi(t: Array, trend_bandwidth: float, season_bandwidth: float, period: float) -> Array:
    return trend_plus_season.reference(t, trend_bandwidth, season_bandwidth, period / 2)


@trend_plus_season.mistake("your trend divides d² by ℓ². Divide by 2ℓ² instead.")
def _no_two(t: Array, trend_bandwidth: float, season_bandwidth: float, period: float) -> Array:
    return trend_plus_season.reference(t, trend_bandwidth / np.sqrt(2), season_bandwidth, period)


@trend_plus_season.mistake("/ 2 * ℓ**2 multiplies by ℓ². Put brackets round it: / (2 * ℓ**2).")
def _no_brackets(t: Array, trend_bandwidth: float, season_bandwidth: float, period: float) -> Array:
    return trend_plus_season.reference(t, 1 / trend_bandwidth, season_bandwidth, period)


@trend_plus_season.mistake("the season's exponent is −2 sin²(…) / ℓ². Yours lacks the factor 2.")
def _season_without_two(
    t: Array, trend_bandwidth: float, season_bandwidth: float, period: float
) -> Array:
    return trend_plus_season.reference(t, trend_bandwidth, season_bandwidth * np.sqrt(2), period)
