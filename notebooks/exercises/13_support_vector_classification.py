"""Exercises of lesson 13, support vector classification."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import SquaredExponential


def _scores(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 1.0, -1.0]), np.array([2.0, 0.5, 0.5])
    for n in (6, 12):
        yield rng.choice([-1.0, 1.0], n), 2 * rng.normal(size=n)


@exercise(
    _scores,
    hints=[
        "The margins are y * f. The loss is how far a margin is below 1.",
        "np.maximum(0, a) compares entry by entry; np.max does not.",
    ],
)
def hinge_loss(y: Array, f: Array) -> Array:
    return np.maximum(0, 1 - y * f)


@hinge_loss.mistake("you turned the labels into 0 and 1. The margin y f needs −1 and +1.")
def _zero_one_labels(y: Array, f: Array) -> Array:
    return hinge_loss.reference((y + 1) / 2, f)


@hinge_loss.mistake("max(0, −margin) stops at a margin of 0. The hinge loss is positive up to 1.")
def _no_margin(y: Array, f: Array) -> Array:
    return np.maximum(0, -y * f)


@hinge_loss.mistake("the label is missing. The margin is y f, and not f alone.")
def _no_labels(y: Array, f: Array) -> Array:
    return np.maximum(0, 1 - f)


@hinge_loss.mistake("a margin above 1 has a loss of 0, never a negative loss.")
def _not_cut_off(y: Array, f: Array) -> Array:
    return 1 - y * f


@hinge_loss.mistake("that is the mean loss. Return one loss for each point.")
def _averaged(y: Array, f: Array) -> float:
    return hinge_loss.reference(y, f).mean()


@hinge_loss.mistake(
    "np.max takes the largest entry of one array. For the larger of 0 and each entry, use np.maximum."
)
def _largest(y: Array, f: Array) -> Array:
    return np.max(1 - y * f, 0)


@hinge_loss.mistake(
    "the margin is subtracted: max(0, 1 − y f). Yours penalises the correct points."
)
def _margin_added(y: Array, f: Array) -> Array:
    return hinge_loss.reference(-y, f)


def _fits(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[1.0, 0.5]]), np.array([2.0, -1.0]), np.array([1.0, -1.0]), 0.25
    for n, m in [(5, 3), (8, 4)]:
        y = rng.permutation(np.resize([-1.0, 1.0], n))
        k_star = SquaredExponential()(rng.normal(size=m), rng.normal(size=n))
        yield k_star, y * rng.random(n), y, rng.normal()


@exercise(
    _fits,
    hints=[
        "f(x*) = Σ α_i κ(x_i, x*) + b, and k_star has one row for each query.",
        "Each α_i already has the sign of its label, so you do not need y at all.",
    ],
)
def decision_values(k_star: Array, alpha: Array, y: Array, b: float) -> Array:
    return k_star @ alpha + b


@decision_values.mistake(
    "α already carries the sign of y. Multiplying by y again makes every point vote for +1."
)
def _labels_twice(k_star: Array, alpha: Array, y: Array, b: float) -> Array:
    return k_star @ (alpha * y) + b


@decision_values.mistake("the intercept b is missing.")
def _no_intercept(k_star: Array, alpha: Array, y: Array, b: float) -> Array:
    return k_star @ alpha


@decision_values.mistake("those are the predicted classes. Return f itself, before the sign.")
def _sign_taken(k_star: Array, alpha: Array, y: Array, b: float) -> Array:
    return np.sign(k_star @ alpha + b)


@decision_values.mistake(
    "you used the labels as weights. The weights are α, which carries their signs."
)
def _labels_for_alpha(k_star: Array, alpha: Array, y: Array, b: float) -> Array:
    return k_star @ y + b


@decision_values.mistake("the intercept is added, not subtracted.")
def _intercept_subtracted(k_star: Array, alpha: Array, y: Array, b: float) -> Array:
    return k_star @ alpha - b


@exercise(
    lambda rng: [(0.1, 10), (0.01, 60), (0.003, 219)],
    hints=[
        "Multiplying an objective by a positive number does not move its minimum.",
        "Divide (1/n) Σ loss + λ‖θ‖² by 2λ, and read off the factor in front of the sum.",
    ],
)
def c_from_lam(lam: float, n: int) -> float:
    return 1 / (2 * n * lam)


@c_from_lam.mistake("1/λ misses a constant factor. Include the 1/n and the ½.")
def _reciprocal(lam: float, n: int) -> float:
    return 1 / lam


@c_from_lam.mistake("n and λ belong in the denominator. Python reads 1/2*n*lam as (1/2)*n*lam.")
def _no_brackets(lam: float, n: int) -> float:
    return n * lam / 2


@c_from_lam.mistake("the 2 is missing: the penalty in the form with C is ½‖θ‖².")
def _no_two(lam: float, n: int) -> float:
    return 1 / (n * lam)


@c_from_lam.mistake("n is missing: λ goes with the mean of the losses, and C with their sum.")
def _no_n(lam: float, n: int) -> float:
    return 1 / (2 * lam)
