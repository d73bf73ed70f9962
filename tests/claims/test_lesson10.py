"""The numbers in lesson 10's prose that none of its cells prints."""

import numpy as np
import pytest

from lecturelib import KernelRidge, SupportVectorRegression, datasets
from lecturelib.kernels import SquaredExponential

x, y = datasets.wave(n=40)
grid = np.linspace(-5, 5, 200)


def fitted(epsilon=0.25, lam=0.001, bandwidth=1.0):
    return SupportVectorRegression(SquaredExponential(bandwidth), lam, epsilon).fit(x, y)


def with_outlier(method, at, height, lam):
    return method.set_params(lam=lam).fit(np.append(x, at), np.append(y, height))


@pytest.mark.parametrize(
    ("epsilon", "count", "error"), [(0.0, 40, 0.09), (0.25, 15, 0.17), (1.0, 4, 0.64)]
)
def test_a_wider_tube_gives_a_smaller_coarser_model(epsilon, count, error):
    model = fitted(epsilon)
    misses = model.predict(grid) - datasets.wave_function(grid)
    assert len(model.support_) == count
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(error, abs=0.005)


def test_the_widest_tube_needs_no_points_and_a_poor_bandwidth_needs_most():
    assert len(fitted(epsilon=2.0).support_) == 0
    assert min(len(fitted(bandwidth=bandwidth).support_) for bandwidth in (0.1, 5.0)) > 25


def test_a_strong_penalty_puts_most_weights_at_the_bound():
    model = fitted(lam=0.1)
    assert np.isclose(np.abs(model.alpha_[model.support_]), 1 / (2 * 40 * 0.1)).mean() > 0.8


def test_most_support_vectors_are_on_the_edge_and_not_outside():
    model = fitted()
    on_edge = np.isclose(np.abs(y - model.predict(x)), 0.25)
    assert on_edge[model.support_].mean() > 0.5


def test_a_higher_outlier_moves_kernel_ridge_but_not_svr():
    svr, ridge = (
        [with_outlier(method, -2.0, height, 0.003).predict(grid) for height in (4.0, 8.0)]
        for method in (SupportVectorRegression(epsilon=0.25), KernelRidge())
    )
    assert svr[0] == pytest.approx(svr[1], abs=1e-5)
    assert np.abs(ridge[0] - ridge[1]).max() > 0.5


def test_svr_follows_a_lone_outlier_until_the_penalty_rises():
    svr = SupportVectorRegression(epsilon=0.25)
    assert with_outlier(svr, 5.0, 7.0, 1e-4).predict([5.0])[0] == pytest.approx(7 - 0.25)
    assert with_outlier(svr, 5.0, 7.0, 0.01).predict([5.0])[0] < 0


def test_every_copper_measurement_is_within_the_tolerance():
    kelvin, expansion = datasets.load("copper_expansion").to_numpy().T
    centred = expansion - expansion.mean()
    model = SupportVectorRegression(SquaredExponential(50.0), 1e-5, 0.2).fit(kelvin, centred)
    assert np.abs(centred - model.predict(kelvin)).max() < 0.2 + 1e-6
