"""Exercises of lesson 11, kernel nearest neighbours."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise
from lecturelib.kernels import Polynomial


def _kernel_values(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 4.0]), 9.0, np.array([3.0, 6.0])
    for n in (3, 6):
        kernel, X, query = Polynomial(2), rng.normal(size=(n, 2)), rng.normal(size=(1, 2))
        yield kernel.diag(X), float(kernel.diag(query)[0]), kernel(query, X)[0]


@exercise(
    _kernel_values,
    hints=[
        "Expand (a − b)² = a² + b² − 2ab, and read each product as a kernel value.",
        "No loop is needed: numpy adds the single number k_query to every entry.",
    ],
)
def kernel_distance_squared(k_self: Array, k_query: float, k_cross: Array) -> Array:
    return k_self + k_query - 2 * k_cross


@kernel_distance_squared.mistake("you subtracted κ(x*, x*). It must be added.")
def _minus_sign(k_self: Array, k_query: float, k_cross: Array) -> Array:
    return k_self - k_query - 2 * k_cross


@kernel_distance_squared.mistake("the cross term occurs twice: subtract 2 κ(x_i, x*).")
def _cross_term_once(k_self: Array, k_query: float, k_cross: Array) -> Array:
    return k_self + k_query - k_cross


@kernel_distance_squared.mistake("2 − 2κ holds only if κ(x, x) = 1. Use k_self and k_query.")
def _unit_diagonal(k_self: Array, k_query: float, k_cross: Array) -> Array:
    return 2 - 2 * k_cross


@kernel_distance_squared.mistake("that is the distance. The exercise asks for its square.")
def _root_taken(k_self: Array, k_query: float, k_cross: Array) -> Array:
    return np.sqrt(k_self + k_query - 2 * k_cross)


@kernel_distance_squared.mistake(
    "you added the cross term. Similar points are near, so subtract 2 κ(x_i, x*)."
)
def _cross_term_added(k_self: Array, k_query: float, k_cross: Array) -> Array:
    return k_self + k_query + 2 * k_cross


def _ballots(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.9, 0.1, 0.5]), np.array([-1, 1, -1]), 1
    yield np.array([0.1, 0.2, 0.3, 0.8, 0.9]), np.array([1, -1, -1, 1, 1]), 3
    for k in (1, 3, 3, 5, 5, 7) * 3:
        yield rng.random(12), rng.choice([-1, 1], 12), k


@exercise(
    _ballots,
    hints=[
        "np.argsort(distances) lists the rows from the nearest to the farthest.",
        "With labels of +1 and −1, the majority is the sign of their sum.",
    ],
)
def knn_vote(distances: Array, labels: Array, k: int) -> int:
    nearest = np.argsort(distances)[:k]
    return int(np.sign(labels[nearest].sum()))


@knn_vote.mistake("the k farthest points voted. np.argsort puts the smallest distance first.")
def _farthest(distances: Array, labels: Array, k: int) -> int:
    return knn_vote.reference(-distances, labels, k)


@knn_vote.mistake("that is the sum of the votes. Return its sign, +1 or −1.")
def _sum_of_votes(distances: Array, labels: Array, k: int) -> int:
    return int(labels[np.argsort(distances)[:k]].sum())


@knn_vote.mistake("only the nearest point voted. Let all k vote.")
def _nearest_only(distances: Array, labels: Array, k: int) -> int:
    return knn_vote.reference(distances, labels, 1)


@knn_vote.mistake("the first k rows voted. Order the labels by distance first.")
def _unsorted(distances: Array, labels: Array, k: int) -> int:
    return int(np.sign(labels[:k].sum()))


@knn_vote.mistake(
    "you skipped the nearest point. The query is not among these points, so all of the nearest k vote."
)
def _first_skipped(distances: Array, labels: Array, k: int) -> int:
    return int(np.sign(labels[np.argsort(distances)[1 : k + 1]].sum()))


def _tables(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([[0.0, 1, 3], [1, 0, 2], [3, 2, 0]]), np.array([1, 1, -1]), 1
    for n, k in [(11, 1), (15, 3), (21, 5)]:
        x = rng.normal(size=n)
        yield np.abs(x[:, None] - x), np.where(x + rng.normal(size=n) > 0, 1, -1), k


@exercise(
    _tables,
    hints=[
        "Row i of D holds the distances from point i. Its smallest entry is point i itself.",
        "Put np.inf on the diagonal of a copy of D, then use np.argsort(..., axis=1)[:, :k].",
    ],
)
def loo_accuracy(D: Array, labels: Array, k: int) -> float:
    to_others = np.where(np.eye(len(D), dtype=bool), np.inf, D)
    nearest = np.argsort(to_others, axis=1)[:, :k]
    return np.mean(np.sign(labels[nearest].sum(axis=1)) == labels)


@loo_accuracy.mistake(
    "each point is its own nearest neighbour, so k = 1 always scores 100%. Leave the point out."
)
def _own_neighbour(D: Array, labels: Array, k: int) -> float:
    return np.mean(np.sign(labels[np.argsort(D, axis=1)[:, :k]].sum(axis=1)) == labels)


@loo_accuracy.mistake("that is the share of wrong predictions. Return the share of right ones.")
def _error_rate(D: Array, labels: Array, k: int) -> float:
    return 1 - loo_accuracy.reference(D, labels, k)


@loo_accuracy.mistake("that is a percentage. Return a share between 0 and 1.")
def _percentage(D: Array, labels: Array, k: int) -> float:
    return 100 * loo_accuracy.reference(D, labels, k)


@loo_accuracy.mistake("that is the number of right predictions. Divide it by n.")
def _count(D: Array, labels: Array, k: int) -> float:
    return loo_accuracy.reference(D, labels, k) * len(D)
