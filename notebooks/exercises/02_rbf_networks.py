"""Exercises of lesson 02, RBF networks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _bases(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 1.0, 2.0]), np.array([0.0, 2.0]), 2.0
    for n, m, bandwidth in [(5, 3, 0.7), (4, 6, 1.5)]:
        yield rng.uniform(-2, 2, n), rng.uniform(-2, 2, m), bandwidth


@exercise(
    _bases,
    hints=[
        "x[:, None] - centres is the n × m table of all differences.",
        "Square it, and divide by (2 * bandwidth**2). Then change the sign, and apply np.exp.",
    ],
)
def rbf_features(x: Array, centres: Array, bandwidth: float) -> Array:
    return np.exp(-((x[:, None] - centres) ** 2) / (2 * bandwidth**2))


def _divided_by(x: Array, centres: Array, divisor: float) -> Array:
    return np.exp(-((x[:, None] - centres) ** 2) / divisor)


@rbf_features.mistake("you divided by ℓ. Divide by 2ℓ² instead.")
def _by_width(x: Array, centres: Array, bandwidth: float) -> Array:
    return _divided_by(x, centres, bandwidth)


@rbf_features.mistake("you divided by ℓ². Divide by 2ℓ² instead.")
def _by_square(x: Array, centres: Array, bandwidth: float) -> Array:
    return _divided_by(x, centres, bandwidth**2)


@rbf_features.mistake("you divided by 2ℓ. Square the bandwidth.")
def _by_twice(x: Array, centres: Array, bandwidth: float) -> Array:
    return _divided_by(x, centres, 2 * bandwidth)


@rbf_features.mistake("/ 2 * bandwidth**2 multiplies by ℓ². Put brackets round 2 * bandwidth**2.")
def _no_brackets(x: Array, centres: Array, bandwidth: float) -> Array:
    return _divided_by(x, centres, 2 / bandwidth**2)


@rbf_features.mistake("that is Φᵀ. Φ has a row for each point and a column for each centre.")
def _transposed(x: Array, centres: Array, bandwidth: float) -> Array:
    return rbf_features.reference(centres, x, bandwidth)


@rbf_features.mistake("the exponent needs a minus sign, or the bumps grow with the distance.")
def _no_minus(x: Array, centres: Array, bandwidth: float) -> Array:
    return 1 / rbf_features.reference(x, centres, bandwidth)


@rbf_features.mistake("you squared 2ℓ, which gives 4ℓ². Only ℓ is squared.")
def _by_four(x: Array, centres: Array, bandwidth: float) -> Array:
    return _divided_by(x, centres, 4 * bandwidth**2)


def _networks(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 1.0]), np.array([1.0, 0.0]), np.array([0.0]), np.array([1.0]), 2.0
    for n, m, bandwidth in [(5, 3, 0.7), (8, 4, 1.5)]:
        x, centres = rng.uniform(-2, 2, n), rng.uniform(-2, 2, m)
        yield x, rng.normal(size=n), centres, rng.normal(size=m), bandwidth


@exercise(
    _networks,
    hints=[
        "With d2 = (x[:, None] - centres)**2, the derivative ∂Φ/∂ℓ is Phi * d2 / ℓ³.",
        "That matrix @ theta gives ∂f/∂ℓ at each point. Multiply by 2 (f − y), and take the mean.",
    ],
)
def width_gradient(x: Array, y: Array, centres: Array, theta: Array, bandwidth: float) -> float:
    d2 = (x[:, None] - centres) ** 2
    Phi = np.exp(-d2 / (2 * bandwidth**2))
    return 2 * np.mean((Phi @ theta - y) * ((Phi * d2 / bandwidth**3) @ theta))


@width_gradient.mistake("the sign is wrong. The slope of (y − f)² is 2 (f − y) ∂f/∂ℓ.")
def _wrong_sign(x: Array, y: Array, centres: Array, theta: Array, bandwidth: float) -> float:
    return -width_gradient.reference(x, y, centres, theta, bandwidth)


@width_gradient.mistake(
    "you divided by ℓ², which gives the derivative for log ℓ. Divide by ℓ³ instead."
)
def _by_log_width(x: Array, y: Array, centres: Array, theta: Array, bandwidth: float) -> float:
    return bandwidth * width_gradient.reference(x, y, centres, theta, bandwidth)


@width_gradient.mistake("that is half the gradient. Differentiating the square gives a factor 2.")
def _halved(x: Array, y: Array, centres: Array, theta: Array, bandwidth: float) -> float:
    return width_gradient.reference(x, y, centres, theta, bandwidth) / 2


@width_gradient.mistake("you summed over the points. The loss is their mean: divide by n.")
def _summed(x: Array, y: Array, centres: Array, theta: Array, bandwidth: float) -> float:
    return len(x) * width_gradient.reference(x, y, centres, theta, bandwidth)


@width_gradient.mistake(
    "the derivative of the exponent is d² / ℓ³. Your answer lacks the division by ℓ³."
)
def _no_cube(x: Array, y: Array, centres: Array, theta: Array, bandwidth: float) -> float:
    return width_gradient.reference(x, y, centres, theta, bandwidth) * bandwidth**3


def _recordings(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 1.0, 2.0, 3.0]), 2.0
    yield np.cumsum(rng.uniform(0.5, 1.5, 30)), 20.0
    yield rng.permutation(12) / 2, 3.5


def _as_sorted_rows(result: Any) -> tuple[Array, ...]:
    """Rows in any order will do, and so will a mask, or the tuple that np.where returns."""
    parts = (np.asarray(p[0] if isinstance(p, tuple) and len(p) == 1 else p) for p in result)
    return tuple(np.flatnonzero(p) if p.dtype == bool else np.sort(p) for p in parts)


@exercise(
    _recordings,
    hints=[
        "time < cut is True in the training rows. Nothing here is random.",
        "np.flatnonzero turns an array of True and False into row numbers.",
    ],
    view=_as_sorted_rows,
)
def split_by_time(time: Array, cut: float) -> tuple[Array, Array]:
    return np.flatnonzero(time < cut), np.flatnonzero(time >= cut)


@split_by_time.mistake("a row exactly at the cut belongs to the test rows.")
def _cut_in_training(time: Array, cut: float) -> tuple[Array, Array]:
    return np.flatnonzero(time <= cut), np.flatnonzero(time > cut)


@split_by_time.mistake("the two are swapped. Return the training rows, the earlier ones, first.")
def _swapped(time: Array, cut: float) -> tuple[Array, Array]:
    return split_by_time.reference(time, cut)[::-1]


@split_by_time.mistake("you returned the times. Return the numbers of their rows.")
def _times(time: Array, cut: float) -> tuple[Array, Array]:
    return time[time < cut], time[time >= cut]


@split_by_time.mistake("you took the first rows, but the rows need not be in order of time.")
def _first_rows(time: Array, cut: float) -> tuple[Array, Array]:
    count = np.sum(time < cut)
    return np.arange(count), np.arange(count, len(time))


def _interleaved(result: Any, time: Array, cut: float) -> bool:
    train, test = (time[rows] for rows in result)
    return bool(train.max() > test.min() and test.max() > train.min())


@split_by_time.mistake(
    "your training and test rows are mixed in time, as after a shuffle. "
    "Every training row must come before every test row.",
    symptom=_interleaved,
)
def _shuffled(time: Array, cut: float) -> tuple[Array, Array]:
    rows, count = np.random.default_rng(0).permutation(len(time)), np.sum(time < cut)
    return rows[:count], rows[count:]
