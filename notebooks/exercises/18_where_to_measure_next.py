"""Exercises of lesson 18, where to measure next."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _candidates(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 0.0, 0.8]), np.array([0.1, 0.9, 0.4]), 2.0
    for beta in (0.5, 1.0, 2.0, 3.0) * 4:
        yield rng.normal(size=12), rng.uniform(0.1, 1.5, 12), beta


@exercise(_candidates, hints=["Score all the candidates at once, and use np.argmax."])
def choose_by_ucb(mean: Array, std: Array, beta: float) -> int:
    return int(np.argmax(mean + beta * std))


@choose_by_ucb.mistake("that is the best lower bound, which avoids uncertain places. Add β sd.")
def _lower_bound(mean: Array, std: Array, beta: float) -> int:
    return choose_by_ucb.reference(mean, std, -beta)


@choose_by_ucb.mistake("you added β times the variance. The bound uses the standard deviation.")
def _variance(mean: Array, std: Array, beta: float) -> int:
    return choose_by_ucb.reference(mean, std**2, beta)


@choose_by_ucb.mistake("that is the highest bound itself. Return its position, with np.argmax.")
def _the_bound(mean: Array, std: Array, beta: float) -> float:
    return np.max(mean + beta * std)


def _draws(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0.0, 3.0, 3.0], [1.5, 0.5, -1.0]]), 1.0
    for m, count in [(4, 4), (5, 200)]:
        yield rng.normal(size=(m, count)), 0.3


@exercise(
    _draws,
    hints=[
        "A draw below the best so far improves on it by 0, and not by a negative amount.",
        "Use np.maximum, and then average each row: axis=1.",
    ],
)
def improvement_by_sampling(samples: Array, best: float) -> Array:
    return np.maximum(samples - best, 0).mean(axis=1)


@improvement_by_sampling.mistake(
    "you averaged first. Replace each negative gain by 0, and then average."
)
def _mean_first(samples: Array, best: float) -> Array:
    return np.maximum(samples.mean(axis=1) - best, 0)


@improvement_by_sampling.mistake(
    "that is the probability of improving. Use the size of each improvement too."
)
def _probability(samples: Array, best: float) -> Array:
    return (samples > best).mean(axis=1)


@improvement_by_sampling.mistake("bad draws count against a candidate. Their improvement is 0.")
def _not_cut_off(samples: Array, best: float) -> Array:
    return (samples - best).mean(axis=1)


@improvement_by_sampling.mistake(
    "you averaged over the candidates. Each row is one candidate, so use axis=1."
)
def _other_axis(samples: Array, best: float) -> Array:
    return np.maximum(samples - best, 0).mean(axis=0)


def _searches(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 3.0, 2.0]), 5.0
    for n in (6, 15):
        yield rng.normal(size=n), 4.0


@exercise(_searches, hints=["np.maximum.accumulate gives the largest value so far at each step."])
def regret(values: Array, top: float) -> Array:
    return top - np.maximum.accumulate(values)


@regret.mistake("that is the top minus each measurement. Use the best measurement so far.")
def _each_one(values: Array, top: float) -> Array:
    return top - values


@regret.mistake("that is the regret at the end. Return one value for each step.")
def _final(values: Array, top: float) -> Array:
    return top - values.max()


@regret.mistake("that is the best value so far. Subtract it from the top.")
def _best_so_far(values: Array, top: float) -> Array:
    return np.maximum.accumulate(values)
