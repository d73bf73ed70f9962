"""What the prose of lesson 01 states and no cell prints."""

import numpy as np
import pytest

from lecturelib import BayesianLinearRegression, LeastSquares, Ridge
from lecturelib.features import Polynomial

rng = np.random.default_rng(5)
X = rng.uniform(-1, 1, 240)
Y = np.sin(3 * X) + 0.2 * rng.normal(size=240)
TRAIN, TEST = slice(15), slice(25, None)
GRID = np.linspace(-1, 1, 200)


def error(model, rows):
    return np.sqrt(np.mean((model.predict(X[rows]) - Y[rows]) ** 2))


def ridge(degree, lam=0):
    return Ridge(Polynomial(degree), lam).fit(X[TRAIN], Y[TRAIN])


def bayes(count=15, degree=9, precision=0.01, noise_std=0.2):
    model = BayesianLinearRegression(Polynomial(degree), noise_std, precision)
    return model.fit(X[:count], Y[:count])


def share_inside(model, x, y, include_noise=False):
    mean, std = model.predict(x, return_std=True, include_noise=include_noise)
    return np.mean(np.abs(y - mean) < 2 * std)


def test_least_squares_overfits_from_degree_ten():
    train, test = (np.array([error(ridge(d), rows) for d in range(13)]) for rows in (TRAIN, TEST))
    assert (np.diff(train) <= 0).all()
    assert test[3] == pytest.approx(0.21, abs=0.005)
    assert np.flatnonzero(test > 1).tolist() == [10, 11, 12]
    assert test[12] == pytest.approx(7.5, abs=0.05)
    assert np.abs(ridge(12).theta_).max() > 1000


def test_a_small_penalty_rescues_degree_twelve_and_a_large_one_flattens_it():
    assert error(ridge(12, 1e-4), TEST) == pytest.approx(0.24, abs=0.005)
    assert min(error(ridge(12, 1), rows) for rows in (TRAIN, TEST)) > 0.5
    assert np.abs(ridge(12, 1).predict(GRID)).max() < 0.4


def test_the_three_lambdas_give_one_fit():
    Phi, sigma, precision = Polynomial(3)(X[TRAIN]), 0.2, 2.0
    summed = np.linalg.solve(Phi.T @ Phi + sigma**2 * precision * np.eye(4), Phi.T @ Y[TRAIN])
    assert np.allclose(summed, bayes(15, 3, precision, sigma).theta_)
    assert np.allclose(summed, ridge(3, sigma**2 * precision / 15).theta_)


def test_the_band_swells_in_the_gap_and_is_widest_at_the_far_left():
    model = bayes()
    assert not ((X[TRAIN] > -0.89) & (X[TRAIN] < -0.54)).any()
    at_points = model.predict(X[TRAIN], return_std=True)[1]
    assert model.predict([-0.75], return_std=True)[1][0] > 2 * at_points.max()
    assert model.predict(GRID, return_std=True)[1].argmax() == 0


def test_with_200_points_only_the_band_for_y_holds_them():
    model = bayes(200)
    assert share_inside(model, X[:200], Y[:200]) < 0.5
    assert share_inside(model, X[:200], Y[:200], True) > 0.95


@pytest.mark.parametrize("setting", [{"precision": 100}, {"noise_std": 0.02}])
def test_an_overconfident_band_misses_most_of_the_function(setting):
    assert share_inside(bayes(**setting), GRID, np.sin(3 * GRID)) < 0.5


def test_the_prior_tames_degree_twelve():
    wild = LeastSquares(Polynomial(12)).fit(X[TRAIN], Y[TRAIN])
    assert error(bayes(degree=12), TEST) < error(wild, TEST) / 10
