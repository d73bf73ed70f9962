from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pytest
from scipy.optimize import linprog

from lecturelib import LeastSquares, datasets, features

CORNERS = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])


def count(inputs, degree):
    return features.Polynomial(degree)(np.ones((1, inputs))).shape[1]


def test_errors_against_the_cosine(lesson):
    listing, period = lesson.draw("polynomial_fit"), lesson.draw("polynomial_fit", "a whole period")
    lesson.says("is # for the line and # for the cubic.", listing.true[1], listing.true[3])
    lesson.says(
        "is # for the line, and # for degree #.",
        period.true[1],
        period.true[period.degree],
        period.degree,
    )


def test_a_high_degree_leaves_the_picture_and_changes_with_the_data(lesson):
    degree = int(
        lesson.numbers("the cubic changes a little while the curve of degree # changes completely")[
            0
        ]
    )
    drawn = [lesson.draw("polynomial_fit", seed=seed) for seed in range(4)]
    lesson.says("Where there are no points, the curve goes out of the picture")
    assert drawn[0].curves[degree].max() > drawn[0].ax[0].get_ylim()[1]
    cubic, flexible = (np.std([d.curves[p] for d in drawn], axis=0) for p in (3, degree))
    assert lesson.rmse(0, cubic) < 0.1 and lesson.rmse(0, flexible) > 1


def test_the_cost_of_an_image(lesson):
    drawn = lesson.draw("feature_count", "an image")
    lesson.says("has about # million features.", drawn.count / 1e6)
    lesson.says("alone would take about # GB", round(1000 * 8 * drawn.count / 1e9, -1))


def test_derivation_of_the_count(lesson):
    lesson.says(r"The number of ways to choose is $\binom{D + p}{p}$")
    for D, p in [(1, 3), (2, 2), (8, 3)]:
        assert (
            len(list(combinations_with_replacement(range(D + 1), p)))
            == count(D, p)
            == comb(D + p, p)
        )


def test_the_inverse_fails_where_qr_does_not(lesson):
    drawn = lesson.draw("inverse_fails")
    first = np.argmax(np.square(drawn.condition) > 1e16)
    lesson.says(
        "passes $10^{16}$ at degree #, and a few degrees later the training error rises sharply",
        first,
    )
    assert np.all(np.diff(drawn.by_qr) < 1e-6)
    assert max(drawn.by_inverse[first + 1 :]) > 5 * drawn.by_qr[first]
    lesson.says("you can also rescale $x$ to $[-1, 1]$")
    assert np.linalg.cond(features.Polynomial(14)(drawn.x / np.pi - 1)) < 1e-6 * drawn.condition[14]


def test_cubic_features_match_quadratic_ones_on_one_split_and_lose_on_four(lesson):
    lesson.says(
        "worse on four of the five splits. On the remaining split, "
        "the cubic and quadratic features have about the same held-out error"
    )
    quadratic = [
        lesson.cross_validate(
            LeastSquares(features.Polynomial(2)), lesson.scaled, lesson.strength, folds
        )
        for folds in lesson.splits
    ]
    best, *others = sorted(np.subtract(lesson.held_out, quadratic))
    assert abs(best) < 0.2 and min(others) > 0.5
    inputs = datasets.load("concrete").shape[1] - 1
    lesson.says("The # quadratic features", count(inputs, 2))
    lesson.says("The # cubic features", count(inputs, 3))


def test_problem_1(lesson):
    y = lesson.numbers("have the targets #, #, # and #.")
    full = LeastSquares(lambda X: np.column_stack([np.ones(len(X)), X, X.prod(axis=1)])).fit(
        CORNERS, y
    )
    plain = LeastSquares().fit(CORNERS, y)
    lesson.says(r"\theta} = (#, #, #, #)$, which fits", *full.theta_, exactly=True)
    lesson.says("does not change the other weights: $(#, #, #)$", *plain.theta_, exactly=True)
    lesson.says("so the training error is #.", lesson.rmse(plain.predict(CORNERS), y), exactly=True)


def test_problem_2(lesson):
    lesson.says("This is a contradiction")
    signed = CORNERS.prod(axis=1, keepdims=True) * features.Polynomial(1)(CORNERS)
    assert linprog(np.zeros(3), -signed, -np.ones(4), bounds=(None, None)).status == 2  # infeasible
    theta = lesson.numbers("the weights are $(#, #, #, #)$")
    X = np.random.default_rng(0).uniform(-4, 4, (500, 2))
    f = np.column_stack([np.ones(500), X, np.sum(X**2, axis=1)]) @ theta
    assert f == pytest.approx(4 - np.sum((X - [1, 0]) ** 2, axis=1))


def test_problem_3(lesson):
    lesson.says("13/6 = #$ features. Degree 4 has #,", count(10, 3), count(10, 4))
    lesson.says(
        "the cubic has # features, which is # times", count(20, 3), count(20, 3) / count(10, 3)
    )
