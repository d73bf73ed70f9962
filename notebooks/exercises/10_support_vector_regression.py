"""Exercises of lesson 10, support vector regression."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _predictions(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 1.0, 1.0]), np.array([-1.0, 1.25, 4.0]), 0.5
    for n, epsilon in [(6, 0.0), (10, 0.8)]:
        yield rng.normal(size=n), rng.normal(size=n), epsilon


@exercise(
    _predictions,
    hints=[
        "Take the size of each error with np.abs, then subtract ε.",
        "np.maximum(0, a) compares entry by entry; np.max and Python's max do not.",
    ],
)
def epsilon_loss(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.maximum(0, np.abs(y - y_hat) - epsilon)


@epsilon_loss.mistake("points below the tube cost nothing in your loss. Take the absolute value.")
def _only_above(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.maximum(0, y - y_hat - epsilon)


@epsilon_loss.mistake("points above the tube cost nothing in your loss. Take the absolute value.")
def _only_below(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.maximum(0, y_hat - y - epsilon)


@epsilon_loss.mistake(
    "your loss jumps at the tube's edge. Subtract ε, so that only the part beyond the edge counts."
)
def _not_subtracted(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.where(np.abs(y - y_hat) < epsilon, 0, np.abs(y - y_hat))


@epsilon_loss.mistake("your loss is negative inside the tube. It should be 0 there.")
def _not_clipped(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.abs(y - y_hat) - epsilon


@epsilon_loss.mistake(
    "np.max takes the largest entry of one array. For the larger of 0 and each entry, use np.maximum."
)
def _largest(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.max(np.abs(y - y_hat) - epsilon, 0)


@epsilon_loss.mistake("that is the mean loss. Return one loss for each point.")
def _averaged(y: Array, y_hat: Array, epsilon: float) -> float:
    return float(np.mean(epsilon_loss.reference(y, y_hat, epsilon)))


@epsilon_loss.mistake("take the absolute value of the residual alone: |y − ŷ| − ε.")
def _absolute_outside(y: Array, y_hat: Array, epsilon: float) -> Array:
    return np.abs(y - y_hat - epsilon)


def _weights(rng: np.random.Generator) -> Iterator[Case]:
    yield (np.array([0.0, 2.0, 0.0, -0.5]),)
    yield (np.zeros(5),)
    yield (rng.normal(size=12) * (rng.random(12) < 0.6),)


@exercise(
    _weights,
    hints=[
        "A support vector is any point whose αᵢ is not 0, whatever its sign.",
        "np.flatnonzero(a) gives the positions at which a is not zero.",
    ],
)
def support_indices(alpha: Array) -> Array:
    return np.flatnonzero(alpha)


@support_indices.mistake("you missed the negative αᵢ: the points that pull the fit down.")
def _positive_only(alpha: Array) -> Array:
    return np.flatnonzero(alpha > 0)


@support_indices.mistake("that is a mask of True and False. Return the positions of the True ones.")
def _mask(alpha: Array) -> Array:
    return alpha != 0


@support_indices.mistake("those are the values of α. Return their positions.")
def _values(alpha: Array) -> Array:
    return alpha[alpha != 0]


@support_indices.mistake("np.where and np.nonzero return a tuple of arrays. Take its entry [0].")
def _tuple(alpha: Array) -> tuple[Array, ...]:
    return np.nonzero(alpha)


@support_indices.mistake(
    "those are the points whose α is zero. The support vectors are the others."
)
def _zeros(alpha: Array) -> Array:
    return np.flatnonzero(alpha == 0)


@exercise(
    lambda rng: [(0.1, 10, 5), (0.001, 40, 15), (0.5, 7, 7)],
    hints=[
        "The dual problem depends on λ only through its bound, C = 1 / (2nλ).",
        "C must not change, so the number of points times λ must not change.",
    ],
)
def lam_after_pruning(lam: float, n: int, n_support: int) -> float:
    return lam * n / n_support


@lam_after_pruning.mistake(
    "you kept λ. With fewer points that raises C = 1 / (2nλ); keep nλ fixed instead."
)
def _lam_kept(lam: float, n: int, n_support: int) -> float:
    return lam


@lam_after_pruning.mistake("the ratio is upside down. Fewer points need a larger λ.")
def _upside_down(lam: float, n: int, n_support: int) -> float:
    return lam * n_support / n


@lam_after_pruning.mistake(
    "that is nλ, which must stay fixed. Divide it by the new number of points."
)
def _n_lam(lam: float, n: int, n_support: int) -> float:
    return lam * n
