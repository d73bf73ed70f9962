"""The numbers in docs/errata.md. Its formulas for Σ_N, α and C are tested with their models."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from zoo import WORDS

from lecturelib import (
    KernelNeighborsClassifier,
    RBFNetwork,
    SupportVectorClassifier,
    SupportVectorRegression,
    datasets,
)
from lecturelib.kernels import Levenshtein, Linear, SquaredExponential, check_kernel


def test_an_rbf_at_every_position():
    width, a, b = 0.7, -0.3, 0.9
    integral = quad(lambda c: np.exp(-((a - c) ** 2 + (b - c) ** 2) / (2 * width**2)), -20, 20)[0]
    assert integral == pytest.approx(
        np.sqrt(np.pi) * width * SquaredExponential(np.sqrt(2) * width)([a], [b]).item()
    )


def test_one_narrow_centre_per_point_interpolates_the_noise():
    (x, y), (x_new, y_new) = datasets.wave(30), datasets.wave(200, random_state=1)
    narrow, wide = (RBFNetwork(x, width).fit(x, y) for width in (0.01, 1))
    assert narrow.score(x, y) > wide.score(x, y) and narrow.score(x_new, y_new) < wide.score(
        x_new, y_new
    )


def test_the_second_listings_zero_diagonal():
    x, y = datasets.parabola()
    K = SquaredExponential(5)(x)
    right, slipped = K + 0.5 * np.eye(50), K - 0.5 * np.eye(50)
    assert np.linalg.eigvalsh(slipped)[0] == pytest.approx(-0.5)
    errors = [np.linalg.norm(K @ np.linalg.solve(A, y) - x**2) for A in (right, slipped)]
    assert errors[0] < errors[1]


def test_support_vectors_can_lie_on_the_tubes_edge():
    x, y = datasets.wave()
    model = SupportVectorRegression(epsilon=0.2).fit(x, y)
    assert np.isclose(np.abs(y - model.predict(x))[model.support_], 0.2).any()


def test_example_8_4():
    kernel = Levenshtein(5)
    edits = kernel.edits(WORDS, ["horrendous"]).ravel()
    assert edits.tolist() == [8, 9, 8, 8, 4, 9, 6, 6, 6, 8]
    printed = {4: 0.55, 6: 1.03, 8: 1.44, 9: 1.60}
    assert_allclose(
        kernel.distance_squared(WORDS, ["horrendous"]).ravel(),
        [printed[d] for d in edits],
        atol=0.005,
    )
    votes = [
        KernelNeighborsClassifier(kernel, k).fit(WORDS, list("+++++-----")).predict("horrendous")[0]
        for k in (1, 3, 4)
    ]
    assert votes == ["+", "-", "-"]
    assert check_kernel(kernel, WORDS).eigenvalues[0] == pytest.approx(-0.0027, abs=5e-5)


def test_a_larger_lam_lets_more_points_into_the_margin():
    x, y = datasets.wave(60)
    margins = [
        np.sign(y) * SupportVectorClassifier(lam=lam).fit(x, np.sign(y)).decision_function(x)
        for lam in (1e-4, 1e-2, 1)
    ]
    assert np.all(np.diff([np.sum(margin < 0.999) for margin in margins]) > 0)


def test_a_larger_linear_kernel_need_not_be_nearer():
    assert Linear()([1], [1, 9]).argmax() == Linear().distance_squared([1], [1, 9]).argmax() == 1


def test_the_polynomial_kernel_needs_c_at_least_zero():
    assert not check_kernel(lambda a, b: (a * b - 1) ** 2, [0, 1, -1, 2])
